//! What holds for a whole version in a report, and not for one result.

use std::collections::{BTreeMap, BTreeSet};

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
