//! Harmless edits: each gives a history that the same run could just as well have recorded.

use jiff::SignedDuration;
use rand::RngExt;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;

use super::{forge, records_of, rv_of, with_records};
use crate::check::accounting::integrity::watch_of;
use crate::check::tests::real::Real;
use crate::history::{Event, History};

type Edit = fn(&Real, &mut StdRng) -> History;

pub const EDITS: [(&str, Edit); 6] = [
    ("shift the time", shift_time),
    ("rename the run", rename),
    ("spread the resource versions", spread_versions),
    ("mix the watches", |real, random| mix_watches(real, random, false)),
    ("mix the watches, as if they had arrived so", |real, random| mix_watches(real, random, true)),
    ("let a watch arrive late", arrive_late),
];

fn shift_time(real: &Real, random: &mut StdRng) -> History {
    let (mut history, millis) = (real.history.clone(), random.random_range(1..10_000_000));
    history.header.started -= SignedDuration::from_millis(millis);
    history.records.iter_mut().for_each(|(_, record)| record.t += millis.unsigned_abs());
    history
}

fn rename(real: &Real, random: &mut StdRng) -> History {
    let id = format!("rc-{:06}", random.random_range(0..1_000_000));
    History::parse(real.text.replace(&real.history.header.id, &id).as_bytes()).unwrap()
}

/// As on a busier cluster.
fn spread_versions(real: &Real, random: &mut StdRng) -> History {
    let (mut history, factor, offset) =
        (real.history.clone(), random.random_range(1..100), random.random::<u32>());
    let versions = history.records.iter_mut().filter_map(|(_, record)| rv_of(&mut record.event));
    versions.for_each(|rv| *rv = *rv * factor + u64::from(offset));
    history
}

fn mix_watches(real: &Real, random: &mut StdRng, renumbers: bool) -> History {
    let mut records = records_of(&real.history);
    let watches = records.iter().map(|record| watch_of(&record.event, &real.history.header));
    let mut watches: Vec<_> = watches.collect();
    for _ in 0..records.len() * random.random_range(1..20) {
        let at = random.random_range(1..records.len());
        if watches[at - 1].is_some() && watches[at].is_some() && watches[at - 1] != watches[at] {
            watches.swap(at - 1, at);
            records.swap(at - 1, at);
        }
    }
    with_records(&real.history, if renumbers { forge(records) } else { records })
}

/// The step after a `wait` begins as soon as the condition holds, so a watch may still have events on their way. They
/// arrive by the time that the harness next catches up.
fn arrive_late(real: &Real, random: &mut StdRng) -> History {
    let (mut records, header) = (records_of(&real.history), &real.history.header);
    let watch = |at: usize| watch_of(&real.history.records[at].1.event, header);
    let is_fence = |at: &usize| {
        let is_act = matches!(
            records[*at].event,
            Event::Commit { .. } | Event::Edit { .. } | Event::Decide { .. } | Event::Control { .. }
        );
        watch(*at).is_none() && !is_act
    };
    let fences = Vec::from_iter((0..records.len()).filter(is_fence));
    let (mut summary, mut delays) = ("", Vec::new());
    for fences in fences.windows(2).zip(fences.iter().skip(2)) {
        let (&[from, step], &until) = fences else { continue };
        if let Event::Step { summary: begun, .. } = &records[from].event {
            summary = begun;
        }
        if !summary.starts_with("wait ") || !matches!(records[step].event, Event::Step { .. }) {
            continue;
        }
        // A `wait` reads applications and claims from the watches, and any other object from the cluster.
        let was_read = |at: &usize| match &records[*at].event {
            Event::Application(view) => summary.contains(header.short(&view.name)) || summary.contains('{'),
            Event::Gone { key, .. } => key.is_argocd("Application"),
            Event::Claim { .. } => summary.contains("claim"),
            _ => false,
        };
        // The harness itself waits for the renderings of a commit.
        let can_move = |at: &usize| !matches!(records[*at].event, Event::Rendered(_));
        for first in (from + 1..step).filter(|at| watch(*at).is_some()).filter(can_move) {
            let late =
                Vec::from_iter((first..until).filter(|at| watch(*at) == watch(first)).filter(can_move));
            if !late.iter().filter(|at| **at < step).any(was_read) {
                delays.push((late, until));
            }
        }
    }
    if let Some((late, until)) = delays.choose(random) {
        for (moved, at) in late.iter().enumerate() {
            records[at - moved..*until].rotate_left(1);
        }
    }
    with_records(&real.history, forge(records))
}
