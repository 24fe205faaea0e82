//! Tells progress from repetition: only a state not seen since the harness last acted is progress.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use super::{ApplicationHistory, Moment, Repeated};
use crate::history::{Key, Object};

/// An object that is written with new content for ever, such as a timestamp, makes progress only this often.
const NEW_WRITES: usize = 8;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Threshold {
    pub rounds: u32,
    pub millis: u64,
}

/// How often something has changed since the last progress.
#[derive(Debug, Clone, Copy)]
pub struct Flips {
    pub count: usize,
    pub first: Moment,
    pub last: Moment,
}

#[derive(Debug, Default)]
pub struct StallDetector {
    seen: HashSet<u64>,
    /// How often each object has been written since the harness last acted.
    writes: HashMap<Key, usize>,
    /// A digest of each application's last sync status and health.
    statuses: HashMap<String, u64>,
    pub last_act: Moment,
    pub last_progress: Moment,
    /// The last progress that was not a retry's own. Only that can make the next retry end differently.
    pub last_news: Moment,
    round: Option<Moment>,
    /// When the first quiet round began, and the last one ended. A round is quiet if it brings no progress.
    pub quiet_span: Option<(Moment, Moment)>,
    /// When the last quiet round began, and the one before it.
    pub last_quiet_round: Option<Moment>,
    pub previous_quiet_round: Option<Moment>,
    pub quiet: Threshold,
    pub flips: BTreeMap<Repeated, Flips>,
}

impl StallDetector {
    pub fn act(&mut self, at: Moment) {
        self.seen.clear();
        self.writes.clear();
        (self.last_act, self.last_news) = (at, at);
        self.progress(at);
    }

    pub fn observe(&mut self, state: impl Hash, at: Moment) {
        if self.seen.insert(digest(state)) {
            self.last_news = at;
            self.progress(at);
        }
    }

    pub fn observe_application(&mut self, app: &ApplicationHistory, at: Moment) {
        let view = &app.view;
        let status = digest((&view.sync, &view.health));
        if self.statuses.insert(view.name.clone(), status) != Some(status) {
            self.flip(Repeated::Status(view.name.clone()), at);
        }
        let sync = view.state.as_ref().map(|state| {
            let results: Vec<_> =
                state.results.iter().map(|result| (&result.status, &result.phase)).collect();
            (&state.phase, results)
        });
        let resources: Vec<_> =
            view.resources.iter().map(|resource| (&resource.sync, &resource.health)).collect();
        // Changes rather than generations: two controllers that fight over a spec make new generations for ever.
        let changes = [app.compared, app.newest()].map(|generation| app.generations.change_at(generation));
        let news = self.last_news;
        self.observe(
            (&view.name, changes, app.repeats(), app.pending().is_some(), status, sync, resources),
            at,
        );
        if app.pending().is_some_and(|operation| !operation.retries.is_empty()) {
            self.last_news = news;
        }
    }

    pub fn observe_claim(&mut self, application: &str, claim: impl Hash, at: Moment) {
        self.flip(Repeated::Claim(application.to_owned()), at);
        self.observe((application, claim), at);
    }

    pub fn observe_object(&mut self, object: &Object, is_write: bool, at: Moment) {
        let writes = self.writes.entry(object.key.clone()).or_default();
        *writes += usize::from(is_write);
        let content = (*writes <= NEW_WRITES).then_some(&object.digest);
        if is_write {
            self.flip(Repeated::Writes(object.key.clone()), at);
        }
        self.observe((&object.key, content, object.deleting, object.work), at);
    }

    fn flip(&mut self, what: Repeated, at: Moment) {
        let flips = self.flips.entry(what).or_insert(Flips { count: 0, first: at, last: at });
        (flips.count, flips.last) = (flips.count + 1, at);
    }

    pub fn progress(&mut self, at: Moment) {
        self.flips.clear();
        (self.last_progress, self.quiet) = (at, Threshold::default());
        (self.quiet_span, self.last_quiet_round, self.previous_quiet_round) = (None, None, None);
    }

    pub fn begin_round(&mut self, at: Moment) {
        self.round = Some(at);
    }

    /// Returns when the round began.
    pub fn end_round(&mut self, at: Moment) -> Option<Moment> {
        let began = self.round.take()?;
        if self.last_progress < began {
            let since = self.quiet_span.map_or(began, |(since, _)| since);
            self.quiet_span = Some((since, at));
            self.previous_quiet_round = self.last_quiet_round.replace(began);
            self.quiet = Threshold { rounds: self.quiet.rounds + 1, millis: at.t.saturating_sub(since.t) };
        }
        Some(began)
    }

    /// Whether the quiet rounds had begun by then.
    pub fn is_quiet_at(&self, at: Moment) -> bool {
        self.quiet_span.is_some_and(|(since, _)| since < at)
    }
}

fn digest(state: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    state.hash(&mut hasher);
    hasher.finish()
}
