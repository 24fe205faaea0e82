//! Finds a later step that is ahead of an earlier one.

use std::collections::HashMap;

use rollcheck_argocd::repository::is_commit;
use rollcheck_argocd::{Claim, Health, Phase, SyncStatus};
use rollcheck_core::dump::{Finding, Overtaking, Seen, Symptom};

use super::ask_faults;

/// `steps` are in order. Each application that is ahead gets one finding.
pub fn ahead(steps: &[Vec<Seen>]) -> Vec<Finding> {
    // `lagging` maps commits to the first application that is not done with them, and its step.
    let (mut lagging, mut findings) = (HashMap::<Vec<&str>, (usize, &Seen)>::new(), Vec::new());
    for (step, applications) in (1..).zip(steps) {
        for later in applications.iter().filter(|seen| seen.app.last_request.is_by_rollout()) {
            let Some(sync) = later.view.state.as_ref().filter(|sync| sync.phase == Phase::Succeeded) else {
                continue;
            };
            let commits = telling(&sync.revision.commits);
            let Some(&(first, earlier)) = lagging.get(&commits) else { continue };
            let commit = commits.first().copied().unwrap_or_default();
            let overtaking =
                Overtaking { earlier: (first, earlier.name()), later: (step, later.name()), commit };
            findings.extend(lag(earlier, later, &overtaking));
        }
        for seen in applications.iter().filter(|seen| seen.is_current() && !seen.is_done()) {
            lagging.entry(telling(&seen.view.compared.commits)).or_insert((step, seen));
        }
    }
    findings
}

/// Steps may pin different versions of a chart, so those count only where there is no commit.
fn telling(revisions: &[String]) -> Vec<&str> {
    let has_commit = revisions.iter().any(|revision| is_commit(revision));
    revisions.iter().map(String::as_str).filter(|revision| is_commit(revision) || !has_commit).collect()
}

/// `None` if the earlier application may have been done with the commit when the later one took it.
fn lag(earlier: &Seen, later: &Seen, overtaking: &Overtaking) -> Option<Finding> {
    let (app, view, claim) = (earlier.app, earlier.view, &earlier.entry?.status);
    let mut synced = view.state.iter().map(|sync| &sync.revision);
    let is_edited = synced.any(|revision| revision.spec != view.spec && !revision.commits.is_empty());
    if is_edited || app.created > later.app.began {
        return None;
    }
    if earlier.current_sync().is_none() {
        let has_had_it =
            view.state.iter().any(|sync| telling(&sync.revision.commits) == telling(&view.compared.commits));
        let is_untouched = !has_had_it
            && *claim != Claim::Healthy
            && view.sync == SyncStatus::OutOfSync
            && view.operation.is_none();
        return is_untouched.then(|| overtaking.finding("has not had it"));
    }
    match claim {
        Claim::Healthy if app.began <= later.app.began && !app.has_deployed => {
            ask_faults(earlier, Symptom::Overtaken(overtaking))
        }
        Claim::Progressing if app.began < later.app.began && view.health != Health::Healthy => {
            Some(overtaking.finding("is not healthy with it"))
        }
        _ => None,
    }
}
