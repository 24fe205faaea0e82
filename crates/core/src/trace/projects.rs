//! Each project's sync windows over time, and from when Argo CD must have known of each edit.

use std::collections::HashMap;

use jiff::Timestamp;

use super::Moment;
use crate::history::{Application, Project, Window};
use crate::reference::{self, Access, Initiator};

#[derive(Debug)]
struct Version {
    windows: Vec<Window>,
    /// The earliest moment at which Argo CD could have known this version.
    from: Moment,
    seen: Moment,
    /// The end of the first barrier round after `seen`. From then on Argo CD must have known this version.
    certain: Option<Moment>,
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

    pub fn observe(&mut self, project: &Project, at: Moment) {
        let from = self.edited.remove(&project.name).unwrap_or(at);
        let versions = self.versions.entry(project.name.clone()).or_default();
        // Nothing syncs before its project exists, so no older version can be in force.
        let certain = versions.is_empty().then_some(from);
        versions.push(Version { windows: project.windows.clone(), from, seen: at, certain });
    }

    pub fn confirm(&mut self, barrier_began: Moment, barrier_ended: Moment) {
        for version in self.versions.values_mut().flatten().filter(|version| version.seen < barrier_began) {
            version.certain.get_or_insert(barrier_ended);
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.versions.contains_key(name)
    }

    /// The windows that select the application at `at`, by the newest version of its project.
    pub fn windows<'a>(
        &'a self,
        application: &'a Application,
        at: Moment,
    ) -> impl Iterator<Item = &'a Window> {
        let versions = self.versions.get(&application.project).into_iter().flatten();
        let windows =
            versions.rev().find(|version| version.from <= at).into_iter().flat_map(|own| &own.windows);
        windows.filter(|window| reference::window_selects(window, application))
    }

    /// `Unsure` unless every version of the project that may be in force at `at` gives the same answer.
    pub fn access(
        &self,
        application: &Application,
        initiator: Initiator,
        at: Moment,
        clock: Timestamp,
    ) -> Access {
        let versions = self.versions.get(&application.project).map_or(&[][..], Vec::as_slice);
        let oldest =
            versions.iter().rposition(|version| version.certain.is_some_and(|certain| certain <= at));
        versions[oldest.unwrap_or(0)..]
            .iter()
            .filter(|version| version.from <= at)
            .map(|version| reference::access(&version.windows, application, initiator, clock))
            .reduce(Access::either)
            .unwrap_or(Access::Open)
    }
}
