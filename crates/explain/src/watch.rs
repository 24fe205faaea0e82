//! Follows rollouts until they end. That shows what one dump cannot: a loop, and a step that went out of order for a while.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use futures::StreamExt;
use jiff::Timestamp;
use rollcheck_core::dump::{Added, Context, Dump, Finding, Id};
use serde_json::Value;

use crate::live::Update;
use crate::loops::Loops;
use crate::timeline::Recording;
use crate::{Answer, Error, Live, Question, Timeline};

const TICK: Duration = Duration::from_millis(500);
/// A rollout can look done for a moment between the events of two watches.
const TICKS_DONE: usize = 3;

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
}

impl Watch {
    pub fn new(started: Timestamp) -> Self {
        let (dump, loops, unsafe_seen) = Default::default();
        Self { dump, loops, recording: Recording::new(started), unsafe_seen }
    }

    pub fn put(&mut self, object: &Value, now: Timestamp) {
        match self.dump.add(object) {
            Some(Added::Application(app)) => {
                self.recording.application(app, now);
                self.loops.note_application(app, now);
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
        self.dump.remove(kind, id);
        self.recording.remove(kind, &id.name, now);
    }

    pub fn answer<'a>(&mut self, question: Question<'a>) -> Result<Answer<'a>, Error> {
        let mut answer = Answer { is_watched: true, ..question.answer(&self.dump)? };
        let context = Context::new(&self.dump, question.argocd, question.at, question.is_exact);
        for rollout in &mut answer.rollouts {
            rollout.findings.extend(self.loops.findings(rollout, &context));
            rollout.findings.sort_by_key(|finding| finding.state);
            let seen = self.unsafe_seen.entry(rollout.id.clone()).or_default();
            for finding in rollout.findings.extract_if(.., |finding| finding.is_unsafe) {
                if seen.iter().all(|earlier| earlier.application != finding.application) {
                    seen.push(finding);
                }
            }
            rollout.findings.extend(seen.iter().cloned());
        }
        Ok(answer)
    }
}

/// Returns how things stand once every rollout has ended, or once `must_stop` says so.
pub async fn follow<'a>(
    live: &Live,
    question: Question<'a>,
    must_stop: impl Fn() -> bool,
    tell: impl Fn(News),
) -> Result<(Answer<'a>, Timeline), Error> {
    let (mut updates, mut ticks) = (live.watch(), tokio::time::interval(TICK));
    let (mut watch, mut answer) = (Watch::new(Timestamp::now()), None::<Answer>);
    let (mut watches_listed, mut ticks_done) = (0, 0);
    let (mut cut_kinds, mut headlines_told) = (HashSet::new(), HashMap::new());
    while ticks_done < TICKS_DONE {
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
                let latest =
                    match (watch.answer(Question { at: now, is_exact: true, ..question }), answer.take()) {
                        // A set that has gone since was being deleted, and that has ended.
                        (Err(_), Some(earlier)) => Answer { rollouts: Vec::new(), ..earlier },
                        (latest, _) => latest?,
                    };
                for rollout in &latest.rollouts {
                    // Counts in a message go up all the time, and are no news.
                    let gist = (rollout.step, rollout.headline().replace(char::is_numeric, ""));
                    if headlines_told.insert(rollout.id.clone(), gist.clone()) != Some(gist) {
                        tell(News::Headline(&rollout.headline()));
                    }
                }
                ticks_done = if latest.has_ended() { ticks_done + 1 } else { 0 };
                answer = Some(latest);
            }
        }
        if must_stop() {
            break;
        }
    }
    let answer = answer.ok_or(Error::NotListed)?;
    let timeline = watch.recording.timeline(&answer.rollouts, Timestamp::now());
    Ok((answer, timeline))
}
