//! Whether the lines of a history are all there, each once, and in an order that could have been recorded.

use std::collections::{HashMap, HashSet};

use crate::history::{Application, Event, Header, Key, Record};
use crate::trace::Trace;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Flaw {
    #[error("has no number")]
    Unnumbered,
    #[error("is out of sequence: a line has been taken out, repeated or moved")]
    Misnumbered,
    #[error("is out of step with the lines before it")]
    Misplaced,
    #[error("has a resource version that cannot be compared with the others")]
    Incomparable,
    #[error("names the commit {0:.7}, which no line records")]
    UnknownCommit(String),
}

/// A watch's group, kind and namespace.
type Watch = [String; 3];

#[derive(Debug, Default)]
struct Latest {
    n: usize,
    rv: u64,
}

/// Checks the order of the lines. Between two acts of the harness, events of different watches may interleave in any
/// way. Each watch's own events must stay in order, and no event may move past an act.
#[derive(Debug, Default)]
pub struct Sequence {
    is_numbered: bool,
    count: usize,
    /// The event number `n` and the time: of the harness's last act, and the highest of any event.
    act: (usize, u64),
    highest: (usize, u64),
    /// The values of `n` seen since the last act.
    numbers: HashSet<usize>,
    watches: HashMap<Watch, Latest>,
    versions: HashSet<u64>,
    highest_rv: u64,
    application_rv: u64,
    /// The highest resource version when the current round began. `caught_up_rv` is that of the last finished round.
    round_rv: Option<u64>,
    caught_up_rv: u64,
    awaits_reading: bool,
}

impl Sequence {
    pub fn new(header: &Header) -> Self {
        Self { is_numbered: header.format > 1, ..Self::default() }
    }

    /// `trace` has the records before this one.
    pub fn admit(&mut self, record: &Record, trace: &Trace) -> Result<(), Flaw> {
        self.count += 1;
        let n = if self.is_numbered { record.n.ok_or(Flaw::Unnumbered)? } else { self.count };
        let highest = std::mem::take(&mut self.highest);
        self.highest = (highest.0.max(n), highest.1.max(record.t));
        let Some(watch) = watch_of(&record.event, &trace.header) else {
            require(n == self.count && highest.0 < n, Flaw::Misnumbered)?;
            require(record.t >= highest.1, Flaw::Misplaced)?;
            self.act = (n, record.t);
            self.numbers.clear();
            return self.admit_act(&record.event);
        };
        let latest = self.watches.entry(watch).or_default();
        require(n > self.act.0.max(latest.n) && self.numbers.insert(n), Flaw::Misnumbered)?;
        require(record.t >= self.act.1, Flaw::Misplaced)?;
        latest.n = n;
        let (key, rv) = match &record.event {
            Event::Object(object) => (&object.key, object.rv),
            Event::Gone { key, rv } => {
                require(trace.objects.live(key).is_some(), Flaw::Misplaced)?;
                (key, *rv)
            }
            Event::Application(view) => return self.admit_application(view, trace),
            Event::Claim { application, status } => {
                return require(trace.claims.get(application) != status.as_ref(), Flaw::Misplaced);
            }
            _ => return Ok(()),
        };
        // A watch begins with a list, which is in no order. After that its versions rise, and since all kinds share
        // one counter, they also rise above all that was seen before the last barrier.
        let floor = if trace.objects.live(key).is_some() { latest.rv.max(self.caught_up_rv) } else { 0 };
        require(rv > floor && self.versions.insert(rv), Flaw::Incomparable)?;
        (latest.rv, self.highest_rv) = (latest.rv.max(rv), self.highest_rv.max(rv));
        Ok(())
    }

    fn admit_application(&mut self, view: &Application, trace: &Trace) -> Result<(), Flaw> {
        let is_known = trace.applications.get(&view.name).is_some_and(|app| app.exists);
        let floor = self.application_rv.max(if is_known { self.caught_up_rv } else { 0 });
        require(view.rv > floor, Flaw::Incomparable)?;
        (self.application_rv, self.highest_rv) = (view.rv, self.highest_rv.max(view.rv));
        let read =
            view.sources.iter().zip(&view.compared.commits).filter(|_| view.compared.spec == view.spec);
        let mut commits =
            read.filter(|(source, _)| trace.repository.commits.is_followed_by(source)).map(|(_, sha)| sha);
        // A comparison that failed gives the branch's name in place of a commit.
        let unknown = commits.find(|sha| sha.len() >= 40 && !trace.repository.commits.has(sha));
        unknown.map_or(Ok(()), |sha| Err(Flaw::UnknownCommit(sha.clone())))
    }

    fn admit_act(&mut self, event: &Event) -> Result<(), Flaw> {
        match event {
            Event::BarrierBegan { .. } => {
                require(self.round_rv.replace(self.highest_rv).is_none(), Flaw::Misplaced)?
            }
            Event::BarrierEnded => self.caught_up_rv = self.round_rv.take().ok_or(Flaw::Misplaced)?,
            // Format 1 does not number its lines, so only this check notices a missing `expect` result.
            Event::Step { summary, .. } => require(
                !std::mem::replace(&mut self.awaits_reading, summary.starts_with("expect ")),
                Flaw::Misplaced,
            )?,
            Event::Expect { .. } => self.awaits_reading = false,
            _ => {}
        }
        Ok(())
    }
}

fn require(holds: bool, flaw: Flaw) -> Result<(), Flaw> {
    if holds { Ok(()) } else { Err(flaw) }
}

/// The watch that an event came from, or `None` for an act of the harness.
pub fn watch_of(event: &Event, header: &Header) -> Option<Watch> {
    let of_key = |key: &Key| [key.api(), key.kind(), key.namespace()].map(str::to_owned);
    let of_argocd = |kind: &str| [rollcheck_argocd::GROUP, kind, &header.namespace].map(str::to_owned);
    match event {
        Event::Object(object) => Some(of_key(&object.key)),
        Event::Gone { key, .. } => Some(of_key(key)),
        // The recorder looks up renderings and kinds for an Application event, and logs them just before it.
        Event::Application(_) | Event::Rendered(_) | Event::Kind { .. } => Some(of_argocd("Application")),
        Event::Set(_) | Event::Claim { .. } => Some(of_argocd("ApplicationSet")),
        Event::Project(_) => Some(of_argocd("AppProject")),
        _ => None,
    }
}

/// Reports an Application, set or project that has an `Object` event but lacks the event with its fields.
pub fn missing_object(trace: &Trace) -> Option<String> {
    let (key, life) =
        trace.objects.lives().filter(|(key, _)| key.namespace() == trace.header.namespace).find(
            |(key, life)| {
                let name = key.name();
                key.is_argocd("Application") && !trace.applications.contains_key(name)
                    || key.is_argocd("AppProject") && !trace.projects.has(name)
                    || key.is_argocd("ApplicationSet") && life.now.is_some() && !trace.sets.contains_key(name)
            },
        )?;
    Some(format!(
        "{key} is written at line {}, but the line with its fields is missing",
        life.writes.first()?.at.line
    ))
}
