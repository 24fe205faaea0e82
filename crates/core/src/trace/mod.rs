//! Builds the state of a run from its events. The runner and the checker share this code, so that they agree.

mod application;
mod commits;
mod dormant;
mod excuse;
mod generations;
mod lull;
mod objects;
mod operation;
mod origin;
mod periods;
mod projects;
mod queries;
mod repetition;
mod repository;
mod retries;
mod rollout_state;
mod stall;
mod standstill;
mod timeout;

use std::collections::{BTreeMap, BTreeSet};

pub use application::{ApplicationHistory, Apply, Seen, Settings};
pub use commits::{Commit, CommitNumber, Commits};
pub use excuse::Excuses;
pub use generations::Generation;
pub use objects::{Author, Life, Objects, Write};
pub use operation::{AppliedWrite, End, Operation, SyncResult};
pub use origin::{Origin, REFERENCE_USER};
pub use periods::{Rollout, Rollouts};
pub use repetition::{Repeated, Repetition};
pub use repository::{Output, Repository};
pub use rollcheck_argocd::Excuse;
pub use rollcheck_argocd::thresholds::LOOP_SYNCS;
pub use stall::Threshold;
pub use standstill::ClusterState;

use crate::history::{
    Application, Claim, Controller, Event, Header, History, Key, Record, Set, Strategy, SyncStatus, Verb,
};

/// A place in the history: its line, and the milliseconds since the run's start.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Moment {
    pub line: usize,
    pub t: u64,
}

impl Moment {
    const NEVER: Self = Self { line: usize::MAX, t: u64::MAX };
}

/// An index into [`Trace::changes`].
pub type ChangeNumber = usize;

/// A commit, or an edit of a set or an application.
#[derive(Debug)]
pub struct Change {
    pub at: Moment,
    /// How messages name the change, such as "commit B".
    pub label: String,
    pub edited: Option<Key>,
}

impl Change {
    pub fn is_edit(&self) -> bool {
        self.edited.is_some()
    }
}

#[derive(Debug)]
pub struct Trace {
    pub header: Header,
    pub now: Moment,
    pub changes: Vec<Change>,
    pub repository: Repository,
    pub objects: Objects,
    pub applications: BTreeMap<String, ApplicationHistory>,
    pub sets: BTreeMap<String, Set>,
    /// Each set's error that has gone, with when it went, until a whole round has passed without it.
    cleared_errors: BTreeMap<String, (Moment, String)>,
    /// Each strategy that each set has had, with when it was recorded.
    pub strategies: BTreeMap<String, Vec<(Moment, Strategy)>>,
    pub claims: BTreeMap<String, Claim>,
    /// The periods that have ended. Each has one fixed set of rollout plans.
    pub periods: Vec<periods::Period>,
    /// The kinds of which a controller hears nothing at present.
    pub lags: BTreeSet<(Controller, String)>,
    /// When git came back, or will: [`Moment::NEVER`] while it is away. `None` if the scenario has not taken it away.
    git_back: Option<Moment>,
    /// The namespace of each application and set that Argo CD takes from outside its own, by its key without one.
    homes: BTreeMap<Key, String>,
    /// When each barrier round began and ended, unless a controller lagged in it.
    pub rounds: Vec<(Moment, Moment)>,
    /// When each `argocd` command that may edit objects began, and ended.
    editing_commands: Vec<(Moment, Option<Moment>)>,
    /// The resource version of the latest Application event.
    application_rv: u64,
    has_synced_in_period: bool,
    requests: origin::Requests,
    pub projects: projects::Projects,
    pub(crate) lulls: lull::Lulls,
    stall_detector: stall::StallDetector,
}

impl Trace {
    pub fn new(header: Header) -> Self {
        Self {
            now: Moment::default(),
            changes: Vec::new(),
            repository: Repository::new(&header.repo),
            objects: Objects::default(),
            applications: BTreeMap::new(),
            sets: BTreeMap::new(),
            cleared_errors: BTreeMap::new(),
            strategies: BTreeMap::new(),
            claims: BTreeMap::new(),
            periods: Vec::new(),
            lags: BTreeSet::new(),
            git_back: None,
            homes: BTreeMap::new(),
            rounds: Vec::new(),
            editing_commands: Vec::new(),
            application_rv: 0,
            has_synced_in_period: false,
            requests: origin::Requests::default(),
            projects: projects::Projects::default(),
            lulls: lull::Lulls::default(),
            stall_detector: stall::StallDetector::default(),
            header,
        }
    }

    pub fn of(history: &History) -> Self {
        let mut trace = Self::new(history.header.clone());
        history.records.iter().for_each(|(line, record)| trace.push(*line, record));
        trace
    }

    /// A set's controller can clear an error and write it again in each pass, so one that has only just gone still counts.
    pub fn error_of_set(&self, name: &str) -> Option<&str> {
        let cleared = self.cleared_errors.get(name).map(|(_, error)| error);
        self.sets.get(name)?.error.as_ref().or(cleared).map(String::as_str)
    }

    pub fn push(&mut self, line: usize, record: &Record) {
        let at = Moment { line, t: record.t };
        self.now = at;
        match &record.event {
            Event::Step { argocd, .. } => {
                self.requests = origin::Requests::of_step(argocd);
                if origin::may_edit(argocd) {
                    self.editing_commands.push((at, None));
                    self.begin_change("the edit by the argocd command".to_owned(), Some(Key::default()));
                }
                self.objects.begin_step();
                self.projects.begin_step();
            }
            Event::Commit { name, sha, files, removed, refs } => {
                self.act();
                self.begin_change(format!("commit {name}"), None);
                let paths = files.keys().chain(removed).cloned().collect();
                self.repository.commits.push(Commit {
                    name: name.clone(),
                    sha: sha.clone(),
                    refs: refs.clone(),
                    paths,
                });
                for app in self.applications.values_mut().filter(|app| app.exists) {
                    app.generations.note_commit(self.changes.len() - 1, &self.repository);
                }
            }
            Event::Rendered(rendering) => self.repository.note(rendering),
            Event::Edit { key, verb, syncs } => {
                if *syncs {
                    self.requests.write_operation(key.name());
                }
                self.edit(key, *verb);
            }
            Event::Decide { target, fate } => {
                self.act();
                self.objects.decide(target, *fate);
            }
            Event::Control { .. } => self.act(),
            Event::Lag { controller, kind, behind } => {
                self.act();
                let lag = (*controller, kind.clone());
                if *behind {
                    self.lags.insert(lag)
                } else {
                    self.lags.remove(&lag)
                };
            }
            Event::Git { reachable } => {
                self.act();
                self.git_back = Some(if *reachable { at } else { Moment::NEVER });
            }
            Event::Cli { .. } => {
                self.act();
                if let Some((_, ended)) = self.editing_commands.last_mut() {
                    ended.get_or_insert(at);
                }
            }
            Event::Witnessed => self.note_witness(),
            Event::BarrierBegan { purpose } => {
                self.open_lull(*purpose);
                self.stall_detector.begin_round(at);
            }
            Event::BarrierEnded => {
                // A round does not show that a lagging controller has learnt of an edit.
                if let Some(began) = self.stall_detector.end_round(at).filter(|_| self.lags.is_empty()) {
                    self.projects.confirm(began, at);
                    self.rounds.push((began, at));
                    self.cleared_errors.retain(|_, (cleared, _)| *cleared > began);
                }
                if self.has_synced_in_period {
                    self.end_period(self.application_rv);
                }
            }
            Event::Application(view) => self.observe_application(view),
            Event::Set(set) => {
                self.stall_detector.observe((&set.name, &set.error), at);
                if self.sets.get(&set.name).is_some_and(|before| before.strategy != set.strategy) {
                    let written = self.objects.live(&self.argocd_key("ApplicationSet", &set.name));
                    self.end_period(written.map_or(0, |object| object.rv));
                }
                let strategies = self.strategies.entry(set.name.clone()).or_default();
                if strategies.last().is_none_or(|(_, last)| *last != set.strategy) {
                    strategies.push((at, set.strategy.clone()));
                }
                if let Some(error) =
                    self.sets.insert(set.name.clone(), set.clone()).and_then(|before| before.error)
                {
                    self.cleared_errors.insert(set.name.clone(), (at, error));
                }
            }
            Event::Claim { application, status } => {
                self.lulls.stir(at);
                self.stall_detector.observe_claim(application, status, at);
                match status {
                    Some(status) => self.claims.insert(application.clone(), status.clone()),
                    None => self.claims.remove(application),
                };
            }
            Event::Project(project) => self.projects.observe(project.clone(), false, at),
            Event::Object(object) => {
                self.note_home(&object.key);
                // Every sync recreates its hooks, so a new hook object is no progress. Repeats are counted per sync.
                if object.marks.hook.is_none() {
                    let is_write = self.objects.live(&object.key).is_none_or(|before| {
                        before.digest != object.digest || before.finalizers != object.finalizers
                    });
                    self.stall_detector.observe_object(object, is_write, at);
                } else {
                    self.stall_detector.observe((&object.marks.hook, object.marks.wave, object.work), at);
                }
                self.objects.observe(object, at);
            }
            Event::Gone { key, rv } => self.remove(key, *rv),
            Event::Kind { group, kind, served } => {
                self.stall_detector.observe((group, kind, served), at);
                self.objects.serve(group, kind, *served);
            }
            Event::Settled => self.note_rest(),
            Event::Expect { .. }
            | Event::Undeclared { .. }
            | Event::NeverMatched { .. }
            | Event::Gap { .. }
            | Event::End { .. } => {}
        }
    }

    fn note_home(&mut self, key: &Key) {
        let options = &self.header.options;
        if options.has_other_namespaces()
            && key.api() == crate::argocd::GROUP
            && (key.namespace() == self.header.namespace || options.admits(key.kind(), key.namespace()))
        {
            self.homes.insert(key.without_namespace(), key.namespace().to_owned());
        }
    }

    /// Resets stall detection: once the harness has acted, a repeat of an earlier state is progress again.
    fn act(&mut self) {
        self.stall_detector.act(self.now);
        self.lulls.close();
        for app in self.applications.values_mut() {
            app.repeats_from = app.operations.len() - usize::from(app.pending().is_some());
        }
    }

    /// Notes the applications that no rollout has any reason to sync, until a change or drift gives it one.
    fn note_rest(&mut self) {
        let repetitions = self.repetitions();
        let is_resting = |app: &&ApplicationHistory| {
            let is_idle = app.pending().is_none()
                && !repetitions.iter().any(|repetition| repetition.is_loop)
                && app.view.sync == SyncStatus::Synced;
            is_idle
                && self.is_done(app)
                && self.claims.get(&app.view.name).is_none_or(|claim| *claim == Claim::Healthy)
        };
        let resting = self.live_applications().filter(is_resting).map(|app| app.view.name.clone());
        for name in Vec::from_iter(resting.filter(|_| self.lags.is_empty())) {
            self.applications.entry(name).and_modify(|app| app.resting_since = Some(self.now));
        }
    }

    fn begin_change(&mut self, label: String, edited: Option<Key>) {
        self.applications.values_mut().for_each(|app| app.resting_since = None);
        self.end_period(self.application_rv);
        self.changes.push(Change { at: self.now, label, edited });
    }

    fn edit(&mut self, key: &Key, verb: Verb) {
        self.act();
        self.objects.edit(key, verb, self.now);
        if key.is_argocd("AppProject") {
            self.projects.edit(key.name(), self.now);
        } else if key.is_argocd("ApplicationSet") || key.is_argocd("Application") {
            let what = match verb {
                Verb::Delete => "deletion",
                _ if self.objects.live(key).is_none() => "creation",
                _ => "edit",
            };
            let label = format!("the {what} of {} {}", key.kind(), self.header.short(key.name()));
            self.begin_change(label, Some(key.clone()));
        }
    }

    fn observe_application(&mut self, view: &Application) {
        let was_retry_awaited = self.applications.get(&view.name).is_some_and(|app| self.awaits_retry(app));
        let app = self.applications.entry(view.name.clone()).or_default();
        // A set's controller may pass an edit on only after later changes, so the newest change need not be the cause.
        let edits_its_set = |change: &Change| {
            change.edited.as_ref().is_some_and(|key| Some(key.name()) == view.set.as_deref())
        };
        let edit = self.changes.iter().rposition(edits_its_set);
        let last = self.changes.len().saturating_sub(1);
        let last_round = self.rounds.last().map_or(Moment::default(), |(began, _)| *began);
        // By the end of a barrier round, the set has passed on every edit that came before it.
        let is_unanswered = |edit: &ChangeNumber| {
            self.changes[*edit].at > last_round
                && app.generations.specs.last().map_or(*edit == last, |spec| spec.cause < *edit)
        };
        let cause = edit.filter(is_unanswered).unwrap_or(last);

        // Quiet rounds during a retry's back-off must not count towards a stall of the attempt that follows.
        if was_retry_awaited && !view.is_retry_due() {
            self.stall_detector.progress(self.now);
        }
        let known = app.operations.len();
        app.observe(
            view,
            self.now,
            (cause, last_round),
            &mut self.requests,
            &Excuses { repository: &self.repository, objects: &self.objects },
        );
        let started = app.operations.get(known).map(|operation| operation.origin);
        self.has_synced_in_period |= started.is_some();
        self.application_rv = view.rv;
        self.objects.note_version(view.rv, self.now);
        self.stall_detector.observe_application(app, self.now);
        self.note_move(&view.name, started);
    }

    fn remove(&mut self, key: &Key, rv: u64) {
        if self.objects.live(key).is_some_and(|object| object.marks.hook.is_none()) {
            self.stall_detector.observe(key, self.now);
        }
        self.objects.remove(key, rv, self.now);
        if key.is_argocd("ApplicationSet") {
            self.sets.remove(key.name());
        } else if key.is_argocd("AppProject") {
            self.projects.remove(key.name(), self.now);
        } else if let Some(app) =
            self.applications.get_mut(key.name()).filter(|_| key.is_argocd("Application"))
        {
            app.remove(self.now);
        }
    }
}
