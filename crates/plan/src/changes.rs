//! What a change of the repository does to each application, step by step.

use indexmap::IndexMap;
use jiff::Timestamp;
use rollcheck_argocd::window::outlook;
use rollcheck_argocd::{CRD, Declared, Release, Removal, is_confirmed};
use serde::Serialize;

use crate::{Code, Contents, Finding, Member, Plan, SetPlan, listed};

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
    /// Those of `pruned` that go only once a person has confirmed it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unconfirmed: Vec<String>,
    /// Objects that leave git and stay on the cluster.
    pub kept: Vec<String>,
    /// `gate` or `window`, if the rollout pauses at it.
    pub pause: Option<&'static str>,
    /// Whether both sides were rendered, so that the lists are whole.
    pub rendered: bool,
}

/// An application in its set, at one revision.
type Side<'a> = (&'a SetPlan, &'a Member);

impl Plan {
    /// Notes what differs from `base`, and warns of what is deleted.
    pub(crate) fn compare_with(&mut self, base: &[SetPlan], release: Release) {
        let (old, new) = (members(base), members(&self.sets));
        // A set that does not render at one revision has neither added nor removed its applications.
        let is_rendered = |sets: &[SetPlan], name: &str| {
            sets.iter().all(|set| set.name() != name || set.rendered.is_some())
        };
        let mut changes = Vec::new();
        for (name, &(set, member)) in new.iter().filter(|(_, (set, _))| is_rendered(base, set.name())) {
            let before = old.get(name).map(|(_, member)| *member);
            let action = if before.is_some() { Action::Update } else { Action::Add };
            let change = difference((set, member), action, before, release, self.at);
            let is_same = before.is_some_and(|before| {
                before.view.spec == member.view.spec
                    && before.view.has_destination_of(&member.view)
                    && before.view.project == member.view.project
            });
            let lists = [&change.added, &change.changed, &change.pruned, &change.kept];
            if !is_same || lists.iter().any(|list| !list.is_empty()) {
                changes.push((ApplicationChange { pause: pause((set, member), self.at), ..change }, set));
            }
        }
        for (name, &(set, member)) in &old {
            if !new.contains_key(name) && is_rendered(&self.sets, set.name()) {
                let present = self.sets.iter().find(|present| present.name() == set.name()).unwrap_or(set);
                let change = difference((set, member), Action::Remove, Some(member), release, self.at);
                changes.push((change, present));
            }
        }
        changes.sort_by_key(|(change, _)| (change.set.clone(), change.step.unwrap_or(usize::MAX)));
        self.findings.extend(changes.iter().flat_map(|(change, set)| deletions(change, set)));
        self.changes = Some(changes.into_iter().map(|(change, _)| change).collect());

        for set in &self.sets {
            if base.iter().any(|old| old.name() == set.name() && old.strategy() != set.strategy()) {
                let message = format!(
                    "the strategy of {} changes, and the new one holds for this rollout already",
                    set.name()
                );
                let fix = "check the steps above, or change the strategy in a commit of its own";
                let place = set.manifest.place("/spec/strategy");
                self.findings.push(place.finding(Code::StrategyChanged, message, fix));
            }
        }
    }
}

fn members(sets: &[SetPlan]) -> IndexMap<&String, Side<'_>> {
    sets.iter().flat_map(|set| set.members().map(move |member| (&member.view.name, (set, member)))).collect()
}

fn pause((set, member): Side, now: Timestamp) -> Option<&'static str> {
    let is_gate = set.step_of(member).is_some_and(|step| set.is_manual(step));
    let is_shut = outlook(&Vec::from_iter(&member.windows), now).is_some_and(|outlook| !outlook.is_open);
    is_gate.then_some("gate").or(is_shut.then_some("window"))
}

/// `member` is the application after the change or, if it is removed, before.
fn difference(
    (set, member): Side,
    action: Action,
    before: Option<&Member>,
    release: Release,
    now: Timestamp,
) -> ApplicationChange {
    let sides = [before, Some(member).filter(|_| action != Action::Remove)];
    // The working tree says nothing of a source that is pinned to a tag or a commit.
    let is_known = |side: &&Member| {
        matches!(side.contents, Contents::Rendered(_)) && !(action == Action::Update && side.is_pinned())
    };
    let rendered = sides.iter().flatten().all(is_known);
    let [old, new] = sides.map(|side| {
        let objects = side.filter(|_| rendered).into_iter().flat_map(|side| {
            side.contents
                .objects()
                .iter()
                .map(|object| ((object.title(), object.namespace_or(&side.view.namespace)), object))
        });
        IndexMap::<_, &Declared>::from_iter(objects)
    });
    let cascades =
        if set.is_parent() { member.app.cascades() } else { set.set.spec.cascades_to(&member.app) };
    let prunes = member.view.auto_sync.is_some_and(|policy| policy.prune);
    let removal = |object| match (action, member.options(Some(object), release)) {
        (Action::Remove, options) if cascades => options.on_deletion(&object.head.kind),
        (Action::Update, options) if prunes => options.on_prune(),
        _ => Removal::Keeps,
    };
    let leaving = |fates: &[Removal]| {
        let gone = old.iter().filter(|(key, object)| !new.contains_key(*key) && object.marks.hook.is_none());
        Vec::from_iter(
            gone.filter(|(_, object)| fates.contains(&removal(object))).map(|(_, object)| object.title()),
        )
    };
    let added = new.keys().filter(|key| !old.contains_key(*key));
    let changed = new.iter().filter(|(key, object)| old.get(*key).is_some_and(|old| old.json != object.json));
    let is_approved = is_confirmed(member.app.approved_at(), Some(now));
    ApplicationChange {
        application: member.view.name.clone(),
        set: set.name().to_owned(),
        step: set.step_of(member).map(|index| index + 1),
        added: added.map(|(title, _)| title.clone()).collect(),
        changed: changed.map(|(_, object)| object.title()).collect(),
        pruned: leaving(&[Removal::Removes, Removal::AsksFirst]),
        unconfirmed: if is_approved { Vec::new() } else { leaving(&[Removal::AsksFirst]) },
        kept: leaving(&[Removal::Keeps]),
        pause: None,
        action,
        rendered,
    }
}

fn deletions(change: &ApplicationChange, set: &SetPlan) -> Vec<Finding> {
    let (name, place) = (&change.application, set.manifest.place("/spec/generators"));
    let removal = (change.action == Action::Remove).then(|| {
        let mut message = format!("the application {name} is deleted");
        if !change.pruned.is_empty() {
            message += &format!(", with {}", listed(&change.pruned));
        }
        let fix = "if its resources should stay, set `preserveResourcesOnDeletion` first";
        place.clone().finding(Code::DeletesApplication, message, fix)
    });
    let is_precious = |title: &&String| PRECIOUS.iter().any(|kind| title.split('/').next() == Some(kind));
    let fix = "if it should stay, give it the sync option `Prune=false,Delete=false` in an earlier commit";
    let pruned = change.pruned.iter().filter(is_precious).map(|title| {
        let message = format!("{title} of {name} is deleted, with all that it holds");
        place.clone().finding(Code::DeletesData, message, fix)
    });
    removal.into_iter().chain(pruned).collect()
}
