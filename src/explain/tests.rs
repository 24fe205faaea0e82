//! `explain` against the checker, on every moment of real runs.

use std::collections::BTreeMap;
use std::path::Path;

use rollcheck_core::explain::{Circumstances, Dump, Explained, Id, State, explain};
use rollcheck_core::history::{Event, History, Rule, Verdict};
use serde_json::Value;

use crate::report::{Report, open_history};

/// What `explain` says after each change of an object, with the history's line. It is told no version and no exact time.
fn moments(path: &Path, history: &History) -> Vec<(usize, Vec<Explained>)> {
    let (mut dump, text) = (Dump::default(), std::fs::read_to_string(path.with_file_name("snapshots.jsonl")).unwrap());
    let each = text.lines().map(|line| {
        let change: Value = serde_json::from_str(line).unwrap();
        match change["type"] == "DELETED" {
            true => dump.remove(change["object"]["kind"].as_str().unwrap(), &Id::of(&change["object"])),
            false => dump.add(&change["object"]),
        }
        let line = change["line"].as_u64().unwrap() as usize;
        let at = history.header.started + std::time::Duration::from_millis(history.record(line).map_or(0, |own| own.t));
        (line, explain(&dump, Circumstances { at, is_exact: false, can_have: &|_| true }))
    });
    each.collect()
}

fn is_stuck(sets: &[Explained]) -> bool {
    sets.iter().any(|set| set.state() == State::Stuck || set.is_unsafe())
}

fn is_act(event: &Event) -> bool {
    matches!(event, Event::Commit { .. } | Event::Edit { .. } | Event::Decide { .. } | Event::Control { .. } | Event::Lag { .. } | Event::End { .. })
        || matches!(event, Event::Step { argocd, .. } if !argocd.is_empty())
}

#[derive(Default)]
struct Score {
    counts: BTreeMap<&'static str, usize>,
    mistakes: Vec<String>,
}

impl Score {
    fn count(&mut self, what: &'static str) {
        *self.counts.entry(what).or_default() += 1;
    }

    fn add(&mut self, dir: &Path) {
        for result in Report::open(dir).unwrap().results {
            let Some(path) = result.history.as_ref().map(|own| dir.join(own)) else { continue };
            let history = open_history(&path).unwrap();
            let (moments, judgement) = (moments(&path, &history), rollcheck_core::check::judge(&history));
            let before = |line: usize| moments.iter().rfind(|(own, _)| *own < line).map_or(&[][..], |(_, sets)| sets);
            let is_stall = |own: &&crate::Violation| own.rule == Rule::Progress || own.rule == Rule::Termination && own.message.contains("nothing moved");
            if let Some(stall) = judgement.violations.iter().find(is_stall) {
                let sets = before(*stall.lines.last().unwrap());
                let named = Vec::from_iter(sets.iter().flat_map(|set| &set.findings).filter_map(|own| own.fault));
                let is_right = |id: &&str| judgement.violations.iter().any(|own| own.fault.as_deref() == Some(id));
                match named.iter().all(is_right) {
                    true if stall.fault.as_deref().is_some_and(|id| named.contains(&id)) => self.count("stalls whose fault is named"),
                    true if sets.iter().any(|set| set.state() == State::Unknown) => self.count("stalls that are unknown"),
                    _ => self.mistakes.push(format!("{} at {:?}: {:?}, but {:?}", path.display(), stall.lines, stall.fault, sets.iter().map(super::headline).collect::<Vec<_>>())),
                }
            }
            if judgement.verdict != Verdict::Pass {
                continue;
            }
            for (line, sets) in &moments {
                self.count("moments of passing runs");
                // A scenario may get a rollout stuck, and then mend it. Only what frees itself was never stuck.
                let next_act = history.records.iter().find(|(own, record)| own > line && is_act(&record.event)).map_or(usize::MAX, |(own, _)| *own);
                match (is_stuck(sets), is_stuck(before(next_act))) {
                    (false, _) => {}
                    (true, true) => {
                        self.count("of those, stuck until the scenario acted");
                        println!("true: {} {}", result.subject.title(), super::headline(&sets[0]));
                    }
                    (true, false) => self.mistakes.push(format!("{} at {line}: {:?}", path.display(), sets.iter().map(super::headline).collect::<Vec<_>>())),
                }
            }
            let end = before(usize::MAX);
            match end.iter().map(Explained::state).min() {
                Some(State::Waiting) => self.count("passing runs that end as waiting"),
                Some(State::Unknown | State::Moving) => println!("open: {} {:?}", path.display(), end.iter().map(super::headline).collect::<Vec<_>>()),
                _ => {}
            }
        }
    }
}

/// `scripts/explain-check` makes the runs, and names their directories.
#[test]
#[ignore = "needs the catalogue played on every version"]
fn explain_agrees_with_the_checker() {
    let mut score = Score::default();
    std::env::split_paths(&std::env::var_os("RUNS").unwrap()).for_each(|dir| score.add(&dir));
    println!("{:#?}", score.counts);
    assert!(score.mistakes.is_empty(), "{}", score.mistakes.join("\n"));
    assert!(score.counts["stalls whose fault is named"] >= 9 * score.counts.get("stalls that are unknown").unwrap_or(&0));
}
