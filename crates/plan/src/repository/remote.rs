//! Something on another host that a source, a chart or a kustomization names.

use rollcheck_argocd::repository::without_query;
use rollcheck_argocd::{Source, without_login};

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Remote {
    /// In a Helm repository, or in an OCI registry if `repository` starts with `oci://`.
    Chart {
        repository: String,
        name: String,
        version: String,
    },
    Git {
        url: String,
        revision: String,
    },
    File {
        url: String,
    },
}

impl Remote {
    pub fn of_source(source: &Source) -> Self {
        let (url, revision) = (without_query(source.repo_url()), source.target_revision());
        let whole_chart = url.rsplit_once('/').filter(|_| url.starts_with("oci://"));
        match source.chart().map(|name| (url, name)).or(whole_chart) {
            // Argo CD takes an address with no scheme for a registry's.
            Some((url, name)) if !url.contains("://") => Self::chart(&format!("oci://{url}"), name, revision),
            Some((url, name)) => Self::chart(url, name, revision),
            None => Self::Git { url: url.to_owned(), revision: revision.to_owned() },
        }
    }

    pub fn chart(repository: &str, name: &str, version: &str) -> Self {
        let repository = without_login(repository).trim_end_matches('/').to_owned();
        Self::Chart { repository, name: name.to_owned(), version: version.to_owned() }
    }

    /// An entry of a kustomization's `resources`, with the path that it means there. `None` if it is a local path.
    pub fn of_base(written: &str) -> Option<(Self, String)> {
        let written = without_login(written.trim_start_matches("git::"));
        let (address, query) = written.split_once('?').unwrap_or((&written, ""));
        let (start, rest) = match address.split_once("://") {
            Some((scheme, rest)) => (format!("{scheme}://"), rest),
            None if address.starts_with("github.com") => ("https://".to_owned(), address),
            None if address.split('/').next()?.contains(':') && address.contains('@') => {
                (String::new(), address)
            }
            None => return None,
        };
        let is_file = [".yaml", ".yml", ".json"].iter().any(|ending| rest.ends_with(ending));
        if is_file && start.starts_with("http") && !rest.contains("//") && !query.contains("ref=") {
            return Some((
                Self::File { url: format!("{start}{}", written.trim_start_matches(&start)) },
                String::new(),
            ));
        }
        // With neither mark, the repository is the host and the two names after it.
        let slashes = if start.is_empty() { 1 } else { 2 };
        let end = (rest.find("//").or(rest.find(".git/").map(|at| at + ".git".len())))
            .or(rest.match_indices('/').nth(slashes).map(|(at, _)| at));
        let (repository, path) = rest.split_at(end.unwrap_or(rest.len()));
        let revision =
            query.split('&').find_map(|pair| pair.strip_prefix("ref=").or(pair.strip_prefix("version=")));
        let git =
            Self::Git { url: format!("{start}{repository}"), revision: revision.unwrap_or("").to_owned() };
        Some((git, path.trim_matches('/').to_owned()))
    }

    /// A file that GitHub serves from a repository, as that repository and the path in it.
    pub fn as_git(&self) -> Option<(Self, String)> {
        let Self::File { url } = self else { return None };
        let rest = url.strip_prefix("https://raw.githubusercontent.com/")?.replacen("/refs/heads/", "/", 1);
        let [owner, name, revision, path] = *Vec::from_iter(rest.splitn(4, '/')) else { return None };
        let git =
            Self::Git { url: format!("https://github.com/{owner}/{name}"), revision: revision.to_owned() };
        Some((git, path.to_owned()))
    }

    pub fn url(&self) -> &str {
        let (Self::Chart { repository: url, .. } | Self::Git { url, .. } | Self::File { url }) = self;
        url
    }

    /// With its port, if it names one. `None` unless it is reached through HTTPS or SSH, and is plainly written.
    pub fn host(&self) -> Option<String> {
        let is_git = matches!(self, Self::Git { .. });
        let whole = match self.url().split_once("://") {
            Some(("https", rest)) => format!("https://{rest}"),
            Some(("oci", rest)) if matches!(self, Self::Chart { .. }) => format!("https://{rest}"),
            Some(("ssh", rest)) if is_git => format!("ssh://{rest}"),
            None if is_git && !self.url().contains("::") => {
                let (host, _) = self.url().split_once(':').filter(|(host, _)| !host.contains('/'))?;
                format!("ssh://{host}")
            }
            _ => return None,
        };
        // Parsers disagree about which host a URL with any other sign names.
        let authority = whole.split('/').nth(2)?;
        let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "-._:@[]".contains(letter);
        let parsed = url::Url::parse(&whole).ok().filter(|_| authority.chars().all(is_plain))?;
        let host = parsed.host_str().filter(|host| !host.starts_with('-') && !authority.starts_with('-'))?;
        Some(parsed.port().map_or(host.to_lowercase(), |port| format!("{}:{port}", host.to_lowercase())))
    }

    /// Whether it gives the same files whenever it is fetched.
    pub fn is_fixed(&self) -> bool {
        match self {
            Self::Chart { version, .. } => semver::Version::parse(version.trim_start_matches('v')).is_ok(),
            Self::Git { revision, .. } => {
                revision.len() == 40 && revision.chars().all(|letter| letter.is_ascii_hexdigit())
            }
            Self::File { .. } => false,
        }
    }
}

impl std::fmt::Display for Remote {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let url = without_query(self.url());
        match self {
            Self::Chart { name, version, .. } => write!(f, "the chart {name} {version} of {url}"),
            Self::Git { revision, .. } if !revision.is_empty() => write!(f, "{url} at {revision}"),
            _ => f.write_str(url),
        }
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::Remote;

    #[rstest]
    #[case("https://host.example/org/repo//base/web?ref=v1", "https://host.example/org/repo at v1 base/web")]
    #[case("github.com/org/repo/base?timeout=9&ref=main", "https://github.com/org/repo at main base")]
    #[case("https://host.example/a/b/repo.git/base", "https://host.example/a/b/repo.git base")]
    #[case("git@host.example:org/repo/base?version=2", "git@host.example:org/repo at 2 base")]
    #[case("https://me:hunter2@host.example/a/b/install.yaml", "https://host.example/a/b/install.yaml ")]
    #[case("../base", "")]
    fn a_base_is_read_as_kustomize_reads_it(#[case] written: &str, #[case] wanted: &str) {
        let read = Remote::of_base(written).map(|(remote, path)| format!("{remote} {path}"));
        assert_eq!(read.unwrap_or_default(), wanted);
    }

    #[rstest]
    #[case("https://Host.example:443/a", Some("host.example"))]
    #[case("ssh://git@host.example:2222/a", Some("host.example:2222"))]
    #[case("git@host.example:a/b", Some("host.example"))]
    #[case("http://host.example/a", None)]
    #[case("git://host.example/a", None)]
    #[case("file:///tmp/a", None)]
    #[case("/tmp/a:b", None)]
    #[case("ext::program", None)]
    #[case("-option:a", None)]
    #[case("https://host.example\\@other.example/a", None)]
    fn only_https_and_ssh_have_a_host(#[case] url: &str, #[case] host: Option<&str>) {
        assert_eq!(Remote::Git { url: url.to_owned(), revision: String::new() }.host().as_deref(), host);
    }
}
