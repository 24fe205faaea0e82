//! A dump at one moment, of one release: the time that has passed, and the windows that are shut.

use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet};
use std::time::Duration;

use jiff::Timestamp;
use rollcheck_argocd::thresholds::RESYNC_SECONDS;
use rollcheck_argocd::window::{self, Access, Initiator};
use rollcheck_argocd::{AppProject, GlobalProject, Projects, Release, Window};
use semver::Version;

use super::{App, Dump, Finding, Id, Patience, State, Wait};
use crate::history::Key;
use crate::spelling::duration;

/// The next opening, by a project and the indices of those of its windows that select an application.
type Openings = HashMap<(Id, Vec<usize>), Option<Timestamp>>;

/// When a dump was taken.
#[derive(Debug, Clone, Copy)]
pub enum Taken {
    At(Timestamp),
    /// It has come through a pipe, and so is probably of this present time.
    Lately(Timestamp),
    /// It is a file, of this present time or of any before.
    By(Timestamp),
}

pub struct Context<'a> {
    pub dump: &'a Dump,
    pub release: Release,
    /// The time by which sync windows are open or shut, and by which "moving" must be true.
    at: Timestamp,
    /// The dump is known to be no earlier. Nothing is called stuck by a later time.
    earliest: Timestamp,
    /// It is taken to be no later. Nothing is called waiting by an earlier time.
    latest: Timestamp,
    /// With what the global projects add to them.
    projects: Projects,
    /// Looking ahead is slow, and many applications share an answer.
    openings: RefCell<Openings>,
    /// The resources that applications have on more than one cluster.
    namesakes: OnceCell<HashSet<Key>>,
}

impl<'a> Context<'a> {
    pub fn new(dump: &'a Dump, argocd: Option<&Version>, taken: Taken) -> Self {
        // Argo CD writes a timestamp at each resync, so a file is hardly later than its newest one.
        let next_resync =
            dump.newest.saturating_add(Duration::from_secs(RESYNC_SECONDS)).unwrap_or(dump.newest);
        let (at, earliest, latest) = match taken {
            Taken::At(at) => (at, at, at),
            Taken::Lately(now) => (now, dump.newest, now),
            Taken::By(now) => (now, dump.newest, now.min(next_resync)),
        };
        let mut written = Projects { all: dump.projects.values().cloned().collect(), ..Projects::default() };
        let effective = dump.projects.values().map(|project| {
            written.globals = global_projects(dump, project).cloned().unwrap_or_default();
            written.effective(project)
        });
        Self {
            dump,
            release: argocd.map_or(Release::DOCUMENTED, Release::of),
            at,
            earliest: earliest.max(dump.newest),
            latest: latest.max(dump.newest),
            projects: Projects { all: effective.collect(), ..Projects::default() },
            openings: RefCell::default(),
            namesakes: OnceCell::new(),
        }
    }

    pub(super) fn has_namesake(&self, key: &Key) -> bool {
        let find = || {
            let (mut homes, mut namesakes) = (HashMap::new(), HashSet::new());
            for app in self.dump.apps.values() {
                let home = (!app.is_in_cluster()).then_some(&app.view.clusters);
                let keys = app.view.resources.iter().map(|resource| &resource.key).chain(&app.live_hooks);
                namesakes.extend(keys.filter(|key| *homes.entry(*key).or_insert(home) != home).cloned());
            }
            namesakes
        };
        self.namesakes.get_or_init(find).contains(key)
    }

    /// How long ago something certainly was.
    pub fn seconds_since(&self, moment: Timestamp) -> u64 {
        seconds_between(moment, self.earliest)
    }

    /// How long ago something may have been.
    pub fn most_seconds_since(&self, moment: Timestamp) -> u64 {
        seconds_between(moment, self.at.max(self.latest))
    }

    /// Gives a finding its age, and takes back its good news if it has lasted longer than is usual.
    pub fn age(&self, finding: &mut Finding) {
        let Wait { since, patience } = finding
            .wait
            .unwrap_or(Wait { since: Timestamp::UNIX_EPOCH, patience: Patience::UnknownAfter(0) });
        let age = match finding.state {
            State::Moving => self.most_seconds_since(since),
            _ => seconds_between(since, self.latest),
        };
        let is_dated = since != Timestamp::UNIX_EPOCH;
        finding.age = is_dated.then(|| self.seconds_since(since));
        let (Patience::StuckAfter(usual) | Patience::UnknownAfter(usual)) = patience else { return };
        if !matches!(finding.state, State::Moving | State::Waiting) || age < usual {
            return;
        }
        finding.age = is_dated.then_some(age);
        let is_certain = is_dated && self.seconds_since(since) >= usual;
        let is_explained = matches!(patience, Patience::StuckAfter(_));
        finding.state = if is_certain && is_explained { State::Stuck } else { State::Unknown };
        let age = duration(age);
        let usual = if usual == 0 {
            String::new()
        } else {
            format!(", and is usually over within {}", duration(usual))
        };
        // It may end in a quotation.
        finding.message = format!("{}.", finding.message.trim_end_matches('.'));
        finding.message += &match (is_dated, is_certain) {
            (false, _) => " The dump does not say since when.".to_owned(),
            (true, true) => format!(" That has been so for {age}{usual}."),
            (true, false) => {
                format!(" That may have been so for {age}{usual}; --at says when the dump was taken.")
            }
        };
        finding
            .fix
            .get_or_insert_with(|| "Check that Argo CD's controllers run, and read their logs.".to_owned());
    }

    /// In whichever namespace it is.
    pub fn project_named(&self, name: &str) -> Option<&AppProject> {
        self.projects.named("", name).first().copied()
    }

    pub fn project(&self, app: &App) -> Option<&AppProject> {
        self.projects.named(&app.id.namespace, &app.view.project).first().copied()
    }

    fn is_shut(&self, project: &AppProject, app: &App) -> bool {
        let (windows, view) = (&project.spec.sync_windows, &app.view);
        window::does_hold(windows, view.target(), &view.clusters, Initiator::Automated, self.at)
            == Access::Shut
    }

    /// `None` unless a window keeps an automated sync out. Then it gives the next opening, if one is in sight.
    pub fn shut_until(&self, app: &App) -> Option<Option<Timestamp>> {
        let project = self.project(app).filter(|project| self.is_shut(project, app))?;
        let windows = project.spec.sync_windows.iter().enumerate();
        let (indices, windows): (Vec<usize>, Vec<&Window>) =
            windows.filter(|(_, window)| window.selects(app.view.target())).unzip();
        let mut openings = self.openings.borrow_mut();
        let opening = openings.entry((Id::of(&project.metadata), indices));
        Some(*opening.or_insert_with(|| window::outlook(&windows, self.at)?.opens))
    }

    /// Another project whose windows would hold the application if it were a global one, which the dump does not say.
    pub fn shut_if_global(&self, app: &App) -> Option<Id> {
        let project = self.project(app).filter(|project| global_projects(self.dump, project).is_none())?;
        let mut beside =
            self.projects.all.iter().filter(|other| other.metadata.namespace == project.metadata.namespace);
        beside.find(|other| self.is_shut(other, app)).map(|other| Id::of(&other.metadata))
    }
}

fn seconds_between(earlier: Timestamp, later: Timestamp) -> u64 {
    (later.as_second() - earlier.as_second()).try_into().unwrap_or(0)
}

/// `None` if the dump lacks the `argocd-cm` of the project's namespace.
fn global_projects<'a>(dump: &'a Dump, project: &AppProject) -> Option<&'a Vec<GlobalProject>> {
    let (namespace, all) = (&project.metadata.namespace, &dump.global_projects);
    all.get(namespace).or(all.get("")).or(all.values().next().filter(|_| namespace.is_empty()))
}
