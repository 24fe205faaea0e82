//! A sync never ends.

use super::{Case, Signature, signature};
use crate::check::termination::{IGNORES_HEALTH, SYNC_ENDS};
use crate::history::{Key, Phase};
use crate::reference::{Access, Initiator};
use crate::trace::{Author, Write};

pub const ALL: &[Signature] = &[
    signature("sync-waits-for-deleted-child", |case| {
        awaits_gone(case, |key, _| key.is_argocd("Application"))
    }),
    signature("sync-waits-for-expired-hook", |case| awaits_gone(case, |_, deletion| deletion.has_expired)),
    signature("sync-waits-for-hook-it-deleted", |case| {
        let is_own = |write: &Write| {
            write.author == Author::Other && case.sync().is_some_and(|sync| sync.rv < write.rv)
        };
        awaits_gone(case, |_, deletion| {
            deletion.marks.hook.is_some() && !deletion.has_expired && is_own(deletion)
        })
    }),
    signature("parked-sync-cannot-be-terminated", |case| {
        case.breaks(SYNC_ENDS)
            && case.app.view.state.as_ref().is_some_and(|state| state.phase == Phase::Terminating)
            && case.then.access(case.app, Initiator::Automated, case.then.now) == Access::Shut
    }),
    signature("ignored-health-blocks-wave", |case| {
        let is_ignored = |key| case.then.objects.live(key).is_some_and(|object| object.marks.ignores_health);
        case.breaks(IGNORES_HEALTH) && awaited(case).any(is_ignored)
    }),
];

fn awaited<'a>(case: &Case<'a>) -> impl Iterator<Item = &'a Key> {
    case.app.view.results().iter().filter(|result| result.phase == Phase::Running).map(|result| &result.key)
}

/// Whether the sync waits for an object that has gone, and whose deletion `fits`.
fn awaits_gone(case: &Case, fits: impl Fn(&Key, &Write) -> bool) -> bool {
    let objects = &case.then.objects;
    let is_gone = |key: &Key| {
        objects.live(key).is_none() && objects.writes(key).last().is_some_and(|last| fits(key, last))
    };
    case.breaks(SYNC_ENDS) && awaited(case).any(is_gone)
}
