//! Explains parents of applications by their waves, and applications that no rollout drives.

use std::collections::{BTreeMap, HashSet};

use super::application::{Case, STALL_SECONDS};
use super::{App, Context, Explained, Finding, Id, State, StepRow};
use crate::history::Strategy;
use crate::reference::Differences;

/// An application that has no set, parent or child is explained only while it is being deleted, or if the dump has nothing else.
pub fn explain_all(members: &BTreeMap<Id, Vec<&App>>, context: &Context) -> Vec<Explained> {
    let apps = context.dump.apps.values();
    let children = apps.clone().flat_map(|app| &app.children).filter_map(|(_, key)| context.dump.child(key));
    let covered =
        HashSet::<&Id>::from_iter(members.values().flatten().copied().chain(children).map(|app| &app.id));
    let is_shown = |app: &&App| {
        !app.children.is_empty() || !covered.contains(&app.id) && (app.view.deleting || covered.is_empty())
    };
    apps.filter(is_shown).map(|app| explain(Case { app, entry: None, context })).collect()
}

fn explain(parent: Case) -> Explained {
    let mut waves = BTreeMap::<i64, Vec<_>>::new();
    for (wave, key) in &parent.app.children {
        waves
            .entry(*wave)
            .or_default()
            .push((key, parent.context.dump.child(key).map(|app| Case { app, ..parent })));
    }
    let mut explained = Explained {
        id: parent.app.id.clone(),
        kind: "Application",
        step: None,
        steps: Vec::new(),
        strategy: Strategy::default(),
        findings: Vec::from_iter(parent.alone()),
    };
    for (number, children) in (1..).zip(waves.values()) {
        let done = children.iter().filter(|(_, child)| child.is_some_and(|own| own.is_done())).count();
        explained.steps.push(StepRow {
            applications: children.iter().map(|(key, _)| key.name().to_owned()).collect(),
            done,
            limit: children.len(),
        });
        explained.step = explained.step.or((done < children.len()).then_some(number));
    }
    let mut named =
        HashSet::<Option<String>>::from_iter(explained.findings.iter().map(|own| own.application.clone()));
    let unmade = HashSet::<&str>::from_iter(parent.app.view.out_of_sync().map(|own| own.key.name()));
    for (key, child) in waves.values().flatten().filter(|_| !parent.app.view.deleting) {
        let finding = match child {
            Some(child) => child.alone(),
            None => (!unmade.contains(key.name())).then(|| parent.absent_child(key)),
        };
        explained.findings.extend(
            finding.filter(|own| own.state == State::Unknown || named.insert(own.application.clone())),
        );
    }
    explained
}

impl Case<'_> {
    /// What holds an application that no rollout drives. `None` if it is done.
    pub fn alone(&self) -> Option<Finding> {
        let view = &self.app.view;
        if self.is_done() && view.operation.is_none() {
            return None;
        }
        self.obstacle().or_else(|| {
            let Some(policy) = view.auto_sync else {
                return Some(self.sync_by_hand(
                    self.says(State::Waiting, "is OutOfSync and not automated, so it waits for a person."),
                ));
            };
            if let Some(refusal) = self.condition("SyncError") {
                return Some(self.says(State::Waiting, format!("is left alone by auto-sync: {refusal}")));
            }
            if !policy.prune && self.differences() == Differences::Surplus {
                let finding = self
                    .says(State::Waiting, "has a resource that has left git, and auto-sync does not prune.");
                return Some(self.command(
                    finding,
                    "If that may be deleted, prune it:",
                    "sync",
                    &["--prune"],
                ));
            }
            if self.current_sync().is_some() && !policy.self_heal && self.app.compared > self.app.ended {
                return Some(self.sync_by_hand(
                    self.says(State::Waiting, "has drifted, and has no self-heal, so it waits for a person."),
                ));
            }
            self.shut_window()
                .or_else(|| self.lacks_its_project())
                .or_else(|| self.hidden_commit())
                .or_else(|| Some(self.soon("is about to be synced")))
        })
    }

    /// Auto-sync asks for its sync before it reports the comparison, so one that is still absent is not coming.
    fn hidden_commit(&self) -> Option<Finding> {
        let view = &self.app.view;
        let has_work = view.out_of_sync().any(|own| !own.requires_pruning)
            && self.current_sync().is_none()
            && view.state.is_some();
        if view.generate_paths.is_empty()
            || !has_work
            || self.app.awaits_refresh
            || self.idle() < STALL_SECONDS
        {
            return None;
        }
        let words = "is OutOfSync, and by its manifest-generate-paths auto-sync sees no change. If the last commit did change it, this is \
 the fault generate-paths-hides-commit or, after a sync window, generate-paths-forgets-commit-under-window. If not, it has drifted.";
        Some(self.sync_by_hand(self.says(State::Unknown, words)))
    }
}
