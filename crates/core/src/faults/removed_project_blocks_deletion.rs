//! An application cannot be deleted once its project has gone.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    let project = case.then.objects.life(&case.then.argocd_key("AppProject", &case.app.view.project));
    case.breaks(DELETION_ENDS)
        && project.is_some_and(|life| life.now.is_none())
        && case.has_condition("DeletionError")
});

pub const DUMP: InDump = Todo;

pub const SET: InSet = Never("It depends on whether a project goes before its applications.");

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
