//! `order`: no application gets a change before every earlier step has been done with it.

use std::collections::HashMap;

use super::findings::Findings;
use super::rolled::Rolled;
use super::violation::{PROGRESSIVE_SYNCS, Promise, seconds};
use crate::history::{Basis, Rule};
use crate::reference::Step;
use crate::trace::{ChangeNumber, Course, Level, Sighting, Trace};

const IN_ORDER: Promise = Promise {
    rule: Rule::Order,
    basis: Basis::Documented,
    source: PROGRESSIVE_SYNCS,
    should: "A step starts on a change only when every application of the earlier steps is healthy with it.",
};

/// The application of some steps that was the last to be done with a change.
#[derive(Clone, Copy)]
struct Laggard<'a> {
    course: &'a Course,
    step: usize,
    done: Option<Sighting>,
}

pub fn check(rolled: &Rolled, findings: &mut Findings) {
    let trace = rolled.trace;
    let mut laggards = HashMap::new();
    for (course, apply) in &rolled.applies {
        let (write, listing) = (apply.landing.write, apply.landing.listing);
        let Some(place) = rolled.place(course, apply.operation) else { continue };
        let Some((step, change)) = place.step.zip(trace.change_of(course, listing)) else { continue };
        let before = laggards
            .entry((place.period, place.set, step, change))
            .or_insert_with(|| laggard(trace, &place.plan.steps[..step], change));
        let Some(before) = before else { continue };
        // The two events come from different watches, so only their resource versions say which was first.
        let violation = before.done.is_none_or(|done| done.rv > write.rv).then(|| {
            let when = before.done.map_or_else(
                || "never was done with it".to_owned(),
                |done| format!("was done with it only at {}", seconds(done.at.t)),
            );
            let message = format!(
                "{} (step {}) applied {} at {}, but {} (step {}) {when}",
                trace.name_of(course),
                step + 1,
                trace.label_of(course, listing.level),
                seconds(write.at.t),
                trace.name_of(before.course),
                before.step + 1,
            );
            IN_ORDER.broken(Some(trace.name_of(course)), message, &[apply.operation.at, write.at, listing.at])
        });
        findings.judge(Rule::Order, violation);
    }
}

fn laggard<'a>(trace: &'a Trace, steps: &[Step], change: ChangeNumber) -> Option<Laggard<'a>> {
    let members = steps
        .iter()
        .enumerate()
        .flat_map(|(index, step)| step.applications.iter().map(move |name| (index, name)));
    let concerned = members.filter_map(|(step, name)| {
        let course = trace.applications.get(name)?;
        let level = course.touches.level_for(change);
        (level > 0).then(|| Laggard {
            course,
            step,
            done: course.done_with(level_needed(trace, course, level)),
        })
    });
    concerned.min_by_key(|laggard| laggard.done.map(|done| std::cmp::Reverse(done.rv)))
}

/// An application that skipped both a change and its revert has had what it needs since before them.
fn level_needed(trace: &Trace, course: &Course, level: Level) -> Level {
    let Some(alike) = (1..level).rfind(|earlier| course.touches.are_alike(*earlier, level)) else {
        return level;
    };
    let syncs =
        course.operations.iter().filter(|operation| (alike + 1..=level).contains(&operation.attempted()));
    if syncs.flat_map(|operation| operation.landings(&trace.objects)).next().is_some() {
        return level;
    }
    level_needed(trace, course, alike)
}
