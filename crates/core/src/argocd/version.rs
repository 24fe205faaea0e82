//! Reads what `argocd version --client --short` prints.

use semver::{BuildMetadata, Version};

pub fn version(output: &str) -> Option<Version> {
    let text = output.lines().find_map(|line| line.strip_prefix("argocd: "))?;
    let mut version = Version::parse(text.trim().trim_start_matches('v')).ok()?;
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
