//! Argo CD's versions, and what each release supports.

use semver::{BuildMetadata, Version};

/// Something that older releases lack. They ignore an option that they do not know.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Feature {
    /// `Prune=confirm` and `Delete=confirm`.
    Confirmation,
    /// A `!` in a project's destination denies only where the rest of its entry matches.
    NarrowDenials,
    /// A destination that names its cluster no longer gets that cluster's URL filled in.
    NoInferredServer,
    /// `SkipDryRunOnMissingResource=true` among an application's options.
    ApplicationSkipsDryRun,
    /// A new revision starts a set's rollout. Before, whatever was OutOfSync did.
    RolloutByRevision,
    /// `Prune=` and `Delete=` among an application's options.
    ApplicationPruneAndDelete,
}

impl Feature {
    pub fn since(self) -> Release {
        match self {
            Self::Confirmation | Self::NarrowDenials => Release(2, 14),
            Self::NoInferredServer => Release(3, 0),
            Self::ApplicationSkipsDryRun => Release(3, 1),
            Self::RolloutByRevision => Release(3, 3),
            Self::ApplicationPruneAndDelete => Release(3, 4),
        }
    }
}

/// A major and a minor version.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Release(pub u64, pub u64);

impl Release {
    /// Argo CD as its newest docs describe it. Use it where the version is not known, or must not count.
    pub const DOCUMENTED: Self = Self(u64::MAX, 0);

    pub fn of(version: &Version) -> Self {
        Self(version.major, version.minor)
    }

    pub fn has(self, feature: Feature) -> bool {
        self >= feature.since()
    }
}

/// A whole version, with or without its `v`.
pub fn parse_version(text: &str) -> Option<Version> {
    Version::parse(text.trim().trim_start_matches('v')).ok()
}

/// The version of the workload of one of Argo CD's controllers, by its image's tag. `None` for any other object.
pub fn controller_version(metadata: &crate::Metadata, workload: &serde_json::Value) -> Option<Version> {
    let name = metadata.labels.get("app.kubernetes.io/name")?;
    crate::Controller::BOTH.iter().find(|controller| *name == format!("argocd-{controller}"))?;
    let image = workload["spec"]["template"]["spec"]["containers"][0]["image"].as_str()?;
    // A vendor's image has a version of the vendor's own.
    let (repository, tag) = image.split('@').next()?.rsplit_once(':')?;
    parse_version(tag).filter(|version| repository.ends_with("argocd") && version.major >= 2)
}

/// Reads what `argocd version --client --short` prints.
pub fn version(output: &str) -> Option<Version> {
    let mut version = parse_version(output.lines().find_map(|line| line.strip_prefix("argocd: "))?)?;
    // A build from outside a git checkout, such as conda-forge's, has "unknown" in place of a commit.
    if version.build.as_str() == "unknown" {
        version.build = BuildMetadata::EMPTY;
    }
    Some(version)
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    #[rstest]
    #[case("argocd: v3.4.3+unknown\n", Some("3.4.3"))]
    #[case("a warning\nargocd: v3.5.0+abc1234.dirty\n", Some("3.5.0+abc1234.dirty"))]
    #[case("argocd: v3.5.0-rc1+abc1234\n", Some("3.5.0-rc1+abc1234"))]
    #[case("argocd: v99.99.99+unknown\n", Some("99.99.99"))]
    #[case("git version 2.47.0\n", None)]
    fn reads_the_version(#[case] output: &str, #[case] expected: Option<&str>) {
        assert_eq!(super::version(output).map(|version| version.to_string()).as_deref(), expected);
    }
}
