//! A dump at one moment, of one release: the time that has passed, and the windows that are shut.

use std::cell::RefCell;
use std::collections::HashMap;

use jiff::Timestamp;
use rollcheck_argocd::window::{self, Access, Initiator};
use rollcheck_argocd::{AppProject, GlobalProject, Projects, Release, Window};
use semver::Version;

use super::{App, Dump, Id};

/// The next opening, by a project and the indices of those of its windows that select an application.
type Openings = HashMap<(Id, Vec<usize>), Option<Timestamp>>;

pub struct Context<'a> {
    pub dump: &'a Dump,
    pub release: Release,
    /// The time by which sync windows are open or shut.
    at: Timestamp,
    /// The time up to which silences are measured.
    clock: Timestamp,
    /// With what the global projects add to them.
    projects: Projects,
    /// Looking ahead is slow, and many applications share an answer.
    openings: RefCell<Openings>,
}

impl<'a> Context<'a> {
    /// Unless the dump is known to be of `at`, a silence is measured up to its newest timestamp.
    pub fn new(dump: &'a Dump, argocd: Option<&Version>, at: Timestamp, is_exact: bool) -> Self {
        let mut written = Projects { all: dump.projects.values().cloned().collect(), ..Projects::default() };
        let effective = dump.projects.values().map(|project| {
            written.globals = global_projects(dump, project).cloned().unwrap_or_default();
            written.effective(project)
        });
        Self {
            dump,
            release: argocd.map_or(Release::DOCUMENTED, Release::of),
            at,
            clock: if is_exact { at.max(dump.newest) } else { dump.newest },
            projects: Projects { all: effective.collect(), ..Projects::default() },
            openings: RefCell::default(),
        }
    }

    pub fn seconds_since(&self, moment: Timestamp) -> u64 {
        (self.clock.as_second() - moment.as_second()).try_into().unwrap_or(0)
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

/// `None` if the dump lacks the `argocd-cm` of the project's namespace.
fn global_projects<'a>(dump: &'a Dump, project: &AppProject) -> Option<&'a Vec<GlobalProject>> {
    let (namespace, all) = (&project.metadata.namespace, &dump.global_projects);
    all.get(namespace).or(all.get("")).or(all.values().next().filter(|_| namespace.is_empty()))
}
