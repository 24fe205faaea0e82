//! The changes that touched one application: those that altered what it renders, or its destination.

use std::sync::Arc;

use super::{ChangeNumber, CommitNumber, Output, Repository};
use crate::history::{Application, Revision};

/// Counts the changes that have touched an application, from 1 for its creation. Not `metadata.generation`.
pub type Generation = usize;

/// One version of an application's sources and destination.
#[derive(Debug)]
pub struct Spec {
    /// The first view of the application with this version.
    pub view: Application,
    /// The change that introduced this version.
    pub cause: ChangeNumber,
    /// The resource version at which the application was first Synced and Healthy with this version.
    pub well_at_rv: Option<u64>,
}

#[derive(Debug)]
struct Touch {
    change: ChangeNumber,
    /// The digest of what the application renders after the change.
    digest: String,
    /// Goes up by one whenever the application's destination changes.
    destination: usize,
}

/// From this spec and this commit on, the application is at `generation`.
#[derive(Debug)]
struct Boundary {
    spec: usize,
    commit: CommitNumber,
    generation: Generation,
}

/// The generation and commit that a comparison or a sync was made from, and what they render.
#[derive(Debug, Clone, Default)]
pub struct Position {
    pub generation: Generation,
    pub commit: CommitNumber,
    pub output: Option<Arc<Output>>,
}

#[derive(Debug, Default)]
pub struct Generations {
    pub specs: Vec<Spec>,
    changes: Vec<Touch>,
    boundaries: Vec<Boundary>,
}

impl Generations {
    pub fn newest(&self) -> Generation {
        self.changes.len()
    }

    /// The newest change that `generation` includes.
    pub fn change_at(&self, generation: Generation) -> Option<ChangeNumber> {
        self.changes.iter().take(generation).map(|touch| touch.change).max()
    }

    /// The generation that the application must reach to be done with `change`.
    pub fn generation_for(&self, change: ChangeNumber) -> Generation {
        self.changes.iter().rposition(|touch| touch.change <= change).map_or(0, |index| index + 1)
    }

    /// Whether two generations have the same objects and destination, as before a change and after its revert.
    pub fn are_alike(&self, one: Generation, other: Generation) -> bool {
        let content = |generation: Generation| {
            self.changes.get(generation.checked_sub(1)?).map(|change| (&change.digest, change.destination))
        };
        content(one) == content(other)
    }

    pub fn note_commit(&mut self, change: ChangeNumber, repository: &Repository) {
        let (Some(spec), Some(last)) = (self.specs.last(), self.changes.last()) else { return };
        let digest = repository.digest(&spec.view, repository.head());
        if digest != last.digest {
            self.changes.push(Touch { change, digest: digest.to_owned(), destination: last.destination });
            self.add_boundary(repository.head());
        }
    }

    /// With `is_new`, the application gets a new generation even if a deleted one of its name had the same spec.
    pub fn note_view(
        &mut self,
        view: &Application,
        is_new: bool,
        cause: ChangeNumber,
        repository: &Repository,
    ) {
        let before = self.specs.last().filter(|_| !is_new).map(|spec| &spec.view);
        let has_moved = before.is_none_or(|before| !before.has_destination_of(view));
        if !has_moved && before.is_some_and(|before| before.spec == view.spec) {
            // A cluster has a name and a URL, and one of them may have become known only now.
            self.specs.last_mut().into_iter().for_each(|spec| spec.view.clusters.clone_from(&view.clusters));
            return;
        }
        let (digest, last) = (repository.digest(view, repository.head()), self.changes.last());
        if has_moved || last.is_none_or(|last| last.digest != digest) {
            let destination = last.map_or(0, |last| last.destination) + usize::from(has_moved);
            self.changes.push(Touch { change: cause, digest: digest.to_owned(), destination });
        }
        self.specs.push(Spec { view: view.clone(), cause, well_at_rv: None });
        self.add_boundary(repository.last_touch(view));
    }

    fn add_boundary(&mut self, commit: CommitNumber) {
        self.boundaries.push(Boundary { spec: self.specs.len() - 1, commit, generation: self.newest() });
    }

    pub fn locate(&self, revision: &Revision, repository: &Repository) -> Position {
        let Some(spec) = self.specs.iter().rposition(|spec| spec.view.is_specified_as(revision)) else {
            return Position::default();
        };
        let view = &self.specs[spec].view;
        let commit = repository.commits.read_at(&view.sources, &revision.commits);
        let passed =
            self.boundaries.iter().rfind(|boundary| boundary.spec <= spec && boundary.commit <= commit);
        Position {
            generation: passed.map_or(0, |boundary| boundary.generation),
            commit,
            output: repository.output(view, commit).cloned(),
        }
    }
}
