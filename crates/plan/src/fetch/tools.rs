//! Runs `helm` and `git` with the user's own settings, and so with their logins.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use rollcheck_cluster::net;
use rollcheck_cluster::worktree::Worktree;
use rollcheck_scenario::yaml::MAX_FOREIGN_BYTES;
use serde_json::Value;
use tokio::process::Command;

use crate::repository::Remote;

const PATIENCE: Duration = Duration::from_secs(300);
/// Nothing can listen on port 0, so no index or redirect leads to plain HTTP.
const NO_PLAIN_HTTP: [(&str, &str); 2] =
    [("HTTP_PROXY", "http://127.0.0.1:0"), ("http_proxy", "http://127.0.0.1:0")];
/// Git sets these for a hook, and they would lead it to the user's own repository.
const OF_A_HOOK: [&str; 4] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY"];
/// The host has answered, and has no such chart, version or branch.
const ABSENT: [&str; 5] =
    ["\" not found in", "no chart version found", "couldn't find remote ref", "not our ref", ": not found"];

pub struct Failure {
    pub message: String,
    pub is_absent: bool,
}

fn failure(cause: impl ToString) -> Failure {
    Failure { message: cause.to_string(), is_absent: false }
}

/// Returns the directory within `work` that has the files.
pub async fn fetch(remote: &Remote, helm: &Path, work: &Path) -> Result<PathBuf, Failure> {
    let files = work.join("files");
    std::fs::create_dir_all(&files).map_err(failure)?;
    match remote {
        Remote::Chart { repository, name, version } => {
            return chart(helm, work, [repository, name, version]).await;
        }
        Remote::Git { url, revision } => git(work, url, revision, &files).await?,
        Remote::File { url } => download(url, &files.join(super::FILE)).await?,
    }
    Ok(files)
}

async fn run(command: &mut Command) -> Result<Vec<u8>, Failure> {
    let output = command.envs(NO_PLAIN_HTTP).stdin(Stdio::null()).kill_on_drop(true).output();
    let output = tokio::time::timeout(PATIENCE, output).await.map_err(failure)?.map_err(failure)?;
    let message = String::from_utf8_lossy(&output.stderr).trim().to_owned();
    let is_absent = ABSENT.iter().any(|words| message.contains(words));
    if output.status.success() { Ok(output.stdout) } else { Err(Failure { message, is_absent }) }
}

/// A name that can be taken for neither an option, nor a path, nor a refspec.
fn plain(name: &str) -> Result<&str, Failure> {
    let is_plain = name.starts_with(char::is_alphanumeric)
        && !name.contains("..")
        && name.chars().all(|letter| letter.is_alphanumeric() || "-_./+@".contains(letter));
    is_plain.then_some(name).ok_or_else(|| failure("the name is not valid, or is a pattern"))
}

async fn chart(helm: &Path, work: &Path, [repository, name, version]: [&str; 3]) -> Result<PathBuf, Failure> {
    let helm = || {
        let mut command = Command::new(helm);
        command.current_dir(work).env("HELM_REPOSITORY_CACHE", work.join("indexes"));
        command
    };
    let (name, mut pull) = (plain(name)?, helm());
    pull.args(["pull", "--untar", "--untardir=files", &format!("--version={version}")]);
    // Helm uses a repository's login only when it is called by the name that the user gave it.
    let known = run(helm().args(["repo", "list", "--output=json"])).await.unwrap_or_default();
    let known: Vec<Value> = serde_json::from_slice(&known).unwrap_or_default();
    let is_it =
        |entry: &&Value| entry["url"].as_str().map(|url| url.trim_end_matches('/')) == Some(repository);
    match known.iter().find(is_it).and_then(|entry| entry["name"].as_str()) {
        _ if repository.starts_with("oci://") => pull.arg(format!("{repository}/{name}")),
        Some(alias) => {
            run(helm().args(["repo", "update", "--fail-on-repo-update-fail", "--", alias])).await?;
            pull.args(["--", &format!("{alias}/{name}")])
        }
        None => pull.args([&format!("--repo={repository}"), name]),
    };
    run(&mut pull).await?;
    let mut dirs = std::fs::read_dir(work.join("files")).map_err(failure)?.flatten().map(|dir| dir.path());
    dirs.find(|dir| dir.join("Chart.yaml").is_file()).ok_or_else(|| failure("it is no chart"))
}

async fn git(work: &Path, url: &str, revision: &str, files: &Path) -> Result<(), Failure> {
    let git = || {
        let mut command = Command::new("git");
        command.current_dir(work).env("GIT_ALLOW_PROTOCOL", "https:ssh").env("GIT_TERMINAL_PROMPT", "0");
        for name in OF_A_HOOK {
            command.env_remove(name);
        }
        command
    };
    // The user's name has gone with the login, and hosts of repositories all want this one.
    let url = url.strip_prefix("ssh://").map_or(url.to_owned(), |rest| format!("ssh://git@{rest}"));
    let revision = if revision.is_empty() { "HEAD" } else { plain(revision)? };
    run(git().args(["init", "--quiet", "--template="])).await?;
    let fetch =
        ["fetch", "--quiet", "--depth=1", "--no-tags", "--no-recurse-submodules", "--", &url, revision];
    // Argo CD also takes the start of a commit's id, which no host can be asked for.
    let is_short_id = revision.len() < 40 && revision.chars().all(|letter| letter.is_ascii_hexdigit());
    let fetched = run(git().args(fetch)).await;
    fetched.map_err(|failed| Failure { is_absent: failed.is_absent && !is_short_id, ..failed })?;
    let exported = Worktree { top: work.to_owned() }.export("FETCH_HEAD", files);
    exported.map(drop).ok_or_else(|| failure("its files cannot be written"))
}

async fn download(url: &str, file: &Path) -> Result<(), Failure> {
    let failed =
        |error: reqwest::Error| Failure { is_absent: false, message: net::causes(&error.without_url()) };
    let client = net::http().https_only(true).timeout(PATIENCE).build().map_err(failed)?;
    let mut response =
        client.get(url).send().await.and_then(|response| response.error_for_status()).map_err(failed)?;
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(failed)? {
        body.extend(chunk);
        if body.len() > MAX_FOREIGN_BYTES {
            return Err(failure("the file is too large"));
        }
    }
    std::fs::write(file, body).map_err(failure)
}
