//! A rollout never repairs a live resource that has drifted.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    let is_tampered = |resource: &Resource| {
        let last = case.then.objects.writes(&resource.key).last();
        last.zip(case.app.operations.last())
            .is_some_and(|(write, sync)| write.author != Author::Other && write.rv > sync.rv)
    };
    // A CRD that is installed after the sync changes the cluster under the application in the same way.
    let has_gained_a_kind = stalls::last_end(case) == Some(End::Excused)
        && case.app.view.out_of_sync().all(|resource| !case.then.objects.lacks_kind_of(&resource.key));
    stalls::is_overlooked(case)
        && !stalls::is_untried(case)
        && (has_gained_a_kind || case.app.view.out_of_sync().any(is_tampered))
});

pub const DUMP: InDump = By(|seen, symptom| {
    let Symptom::NotSyncedAgain(sync) = symptom else { return None };
    let words = "has drifted from git since the set called it Healthy, and the set does not sync it again.";
    (sync.revision.spec == seen.view.spec && seen.is_called(&Claim::Healthy))
        .then(|| seen.needs_a_sync(State::Stuck, words).cause(Cause::Drift))
});

pub const SET: InSet = By(|set| set.by_app(|app| set.is_rolling() && app.self_heals()));

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_the_set_knows_that_a_sync_is_due() {
        near_miss(
            FaultId::DriftNotRepaired,
            "change-drift.plain.3.4.3",
            claims(Claim::Healthy, Claim::Waiting),
        );
    }

    #[test]
    fn an_application_can_drift_before_it_has_come_up() {
        let mut scene = Scene::rolling(&[step(&["dev"])]);
        scene.sync("dev").compare("dev", "Synced", "Progressing").claim("dev", "Progressing");
        scene.edit(&config("dev"), Verb::Delete).gone(&config("dev"));
        assert_eq!(fault(&scene.compare("dev", "OutOfSync", "Healthy").finish()), Some("drift-not-repaired"));
    }
}
