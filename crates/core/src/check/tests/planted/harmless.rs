//! Harmless edits: each gives a history that the same run could just as well have recorded.

use jiff::SignedDuration;
use rand::RngExt;
use rand::rngs::StdRng;

use super::{forge, records_of, rv_of, with_records};
use crate::check::accounting::integrity::watch_of;
use crate::check::tests::real::Real;
use crate::history::History;

type Edit = fn(&Real, &mut StdRng) -> History;

pub const EDITS: [(&str, Edit); 5] = [
    ("shift the time", shift_time),
    ("rename the run", rename),
    ("spread the resource versions", spread_versions),
    ("mix the watches", |real, random| mix_watches(real, random, false)),
    ("mix the watches, as if they had arrived so", |real, random| mix_watches(real, random, true)),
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
