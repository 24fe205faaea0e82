//! A user's own git repository, which is only ever read.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

#[derive(Debug, Clone, PartialEq)]
pub struct Worktree {
    pub top: PathBuf,
}

/// None of the commands that are given to this runs a hook, a filter or a monitor.
fn git(dir: &Path, args: &[&str]) -> Command {
    let mut command = Command::new("git");
    command
        .env_clear()
        .envs(std::env::var_os("PATH").map(|path| ("PATH", path)))
        .env("GIT_CONFIG_NOSYSTEM", "1");
    // A CI job's checkout often belongs to another user.
    command.args(["-c", "safe.directory=*", "-C"]).arg(dir).args(args).stdin(Stdio::null());
    command
}

fn stdout_of(command: &mut Command) -> Option<String> {
    let output = command.output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).trim_end().to_owned())
}

impl Worktree {
    pub fn around(path: &Path) -> Option<Self> {
        let path = path.canonicalize().ok()?;
        let top = stdout_of(&mut git(
            if path.is_dir() { &path } else { path.parent()? },
            &["rev-parse", "--show-toplevel"],
        ))?;
        Some(Self { top: Path::new(&top).canonicalize().ok()? })
    }

    pub fn remote_urls(&self) -> Vec<String> {
        let listed = stdout_of(&mut git(&self.top, &["config", "--get-regexp", r"^remote\..*\.(push)?url$"]))
            .unwrap_or_default();
        listed.lines().filter_map(|line| Some(line.split_once(' ')?.1.to_owned())).collect()
    }

    /// Writes the files of a revision into `scratch`, and returns their directory. `None` if the repository lacks it.
    pub fn export(&self, revision: &str, scratch: &Path) -> Option<PathBuf> {
        let tree = stdout_of(&mut git(
            &self.top,
            &["rev-parse", "--verify", "--end-of-options", &format!("{revision}^{{tree}}")],
        ))?;
        let objects = self.top.join(stdout_of(&mut git(&self.top, &["rev-parse", "--git-path", "objects"]))?);
        // A repository of our own borrows the objects, so that none of the user's settings applies.
        let files = scratch.join("files");
        stdout_of(&mut git(scratch, &["init", "--quiet", "--template=", "files"]))?;
        stdout_of(git(&files, &["read-tree", "--reset", "-u", &tree]).env("GIT_OBJECT_DIRECTORY", objects))?;
        std::fs::remove_dir_all(files.join(".git")).ok()?;
        files.canonicalize().ok()
    }
}
