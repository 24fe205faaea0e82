//! `explain` against the checker, on every moment of real runs.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use rollcheck_core::check::Violation;
use rollcheck_core::history::{Event, History, Rule, Verdict};
use rollcheck_explain::{Dump, Id, Question, Rollout, State};
use rollcheck_scenario::register::Register;
use serde_json::Value;

/// What `explain` says after each change of an object, with the history's line. It is told no version and no exact time.
fn moments(path: &Path, history: &History, is_wanted: impl Fn(usize) -> bool) -> Vec<(usize, Vec<Rollout>)> {
    let (mut dump, register) = (Dump::default(), Register::parse([]).unwrap());
    let text = std::fs::read_to_string(path.with_file_name("snapshots.jsonl")).unwrap();
    let each = text.lines().filter_map(|line| {
        let change: Value = serde_json::from_str(line).unwrap();
        let object: rollcheck_argocd::AnyObject = rollcheck_argocd::read(&change["object"]);
        if change["type"] == "DELETED" {
            dump.remove(&object.kind, &Id::of(&object.metadata));
        } else {
            dump.add(&change["object"]);
        }
        let line = change["line"].as_u64().unwrap() as usize;
        let at =
            history.header.started + Duration::from_millis(history.record(line).map_or(0, |record| record.t));
        let question = Question { register: &register, argocd: None, set: None, at, is_exact: false };
        is_wanted(line)
            .then(|| (line, question.answer(&dump).map(|answer| answer.rollouts).unwrap_or_default()))
    });
    each.collect()
}

fn is_stuck(sets: &[Rollout]) -> bool {
    sets.iter().any(|set| set.state() == State::Stuck || set.is_unsafe())
}

fn is_act(event: &Event) -> bool {
    matches!(
        event,
        Event::Commit { .. }
            | Event::Edit { .. }
            | Event::Decide { .. }
            | Event::Control { .. }
            | Event::Lag { .. }
            | Event::End { .. }
    ) || matches!(event, Event::Step { argocd, .. } if !argocd.is_empty())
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
        let report: Value = std::fs::read_to_string(dir.join("report.json")).unwrap().parse().unwrap();
        for result in report["results"].as_array().unwrap() {
            let Some(path) = result["history"].as_str().map(|history| dir.join(history)) else { continue };
            let history = History::parse(&std::fs::read(&path).unwrap()).unwrap();
            let judgement = rollcheck_core::judge(&history);

            let is_stall = |violation: &&Violation| {
                violation.rule == Rule::Progress
                    || violation.rule == Rule::Termination && violation.message.contains("nothing moved")
            };
            let stall = judgement.violations.iter().find(is_stall);
            if stall.is_none() && judgement.verdict != Verdict::Pass {
                continue;
            }
            let moments = moments(&path, &history, |line| {
                stall.is_none_or(|stall| line < *stall.lines.last().unwrap())
            });
            if let Some(stall) = stall {
                let sets = &moments.last().unwrap().1;
                let named = Vec::from_iter(
                    sets.iter().flat_map(|set| &set.findings).filter_map(|finding| finding.fault.as_deref()),
                );
                let is_right = |id: &&str| {
                    judgement.violations.iter().any(|violation| violation.fault.as_deref() == Some(id))
                };
                match named.iter().all(is_right) {
                    true if stall.fault.as_deref().is_some_and(|id| named.contains(&id)) => {
                        self.count("stalls whose fault is named")
                    }
                    true if sets.iter().any(|set| set.state() == State::Unknown) => {
                        println!("unknown: {} ({:?})", path.display(), stall.fault);
                        self.count("stalls that are unknown")
                    }
                    _ => self.mistakes.push(format!(
                        "{} at {:?}: {:?}, but {:?}",
                        path.display(),
                        stall.lines,
                        stall.fault,
                        sets.iter().map(Rollout::headline).collect::<Vec<_>>()
                    )),
                }
            }
            if judgement.verdict != Verdict::Pass {
                continue;
            }
            let mut stretches =
                moments.chunk_by(|one, next| is_stuck(&one.1) == is_stuck(&next.1)).peekable();
            while let Some(stretch @ [(first, sets), ..]) = stretches.next() {
                stretch.iter().for_each(|_| self.count("moments of passing runs"));
                // A scenario may get a rollout stuck, and then mend it. What frees itself was never stuck.
                let until = stretches.peek().map_or(usize::MAX, |next| next[0].0);
                let is_mended = history
                    .records
                    .iter()
                    .any(|(line, record)| (*first..=until).contains(line) && is_act(&record.event));
                match (is_stuck(sets), is_mended) {
                    (false, _) => {}
                    (true, true) => self.count("times that a scenario got one stuck until its next act"),
                    (true, false) => self.mistakes.push(format!(
                        "{} at {first}: {:?}",
                        path.display(),
                        sets.iter().flat_map(|set| &set.findings).collect::<Vec<_>>()
                    )),
                }
            }
            if moments.last().is_some_and(|(_, sets)| sets.iter().any(|set| set.state() == State::Waiting)) {
                self.count("passing runs that end as waiting");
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
}
