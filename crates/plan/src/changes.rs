//! What a change of the repository does to each application, step by step.

use std::collections::HashMap;

use indexmap::IndexMap;
use rollcheck_core::argocd::FINALIZER;
use serde::Serialize;
use serde_json::Value;

use super::contents::{CRD, marks, title};
use super::{Code, Contents, Finding, Member, Plan, SetPlan, listed};

/// Deleting one of these takes data, or other objects, with it.
const PRECIOUS: [&str; 3] = ["PersistentVolumeClaim", "Namespace", CRD];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Add,
    Update,
    Remove,
}

rollcheck_core::display_as_serialized!(Action);

#[derive(Debug, Clone, Serialize)]
pub struct ApplicationChange {
    pub application: String,
    pub set: String,
    /// From 1. For an application that is removed, the step that it had.
    pub step: Option<usize>,
    pub action: Action,
    pub added: Vec<String>,
    pub changed: Vec<String>,
    pub pruned: Vec<String>,
    /// Objects that leave git and stay on the cluster.
    pub kept: Vec<String>,
    /// `gate` or `window`, if the rollout pauses at it.
    pub pause: Option<&'static str>,
    /// Whether both sides were rendered, so that the lists are whole.
    pub rendered: bool,
}

impl Plan {
    /// Notes what differs from `base`, and warns of what is deleted.
    pub(crate) fn compare_with(&mut self, base: &[SetPlan]) {
        let (old, new) = (members(base), members(&self.sets));
        // A set that does not render today has not removed its applications.
        let is_rendered = |sets: &[SetPlan], name: &str| {
            sets.iter().all(|set| set.name() != name || set.rendered.is_some())
        };
        let mut changes = Vec::new();
        for (name, (set, step, member)) in &new {
            let before = old.get(name).map(|(.., member)| *member);
            let is_shut = rollcheck_core::reference::outlook(&Vec::from_iter(&member.windows), self.at)
                .is_some_and(|own| !own.is_open);
            let pause =
                step.filter(|step| set.is_manual(step - 1)).map(|_| "gate").or(is_shut.then_some("window"));
            let change = ApplicationChange { pause, ..difference(set, *step, before, Some(member)) };
            let is_same = before.is_some_and(|own| {
                own.view.spec == member.view.spec
                    && own.view.has_destination_of(&member.view)
                    && own.view.project == member.view.project
            }) && [&change.added, &change.changed, &change.pruned, &change.kept]
                .iter()
                .all(|own| own.is_empty());
            changes.extend((!is_same && is_rendered(base, set.name())).then_some((change, *set)));
        }
        let gone = old
            .iter()
            .filter(|(name, (set, ..))| !new.contains_key(*name) && is_rendered(&self.sets, set.name()));
        changes.extend(gone.map(|(_, (set, step, member))| {
            (
                difference(set, *step, Some(member), None),
                self.sets.iter().find(|own| own.name() == set.name()).unwrap_or(set),
            )
        }));
        changes.sort_by_key(|(change, _)| (change.set.clone(), change.step.unwrap_or(usize::MAX)));

        let strategies = self
            .sets
            .iter()
            .filter(|set| base.iter().any(|old| old.name() == set.name() && old.strategy() != set.strategy()))
            .map(|set| {
                let message = format!(
                    "the strategy of {} changes, and the new one holds for this rollout already",
                    set.name()
                );
                set.manifest.place("/spec/strategy").finding(
                    Code::StrategyChanged,
                    message,
                    "check the steps above, or change the strategy in a commit of its own",
                )
            });
        let findings =
            Vec::from_iter(changes.iter().flat_map(|(change, set)| deletions(change, set)).chain(strategies));
        self.changes = Some(changes.into_iter().map(|(change, _)| change).collect());
        self.findings.extend(findings);
    }
}

fn members(sets: &[SetPlan]) -> IndexMap<&String, (&SetPlan, Option<usize>, &Member)> {
    let each = sets.iter().flat_map(|set| {
        let steps = HashMap::<&String, usize>::from_iter(
            (1..)
                .zip(&set.steps)
                .flat_map(|(number, step)| step.applications.iter().map(move |name| (name, number))),
        );
        set.members()
            .map(move |member| (&member.view.name, (set, steps.get(&member.view.name).copied(), member)))
    });
    each.collect()
}

fn difference(
    set: &SetPlan,
    step: Option<usize>,
    before: Option<&Member>,
    after: Option<&Member>,
) -> ApplicationChange {
    let sides = [before, after];
    // The working tree says nothing of a source that is pinned to a tag or a commit.
    let is_known = |own: &Member| {
        matches!(own.contents, Contents::Rendered(_))
            && (before.is_none() || after.is_none() || !own.is_pinned())
    };
    let rendered = sides.iter().flatten().all(|own| is_known(own));
    let [old, new] = sides.map(|side| {
        let objects = side
            .filter(|_| rendered)
            .into_iter()
            .flat_map(|member| member.contents.objects().iter().map(move |object| (member, object)));
        let keyed = objects.map(|(member, object)| {
            (
                (title(object), object["metadata"]["namespace"].as_str().unwrap_or(&member.view.namespace)),
                object,
            )
        });
        IndexMap::<_, &Value>::from_iter(keyed)
    });
    let (action, keeps, keeps_all) = match sides {
        [None, _] => (Action::Add, "", false),
        [Some(member), None] => (Action::Remove, "Delete=false", !cascades(set, member)),
        [_, Some(member)] => {
            (Action::Update, "Prune=false", !member.view.auto_sync.is_some_and(|own| own.prune))
        }
    };
    let left = old.iter().filter(|(key, object)| !new.contains_key(*key) && marks(object).hook.is_none());
    let (kept, pruned): (Vec<_>, Vec<_>) =
        left.partition(|(_, object)| keeps_all || marks(object).has(keeps));
    let titles = |objects: Vec<(&(String, &str), &&Value)>| {
        Vec::from_iter(objects.into_iter().map(|((title, _), _)| title.clone()))
    };
    ApplicationChange {
        application: after.or(before).map(|own| own.view.name.clone()).unwrap_or_default(),
        set: set.name().to_owned(),
        added: titles(new.iter().filter(|(key, _)| !old.contains_key(*key)).collect()),
        changed: titles(
            new.iter().filter(|(key, object)| old.get(*key).is_some_and(|own| own != *object)).collect(),
        ),
        pruned: titles(pruned),
        kept: titles(kept),
        pause: None,
        step,
        action,
        rendered,
    }
}

/// A set gives its applications the finalizer, unless it is told to preserve their resources.
fn cascades(set: &SetPlan, member: &Member) -> bool {
    member.json["metadata"]["finalizers"].to_string().contains(FINALIZER)
        || !set.is_parent() && set.manifest.json["spec"]["syncPolicy"]["preserveResourcesOnDeletion"] != true
}

fn deletions(change: &ApplicationChange, set: &SetPlan) -> Vec<Finding> {
    let (name, place) = (&change.application, set.manifest.place("/spec/generators"));
    let removal = (change.action == Action::Remove).then(|| {
        let with = if change.pruned.is_empty() {
            String::new()
        } else {
            format!(", with {}", listed(&change.pruned))
        };
        place.clone().finding(
            Code::DeletesApplication,
            format!("the application {name} is deleted{with}"),
            "if its resources should stay, set `preserveResourcesOnDeletion` first",
        )
    });
    let is_precious = |title: &&String| PRECIOUS.iter().any(|kind| title.split('/').next() == Some(kind));
    let fix = "if it should stay, give it the sync option `Prune=false,Delete=false` in an earlier commit";
    let pruned = change.pruned.iter().filter(is_precious).map(|title| {
        place.clone().finding(
            Code::DeletesData,
            format!("{title} of {name} is deleted, with all that it holds"),
            fix,
        )
    });
    removal.into_iter().chain(pruned).collect()
}
