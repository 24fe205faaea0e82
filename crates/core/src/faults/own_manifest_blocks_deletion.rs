//! An application that is among its own resources waits for its own deletion.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    deletions::is_held_by(case, |name| Finalizer::of(name) == Finalizer::Resources)
        && case.app.view.resources.iter().any(|resource| resource.key == case.then.key_of(case.app))
});

pub const DUMP: InDump = By(|seen, symptom| {
    let is_own = |(_, key): &(i64, Key)| seen.child(key).is_some_and(|child| child.app.id == seen.app.id);
    let (name, namespace) = (seen.name(), seen.app.id.namespace_flag());
    (matches!(symptom, Symptom::Deleting) && seen.app.children.iter().any(is_own) && seen.has_hung()).then(
        || {
            seen.cannot_be_deleted("it is among its own resources, and waits for itself to go").run(
                "To let it go, and leave its other resources:",
                &["kubectl", "patch", "application", name, &namespace, "--type=merge", "-p", NO_FINALIZERS],
            )
        },
    )
});

pub const SET: InSet =
    Never("A set's applications are made by the set, and are not among their own resources.");

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_the_application_is_not_its_own_resource() {
        near_miss(
            FaultId::OwnManifestBlocksDeletion,
            "deletion-manages-itself.3.4.3",
            views(|view| view.resources.retain(|resource| !resource.key.is_argocd("Application"))),
        );
    }
}
