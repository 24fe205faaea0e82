//! What every fault must have, and the means for each fault's own tests.

pub use super::FaultId;
use super::Shows;
use crate::check::tests::real::REAL;

/// Asserts that a recorded history shows the fault.
pub fn recorded(fault: FaultId) {
    let mut violations = REAL.iter().flat_map(|real| &real.judgement.violations);
    assert!(
        violations.any(|violation| violation.fault == Some(fault.to_string())),
        "no recording shows {fault}"
    );
}

#[test]
fn each_slot_has_a_function_or_a_reason() {
    fn is_filled<F>(slot: Shows<F>) -> bool {
        match slot {
            Shows::Never(reason) => reason.ends_with('.') && reason.split(' ').count() > 4,
            _ => true,
        }
    }
    for fault in FaultId::ALL {
        assert!(
            is_filled(fault.in_history()) && is_filled(fault.in_dump()) && is_filled(fault.in_set()),
            "{fault}"
        );
    }
}
