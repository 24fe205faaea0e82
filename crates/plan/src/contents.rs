//! What an application deploys, or why that is not known.

use std::sync::Arc;

use rollcheck_argocd::Declared;

/// The fix for an application that needs something from another host.
pub const FETCH: &str = "add --fetch, or give a copy with --checkout URL=DIR";

#[derive(Debug, Clone)]
pub enum Contents {
    Rendered(Arc<[Declared]>),
    /// The source itself is at fault. The message is safe to print.
    Broken(String),
    Unknown {
        cause: String,
        fix: String,
    },
    /// Argo CD has not been asked. With `--since`, it never is for an application that the change cannot reach.
    Skipped,
}

impl Contents {
    pub fn unknown(cause: impl Into<String>, fix: impl Into<String>) -> Self {
        Self::Unknown { cause: cause.into(), fix: fix.into() }
    }

    pub fn is_rendered(&self) -> bool {
        matches!(self, Self::Rendered(_))
    }

    pub fn objects(&self) -> &[Declared] {
        if let Self::Rendered(objects) = self { objects } else { &[] }
    }
}
