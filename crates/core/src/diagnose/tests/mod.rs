//! The signatures, on the histories of real runs.

mod scenes;

use std::collections::BTreeSet;

use super::{attribute_among, fault_ids, signatures};
use crate::check::tests::real::{REAL, Real};
use crate::check::{Violation, judge};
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
            .filter(|own| own.fault.is_some() != (history.header.controller == "argocd"));
        wrong.extend(odd.map(|own| format!("{name}: {:?}: {} {:?}", own.fault, own.message, own.lines)));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn every_signature_fits_a_real_history() {
    let seen = BTreeSet::from_iter(broken().flat_map(|real| faults(&real.judgement.violations)).flatten());
    assert_eq!(Vec::from_iter(fault_ids().filter(|id| !seen.contains(id))), [""; 0]);
}

#[test]
fn without_its_signature_a_violation_gets_no_other_fault() {
    let mut wrong = Vec::new();
    for Real { name, history, judgement, .. } in broken() {
        let (trace, before) = (Trace::of(history), faults(&judgement.violations));
        for removed in BTreeSet::from_iter(before.iter().flatten()) {
            let mut violations = judgement.violations.clone();
            let rest = Vec::from_iter(signatures::all().filter(|own| own.fault != *removed));
            attribute_among(&mut violations, history, &trace, &rest);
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
