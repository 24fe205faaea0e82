//! A sync's dry run deletes and recreates a resource that has Force and Replace.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    case.breaks(ONCE)
        && case
            .cited_writes()
            .any(|(_, object)| object.marks.has("Replace=true") && object.marks.has("Force=true"))
});

pub const DUMP: InDump = Never("A sync's result lists the resource once, however often it was replaced.");

pub const SET: InSet = By(|set| {
    set.by_object(|app, object| {
        object.marks.has("Force=true") && (object.marks.has("Replace=true") || app.has_option("Replace=true"))
    })
});

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_the_replacement_is_not_forced() {
        near_miss(
            FaultId::DryRunReplacesResource,
            "hooks-replaced-twice.2.12.3",
            marks(|marks| marks.options.retain(|option| option != "Force=true")),
        );
    }
}
