//! What the user wants to know of a dump.

use std::collections::HashSet;

use jiff::Timestamp;
use rollcheck_core::dump::{Context, Dump, Finding, State};
use rollcheck_core::spelling::listed;
use rollcheck_scenario::register::Register;
use semver::Version;

use crate::{Answer, Error, Rollout, reasons};

#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub register: &'a Register,
    /// Which Argo CD it is, if that is known.
    pub argocd: Option<&'a Version>,
    /// Only this set or parent, as `NAME` or `NAMESPACE/NAME`.
    pub set: Option<&'a str>,
    /// The time by which sync windows are open or shut.
    pub at: Timestamp,
    /// Whether the dump is known to be of `at`. If not, a silence is measured up to the dump's newest timestamp.
    pub is_exact: bool,
}

impl<'a> Question<'a> {
    pub fn answer(&self, dump: &Dump) -> Result<Answer<'a>, Error> {
        if dump.is_empty() {
            return Err(Error::Empty);
        }
        let all = reasons::rollouts(&Context::new(dump, self.argocd, self.at, self.is_exact));
        let (mut rollouts, others): (Vec<_>, Vec<_>) =
            all.into_iter().partition(|rollout| self.wants(rollout));
        if let Some(wanted) = self.set.filter(|_| rollouts.is_empty()) {
            let others = listed(others.iter().map(|rollout| &rollout.id.name));
            return Err(Error::NoSuchSet { wanted: wanted.to_owned(), others });
        }
        for rollout in &mut rollouts {
            rollout.findings.iter_mut().for_each(|finding| self.retract_absent_fault(finding));
            rollout.findings.sort_by_key(|finding| (finding.state, !finding.is_unsafe));
        }
        Ok(Answer {
            register: self.register,
            withheld: withheld(&rollouts, dump),
            rollouts,
            is_watched: false,
        })
    }

    fn wants(&self, Rollout { id, .. }: &Rollout) -> bool {
        self.set.is_none_or(|wanted| wanted == id.name || wanted == format!("{}/{}", id.namespace, id.name))
    }

    /// Takes back the name of a fault that this version is not known to have.
    fn retract_absent_fault(&self, finding: &mut Finding) {
        let is_absent = |id: &mut String| {
            self.argocd.zip(self.register.get(id)).is_some_and(|(version, fault)| !fault.is_in(version))
        };
        if let Some(fault) = finding.fault.take_if(is_absent) {
            finding.message +=
                &format!(" That is how {fault} shows, but this version is not known to have it.");
            finding.state = finding.state.max(State::Unknown);
        }
    }
}

/// The whole messages of which the findings quote only a part.
fn withheld(rollouts: &[Rollout], dump: &Dump) -> Vec<String> {
    let findings = rollouts.iter().flat_map(|rollout| &rollout.findings);
    let shown = String::from_iter(findings.map(|finding| &*finding.message));
    // Many messages have one quotation, and each search is slow.
    let mut quotations = HashSet::<_>::from_iter(dump.withheld.iter().map(|(_, quotation)| quotation));
    quotations.retain(|quotation| shown.contains(*quotation));
    let quoted = dump.withheld.iter().filter(|(_, quotation)| quotations.contains(quotation));
    quoted.map(|(whole, _)| whole.clone()).collect()
}
