//! What upstream's history says of a fault: where it came, was fixed, and came back.

use std::collections::BTreeSet;

use semver::Version;
use serde::Serialize;

#[derive(Debug, Clone, Default, Serialize)]
pub struct Releases {
    pub introduced: Option<Version>,
    pub fixed: BTreeSet<Version>,
    /// The first release that has the fault again after a fix, on each branch.
    pub returned: BTreeSet<Version>,
    /// The earliest release that can have a fix which is merged, on each branch. A later one may be the first.
    pub merged: BTreeSet<Version>,
    pub sources: Vec<String>,
}

impl Releases {
    /// Whether a fix has reached the release, and the fault has not come back since.
    pub fn is_fixed_in(&self, release: &Version) -> bool {
        latest(&self.fixed, release) > latest(&self.returned, release)
    }

    pub(super) fn may_be_fixed_in(&self, release: &Version) -> bool {
        latest(&self.merged, release) > latest(&self.returned, release)
    }

    /// Its fixes and returns in words, or only those after `version`. `None` if it has no fix there.
    pub fn course(&self, version: Option<&Version>) -> Option<String> {
        let later = |releases: &BTreeSet<Version>| {
            let later = releases.iter().filter(|release| Some(*release) > version);
            Some(Vec::from_iter(later.map(Version::to_string)).join(", ")).filter(|list| !list.is_empty())
        };
        let fixed = later(&self.fixed).map(|fixed| match later(&self.returned) {
            Some(returned) => format!("fixed in {fixed}, but back in {returned}"),
            None => format!("fixed in {fixed}"),
        });
        let merged = later(&self.merged).map(|merged| format!("due to be fixed in {merged} at the earliest"));
        fixed.into_iter().chain(merged).reduce(|fixed, merged| format!("{fixed}, and {merged}"))
    }
}

/// The last of the `changes` that a release has. A change counts for the rest of its branch. One in a minor's first
/// release, and the newest of all, count for every later branch too.
fn latest<'a>(changes: &'a BTreeSet<Version>, release: &Version) -> Option<&'a Version> {
    changes.range(..=release).rfind(|change| {
        (change.major, change.minor) == (release.major, release.minor)
            || change.patch == 0
            || changes.last() == Some(change)
    })
}
