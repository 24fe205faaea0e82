//! An `expect` that fails because of another violation has that violation's fault.

use crate::check::Violation;
use crate::faults::history::case::{reading, subject};
use crate::history::{Aspect, History, Probe, Rule};
use crate::trace::Trace;

pub fn inherit(violations: &mut [Violation], history: &History, whole: &Trace) {
    for index in 0..violations.len() {
        let effect = &violations[index];
        let Some((probe, _)) = reading(effect, history).filter(|_| effect.fault.is_none()) else { continue };
        let Some(app) = subject(effect, history, whole) else { continue };
        let is_cause = |cause: &&Violation| {
            cause.application.as_deref() == Some(whole.header.short(&app.view.name))
                && cause.lines.last() < effect.lines.last()
                && explains(cause, probe)
        };
        violations[index].fault = violations.iter().find(is_cause).and_then(|cause| cause.fault.clone());
    }
}

/// Whether a violation of this kind changes what the `expect` reads.
fn explains(cause: &Violation, probe: &Probe) -> bool {
    let (aspect, resource) = (probe.aspect(), probe.object().filter(|object| object.kind != "Application"));
    let is_content =
        resource.is_some() || matches!(aspect, Some(Aspect::Applied | Aspect::Sync | Aspect::Done));
    let is_history = matches!(probe, Probe::Field { path, .. } if path.starts_with("$.status.history"));
    match (cause.rule, resource) {
        (Rule::Order | Rule::MaxUpdate | Rule::Window | Rule::Progress, _) => is_content,
        (Rule::Loop, _) => matches!(aspect, Some(Aspect::ClaimFlips | Aspect::Syncs | Aspect::HookRuns)),
        (Rule::Hooks | Rule::Prune | Rule::Backwards, Some(resource)) => {
            cause.message.contains(&resource.to_string())
        }
        (Rule::Hooks, None) => is_content || aspect == Some(Aspect::HookRuns) || is_history,
        _ => false,
    }
}
