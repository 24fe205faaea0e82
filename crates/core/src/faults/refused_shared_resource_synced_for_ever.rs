//! Auto-sync repeats without end a sync that FailOnSharedResource refuses.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    let views = case.past.views(case.name(), case.evidence());
    let refusals = views
        .iter()
        .filter(|view| view.state.as_ref().is_some_and(|own| own.message.starts_with("Shared resource")));
    case.breaks(SYNCS_END)
        && case.sync().is_some_and(|sync| sync.origin == Origin::AutoSync)
        && refusals.count() > 1
});

pub const DUMP: InDump = Never(ONE_MOMENT);

pub const SET: InSet = Todo;

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn near_miss() {
        recorded(FaultId::RefusedSharedResourceSyncedForEver);
    }
}
