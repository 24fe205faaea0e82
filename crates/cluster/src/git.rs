//! The repository in which a scenario commits.

use std::collections::{BTreeMap, BTreeSet};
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
    /// The newest published commit of each branch.
    heads: BTreeMap<String, String>,
}

impl Git {
    pub async fn init(dir: &Path) -> Result<Self, Error> {
        let git = Self::open(dir);
        git.run(&["init", "--quiet", "--bare", "--template=", "--initial-branch=main"], b"").await?;
        Ok(git)
    }

    /// For reading a repository that exists.
    pub fn open(dir: &Path) -> Self {
        Self { dir: dir.to_owned(), heads: BTreeMap::new() }
    }

    pub fn move_to(&mut self, dir: &Path) -> std::io::Result<()> {
        std::fs::rename(&self.dir, dir)?;
        dir.clone_into(&mut self.dir);
        Ok(())
    }

    /// The commits on branches that someone else has pushed, each with its branch, and after its parent. One that is on
    /// several branches counts for the shortest, from which the others started.
    pub async fn unknown_commits(
        &self,
        is_known: impl Fn(&str) -> bool,
    ) -> Result<Vec<(String, String)>, Error> {
        let heads = self
            .run(&["for-each-ref", "--format=%(objectname) %(refname:strip=2)", "refs/heads"], b"")
            .await?;
        let mut branches = Vec::new();
        for (head, branch) in heads.lines().filter_map(|line| line.split_once(' ')) {
            if !is_known(head) {
                branches.push((branch, self.run(&["rev-list", "--reverse", head], b"").await?));
            }
        }
        branches.sort_by_key(|(_, shas)| shas.len());
        let mut seen = BTreeSet::new();
        let all = branches.iter().flat_map(|(branch, shas)| shas.lines().map(move |sha| (*branch, sha)));
        let unknown = all.filter(|(_, sha)| !is_known(sha) && seen.insert(*sha));
        Ok(unknown.map(|(branch, sha)| (branch.to_owned(), sha.to_owned())).collect())
    }

    /// The paths that a commit writes, each with its blob's id, and those that it removes.
    pub async fn changes(&self, sha: &str) -> Result<(BTreeMap<String, String>, Vec<String>), Error> {
        let listed = self.run(&["diff-tree", "-r", "-z", "--root", "--no-commit-id", sha], b"").await?;
        let (mut written, mut removed, mut fields) = (BTreeMap::new(), Vec::new(), listed.split('\0'));
        while let (Some(change), Some(path)) = (fields.next(), fields.next()) {
            match change.split(' ').collect::<Vec<_>>()[..] {
                [.., blob, status] if status != "D" => drop(written.insert(path.to_owned(), blob.to_owned())),
                _ => removed.push(path.to_owned()),
            }
        }
        Ok((written, removed))
    }

    /// `None` if the commit has no such file.
    pub async fn file(&self, sha: &str, path: &str) -> Option<String> {
        self.run(&["show", &format!("{sha}:{path}")], b"").await.ok()
    }

    /// Stores and tags a commit without moving the branch, and returns its SHA. A new branch starts from main.
    pub async fn prepare(
        &self,
        name: &str,
        branch: &str,
        files: &BTreeMap<String, String>,
        remove: &[String],
    ) -> Result<String, Error> {
        let data = |text: &str| format!("data {}\n{text}\n", text.len());
        let mut stream = format!("commit refs/tags/{name}\nmark :1\n");
        stream += "committer rollcheck <rollcheck@example.invalid> now\n";
        stream += &data(name);
        if let Some(parent) = self.heads.get(branch).or(self.heads.get("main")) {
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

    /// Moves the branch and the tags to a commit, all at once.
    pub async fn publish(&mut self, sha: String, branch: &str, tags: &[String]) -> Result<(), Error> {
        let tags = tags.iter().map(|tag| format!("tags/{tag}"));
        let all = BTreeSet::from_iter(tags.chain([format!("heads/{branch}")]));
        let updates: String = all.iter().map(|name| format!("update refs/{name} {sha}\n")).collect();
        self.run(&["update-ref", "--stdin"], updates.as_bytes()).await?;
        self.heads.insert(branch.to_owned(), sha);
        Ok(())
    }

    /// Commits these files of a directory.
    pub async fn snapshot(&mut self, dir: &Path, files: impl Iterator<Item = &String>) -> Result<(), Error> {
        // Argo CD would fetch the submodules that `.gitmodules` names.
        let paths =
            String::from_iter(files.filter(|file| *file != ".gitmodules").flat_map(|file| [file, "\0"]));
        let place = ["-C", &dir.to_string_lossy(), "--work-tree=.", "-c", "core.compression=0"];
        self.run(&[&place[..], &["update-index", "--add", "-z", "--stdin"]].concat(), paths.as_bytes())
            .await?;
        let tree = self.run(&["write-tree"], b"").await?;
        let author = ["-c", "user.name=rollcheck", "-c", "user.email=rollcheck@example.invalid"];
        let sha = self.run(&[&author[..], &["commit-tree", "-m", "checkout", &tree]].concat(), b"").await?;
        self.publish(sha, "main", &[]).await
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

/// The whole of a repository, as one stream.
pub async fn bundle(dir: &Path) -> Result<Vec<u8>, Error> {
    Git::open(dir).output(&["bundle", "create", "--quiet", "-", "--all"], b"").await
}

fn quoted(path: &str) -> String {
    format!("\"{}\"", path.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn branches_and_tags_move_only_when_a_commit_is_published() {
        let dir = tempfile::tempdir().unwrap();
        let mut git = Git::init(dir.path()).await.unwrap();
        let prod = ("prod", vec!["v1.0.0".to_owned()]);
        let main = ("main", Vec::new());
        for (name, (branch, tags), file, removed) in
            [("A", &main, "d é/a.yaml", None), ("B", &prod, "b", Some("d é/a.yaml")), ("C", &main, "b", None)]
        {
            let files = BTreeMap::from([(file.into(), format!("{name}\r\n"))]);
            let sha =
                git.prepare(name, branch, &files, &Vec::from_iter(removed.map(String::from))).await.unwrap();
            if name != "C" {
                git.publish(sha, branch, tags).await.unwrap();
            }
        }
        let show = async |what| git.output(&["show", what], b"").await;
        assert_eq!(show("C:d é/a.yaml").await.unwrap(), b"A\r\n");
        assert_eq!(show("v1.0.0:b").await.unwrap(), b"B\r\n");
        assert!(show("prod:d é/a.yaml").await.is_err() && show("main:b").await.is_err());

        let unknown = git.unknown_commits(|_| false).await.unwrap();
        assert_eq!(Vec::from_iter(unknown.iter().map(|(branch, _)| branch)), ["main", "prod"]);
        assert_eq!(git.unknown_commits(|sha| sha == unknown[0].1).await.unwrap(), unknown[1..]);
        let (written, removed) = git.changes(&unknown[1].1).await.unwrap();
        assert_eq!(
            (Vec::from_iter(written.into_keys()), removed),
            (vec!["b".into()], vec!["d é/a.yaml".into()])
        );
    }
}
