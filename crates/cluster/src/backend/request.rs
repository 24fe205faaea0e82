//! Which cluster to start.

use std::path::PathBuf;

use semver::Version;
use serde::{Deserialize, Serialize};

use crate::tools::Cache;

#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum Backend {
    /// Kubernetes and Argo CD as child processes
    #[default]
    Local,
    /// A new kind cluster, with Argo CD from its install manifest
    Kind,
    /// A cluster of yours that has Argo CD already
    Existing,
}

impl std::fmt::Display for Backend {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Local => "local",
            Self::Kind => "kind",
            Self::Existing => "existing",
        })
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct Request {
    pub backend: Backend,
    /// The release to install; unused with `argocd_binary`, and on an existing cluster.
    pub argocd: Version,
    /// An `argocd` program to run in place of a release.
    pub argocd_binary: Option<PathBuf>,
    /// Argo CD's `install.yaml`, as a file or a URL.
    pub install_manifest: Option<String>,
    pub node_image: Option<String>,
    pub argocd_image: Option<String>,
    pub redis_image: Option<String>,
    pub kubeconfig: Option<PathBuf>,
    pub context: Option<String>,
    pub namespace: Option<String>,
    /// `local`: Argo CD's API server matches files as its newer git generator does.
    pub new_globbing: bool,
    /// The directory under which a cluster that does not start leaves its logs. The default is in the cache.
    pub out: Option<PathBuf>,
}

impl Default for Request {
    fn default() -> Self {
        Self {
            backend: Backend::default(),
            argocd: crate::tools::default_version(),
            argocd_binary: None,
            install_manifest: None,
            node_image: None,
            argocd_image: None,
            redis_image: None,
            kubeconfig: None,
            context: None,
            namespace: None,
            new_globbing: false,
            out: None,
        }
    }
}

impl std::fmt::Display for Request {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match (&self.context, &self.argocd_binary) {
            (Some(context), _) => write!(f, "the context {context}"),
            (_, Some(path)) => write!(f, "{} on {}", path.display(), self.backend),
            _ => write!(f, "Argo CD {} on {}", self.argocd, self.backend),
        }
    }
}

impl Request {
    /// Where the logs go if a cluster that reports the version `argocd` does not start.
    pub(super) fn start_logs(&self, argocd: &Version, cache: &Cache) -> PathBuf {
        let out = self.out.clone().unwrap_or_else(|| cache.path("logs"));
        out.join(format!("{argocd}-{}", self.backend)).join("failed-start")
    }

    /// Whether a cluster that was started for `self` will do for `other`, which need not repeat every option.
    pub fn serves(&self, other: &Self) -> bool {
        let optional = |request: &Self| {
            let Self { install_manifest, node_image, argocd_image, redis_image, namespace, .. } =
                request.clone();
            [install_manifest, node_image, argocd_image, redis_image, namespace]
        };
        let strict = |request: &Self| {
            let Self { backend, argocd, argocd_binary, kubeconfig, context, new_globbing, .. } =
                request.clone();
            (backend, argocd, argocd_binary, kubeconfig, context, new_globbing)
        };
        let agrees =
            |(actual, wanted): (Option<String>, Option<String>)| wanted.is_none() || actual == wanted;
        strict(self) == strict(other) && optional(self).into_iter().zip(optional(other)).all(agrees)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_later_request_may_leave_options_out_but_not_change_them() {
        let plain = Request { backend: Backend::Kind, ..Request::default() };
        let with = |image: &str| Request { redis_image: Some(image.to_owned()), ..plain.clone() };
        assert!(with("a").serves(&plain) && with("a").serves(&with("a")));
        assert!(!with("a").serves(&with("b")) && !plain.serves(&with("a")));
        assert!(!plain.serves(&Request::default()));
        assert!(!plain.serves(&Request { argocd: Version::new(2, 12, 3), ..plain.clone() }));
        let own_build = Request { argocd_binary: Some("/dist/argocd".into()), ..Request::default() };
        assert!(!own_build.serves(&Request::default()));
    }
}
