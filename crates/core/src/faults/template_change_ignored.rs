//! An edit of the template is not rolled out unless the commit changes too.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    stalls::is_overlooked(case)
        && stalls::is_untried(case)
        && stalls::newest_change(case).is_some_and(Change::is_edit)
});

pub const DUMP: InDump = Todo;

pub const SET: InSet = Todo;

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn near_miss() {
        recorded(FaultId::TemplateChangeIgnored);
    }
}
