//! A user's own git repository, which is only ever read.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// How git marks a submodule among its files.
const SUBMODULE_MODE: &str = "160000 ";

#[derive(Debug, Clone, PartialEq)]
pub struct Worktree {
    pub top: PathBuf,
}

/// The files of a directory that count, by their paths within it.
#[derive(Debug, Clone, Default)]
pub struct Listing {
    pub files: BTreeSet<String>,
    /// The packed charts that `helm dependency build` has left, and that git does not track.
    pub built: BTreeSet<String>,
    /// The submodules whose files are not there, or not those of their commit, each with that commit.
    pub hollow: BTreeMap<String, String>,
}

/// None of the commands that are given to this runs a hook, a filter or a monitor.
fn git(dir: &Path, args: &[&str]) -> Command {
    let mut command = Command::new("git");
    command
        .env_clear()
        .envs(std::env::var_os("PATH").map(|path| ("PATH", path)))
        .env("GIT_CONFIG_NOSYSTEM", "1");
    // A CI job's checkout often belongs to another user.
    command.args(["-c", "safe.directory=*", "-c", "core.fsmonitor=false", "-C"]);
    command.arg(dir).args(args).stdin(Stdio::null());
    command
}

fn stdout_of(command: &mut Command) -> Option<String> {
    let output = command.output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).trim_end().to_owned())
}

/// Each path of `ls-files --stage` or `ls-tree`, with its commit if it is a submodule.
fn entries(listed: &str) -> impl Iterator<Item = (&str, Option<&str>)> {
    listed.split('\0').filter_map(|entry| {
        let (fields, path) = entry.split_once('\t')?;
        let words = fields.strip_prefix(SUBMODULE_MODE).map(str::split_whitespace);
        Some((path, words.and_then(|words| words.max_by_key(|word| word.len()))))
    })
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

    fn ask(&self, args: &[&str]) -> Option<String> {
        stdout_of(&mut git(&self.top, args))
    }

    pub fn remote_urls(&self) -> Vec<String> {
        let listed = self.ask(&["config", "--get-regexp", r"^remote\..*\.(push)?url$"]).unwrap_or_default();
        listed.lines().filter_map(|line| Some(line.split_once(' ')?.1.to_owned())).collect()
    }

    /// The branch that a revision names, without its remote. `HEAD` gives the one that is checked out.
    pub fn branch_of(&self, revision: &str) -> Option<String> {
        let args = ["rev-parse", "--verify", "--symbolic-full-name", "--end-of-options", revision];
        branch_name(&self.ask(&args)?)
    }

    /// The branches, here or on a remote, whose newest commit is this revision.
    pub fn branches_at(&self, revision: &str) -> Vec<String> {
        let args = ["for-each-ref", "--format=%(refname)", &format!("--points-at={revision}")];
        self.ask(&args).unwrap_or_default().lines().filter_map(branch_name).collect()
    }

    /// Where the branch that is checked out left `revision`, if each has commits that the other lacks.
    pub fn fork_point(&self, revision: &str) -> Option<String> {
        let commit = |name: &str| {
            self.ask(&["rev-parse", "--verify", "--end-of-options", &format!("{name}^{{commit}}")])
        };
        let (theirs, ours) = (commit(revision)?, commit("HEAD")?);
        self.ask(&["merge-base", &theirs, &ours]).filter(|fork| *fork != theirs && *fork != ours)
    }

    pub fn is_sparse(&self) -> bool {
        self.ask(&["config", "--type=bool", "core.sparseCheckout"]).is_some_and(|value| value == "true")
    }

    /// Writes the files of a revision into the new directory `into`. `None` if the repository lacks that revision.
    pub fn export(&self, revision: &str, into: &Path) -> Option<Listing> {
        let tree =
            self.ask(&["rev-parse", "--verify", "--end-of-options", &format!("{revision}^{{tree}}")])?;
        let objects = self.top.join(self.ask(&["rev-parse", "--git-path", "objects"])?);
        // A repository of our own borrows the objects, so that none of the user's settings applies.
        std::fs::create_dir_all(into).ok()?;
        stdout_of(&mut git(into, &["init", "--quiet", "--template="]))?;
        stdout_of(git(into, &["read-tree", "--reset", "-u", &tree]).env("GIT_OBJECT_DIRECTORY", objects))?;
        std::fs::remove_dir_all(into.join(".git")).ok()?;
        let mut listing = Listing::default();
        for (path, commit) in entries(&self.ask(&["ls-tree", "-r", "-z", &tree])?) {
            listing.add(path, commit, |commit| submodule(&self.top, path)?.export(commit, &into.join(path)));
        }
        Some(listing)
    }
}

fn branch_name(reference: &str) -> Option<String> {
    let of_remote = || Some(reference.strip_prefix("refs/remotes/")?.split_once('/')?.1);
    reference.strip_prefix("refs/heads/").or_else(of_remote).map(str::to_owned)
}

fn submodule(dir: &Path, path: &str) -> Option<Worktree> {
    let top = dir.join(path);
    top.join(".git").exists().then_some(Worktree { top })
}

impl Listing {
    /// What git tracks in `dir`, and what it would add. `None` if git cannot be run there.
    pub fn of(dir: &Path) -> Option<Self> {
        let mut listing = Self::default();
        let tracked = stdout_of(&mut git(dir, &["ls-files", "--stage", "-z"])).unwrap_or_default();
        for (path, commit) in entries(&tracked) {
            listing.add(path, commit, |commit| {
                let inner = submodule(dir, path)?;
                (inner.ask(&["rev-parse", "HEAD"])? == commit).then(|| Self::of(&inner.top))?
            });
        }
        // An empty repository of our own, since `dir` need not be in one.
        let empty = tempfile::tempdir().ok()?;
        stdout_of(&mut git(empty.path(), &["init", "--quiet", "--bare", "--template="]))?;
        let untracked = |more: &str| {
            let args = ["--work-tree=.", "ls-files", "--others", "-z", more];
            let listed = stdout_of(git(dir, &args).env("GIT_DIR", empty.path()))?;
            Some(Vec::from_iter(listed.split_terminator('\0').map(str::to_owned)))
        };
        listing.built.extend(untracked(":(glob)**/charts/*.tgz")?);
        listing.built.retain(|path| !listing.files.contains(path));
        listing.files.extend(untracked("--exclude-standard")?);
        let is_there = |path: &String| dir.join(path).symlink_metadata().is_ok_and(|file| !file.is_dir());
        listing.files.retain(|path| !listing.built.contains(path) && is_there(path));
        Some(listing)
    }

    /// Adds a file, or what `inner` finds in a submodule.
    fn add(&mut self, path: &str, commit: Option<&str>, inner: impl FnOnce(&str) -> Option<Self>) {
        let within = |file: String| format!("{path}/{file}");
        match commit.map(|commit| inner(commit).ok_or(commit)) {
            None => self.files.extend([path.to_owned()]),
            Some(Err(commit)) => drop(self.hollow.insert(path.to_owned(), commit.to_owned())),
            Some(Ok(Self { files, built, hollow })) => {
                self.files.extend(files.into_iter().map(within));
                self.built.extend(built.into_iter().map(within));
                self.hollow.extend(hollow.into_iter().map(|(file, commit)| (within(file), commit)));
            }
        }
    }
}
