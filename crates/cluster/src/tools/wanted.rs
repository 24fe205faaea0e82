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
        number
            .parse()
            .ok()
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
        let minors = match self {
            Self::Exact(version) => return Ok(version.clone()),
            Self::Minor(major, minor) => vec![(*major, *minor)],
            // A few years' worth of minor versions after the lock's newest.
            Self::Latest => {
                Vec::from_iter((4..16).map(|minor| (3, minor)).chain((0..4).map(|minor| (4, minor))))
            }
        };
        let fits = |own: &Version| *self == Self::Latest || minors.contains(&(own.major, own.minor));
        let newest = available(&minors, progress).await?.into_iter().rfind(fits);
        newest.ok_or_else(|| Error::NoSuchMinor {
            wanted: self.to_string(),
            place: Releases::from_env().place(),
        })
    }
}

/// The releases that can be had. With no network, those are the locked and the cached ones, and it says so.
pub async fn available(minors: &[(u64, u64)], progress: &Progress) -> Result<BTreeSet<Version>, Error> {
    let mut all = Toolset::locked_argocd();
    all.extend(Cache::from_env()?.releases());
    match Releases::from_env().list(minors).await {
        Ok(listed) => all.extend(listed),
        Err(Error::Unreachable { place, cause }) => {
            progress.say(&format!("Going by the releases at hand, which may not be the newest, since {place} cannot be read: {cause}"));
        }
        Err(other) => return Err(other),
    }
    Ok(all)
}
