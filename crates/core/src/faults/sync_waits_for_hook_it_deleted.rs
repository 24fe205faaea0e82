//! A sync waits for ever for a hook that it has deleted itself.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    let is_by_the_sync =
        |write: &Write| write.author == Author::Other && case.sync().is_some_and(|sync| sync.rv < write.rv);
    hangs::awaits_gone(case, |_, deletion| {
        deletion.marks.hook.is_some() && !deletion.has_expired && is_by_the_sync(deletion)
    })
});

pub const DUMP: InDump = By(|seen, symptom| {
    let Symptom::AwaitsMissingHook(SyncResultEntry { key, .. }) = symptom else { return None };
    let words = format!("waits for its hook {key}, which the sync has deleted itself.");
    seen.has_failed_to_apply().then(|| seen.needs_terminating(words))
});

pub const SET: InSet =
    By(|set| set.by_object(|app, object| object.is_recreated_hook() && app.is_hook_among_resources(object)));

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[rstest]
    #[case(true, Some("sync-waits-for-hook-it-deleted"))]
    #[case(false, None)]
    fn a_sync_that_hangs_on_a_hook_is_known_only_if_it_deleted_that(
        #[case] is_by_the_sync: bool,
        #[case] known: Option<&str>,
    ) {
        let hook = Key::new("batch", "Job", "default", "hook");
        let marks = Marks { hook: Some("Sync".into()), ..Marks::default() };
        let mut scene = Scene::dev_then_prod();
        scene.start("dev", by_rollout()).write_with(&hook, |object| object.marks = marks);
        if !is_by_the_sync {
            scene.edit(&hook, Verb::Delete);
        }
        assert_eq!(
            fault(&scene.gone(&hook).report("dev", "Running", &[outcome(&hook, "", "Running")]).finish()),
            known
        );
    }
}
