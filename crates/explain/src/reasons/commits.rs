//! Whether a set's applications agree on the commit of each branch that they follow.

use std::collections::{HashMap, HashSet};

use rollcheck_argocd::repository::short;
use rollcheck_argocd::thresholds::{OVERDUE_SECONDS, RESYNC_SECONDS};
use rollcheck_core::dump::{Branch, Finding, Patience, Seen, State};

struct Follower<'a> {
    step: Option<usize>,
    seen: &'a Seen<'a>,
    branch: &'a Branch,
    commit: &'a str,
}

/// One finding for each application that is behind another. Each comes with its step, if it has one.
pub fn behind(all: &[(Option<usize>, Seen)]) -> Vec<Finding> {
    let mut followers = HashMap::<Branch, Vec<Follower>>::new();
    for (step, seen) in all.iter().filter(|(_, seen)| seen.is_current()) {
        // A hydrator passes over a commit that is outside the paths that the application names.
        let counted = if seen.view.generate_paths.is_empty() { usize::MAX } else { seen.view.sources.len() };
        for (branch, commit) in seen
            .app
            .commits()
            .take(counted)
            .filter(|(branch, commit)| !commit.is_empty() && *commit != branch.name)
        {
            followers.entry(branch.likely()).or_default().push(Follower {
                step: *step,
                seen,
                branch,
                commit,
            });
        }
    }
    let mut findings = Vec::new();
    for (likely, followers) in &followers {
        let superseded = HashSet::<&str>::from_iter(followers.iter().flat_map(|follower| {
            let deployed = follower.seen.app.deployments.iter().flat_map(|deployment| &deployment.commits);
            let earlier =
                deployed.filter(|(branch, commit)| commit != follower.commit && branch.likely() == *likely);
            earlier.map(|(_, commit)| commit.as_str())
        }));
        // Where the histories do not tell, the last to look has the newest. Within one second, that is the last written.
        let recency =
            |one: &&Follower| (!superseded.contains(one.commit), one.seen.app.compared, one.seen.view.rv);
        let Some(&Follower { seen: leader, commit: newest, branch: led, .. }) =
            followers.iter().max_by_key(recency)
        else {
            continue;
        };
        let has_synced_it = |seen: &Seen| {
            seen.app.last_request.is_by_rollout()
                && seen.current_sync().is_some_and(|sync| !sync.results.is_empty())
        };
        let synced =
            followers.iter().filter(|follower| follower.commit == newest && has_synced_it(follower.seen));
        let furthest =
            synced.max_by_key(|follower| follower.step).map(|follower| (follower.step, follower.seen));
        // One that has another name for its branch, and has looked again since, does follow another.
        let is_behind = |Follower { seen, branch, commit, .. }: &&Follower| {
            let since = seen.app.compared.duration_since(leader.app.last_activity).as_secs();
            *commit != newest && (*branch == led || since <= RESYNC_SECONDS.cast_signed())
        };
        for Follower { step, seen, commit, .. } in followers.iter().filter(is_behind) {
            let (commit, newest) = (short(commit), short(newest));
            let finding = match (step, furthest) {
                (Some(step), Some((Some(later), ahead))) if later > *step => {
                    let (ahead, name) = (ahead.name(), seen.name());
                    let message = format!(
                        "{ahead} (step {later}) has {newest}, though {name} (step {step}) has not looked at that commit yet."
                    );
                    Finding {
                        application: Some(name.to_owned()),
                        is_unsafe: true,
                        ..Finding::new(State::Unknown, message)
                    }
                }
                _ => {
                    let words = format!(
                        "is at {commit}, while {} has seen {newest} on the same branch.",
                        leader.name()
                    );
                    let patience = Patience::UnknownAfter(RESYNC_SECONDS + OVERDUE_SECONDS);
                    seen.says(State::Moving, words).since(seen.app.compared, patience)
                }
            };
            findings.push(seen.command(finding, &format!("Refresh {}:", seen.name()), "get", &["--refresh"]));
        }
    }
    findings.sort_by(|one, other| one.message.cmp(&other.message));
    findings
}
