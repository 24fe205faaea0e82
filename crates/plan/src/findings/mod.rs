//! What can be told once a set is rendered. Each family of findings has a file.

mod contents;
mod exposure;
mod intent;
mod rendering;
mod selection;
mod sharing;
mod strategy;
mod windows;

pub use self::contents::{has_a_late_crd, is_never_healthy, source_error};
pub use self::rendering::GIVE_CLUSTERS;
pub use self::sharing::needed_by;
use super::{Finding, Plan, Standards};
use crate::repository::Snapshot;
use crate::set::Role;

pub fn all(plan: &Plan, standards: &Standards, snapshots: &[Snapshot]) -> Vec<Finding> {
    let (mut findings, crds) = (sharing::shared(plan, snapshots), contents::crds(plan.members()));
    // Only a set has a template that could fail.
    let (sets, mut rendered): (Vec<_>, Vec<_>) = plan.sets.iter().partition(|set| set.role == Role::Set);
    for other in &rendered {
        findings.extend(contents::mistakes(other, plan, &crds, standards.versions));
    }
    findings.extend(plan.input.settings.findings(sets.iter().any(|set| !set.specs.is_empty())));
    for set in sets {
        findings.extend(rendering::syntax(set));
        findings.extend(strategy::mistakes(set));
        if set.rendered.is_some() {
            findings.extend(rendering::results(set, plan));
        }
        // If the template did not render, these findings would only bury the real cause.
        if set.members().count() > 0 && rendering::is_resolved(set) {
            findings.extend(selection::mistakes(set));
            findings.extend(strategy::automated(set).into_iter().chain(strategy::create_only(set)));
            findings.extend(contents::mistakes(set, plan, &crds, standards.versions));
            rendered.push(set);
        }
    }
    findings.extend(exposure::findings(&rendered, plan, standards));
    findings.extend(rendering::duplicates(&plan.sets));
    findings.extend(plan.input.projects.iter().flat_map(windows::mistakes));
    if plan.sets.iter().all(|set| set.rendered.is_some()) {
        findings.extend(plan.intent.0.iter().flat_map(|statement| intent::unmet(statement, &plan.sets)));
    }
    findings
}

impl super::SetPlan {
    /// Whether Argo CD would make every one of its applications.
    pub fn is_playable(&self) -> bool {
        let count = self.rendered.as_ref().map_or(0, Vec::len);
        count > 0
            && count == self.members().count()
            && self.members().all(|member| rendering::invalid(member).is_none())
    }
}
