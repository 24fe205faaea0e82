//! A sync's dry run deletes and recreates a resource that has Force and Replace.

use super::history::damage;
use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    let is_replaced = |(_, object): (usize, &Object)| {
        let sync = case.all_syncs(case.app).iter().rfind(|sync| sync.rv < object.rv);
        sync.is_some_and(|sync| {
            let replaces = sync.request.options.iter().any(|option| option == "Replace=true");
            (replaces || object.marks.has("Replace=true")) && damage::is_forced(sync, &object.marks)
        })
    };
    case.breaks(ONCE) && case.cited_writes().any(is_replaced)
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
