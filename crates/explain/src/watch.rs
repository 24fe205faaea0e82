//! Follows rollouts until they end. That shows what one dump cannot: a loop, and a step that went out of order for a while.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::time::{Duration, Instant};

use futures::StreamExt;
use jiff::Timestamp;
use rollcheck_core::dump::{Added, Dump, Finding, Id, State, Taken};
use serde_json::Value;

use crate::gate::Gate;
use crate::live::Update;
use crate::loops::Loops;
use crate::timeline::Recording;
use crate::{Answer, Error, Live, Question, Rollout, Timeline};

const TICK: Duration = Duration::from_millis(500);
/// A rollout can look done for a moment between the events of two watches.
const TICKS_DONE: usize = 3;
/// Resources are listed and not watched, so they are read only this often.
const LOOK_EVERY: Duration = Duration::from_secs(15);

/// What the user is told meanwhile.
pub enum News<'a> {
    /// A rollout's headline has changed.
    Headline(&'a str),
    Cut {
        kind: &'a str,
        cause: &'a (dyn std::error::Error + 'static),
    },
}

/// All that has been seen so far.
pub struct Watch {
    dump: Dump,
    loops: Loops,
    recording: Recording,
    /// A step that went out of order no longer shows once the earlier one has caught up.
    unsafe_seen: HashMap<Id, Vec<Finding>>,
    gate: Gate,
    /// The sets of the last answer, and whatever `--set` names, each with whether it is a set.
    followed: HashSet<(Id, bool)>,
    /// Those of them that have been deleted since.
    deleted: BTreeSet<(Id, bool)>,
}

impl Watch {
    /// `revision` is the commit that must go through, or its start.
    pub fn new(started: Timestamp, revision: Option<&str>) -> Self {
        let (dump, loops, unsafe_seen, followed, deleted) = Default::default();
        Self {
            dump,
            loops,
            recording: Recording::new(started),
            unsafe_seen,
            gate: Gate::new(revision),
            followed,
            deleted,
        }
    }

    pub fn put(&mut self, object: &Value, now: Timestamp) {
        match self.dump.add(object) {
            Some(Added::Application(app)) => {
                self.recording.application(app, now);
                self.loops.note_application(app, now);
                self.gate.note(app, now);
            }
            Some(Added::Set(set)) => {
                self.recording.set(set, now);
                self.loops.note_set(set, now);
            }
            Some(Added::Project(project)) => self.recording.project(project, now),
            None => {}
        }
    }

    pub fn remove(&mut self, kind: &str, id: &Id, now: Timestamp) {
        self.deleted.extend(
            self.followed.take(&(id.clone(), kind == "ApplicationSet")).filter(|_| kind != "AppProject"),
        );
        self.dump.remove(kind, id);
        self.recording.remove(kind, &id.name, now);
    }

    pub fn answer<'a>(&mut self, question: Question<'a>) -> Result<Answer<'a>, Error> {
        let mut answer = match question.answer(std::slice::from_ref(&self.dump)) {
            Err(_) if !self.deleted.is_empty() => Answer::of_nothing(question.register),
            answer => answer?,
        };
        answer.is_watched = true;
        let context = question.context(&self.dump);
        for rollout in &mut answer.rollouts {
            rollout.findings.extend(self.loops.findings(rollout, &context));
            let seen = self.unsafe_seen.entry(rollout.id.clone()).or_default();
            // Any other may turn out not to concern the earlier step.
            let is_certain = |finding: &mut Finding| finding.is_unsafe && finding.state == State::Done;
            for finding in rollout.findings.extract_if(.., is_certain) {
                if seen.iter().all(|earlier| earlier.application != finding.application) {
                    seen.push(finding);
                }
            }
            rollout.findings.extend(seen.iter().cloned());
        }
        self.gate.judge(&mut answer, &self.dump);
        answer.rollouts.retain(|rollout| !self.deleted.contains(&(rollout.id.clone(), rollout.is_set)));
        let followed = answer.rollouts.iter().filter(|rollout| rollout.is_set || question.set.is_some());
        self.followed = followed.map(|rollout| (rollout.id.clone(), rollout.is_set)).collect();
        answer.rollouts.extend(self.deleted.iter().map(|(id, is_set)| {
            let findings = vec![Finding::new(
                State::Unknown,
                "It was deleted during the watch, so its rollout never ended.",
            )];
            Rollout { id: id.clone(), is_set: *is_set, findings, ..Rollout::default() }
        }));
        answer.rollouts.iter_mut().for_each(|rollout| rollout.findings.sort_by_key(|finding| finding.state));
        Ok(answer)
    }
}

/// Returns how things stand once every rollout has ended or one has been deleted, or once `must_stop` says so.
pub async fn follow<'a>(
    live: &Live,
    question: Question<'a>,
    revision: Option<&str>,
    must_stop: impl Fn() -> bool,
    tell: impl Fn(News),
) -> Result<(Answer<'a>, Timeline), Error> {
    let (mut updates, mut ticks) = (live.watch(), tokio::time::interval(TICK));
    let (mut watch, mut answer) = (Watch::new(Timestamp::now(), revision), None::<Answer>);
    let (mut last_look, mut notes) = (None::<Instant>, Vec::new());
    let (mut watches_listed, mut ticks_done) = (0, 0);
    let (mut cut_kinds, mut headlines_told) = (HashSet::new(), HashMap::new());
    loop {
        let update = tokio::select! { biased; _ = ticks.tick() => None, update = updates.next() => update };
        let now = Timestamp::now();
        match update {
            Some((kind, Update::Put(object))) => {
                watch.put(&object, now);
                cut_kinds.remove(kind);
            }
            Some((kind, Update::Remove(id))) => watch.remove(kind, &id, now),
            Some((kind, Update::Listed)) => {
                watches_listed += 1;
                cut_kinds.remove(kind);
            }
            Some((kind, Update::Cut(cause))) if cut_kinds.insert(kind) => {
                tell(News::Cut { kind, cause: &cause })
            }
            Some(_) => {}
            None if watches_listed < live.watches() => {}
            None => {
                let question = Question { taken: Taken::At(now), ..question };
                if watch.deleted.is_empty() && last_look.is_none_or(|at| at.elapsed() >= LOOK_EVERY) {
                    notes = live.look(&mut watch.dump, question).await?;
                    last_look = Some(Instant::now());
                }
                let mut latest = watch.answer(question)?;
                latest
                    .notes
                    .extend(notes.iter().filter(|_| !latest.has_ended()).cloned().collect::<Vec<_>>());
                for rollout in &latest.rollouts {
                    // Counts in a message go up all the time, and are no news.
                    let gist = (rollout.step, rollout.headline().replace(char::is_numeric, ""));
                    if headlines_told.insert(rollout.id.clone(), gist.clone()) != Some(gist) {
                        tell(News::Headline(&rollout.headline()));
                    }
                }
                ticks_done = if latest.has_ended() { ticks_done + 1 } else { 0 };
                answer = Some(latest);
                if ticks_done >= TICKS_DONE || !watch.deleted.is_empty() {
                    break;
                }
            }
        }
        if must_stop() {
            break;
        }
    }
    let mut answer = answer.ok_or(Error::NotListed)?;
    // A rollout that has looked done for only a moment has not been shown to have ended.
    answer.is_cut_short = ticks_done < TICKS_DONE;
    let timeline = watch.recording.timeline(&answer.rollouts, Timestamp::now());
    Ok((answer, timeline))
}
