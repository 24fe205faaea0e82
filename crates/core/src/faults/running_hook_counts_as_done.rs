//! The next step starts while a Sync or PostSync hook is still running.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| order::is_taken_for_done(case) && awaits_a_hook(case));

pub const DUMP: InDump = By(|seen, symptom| {
    let Symptom::Overtaken(overtaking) = symptom else { return None };
    let is_running = seen.has_a_hook_in(&Phase::Running) && !seen.current_sync()?.has_ended();
    (is_running && !seen.has_a_hook_in(&Phase::Failed)).then(|| overtaking.finding("is still running a hook"))
});

pub const SET: InSet = By(|set| {
    set.by_object(|app, object| {
        set.awaits(app) && (object.is_hook_of(SyncPhase::Sync) || object.is_hook_of(SyncPhase::PostSync))
    })
});

fn awaits_a_hook(case: &Case) -> bool {
    let is_hook = |key: &Key| case.whole.objects.writes(key).iter().any(|write| write.marks.hook.is_some());
    let has_hook = |sync: &Operation| sync.sync_results.iter().flat_map(|result| &result.keys).any(is_hook);
    !order::has_failed_a_hook(case) && order::running(case).is_some_and(has_hook)
}

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_named_for_a_sync_from_before_the_first_comparison_that_has_no_result_yet() {
        let (mut scene, hook) = (Scene::new(), Key::new("", "Pod", NAMESPACE, "seed"));
        let steps = vec![step(&["dev"]), step(&["prod"])];
        scene.commit("A", &["dev", "prod"]).set(SET, Strategy { steps, reverse_deletion: false });
        scene.create("prod", Some(SET)).create("dev", Some(SET));
        // That takes back its first comparison.
        scene.history.records.pop();
        scene.update("dev", |view| {
            (view.compared, view.sync, view.operation) = (Revision::default(), "".into(), Some(by_rollout()))
        });
        scene.compare("dev", "OutOfSync", "Missing").start("dev", by_rollout()).write(&config("dev"));
        scene.healthy("dev").claim("dev", "Healthy").deliver("prod");
        scene.write_with(&hook, |object| object.marks.hook = Some("PostSync".into()));
        let judgement = scene.report("dev", "Succeeded", &[synced(&config("dev")), synced(&hook)]).finish();
        assert_eq!(fault(&judgement), Some("running-hook-counts-as-done"));
    }

    #[test]
    fn is_not_named_if_the_running_sync_has_no_hook() {
        near_miss(
            FaultId::RunningHookCountsAsDone,
            "hooks-running.post-sync.3.4.3",
            marks(|marks| marks.hook = None),
        );
    }
}
