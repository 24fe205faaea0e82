//! A sync's dry run deletes and recreates a resource that has Force and Replace.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    case.breaks(ONCE)
        && hooks::written(case).any(|(_, own)| own.marks.has("Replace=true") && own.marks.has("Force=true"))
});

pub const DUMP: InDump = Never("A sync's result lists the resource once, however often it was replaced.");

pub const SET: InSet = Todo;

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn near_miss() {
        recorded(FaultId::DryRunReplacesResource);
    }
}
