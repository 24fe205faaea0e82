//! What an application deploys, or why that is not known.

use rollcheck_argocd::Declared;

#[derive(Debug, Clone)]
pub enum Contents {
    Rendered(Vec<Declared>),
    /// The source itself is at fault. The message is safe to print.
    Broken(String),
    Unknown(String),
}

impl Contents {
    pub fn objects(&self) -> &[Declared] {
        if let Self::Rendered(objects) = self { objects } else { &[] }
    }
}
