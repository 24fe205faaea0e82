//! `explain` against what happened next, at every moment of real runs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rollcheck_core::check::Violation;
use rollcheck_core::history::{Event, History, Key, Rule, Verdict};
use rollcheck_core::trace::Trace;
use rollcheck_explain::{Dump, Id, Question, Rollout, State, Taken};
use rollcheck_scenario::register::Register;
use serde_json::Value;

const HOUR: Duration = Duration::from_secs(3_600);
const FLOOR_PERCENT: usize = 90;

/// Goes through one run, with the dump and the checker's view as of each line.
struct Replay<'a> {
    history: &'a History,
    changes: std::iter::Peekable<std::vec::IntoIter<Value>>,
    dump: [Dump; 1],
    /// The latest state of every object. The dump has only Argo CD's own, until an answer asks for another.
    objects: BTreeMap<Key, Value>,
    /// The newest `resourceVersion` in the dump.
    rv: u64,
    register: Register,
}

impl<'a> Replay<'a> {
    fn new(dir: &Path, history: &'a History) -> Self {
        let text = std::fs::read_to_string(dir.join("snapshots.jsonl")).unwrap();
        let changes = Vec::from_iter(text.lines().map(|line| line.parse().unwrap())).into_iter().peekable();
        Self {
            history,
            changes,
            dump: Default::default(),
            objects: BTreeMap::new(),
            rv: 0,
            register: Register::parse([]).unwrap(),
        }
    }

    /// Returns whether anything has changed.
    fn advance_to(&mut self, line: usize) -> bool {
        let mut has_changed = false;
        while let Some(change) = self.changes.next_if(|change| change["line"].as_u64() <= Some(line as u64)) {
            let object: rollcheck_argocd::AnyObject = rollcheck_argocd::read(&change["object"]);
            let key =
                Key::new(object.group(), &object.kind, &object.metadata.namespace, &object.metadata.name);
            match change["type"] == "DELETED" {
                true => self.objects.remove(&key),
                false => self.objects.insert(key.clone(), change["object"].clone()),
            };
            if !is_dumped(&key) {
                continue;
            }
            match change["type"] == "DELETED" {
                true => self.dump[0].remove(&object.kind, &Id::of(&object.metadata)),
                false => drop(self.dump[0].add(&change["object"])),
            }
            let rv = change["object"]["metadata"]["resourceVersion"].as_str();
            self.rv = self.rv.max(rv.unwrap().parse().unwrap());
            has_changed = true;
        }
        has_changed
    }

    fn ask(&self, since_start: Duration, knows_version: bool) -> Vec<Rollout> {
        self.ask_about(&self.dump, since_start, knows_version)
    }

    /// Adds the resources that the first answer says to fetch, as a user would, and asks once more.
    fn ask_twice(&self, since_start: Duration, knows_version: bool) -> Vec<Rollout> {
        let first = self.ask(since_start, knows_version);
        let lacks = Vec::from_iter(
            first.iter().flat_map(|rollout| &rollout.findings).flat_map(|finding| &finding.lacks),
        );
        let mut dump = [Dump::default()];
        for (_, object) in self.objects.iter().filter(|(key, _)| is_dumped(key) || lacks.contains(key)) {
            dump[0].add(object);
        }
        self.ask_about(&dump, since_start, knows_version)
    }

    fn ask_about(&self, dump: &[Dump], since_start: Duration, knows_version: bool) -> Vec<Rollout> {
        let header = &self.history.header;
        let (argocd, taken) =
            (knows_version.then_some(&header.argocd), Taken::At(header.started + since_start));
        let answer = Question { register: &self.register, argocd, set: None, taken }.answer(dump);
        answer.map(|answer| answer.rollouts).unwrap_or_default()
    }
}

fn is_dumped(key: &Key) -> bool {
    rollcheck_argocd::KINDS.iter().any(|kind| key.is_argocd(kind))
}

fn is_act(event: &Event) -> bool {
    use Event::*;
    matches!(
        event,
        Commit { .. } | Edit { .. } | Decide { .. } | Control { .. } | Lag { .. } | Git { .. } | End { .. }
    ) || matches!(event, Step { argocd, .. } if !argocd.is_empty())
}

fn is_stall(violation: &&Violation) -> bool {
    matches!(violation.rule, Rule::Progress | Rule::Termination)
        && violation.message.contains("nothing moved")
        || violation.promise.as_deref() == Some("retry-yields")
}

fn headlines(rollouts: &[Rollout]) -> String {
    Vec::from_iter(rollouts.iter().map(Rollout::headline)).join(" | ")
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
        let history = History::parse(&std::fs::read(dir.join("history.jsonl")).unwrap()).unwrap();
        let judgement = rollcheck_core::judge(&history);
        let (mut replay, mut trace) = (Replay::new(dir, &history), Trace::new(history.header.clone()));
        let mut mistakes = BTreeMap::new();
        let mut wrong = |kind: &'static str, line: usize, said: &[Rollout]| {
            mistakes
                .entry(kind)
                .or_insert_with(|| format!("{}:{line}: {kind}: {}", dir.display(), headlines(said)));
        };
        // No dump shows an act that Argo CD has yet to hear of, so "done" is judged only once a round has followed it.
        let (mut is_heard, mut is_hearing) = (false, false);
        let (mut said_done, mut said_stuck) = (None, None);
        // Whether Argo CD has written to a resource since the last answer that was "stuck".
        let mut has_written = false;
        self.count("runs");
        for (line, record) in &history.records {
            trace.push(*line, record);
            let now = Duration::from_millis(record.t);
            match &record.event {
                event if is_act(event) => {
                    (is_heard, is_hearing, said_done, said_stuck) = (false, false, None, None)
                }
                Event::BarrierBegan { .. } => is_hearing = true,
                Event::BarrierEnded => is_heard = is_hearing,
                Event::Object(object) if object.manager.as_deref() == Some("argocd-controller") => {
                    let is_write =
                        trace.objects.writes(&object.key).last().is_some_and(|write| write.at.line == *line);
                    has_written |= is_write;
                    // A kind's objects are recorded only once the kind is found, which can be well after they were written.
                    // A set may repeat a sync that was not owed, and with it the hooks.
                    if let Some((at, said, rv)) = &said_done
                        && is_write
                        && (object.key.is_remote() || object.rv > *rv)
                        && object.marks.hook.is_none()
                    {
                        wrong("done, and then written to", *at, &Vec::clone(said));
                    }
                }
                _ => {}
            }
            let is_settled = matches!(record.event, Event::Settled);
            if replay.advance_to(*line) || is_settled {
                let said = replay.ask(now, true);
                self.count("moments");
                let is_done = !said.is_empty() && said.iter().all(|rollout| rollout.state() == State::Done);
                said_done = (is_done && is_heard && trace.lags.is_empty())
                    .then(|| (*line, said.clone(), replay.rv))
                    .or(said_done);
                let is_stuck = |said: &[Rollout]| said.iter().any(|rollout| rollout.state() == State::Stuck);
                let is_unknown = said.iter().any(|rollout| rollout.state() == State::Unknown);
                let stuck = [said, replay.ask(now, false)].into_iter().find(|said| is_stuck(said));
                has_written &= stuck.is_none();
                // An answer that has only lost its evidence shows no movement, and the earlier one stays on trial.
                let has_gone_on = has_written || !is_unknown;
                // A scenario may get a rollout stuck, and then mend it. What frees itself was never stuck.
                match (&stuck, &said_stuck) {
                    (Some(_), None) if is_heard => said_stuck = stuck.map(|said| (*line, said)),
                    (None, Some(_)) if judgement.verdict == Verdict::Pass && is_settled && has_gone_on => {
                        said_stuck
                            .take()
                            .into_iter()
                            .for_each(|(at, said)| wrong("stuck, and then went on", at, &said))
                    }
                    _ => {}
                }
            }
            let owes = trace.live_applications().any(|app| app.view.deleting || !trace.is_done(app));
            if is_settled && owes && trace.lags.is_empty() {
                self.count("standstills");
                for said in [true, false].map(|knows_version| replay.ask(now + HOUR, knows_version)) {
                    let has = |state| said.iter().any(|rollout| rollout.state() == state);
                    if has(State::Moving) || said.iter().all(|rollout| rollout.state() == State::Done) {
                        wrong("done or moving after an hour's standstill", *line, &said);
                    }
                }
            }
            let Some(stall) =
                judgement.violations.iter().find(is_stall).filter(|stall| stall.lines.last() == Some(line))
            else {
                continue;
            };
            let answers = [(now, true), (now + HOUR, true), (now, false), (now + HOUR, false)]
                .map(|(at, knows)| [replay.ask(at, knows), replay.ask_twice(at, knows)]);
            let named = |said: &[Rollout]| {
                Vec::from_iter(
                    said.iter()
                        .flat_map(|rollout| &rollout.findings)
                        .filter_map(|finding| finding.fault.clone()),
                )
            };
            let is_right = |id: &String| {
                judgement.violations.iter().any(|violation| violation.fault.as_ref() == Some(id))
            };
            answers
                .iter()
                .flatten()
                .filter(|said| !named(said).iter().all(is_right))
                .for_each(|said| wrong("a wrong fault", *line, said));
            let Some(fault) = &stall.fault else { continue };
            self.count("stalls with a fault");
            let [first, second] = &answers[1];
            if named(first).contains(fault) {
                self.count("stalls whose fault the first answer names");
            }
            match named(second).contains(fault) {
                true => self.count("stalls whose fault is named"),
                false => println!("not named: {fault} in {}: {}", dir.display(), headlines(second)),
            }
        }
        self.mistakes.extend(mistakes.into_values());
    }
}

fn runs_under(dir: PathBuf) -> Vec<PathBuf> {
    if dir.join("snapshots.jsonl").exists() {
        return vec![dir];
    }
    std::fs::read_dir(dir).into_iter().flatten().flat_map(|entry| runs_under(entry.unwrap().path())).collect()
}

/// `scripts/explain-check` makes the runs, and names their directories.
#[test]
#[ignore = "needs the catalogue played on every version"]
fn explain_agrees_with_the_future() {
    let mut score = Score::default();
    std::env::split_paths(&std::env::var_os("RUNS").unwrap())
        .flat_map(runs_under)
        .for_each(|dir| score.add(&dir));
    println!("{:#?}", score.counts);
    assert!(score.mistakes.is_empty(), "{}", score.mistakes.join("\n"));
    let (named, stalls) = (score.counts["stalls whose fault is named"], score.counts["stalls with a fault"]);
    assert!(named * 100 >= stalls * FLOOR_PERCENT, "the fault is named in only {named} of {stalls} stalls");
}
