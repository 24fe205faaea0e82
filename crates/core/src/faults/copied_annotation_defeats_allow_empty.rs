//! A copied tracking annotation lets auto-sync empty an application without allowEmpty.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    let is_foreign = |resource: &Resource| {
        !resource.requires_pruning
            && !case.then.repository.ever_rendered(case.name()).any(|own| own.makes(&resource.key))
    };
    let is_emptied =
        case.app.output.as_ref().is_some_and(|own| !own.failed && own.manifests().next().is_none());
    case.breaks(prune::SURVIVES) && is_emptied && case.app.view.resources.iter().any(is_foreign)
});

pub const DUMP: InDump = Never("A dump has no live resources, and so not the copied annotation.");

pub const SET: InSet = Never("The copies are made by an operator in the cluster, and are in no manifest.");

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn near_miss() {
        recorded(FaultId::CopiedAnnotationDefeatsAllowEmpty);
    }
}
