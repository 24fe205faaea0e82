//! Follows sets and parents down to every application, and renders each.

use std::collections::HashSet;

use futures::{StreamExt, TryStreamExt, stream};
use rollcheck_argocd::{Application, Declared, KINDS, Message, read};
use serde_json::Value;

use super::rewrite::reads_addresses;
use super::sources::Tree;
use super::{AT_ONCE, Renderer, Rewriter};
use crate::findings::source_error;
use crate::job::Revision;
use crate::{Code, Contents, Error, Finding, Manifest, Parameters, SetPlan, Severity};

/// Parents of parents of parents are rare, and a chart could make new ones for ever.
const DEEPEST: usize = 5;

pub struct Expansion<'a, R> {
    pub renderer: &'a R,
    pub parameters: &'a Parameters,
    pub quote: fn(&str) -> String,
}

impl<R: Renderer> Expansion<'_, R> {
    /// Adds to `revision` the projects that its applications deploy, and a finding for whatever does not render.
    pub(crate) async fn run(&self, side: &str, revision: &mut Revision) -> Result<Vec<SetPlan>, Error> {
        let Revision { input, checkouts, findings } = revision;
        let repositories = &self.renderer.publish(side, checkouts).await?;
        let keeps_addresses = input.sets.iter().any(reads_addresses);
        let rewriter = Rewriter {
            clusters: &input.clusters,
            repositories,
            parameters: self.parameters,
            keeps_addresses,
        };
        self.renderer.set_clusters(rewriter.stand_ins().collect()).await?;
        let tree = Tree { checkouts, repositories, settings: &input.settings };

        let applications =
            Vec::from_iter(input.applications.iter().map(|manifest| read::<Application>(&manifest.json)));
        let contents = self.contents(applications.iter(), &tree).await?;
        // Applications that may turn out to be parents.
        let mut candidates = Vec::from_iter(input.applications.iter().cloned().zip(contents));
        let broken = Vec::from_iter(candidates.iter().filter_map(|(manifest, contents)| match contents {
            Contents::Broken(cause) => Some((manifest.clone(), cause.clone())),
            _ => None,
        }));
        let key = |manifest: &Manifest| (manifest.kind().to_owned(), manifest.name().to_owned());
        let mut seen = HashSet::<_>::from_iter(input.sets.iter().chain(&input.projects).map(key));
        let (mut plans, mut sets) = (Vec::<SetPlan>::new(), input.sets.clone());

        for _ in 0..DEEPEST {
            let mut parents = Vec::new();
            for (parent, contents) in candidates.drain(..) {
                let deployed = |kind| {
                    let objects = contents.objects().iter().filter(move |object| object.head.is_argocd(kind));
                    objects.map(|object| parent.child(object.json.clone()))
                };
                sets.extend(deployed("ApplicationSet").filter(|set| seen.insert(key(set))));
                input.projects.extend(deployed("AppProject").filter(|project| seen.insert(key(project))));
                // A parent often manages itself too.
                let children = deployed("Application").filter(|child| child.name() != parent.name());
                let children = Vec::from_iter(children.map(|child| child.json));
                if !children.is_empty() && seen.insert(key(&parent)) {
                    parents.push((parent, Some(children)));
                }
            }
            let each = stream::iter(&sets).map(|set| self.generate(set, &rewriter));
            let generated: Vec<_> = each.buffered(AT_ONCE).try_collect().await?;
            let generated =
                generated.into_iter().map(|result| result.map_err(|why| findings.extend(why)).ok());
            for (manifest, applications) in sets.drain(..).zip(generated).chain(parents) {
                let mut plan = SetPlan::new(manifest, applications, &input.clusters);
                let contents =
                    self.contents(plan.rendered.iter().flatten().map(|member| &member.app), &tree).await?;
                for (member, contents) in plan.rendered.iter_mut().flatten().zip(contents) {
                    let is_of_argocd =
                        |object: &Declared| KINDS.iter().any(|kind| object.head.is_argocd(kind));
                    if contents.objects().iter().any(is_of_argocd) {
                        let mut json = member.json.clone();
                        json["kind"] = "Application".into();
                        candidates.push((plan.manifest.child(json), contents.clone()));
                    }
                    member.contents = contents;
                }
                plans.push(plan);
            }
        }
        let planned = HashSet::<&str>::from_iter(
            plans.iter().flat_map(SetPlan::members).map(|member| &*member.view.name),
        );
        // An application that is in no rollout holds none up, unless it is the parent that was meant to be planned.
        let severity = if plans.is_empty() { Severity::Error } else { Severity::Warning };
        for (manifest, cause) in broken.iter().filter(|(manifest, _)| !planned.contains(manifest.name())) {
            findings.push(source_error(manifest.place("/spec/source"), manifest.name(), cause).at(severity));
        }
        Ok(plans)
    }

    /// The set's applications, or the findings that say why there are none.
    async fn generate(
        &self,
        set: &Manifest,
        rewriter: &Rewriter<'_>,
    ) -> Result<Result<Vec<Value>, Vec<Finding>>, Error> {
        let safe = match rewriter.set(set) {
            Ok(safe) => safe,
            Err(missing) => return Ok(Err(missing)),
        };
        let mut applications = match self.renderer.generate(safe).await? {
            Ok(applications) => applications,
            Err(cause) => return Ok(Err(vec![self.failure(set, &rewriter.with_real_addresses(&cause))])),
        };
        applications.iter_mut().for_each(|application| rewriter.restore(application, set));
        // A merge generator returns the applications in a different order each time.
        applications
            .sort_by_cached_key(|application| read::<rollcheck_argocd::AnyObject>(application).metadata.name);
        Ok(Ok(applications))
    }

    fn failure(&self, set: &Manifest, cause: &str) -> Finding {
        let fix = match Message::RepositoryNotFound.is_in(cause) {
            true => "give that repository with --checkout URL=DIR, spelt as the template spells it",
            false => "mend the generator or the template that this names",
        };
        let has_patch = read::<rollcheck_argocd::ApplicationSet>(&set.json).spec.template_patch.is_some();
        let at = if has_patch && Message::BadTemplatePatch.is_in(cause) {
            "templatePatch"
        } else if Message::BadTemplate.is_in(cause) {
            "template"
        } else {
            "generators"
        };
        let message = format!("Argo CD cannot render {}: {}", set.name(), (self.quote)(cause));
        set.place(&format!("/spec/{at}")).finding(Code::RenderFailed, message, fix)
    }
}
