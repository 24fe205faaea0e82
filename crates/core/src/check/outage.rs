//! Finds Argo CD's reports that a part of the cluster was unreachable. Later events say nothing about the rollout.

use rollcheck_argocd::Message;

use crate::history::Event;

pub fn complaint(event: &Event) -> Option<&String> {
    let is_complaint = |message: &&String| Message::Outage.is_in(message);
    match event {
        Event::Application(view) => {
            view.conditions.iter().chain(view.state.as_ref().map(|state| &state.message)).find(is_complaint)
        }
        Event::Set(set) => set.error.as_ref().filter(is_complaint),
        Event::Cli { exit, output, .. } if *exit != 0 => Some(output).filter(is_complaint),
        _ => None,
    }
}
