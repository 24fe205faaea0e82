//! Finds Argo CD's reports that a part of the cluster was unreachable. Later events say nothing about the rollout.

use crate::history::Event;

/// From the repo server's client, etcd, and Go's network stack.
const SIGNS: [&str; 6] = [
    "code = Unavailable",
    "code = DeadlineExceeded",
    "context deadline exceeded",
    "etcdserver:",
    "i/o timeout",
    "TLS handshake timeout",
];

pub fn complaint(event: &Event) -> Option<&String> {
    let is_complaint = |message: &&String| SIGNS.iter().any(|sign| message.contains(sign));
    match event {
        Event::Application(view) => {
            view.conditions.iter().chain(view.state.as_ref().map(|state| &state.message)).find(is_complaint)
        }
        Event::Set(set) => set.error.as_ref().filter(is_complaint),
        Event::Cli { exit, output, .. } if *exit != 0 => Some(output).filter(is_complaint),
        _ => None,
    }
}
