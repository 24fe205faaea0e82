//! Argo CD's own releases, from GitHub or from a mirror of them.

use std::collections::BTreeSet;
use std::env::consts::{ARCH, OS};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use reqwest::StatusCode;
use semver::Version;

use super::download::{self, Failure};
use super::{Error, Toolset};
use crate::net::{self, causes};

pub const UPSTREAM: &str = "https://github.com/argoproj/argo-cd";
const CHECKSUMS: &str = "cli_checksums.txt";
/// The list of upstream's refs, which has every pull request, takes a few MiB.
const MAX_TEXT_BYTES: usize = 64 << 20;

#[derive(Debug, Clone)]
pub struct Releases {
    /// Has each release's files under `vX.Y.Z/`.
    pub(super) mirror: Option<String>,
}

impl Releases {
    pub fn from_env() -> Self {
        let mirror = std::env::var("ROLLCHECK_RELEASES_URL").ok().filter(|url| !url.trim().is_empty());
        Self { mirror: mirror.map(|url| url.trim().trim_end_matches('/').to_owned()) }
    }

    fn url(&self, version: &Version, file: &str) -> String {
        format!(
            "{}/v{version}/{file}",
            self.mirror.clone().unwrap_or_else(|| format!("{UPSTREAM}/releases/download"))
        )
    }

    /// Where a mirror would have the release's install manifest. Upstream keeps that in its repository instead.
    pub fn mirrored_manifest(&self, version: &Version) -> Option<String> {
        self.mirror.as_ref().map(|_| self.url(version, "install.yaml"))
    }

    /// A mirror's URL may have a login in it.
    pub fn place(&self) -> String {
        rollcheck_argocd::without_login(self.mirror.clone().unwrap_or_else(|| UPSTREAM.to_owned()))
    }

    /// `None` if there is no such file.
    async fn get(&self, url: &str) -> Result<Option<reqwest::Response>, Error> {
        let failed = |error: reqwest::Error| self.unreachable(causes(&error.without_url()));
        let response = net::http().build().map_err(failed)?.get(url).send().await.map_err(failed)?;
        let header = |name: &str| response.headers().get(name).and_then(|value| value.to_str().ok());
        // GitHub answers a client that is over its limit with 403 too.
        let is_limited = header("x-ratelimit-remaining") == Some("0") || header("retry-after").is_some();
        match response.status() {
            status
                if status == StatusCode::TOO_MANY_REQUESTS
                    || status == StatusCode::FORBIDDEN && is_limited =>
            {
                let wait = header("retry-after").and_then(|seconds| seconds.parse::<u32>().ok());
                Err(Error::RateLimit {
                    place: self.place(),
                    when: wait.map_or("later".to_owned(), |seconds| format!("in {seconds} s")),
                })
            }
            StatusCode::NOT_FOUND | StatusCode::GONE => Ok(None),
            _ => response.error_for_status().map(Some).map_err(failed),
        }
    }

    fn unreachable(&self, cause: String) -> Error {
        Error::Unreachable { place: self.place(), cause }
    }

    async fn text(&self, url: &str) -> Result<Option<String>, Error> {
        let Some(mut response) = self.get(url).await? else { return Ok(None) };
        let mut bytes = Vec::new();
        while bytes.len() < MAX_TEXT_BYTES
            && let Some(chunk) =
                response.chunk().await.map_err(|error| self.unreachable(causes(&error.without_url())))?
        {
            bytes.extend_from_slice(&chunk);
        }
        Ok(Some(rollcheck_argocd::encoding::decode_lossy(&bytes).into_owned()))
    }

    /// Installs the release's program as `bin/argocd` under `prefix`.
    pub(super) async fn install(&self, version: &Version, prefix: &Path) -> Result<(), Error> {
        let asset = asset_name();
        let absent = |file: &str| {
            let available =
                Vec::from_iter(Toolset::locked_argocd().iter().map(Version::to_string)).join(", ");
            Error::UnknownVersion {
                version: version.to_string(),
                place: self.place(),
                file: file.to_owned(),
                available,
            }
        };
        let failed =
            |cause: String| Error::Release { version: version.to_string(), place: self.place(), cause };
        let checksums = self.text(&self.url(version, CHECKSUMS)).await?.ok_or_else(|| absent(CHECKSUMS))?;
        let sha256 = checksums.lines().find_map(|line| {
            let (sum, name) = line.trim().split_once(char::is_whitespace)?;
            (name.trim_start().trim_start_matches('*') == asset).then_some(sum)
        });
        let sha256 = sha256.ok_or_else(|| failed(format!("{CHECKSUMS} has no checksum for {asset}")))?;
        let response = self.get(&self.url(version, &asset)).await?.ok_or_else(|| absent(&asset))?;
        let installed = async {
            std::fs::create_dir_all(prefix.join("bin"))?;
            let mut checked = download::checked(response, sha256, prefix).await?;
            let mut program = std::fs::File::create(prefix.join("bin/argocd"))?;
            std::io::copy(&mut checked, &mut program)?;
            Ok::<_, Failure>(program.set_permissions(std::fs::Permissions::from_mode(0o755))?)
        };
        installed.await.map_err(|cause| failed(causes(&*cause)))
    }

    /// The releases that it has, without candidates.
    pub async fn list(&self) -> Result<BTreeSet<Version>, Error> {
        let (url, prefix) = match &self.mirror {
            Some(mirror) => (format!("{mirror}/"), "v"),
            // Unlike GitHub's API, git's own protocol has no hourly limit.
            None => (format!("{UPSTREAM}.git/info/refs?service=git-upload-pack"), "refs/tags/v"),
        };
        let listed = versions_after(prefix, &self.text(&url).await?.unwrap_or_default());
        if listed.is_empty() {
            Err(self.unreachable("it has no index of releases".to_owned()))
        } else {
            Ok(listed)
        }
    }
}

fn versions_after(prefix: &str, text: &str) -> BTreeSet<Version> {
    let word = |rest: &str| {
        rest.split(|letter: char| !letter.is_ascii_alphanumeric() && !".-".contains(letter))
            .next()?
            .parse()
            .ok()
    };
    text.split(prefix).skip(1).filter_map(word).filter(|version: &Version| version.pre.is_empty()).collect()
}

pub(super) fn asset_name() -> String {
    let system = if OS == "macos" { "darwin" } else { OS };
    let processor = match ARCH {
        "x86_64" => "amd64",
        "aarch64" => "arm64",
        other => other,
    };
    format!("argocd-{system}-{processor}")
}

#[cfg(test)]
mod tests;
