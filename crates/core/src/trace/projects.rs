//! Each project's sync windows over time, and from when Argo CD must have known of each edit.

use std::collections::HashMap;

use jiff::Timestamp;
use rollcheck_argocd::window::{Access, Initiator, should_hold};

use super::Moment;
use crate::history::{Application, Project, Window};

#[derive(Debug)]
struct Version {
    project: Project,
    /// The earliest moment at which Argo CD could have known this version.
    from: Moment,
    seen: Moment,
    /// The end of the first barrier round after `seen`. From then on Argo CD must have known this version.
    certain: Option<Moment>,
    is_deleted: bool,
}

#[derive(Debug, Default)]
pub struct Projects {
    versions: HashMap<String, Vec<Version>>,
    edited: HashMap<String, Moment>,
}

impl Projects {
    pub fn begin_step(&mut self) {
        self.edited.clear();
    }

    pub fn edit(&mut self, name: &str, at: Moment) {
        self.edited.insert(name.to_owned(), at);
    }

    pub fn observe(&mut self, project: Project, is_deleted: bool, at: Moment) {
        let from = self.edited.remove(&project.name).unwrap_or(at);
        let versions = self.versions.entry(project.name.clone()).or_default();
        versions.push(Version { project, from, seen: at, certain: None, is_deleted });
    }

    /// Its own applications keep its windows, since they cannot sync without it. Other projects stop inheriting them.
    pub fn remove(&mut self, name: &str, at: Moment) {
        if let Some(last) = self.until(name, at).last() {
            self.observe(last.project.clone(), true, at);
        }
    }

    pub fn confirm(&mut self, barrier_began: Moment, barrier_ended: Moment) {
        for version in self.versions.values_mut().flatten().filter(|version| version.seen < barrier_began) {
            version.certain.get_or_insert(barrier_ended);
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.versions.contains_key(name)
    }

    /// The versions that Argo CD could have known at `at`, oldest first.
    fn until(&self, name: &str, at: Moment) -> &[Version] {
        let versions = self.versions.get(name).map_or(&[][..], Vec::as_slice);
        &versions[..versions.partition_point(|version| version.from <= at)]
    }

    /// The windows that select the application at `at`, by the newest versions of its project and the global ones.
    pub fn windows<'a>(&'a self, view: &'a Application, at: Moment) -> impl Iterator<Item = &'a Window> {
        let newest = self.until(&view.project, at).last();
        let globals = newest.into_iter().flat_map(|version| &version.project.global_projects);
        let globals =
            globals.map_while(move |name| self.until(name, at).last().filter(|global| !global.is_deleted));
        let windows = newest.into_iter().chain(globals).flat_map(|version| &version.project.windows);
        windows.filter(|window| window.selects(view.target()))
    }

    /// `Unsure` unless all versions of the projects that may be in force at `at` give the same answer.
    pub fn access(&self, view: &Application, initiator: Initiator, at: Moment, clock: Timestamp) -> Access {
        let versions = self.until(&view.project, at);
        // Nothing syncs before its project exists, so the first version needs no barrier.
        let oldest = versions.iter().rposition(|version| version.is_certain(at)).unwrap_or(0);
        let possible = versions[oldest..].iter().flat_map(|version| self.with_inherited(version, at));
        let answers = possible.map(|windows| should_hold(&windows, view.target(), initiator, clock));
        answers.reduce(Access::either).unwrap_or(Access::Open)
    }

    /// Each list of windows that `version` may have had at `at`, with those of its global projects.
    fn with_inherited(&self, version: &Version, at: Moment) -> Vec<Vec<Window>> {
        let (mut finished, mut growing) = (Vec::new(), vec![version.project.windows.clone()]);
        for name in &version.project.global_projects {
            let globals = self.until(name, at);
            // Argo CD hears of all projects through one watch, so it knows what was written before `version`.
            let known =
                globals.iter().rposition(|global| global.is_certain(at) || global.seen < version.seen);
            let possible = &globals[known.unwrap_or(0)..];
            // Argo CD stops at the first global project that does not exist.
            if known.is_none() || possible.iter().any(|global| global.is_deleted) {
                finished.extend(growing.clone());
            }
            let extend = |global: &Version| {
                Vec::from_iter(growing.iter().map(|windows| [&windows[..], &global.project.windows].concat()))
            };
            growing = possible.iter().filter(|global| !global.is_deleted).flat_map(extend).collect();
        }
        [finished, growing].concat()
    }
}

impl Version {
    fn is_certain(&self, at: Moment) -> bool {
        self.certain.is_some_and(|certain| certain <= at)
    }
}
