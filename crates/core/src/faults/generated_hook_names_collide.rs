//! Two hooks with the same generateName get the same name.

use super::prelude::*;

/// Two hooks have one `generateName`, and the sync failed on the name that it made from it, or ran one for both.
pub const HISTORY: InHistory = By(|case| {
    let hooks =
        Vec::from_iter(case.app.output.iter().flat_map(|own| own.manifests()).filter(|own| own.generated));
    let has_twin = |hook: &Manifest| hook.count_twins(hooks.iter().copied()) > 1;
    if case.breaks(RUNS_HOOKS) {
        let made =
            |hook: &Manifest| case.app.view.results().iter().filter(|own| hook.makes(&own.key)).count();
        return hooks.iter().any(|hook| has_twin(hook) && made(hook) == 1);
    }
    // The twins are applied at once and share one result. If the success is written last, only the message names the failure.
    let failure = case.app.view.state.as_ref().filter(|state| state.phase == Phase::Failed);
    let is_blamed = |name: &str| failure.is_some_and(|state| state.message.contains(name));
    let mut failed =
        case.app.view.results().iter().filter(|result| result.has_failed() || is_blamed(result.key.name()));
    case.read("`lastSync`").is_some()
        && failed.any(|result| hooks.iter().any(|hook| hook.makes(&result.key) && has_twin(hook)))
});

pub const DUMP: InDump = Never("The two hooks share one result, and a dump has no manifests.");

pub const SET: InSet = Todo;

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn near_miss() {
        recorded(FaultId::GeneratedHookNamesCollide);
    }
}
