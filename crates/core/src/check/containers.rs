//! Namespaces and CRDs, whose deletion takes other objects along.

use rollcheck_argocd::CRD;

use crate::history::Key;
use crate::trace::{Trace, Write};

pub fn is_container(key: &Key) -> bool {
    matches!(key.kind(), "Namespace" | CRD)
}

/// A history has no CRD's content, so a CRD is taken to hold every kind of its group.
pub fn holds(container: &Key, key: &Key) -> bool {
    let is_within = match container.kind() {
        "Namespace" => container.name() == key.namespace(),
        CRD => container.name().split_once('.').is_some_and(|(_, group)| group == key.group()),
        _ => false,
    };
    is_within && container.is_remote() == key.is_remote()
}

/// Each container of a run, with its writes.
pub struct Containers<'a>(Vec<(&'a Key, &'a [Write])>);

impl<'a> Containers<'a> {
    pub fn of(trace: &'a Trace) -> Self {
        let lives = trace.objects.lives().filter(|(key, _)| is_container(key));
        Self(lives.map(|(key, life)| (key, life.writes.as_slice())).collect())
    }

    /// Whether the object's namespace or CRD was being deleted at the time of this write.
    pub fn have_lost(&self, key: &Key, write: &Write) -> bool {
        self.0.iter().any(|(container, writes)| {
            holds(container, key)
                && writes.iter().rfind(|earlier| earlier.rv < write.rv).is_some_and(|earlier| earlier.deletes)
        })
    }
}
