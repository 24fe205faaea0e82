//! `unasked`: every sync that Argo CD starts by itself has a reason that the docs allow.

pub(crate) mod writes;

pub use writes::check_writes;

use super::Violation;
use super::findings::Findings;
use super::violation::{AUTO_SYNC, PROGRESSIVE_SYNCS, Promise, seconds};
use crate::history::{Application, Basis, Rule};
use crate::trace::{
    ApplicationHistory, CommitNumber, End, Moment, Operation, Origin, Seen, SyncResult, Trace,
};

pub const NOT_WHILE_DELETED: Promise = Promise {
    id: "no-sync-while-deleted",
    rule: Rule::Unasked,
    basis: Basis::Intent,
    source: "https://github.com/argoproj/argo-cd/issues/28511",
    should: "An application that is being deleted is not synced.",
};

const ONLY_IF_AUTOMATED: Promise = Promise {
    id: "auto-sync-only-if-automated",
    rule: Rule::Unasked,
    basis: Basis::Documented,
    source: AUTO_SYNC,
    should: "Auto-sync leaves an application alone unless its sync policy is automated.",
};

pub const ONCE_FOR_A_CHANGE: Promise = Promise {
    id: "auto-sync-once-for-a-change",
    rule: Rule::Unasked,
    basis: Basis::Documented,
    source: AUTO_SYNC,
    should: "Auto-sync makes one attempt at each change that concerns an application. It repairs drift only with \
             self-heal, and never repeats a sync that has failed.",
};

const ONLY_IF_OUT_OF_SYNC: Promise = Promise {
    id: "rollout-only-if-out-of-sync",
    rule: Rule::Unasked,
    basis: Basis::Documented,
    source: PROGRESSIVE_SYNCS,
    should: "A rollout syncs an application when it has become OutOfSync.",
};

/// A promise that a sync breaks, why it does, and the earlier event that shows it.
type Objection = (Promise, String, Moment);

pub fn check(trace: &Trace, findings: &mut Findings) {
    for app in trace.applications.values() {
        for (index, operation) in
            app.operations.iter().enumerate().filter(|(_, operation)| operation.origin != Origin::Scenario)
        {
            findings.judge(Rule::Unasked, judge(trace, app, operation, &app.operations[..index]));
        }
    }
}

fn judge(
    trace: &Trace,
    app: &ApplicationHistory,
    operation: &Operation,
    earlier: &[Operation],
) -> Option<Violation> {
    let (promise, why, since) =
        during_deletion(trace, app, operation).or_else(|| match operation.origin {
            Origin::AutoSync => repeated(trace, app, operation, earlier.last()?),
            Origin::Rollout => operation.after_rest.map(|since| {
                (
                    ONLY_IF_OUT_OF_SYNC,
                    format!("it had been done and Synced since {}, with no change", seconds(since.t)),
                    since,
                )
            }),
            _ => (operation.request.automated && operation.request.username.is_empty())
                .then(|| (ONLY_IF_AUTOMATED, "its sync policy was not automated".to_owned(), operation.at)),
        })?;
    let (name, by) =
        (trace.name_of(app), if operation.origin == Origin::Rollout { "the rollout" } else { "auto-sync" });
    let message = format!("{by} synced {name} at {}, though {why}", seconds(operation.at.t));
    Some(promise.broken(Some(name), message, &[since, operation.at]))
}

/// A controller may ask for a sync just before it hears of the deletion. That is harmless unless the sync writes.
fn during_deletion(trace: &Trace, app: &ApplicationHistory, operation: &Operation) -> Option<Objection> {
    let (from, _) =
        app.deletions.iter().find(|(from, until)| *from < operation.rv && operation.rv < *until)?;
    let began = trace
        .objects
        .writes_between(&trace.key_of(app), 0, from + 1)
        .last()
        .map_or(operation.at, |earlier| earlier.at);
    let was_known = trace.rounds.iter().any(|(start, end)| began < *start && *end < operation.at);
    let written = operation.listed_writes(&trace.objects).into_iter().find(|applied| !applied.write.deletes);
    let effect = written.map(|applied| format!("; the sync wrote {}", applied.key));
    let why =
        format!("its deletion had begun at {}{}", seconds(began.t), effect.as_deref().unwrap_or_default());
    (was_known || effect.is_some()).then_some((NOT_WHILE_DELETED, why, began))
}

/// An auto-sync that follows a whole sync of the same sources, with no commit since that concerns the application.
fn repeated(
    trace: &Trace,
    app: &ApplicationHistory,
    operation: &Operation,
    last: &Operation,
) -> Option<Objection> {
    let (old, new) =
        (last.sync_results.last()?, operation.sync_results.last().filter(|_| operation.end.is_some())?);
    let is_comparable = !matches!(last.end, None | Some(End::Withdrawn))
        && operation.end != Some(End::Withdrawn)
        && (last.origin != Origin::Scenario || !last.request.partial && !last.names_revision);
    let is_edited =
        trace.changes.iter().any(|change| change.is_edit() && (last.at..operation.at).contains(&change.at));
    let settings = trace.settings_then(app, Seen { rv: operation.rv, at: operation.at });
    if !is_comparable
        || is_edited
        || settings.iter().any(|then| is_concerned(trace, app, &then.view, old, new))
    {
        return None;
    }
    let why = if last.end != Some(End::Succeeded) {
        "its sync of the same change had failed"
    } else if settings.iter().any(|then| then.view.auto_sync.is_none_or(|policy| policy.self_heal)) {
        return None;
    } else if old.commit == new.commit {
        "self-heal is off and there had been no change since its last sync"
    } else {
        "self-heal is off and no commit since its last sync concerns it"
    };
    // Self-heal may take up a new commit that leaves the application as it was, even after a failure.
    let may_heal = old.commit != new.commit
        && settings.iter().any(|then| then.view.auto_sync.is_none_or(|policy| policy.self_heal));
    (!may_heal).then(|| (ONCE_FOR_A_CHANGE, why.to_owned(), old.at))
}

/// Whether anything between two syncs gives the application a reason for the second.
fn is_concerned(
    trace: &Trace,
    app: &ApplicationHistory,
    settings: &Application,
    old: &SyncResult,
    new: &SyncResult,
) -> bool {
    let commits = &trace.repository.commits;
    let spec = app.generations.specs.iter().rfind(|spec| spec.view.spec == new.revision.spec);
    let sources = spec.map_or(&[][..], |spec| &spec.view.sources);
    let concerns = |number: CommitNumber| {
        let mut paths = commits.get(number).into_iter().flat_map(|commit| &commit.paths);
        let is_watched = |path: &String| settings.generate_paths.iter().any(|pattern| covers(pattern, path));
        sources.iter().any(|source| commits.moves(source, number))
            && (settings.generate_paths.is_empty() || paths.any(is_watched))
    };
    // The history does not show what changed in a repository that is not the scenario's.
    let is_unplaced = old.generation == 0
        || !old.revision.commits.iter().chain(&new.revision.commits).all(|sha| commits.has(sha));
    is_unplaced
        || (&old.revision.spec, old.generation) != (&new.revision.spec, new.generation)
        || new.commit < old.commit
        || (old.commit + 1..=new.commit).any(concerns)
}

/// A pattern with wildcards is taken to cover all that starts as it does.
fn covers(pattern: &str, path: &str) -> bool {
    match pattern.split_once(['*', '?', '[']) {
        Some((start, _)) => path.starts_with(start),
        None => std::path::Path::new(path).starts_with(pattern),
    }
}
