//! The repository in which a scenario commits.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use tokio::io::AsyncWriteExt;
use tokio::process::Command;

/// git's arguments for serving the repositories under `/git`, read-only, and what it says once it listens.
pub const DAEMON: [&str; 7] = [
    "-c",
    "safe.directory=*",
    "daemon",
    "--verbose",
    "--export-all",
    "--max-connections=0",
    "--base-path=/git",
];
pub const DAEMON_READY: &str = "Ready to rumble";

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot run git ({0}); install it, or put it on PATH")]
    Spawn(#[from] std::io::Error),
    #[error("`git {command}` failed: {stderr}")]
    Failed { command: String, stderr: String },
}

/// A bare repository: commits are streamed in, so no path of a fixture ever meets the file system.
#[derive(Debug)]
pub struct Git {
    dir: PathBuf,
    head: Option<String>,
}

impl Git {
    pub async fn init(dir: &Path) -> Result<Self, Error> {
        let git = Self { dir: dir.to_owned(), head: None };
        git.run(&["init", "--quiet", "--bare", "--template=", "--initial-branch=main"], b"").await?;
        Ok(git)
    }

    /// Stores and tags a commit without moving the branch, and returns its SHA.
    pub async fn prepare(
        &self,
        name: &str,
        files: &BTreeMap<String, String>,
        remove: &[String],
    ) -> Result<String, Error> {
        let data = |text: &str| format!("data {}\n{text}\n", text.len());
        let mut stream = format!("commit refs/tags/{name}\nmark :1\n");
        stream += "committer rollcheck <rollcheck@example.invalid> now\n";
        stream += &data(name);
        if let Some(parent) = &self.head {
            stream += &format!("from {parent}\n");
        }
        for path in remove {
            stream += &format!("D {}\n", quoted(path.trim_end_matches('/')));
        }
        for (path, text) in files {
            stream += &format!("M 100644 inline {}\n{}", quoted(path), data(text));
        }
        stream += "\nget-mark :1\n";
        self.run(&["fast-import", "--quiet", "--date-format=now"], stream.as_bytes()).await
    }

    pub async fn publish(&mut self, sha: String) -> Result<(), Error> {
        self.run(&["update-ref", "refs/heads/main", &sha], b"").await?;
        self.head = Some(sha);
        Ok(())
    }

    /// Commits a directory as it is, but for what its `.gitignore` files leave out.
    pub async fn snapshot(&mut self, dir: &Path) -> Result<(), Error> {
        let dir = dir.to_string_lossy();
        let add = ["-C", &dir, "--work-tree=.", "add", "--all"];
        // Argo CD would fetch the submodules that this file names.
        self.run(&[&add[..], &[".", ":(exclude).gitmodules"]].concat(), b"").await?;
        // Vendored charts let Helm render offline, so add them even if ignored. This fails if there are none.
        let _ = self.run(&[&add[..], &["--force", ":(glob)**/charts/*.tgz"]].concat(), b"").await;
        let tree = self.run(&["write-tree"], b"").await?;
        let author = ["-c", "user.name=rollcheck", "-c", "user.email=rollcheck@example.invalid"];
        let sha = self.run(&[&author[..], &["commit-tree", "-m", "checkout", &tree]].concat(), b"").await?;
        self.publish(sha).await
    }

    async fn run(&self, args: &[&str], input: &[u8]) -> Result<String, Error> {
        Ok(String::from_utf8_lossy(&self.output(args, input).await?).trim().to_owned())
    }

    async fn output(&self, args: &[&str], input: &[u8]) -> Result<Vec<u8>, Error> {
        let mut command = Command::new("git");
        // The user's own git settings and hooks have no say here.
        command.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        command.env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_DIR", &self.dir).args(args).kill_on_drop(true);
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let stdin = child.stdin.take();
        let feed = async {
            if let Some(mut stdin) = stdin {
                // If git stops reading, its own message below says why.
                let _ = stdin.write_all(input).await;
            }
        };
        let output = tokio::join!(feed, child.wait_with_output()).1?;
        if !output.status.success() {
            let stderr = String::from_utf8_lossy(&output.stderr).trim().to_owned();
            return Err(Error::Failed { command: args.join(" "), stderr });
        }
        Ok(output.stdout)
    }
}

/// The name and the SHA of each commit on the branch, oldest first.
pub async fn log(dir: &Path) -> Result<Vec<(String, String)>, Error> {
    let git = Git { dir: dir.to_owned(), head: None };
    let log = git.run(&["log", "--reverse", "--format=%s %H", "refs/heads/main"], b"").await?;
    Ok(log
        .lines()
        .filter_map(|line| line.split_once(' '))
        .map(|(name, sha)| (name.to_owned(), sha.to_owned()))
        .collect())
}

/// The whole of a repository, as one stream.
pub async fn bundle(dir: &Path) -> Result<Vec<u8>, Error> {
    Git { dir: dir.to_owned(), head: None }.output(&["bundle", "create", "--quiet", "-", "--all"], b"").await
}

fn quoted(path: &str) -> String {
    format!("\"{}\"", path.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn the_log_gives_back_what_was_published_in_order() {
        let dir = tempfile::tempdir().unwrap();
        let mut git = Git::init(dir.path()).await.unwrap();
        let mut made = Vec::new();
        for (name, file, removed) in
            [("A", "d é/a.yaml", None), ("B", "b", Some("d é/a.yaml")), ("C", "b", None)]
        {
            let (files, remove) = (
                BTreeMap::from([(file.into(), format!("{name}\r\n"))]),
                Vec::from_iter(removed.map(String::from)),
            );
            let sha = git.prepare(name, &files, &remove).await.unwrap();
            if name != "C" {
                git.publish(sha.clone()).await.unwrap();
                made.push((name.to_owned(), sha));
            }
        }
        assert_eq!(log(dir.path()).await.unwrap(), made);
        let show = async |what| git.output(&["show", what], b"").await;
        assert_eq!(show("A:d é/a.yaml").await.unwrap(), b"A\r\n");
        assert!(show("B:d é/a.yaml").await.is_err());
    }
}
