//! The revision that `--since` names, read with its own `rollcheck.yaml`, clusters and parameters.

use std::path::{Path, PathBuf};

use crate::input::Config;
use crate::repository::{Earlier, Snapshot};
use crate::revision::{Paths, Revision};
use crate::unchecked::{Unchecked, What};
use crate::{Error, Place, Plan, Sources};

pub struct Base {
    pub earlier: Earlier,
    pub snapshots: Vec<Snapshot>,
    config: Config,
}

impl Base {
    pub fn new(earlier: Earlier, snapshots: Vec<Snapshot>, sources: &Sources) -> Self {
        let given = Vec::from_iter(sources.files.iter().filter_map(|path| earlier.then(path)));
        let config = earlier.then(Path::new(".")).and_then(|here| Config::find(&given, &here).ok());
        Self { earlier, snapshots, config: config.unwrap_or_default() }
    }

    /// `head` is where the working tree's input lies.
    pub fn read(&self, sources: &Sources, head: &Paths) -> Result<Revision, Error> {
        let (own, earlier) = (&self.config, &self.earlier);
        let then = |paths: &[PathBuf]| Vec::from_iter(paths.iter().filter_map(|path| earlier.then(path)));
        let given = then(&sources.files);
        let is_replaced = given.len() == sources.files.len() && own.replaces(&given);
        let files = if is_replaced { own.files.clone() } else { then(&head.files) };
        // A file that the base lacks stands for both revisions. The base says which hosts may be contacted, so with
        // `--fetch` that is so only of a file that the command line names.
        let choose = |named: &[PathBuf], own: &[PathBuf], heads: &[PathBuf]| {
            let may_borrow = !named.is_empty() || !sources.fetch;
            let borrowed =
                heads.iter().filter_map(|path| earlier.then(path).or(may_borrow.then(|| path.clone())));
            let is_own = named.is_empty() && !own.is_empty() && own.iter().all(|path| path.exists());
            if is_own { own.to_vec() } else { borrowed.collect() }
        };
        let clusters = choose(&sources.clusters, &own.clusters, &head.clusters);
        let parameters =
            choose(sources.parameters.as_slice(), own.parameters.as_slice(), head.parameters.as_slice())
                .pop();
        Revision::read(&Paths { files, clusters, parameters }, &self.snapshots, true)
    }

    /// What keeps the comparison from telling what a merge would do.
    pub fn gaps(&self, config: &Config, plan: &Plan) -> Vec<Unchecked> {
        let gap = |what, name: &str, why: &str, fix: &str| {
            let place = Place { file: if what == What::File { name } else { "." }.to_owned(), line: 1 };
            Unchecked { what, name: name.to_owned(), why: why.to_owned(), fix: fix.to_owned(), place }
        };
        let silences = plan.findings.iter().any(|finding| config.ignores(finding));
        let is_edited = config.text != self.config.text && (silences || !self.config.text.is_empty());
        let edited = is_edited.then(|| {
            gap(
                What::File,
                config.origin(),
                "it differs, and decides what is checked",
                "review that change yourself",
            )
        });
        let ahead = self.earlier.ahead.iter().map(|revision| {
            gap(
                What::Revision,
                revision,
                "it has commits that this branch lacks",
                "merge it, or rebase onto it",
            )
        });
        edited.into_iter().chain(ahead).collect()
    }
}
