//! The waves of an app-of-apps do not wait for the children to be healthy.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    case.breaks(waves::BY_DEFAULT) && order::children(case).iter().any(|child| !order::is_well(child))
});

pub const DUMP: InDump = Never("A dump has a child's state now, and not when the next wave began.");

pub const SET: InSet = Todo;

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn near_miss() {
        recorded(FaultId::WavesIgnoreChildHealth);
    }
}
