//! Will it sync? Tries each object that a sync would write, as Argo CD would write it.

use std::collections::{BTreeMap, HashMap};

use futures::{StreamExt, TryStreamExt, stream};
use indexmap::{IndexMap, IndexSet};
use rollcheck_argocd::{
    Declared, GROUP, KINDS, Message, Method, Release, digest_of_text, is_kubernetes_group,
};
use serde_json::json;

use crate::identity::{Key, Scopes};
use crate::once::Once;
use crate::render::{Answer, Renderer, Tree, Trial};
use crate::repository::Snapshot;
use crate::unchecked::{Unchecked, What};
use crate::{Code, Error, Member, Place, Plan, SetPlan, listed};

const AT_ONCE: usize = 16;

struct Write<'a> {
    set: &'a SetPlan,
    member: &'a Member,
    object: &'a Declared,
    trial: Trial<'a>,
    /// How the base revision wrote it, which may have been refused already.
    earlier: Option<Trial<'a>>,
}

/// Something else gives it its real values on the way to the cluster.
fn is_unfinished(object: &Declared) -> bool {
    object.json.get("sops").is_some()
        || object.head.kind == "Secret" && object.json["data"].to_string().contains('<')
}

impl Plan {
    /// With `base`, only what differs from it is tried.
    pub(crate) async fn dry_run<R: Renderer>(
        &mut self,
        base: Option<&Plan>,
        tree: &Tree<'_, R>,
        release: Release,
    ) -> Result<(), Error> {
        let (writes, answers) = (self.writes(base, release), Once::default());
        let ask = async |trial: &Trial<'_>| {
            let group =
                trial.object["apiVersion"].as_str().and_then(|api| api.split_once('/')).unwrap_or_default().0;
            if trial.crd.is_none() && !is_kubernetes_group(group) {
                return Ok(Answer::Unknown);
            }
            let key = digest_of_text(&json!([trial.object, trial.before, trial.method]).to_string());
            answers.get(key, tree.workshop.renderer.try_out(trial)).await
        };
        let each =
            stream::iter(&writes).map(async |write| match (ask(&write.trial).await?, &write.earlier) {
                (refusal @ Answer::Refused { .. }, Some(earlier)) if ask(earlier).await? == refusal => {
                    Ok(Answer::Accepted)
                }
                (answer, _) => Ok::<_, Error>(answer),
            });
        let answers: Vec<Answer> = each.buffered(AT_ONCE).try_collect().await?;

        let (mut refused, mut unknown) =
            (IndexMap::<_, (&Write, &str, IndexSet<&str>)>::new(), BTreeMap::new());
        for (write, answer) in writes.iter().zip(&answers) {
            match answer {
                Answer::Accepted => {}
                Answer::Unknown => {
                    let kind = format!("{} {}", write.object.head.api_version, write.object.head.kind);
                    unknown.entry(kind).or_insert_with(|| write.set.place_of(write.member));
                }
                Answer::Refused { message, field, is_change } => {
                    let key = (
                        write.object.title(),
                        (tree.workshop.quote)(message),
                        fix(write, message, *is_change),
                    );
                    refused
                        .entry(key)
                        .or_insert((write, field, IndexSet::new()))
                        .2
                        .insert(&write.member.view.name);
                }
            }
        }
        let findings =
            Vec::from_iter(refused.into_iter().map(|((title, words, fix), (write, field, names))| {
                let place = locate(write.member, write.object, field, tree.snapshots);
                let message = format!("the API server refuses {title} of {}: {words}", listed(names));
                place.unwrap_or_else(|| write.set.place_of(write.member)).finding(
                    Code::ApplyRefused,
                    message,
                    fix,
                )
            }));
        self.findings.extend(findings);
        self.unchecked.extend(unknown.into_iter().map(|(name, place)| Unchecked {
            what: What::Kind,
            name,
            why: "the local API server does not have it".to_owned(),
            fix: "add its CRD to the input, as from `kubectl get crd -o yaml`".to_owned(),
            place,
        }));
        Ok(())
    }

    /// In the order of the rollout.
    fn writes<'a>(&'a self, base: Option<&'a Plan>, release: Release) -> Vec<Write<'a>> {
        let (scopes, mut live) = (Scopes::of(self), HashMap::<Key, Vec<(&Member, &Declared)>>::new());
        for member in
            base.iter().flat_map(|base| base.members()).filter(|member| member.reads.elsewhere.is_none())
        {
            for object in member.contents.objects() {
                live.entry(scopes.key(member, object)).or_default().push((member, object));
            }
        }
        let rendered = self
            .members()
            .flat_map(|member| member.contents.objects().iter().map(move |crd| (member.cluster(), crd)));
        let defining = self.input.crds().iter().map(|crd| ("", crd)).chain(rendered);
        let crds = HashMap::<_, _>::from_iter(
            defining.filter_map(|(cluster, crd)| Some(((cluster, crd.defines()?.0), &crd.json))),
        );

        let mut writes = Vec::new();
        for (set, member) in self.in_order().filter(|(_, member)| member.reads.elsewhere.is_none()) {
            for object in member.contents.objects() {
                let (kind, options) = (object.group_and_kind(), member.options(Some(object), release));
                if object.marks.phases().is_empty()
                    || kind.0 == GROUP && KINDS.contains(&kind.1)
                    || is_unfinished(object)
                {
                    continue;
                }
                let holders = live.get(&scopes.key(member, object)).map_or(&[][..], Vec::as_slice);
                let old = holders.iter().find(|(holder, _)| holder.key == member.key).or(holders.first());
                let crd =
                    [member.cluster(), ""].iter().find_map(|cluster| crds.get(&(*cluster, kind))).copied();
                let earlier = old.map(|(holder, old)| Trial {
                    object: &old.json,
                    before: None,
                    method: holder.options(Some(old), release).method(),
                    crd,
                });
                if earlier
                    .as_ref()
                    .is_some_and(|old| *old.object == object.json && old.method == options.method())
                {
                    continue;
                }
                // A field that a sync leaves as it is on the cluster may be the one that cannot change.
                let is_respected =
                    member.view.sync_options.iter().any(|option| option == "RespectIgnoreDifferences=true")
                        && member.app.spec.ignored_fields_of(object).next().is_some();
                let rebinds =
                    |old| self.renderer.as_ref().is_some_and(|version| options.rebinds(old, object, version));
                let before = old
                    .filter(|(_, old)| !options.may_recreate() && !rebinds(old) && !is_respected)
                    .map(|(_, old)| &old.json);
                let trial = Trial { object: &object.json, before, method: options.method(), crd };
                writes.push(Write { set, member, object, trial, earlier });
            }
        }
        writes
    }
}

fn fix(write: &Write, message: &str, is_change: bool) -> &'static str {
    if Message::AnnotationTooLong.is_in(message) && write.trial.method == Method::ClientSide {
        "give it the sync option `ServerSideApply=true`"
    } else if !is_change || !Message::RefusedChange.is_in(message) {
        "mend the field that this names"
    } else if write.object.head.kind == "PersistentVolumeClaim" {
        "leave that field as it was, or move the data to a new claim"
    } else {
        "leave that field as it was, or have the object deleted and made anew with the sync option `Force=true,Replace=true`"
    }
}

/// The line of an object's field, such as `spec.containers[0].image`, or else the template that has its kind.
pub fn locate(member: &Member, object: &Declared, field: &str, snapshots: &[Snapshot]) -> Option<Place> {
    let pointer = format!("/{}", field.replace(['.', '['], "/").replace(']', ""));
    let mut likely = None;
    for (snapshot, reach) in member.reads.within(snapshots) {
        let mut files = Vec::from_iter(reach.among(&snapshot.listing.files));
        files.sort_by_key(|file| (!reach.named.contains(*file), !member.reads.inputs.contains(*file)));
        for (file, text) in files
            .into_iter()
            .filter(|file| crate::repository::is_manifest(file))
            .filter_map(|file| Some((file, snapshot.text(file)?)))
        {
            let is_kind = |line: &str| {
                line.contains("kind")
                    && line
                        .split(|letter: char| !letter.is_alphanumeric())
                        .any(|word| word == object.head.kind)
            };
            let Some(index) = text.lines().position(is_kind) else { continue };
            let file = crate::repository::shown(&snapshot.dir.join(file));
            if let Some(place) = crate::input::place_in(&file, &text, object, &pointer) {
                return Some(place);
            }
            likely.get_or_insert(Place { file, line: index + 1 });
        }
    }
    likely
}
