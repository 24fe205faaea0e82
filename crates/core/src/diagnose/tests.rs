//! The diagnosis as a whole, on the histories of real runs.

use std::collections::BTreeSet;

use super::attribute;
use crate::check::Violation;
use crate::check::tests::real::{REAL, Real};
use crate::faults::FaultId;
use crate::judge;
use crate::trace::Trace;

fn faults(violations: &[Violation]) -> Vec<Option<&str>> {
    violations.iter().map(|violation| violation.fault.as_deref()).collect()
}

fn broken() -> impl Iterator<Item = &'static Real> {
    REAL.iter().filter(|real| !real.judgement.violations.is_empty())
}

#[test]
fn every_violation_of_argo_cd_s_has_a_fault_and_no_mutant_s_has() {
    let mut wrong = Vec::new();
    for Real { name, history, judgement, .. } in broken() {
        let odd = judgement
            .violations
            .iter()
            .filter(|violation| violation.fault.is_some() != (history.header.controller == "argocd"));
        wrong.extend(odd.map(|violation| format!("{name}: {violation:?}")));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn no_violation_fits_a_second_fault() {
    let mut wrong = Vec::new();
    for Real { name, history, judgement, .. } in broken() {
        let (trace, before) = (Trace::of(history), faults(&judgement.violations));
        for removed in BTreeSet::from_iter(before.iter().flatten()) {
            let mut violations = judgement.violations.clone();
            let rest =
                Vec::from_iter(FaultId::ALL.iter().copied().filter(|fault| fault.to_string() != *removed));
            attribute(&mut violations, history, &trace, &rest);
            let others = before.iter().zip(faults(&violations)).filter(|(old, _)| **old == Some(removed));
            wrong.extend(others.filter_map(|(_, new)| Some(format!("{name}: {removed} becomes {}", new?))));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn neither_the_fixture_s_name_nor_the_version_has_a_say() {
    for Real { name, history, judgement, .. } in broken() {
        let mut renamed = history.clone();
        let header = &mut renamed.header;
        (header.fixture, header.variant, header.argocd) =
            ("other".into(), None, semver::Version::new(9, 9, 9));
        assert_eq!(faults(&judge(&renamed).violations), faults(&judgement.violations), "{name}");
    }
}
