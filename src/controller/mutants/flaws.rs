//! Each mutant is the reference with one part swapped.

use k8s_openapi::api::core::v1::ConfigMap;
use kube::Api;
use kube::api::{DynamicObject, Patch, PatchParams};
use rollcheck_core::history::{Health, Rule, StepSpec, SyncStatus};
use rollcheck_core::reference::{self, Plan, RolloutState, Step};
use serde_json::{Value, json};

use crate::controller::behaviour::{Started, operation, write};
use crate::controller::observed::{Member, ObservedSet, lacks_kind};
use crate::controller::{Behaviour, REFERENCE};

pub struct Mutant {
    pub behaviour: Behaviour,
    /// The fixture that is meant to catch it, and by which rule.
    pub hunter: &'static str,
    pub rule: Rule,
}

macro_rules! mutants {
    ($($name:literal, $hunter:literal, $rule:ident, {$($part:ident: $flaw:expr),+};)*) => {
        pub const MUTANTS: &[Mutant] = &[$(
            Mutant { behaviour: Behaviour { name: $name, $($part: $flaw,)+ ..REFERENCE }, hunter: $hunter, rule: Rule::$rule }
        ),*];
    };
}

mutants! {
    "skips-the-gate", "rollout/whole-step", Order, {plan: |observed| {
        let applications: Vec<_> = plan(observed).steps.into_iter().flat_map(|step| step.applications).collect();
        Plan { steps: vec![Step { limit: applications.len(), applications }], unmatched: Vec::new() }
    }};
    "one-healthy-is-enough", "rollout/whole-step", Order, {next: |plan, rollout_state| {
        let is_done = |step: &Step| step.applications.iter().any(|name| rollout_state(name) == RolloutState::Done);
        let excused = |name: &str| plan.steps.iter().any(|step| is_done(step) && step.applications.iter().any(|member| member == name));
        reference::next(plan, |name| if excused(name) { RolloutState::Done } else { rollout_state(name) })
    }};
    "ignores-health", "rollout/in-order", Order, {rollout_state: |observed, member| {
        done_if(member.view().sync == SyncStatus::Synced && member.view().operation.is_none(), observed, member)
    }};
    "takes-degraded-for-done", "health/degraded", Order, {rollout_state: |observed, member| {
        done_if(member.view().health == Health::Degraded, observed, member)
    }};
    "ignores-a-failed-hook", "hooks/post-sync-fails", Order, {rollout_state: |observed, member| {
        let view = member.view();
        done_if(view.sync == SyncStatus::Synced && view.health == Health::Healthy && view.operation.is_none(), observed, member)
    }};
    "excuses-every-missing-kind", "health/missing-crd-not-skipped", Order, {rollout_state: |observed, member| {
        done_if(member.view().results().iter().any(lacks_kind), observed, member)
    }};
    "excuses-every-surplus", "prune/surplus-holds", Order, {rollout_state: |observed, member| {
        let is_applied = observed.attempt(member).is_some() && member.view().operation.is_none();
        done_if(is_applied && observed.excuses().differences(&member.app) != reference::Differences::Other, observed, member)
    }};
    "excuses-nothing", "health/missing-crd", Progress, {rollout_state: |observed, member| match observed.rollout_state(member) {
        RolloutState::Done if member.view().sync != SyncStatus::Synced => RolloutState::InFlight,
        rollout_state => rollout_state,
    }};
    "wakes-only-when-refreshed", "rollout/in-order", Progress, {wakes: false};
    "ignores-drift", "change/drift", Progress, {rollout_state: |observed, member| {
        done_if(observed.rollout_state(member) == RolloutState::NeedsResync, observed, member)
    }};
    "ignores-the-template", "change/template-only", Progress, {rollout_state: |observed, member| {
        let view = member.view();
        let last = view.state.as_ref().map(|state| &state.revision);
        done_if(last.is_some_and(|last| last.commits == view.compared.commits && last.spec != view.spec), observed, member)
    }};
    "max-update-off-by-one", "limits/number", MaxUpdate, {plan: |observed| with_limits(observed, |step, _| step.limit + 1)};
    "max-update-one-short", "limits/number", Progress, {plan: |observed| with_limits(observed, |step, _| step.limit.saturating_sub(1))};
    "rounds-percentages-up", "limits/percentage", MaxUpdate, {plan: |observed| with_limits(observed, |step, spec| {
        percent(spec).map_or(step.limit, |percent| (step.applications.len() * percent).div_ceil(100))
    })};
    "percentage-of-the-whole-set", "limits/percentage-of-a-later-step", MaxUpdate, {plan: |observed| with_limits(observed, |step, spec| {
        percent(spec).map_or(step.limit, |percent| observed.members.len() * percent / 100)
    })};
    "opens-manual-gates", "limits/manual-gate", MaxUpdate, {plan: |observed| with_limits(observed, |step, _| step.limit.max(1))};
    "ors-expressions", "selectors/several-expressions", Order, {plan: |observed| with_steps(observed, |spec| {
        let alone = |expression: &_| StepSpec { match_expressions: vec![Clone::clone(expression)], max_update: None };
        spec.match_expressions.iter().map(alone).collect()
    })};
    "not-in-needs-the-label", "selectors/not-in", Order, {plan: |observed| {
        let labelled = observed.members.iter().map(Member::view).filter(|view| view.labels.contains_key("tier"));
        Plan::new(&observed.steps, labelled)
    }};
    "last-step-wins", "selectors/two-steps", Order, {plan: |observed| {
        let reversed: Vec<_> = observed.steps.iter().rev().cloned().collect();
        let mut plan = Plan::new(&reversed, observed.members.iter().map(Member::view));
        plan.steps.reverse();
        plan
    }};
    "stops-at-an-empty-step", "selectors/empty-step", Progress, {plan: |observed| {
        let steps = plan(observed).steps.into_iter().take_while(|step| !step.applications.is_empty()).collect();
        Plan { steps, unmatched: Vec::new() }
    }};
    "syncs-unmatched-applications", "selectors/unmatched", Unmatched, {plan: |observed| {
        let everything: Vec<_> = observed.steps.iter().cloned().chain([StepSpec::default()]).collect();
        Plan::new(&everything, observed.members.iter().map(Member::view))
    }};
    "trusts-an-old-comparison", "revision/later-step-refreshed-first", Order, {is_stale: |_, _| false};
    "does-not-pin-the-revision", "revision/commit-after-operation", Order, {start: |api, observed, member| {
        write(api, member, patched(operation(observed, member), &json!({"sync": {"revision": null}})))
    }};
    "sticks-on-an-old-revision", "change/third-rollout", Loop, {start: |api, observed, member| {
        let last = member.view().state.as_ref().map_or(&member.view().compared, |state| &state.revision);
        write(api, member, patched(operation(observed, member), &json!({"sync": {"revision": last.commits.first()}})))
    }};
    "always-prunes", "prune/surplus-holds", Expect, {start: |api, observed, member| {
        write(api, member, patched(operation(observed, member), &json!({"sync": {"prune": true}})))
    }};
    "poses-as-a-person", "windows/manual-sync", Window, {rollout_state: unblocked, start: |api, observed, member| {
        write(api, member, patched(operation(observed, member), &json!({"initiatedBy": {"automated": false}})))
    }};
    "writes-past-a-window", "windows/deny", Window, {rollout_state: unblocked, start: apply_config_maps};
}

fn plan(observed: &ObservedSet) -> Plan {
    (REFERENCE.plan)(observed)
}

fn done_if(is_done: bool, observed: &ObservedSet, member: &Member) -> RolloutState {
    if is_done { RolloutState::Done } else { observed.rollout_state(member) }
}

fn unblocked(observed: &ObservedSet, member: &Member) -> RolloutState {
    match observed.rollout_state(member) {
        RolloutState::Blocked if member.view().sync == SyncStatus::OutOfSync => RolloutState::NeedsSync,
        rollout_state => rollout_state,
    }
}

fn percent(spec: &StepSpec) -> Option<usize> {
    spec.max_update.as_ref()?.strip_suffix('%')?.parse().ok()
}

fn with_limits(observed: &ObservedSet, limit: impl Fn(&Step, &StepSpec) -> usize) -> Plan {
    let mut plan = plan(observed);
    plan.steps.iter_mut().zip(&observed.steps).for_each(|(step, spec)| step.limit = limit(step, spec));
    plan
}

/// Each step takes what any of its `parts` selects.
fn with_steps(observed: &ObservedSet, parts: fn(&StepSpec) -> Vec<StepSpec>) -> Plan {
    let mut left: Vec<_> = observed.members.iter().map(Member::view).collect();
    let step = |spec: &StepSpec| {
        let applications: Vec<_> = Plan::new(&parts(spec), left.clone())
            .steps
            .into_iter()
            .flat_map(|step| step.applications)
            .collect();
        left.retain(|view| !applications.contains(&view.name));
        Step { limit: applications.len(), applications }
    };
    Plan { steps: observed.steps.iter().map(step).collect(), unmatched: Vec::new() }
}

fn patched(mut operation: Value, patch: &Value) -> Value {
    json_patch::merge(&mut operation, patch);
    operation
}

/// Writes to the cluster itself before it asks Argo CD, so no window is consulted.
fn apply_config_maps<'a>(
    api: &'a Api<DynamicObject>,
    observed: &'a ObservedSet,
    member: &'a Member,
) -> Started<'a> {
    let view = member.view();
    let maps: Api<ConfigMap> = Api::namespaced(api.clone().into_client(), &view.namespace);
    let sync = write(api, member, operation(observed, member));
    // With the window open, a write that belongs to no sync would only make the result inconclusive.
    let is_shut = observed.rollout_state(member) == RolloutState::Blocked;
    Box::pin(async move {
        for name in view.resources.iter().filter(|_| is_shut).map(|resource| resource.key.name()) {
            let map = json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name}, "data": {"version": view.compared.commits.first()}});
            maps.patch(name, &PatchParams::apply("mutant").force(), &Patch::Apply(map)).await?;
        }
        sync.await
    })
}
