//! A release as the user names it: `3.5.1`, `3.4` or `latest`.

use std::collections::BTreeSet;

use semver::Version;

use super::{Cache, Error, Releases, Toolset};
use crate::progress::Progress;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Wanted {
    Exact(Version),
    /// Its newest patch.
    Minor(u64, u64),
    Latest,
}

impl std::str::FromStr for Wanted {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let number = text.trim().trim_start_matches('v');
        let minor = || {
            number
                .split_once('.')
                .and_then(|(major, minor)| Some(Self::Minor(major.parse().ok()?, minor.parse().ok()?)))
        };
        let latest = || number.eq_ignore_ascii_case("latest").then_some(Self::Latest);
        rollcheck_argocd::parse_version(number)
            .map(Self::Exact)
            .or_else(minor)
            .or_else(latest)
            .ok_or("give a version such as 3.4.3 or 3.4, or `latest`")
    }
}

impl std::fmt::Display for Wanted {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Exact(version) => version.fmt(f),
            Self::Minor(major, minor) => write!(f, "{major}.{minor}"),
            Self::Latest => f.write_str("latest"),
        }
    }
}

impl Wanted {
    pub async fn resolve(&self, progress: &Progress) -> Result<Version, Error> {
        if let Self::Exact(version) = self {
            return Ok(version.clone());
        }
        let fits =
            |version: &Version| [Self::Latest, Self::Minor(version.major, version.minor)].contains(self);
        let newest = available(progress).await?.into_iter().rfind(fits);
        newest.ok_or_else(|| Error::NoSuchMinor {
            wanted: self.to_string(),
            place: Releases::from_env().place(),
        })
    }
}

/// The releases that can be had. With no network, those are the locked and the cached ones, and it says so.
pub async fn available(progress: &Progress) -> Result<BTreeSet<Version>, Error> {
    let mut all = Toolset::locked_argocd();
    all.extend(Cache::from_env()?.releases());
    match Releases::from_env().list().await {
        Ok(listed) => all.extend(listed),
        Err(Error::Unreachable { place, cause }) => {
            progress.say(&format!("Cannot list the releases at {place}: {cause}"));
            progress.say("Choosing among the locked and the cached releases, which may not be the newest.");
        }
        Err(other) => return Err(other),
    }
    Ok(all)
}
