//! A sync that a window has parked cannot be terminated.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    case.breaks(SYNC_ENDS)
        && case.app.view.state.as_ref().is_some_and(|state| state.phase == Phase::Terminating)
        && case.then.access(case.app, Initiator::Automated, case.then.now) == Access::Shut
});

pub const DUMP: InDump = By(|seen, symptom| {
    let Symptom::Terminating(sync) = symptom else { return None };
    let window = seen.shut_window().filter(|_| Message::BlockedByWindow.is_in(&sync.message))?;
    Some(seen.says(State::Stuck, format!("cannot end its sync while a window is shut. {}", window.message)))
});

pub const SET: InSet = Never("It takes a person who terminates a sync, which no manifest foretells.");

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_no_window_holds_the_sync() {
        near_miss(
            FaultId::ParkedSyncCannotBeTerminated,
            "windows-terminate-parked-sync.3.4.3",
            projects(|project| project.windows.clear()),
        );
    }
}
