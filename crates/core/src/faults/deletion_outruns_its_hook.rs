//! A deletion goes on without waiting for the hook that it has just created.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    let gone = case.then.objects.life(&case.then.key_of(case.app)).and_then(|life| life.gone.last());
    let is_unfinished = |life: &Life| {
        let run = life.writes.iter().rfind(|write| write.marks.is_deletion_hook() && !write.deletes);
        let is_work = life.now.as_ref().is_none_or(|hook| hook.work == Some(Work::Pending));
        run.zip(gone)
            .is_some_and(|(run, gone)| is_work && life.ready_from(run.rv).is_none_or(|ready| ready > *gone))
    };
    case.read_existence() == Some(false) && case.then.objects.lives().any(|(_, life)| is_unfinished(life))
});

pub const DUMP: InDump = Never("A dump does not have the hook, so cannot tell whether it had ended.");

pub const SET: InSet = By(|set| set.by_object(|_, object| object.marks.is_deletion_hook()));

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_the_hook_had_ended() {
        near_miss(
            FaultId::DeletionOutrunsItsHook,
            "races-post-delete-hook-unseen.3.4.3",
            objects(|object| object.work = object.work.and(Some(Work::Ready))),
        );
    }
}
