//! A copied tracking annotation lets auto-sync empty an application without allowEmpty.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    let is_foreign = |resource: &Resource| {
        !resource.requires_pruning
            && !case.then.repository.ever_rendered(case.name()).any(|manifest| manifest.makes(&resource.key))
    };
    let is_emptied =
        case.app.output.as_ref().is_some_and(|output| !output.failed && output.manifests().next().is_none());
    case.breaks(prune::SURVIVES) && is_emptied && case.app.view.resources.iter().any(is_foreign)
});

pub const DUMP: InDump = Never("A dump has no live resources, and so not the copied annotation.");

pub const SET: InSet = Never("The copies are made by an operator in the cluster, and are in no manifest.");

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_every_resource_requires_pruning() {
        near_miss(
            FaultId::CopiedAnnotationDefeatsAllowEmpty,
            "prune-empty-with-copied-annotation.3.4.3",
            views(|view| view.resources.iter_mut().for_each(|resource| resource.requires_pruning = true)),
        );
    }
}
