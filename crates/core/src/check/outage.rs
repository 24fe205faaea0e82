//! Finds Argo CD's reports that a part of the cluster was unreachable. Later events say nothing about the rollout.

use rollcheck_argocd::Message;

use crate::history::{Application, Event};
use crate::trace::Trace;

/// `trace` has the events before this one.
pub fn complaint<'a>(event: &'a Event, trace: &Trace) -> Option<&'a String> {
    let is_complaint = |message: &&String| {
        Message::Outage.is_in(message) && !Message::ForcedDeletionUnfinished.is_in(message)
    };
    match event {
        Event::Application(view) => {
            let mut messages = view.conditions.iter().chain(view.state.as_ref().map(|state| &state.message));
            messages.find(is_complaint).or_else(|| lost_repository(view, trace))
        }
        Event::Set(set) => set.error.as_ref().filter(is_complaint),
        Event::Cli { exit, output, .. } if *exit != 0 => Some(output).filter(is_complaint),
        _ => None,
    }
}

/// A repository of the run's that Argo CD has just read, and now misses, though no step has taken it away.
fn lost_repository<'a>(view: &'a Application, trace: &Trace) -> Option<&'a String> {
    let complaint = view.conditions.iter().find(|condition| Message::RepositoryNotFound.is_in(condition))?;
    let before = &trace.applications.get(&view.name)?.view;
    let was_read =
        before.is_compared() && before.compared.spec == view.spec && view.compared.spec == view.spec;
    let is_own = view.sources.iter().all(|source| trace.repository.commits.is_own(source));
    (was_read && is_own && !trace.may_miss_git()).then_some(complaint)
}
