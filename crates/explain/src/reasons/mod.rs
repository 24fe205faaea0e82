//! Works out what holds each rollout, from its set or parent down to one application's sync or deletion.

mod application;
mod deletion;
mod order;
mod parent;
mod set;
mod step;
mod sync;

use rollcheck_argocd::thresholds::{OVERDUE_SECONDS, STALL_SECONDS};
use rollcheck_core::dump::{Context, Finding, Seen, State, Symptom};
use rollcheck_core::faults::FaultId;

use crate::Rollout;

pub fn rollouts(context: &Context) -> Vec<Rollout> {
    let members = context.dump.members();
    let sets = members.iter().map(|(id, apps)| set::rollout(id, apps, context));
    sets.chain(parent::rollouts(&members, context)).collect()
}

/// Asks each fault whether it causes the symptom. One that answers `unknown` is only a possibility, and is not named.
pub fn ask_faults(seen: &Seen, symptom: Symptom) -> Option<Finding> {
    FaultId::ALL.iter().find_map(|fault| {
        let finding = fault.in_dump().function()?(seen, symptom)?;
        Some(Finding { fault: (finding.state != State::Unknown).then(|| fault.to_string()), ..finding })
    })
}

/// A finding for what Argo CD does at once unless a controller is down: `Moving`, or `Unknown` once it is overdue.
fn soon(seen: &Seen, words: &str) -> Finding {
    let (idle, was_just_compared) =
        (seen.idle(), seen.context.seconds_since(seen.app.compared) < STALL_SECONDS);
    if idle < OVERDUE_SECONDS || seen.app.awaits_refresh || was_just_compared {
        return seen.says(State::Moving, format!("{words}."));
    }
    seen.says(State::Unknown, format!("{words}, but nothing has happened to it for {idle} s."))
        .advise("Check that Argo CD's controllers run, and read their logs.")
}

/// `act` follows "it may".
fn awaits_confirmation(seen: &Seen, act: &str) -> Finding {
    let finding = seen.says(State::Waiting, format!("waits for a person to confirm that it may {act}."));
    seen.command(finding, "If it may, confirm:", "confirm-deletion", &[])
}

/// A shut window, or else the lack of the project that would tell of one.
fn window(seen: &Seen) -> Option<Finding> {
    if seen.context.project(seen.app).is_some() {
        return seen.shut_window();
    }
    let project = &seen.view.project;
    let words =
        format!("waits to be synced, and the dump lacks its project {project}, whose windows may hold it.");
    Some(
        seen.says(State::Unknown, words)
            .fetch("Add the projects to the dump:", &["appprojects", "--all-namespaces"]),
    )
}

/// For a sync that should have begun by now: another project's window may hold it.
fn global_window(seen: &Seen) -> Option<Finding> {
    let other = seen.context.shut_if_global(seen.app)?;
    let words = format!(
        "waits to be synced. If {} is a global project, its shut window holds it, and only argocd-cm says so.",
        other.name
    );
    let finding = seen.says(State::Unknown, words);
    Some(finding.fetch("Add argocd-cm to the dump:", &["configmap", "argocd-cm", &other.namespace_flag()]))
}
