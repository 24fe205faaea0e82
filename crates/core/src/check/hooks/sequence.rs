//! Whether a sync wrote its objects phase by phase and wave by wave, each when all before it had finished.

use std::collections::{HashMap, HashSet};

use crate::check::Violation;
use crate::check::findings::Findings;
use crate::check::violation::{Promise, SYNC_WAVES, seconds};
use crate::history::{Basis, Key, Marks, ResultCode, Rule, SyncPhase};
use crate::trace::{ApplicationHistory, AppliedWrite, Operation, Trace};

pub const IN_PHASES: Promise = Promise {
    id: "phases-in-order",
    rule: Rule::Hooks,
    basis: Basis::Documented,
    source: SYNC_WAVES,
    should: "A phase or a wave begins only when the hooks before it have succeeded, \
             and the resources before it are healthy.",
};

pub const IN_WAVES: Promise = Promise {
    id: "waves-in-order",
    rule: Rule::Waves,
    should: "A wave begins only when the resources of the earlier waves are applied and healthy.",
    ..IN_PHASES
};

const STOPS: Promise = Promise {
    id: "failure-stops-waves",
    should: "Once a resource has failed to apply, the sync applies no later wave.",
    ..IN_WAVES
};

const SKIPS: Promise = Promise {
    id: "skips-skip-hooks",
    should: "A sync does not apply a manifest whose hook is Skip.",
    ..IN_PHASES
};

pub const ONCE: Promise = Promise {
    id: "once-in-an-attempt",
    basis: Basis::Intent,
    should: "One attempt at a sync runs a hook, or replaces a resource, once.",
    ..IN_PHASES
};

/// An object's first write in one attempt of a sync.
struct Task<'a> {
    applied: AppliedWrite<'a>,
    place: (SyncPhase, i64),
    /// The resource version from which later waves could begin.
    ready_rv: u64,
}

pub fn check(trace: &Trace, app: &ApplicationHistory, operation: &Operation, findings: &mut Findings) {
    let name = trace.name_of(app);
    let mut writes = operation.listed_writes(&trace.objects);
    writes.retain(|applied| !applied.write.deletes);
    for applied in writes.iter().filter(|applied| applied.write.marks.hook.as_deref() == Some("Skip")) {
        let message = format!(
            "{name} applied {} at {}, though it is marked Skip",
            applied.key,
            seconds(applied.write.at.t)
        );
        findings.judge(Rule::Hooks, Some(SKIPS.broken(Some(name), message, &[applied.write.at])));
    }
    let attempt = |applied: &AppliedWrite| operation.attempt_at(applied.write.rv);
    for writes in writes.chunk_by(|one, other| attempt(one) == attempt(other)) {
        findings.violations.extend(run_twice(trace, name, writes));
        let mut seen = HashSet::new();
        let firsts = writes.iter().filter(|applied| seen.insert(applied.key));
        let mut tasks = Vec::from_iter(firsts.filter_map(|applied| task(trace, *applied)));
        tasks.sort_by_key(|task| task.place);
        findings.violations.extend(tasks.iter().find_map(|task| after_refusal(name, task)));
        let mut slowest: Option<&Task> = None;
        for wave in tasks.chunk_by(|one, other| one.place == other.place) {
            if let Some((before, first)) = slowest.zip(wave.iter().min_by_key(|task| task.applied.write.rv)) {
                let has_hook = [before, first].iter().any(|task| task.applied.write.marks.hook.is_some());
                let promise = if has_hook { IN_PHASES } else { IN_WAVES };
                let (write, other) = (first.applied.write, before.applied.write);
                let violation = (before.ready_rv > write.rv).then(|| {
                    let state =
                        if other.rv > write.rv && before.ready_rv == other.rv { "applied" } else { "ready" };
                    let message = format!(
                        "{name} applied {first} at {}, before {before} was {state}",
                        seconds(write.at.t)
                    );
                    promise.broken(Some(name), message, &[other.at, write.at])
                });
                findings.judge(promise.rule, violation);
            }
            slowest = slowest.into_iter().chain(wave).max_by_key(|task| task.ready_rv);
        }
    }
}

fn run_twice(trace: &Trace, name: &str, writes: &[AppliedWrite]) -> Option<Violation> {
    let once = writes.iter().filter(|applied| applied.write.marks.phases().len() == 1);
    let mut firsts = HashMap::new();
    let (first, again) = once.map(|applied| (*firsts.entry(applied.key).or_insert(applied), applied)).find(
        |(first, applied)| {
            trace
                .objects
                .writes_between(applied.key, first.write.rv, applied.write.rv)
                .iter()
                .any(|write| write.deletes)
        },
    )?;
    let [one, other] = [first, again].map(|applied| seconds(applied.write.at.t));
    let message = format!("one sync of {name} created {} at {one}, and again at {other}", first.key);
    Some(ONCE.broken(Some(name), message, &[first.write.at, again.write.at]))
}

/// A refused resource has no write, so only the result that lists a later task shows it.
fn after_refusal(name: &str, task: &Task) -> Option<Violation> {
    let AppliedWrite { key, write, sync_result } = task.applied;
    sync_result.keys_with(ResultCode::Synced).find(|synced| *synced == key)?;
    let output = sync_result.output.as_ref()?;
    let is_earlier = |key: &&Key| {
        output.marks_of(key).and_then(|marks| place(key, marks)).is_some_and(|place| place < task.place)
    };
    let refused = sync_result.keys_with(ResultCode::SyncFailed).find(is_earlier)?;
    let message =
        format!("{name} applied {task} at {}, though {refused} had failed to apply", seconds(write.at.t));
    Some(STOPS.broken(Some(name), message, &[write.at, sync_result.at]))
}

/// `None` for an object whose place in the sync the history does not show for certain.
fn place(key: &Key, marks: &Marks) -> Option<(SyncPhase, i64)> {
    // Argo CD moves a namespace or a CRD ahead of what needs it, and `waves` has its own check of child applications.
    let is_movable =
        matches!(key.kind(), "Namespace" | "CustomResourceDefinition") || key.group() == crate::argocd::GROUP;
    let [phase] = marks.phases()[..] else { return None };
    (!is_movable && phase != SyncPhase::SyncFail).then_some((phase, marks.wave))
}

fn task<'a>(trace: &Trace, applied: AppliedWrite<'a>) -> Option<Task<'a>> {
    let (key, write) = (applied.key, applied.write);
    let life = trace.objects.life(key)?;
    let is_timed = key.is_always_watched(&trace.header.id) || life.writes.first()?.rv < write.rv;
    let is_ready_at_once = write.marks.ignores_health || trace.has_own_health_check(key);
    let ready_rv = match if is_ready_at_once { Some(write.rv) } else { life.ready_from(write.rv) } {
        // A watch that began late shows only that the object was ready by then.
        Some(rv) if rv == write.rv && !is_timed => 0,
        ready => ready.unwrap_or(u64::MAX),
    };
    Some(Task { applied, place: place(key, &write.marks)?, ready_rv })
}

impl std::fmt::Display for Task<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} ({:?}, wave {})", self.applied.key, self.place.0, self.place.1)
    }
}
