//! A sync that is due never starts.

use super::{Case, Signature, signature};
use crate::check::progress;
use crate::history::{Claim, Controller, Ending, Event, Resource, SyncStatus};
use crate::reference::{self, Access, Initiator};
use crate::trace::{Author, Change, End, Excuse};

pub const ALL: &[Signature] = &[
    signature("missing-crd-blocks-step", |case| differs_only_for(case, Excuse::MissingKind)),
    signature("kept-resource-blocks-step", |case| differs_only_for(case, Excuse::KeptSurplus)),
    signature("pending-after-newer-commit", is_pending_since_an_older_commit),
    signature("failed-sync-blocks-step-after-fix", |case| {
        holds_though_synced(case) && matches!(last_end(case), Some(End::Failed | End::Excused))
    }),
    signature("empty-application-blocks-step", |case| {
        holds_though_synced(case) && case.claim() == Some(&Claim::Pending) && case.app.operations.is_empty()
    }),
    signature("overlapping-steps-deadlock", |case| {
        let steps = case.step_specs().iter().filter(|spec| reference::step_selects(spec, &case.app.view));
        is_due(case) && case.claim() == Some(&Claim::Waiting) && steps.count() > 1
    }),
    signature("drift-not-repaired", has_drifted),
    signature("template-change-ignored", |case| {
        is_overlooked(case) && is_untried(case) && newest_change(case).is_some_and(Change::is_edit)
    }),
    signature("no-steps-crashes-controller", has_crashed_counting_steps),
    signature("generate-paths-hides-commit", |case| access_at_narrowed_commit(case) == Some(Access::Open)),
    signature("generate-paths-forgets-commit-under-window", |case| {
        access_at_narrowed_commit(case) == Some(Access::Shut)
    }),
    signature("retry-blocks-newer-commit", |case| {
        case.breaks(progress::RETRY_YIELDS)
            && case.app.pending().and_then(|own| own.retry).is_some_and(|own| !own.refreshes)
    }),
];

/// The suspect is done, and the set says that it is not.
fn holds(case: &Case) -> bool {
    case.breaks(progress::STARTS)
        && case.then.is_done(case.app)
        && case.claim().is_some_and(|own| *own != Claim::Healthy)
}

fn holds_though_synced(case: &Case) -> bool {
    holds(case) && case.app.view.sync == SyncStatus::Synced
}

/// An application that has both excuses is put down to that of its first resource.
fn differs_only_for(case: &Case, excuse: Excuse) -> bool {
    let first = case.app.view.out_of_sync().next();
    holds(case) && first.and_then(|resource| case.then.excuses().of(case.app, resource)) == Some(excuse)
}

fn last_end(case: &Case) -> Option<End> {
    case.app.last_ended()?.end
}

/// Its sync succeeded at a commit that landed after the set had noted which one it wanted.
fn is_pending_since_an_older_commit(case: &Case) -> bool {
    let synced = case.app.last_ended().and_then(|last| last.sync_results.last());
    let commits = case.then.changes.iter().filter(|change| !change.is_edit());
    let commit = synced.and_then(|result| commits.take(result.commit).last());
    // The set notes the revisions when it sends an application back to Waiting.
    let transitions = case.past.transitions(case.name(), 0..case.then.now.line);
    let waiting = transitions.iter().rfind(|own| own.to == Some(&Claim::Waiting)).map(|own| own.line);
    let since =
        case.past.pending_since(case.name(), case.then.now.line).map(|pending| waiting.unwrap_or(pending));
    holds_though_synced(case)
        && last_end(case) == Some(End::Succeeded)
        && since.zip(commit).is_some_and(|(since, commit)| since < commit.at.line)
}

fn is_due(case: &Case) -> bool {
    case.breaks(progress::STARTS) && !case.then.is_done(case.app)
}

/// The set never sent the suspect back to Waiting, which is what leads to a sync.
fn is_overlooked(case: &Case) -> bool {
    is_due(case) && matches!(case.claim(), Some(Claim::Healthy | Claim::Progressing))
}

fn is_untried(case: &Case) -> bool {
    case.app.operations.last().is_some_and(|last| last.attempted() < case.app.newest())
}

fn newest_change<'a>(case: &Case<'a>) -> Option<&'a Change> {
    case.then.changes.get(case.app.generations.change_at(case.app.newest())?)
}

fn has_drifted(case: &Case) -> bool {
    let is_tampered = |resource: &Resource| {
        let last = case.then.objects.writes(&resource.key).last();
        last.zip(case.app.operations.last())
            .is_some_and(|(write, sync)| write.author != Author::Other && write.rv > sync.rv)
    };
    // A CRD that is installed after the sync changes the cluster under the application in the same way.
    let has_gained_a_kind = last_end(case) == Some(End::Excused)
        && case.app.view.out_of_sync().all(|own| !case.then.objects.lacks_kind_of(&own.key));
    is_overlooked(case)
        && !is_untried(case)
        && (has_gained_a_kind || case.app.view.out_of_sync().any(is_tampered))
}

fn has_crashed_counting_steps(case: &Case) -> bool {
    case.cited().any(|event| match event {
        Event::End { ending: Ending::Crashed { controller: Controller::ApplicationSet, log } } => {
            log.contains("index out of range [0] with length 0")
                && log.contains("ApplicationSetApplicationStatusProgress")
        }
        _ => false,
    })
}

/// For a commit that an application with `manifest-generate-paths` is never synced to, what the windows then allowed.
fn access_at_narrowed_commit(case: &Case) -> Option<Access> {
    let is_narrowed = case.breaks(progress::AUTO_SYNCS) && !case.app.view.generate_paths.is_empty();
    let commit = newest_change(case).filter(|change| is_narrowed && !change.is_edit())?;
    Some(case.then.access(case.app, Initiator::Automated, commit.at))
}
