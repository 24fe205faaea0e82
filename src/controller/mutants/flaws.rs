//! Each mutant is the reference with one part swapped.

use k8s_openapi::api::core::v1::ConfigMap;
use kube::Api;
use kube::api::{DynamicObject, Patch, PatchParams};
use serde_json::{Value, json};

use crate::controller::conduct::{Started, operation, write};
use crate::controller::sight::{Member, Sight, lacks_kind};
use crate::controller::{Conduct, REFERENCE};
use crate::history::{Rule, StepSpec};
use crate::reference::{self, Plan, Standing, Step};

pub struct Mutant {
    pub conduct: Conduct,
    /// The fixture that is meant to catch it, and by which rule.
    pub hunter: &'static str,
    pub rule: Rule,
}

macro_rules! mutants {
    ($($name:literal, $hunter:literal, $rule:ident, {$($part:ident: $flaw:expr),+};)*) => {
        pub const MUTANTS: &[Mutant] = &[$(
            Mutant { conduct: Conduct { name: $name, $($part: $flaw,)+ ..REFERENCE }, hunter: $hunter, rule: Rule::$rule }
        ),*];
    };
}

mutants! {
    "skips-the-gate", "rollout/whole-step", Order, {plan: |sight| {
        let applications: Vec<_> = plan(sight).steps.into_iter().flat_map(|step| step.applications).collect();
        Plan { steps: vec![Step { limit: applications.len(), applications }], unmatched: Vec::new() }
    }};
    "one-healthy-is-enough", "rollout/whole-step", Order, {next: |plan, standing| {
        let is_done = |step: &Step| step.applications.iter().any(|name| standing(name) == Standing::Done);
        let excused = |name: &str| plan.steps.iter().any(|step| is_done(step) && step.applications.iter().any(|own| own == name));
        reference::next(plan, |name| if excused(name) { Standing::Done } else { standing(name) })
    }};
    "ignores-health", "rollout/in-order", Order, {standing: |sight, member| {
        done_if(member.view().sync == "Synced" && member.view().operation.is_none(), sight, member)
    }};
    "takes-degraded-for-done", "health/degraded", Order, {standing: |sight, member| {
        done_if(member.view().health == "Degraded", sight, member)
    }};
    "ignores-a-failed-hook", "hooks/post-sync-fails", Order, {standing: |sight, member| {
        let view = member.view();
        done_if(view.sync == "Synced" && view.health == "Healthy" && view.operation.is_none(), sight, member)
    }};
    "excuses-every-missing-kind", "health/missing-crd-not-skipped", Order, {standing: |sight, member| {
        done_if(member.view().state.iter().flat_map(|state| &state.results).any(lacks_kind), sight, member)
    }};
    "excuses-every-surplus", "prune/surplus-holds", Order, {standing: |sight, member| {
        let is_applied = sight.attempt(member).is_some() && member.view().operation.is_none();
        done_if(is_applied && sight.excuses().differs_only_in_surplus(&member.course), sight, member)
    }};
    "excuses-nothing", "health/missing-crd", Progress, {standing: |sight, member| match sight.standing(member) {
        Standing::Done if member.view().sync != "Synced" => Standing::InFlight,
        standing => standing,
    }};
    "ignores-drift", "change/drift", Progress, {standing: |sight, member| {
        done_if(sight.standing(member) == Standing::Wanting && sight.attempt(member).is_some(), sight, member)
    }};
    "max-update-off-by-one", "limits/number", MaxUpdate, {plan: |sight| with_limits(sight, |step, _| step.limit + 1)};
    "max-update-one-short", "limits/number", Progress, {plan: |sight| with_limits(sight, |step, _| step.limit.saturating_sub(1))};
    "rounds-percentages-up", "limits/percentage", MaxUpdate, {plan: |sight| with_limits(sight, |step, spec| {
        let percent = spec.max_update.as_ref().and_then(|text| text.strip_suffix('%')?.parse::<usize>().ok());
        percent.map_or(step.limit, |percent| (step.applications.len() * percent).div_ceil(100))
    })};
    "opens-manual-gates", "limits/manual-gate", MaxUpdate, {plan: |sight| with_limits(sight, |step, _| step.limit.max(1))};
    "ors-expressions", "selectors/several-expressions", Order, {plan: |sight| with_steps(sight, |spec| {
        let alone = |expression: &_| StepSpec { match_expressions: vec![Clone::clone(expression)], max_update: None };
        spec.match_expressions.iter().map(alone).collect()
    })};
    "not-in-needs-the-label", "selectors/not-in", Order, {plan: |sight| {
        let labelled = sight.members.iter().map(Member::view).filter(|view| view.labels.contains_key("tier"));
        Plan::new(&sight.steps, labelled)
    }};
    "last-step-wins", "selectors/two-steps", Order, {plan: |sight| {
        let reversed: Vec<_> = sight.steps.iter().rev().cloned().collect();
        let mut plan = Plan::new(&reversed, sight.members.iter().map(Member::view));
        plan.steps.reverse();
        plan
    }};
    "stops-at-an-empty-step", "selectors/empty-step", Progress, {plan: |sight| {
        let steps = plan(sight).steps.into_iter().take_while(|step| !step.applications.is_empty()).collect();
        Plan { steps, unmatched: Vec::new() }
    }};
    "syncs-unmatched-applications", "selectors/unmatched", Unmatched, {plan: |sight| {
        let everything: Vec<_> = sight.steps.iter().cloned().chain([StepSpec::default()]).collect();
        Plan::new(&everything, sight.members.iter().map(Member::view))
    }};
    "trusts-an-old-comparison", "revision/later-step-refreshed-first", Order, {is_stale: |_, _| false};
    "does-not-pin-the-revision", "revision/commit-after-operation", Order, {start: |api, sight, member| {
        write(api, member, patched(operation(sight, member), &json!({"sync": {"revision": null}})))
    }};
    "sticks-on-an-old-revision", "change/third-rollout", Progress, {start: |api, sight, member| {
        let last = member.view().state.as_ref().map_or(&member.view().compared, |state| &state.revision);
        write(api, member, patched(operation(sight, member), &json!({"sync": {"revision": last.commits.first()}})))
    }};
    "always-prunes", "prune/surplus-holds", Expect, {start: |api, sight, member| {
        write(api, member, patched(operation(sight, member), &json!({"sync": {"prune": true}})))
    }};
    "poses-as-a-person", "windows/manual-sync", Window, {standing: unbarred, start: |api, sight, member| {
        write(api, member, patched(operation(sight, member), &json!({"initiatedBy": {"automated": false}})))
    }};
    "writes-past-a-window", "windows/deny", Window, {standing: unbarred, start: apply_config_maps};
}

fn plan(sight: &Sight) -> Plan {
    (REFERENCE.plan)(sight)
}

fn done_if(is_done: bool, sight: &Sight, member: &Member) -> Standing {
    if is_done { Standing::Done } else { sight.standing(member) }
}

fn unbarred(sight: &Sight, member: &Member) -> Standing {
    match sight.standing(member) {
        Standing::Barred if member.view().sync == "OutOfSync" => Standing::Wanting,
        standing => standing,
    }
}

fn with_limits(sight: &Sight, limit: fn(&Step, &StepSpec) -> usize) -> Plan {
    let mut plan = plan(sight);
    plan.steps.iter_mut().zip(&sight.steps).for_each(|(step, spec)| step.limit = limit(step, spec));
    plan
}

/// Each step takes what any of its `parts` selects.
fn with_steps(sight: &Sight, parts: fn(&StepSpec) -> Vec<StepSpec>) -> Plan {
    let mut left: Vec<_> = sight.members.iter().map(Member::view).collect();
    let step = |spec: &StepSpec| {
        let applications: Vec<_> = Plan::new(&parts(spec), left.clone())
            .steps
            .into_iter()
            .flat_map(|step| step.applications)
            .collect();
        left.retain(|view| !applications.contains(&view.name));
        Step { limit: applications.len(), applications }
    };
    Plan { steps: sight.steps.iter().map(step).collect(), unmatched: Vec::new() }
}

fn patched(mut operation: Value, patch: &Value) -> Value {
    json_patch::merge(&mut operation, patch);
    operation
}

/// Writes to the cluster itself before it asks Argo CD, so no window is consulted.
fn apply_config_maps<'a>(api: &'a Api<DynamicObject>, sight: &'a Sight, member: &'a Member) -> Started<'a> {
    let view = member.view();
    let maps: Api<ConfigMap> = Api::namespaced(api.clone().into_client(), &view.namespace);
    let sync = write(api, member, operation(sight, member));
    // With the window open, a write that belongs to no sync would only make the result inconclusive.
    let is_shut = sight.standing(member) == Standing::Barred;
    Box::pin(async move {
        for name in view.resources.iter().filter(|_| is_shut).map(|resource| resource.key.name()) {
            let map = json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name}, "data": {"version": view.compared.commits.first()}});
            maps.patch(name, &PatchParams::apply("mutant").force(), &Patch::Apply(map)).await?;
        }
        sync.await
    })
}
