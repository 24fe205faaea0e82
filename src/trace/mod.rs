//! Folds events into what they mean. The runner steers by the same fold that the checker judges by.

mod application;
mod excuse;
mod lull;
mod objects;
mod operation;
mod projects;
mod repository;
mod standing;

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};

pub use application::{Apply, Course, Level};
pub use excuse::{Excuse, Excuses};
pub use lull::{Bar, Stillness};
pub use objects::{Objects, Write};
pub use operation::{End, Landing, Listing, Operation, REFERENCE_USER};
pub use repository::{CommitNumber, Repository, outline};

use crate::history::{Application, Event, Header, Key, Record, Set, Verb};
use crate::reference::{Access, Initiator, Plan};

/// A place in the history.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Moment {
    pub line: usize,
    pub t: u64,
}

/// An index into [`Trace::changes`].
pub type ChangeNumber = usize;

/// A commit, or an edit of a set or an application.
#[derive(Debug)]
pub struct Change {
    pub at: Moment,
    /// As messages name it.
    pub label: String,
    edited: Option<Key>,
    /// The rollouts as they stood just before it.
    pub rollouts_before: Rollouts,
}

impl Change {
    pub fn is_edit(&self) -> bool {
        self.edited.is_some()
    }
}

/// Each RollingSync set's plan, by the set's name.
pub type Rollouts = BTreeMap<String, Rollout>;

#[derive(Debug, Clone)]
pub struct Rollout {
    pub plan: Plan,
    pub reverse_deletion: bool,
}

#[derive(Debug)]
pub struct Trace {
    pub header: Header,
    pub now: Moment,
    pub changes: Vec<Change>,
    pub repository: Repository,
    pub objects: Objects,
    pub applications: BTreeMap<String, Course>,
    pub sets: BTreeMap<String, Set>,
    pub claims: BTreeMap<String, String>,
    projects: projects::Projects,
    motion: lull::Motion,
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
            claims: BTreeMap::new(),
            projects: projects::Projects::default(),
            motion: lull::Motion::default(),
            header,
        }
    }

    pub fn push(&mut self, line: usize, record: &Record) {
        let at = Moment { line, t: record.t };
        self.now = at;
        match &record.event {
            Event::Step { .. } => {
                self.objects.begin_step();
                self.projects.begin_step();
            }
            Event::Commit { name, sha, files, removed } => {
                self.act();
                self.begin_change(format!("commit {name}"), None);
                self.repository.commit(name, sha, files, removed);
                for course in self.applications.values_mut() {
                    course.note_commit(self.changes.len() - 1, &self.repository);
                }
            }
            Event::Edit { key, verb } => self.edit(key, *verb),
            Event::Decide { target, fate } => {
                self.act();
                self.objects.decide(target, *fate);
            }
            Event::Control { .. } | Event::Cli { .. } => self.act(),
            Event::BarrierBegan { purpose } => self.motion.begin_round(*purpose, at),
            Event::BarrierEnded => {
                if let Some(began) = self.motion.end_round(at) {
                    self.projects.confirm(began, at);
                }
            }
            Event::Application(view) => self.observe_application(view),
            Event::Set(set) => {
                self.motion.observe((&set.name, &set.error), at);
                self.sets.insert(set.name.clone(), set.clone());
            }
            Event::Claim { application, status } => {
                let repeats = self.applications.get(application).map(Course::repeats);
                self.motion.observe_claim(application, (status, repeats), at);
                match status {
                    Some(status) => self.claims.insert(application.clone(), status.clone()),
                    None => self.claims.remove(application),
                };
            }
            Event::Project(project) => self.projects.observe(project, at),
            Event::Object(object) => {
                // A hook is made anew by every sync, so its application's repeats speak for it.
                if object.marks.hook.is_none() {
                    self.motion.observe((&object.key, &object.digest, object.deleting, object.work), at);
                } else {
                    self.motion.observe((&object.marks.hook, object.marks.wave, object.work), at);
                }
                self.objects.observe(object, at);
            }
            Event::Gone { key, rv } => self.remove(key, *rv),
            Event::Kind { group, kind, served } => {
                self.motion.observe((group, kind, served), at);
                self.objects.serve(group, kind, *served);
            }
            Event::Settled | Event::Expect { .. } | Event::Gap { .. } | Event::End { .. } => {}
        }
    }

    /// After an act of the harness, what happened before may rightly happen again.
    fn act(&mut self) {
        self.motion.act(self.now);
        for course in self.applications.values_mut() {
            course.repeats_from = course.operations.len() - usize::from(course.pending().is_some());
        }
    }

    fn begin_change(&mut self, label: String, edited: Option<Key>) {
        self.changes.push(Change { at: self.now, label, edited, rollouts_before: self.rollouts() });
    }

    fn edit(&mut self, key: &Key, verb: Verb) {
        self.act();
        self.objects.edit(key);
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
        let course = self.applications.entry(view.name.clone()).or_default();
        // A set's controller may get round to an edit only after later changes.
        let edits_its_set = |change: &Change| {
            change.edited.as_ref().is_some_and(|key| Some(key.name()) == view.set.as_deref())
        };
        let edit = self.changes.iter().rposition(edits_its_set);
        let last = self.changes.len().saturating_sub(1);
        let is_unanswered =
            |edit: &ChangeNumber| course.specified_by().map_or(*edit == last, |own| own < *edit);
        let cause = edit.filter(is_unanswered).unwrap_or(last);

        // The rounds of a back-off say nothing of the attempt that follows it.
        if course.awaits_retry() && view.state.as_ref().is_none_or(|state| !state.retry_due) {
            self.motion.progress(self.now);
        }
        let known = course.operations.len();
        course.observe(
            view,
            self.now,
            cause,
            &Excuses { repository: &self.repository, objects: &self.objects },
        );
        if let Some(operation) = course.operations.get_mut(known) {
            operation.nudged = self.motion.is_nudging();
        }
        self.motion.observe_application(course, self.now);
    }

    fn remove(&mut self, key: &Key, rv: u64) {
        if self.objects.live(key).is_some_and(|object| object.marks.hook.is_none()) {
            self.motion.observe(key, self.now);
        }
        self.objects.remove(key, rv, self.now);
        if key.is_argocd("ApplicationSet") {
            self.sets.remove(key.name());
        } else if let Some(course) =
            self.applications.get_mut(key.name()).filter(|_| key.is_argocd("Application"))
        {
            course.remove(self.now);
        }
    }

    pub fn key_of(&self, course: &Course) -> Key {
        Key::new("argoproj.io", "Application", &self.header.namespace, &course.view.name)
    }

    pub fn excuses(&self) -> Excuses<'_> {
        Excuses { repository: &self.repository, objects: &self.objects }
    }

    pub fn live_applications(&self) -> impl Iterator<Item = &Course> {
        self.applications.values().filter(|course| course.exists)
    }

    /// The plans as they stand now.
    pub fn rollouts(&self) -> Rollouts {
        let rolling = self.sets.values().filter(|set| !set.strategy.steps.is_empty());
        let rollout = |set: &Set| {
            let views = self.live_applications().map(|course| &course.view);
            let members = views.filter(|view| !view.deleting && view.set.as_ref() == Some(&set.name));
            Rollout {
                plan: Plan::new(&set.strategy.steps, members),
                reverse_deletion: set.strategy.reverse_deletion,
            }
        };
        rolling.map(|set| (set.name.clone(), rollout(set))).collect()
    }

    pub fn access(&self, course: &Course, initiator: Initiator, at: Moment) -> Access {
        let elapsed = SignedDuration::from_millis(at.t.try_into().unwrap_or(i64::MAX));
        let clock = self.header.started.checked_add(elapsed).unwrap_or(Timestamp::MAX);
        self.projects.access(&course.view, initiator, at, clock)
    }

    pub fn initiator(&self, course: &Course, operation: &Operation) -> Initiator {
        if operation.is_by_person() {
            Initiator::Person
        } else if self.access(course, Initiator::Automated, operation.at) == Access::Shut {
            Initiator::Automated
        } else {
            Initiator::Overrunning
        }
    }
}
