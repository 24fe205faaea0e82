//! Puts the results of several runs, with their evidence, into one directory.

use std::fs;
use std::path::{Path, PathBuf};

use super::files::copy_logs;
use super::{Completion, Error, Outcome, Report, evidence, open_history};

impl Report {
    /// The results of several runs. One that is given twice counts once.
    pub(crate) fn results_of(runs: Vec<Self>) -> Vec<Outcome> {
        let mut results: Vec<Outcome> = Vec::new();
        for outcome in runs.into_iter().flat_map(|run| run.results) {
            if !results.iter().any(|other| other.is_same_attempt_as(&outcome)) {
                results.push(outcome);
            }
        }
        results
    }

    /// A result that is given twice counts once. Another result for the same thing becomes a further attempt.
    pub(crate) fn merge(mut runs: Vec<Self>, out: &Path) -> Result<Self, Error> {
        let mut merged = Self::new(out);
        // A run that is already in the output directory goes first, so that no copy overwrites its files.
        let is_in_place = |run: &Self| run.dir.canonicalize().ok() == out.canonicalize().ok();
        runs.sort_by_key(|run| !is_in_place(run));
        let completions = Vec::from_iter(runs.iter().map(|run| run.completion.clone()));
        for run in runs {
            let is_in_place = is_in_place(&run);
            for mut outcome in run.results {
                if merged.results.iter().any(|other| other.is_same_attempt_as(&outcome)) {
                    continue;
                }
                while merged.results.iter().any(|other| other.subject == outcome.subject) {
                    outcome.subject.attempt = outcome.subject.attempt.wrapping_add(1);
                }
                if let Some(history) = outcome.history.take_if(|_| !is_in_place) {
                    outcome.history = copy_evidence(&run.dir, &history, out, &outcome)?;
                }
                // Older reports lack the Kubernetes version and the CRDs, so read those from the history.
                let unsaid = outcome.history.as_ref().filter(|_| outcome.kubernetes.is_none());
                if let Some(history) = unsaid.and_then(|path| open_history(&out.join(path)).ok()) {
                    (outcome.kubernetes, outcome.crds) =
                        (Some(history.header.kubernetes), Some(history.header.crds));
                }
                merged.add(outcome);
            }
        }
        merged.completion = Completion::merged(&completions, &merged.results);
        Ok(merged)
    }
}

impl Outcome {
    /// An attempt that was never played has no id, so its attempt number has to match instead.
    fn is_same_attempt_as(&self, other: &Self) -> bool {
        let renumbered = super::Subject { attempt: self.subject.attempt, ..other.subject.clone() };
        let is_same = if self.id.is_some() { &renumbered } else { &other.subject } == &self.subject;
        is_same && (&self.id, self.verdict, &self.reason) == (&other.id, other.verdict, &other.reason)
    }
}

/// Returns the history's new path, or `None` if the report came without it.
fn copy_evidence(
    from: &Path,
    history: &Path,
    out: &Path,
    outcome: &Outcome,
) -> Result<Option<PathBuf>, Error> {
    let source = from.join(history);
    let (Some(name), true) =
        (source.file_name(), source.symlink_metadata().is_ok_and(|metadata| metadata.is_file()))
    else {
        return Ok(None);
    };
    let target = outcome.subject.directory();
    // Reports that point into one another's directories can name a file as its own source, and a copy would empty it.
    if source.canonicalize().ok() == out.join(&target).join(name).canonicalize().ok() {
        return Ok(Some(target.join(name)));
    }
    evidence::check(&out.join(&target).join(name))?;
    let copy = || {
        fs::create_dir_all(out.join(&target))?;
        fs::copy(&source, out.join(&target).join(name))?;
        copy_logs(&source, &out.join(&target))
    };
    copy().map_err(|cause| Error::Write(out.to_owned(), cause))?;
    Ok(Some(target.join(name)))
}
