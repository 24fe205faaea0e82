//! Two hooks with the same generateName get the same name.

use super::prelude::*;

/// Two hooks have one `generateName`, and the sync failed on the name that it made from it, or ran one for both.
pub const HISTORY: InHistory = By(|case| {
    let hooks = Vec::from_iter(
        case.app.output.iter().flat_map(|output| output.manifests()).filter(|manifest| manifest.generated),
    );
    let has_twin = |hook: &Manifest| hook.count_twins(hooks.iter().copied()) > 1;
    if case.breaks(RUNS_HOOKS) {
        let made =
            |hook: &Manifest| case.app.view.results().iter().filter(|result| hook.makes(&result.key)).count();
        return hooks.iter().any(|hook| has_twin(hook) && made(hook) == 1);
    }
    // The twins are applied at once and share one result. If the success is written last, only the message names the
    // failure.
    let failure = case.app.view.state.as_ref().filter(|state| state.phase == Phase::Failed);
    let is_blamed = |name: &str| failure.is_some_and(|state| state.message.contains(name));
    let mut failed =
        case.app.view.results().iter().filter(|result| result.has_failed() || is_blamed(result.key.name()));
    case.read_aspect(Aspect::LastSync).is_some()
        && failed.any(|result| hooks.iter().any(|hook| hook.makes(&result.key) && has_twin(hook)))
});

pub const DUMP: InDump = Never("The two hooks share one result, and a dump has no manifests.");

pub const SET: InSet = By(|set| {
    set.by_object(|app, hook| {
        let is_twin = |other: &&argocd::Declared| {
            other.title() == hook.title()
                && other.namespace_or("") == hook.namespace_or("")
                && hook.marks.phases().into_iter().any(|phase| other.is_hook_of(phase))
        };
        hook.is_sync_hook()
            && hook.head.metadata.name.is_empty()
            && app.objects().iter().filter(is_twin).count() > 1
    })
});

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_only_one_hook_has_the_prefix() {
        near_miss(
            FaultId::GeneratedHookNamesCollide,
            "hooks-same-generated-name.3.3.6",
            renderings(|rendering| rendering.objects.dedup_by_key(|manifest| manifest.name.clone())),
        );
    }
}
