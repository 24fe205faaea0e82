//! What becomes of an application, a set or an object that has left git.

use std::collections::HashMap;

use rollcheck_argocd::{Declared, Finalizer, Release, Removal};
use serde::Serialize;

use super::Side;
use crate::set::Role;
use crate::{Plan, SetPlan};

/// More than any chain of parents that is followed, so only a circle of them gets this far.
const DEEPEST: usize = 24;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fate {
    Deleted,
    /// Its parent does not prune by itself.
    AwaitsPrune,
    Stays,
}

pub struct Owners<'a> {
    pub head: &'a Plan,
    pub release: Release,
    /// The applications that declared each Application and set at the base, by kind and name.
    declarers: HashMap<(&'a str, &'a str), Vec<(Side<'a>, &'a Declared)>>,
    after: HashMap<&'a str, Side<'a>>,
}

impl<'a> Owners<'a> {
    pub fn new(base: &'a Plan, head: &'a Plan, release: Release) -> Self {
        let mut declarers = HashMap::<_, Vec<_>>::new();
        for side in base.in_order() {
            for object in side
                .1
                .contents
                .objects()
                .iter()
                .filter(|object| object.head.group() == rollcheck_argocd::GROUP)
            {
                declarers.entry((&*object.head.kind, object.name())).or_default().push((side, object));
            }
        }
        let after = head.in_order().map(|side| (&*side.1.key, side)).collect();
        Self { head, release, declarers, after }
    }

    /// For an object that an application which stays no longer declares.
    pub fn on_prune(&self, (_, old): Side, (set, new): Side, object: &Declared) -> Removal {
        let is_rolled_out = set.role == Role::Set && set.step_of(new).is_some();
        // An automated sync refuses to leave nothing, and a rollout's sync does not ask.
        let prunes = new.view.auto_sync.is_some_and(|policy| {
            policy.prune && (is_rolled_out || policy.allow_empty || !new.contents.objects().is_empty())
        });
        match prunes && old.cluster() == new.cluster() {
            true => new.options(Some(object), self.release).on_prune(),
            false => Removal::Keeps,
        }
    }

    /// For an object of an application that is deleted.
    pub fn on_deletion(&self, (set, member): Side, object: &Declared) -> Removal {
        match set.cascades_to(member) {
            true => member.options(Some(object), self.release).on_deletion(&object.head.kind),
            false => Removal::Keeps,
        }
    }

    /// For an application that its set or parent no longer has. `None` if that did not render, and so may still.
    pub fn fate(&self, old: Side) -> Option<Fate> {
        self.fate_at(old, 0)
    }

    /// Whether an application declared this set and none does now, though its file may still be there.
    pub fn is_dropped(&self, set: &SetPlan) -> bool {
        let is_it =
            |object: &Declared| object.head.is_argocd("ApplicationSet") && object.name() == set.name();
        set.role == Role::Set
            && self.declarers.contains_key(&("ApplicationSet", set.name()))
            && !self
                .head
                .members()
                .filter(|member| member.reads.may_be_parent)
                .any(|member| member.contents.objects().iter().any(is_it))
    }

    fn fate_at(&self, (set, member): Side, depth: usize) -> Option<Fate> {
        if set.role != Role::Set {
            return self.of_manifest(set, ("Application", &member.view.name), depth);
        }
        let by_policy = |is_deleted| if is_deleted { Fate::Deleted } else { Fate::Stays };
        match set.twin_in(self.head).filter(|_| !self.is_dropped(set)) {
            Some(twin) => twin.rendered.as_ref().map(|_| by_policy(twin.set.spec.sync_policy.deletes())),
            None => match self.of_manifest(set, ("ApplicationSet", set.name()), depth)? {
                Fate::Deleted => Some(by_policy(set.set.spec.sync_policy.deletes() || !self.can_disown(set))),
                other => Some(other),
            },
        }
    }

    /// Kubernetes deletes what a set owns, whatever its policy, unless the set's controller disowns it first. That is sure
    /// only with a finalizer and a deletion in the background, which is kubectl's way and not Argo CD's.
    fn can_disown(&self, set: &SetPlan) -> bool {
        let is_in_background = |((_, parent), _): &(Side, _)| {
            self.after.get(&*parent.key).is_some_and(|(_, parent)| {
                parent.view.sync_options.iter().any(|option| option == "PrunePropagationPolicy=background")
            })
        };
        Finalizer::Resources.is_among(&set.set.metadata.finalizers)
            && self.declarers.get(&("ApplicationSet", set.name())).into_iter().flatten().all(is_in_background)
    }

    /// What no application declares is taken to be applied, and pruned, by something else.
    fn of_manifest(&self, set: &SetPlan, key: (&str, &str), depth: usize) -> Option<Fate> {
        let all = self.declarers.get(&key).map_or(&[][..], Vec::as_slice);
        let others = || {
            all.iter().filter(|((_, member), _)| key != ("Application", &member.view.name) && depth < DEEPEST)
        };
        let near = others().find(|((holder, _), _)| holder.manifest.home == set.manifest.home);
        let Some(&(declarer, object)) = near.or(others().next()) else {
            let entry = self.head.entries.iter().find(|entry| entry.manifest.home == set.manifest.home);
            return entry
                .iter()
                .flat_map(|entry| entry.members())
                .all(|entry| entry.contents.is_rendered())
                .then_some(Fate::Deleted);
        };
        let Some(&now) = self.after.get(&*declarer.1.key) else {
            return Some(match self.fate_at(declarer, depth + 1)? {
                _ if self.on_deletion(declarer, object) == Removal::Keeps => Fate::Stays,
                fate => fate,
            });
        };
        now.1.contents.is_rendered().then(|| match self.on_prune(declarer, now, object) {
            Removal::Keeps if now.1.options(Some(object), self.release).on_prune() == Removal::Keeps => {
                Fate::Stays
            }
            Removal::Keeps => Fate::AwaitsPrune,
            _ => Fate::Deleted,
        })
    }
}
