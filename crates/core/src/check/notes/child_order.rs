//! Children that took a change out of their waves' order. A parent's waves order only its own writes, so a child that
//! syncs by itself waits for no other.

use std::collections::BTreeSet;

use crate::check::Violation;
use crate::history::{Key, Rule};
use crate::trace::{ApplicationHistory, Apply, Trace};

/// An application that a parent declares, or that one of the parent's sets generates.
struct Child<'a> {
    app: &'a ApplicationHistory,
    /// The parent's resource that it has its wave from.
    resource: &'a Key,
}

pub fn of(trace: &Trace, violations: &[Violation]) -> Vec<String> {
    let has_broken_waves = |parent: &ApplicationHistory| {
        let is_its = |violation: &Violation| violation.application.as_deref() == Some(trace.name_of(parent));
        violations.iter().any(|violation| violation.rule == Rule::Waves && is_its(violation))
    };
    let mut notes = Vec::new();
    for parent in trace.applications.values().filter(|parent| !has_broken_waves(parent)) {
        let children = children(trace, parent);
        let writes = children.iter().flat_map(|child| trace.objects.writes(child.resource));
        if BTreeSet::from_iter(writes.map(|write| write.marks.wave)).len() < 2 {
            continue;
        }
        for child in &children {
            let applies = child.app.applies(&trace.objects);
            let mut unasked = applies.iter().filter(|apply| !apply.operation.is_by_person());
            notes.extend(unasked.find_map(|apply| {
                children.iter().find_map(|other| overtaking(trace, parent, child, apply, other))
            }));
        }
    }
    notes
}

fn children<'a>(trace: &'a Trace, parent: &'a ApplicationHistory) -> Vec<Child<'a>> {
    let mut children = Vec::new();
    for resource in &parent.keys {
        if resource.is_argocd("Application") {
            let app = trace.applications.get(resource.name()).filter(|app| !std::ptr::eq(*app, parent));
            children.extend(app.map(|app| Child { app, resource }));
        } else if resource.is_argocd("ApplicationSet") {
            let members =
                trace.applications.values().filter(|app| app.view.set.as_deref() == Some(resource.name()));
            children.extend(members.map(|app| Child { app, resource }));
        }
    }
    children
}

/// A note if `other` is in an earlier wave, is touched by the change that `child` applied, and was not done with it.
fn overtaking(
    trace: &Trace,
    parent: &ApplicationHistory,
    child: &Child,
    apply: &Apply,
    other: &Child,
) -> Option<String> {
    let write = apply.applied.write;
    let wave = |child: &Child| {
        let last = trace.objects.writes_between(child.resource, 0, write.rv).last();
        last.filter(|last| !last.deletes).map(|last| last.marks.wave)
    };
    let (late, early) = wave(child).zip(wave(other)).filter(|(late, early)| late > early)?;
    let change = trace.change_of(child.app, apply.applied.sync_result)?;
    let due = other.app.generations.generation_for(change);
    let is_behind = other.app.generations.change_at(due) == Some(change)
        && other.app.done_with(due).is_none_or(|done| done.rv > write.rv);
    is_behind.then(|| {
        format!(
            "{} (wave {late} of {}) applied {} before {} (wave {early}) was done with it.",
            trace.name_of(child.app),
            trace.name_of(parent),
            trace.changes[change].label,
            trace.name_of(other.app),
        )
    })
}
