//! The releases of Argo CD that `versions.env` names.

use semver::Version;

pub fn default_version() -> Version {
    listed("DEFAULT=").next().expect("versions.env names a default")
}

pub(super) fn listed(key: &str) -> impl Iterator<Item = Version> {
    let lists = include_str!("versions.env").lines().filter_map(move |line| line.strip_prefix(key));
    lists.flat_map(|list| list.split(',')).flat_map(str::parse)
}
