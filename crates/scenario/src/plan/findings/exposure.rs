//! The known faults of an Argo CD version that a set can run into. Which version has which is in the expectations.

use serde_json::Value;

use super::selection::is_in_several_steps;
use crate::plan::{Code, Finding, Member, SetPlan, Standards};

pub struct Exposure {
    pub fixture: &'static str,
    /// Picks the fixture's variant that resembles the set, where that matters.
    variant: fn(&SetPlan) -> Option<&'static str>,
    applies: fn(&SetPlan) -> bool,
    fault: &'static str,
    fix: &'static str,
}

const UPGRADE: &str = "move to a version without it; `rollcheck known` has the table";

const fn exposure(
    fixture: &'static str,
    applies: fn(&SetPlan) -> bool,
    fault: &'static str,
    fix: &'static str,
) -> Exposure {
    Exposure { fixture, variant: |_| None, applies, fault, fix }
}

const fn by_automation(exposure: Exposure) -> Exposure {
    Exposure {
        variant: |set| Some(if any(set, |own| own.view.automated) { "automated" } else { "plain" }),
        ..exposure
    }
}

pub const EXPOSURES: [Exposure; 17] = [
    exposure(
        "revision/overtakes",
        |set| depth(set) > 1,
        "a commit that lands mid-rollout can reach a later step first",
        "let a rollout end before the next merge, or put a manual gate before prod",
    ),
    exposure(
        "revision/later-step-refreshed-first",
        |set| depth(set) > 1,
        "a later step that notices a commit first also syncs first",
        "put a manual gate before prod",
    ),
    exposure(
        "revision/changed-while-pending",
        |set| depth(set) > 0,
        "a commit that lands while a step is Pending can leave it Pending for good",
        UPGRADE,
    ),
    exposure(
        "change/skips-a-step",
        |set| depth(set) > 2,
        "a commit that leaves a middle step untouched lets the next start early",
        UPGRADE,
    ),
    exposure(
        "hooks/post-sync-fails",
        |set| depth(set) > 1,
        "a failed PostSync hook, if you have any, does not hold the next step",
        "do not count on a PostSync hook as a gate",
    ),
    exposure(
        "change/template-only",
        |set| depth(set) > 0 && any(set, has_inline_values),
        "a change to Helm or Kustomize values in the template is never rolled out",
        "keep such values in git",
    ),
    by_automation(exposure(
        "change/drift",
        |set| depth(set) > 0 && any(set, |own| policy(own)["automated"]["selfHeal"] == true),
        "drift is never repaired",
        "sync by hand after drift",
    )),
    exposure(
        "health/missing-crd",
        |set| depth(set) > 1 && has_option(set, "SkipDryRunOnMissingResource=true"),
        "a resource whose CRD is missing stalls the rollout",
        "install the CRD first",
    ),
    exposure(
        "prune/rollout-prune-false",
        |set| depth(set) > 1 && has_option(set, "Prune=false"),
        "a surplus resource with Prune=false stalls the rollout",
        "also mark it IgnoreExtraneous",
    ),
    exposure(
        "selectors/two-steps",
        is_in_several_steps,
        "an application that two steps select deadlocks the rollout",
        "narrow one of the steps",
    ),
    exposure(
        "limits/percentage-and-unmatched",
        |set| !set.unmatched.is_empty() && set.max_update(0).is_string(),
        "applications in no step count towards the first step's percentage",
        "put every application in a step",
    ),
    exposure(
        "limits/held-hook",
        |set| set.steps.iter().any(|step| (1..step.applications.len()).contains(&step.limit)),
        "more applications than maxUpdate can be in flight",
        UPGRADE,
    ),
    exposure(
        "rollout/no-steps",
        |set| set.strategy()["type"] == "RollingSync" && set.steps.is_empty(),
        "a RollingSync with no steps crashes the ApplicationSet controller",
        "add steps",
    ),
    by_automation(exposure(
        "rollout/retry-limit-zero",
        |set| depth(set) > 0 && any(set, |own| policy(own)["retry"]["limit"] == 0),
        "a failed sync is repeated without end despite `retry.limit: 0`",
        UPGRADE,
    )),
    exposure(
        "deletion/reverse",
        is_reversed,
        "deleting the set can delete an earlier step before a later one has gone",
        "delete the later steps' applications first",
    ),
    exposure(
        "deletion/reverse-elements-removed",
        is_reversed,
        "applications that a generator drops are deleted in no order",
        "remove them one step at a time",
    ),
    exposure(
        "windows/lifted-after-a-commit",
        |set| depth(set) > 0 && any(set, |own| !own.windows.is_empty()),
        "a sync that a window has parked can end with nothing applied, and stall the rollout",
        "sync that application by hand once the window opens",
    ),
];

pub fn known_faults(set: &SetPlan, standards: &Standards) -> Vec<Finding> {
    let found = EXPOSURES.iter().filter(|exposure| (exposure.applies)(set)).filter_map(|exposure| {
        let has_it = |version: &&_| {
            standards.expectations.known(exposure.fixture, (exposure.variant)(set), version).next().is_some()
        };
        let versions: Vec<String> =
            standards.versions.iter().filter(has_it).map(ToString::to_string).collect();
        let message = format!(
            "on Argo CD {}, {}; the fixture {} shows it",
            versions.join(" and "),
            exposure.fault,
            exposure.fixture
        );
        let finding = set.manifest.place("/spec/strategy").warning(Code::KnownFault, message, exposure.fix);
        (!versions.is_empty()).then_some(Finding { fixture: Some(exposure.fixture), ..finding })
    });
    found.collect()
}

/// How many steps have applications.
fn depth(set: &SetPlan) -> usize {
    set.steps.iter().filter(|step| !step.applications.is_empty()).count()
}

fn is_reversed(set: &SetPlan) -> bool {
    depth(set) > 1 && set.strategy()["deletionOrder"] == "Reverse"
}

fn any(set: &SetPlan, holds: fn(&Member) -> bool) -> bool {
    set.members().any(holds)
}

fn policy(member: &Member) -> &Value {
    &member.json["spec"]["syncPolicy"]
}

fn has_option(set: &SetPlan, option: &str) -> bool {
    set.members().any(|member| member.view.sync_options.iter().any(|own| own == option))
}

fn has_inline_values(member: &Member) -> bool {
    let is_inline = |source: &Value| {
        source["kustomize"].is_object()
            || ["values", "valuesObject", "parameters"].iter().any(|key| !source["helm"][key].is_null())
    };
    rollcheck_core::argocd::sources_of(&member.json["spec"]).iter().any(is_inline)
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_exposure_names_a_bundled_fixture_that_some_version_fails() {
        let expectations = crate::suite::bundled_for_tests();
        for exposure in &super::EXPOSURES {
            assert!(expectations.fixtures.contains_key(exposure.fixture), "{}", exposure.fixture);
        }
    }
}
