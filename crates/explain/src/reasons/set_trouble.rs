//! What is wrong with a set as a whole, as against any one of its applications.

use std::collections::HashSet;

use rollcheck_argocd::Claim;
use rollcheck_argocd::thresholds::{HANG_SECONDS, STALL_SECONDS};
use rollcheck_core::dump::{Context, Finding, Id, Seen, Set, State, Symptom};

use super::{AT_ONCE, ask_faults, set_error};

const ENABLE_PROGRESSIVE_SYNCS: &str =
    r#"{"data":{"applicationsetcontroller.enable.progressive.syncs":"true"}}"#;
const MAY_UPDATE: &str = r#"{"spec":{"syncPolicy":{"applicationsSync":"create-update"}}}"#;

pub fn dump_lacks(message: String, kinds: &str) -> Finding {
    Finding::new(State::Unknown, message)
        .fetch(&format!("Add the {kinds} to the dump:"), &[kinds, "--all-namespaces"])
}

/// What is wrong with the set as a whole, or with the dump of it.
pub fn trouble_with_set(set: &Set, all: &[Seen], context: &Context) -> Option<Finding> {
    if let Some(error) = &set.view.error {
        return Some(set_error::finding(set, error, all, context));
    }
    let present = HashSet::<&str>::from_iter(all.iter().map(Seen::name));
    if let Some(name) = set.listed.iter().find(|name| !present.contains(name.as_str())) {
        return Some(dump_lacks(format!("The set lists {name}, which the dump lacks."), "applications"));
    }
    if !set.has_conditions && all.iter().all(|seen| seen.view.sync.as_str().is_empty()) {
        let message = "Argo CD has not acted on the set yet, or this is its manifest and no dump.";
        let everything = ["applicationsets,applications,appprojects", "--all-namespaces"];
        return Some(
            Finding::new(State::Unknown, message).fetch("Take a dump of the live objects:", &everything),
        );
    }
    // Before 2.12 a set does not list its applications.
    if context.dump.apps.is_empty() {
        return Some(dump_lacks("The dump has no applications.".to_owned(), "applications"));
    }
    if all.is_empty() {
        return Some(Finding::new(State::Done, "The set has no applications."));
    }
    if set.view.strategy.steps.is_empty() {
        return all.iter().filter(|_| set.is_rolling).find_map(|seen| ask_faults(seen, Symptom::NoSteps));
    }
    let is_left_pending = |seen: &Seen| {
        seen.is_called(&Claim::Pending)
            && seen.view.operation.is_none()
            && !seen.is_done()
            && seen.idle() >= STALL_SECONDS
    };
    if !set.updates && all.iter().any(is_left_pending) {
        let message =
            "The set's applicationsSync forbids it to update its applications, and so to sync them.";
        return Some(let_it_update(set, Finding::new(State::Stuck, message)));
    }
    if !set.entries.is_empty() || all.iter().any(|seen| seen.view.deleting) {
        return None;
    }
    // The controller writes the status in the pass after the one that makes the applications.
    let made = all.iter().map(|seen| seen.app.created).fold(set.created, std::cmp::max);
    if !set.has_conditions || set.listed.is_empty() || context.seconds_since(made) < HANG_SECONDS {
        let message =
            "The set has no status for its rollout. It is new, or progressive syncs are not switched on.";
        return Some(Finding::new(State::Unknown, message).advise("Take another dump in a minute."));
    }
    let message = "Progressive syncs are not switched on, so the set's steps have no effect.";
    // A set may be in any namespace, and a project is always in Argo CD's own.
    let mut homes = all.iter().flat_map(|seen| {
        let project = seen.context.project(seen.app).map(|project| &project.metadata.namespace);
        [&seen.app.controller_namespace].into_iter().chain(project)
    });
    let home = homes.find(|namespace| !namespace.is_empty()).unwrap_or(&set.id.namespace);
    let namespace = Id { namespace: home.clone(), ..Id::default() }.namespace_flag();
    Some(
        Finding::new(State::Stuck, message)
            .run(
                "Switch them on, and then restart the ApplicationSet controller:",
                &[
                    "kubectl",
                    "patch",
                    "configmap",
                    "argocd-cmd-params-cm",
                    &namespace,
                    "--type=merge",
                    "-p",
                    ENABLE_PROGRESSIVE_SYNCS,
                ],
            )
            .then(&[
                "kubectl",
                "rollout",
                "restart",
                "deployment",
                &namespace,
                "--selector=app.kubernetes.io/name=argocd-applicationset-controller",
            ]),
    )
}

/// Why a set whose applications look done may not be.
pub fn doubt_of_set(set: &Set, all: &[Seen], state: State) -> Option<Finding> {
    if let Some(condition) = set.odd_condition.as_ref().filter(|_| set.view.error.is_none()) {
        return Some(
            Finding::new(State::Unknown, format!("The set has the condition {condition}"))
                .advise("Mend what it names."),
        );
    }
    if let Some(cause) = &set.lost_refresh {
        return Some(set_error::lost_refresh(set, cause));
    }
    if state != State::Done {
        return None;
    }
    let owed = |message: String| Finding::new(State::Moving, message).since(set.last_activity, AT_ONCE);
    if set.awaits_refresh {
        return Some(owed(
            "The set has been asked to refresh, and its controller has not answered.".to_owned(),
        ));
    }
    let (least, made) = (set.least_applications, all.len());
    if least > made {
        return Some(owed(format!(
            "The set's lists have {least} elements, and it has made {made} applications."
        )));
    }
    all.iter().filter(|_| !set.updates).find_map(|seen| left_on_an_old_revision(set, seen))
}

/// That may be meant, since such a set leaves its applications to be edited by hand.
fn left_on_an_old_revision(set: &Set, seen: &Seen) -> Option<Finding> {
    let pairs = set.fixed_revisions.iter().zip(&seen.view.sources);
    let mut pairs = pairs.filter_map(|(wanted, source)| Some((wanted.as_ref()?, &source.target_revision)));
    let (wanted, own) = pairs.find(|(wanted, own)| wanted != own)?;
    let words = format!(
        "follows {own} where its template says {wanted}, and the set's applicationsSync forbids it to update that."
    );
    Some(let_it_update(set, seen.says(State::Unknown, words)))
}

fn let_it_update(set: &Set, finding: Finding) -> Finding {
    let (name, namespace) = (&*set.id.name, set.id.namespace_flag());
    let command = ["kubectl", "patch", "applicationset", name, &namespace, "--type=merge", "-p", MAY_UPDATE];
    finding.run("Let it update them, here and in git:", &command)
}
