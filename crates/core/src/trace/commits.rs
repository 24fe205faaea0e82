//! The run's commits, in all of its repositories and branches, and which of them a source reads.

use std::collections::HashMap;

use semver::{Version, VersionReq};

use crate::history::{GitRefs, Source};

/// A commit's place in the run, from 1; 0 stands for none.
pub type CommitNumber = usize;

#[derive(Debug, Clone, Default)]
pub struct Commit {
    pub name: String,
    pub sha: String,
    pub refs: GitRefs,
    /// The paths that it writes or removes.
    pub paths: Vec<String>,
}

#[derive(Debug, Clone, Default)]
pub struct Commits {
    /// The URL of the scenario's first repository.
    url: String,
    /// Each with its repository's URL.
    all: Vec<(String, Commit)>,
    numbers: HashMap<String, CommitNumber>,
}

impl Commits {
    pub fn new(url: &str) -> Self {
        Self { url: url.to_owned(), ..Self::default() }
    }

    pub fn push(&mut self, commit: Commit) {
        self.numbers.insert(commit.sha.clone(), self.head() + 1);
        self.all.push((commit.refs.repository(&self.url), commit));
    }

    pub fn head(&self) -> CommitNumber {
        self.all.len()
    }

    pub fn get(&self, number: CommitNumber) -> Option<&Commit> {
        Some(&self.all.get(number.checked_sub(1)?)?.1)
    }

    pub fn has(&self, sha: &str) -> bool {
        self.numbers.contains_key(sha)
    }

    /// The name of the commit with this SHA.
    pub fn named(&self, sha: &str) -> Option<&str> {
        Some(&self.get(*self.numbers.get(sha)?)?.name)
    }

    /// Whether the source is in one of the scenario's repositories, which may be yet to be made.
    pub fn is_own(&self, source: &Source) -> bool {
        source.repo.strip_prefix(&self.url).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
    }

    /// Whether a commit can move the source on, as it cannot one that names a commit.
    pub fn is_followed_by(&self, source: &Source) -> bool {
        let target = target_of(source);
        self.is_own(source) && !self.all.iter().any(|(_, commit)| commit.is_named(target))
    }

    /// The commit that the source's `targetRevision` stood for when `until` was the run's newest.
    pub fn resolve(&self, source: &Source, until: CommitNumber) -> Option<CommitNumber> {
        let target = target_of(source);
        let made = self.all.iter().take(until).zip(1..).filter(|((url, _), _)| *url == source.repo);
        let has_ref = |commit: &Commit| {
            commit.is_named(target)
                || commit.refs.branch() == target
                || commit.refs.tags.iter().any(|tag| tag == target)
        };
        let by_range = || {
            let ranges = Vec::from_iter(target.split("||").filter_map(version_range));
            let tags = made
                .clone()
                .flat_map(|((_, commit), number)| commit.refs.tags.iter().map(move |tag| (tag, number)));
            let versions = tags.filter_map(|(tag, number)| Some((version(tag)?, number)));
            Some(versions.filter(|(version, _)| ranges.iter().any(|range| range.matches(version))).max()?.1)
        };
        made.clone()
            .filter(|((_, commit), _)| has_ref(commit))
            .map(|(_, number)| number)
            .max()
            .or_else(by_range)
    }

    /// Whether the commit moved the source on.
    pub fn moves(&self, source: &Source, number: CommitNumber) -> bool {
        self.resolve(source, number) == Some(number)
    }

    /// The newest commit that has moved on any of the sources that follow a branch or a tag.
    pub fn tip(&self, sources: &[Source]) -> CommitNumber {
        let following = sources.iter().filter(|source| self.is_followed_by(source));
        following.filter_map(|source| self.resolve(source, self.head())).max().unwrap_or(0)
    }

    /// The point in the run at which `sources` stood at `shas`. If they never all did at once, it is the last point
    /// at which the most outdated one was current. Sources that can move on take precedence over pinned ones.
    pub fn read_at(&self, sources: &[Source], shas: &[String]) -> CommitNumber {
        let read =
            sources.iter().zip(shas).filter_map(|(source, sha)| Some((source, *self.numbers.get(sha)?)));
        let following = read.clone().filter(|(source, _)| self.is_followed_by(source));
        let Some(newest) = following.clone().map(|(_, number)| number).max() else {
            return read.map(|(_, number)| number).max().unwrap_or(0);
        };
        let outdated = following
            .filter_map(|(source, number)| (number + 1..=newest).find(|later| self.moves(source, *later)));
        outdated.min().map_or(newest, |later| later - 1)
    }
}

impl Commit {
    fn is_named(&self, target: &str) -> bool {
        self.name == target || self.sha == target
    }
}

fn target_of(source: &Source) -> &str {
    match source.target_revision.as_str() {
        "" | "HEAD" => "main",
        target => target.trim_start_matches("refs/heads/").trim_start_matches("refs/tags/"),
    }
}

/// Argo CD also takes `v2` and `v1.1` for versions.
fn version(tag: &str) -> Option<Version> {
    ["", ".0", ".0.0"].iter().find_map(|rest| rollcheck_argocd::parse_version(&format!("{tag}{rest}")))
}

/// Reads a constraint on tags, such as `v1.*` or `>=1.0.0 <2.0.0`.
fn version_range(target: &str) -> Option<VersionReq> {
    let comparators =
        target.trim().replace('v', "").replace(", ", ",").replace(" <", ",<").replace(" >", ",>");
    VersionReq::parse(&comparators).ok().filter(|_| target.contains(['*', 'x', '^', '~', '<', '>']))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A on main, B on the branch prod, C in a second repository, D on main and E on main.
    fn commits() -> Commits {
        let mut commits = Commits::new("url");
        let all = [
            ("A", None, None, vec![]),
            ("B", None, Some("prod"), vec!["v1.0.0", "stable"]),
            ("C", Some("values"), None, vec![]),
            ("D", None, None, vec!["v1.1"]),
            ("E", None, None, vec!["v2.0.0", "stable"]),
        ];
        for (name, repo, branch, tags) in all {
            let tags = tags.into_iter().map(String::from).collect();
            let refs = GitRefs { repo: repo.map(String::from), branch: branch.map(String::from), tags };
            commits.push(Commit { name: name.into(), sha: format!("sha-{name}"), refs, paths: Vec::new() });
        }
        commits
    }

    fn source(repo: &str, target: &str) -> Source {
        Source { repo: repo.into(), target_revision: target.into(), paths: Vec::new() }
    }

    #[rstest::rstest]
    #[case("url", "HEAD", [1, 1, 1, 4, 5])]
    #[case("url", "refs/heads/prod", [0, 2, 2, 2, 2])]
    #[case("url", "stable", [0, 2, 2, 2, 5])]
    #[case("url", "v1.*", [0, 2, 2, 4, 4])]
    #[case("url", ">=1.1.0 <3.0.0", [0, 0, 0, 4, 5])]
    #[case("url", "~1.0 || 2.x", [0, 2, 2, 2, 5])]
    #[case("url", "1.0", [0; 5])]
    #[case("url", "D", [0, 0, 0, 4, 4])]
    #[case("url-values", "main", [0, 0, 3, 3, 3])]
    #[case("elsewhere", "main", [0; 5])]
    fn a_source_reads_what_its_target_stood_for(
        #[case] repo: &str,
        #[case] target: &str,
        #[case] read: [usize; 5],
    ) {
        assert_eq!(
            [1, 2, 3, 4, 5].map(|until| commits().resolve(&source(repo, target), until).unwrap_or(0)),
            read
        );
    }

    #[test]
    fn several_sources_are_placed_where_all_were_current() {
        let read =
            |sources: [Source; 2], shas: [&str; 2]| commits().read_at(&sources, &shas.map(String::from));
        assert_eq!(read([source("url", "main"), source("url-values", "main")], ["sha-A", "sha-C"]), 3);
        assert_eq!(read([source("url", "main"), source("url-values", "main")], ["sha-E", "sha-C"]), 5);
        assert_eq!(read([source("url", "main"), source("url", "main")], ["sha-E", "sha-D"]), 4);
        assert_eq!(read([source("url", "A"), source("url", "main")], ["sha-A", "sha-D"]), 4);
    }
}
