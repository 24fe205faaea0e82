//! Brings a history of format 1 up to date, as far as its content allows.

mod files;
mod renderings;

use std::collections::HashSet;

use self::renderings::Estimator;
use super::{Event, Header, Probe, Record, Verb};

type Records = Vec<(usize, Record)>;

pub fn upgrade(header: &Header, mut records: Records) -> Records {
    note_requests(&mut records);
    let estimator = Estimator::new(header, &records);
    let (mut upgraded, mut specs) = (Vec::with_capacity(records.len()), HashSet::new());
    for (line, mut record) in records {
        let added = match &mut record.event {
            Event::Application(view) => {
                view.name_cluster([]);
                // Format 1 does not say whether a sync named a revision, so any that the scenario wrote may have.
                view.operation
                    .iter_mut()
                    .for_each(|request| request.pinned = request.username != rollcheck_argocd::ROLLOUT_USER);
                let is_new = specs.insert((view.name.clone(), view.spec.clone(), view.namespace.clone()));
                if is_new { estimator.renderings(view).map(Event::Rendered).collect() } else { Vec::new() }
            }
            Event::Expect { application, probe, got, .. } => {
                let is_absent = got.is_null() || *got == false;
                let object = probe.as_ref().and_then(Probe::object).filter(|_| is_absent);
                let named = match application {
                    Some(name) => Some(("Application", format!("{}-{name}", header.id))),
                    None => object.map(|object| (&*object.kind, object.name.clone())),
                };
                let undeclared = named.filter(|(kind, name)| !estimator.is_declared(kind, name));
                Vec::from_iter(
                    undeclared.map(|(kind, name)| Event::Undeclared { kind: kind.to_owned(), name }),
                )
            }
            _ => Vec::new(),
        };
        upgraded.extend(added.into_iter().map(|event| (line, Record { t: record.t, n: None, event })));
        upgraded.push((line, record));
    }
    upgraded
}

/// Fills in which steps ask for syncs. Format 1 logs a command only once it has ended, and not what an edit wrote.
fn note_requests(records: &mut Records) {
    let mut command = Vec::new();
    for (_, record) in records.iter_mut().rev() {
        match &mut record.event {
            Event::Cli { args, .. } => command.clone_from(args),
            Event::Step { argocd, .. } => *argocd = std::mem::take(&mut command),
            Event::Edit { key, verb, syncs } => {
                *syncs = key.is_argocd("Application") && *verb != Verb::Delete
            }
            _ => {}
        }
    }
}
