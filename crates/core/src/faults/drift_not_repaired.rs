//! A rollout never repairs a live resource that has drifted.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    let is_tampered = |resource: &Resource| {
        let last = case.then.objects.writes(&resource.key).last();
        last.zip(case.app.operations.last())
            .is_some_and(|(write, sync)| write.author != Author::Other && write.rv > sync.rv)
    };
    // A CRD that is installed after the sync changes the cluster under the application in the same way.
    let has_gained_a_kind = stalls::last_end(case) == Some(End::Excused)
        && case.app.view.out_of_sync().all(|own| !case.then.objects.lacks_kind_of(&own.key));
    stalls::is_overlooked(case)
        && !stalls::is_untried(case)
        && (has_gained_a_kind || case.app.view.out_of_sync().any(is_tampered))
});

pub const DUMP: InDump = Todo;

pub const SET: InSet = Todo;

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn near_miss() {
        recorded(FaultId::DriftNotRepaired);
    }
}
