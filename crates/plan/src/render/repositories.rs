//! Users' repository URLs, and the local ones that take their place.

use std::collections::BTreeSet;

use rollcheck_argocd::repository::identity;

/// The repositories that have a checkout. Each is at `{base}/{identity}.git`.
#[derive(Debug, Clone, Default)]
pub struct Repositories {
    pub base: String,
    pub identities: BTreeSet<String>,
}

impl Repositories {
    pub fn local(&self, url: &str) -> Option<String> {
        let identity = identity(url);
        self.identities.contains(&identity).then(|| format!("{}/{identity}.git", self.base))
    }
}
