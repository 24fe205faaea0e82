//! The notes of a report: what is worth knowing of a version, and fails no run.

use std::collections::{BTreeMap, BTreeSet};

use rollcheck_scenario::register::Rate;

use super::Report;

impl Report {
    /// Whole sentences, each once.
    pub(super) fn remarks(&self) -> Vec<String> {
        let (mut remarks, mut fixed) = (BTreeSet::new(), BTreeMap::<_, usize>::new());
        for result in &self.results {
            let version = &result.subject.argocd;
            remarks.extend(result.remarks.iter().cloned());
            remarks.extend(result.held_to.iter().map(|other| {
                format!("Argo CD {version} has no expectations of its own, and is held to those of {other}.")
            }));
            let heading = result.subject.heading();
            remarks.extend(result.known_elsewhere.iter().map(|id| {
                format!("{heading} on {version} showed {id}, which is known from other fixtures.")
            }));
            remarks.extend(result.gone.iter().map(|what| {
                let attempts = self.attempts_like(result).into_iter().filter(|attempt| attempt.is_decided());
                let rate = Rate::count(attempts.map(|attempt| !attempt.gone.contains(what)));
                let news = if rate.shown == 0 { "Gone from" } else { "Rarer in" };
                format!("{news} {heading} on {version}: the known {what} showed in {rate}.")
            }));
            result.fixed.iter().for_each(|id| *fixed.entry((version, id)).or_default() += 1);
        }
        for result in &self.results {
            for id in result.violations.iter().filter_map(|violation| violation.fault.as_ref()) {
                fixed.remove(&(&result.subject.argocd, id));
            }
        }
        let good_news = fixed.iter().map(|((version, id), count)| {
            format!("Fixed in {version}, as expected: {id} showed in 0 of {count}.")
        });
        remarks.into_iter().chain(good_news).collect()
    }
}
