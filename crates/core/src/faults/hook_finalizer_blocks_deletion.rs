//! A failed sync leaves its finalizer on a hook, which blocks the application's deletion.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    let is_held =
        |hook: &Object| hook.deleting && hook.finalizers.iter().any(|own| own.ends_with("/hook-finalizer"));
    let mut objects = case.app.keys.iter().filter_map(|key| case.then.objects.live(key));
    case.breaks(DELETION_ENDS) && case.app.pending().is_none() && objects.any(is_held)
});

pub const DUMP: InDump = Todo;

pub const SET: InSet = Never("It takes an apply that the cluster refuses, which no manifest foretells.");

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn near_miss() {
        recorded(FaultId::HookFinalizerBlocksDeletion);
    }
}
