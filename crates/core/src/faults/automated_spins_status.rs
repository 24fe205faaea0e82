//! An automated sync policy in the template makes a rollout restart on every pass.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    (loops::spins(case) || loops::is_synced_by_its_set(case)) && loops::is_reset_from_pending(case)
});

pub const DUMP: InDump = By(|seen, symptom| {
    let Symptom::Loop(repetition @ Loop::Statuses { restarts: 2.., .. }) = symptom else { return None };
    seen.has_newer_controller().then(|| repetition.finding(seen))
});

pub const SET: InSet = By(|set| set.by_app(|app| app.view.automated && set.is_rolling()));

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_the_reset_is_from_progressing() {
        near_miss(
            FaultId::AutomatedSpinsStatus,
            "rollout-idle-while-waiting.automated.3.4.3",
            claims(Claim::Pending, Claim::Progressing),
        );
    }
}
