//! The registered faults of an Argo CD version that a set can run into.

use rollcheck_core::history::{Marks, SyncPhase};
use serde_json::Value;

use super::selection::is_in_several_steps;
use crate::contents::{marks, title};
use crate::{Code, Finding, Member, SetPlan, Settings, Standards};
use rollcheck_scenario::register::{Fault, Need};

pub fn known_faults(set: &SetPlan, standards: &Standards) -> Vec<Finding> {
    let own = standards.register.faults.iter().filter(|fault| !is_common(fault) && is_exposed(set, fault));
    own.filter_map(|fault| warning(set, fault, standards)).collect()
}

/// One line for the faults that any rollout can run into.
pub fn common(sets: &[&SetPlan], standards: &Standards) -> Option<Finding> {
    let is_met = |fault: &&Fault| {
        is_common(fault)
            && sets.iter().any(|set| is_exposed(set, fault) && warning(set, fault, standards).is_some())
    };
    let ids = Vec::from_iter(standards.register.faults.iter().filter(is_met).map(|fault| fault.id.as_str()));
    let place =
        sets.iter().find(|set| !set.specs.is_empty() && !ids.is_empty())?.manifest.place("/spec/strategy");
    let message = format!("any such rollout can run into these faults of Argo CD: {}", ids.join(", "));
    Some(place.finding(Code::CommonFaults, message, "`rollcheck known ID` explains each"))
}

pub fn waves(parent: &SetPlan, settings: &Settings, standards: &Standards) -> Option<Finding> {
    let is_unchecked = parent.steps.len() > 1
        && settings.health_check(rollcheck_core::argocd::GROUP, "Application").is_none();
    let fault = standards.register.get("waves-ignore-child-health").filter(|_| is_unchecked)?;
    let message = format!(
        "the waves of {} do not wait for its children to be healthy, since the input's settings have no health check for Applications",
        parent.name()
    );
    let fixture = fault.fixtures().first().map(|own| (*own).to_owned());
    Some(Finding {
        fixture,
        fault: Some(fault.id.clone()),
        ..parent.place("").finding(Code::KnownFault, message, fault.advice())
    })
}

fn is_common(fault: &Fault) -> bool {
    fault.exposure.needs.iter().all(|need| matches!(need, Need::Rolling | Need::TwoSteps | Need::ThreeSteps))
}

pub fn is_exposed(set: &SetPlan, fault: &Fault) -> bool {
    !fault.exposure.needs.is_empty() && fault.exposure.needs.iter().all(|need| has(set, *need))
}

/// The first resource that has what `need` asks for, and that a later step waits for.
fn resource(set: &SetPlan, need: Need) -> Option<String> {
    let fits = |marks: Marks| match need {
        Need::SkipsMissingKinds => marks.has("SkipDryRunOnMissingResource=true"),
        Need::KeepsResources => marks.has("Prune=false") && !marks.has("IgnoreExtraneous"),
        Need::PostSyncHook => marks.hook.is_some() && marks.phases().contains(&SyncPhase::PostSync),
        _ => false,
    };
    let last = set.steps.iter().rfind(|step| !step.applications.is_empty())?;
    let last = std::collections::HashSet::<&String>::from_iter(&last.applications);
    set.members().filter(|own| !last.contains(&own.view.name)).find_map(|member| {
        let object = member.contents.objects().iter().find(|object| fits(marks(object)))?;
        Some(format!("{} of {}", title(object), member.view.name))
    })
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
    let through = fault
        .exposure
        .needs
        .iter()
        .find_map(|need| resource(set, *need))
        .map(|own| format!(", here through {own}"))
        .unwrap_or_default();
    let message = format!(
        "on Argo CD {}: {}{through}; the fixture {fixture} shows it, and `rollcheck known {}` explains it",
        versions.join(" and "),
        fault.title,
        fault.id
    );
    let finding = set.manifest.place("/spec/strategy").finding(Code::KnownFault, message, fault.advice());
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
        Need::SkipsMissingKinds => {
            has_option("SkipDryRunOnMissingResource=true") || resource(set, need).is_some()
        }
        Need::PostSyncHook => resource(set, need).is_some(),
        Need::KeepsResources => has_option("Prune=false") || resource(set, need).is_some(),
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
