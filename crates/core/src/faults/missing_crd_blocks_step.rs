//! A resource whose CRD is missing blocks the next step.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| stalls::differs_only_for(case, Excuse::MissingKind));

pub const DUMP: InDump = By(|seen, symptom| {
    let Symptom::StaysOutOfSync(key, Excuse::MissingKind) = symptom else { return None };
    let (kind, group) = (key.kind(), key.group());
    let words = format!("is Healthy but stays OutOfSync, since the cluster does not serve the kind {kind}.");
    let advice = format!("Install the CRD of {kind}.{group}, and then sync the application:");
    Some(seen.command(seen.says(State::Stuck, words).cause(Cause::MissingKind), &advice, "sync", &[]))
});

pub const SET: InSet = By(|set| {
    let whole = set.by_app(|app| set.awaits(app) && app.options(None).may_lack_kind());
    whole
        .or_else(|| set.by_object(|app, object| set.awaits(app) && app.options(Some(object)).may_lack_kind()))
});

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_the_set_calls_the_application_healthy() {
        near_miss(FaultId::MissingCrdBlocksStep, "health-missing-crd.3.4.3", |event| {
            if let Event::Claim { status, .. } = event {
                *status = Some(Claim::Healthy)
            }
        });
    }
}
