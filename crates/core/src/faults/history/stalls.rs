//! A sync that is due never starts.

use crate::faults::prelude::*;

/// The suspect is done, and the set says that it is not.
pub fn holds_though_done(case: &Case) -> bool {
    case.breaks(progress::STARTS)
        && case.then.is_done(case.app)
        && case.claim().is_some_and(|claim| *claim != Claim::Healthy)
}

pub fn holds_though_synced(case: &Case) -> bool {
    holds_though_done(case) && case.app.view.sync == SyncStatus::Synced
}

/// Whether it is OutOfSync for this reason. If it has two reasons, that of its first resource counts.
pub fn differs_only_for(case: &Case, excuse: Excuse) -> bool {
    let first = case.app.view.out_of_sync().next();
    holds_though_done(case)
        && first.and_then(|resource| case.then.excuses().of(case.app, resource)) == Some(excuse)
}

pub fn last_end(case: &Case) -> Option<End> {
    case.app.last_ended()?.end
}

/// The suspect needs a sync, and gets none.
pub fn is_due(case: &Case) -> bool {
    case.breaks(progress::STARTS) && !case.then.is_done(case.app)
}

/// The set never sent the suspect back to Waiting, which is what leads to a sync.
pub fn is_overlooked(case: &Case) -> bool {
    is_due(case) && matches!(case.claim(), Some(Claim::Healthy | Claim::Progressing))
}

/// It has been synced before, but never with its newest change.
pub fn is_untried(case: &Case) -> bool {
    case.app.operations.last().is_some_and(|last| last.attempted() < case.app.newest())
}

/// It has the name of a deleted application, and has had no sync of its own.
pub fn is_a_replacement(case: &Case) -> bool {
    let gone = case.then.objects.life(&case.then.key_of(case.app)).and_then(|life| life.gone.last());
    gone.is_some_and(|gone| case.app.operations.iter().all(|sync| sync.rv < *gone))
}

pub fn newest_change<'a>(case: &Case<'a>) -> Option<&'a Change> {
    case.then.changes.get(case.app.generations.change_at(case.app.newest())?)
}

/// For a commit that an application with `manifest-generate-paths` is never synced to, what the windows then allowed.
pub fn access_at_narrowed_commit(case: &Case) -> Option<Access> {
    let is_narrowed = case.breaks(progress::AUTO_SYNCS) && !case.app.view.generate_paths.is_empty();
    let commit = newest_change(case).filter(|change| is_narrowed && !change.is_edit())?;
    Some(case.then.access(case.app, Initiator::Automated, commit.at))
}
