//! Auto-sync repeats without end a sync that FailOnSharedResource refuses.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    let views = case.past.views(case.name(), case.evidence());
    let refusals = views.iter().filter(|view| {
        view.state.as_ref().is_some_and(|state| Message::SharedResource.is_in(&state.message))
    });
    case.breaks(SYNCS_END)
        && case.sync().is_some_and(|sync| sync.origin == Origin::AutoSync)
        && refusals.count() > 1
});

pub const DUMP: InDump = Never(ONE_MOMENT);

pub const SET: InSet = By(|set| set.by_refused_sharing(|app| set.auto_syncs(app)));

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_the_syncs_fail_for_another_reason() {
        near_miss(
            FaultId::RefusedSharedResourceSyncedForEver,
            "auto-sync-shared-resource-refused.2.12.3",
            states(|state| state.message = "one or more objects failed to apply".into()),
        );
    }
}
