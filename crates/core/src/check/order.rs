//! `order`: no application gets a change before every earlier step has been done with it.

use std::collections::HashMap;

use super::findings::Findings;
use super::rollout_syncs::RolloutSyncs;
use super::violation::{PROGRESSIVE_SYNCS, Promise, seconds};
use crate::history::{Basis, Rule};
use crate::reference::Step;
use crate::trace::{ApplicationHistory, ChangeNumber, Generation, Seen, Trace};

const IN_ORDER: Promise = Promise {
    id: "steps-in-order",
    rule: Rule::Order,
    basis: Basis::Documented,
    source: PROGRESSIVE_SYNCS,
    should: "A step starts on a change only when every application of the earlier steps is healthy with it.",
};

/// Of the earlier steps' applications, the last to be done with a change, or one that never was.
#[derive(Clone, Copy)]
struct Slowest<'a> {
    app: &'a ApplicationHistory,
    step: usize,
    done: Option<Seen>,
}

pub fn check(rollout_syncs: &RolloutSyncs, findings: &mut Findings) {
    let trace = rollout_syncs.trace;
    let mut slowest_ones = HashMap::new();
    for (app, apply) in &rollout_syncs.applies {
        let (write, sync_result) = (apply.applied.write, apply.applied.sync_result);
        let Some(place) = rollout_syncs.place(app, apply.operation) else { continue };
        let Some((step, change)) = place.step.zip(trace.change_of(app, sync_result)) else { continue };
        let before = slowest_ones
            .entry((place.period, place.set, step, change))
            .or_insert_with(|| slowest(trace, &place.plan.steps[..step], change));
        let Some(before) = before else { continue };
        // The two events come from different watches, so only their resource versions say which was first.
        let violation = before.done.is_none_or(|done| done.rv > write.rv).then(|| {
            let when = before.done.map_or_else(
                || "never was done with it".to_owned(),
                |done| format!("was done with it only at {}", seconds(done.at.t)),
            );
            let message = format!(
                "{} (step {}) applied {} at {}, but {} (step {}) {when}",
                trace.name_of(app),
                step + 1,
                trace.label_of(app, sync_result.generation),
                seconds(write.at.t),
                trace.name_of(before.app),
                before.step + 1,
            );
            IN_ORDER.broken(
                Some(trace.name_of(app)),
                message,
                &[apply.operation.at, write.at, sync_result.at],
            )
        });
        findings.judge(Rule::Order, violation);
    }
}

fn slowest<'a>(trace: &'a Trace, steps: &[Step], change: ChangeNumber) -> Option<Slowest<'a>> {
    let members = steps
        .iter()
        .enumerate()
        .flat_map(|(index, step)| step.applications.iter().map(move |name| (index, name)));
    let concerned = members.filter_map(|(step, name)| {
        let app = trace.applications.get(name)?;
        let generation = app.generations.generation_for(change);
        (generation > 0).then(|| Slowest {
            app,
            step,
            done: app.done_with(generation_needed(trace, app, generation)),
        })
    });
    concerned.min_by_key(|slowest| slowest.done.map(|done| std::cmp::Reverse(done.rv)))
}

/// If an application applied neither a change nor its revert, it need only be done with the generation before them.
fn generation_needed(trace: &Trace, app: &ApplicationHistory, generation: Generation) -> Generation {
    let Some(alike) = (1..generation).rfind(|earlier| app.generations.are_alike(*earlier, generation)) else {
        return generation;
    };
    let syncs =
        app.operations.iter().filter(|operation| (alike + 1..=generation).contains(&operation.attempted()));
    if syncs.flat_map(|operation| operation.applied_writes(&trace.objects)).next().is_some() {
        return generation;
    }
    generation_needed(trace, app, alike)
}
