//! What the user wants to know of a dump.

use std::collections::HashSet;

use rollcheck_core::dump::{Context, Dump, Finding, State, Taken};
use rollcheck_core::spelling::listed;
use rollcheck_scenario::register::Register;
use semver::Version;

use crate::{Answer, Error, Rollout, family, reasons};

#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub register: &'a Register,
    /// Which Argo CD it is, if the user has said so.
    pub argocd: Option<&'a Version>,
    /// Only this set or parent, as `NAME` or `NAMESPACE/NAME`, with what it deploys.
    pub set: Option<&'a str>,
    pub taken: Taken,
}

impl<'a> Question<'a> {
    /// Each dump is of one cluster.
    pub fn answer(&self, dumps: &[Dump]) -> Result<Answer<'a>, Error> {
        if dumps.iter().all(Dump::is_empty) {
            return Err(Error::Empty);
        }
        let (mut rollouts, mut others, mut hidden) = (Vec::new(), Vec::new(), Vec::new());
        for (number, dump) in (1..).zip(dumps) {
            let context = self.context(dump);
            let mut all = reasons::rollouts(&context);
            for rollout in &mut all {
                rollout.origin = (dumps.len() > 1).then(|| format!("cluster {number}, {}", dump.origin));
                for finding in &mut rollout.findings {
                    self.retract_absent_fault(dump, finding);
                    context.age(finding);
                }
                rollout.findings.sort_by_key(|finding| (finding.state, !finding.is_unsafe));
            }
            let descendants = family::descendants(&all, dump);
            family::inherit(&mut all, &descendants);
            let named = (0..all.len()).filter(|place| self.wants(&all[*place]));
            let wanted = HashSet::<usize>::from_iter(
                named.flat_map(|place| descendants[place].iter().copied().chain([place])),
            );
            let first = rollouts.len();
            for (place, rollout) in all.into_iter().enumerate() {
                if wanted.contains(&place) { &mut rollouts } else { &mut others }.push(rollout);
            }
            hidden.extend(withheld(&rollouts[first..], dump));
        }
        if let Some(wanted) = self.set.filter(|_| rollouts.is_empty()) {
            let others = listed(others.iter().map(|rollout| &rollout.id.name));
            return Err(Error::NoSuchSet { wanted: wanted.to_owned(), others });
        }
        Ok(Answer { withheld: hidden, rollouts, ..Answer::of_nothing(self.register) })
    }

    pub(crate) fn context<'dump>(&self, dump: &'dump Dump) -> Context<'dump> {
        Context::new(dump, self.argocd.or(dump.version()), self.taken)
    }

    fn wants(&self, Rollout { id, .. }: &Rollout) -> bool {
        self.set.is_none_or(|wanted| wanted == id.name || wanted == format!("{}/{}", id.namespace, id.name))
    }

    /// Takes back the name of a fault that this version is not known to have.
    fn retract_absent_fault(&self, dump: &Dump, finding: &mut Finding) {
        let is_absent = |id: &mut String| {
            self.argocd
                .or(dump.version())
                .zip(self.register.get(id))
                .is_some_and(|(version, fault)| !fault.is_in(version))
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
