//! An `expect` that fails because of another violation has that violation's fault.

use crate::check::Violation;
use crate::faults::history::case::{reading, subject};
use crate::history::{History, Rule};
use crate::trace::Trace;

pub fn inherit(violations: &mut [Violation], history: &History, whole: &Trace) {
    for index in 0..violations.len() {
        let effect = &violations[index];
        let Some((about, _)) = reading(effect, history).filter(|_| effect.fault.is_none()) else { continue };
        let Some(app) = subject(effect, history, whole) else { continue };
        let is_cause = |cause: &&Violation| {
            cause.application.as_deref() == Some(whole.header.short(&app.view.name))
                && cause.lines.last() < effect.lines.last()
                && explains(cause, about)
        };
        violations[index].fault = violations.iter().find(is_cause).and_then(|cause| cause.fault.clone());
    }
}

/// Whether a violation of this kind changes what the `expect` reads, which is worded as "`PROBE` of TARGET".
fn explains(cause: &Violation, about: &str) -> bool {
    let Some((probe, target)) = about.trim_start_matches('`').rsplit_once("` of ") else { return false };
    let is_object = target.contains('/') && !target.starts_with("Application/");
    let is_content = is_object || ["applied", "sync", "done"].contains(&probe);
    match cause.rule {
        Rule::Order | Rule::MaxUpdate | Rule::Window | Rule::Progress => is_content,
        Rule::Loop => ["claimFlips", "syncs", "hookRuns"].contains(&probe),
        Rule::Hooks | Rule::Prune | Rule::Backwards if is_object => cause.message.contains(target),
        Rule::Hooks => is_content || probe == "hookRuns" || probe.starts_with("$.status.history"),
        _ => false,
    }
}
