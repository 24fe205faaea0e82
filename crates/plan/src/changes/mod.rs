//! What a change of the repository does to each application, step by step.

mod findings;
mod lines;
mod noise;
mod objects;
mod pairs;
mod removal;
mod render;

use std::collections::{BTreeSet, HashMap, HashSet};

use jiff::Timestamp;
use rollcheck_argocd::window::outlook;
use rollcheck_argocd::{Release, digest};
use serde::Serialize;

use self::objects::Objects;
pub use self::removal::Fate;
use self::removal::Owners;
pub use self::render::{render_all, render_what_differs};
use crate::identity::Scopes;
use crate::set::Role;
use crate::{Member, Plan, SetPlan};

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
    /// Its set or parent.
    pub set: Option<String>,
    /// From 1. For an application that is removed, the step that it had.
    pub step: Option<usize>,
    pub action: Action,
    /// For one that is removed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fate: Option<Fate>,
    /// What differs in the application itself, or in its set.
    pub settings: Vec<String>,
    /// The files that it could read, and that differ.
    pub inputs: BTreeSet<String>,
    #[serde(flatten)]
    pub objects: Objects,
    /// `gate` or `window`, if the rollout pauses at it.
    pub pause: Option<&'static str>,
    /// Whether both sides were rendered, so that the lists are whole.
    pub rendered: bool,
}

/// An application in its set, at one revision.
pub type Side<'a> = (&'a SetPlan, &'a Member);

/// A change with what it was made from.
struct Pair<'a> {
    change: ApplicationChange,
    old: Option<Side<'a>>,
    new: Option<Side<'a>>,
}

struct Comparison<'a> {
    scopes: Scopes,
    now: Timestamp,
    with_lines: bool,
    owners: Owners<'a>,
}

impl Plan {
    /// Notes what differs from `base`, and warns of what is deleted.
    pub(crate) fn compare_with(&mut self, base: &Plan, release: Release, with_lines: bool) {
        let owners = Owners::new(base, self, release);
        let comparison = Comparison { scopes: Scopes::of(self), now: self.at, with_lines, owners };
        let pairs = comparison.pairs(base, self);
        let findings = findings::all(&pairs, base, self, &comparison.scopes);
        let unchecked = Vec::from_iter(pairs.iter().filter_map(Pair::unchecked));
        self.changes = Some(pairs.into_iter().map(|pair| pair.change).collect());
        self.findings.extend(findings);
        self.unchecked.extend(unchecked);
    }
}

impl<'a> Comparison<'a> {
    fn pairs(&self, base: &'a Plan, head: &'a Plan) -> Vec<Pair<'a>> {
        let by_key = |plan: &'a Plan| {
            HashMap::<&str, Side>::from_iter(plan.with_stand_ins().map(|side| (&*side.1.key, side)))
        };
        let (before, after) = (by_key(base), by_key(head));
        let mut pairs = Vec::new();
        for new in head.with_stand_ins() {
            let twin = new.0.twin_in(base);
            match before.get(&*new.1.key).copied() {
                // Its applications were known before, and are listed one by one.
                None if new.0.is_stand_in(new.1)
                    && twin.is_some_and(|twin| twin.members().next().is_some()) => {}
                None if twin.is_some_and(|twin| twin.rendered.is_none()) => {
                    pairs.extend(self.unknown(None, Some(new)))
                }
                None => pairs.extend(self.pair(Action::Add, None, Some(new))),
                Some(old)
                    if old.0.role != Role::Lone
                        && (!old.0.is_twin(new.0) || self.owners.is_dropped(old.0))
                        && self.owners.fate(old) == Some(Fate::Deleted) =>
                {
                    pairs.extend(self.pair(Action::Remove, Some(old), None));
                    // A file that a parent no longer takes up is applied by nobody.
                    pairs.extend(
                        (new.0.role != Role::Lone && !old.0.is_twin(new.0))
                            .then(|| self.pair(Action::Add, None, Some(new)))
                            .flatten(),
                    );
                }
                Some(old) => {
                    pairs.extend(self.pair(Action::Update, Some(old), Some(new)).filter(Pair::is_a_change))
                }
            }
        }
        for old in base.with_stand_ins().filter(|(_, member)| !after.contains_key(&*member.key)) {
            match self.owners.fate(old) {
                _ if old.0.is_stand_in(old.1) && old.0.twin_in(head).is_some() => {}
                Some(_) => pairs.extend(self.pair(Action::Remove, Some(old), None)),
                None => pairs.extend(self.unknown(Some(old), None)),
            }
        }
        let rank = HashMap::<&str, usize>::from_iter(
            base.sets
                .iter()
                .chain(&head.sets)
                .map(SetPlan::name)
                .rev()
                .zip((0..head.sets.len() + base.sets.len()).rev()),
        );
        // Copies of one application that change alike are listed once.
        let mut listed = HashSet::new();
        pairs.retain(|pair| listed.insert(serde_json::json!(pair.change).to_string()));
        pairs.sort_by_key(|Pair { change, .. }| {
            (
                change.set.as_deref().map(|set| rank[set]),
                change.step.unwrap_or(usize::MAX),
                change.action != Action::Remove,
            )
        });
        pairs
    }

    /// An application whose set or parent did not render at the other revision.
    fn unknown(&self, old: Option<Side<'a>>, new: Option<Side<'a>>) -> Option<Pair<'a>> {
        let mut pair = self.pair(Action::Update, old, new)?;
        (pair.change.objects, pair.change.rendered) = (Objects::default(), false);
        Some(pair)
    }

    fn pair(&self, action: Action, old: Option<Side<'a>>, new: Option<Side<'a>>) -> Option<Pair<'a>> {
        let sides = || old.iter().chain(&new);
        let (set, member) = new.or(old)?;
        // The working tree says nothing of what has changed on another branch, or between two tags.
        let is_known = |(_, member): &Side| {
            member.contents.is_rendered() && (action != Action::Update || member.reads.elsewhere.is_none())
        };
        let (rendered, fate) = (
            sides().all(is_known) && !old.zip(new).is_some_and(|(old, new)| may_need_a_plugin(old.1, new.1)),
            old.filter(|_| action == Action::Remove).and_then(|old| self.owners.fate(old)),
        );
        let change = ApplicationChange {
            application: member.view.name.clone(),
            set: (set.role != Role::Lone).then(|| set.name().to_owned()),
            step: set.step_of(member).map(|index| index + 1),
            action,
            fate,
            settings: old.zip(new).map(|(old, new)| settings(old, new)).unwrap_or_default(),
            inputs: sides()
                .filter(|_| action == Action::Update)
                .flat_map(|(_, member)| member.reads.inputs.clone())
                .collect(),
            objects: if rendered { self.objects(old, new, fate) } else { Objects::default() },
            pause: new.and_then(|new| pause(new, self.now)),
            rendered,
        };
        Some(Pair { change, old, new })
    }
}

impl Pair<'_> {
    /// It is unchanged only if both revisions rendered alike, or if nothing that it could read differs.
    fn is_a_change(&self) -> bool {
        let change = &self.change;
        !change.settings.is_empty()
            || if change.rendered { !change.objects.is_empty() } else { !change.inputs.is_empty() }
    }
}

/// Argo CD tries its plugins on any directory, and what only a plugin can read renders here as nothing.
fn may_need_a_plugin(old: &Member, new: &Member) -> bool {
    let mut inputs = old.reads.inputs.iter().chain(&new.reads.inputs);
    let is_plain = |member: &Member| {
        let mut named = member
            .reads
            .reaches
            .iter()
            .flat_map(|(dir, reach)| reach.named.iter().map(|path| dir.join(path)));
        !named.any(|dir| dir.join("Chart.yaml").exists())
    };
    [old, new].iter().all(|member| member.contents.objects().is_empty() && is_plain(member))
        && inputs.any(|input| !input.ends_with(".md") && !input.ends_with("keep"))
}

fn settings((old_set, old): Side, (new_set, new): Side) -> Vec<String> {
    let mut differing = Vec::new();
    for (part, wanted) in
        [("spec", None), ("metadata", Some(["labels", "annotations", "finalizers", "namespace"]))]
    {
        let (before, after) = (&old.json[part], &new.json[part]);
        let keys = BTreeSet::from_iter(
            [before, after]
                .into_iter()
                .filter_map(|fields| fields.as_object())
                .flat_map(|fields| fields.keys()),
        );
        let keys = keys.into_iter().filter(|key| wanted.is_none_or(|wanted| wanted.contains(&key.as_str())));
        differing.extend(keys.filter(|key| before[*key] != after[*key]).cloned());
    }
    let is_set = new_set.role == Role::Set;
    let of_set = |field: &str| {
        is_set
            && old_set.role == Role::Set
            && digest([&old_set.manifest.json["spec"][field]])
                != digest([&new_set.manifest.json["spec"][field]])
            || field == "strategy" && is_set && old_set.strategy() != new_set.strategy()
    };
    let others = [
        ("set", old_set.role != new_set.role || old_set.name() != new_set.name()),
        ("logins in URLs", old.logins != new.logins && differing.is_empty()),
        ("step", is_set && old_set.step_of(old) != new_set.step_of(new)),
        ("set's strategy", of_set("strategy")),
        ("set's syncPolicy", of_set("syncPolicy")),
        ("set's ignoreApplicationDifferences", of_set("ignoreApplicationDifferences")),
        ("set's preservedFields", of_set("preservedFields")),
        (
            "set's generators",
            new_set.is_stand_in(new) && ["generators", "templatePatch", "goTemplate"].into_iter().any(of_set),
        ),
    ];
    differing.extend(others.into_iter().filter(|(_, differs)| *differs).map(|(name, _)| name.to_owned()));
    differing
}

fn pause((set, member): Side, now: Timestamp) -> Option<&'static str> {
    let is_gate = set.step_of(member).is_some_and(|step| set.is_manual(step));
    let is_shut = outlook(&Vec::from_iter(&member.windows), now).is_some_and(|outlook| !outlook.is_open);
    is_gate.then_some("gate").or(is_shut.then_some("window"))
}
