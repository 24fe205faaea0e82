//! What every fault must have, and the means for each fault's own tests.

use std::collections::{BTreeMap, BTreeSet};

pub use rstest::rstest;

pub use super::FaultId;
use super::Shows;
use crate::check::Judgement;
pub use crate::check::scene::*;
use crate::check::tests::real::REAL;
use crate::diagnose::attribute;
pub use crate::history::*;
use crate::trace::Trace;

/// The fault of the first violation.
pub fn fault(judgement: &Judgement) -> Option<&str> {
    judgement.violations[0].fault.as_deref()
}

/// Asserts that a recording shows the fault, and that its violations no longer get it once `edit` has taken one part
/// of the mechanism out of each event. The violations are kept as they were, so that none escapes by not occurring.
#[track_caller]
pub fn near_miss(fault: FaultId, recording: &str, mut edit: impl FnMut(&mut Event)) {
    let real = REAL.iter().find(|real| real.name == recording).unwrap();
    let is_named = |history: &History| {
        let mut violations = real.judgement.violations.clone();
        attribute(&mut violations, history, &Trace::of(history), &[fault]);
        violations.iter().any(|violation| violation.fault.is_some())
    };
    assert!(is_named(&real.history), "{recording} does not show {fault}");
    let mut edited = real.history.clone();
    edited.records.iter_mut().for_each(|(_, record)| edit(&mut record.event));
    assert!(!is_named(&edited), "the near miss is taken for {fault}");
}

/// Makes a function that applies an edit to each event of one kind.
macro_rules! edits {
    ($($name:ident: $kind:ident,)*) => {$(
        pub fn $name(mut edit: impl FnMut(&mut $kind)) -> impl FnMut(&mut Event) {
            move |event| if let Event::$kind(content) = event { edit(content) }
        }
    )*};
}
edits! { views: Application, objects: Object, sets: Set, projects: Project, }

pub fn renderings(mut edit: impl FnMut(&mut Rendering)) -> impl FnMut(&mut Event) {
    move |event| {
        if let Event::Rendered(rendering) = event {
            edit(rendering)
        }
    }
}

pub fn requests(mut edit: impl FnMut(&mut Request)) -> impl FnMut(&mut Event) {
    views(move |view| view.operation.iter_mut().for_each(&mut edit))
}

pub fn states(mut edit: impl FnMut(&mut OperationState)) -> impl FnMut(&mut Event) {
    views(move |view| view.state.iter_mut().for_each(&mut edit))
}

/// Edits the marks of live objects and of manifests alike.
pub fn marks(edit: impl Fn(&mut Marks)) -> impl FnMut(&mut Event) {
    move |event| match event {
        Event::Object(object) => edit(&mut object.marks),
        Event::Rendered(rendering) => {
            rendering.objects.iter_mut().for_each(|manifest| edit(&mut manifest.marks))
        }
        _ => {}
    }
}

pub fn claims(old: Claim, new: Claim) -> impl FnMut(&mut Event) {
    move |event| match event {
        Event::Claim { status: Some(claim), .. } if *claim == old => *claim = new.clone(),
        _ => {}
    }
}

pub fn edits_of_sets(new: Verb) -> impl FnMut(&mut Event) {
    move |event| match event {
        Event::Edit { key, verb, .. } if key.is_argocd("ApplicationSet") => *verb = new,
        _ => {}
    }
}

/// Objects of this kind stay, and an unrelated one goes in their place.
pub fn never_gone(kind: &'static str) -> impl FnMut(&mut Event) {
    move |event| match event {
        Event::Gone { key, .. } if key.kind() == kind => *key = config("unrelated"),
        _ => {}
    }
}

#[test]
fn each_fault_shows_in_a_recorded_history() {
    let violations = REAL.iter().flat_map(|real| &real.judgement.violations);
    let shown = BTreeSet::from_iter(violations.filter_map(|violation| violation.fault.clone()));
    assert_eq!(shown, FaultId::ALL.iter().map(FaultId::to_string).collect());
}

#[test]
fn each_fault_has_the_file_of_its_name_with_a_near_miss() {
    for fault in FaultId::ALL {
        let stem = fault.to_string().replace('-', "_");
        let text =
            std::fs::read_to_string(format!("{}/src/faults/{stem}.rs", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let has_scenes = text.contains(&format!("Some(\"{fault}\"))]")) && text.contains("None)]");
        assert!(text.contains("near_miss(") || has_scenes, "{fault} has no test of a near miss");
    }
}

#[test]
fn no_two_promises_share_an_id() {
    let mut sentences = BTreeMap::new();
    for violation in REAL.iter().flat_map(|real| &real.judgement.violations) {
        assert_eq!(violation.promise.is_none(), violation.rule == Rule::Expect);
        let Some(id) = &violation.promise else { continue };
        assert_eq!(*sentences.entry(id).or_insert(&violation.should), &violation.should, "{id}");
    }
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
