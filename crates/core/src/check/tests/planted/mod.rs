//! Edits real histories at random. No planted fault may pass, and no harmless edit may change a verdict.

mod faults;
mod harmless;

use std::collections::BTreeMap;

use rand::SeedableRng;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;

use super::real::{REAL, Real};
use crate::history::{Event, History, Record, Verdict};
use crate::judge;

const EDITS: usize = 2_000;
/// Longer histories add time, and no new shapes.
const MOST_EVENTS: usize = 400;

type Records = Vec<Record>;

fn short(is_wanted: impl Fn(&Real) -> bool) -> Vec<&'static Real> {
    REAL.iter().filter(|real| real.history.records.len() <= MOST_EVENTS && is_wanted(real)).collect()
}

fn records_of(history: &History) -> Records {
    history.records.iter().map(|(_, record)| record.clone()).collect()
}

fn with_records(history: &History, records: Records) -> History {
    History { header: history.header.clone(), records: (2..).zip(records).collect() }
}

/// Numbers and times an edited history as the recorder would have, so that the edit itself has to be caught.
fn forge(mut records: Records) -> Records {
    let mut times: Vec<u64> = records.iter().map(|record| record.t).collect();
    times.sort_unstable();
    for ((n, t), record) in (1..).zip(times).zip(&mut records) {
        (record.n, record.t) = (Some(n), t);
    }
    records
}

fn rv_of(event: &mut Event) -> Option<&mut u64> {
    match event {
        Event::Application(view) => Some(&mut view.rv),
        Event::Object(object) => Some(&mut object.rv),
        Event::Gone { rv, .. } => Some(rv),
        _ => None,
    }
}

#[test]
fn no_planted_fault_passes() {
    let passing = short(|real| real.judgement.verdict == Verdict::Pass && real.history.header.format > 1);
    let subjects: Vec<_> = passing.iter().map(|real| faults::Subject::new(&real.history)).collect();
    let (mut random, mut caught) = (StdRng::seed_from_u64(1), BTreeMap::<_, (usize, usize)>::new());
    for (name, telltale, plant) in faults::FAULTS.iter().cycle().take(EDITS) {
        let planted = std::iter::repeat_with(|| {
            let subject = subjects.choose(&mut random)?;
            Some(with_records(subject.history, plant(subject, &mut random)?))
        });
        let history =
            planted.take(10_000).flatten().next().unwrap_or_else(|| panic!("no history takes `{name}`"));
        let judgement = judge(&history);
        assert_ne!(judgement.verdict, Verdict::Pass, "`{name}` in {:?}", history.header);
        let findings = format!("{:?} {:?}", judgement.reason, judgement.broken());
        let (planted, as_meant) = caught.entry(name).or_default();
        (*planted, *as_meant) =
            (*planted + 1, *as_meant + usize::from(telltale.iter().any(|words| findings.contains(words))));
    }
    // A clumsy forgery would be caught too, and would show nothing about the rule that it is meant for.
    assert!(caught.values().all(|(planted, as_meant)| as_meant * 4 >= planted * 3), "{caught:#?}");
}

#[test]
fn no_harmless_edit_changes_a_verdict() {
    let (all, mut random) = (short(|_| true), StdRng::seed_from_u64(2));
    for (name, edit) in harmless::EDITS.iter().cycle().take(EDITS) {
        let real = all.choose(&mut random).unwrap();
        let (before, after) = (&real.judgement, judge(&edit(real, &mut random)));
        let [was, is] = [before, &after]
            .map(|judgement| (judgement.verdict, std::collections::BTreeSet::from_iter(judgement.broken())));
        assert_eq!(was, is, "`{name}` in {}: {:?}", real.name, after.reason);
    }
}
