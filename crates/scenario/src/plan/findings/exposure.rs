//! The registered faults of an Argo CD version that a set can run into.

use serde_json::Value;

use super::selection::is_in_several_steps;
use crate::plan::{Code, Finding, Member, SetPlan, Standards};
use crate::register::{Fault, Need};

pub fn known_faults(set: &SetPlan, standards: &Standards) -> Vec<Finding> {
    let applies = |fault: &&Fault| {
        let needs = &fault.exposure.needs;
        !needs.is_empty() && needs.iter().all(|need| has(set, *need))
    };
    standards
        .register
        .faults
        .iter()
        .filter(applies)
        .filter_map(|fault| warning(set, fault, standards))
        .collect()
}

fn warning(set: &SetPlan, fault: &Fault, standards: &Standards) -> Option<Finding> {
    let shown = standards.versions.iter().filter_map(|version| {
        Some((
            version.to_string(),
            fault.expected_in(standards.expectations, version, fault.exposure.variant.as_deref())?,
        ))
    });
    let (versions, played): (Vec<_>, Vec<_>) = shown.unzip();
    let fixture = &played.first()?.fixture;
    let message = format!(
        "on Argo CD {}: {}; the fixture {fixture} shows it, and `rollcheck known {}` explains it",
        versions.join(" and "),
        fault.title,
        fault.id
    );
    let finding = set.manifest.place("/spec/strategy").warning(Code::KnownFault, message, fault.advice());
    Some(Finding { fixture: Some(fixture.clone()), fault: Some(fault.id.clone()), ..finding })
}

fn has(set: &SetPlan, need: Need) -> bool {
    let depth = set.steps.iter().filter(|step| !step.applications.is_empty()).count();
    let any = |holds: fn(&Member) -> bool| set.members().any(holds);
    let has_option =
        |option: &str| set.members().any(|member| member.view.sync_options.iter().any(|own| own == option));
    match need {
        Need::Rolling => depth > 0,
        Need::TwoSteps => depth > 1,
        Need::ThreeSteps => depth > 2,
        Need::InlineValues => any(has_inline_values),
        Need::SelfHeal => any(|own| policy(own)["automated"]["selfHeal"] == true),
        Need::Automated => any(|own| own.view.automated),
        Need::SkipsMissingKinds => has_option("SkipDryRunOnMissingResource=true"),
        Need::KeepsResources => has_option("Prune=false"),
        Need::OverlappingSteps => is_in_several_steps(set),
        Need::PercentageWithUnmatched => !set.unmatched.is_empty() && set.max_update(0).is_string(),
        Need::Limit => set.steps.iter().any(|step| (1..step.applications.len()).contains(&step.limit)),
        Need::NoSteps => set.strategy()["type"] == "RollingSync" && set.steps.is_empty(),
        Need::NoRetries => any(|own| policy(own)["retry"]["limit"] == 0),
        Need::ReverseDeletion => set.strategy()["deletionOrder"] == "Reverse",
        Need::Windows => any(|own| !own.windows.is_empty()),
    }
}

fn policy(member: &Member) -> &Value {
    &member.json["spec"]["syncPolicy"]
}

fn has_inline_values(member: &Member) -> bool {
    let is_inline = |source: &Value| {
        source["kustomize"].is_object()
            || ["values", "valuesObject", "parameters"].iter().any(|key| !source["helm"][key].is_null())
    };
    rollcheck_core::argocd::sources_of(&member.json["spec"]).iter().any(is_inline)
}
