//! An application cannot be deleted once its project has gone.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    let project = case.then.objects.life(&case.then.argocd_key("AppProject", &case.app.view.project));
    case.breaks(DELETION_ENDS)
        && project.is_some_and(|life| life.now.is_none())
        && case.mentions(ConditionType::DeletionError)
});

pub const DUMP: InDump = By(|seen, symptom| {
    let Symptom::Deleting = symptom else { return None };
    let (error, project) = (seen.view.condition(&ConditionType::DeletionError)?, &seen.view.project);
    let advice = format!("Create the project {project} again, as it was, until the application has gone.");
    Message::ProjectGone
        .is_in(error)
        .then(|| seen.cannot_be_deleted(&format!("its project {project} has gone")).advise(advice))
});

pub const SET: InSet = By(|set| {
    set.by_app(|app| {
        let projects = set.projects.named("", &app.view.project);
        let is_unguarded = app.view.project != "default"
            && projects.iter().any(|project| project.metadata.finalizers.is_empty());
        set.is_parent && app.manifest.cascades() && is_unguarded
    })
});

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_the_project_is_still_there() {
        near_miss(
            FaultId::RemovedProjectBlocksDeletion,
            "deletion-project-with-its-application.plain.3.4.3",
            never_gone("AppProject"),
        );
    }
}
