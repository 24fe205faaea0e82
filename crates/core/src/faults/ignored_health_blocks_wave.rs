//! A resource marked ignore-healthcheck still holds up the next wave.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    let is_ignored = |key| case.then.objects.live(key).is_some_and(|object| object.marks.ignores_health);
    case.breaks(IGNORES_HEALTH) && hangs::awaited(case).any(is_ignored)
});

pub const DUMP: InDump = By(|seen, symptom| {
    let Symptom::AwaitsHealth(key) = symptom else { return None };
    let resource =
        seen.view.resources.iter().find(|resource| resource.key == *key && !key.is_argocd("Application"))?;
    // Only the annotation tells. A Healthy application's sync also waits, for a moment, for what is healthy already.
    let is_ignored = seen.marks(key)?.ignores_health
        && resource.sync != SyncStatus::OutOfSync
        && resource.health != Health::Healthy;
    let words =
        format!("does not count the health of {key}, and its sync still waits for that to be healthy.");
    let advice = format!("Make {key} healthy, or move it to the application's last sync wave.");
    (is_ignored && seen.has_hung() && seen.app.compared > seen.app.began)
        .then(|| seen.says(State::Stuck, words).advise(advice))
});

pub const SET: InSet = By(|set| {
    set.by_object(|app, object| {
        let is_later = |other: &argocd::Declared| {
            other.marks.wave > object.marks.wave || other.is_hook_of(SyncPhase::PostSync)
        };
        object.marks.ignores_health && app.objects().iter().any(is_later)
    })
});

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_the_awaited_resource_is_not_marked() {
        near_miss(
            FaultId::IgnoredHealthBlocksWave,
            "health-ignored-in-a-wave.3.4.3",
            marks(|marks| marks.ignores_health = false),
        );
    }
}
