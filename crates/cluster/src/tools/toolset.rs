//! The sets of programs that are installed together, and the packages that the lock gives for each.

use std::collections::{BTreeMap, BTreeSet};
use std::env::consts::{ARCH, OS};

use rollcheck_argocd::digest_of_text;
use semver::Version;
use serde::Deserialize;

use super::{Error, Releases};

/// The packages to install, by platform and toolset. `scripts/lock` writes the file.
const LOCK: &str = include_str!("lock.json");
pub(super) const ARGOCD: &str = "argocd-";

#[derive(Debug, Clone, Deserialize)]
pub(super) struct Package {
    pub url: String,
    pub sha256: String,
}

#[derive(Debug, Clone)]
pub struct Toolset {
    pub(super) name: String,
    pub(super) programs: &'static [&'static str],
    /// Empty if the lock has none for this platform.
    pub(super) packages: Vec<Package>,
    /// Set for an Argo CD that the lock lacks.
    pub(super) release: Option<(Version, Releases)>,
}

impl Toolset {
    /// All that the local backend runs besides Argo CD.
    pub fn kubernetes() -> Self {
        Self::locked(
            "kubernetes",
            &["kube-apiserver", "kube-controller-manager", "etcd", "valkey-server", "helm", "kustomize"],
        )
    }

    pub fn kind() -> Self {
        Self::locked("kind", &["kind"])
    }

    /// Argo CD ships with Helm 4 from 3.5.
    pub fn helm_4() -> Self {
        Self::locked("helm-4", &["helm"])
    }

    /// This one program is every Argo CD component.
    pub fn argocd(version: &Version) -> Self {
        let locked = Self::locked(&format!("{ARGOCD}{version}"), &["argocd"]);
        if locked.packages.is_empty() { Self::release(version, Releases::from_env()) } else { locked }
    }

    pub(super) fn release(version: &Version, from: Releases) -> Self {
        Self {
            name: format!("{ARGOCD}{version}"),
            programs: &["argocd"],
            packages: Vec::new(),
            release: Some((version.clone(), from)),
        }
    }

    pub fn locked_argocd() -> BTreeSet<Version> {
        lock().keys().filter_map(|name| name.strip_prefix(ARGOCD)?.parse().ok()).collect()
    }

    /// Where it is downloaded from.
    pub fn source(&self) -> String {
        self.release.as_ref().map_or_else(|| "conda.anaconda.org".to_owned(), |(_, from)| from.place())
    }

    fn locked(name: &str, programs: &'static [&'static str]) -> Self {
        Self {
            name: name.to_owned(),
            programs,
            packages: lock().remove(name).unwrap_or_default(),
            release: None,
        }
    }

    pub fn check_locked(&self) -> Result<(), Error> {
        if self.packages.is_empty() && self.release.is_none() {
            Err(Error::Platform(self.name.clone()))
        } else {
            Ok(())
        }
    }

    /// Changes with the packages, so that different releases of rollcheck can share a cache.
    pub(super) fn directory_name(&self) -> String {
        format!(
            "{}-{}",
            self.name,
            digest_of_text(&String::from_iter(self.packages.iter().map(|package| &*package.sha256)))
        )
    }
}

fn lock() -> BTreeMap<String, Vec<Package>> {
    serde_json::from_str::<BTreeMap<String, _>>(LOCK)
        .unwrap_or_default()
        .remove(&format!("{OS}-{ARCH}"))
        .unwrap_or_default()
}

impl std::fmt::Display for Toolset {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(
            &self
                .name
                .strip_prefix(ARGOCD)
                .map_or_else(|| self.programs.join(", "), |version| format!("Argo CD {version}")),
        )
    }
}
