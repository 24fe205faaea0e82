//! Works out what holds each rollout, from its set or parent down to one application's sync or deletion.

mod ailment;
mod application;
mod commits;
mod comparison;
mod conditions;
mod deletion;
mod difference;
mod health;
mod order;
mod parent;
mod refusal;
mod set;
mod set_error;
mod set_trouble;
mod step;
mod sync;

use rollcheck_argocd::thresholds::{HANG_SECONDS, OVERDUE_SECONDS};
use rollcheck_argocd::{Claim, Phase};
use rollcheck_core::dump::{Context, Finding, Patience, Seen, State, Symptom};
use rollcheck_core::faults::FaultId;
use rollcheck_core::history::Key;

use crate::Rollout;

/// Parents that are each other's children must not be followed for ever.
const DEEPEST: usize = 8;
/// For what Argo CD does at once unless a controller is down.
const AT_ONCE: Patience = Patience::UnknownAfter(OVERDUE_SECONDS);

pub fn rollouts(context: &Context) -> Vec<Rollout> {
    let members = context.dump.members();
    let sets = members.iter().map(|(id, apps)| set::rollout(id, apps, context));
    let mut rollouts = Vec::from_iter(sets.chain(parent::rollouts(&members, context)));
    for rollout in &mut rollouts {
        let apps = rollout.own_applications(&members, context.dump);
        rollout.findings.extend(health::behind_a_wait(&rollout.findings, &apps, context));
    }
    rollouts
}

/// Asks each fault whether it causes the symptom. One that answers `unknown` is only a possibility, and is not named.
pub fn ask_faults(seen: &Seen, symptom: Symptom) -> Option<Finding> {
    FaultId::ALL.iter().find_map(|fault| {
        let finding = fault.in_dump().function()?(seen, symptom)?;
        Some(Finding { fault: (finding.state != State::Unknown).then(|| fault.to_string()), ..finding })
    })
}

/// A finding for what Argo CD does at once.
fn soon(seen: &Seen, words: &str) -> Finding {
    // A comparison is the cause only if it is fresh and may have brought news, since Argo CD makes one every few minutes anyway.
    let is_awaited = seen.entry.is_some_and(|entry| {
        matches!(entry.status, Claim::Waiting | Claim::Pending)
            && entry.target_revisions == seen.view.compared.commits
    });
    let is_ending =
        seen.view.deleting || seen.view.state.as_ref().is_some_and(|sync| sync.phase == Phase::Terminating);
    let is_news = |at: &_| !is_awaited && !is_ending && seen.context.most_seconds_since(*at) < HANG_SECONDS;
    let compared = Some(seen.app.compared).filter(is_news);
    let since = seen.last_change().max(compared.unwrap_or_default());
    seen.says(State::Moving, format!("{words}.")).since(since, AT_ONCE)
}

/// `act` follows "it may".
fn awaits_confirmation(seen: &Seen, act: &str) -> Finding {
    let finding = seen.waits_by_design(format!("waits for a person to confirm that it may {act}."));
    seen.command(finding, "If it may, confirm:", "confirm-deletion", &[])
}

/// Advises `kubectl VERB` on one of the application's resources, or on itself.
fn kubectl(seen: &Seen, finding: Finding, words: &str, verb: &[&str], key: &Key, rest: &[&str]) -> Finding {
    let (object, namespace) =
        (format!("{}/{}", resource_type(key), key.name()), format!("--namespace={}", key.namespace()));
    let place = Vec::from_iter((!key.namespace().is_empty()).then_some(&*namespace));
    let arguments = [verb, &[&object], &place, rest].concat();
    match key.is_argocd("Application") && key.name() == seen.name() {
        true => finding.run(words, &[&["kubectl"], &arguments[..]].concat()),
        false => at_destination(seen, finding, words, &arguments),
    }
}

/// The user's context is probably Argo CD's own cluster, where the command could hit a namesake.
fn at_destination(seen: &Seen, finding: Finding, words: &str, arguments: &[&str]) -> Finding {
    match seen.app.is_in_cluster() {
        true => finding.run(words, &[&["kubectl"], arguments].concat()),
        false => finding.run(
            &format!("It deploys to another cluster, whose CONTEXT you must fill in. {words}"),
            &[&["kubectl", "--context=CONTEXT"], arguments].concat(),
        ),
    }
}

/// As kubectl takes it, such as `deployment.apps`.
fn resource_type(key: &Key) -> String {
    format!("{}.{}", key.kind().to_lowercase(), key.group()).trim_end_matches('.').to_owned()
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
