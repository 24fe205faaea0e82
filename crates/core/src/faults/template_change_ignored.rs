//! An edit of the template is not rolled out unless the commit changes too.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    stalls::is_overlooked(case)
        && stalls::is_untried(case)
        && !stalls::is_a_replacement(case)
        && stalls::newest_change(case).is_some_and(Change::is_edit)
});

pub const DUMP: InDump = By(|seen, symptom| {
    let Symptom::NotSyncedAgain(sync) = symptom else { return None };
    let words = "is OutOfSync after an edit of the template, and the set starts no rollout for that.";
    (sync.revision.spec != seen.view.spec)
        .then(|| seen.needs_a_sync(State::Stuck, words).cause(Cause::TemplateEdit))
});

pub const SET: InSet = By(|set| set.by_app(|app| set.is_rolling() && app.has_inline_values()));

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[rstest]
    #[case("Healthy", "Healthy", Some("template-change-ignored"))]
    #[case("Degraded", "Progressing", Some("template-change-ignored"))]
    #[case("Healthy", "Waiting", None)]
    fn an_edit_is_overlooked_unless_the_set_shows_that_it_knows(
        #[case] health: &str,
        #[case] claim: &str,
        #[case] known: Option<&str>,
    ) {
        let mut scene = Scene::rolling(&[step(&["dev"])]);
        scene.sync("dev").compare("dev", "Synced", health).claim("dev", claim);
        scene.set(SET, Strategy { steps: vec![step(&["dev"])], reverse_deletion: false });
        scene.update("dev", |view| view.spec = "edited".into());
        assert_eq!(fault(&scene.compare("dev", "OutOfSync", health).finish()), known);
    }
}
