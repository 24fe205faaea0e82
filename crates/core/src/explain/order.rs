//! Finds a later step that is ahead of an earlier one.

use std::collections::HashMap;

use super::application::Case;
use super::{Finding, State};
use crate::history::{Claim, Health, Phase, SyncStatus};

/// `steps` are in order. Each application that is ahead gets one finding.
pub fn ahead(steps: &[Vec<Case>]) -> Vec<Finding> {
    let (mut lagging, mut findings) = (HashMap::<&[String], (usize, &Case)>::new(), Vec::new());
    for (step, cases) in (1..).zip(steps) {
        for later in cases.iter().filter(|own| own.app.last.is_by_rollout) {
            let Some(applied) = later.app.view.state.as_ref().filter(|own| own.phase == Phase::Succeeded)
            else {
                continue;
            };
            let Some((first, earlier)) = lagging.get(&applied.revision.commits[..]) else { continue };
            let Some((words, fault)) = lag(earlier, later) else { continue };
            let commit = applied.revision.commits.first().map_or("", String::as_str);
            let words =
                format!("(step {step}) has {commit:.7}, though {} (step {first}) {words}.", earlier.name());
            let finding = later
                .says(State::Done, words)
                .advise(format!("Check that the change is safe in {}, or revert it.", later.name()));
            findings.push(Finding { is_unsafe: true, fault, ..finding });
        }
        for case in cases.iter().filter(|own| own.is_current() && !own.is_done() && !own.app.view.deleting) {
            lagging.entry(&case.app.view.compared.commits).or_insert((step, case));
        }
    }
    findings
}

/// `None` if the earlier application may have been done with the commit when the later one took it.
fn lag(earlier: &Case, later: &Case) -> Option<(&'static str, Option<&'static str>)> {
    let (app, claim) = (earlier.app, &earlier.entry?.claim);
    let is_edited = app
        .view
        .state
        .as_ref()
        .is_some_and(|own| own.revision.spec != app.view.spec && !own.revision.commits.is_empty());
    if is_edited || app.created > later.app.began {
        return None;
    }
    let Some(sync) = earlier.current_sync() else {
        return (*claim != Claim::Healthy
            && app.view.sync == SyncStatus::OutOfSync
            && app.view.operation.is_none())
        .then_some(("has not had it", None));
    };
    let has_hook = |phase: Phase| {
        sync.results
            .iter()
            .any(|own| own.phase == phase && app.hooks.iter().any(|(name, _)| name == own.key.name()))
    };
    match claim {
        _ if app.began > later.app.began => None,
        Claim::Healthy if app.has_deployed => None,
        Claim::Healthy if has_hook(Phase::Failed) => {
            Some(("has a failed hook", Some("failed-hook-counts-as-done")))
        }
        Claim::Healthy if has_hook(Phase::Running) && !sync.has_ended() => {
            Some(("is still running a hook", Some("running-hook-counts-as-done")))
        }
        Claim::Progressing if app.view.health != Health::Healthy && app.began < later.app.began => {
            Some(("is not healthy with it", None))
        }
        _ => None,
    }
}
