//! A parent keeps removing the finalizers of its child's deletion hooks.

use super::prelude::*;

/// Self-heal takes a deletion hook's finalizers off a child, and they come back.
pub const HISTORY: InHistory = By(|case| {
    let records = case.history.records.iter().filter(|(line, _)| case.evidence().contains(line));
    let mut has_them = Vec::from_iter(records.filter_map(|(_, record)| match &record.event {
        Event::Object(child) if child.key.is_argocd("Application") && case.app.keys.contains(&child.key) => {
            Some(child.finalizers.iter().any(|own| own.contains("-delete-finalizer.")))
        }
        _ => None,
    }));
    has_them.dedup();
    case.is(Rule::Loop) && case.app.operations.iter().any(Operation::is_self_heal) && has_them.len() > 3
});

pub const DUMP: InDump = Never(ONE_MOMENT);

pub const SET: InSet = Todo;

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn near_miss() {
        recorded(FaultId::ParentRemovesChildFinalizers);
    }
}
