//! An application stays Pending for good after a newer commit.

use super::prelude::*;

/// Its sync succeeded at a commit that landed after the set had noted which one it wanted.
pub const HISTORY: InHistory = By(|case| {
    let synced = case.app.last_ended().and_then(|last| last.sync_results.last());
    let commits = case.then.changes.iter().filter(|change| !change.is_edit());
    let commit = synced.and_then(|result| commits.take(result.commit).last());
    // The set notes the revisions when it sends an application back to Waiting.
    let transitions = case.past.transitions(case.name(), 0..case.then.now.line);
    let waiting =
        transitions.iter().rfind(|change| change.to == Some(&Claim::Waiting)).map(|change| change.line);
    let since =
        case.past.pending_since(case.name(), case.then.now.line).map(|pending| waiting.unwrap_or(pending));
    stalls::holds_though_synced(case)
        && stalls::last_end(case) == Some(End::Succeeded)
        && since.zip(commit).is_some_and(|(since, commit)| since < commit.at.line)
});

pub const DUMP: InDump = By(|seen, symptom| {
    let Symptom::LeftPending = symptom else { return None };
    let (sync, target) = (seen.view.state.as_ref()?, &seen.entry?.target_revisions);
    let words = "is Synced and Healthy, and the set leaves it Pending, since it synced a newer commit than the set had in mind.";
    (sync.phase == Phase::Succeeded && sync.revision.commits != *target && !target.is_empty())
        .then(|| seen.says(State::Stuck, words).advise("Upgrade. Until then, sync the later steps by hand."))
});

pub const SET: InSet = By(|set| set.common_from(1));

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_the_set_calls_it_progressing() {
        near_miss(
            FaultId::PendingAfterNewerCommit,
            "revision-changed-while-pending.2.12.3",
            claims(Claim::Pending, Claim::Progressing),
        );
    }

    #[test]
    fn an_application_that_stays_pending_for_no_known_reason_is_news() {
        let mut scene = Scene::dev_then_prod();
        assert_eq!(
            fault(&scene.claim("dev", "Pending").deliver("dev").claim("prod", "Waiting").finish()),
            None
        );
    }
}
