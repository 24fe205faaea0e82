//! Explains parents of applications by their waves, and applications that have no set.

use std::collections::{BTreeMap, HashSet};

use rollcheck_core::dump::{App, Context, Id, Seen, State};
use rollcheck_core::history::Key;

use super::application::alone;
use super::commits;
use super::sync::absent_child;
use crate::{Rollout, StepRow};

/// Every application is in some rollout: its set's, its parent's, or one of its own.
pub fn rollouts(members: &BTreeMap<Id, Vec<&App>>, context: &Context) -> Vec<Rollout> {
    let apps = context.dump.apps.values();
    let children = apps.clone().flat_map(|app| &app.children).filter_map(|(_, key)| context.dump.child(key));
    let covered =
        HashSet::<&Id>::from_iter(members.values().flatten().copied().chain(children).map(|app| &app.id));
    let is_shown =
        |app: &&App| !app.children.is_empty() || app.sets().next().is_some() || !covered.contains(&app.id);
    apps.filter(is_shown).map(|app| rollout(&Seen::new(app, None, context))).collect()
}

fn rollout(parent: &Seen) -> Rollout {
    let mut waves = BTreeMap::<i64, Vec<&Key>>::new();
    parent.app.children.iter().for_each(|(wave, key)| waves.entry(*wave).or_default().push(key));
    let steps = Vec::from_iter(waves.values().map(|children| StepRow {
        applications: children.iter().map(|key| key.name().to_owned()).collect(),
        done: children.iter().filter_map(|key| parent.child(key)).filter(Seen::is_done).count(),
        limit: children.len(),
    }));
    let mut findings = Vec::from_iter(alone(parent));
    // What holds the parent may be a child, which is then not listed again.
    let mut said = HashSet::<_>::from_iter(findings.iter().map(|finding| finding.message.clone()));
    let unmade = HashSet::<&str>::from_iter(parent.view.out_of_sync().map(|resource| resource.key.name()));
    for key in waves.values().flatten() {
        let finding = match parent.child(key) {
            Some(child) => alone(&child),
            None => {
                (!unmade.contains(key.name()) && !parent.view.deleting).then(|| absent_child(parent, key))
            }
        };
        findings.extend(finding.filter(|finding| said.insert(finding.message.clone())));
    }
    let is_absent = |key: &&Key| parent.context.dump.child_set(key).is_none() && !unmade.contains(key.name());
    findings.extend(parent.app.sets().filter(is_absent).filter(|_| !parent.view.deleting).map(|key| {
        let finding =
            parent.says(State::Unknown, format!("has the set {}, which the dump lacks.", key.name()));
        finding.fetch("Add the sets to the dump:", &["applicationsets,applications", "--all-namespaces"])
    }));
    if findings.is_empty() {
        let children = waves.values().flatten().filter_map(|key| Some((None, parent.child(key)?)));
        findings = commits::behind(&Vec::from_iter(children));
    }
    let step = steps.iter().position(|wave| wave.done < wave.applications.len()).map(|index| index + 1);
    Rollout { id: parent.app.id.clone(), step, steps, findings, ..Rollout::default() }
}
