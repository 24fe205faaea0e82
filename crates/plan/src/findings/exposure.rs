//! The faults of an Argo CD version that a set can run into. Each fault's own file says what exposes a set to it.

use std::collections::{BTreeMap, BTreeSet};

use rollcheck_argocd::repository::identity;
use rollcheck_argocd::{GROUP, Projects, Release};
use rollcheck_core::faults::FaultId;
use rollcheck_core::faults::set::{Exposure, PlannedApp, PlannedSet};
use rollcheck_scenario::register::Fault;
use semver::Version;

use crate::set::Role;
use crate::{Code, Finding, Member, Place, Plan, SetPlan, Standards};

/// A fault that a set is exposed to, on the versions that have it.
struct Risk<'a> {
    fault: &'a Fault,
    exposure: Exposure,
    versions: Vec<String>,
    fixture: &'a str,
}

/// A warning for each fault that is particular to one of `sets`, and one line for all the others.
pub fn findings(sets: &[&SetPlan], plan: &Plan, standards: &Standards) -> Vec<Finding> {
    let (mut findings, mut common, projects) = (Vec::new(), BTreeSet::new(), plan.input.model());
    let mut first = None;
    for set in sets {
        let place = if set.role == Role::Set { set.manifest.place("/spec/strategy") } else { set.place("") };
        let mut risks = BTreeMap::<FaultId, Risk>::new();
        for version in standards.versions {
            for (id, exposure) in exposures(set, plan, &projects, version) {
                let Some(fault) = standards.register.get(&id.to_string()) else { continue };
                let Some(played) =
                    fault.expected_in(standards.expectations, version, fault.exposure.variant.as_deref())
                else {
                    continue;
                };
                let entry = Risk { fault, exposure, versions: Vec::new(), fixture: &played.fixture };
                risks.entry(id).or_insert(entry).versions.push(version.to_string());
            }
        }
        for risk in risks.into_values() {
            if risk.exposure == Exposure::Common {
                common.insert(format!("{} ({})", risk.fault.id, risk.fault.standing));
                first.get_or_insert(place.clone());
            } else {
                findings.push(risk.warning(place.clone()));
            }
        }
    }
    let message = format!(
        "any such rollout can run into these faults of Argo CD: {}",
        Vec::from_iter(common).join(", ")
    );
    findings.extend(
        first.map(|place| place.finding(Code::CommonFaults, message, "`rollcheck known ID` explains each")),
    );
    findings
}

impl Risk<'_> {
    fn warning(self, place: Place) -> Finding {
        let Self { fault, exposure, versions, fixture } = self;
        let (id, title, versions) = (&fault.id, &fault.title, versions.join(" and "));
        let through = if let Exposure::Through(what) | Exposure::Resource(what) = exposure {
            format!(", here through {what}")
        } else {
            String::new()
        };
        let more = format!("the fixture {fixture} shows it, and `rollcheck known {id}` explains it");
        let message = format!("on Argo CD {versions}: {title} ({}){through}; {more}", fault.standing);
        let finding = place.finding(Code::KnownFault, message, fault.advice());
        Finding {
            fixture: Some(fixture.to_owned()),
            fault: Some(id.to_string()),
            standing: Some(fault.standing),
            ..finding
        }
    }
}

impl Plan {
    /// The faults that its sets would be exposed to on `version`, whether or not that version has them.
    pub fn exposed_to(&self, version: &Version) -> BTreeSet<FaultId> {
        let projects = self.input.model();
        self.sets.iter().flat_map(|set| exposures(set, self, &projects, version)).map(|(id, _)| id).collect()
    }

    /// The faults that a set's own resources expose it to, each with the first such resource.
    pub(crate) fn own_faults(&self, set: &SetPlan) -> BTreeMap<String, String> {
        let all = self.renderer.iter().flat_map(|version| exposures(set, self, &self.input.model(), version));
        let own = all.filter_map(|(id, exposure)| match exposure {
            Exposure::Resource(resource) => Some((id.to_string(), resource)),
            _ => None,
        });
        own.collect()
    }
}

fn exposures<'a>(
    set: &'a SetPlan,
    plan: &Plan,
    projects: &Projects,
    version: &Version,
) -> Vec<(FaultId, Exposure)> {
    let has_secret = |url| plan.input.git_repositories.iter().any(|known| identity(known) == identity(url));
    let app = |member: &'a Member| PlannedApp {
        manifest: &member.app,
        view: &member.view,
        release: Release::of(version),
        step: set.step_of(member),
        rendered: member.contents.is_rendered().then(|| member.contents.objects()),
        windows: &member.windows,
        missed_windows: &member.missed_windows,
        has_git_secrets: member.view.sources.iter().all(|source| has_secret(&source.repo)),
    };
    let planned = PlannedSet {
        spec: &set.set.spec,
        is_parent: set.is_parent(),
        selectors: &set.specs,
        steps: &set.steps,
        apps: set.members().map(app).collect(),
        projects,
        child_health_check: plan.input.settings.health_check(GROUP, "Application").map(|(lua, _)| lua),
    };
    FaultId::ALL.iter().filter_map(|id| Some((*id, id.in_set().function()?(&planned)?))).collect()
}
