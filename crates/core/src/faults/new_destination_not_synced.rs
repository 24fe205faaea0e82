//! Auto-sync takes a change of nothing but the destination for one that it has tried already.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    let [.., old, new] = &case.app.generations.specs[..] else { return false };
    let (old, new) = (&old.view, &new.view);
    case.breaks(progress::AUTO_SYNCS)
        && !new.auto_sync.is_some_and(|policy| policy.self_heal)
        && stalls::newest_change(case).is_some_and(Change::is_edit)
        && old.spec == new.spec
        && (old.remote, &old.namespace) != (new.remote, &new.namespace)
});

pub const DUMP: InDump = Never("An Application does not say to which cluster its last sync went.");

pub const SET: InSet = Never("It takes a change of the destination, which one revision does not show.");

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_the_application_heals_itself() {
        near_miss(
            FaultId::NewDestinationNotSynced,
            "clusters-destination-moved.plain.3.4.3",
            views(|view| view.auto_sync.iter_mut().for_each(|policy| policy.self_heal = true)),
        );
    }
}
