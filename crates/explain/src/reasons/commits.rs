//! Whether a set's applications agree on the commit of each branch that they follow.

use std::collections::HashMap;

use rollcheck_argocd::thresholds::{OVERDUE_SECONDS, RESYNC_SECONDS};
use rollcheck_core::dump::{Branch, Finding, Patience, Seen, State};

/// One finding for each application that is behind another. Each comes with its step, if it has one.
pub fn behind(all: &[(Option<usize>, Seen)]) -> Vec<Finding> {
    let mut followers = HashMap::<Branch, Vec<(Option<usize>, &Seen, &str)>>::new();
    for (step, seen) in all.iter().filter(|(_, seen)| seen.is_current()) {
        // Charts of one repository have versions of their own.
        let is_commit =
            |commit: &str| commit.len() >= 40 && commit.chars().all(|digit| digit.is_ascii_hexdigit());
        for (branch, commit) in seen.app.commits().filter(|(_, commit)| is_commit(commit)) {
            followers.entry(branch).or_default().push((*step, seen, commit));
        }
    }
    let mut findings = Vec::new();
    for followers in followers.values() {
        // The last to look has the newest. Within one second, that is the last to have been written.
        let Some(&(_, leader, newest)) =
            followers.iter().max_by_key(|(_, seen, _)| (seen.app.compared, seen.view.rv))
        else {
            continue;
        };
        let has_synced_it = |seen: &Seen| {
            seen.app.last_request.is_by_rollout()
                && seen.current_sync().is_some_and(|sync| !sync.results.is_empty())
        };
        let synced = followers.iter().filter(|(_, seen, commit)| *commit == newest && has_synced_it(seen));
        let furthest = synced.max_by_key(|(step, ..)| *step);
        for (step, seen, commit) in followers.iter().filter(|(.., commit)| *commit != newest) {
            let finding = match (step, furthest) {
                (Some(step), Some((Some(later), ahead, _))) if later > step => {
                    let (ahead, name) = (ahead.name(), seen.name());
                    let message = format!(
                        "{ahead} (step {later}) has {newest:.7}, though {name} (step {step}) has not looked at that commit yet."
                    );
                    Finding {
                        application: Some(name.to_owned()),
                        is_unsafe: true,
                        ..Finding::new(State::Unknown, message)
                    }
                }
                _ => {
                    let words = format!(
                        "is at {commit:.7}, while {} has seen {newest:.7} on the same branch.",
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
