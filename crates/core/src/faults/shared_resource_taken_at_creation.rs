//! A new application's first sync takes a resource despite FailOnSharedResource.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    // Argo CD looks for the warning that a comparison leaves, and there had been none yet.
    case.breaks(unasked::writes::NOT_SHARED) && case.sync().is_some_and(|sync| sync.aimed_at == 0)
});

pub const DUMP: InDump = Never("A dump does not say who owned a resource before the sync.");

pub const SET: InSet = By(|set| set.by_refused_sharing(|_| true));

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_the_application_had_been_compared() {
        near_miss(FaultId::SharedResourceTakenAtCreation, "change-shared-resource-at-creation.2.12.3", {
            let mut commits = Vec::new();
            move |event| match event {
                Event::Commit { sha, .. } => commits = vec![sha.clone()],
                Event::Application(view) if !view.is_compared() => {
                    view.sync = SyncStatus::OutOfSync;
                    view.compared =
                        Revision { spec: view.spec.clone(), commits: commits.clone(), destination: None };
                }
                _ => {}
            }
        });
    }
}
