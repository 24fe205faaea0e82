//! A private directory and a process group that cannot outlive this process, however it ends.
//!
//! Every child joins the group of a shell that waits on a pipe from us. The kernel closes that pipe even
//! when we are killed; the shell then kills its group, stopped members and grandchildren included. A second
//! shell, outside the group, waits for the first, runs any further cleanup and removes the directory.

use std::io;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;

// A group with a stopped member is sent SIGHUP when its parent dies.
const KILL_GROUP: &str = "trap '' HUP INT TERM; read -r _; kill -s KILL 0";

// The repo server takes the permissions off its checkouts, and a dying child may still be writing.
const REMOVE_DIR: &str = r#"trap '' HUP INT TERM; read -r _; sh -c "$1" sh "$2"; cleaned=$?
for _ in 1 2 3 4 5; do chmod -R u+rwx -- "$DIR"; rm -rf -- "$DIR" && break; sleep 1; done; exit $cleaned"#;

#[derive(Debug)]
pub struct CleanupGuard {
    dir: PathBuf,
    killer: Child,
    remover: Child,
    /// Whether the cleanup succeeded, once it has run.
    ended: Option<bool>,
}

impl CleanupGuard {
    pub fn new() -> io::Result<Self> {
        Self::with_cleanup(":", "")
    }

    /// `script` gets `argument` as `$1`, once the group is dead.
    pub fn with_cleanup(script: &str, argument: &str) -> io::Result<Self> {
        let private = std::fs::Permissions::from_mode(0o700);
        let temporary = tempfile::Builder::new().prefix("rollcheck-").permissions(private).tempdir()?;
        let dir = temporary.path().canonicalize()?;
        let (killer_ended, killer_alive) = io::pipe()?;
        let killer = shell(KILL_GROUP).stdin(Stdio::piped()).stdout(killer_alive).spawn()?;
        let remover = shell(REMOVE_DIR)
            .args(["sh", script, argument])
            .env("DIR", &dir)
            .stdin(killer_ended)
            .stdout(Stdio::null())
            .spawn()?;
        let _removed_by_the_shell = temporary.keep();
        Ok(Self { dir, killer, remover, ended: None })
    }

    pub fn dir(&self) -> &Path {
        &self.dir
    }

    /// The process group for children to join.
    pub fn group(&self) -> i32 {
        self.killer.id().cast_signed()
    }

    /// Returns whether the cleanup succeeded.
    pub fn end(&mut self) -> bool {
        if self.ended.is_none() {
            // The leader is reaped only afterwards, so the id cannot have passed to another group.
            let _ = killpg(Pid::from_raw(self.group()), Signal::SIGKILL);
            let _ = self.killer.wait();
            self.ended = Some(self.remover.wait().is_ok_and(|status| status.success()));
        }
        self.ended == Some(true)
    }
}

impl Drop for CleanupGuard {
    fn drop(&mut self) {
        self.end();
    }
}

/// In a group of its own, so that Ctrl-C at the terminal reaches rollcheck alone.
fn shell(script: &str) -> Command {
    let mut command = Command::new("/bin/sh");
    command.args(["-c", script]).current_dir("/").stderr(Stdio::null()).process_group(0);
    command
}

#[cfg(test)]
mod tests {
    use std::os::unix::process::ExitStatusExt;

    use nix::sys::signal::kill;

    use super::*;

    #[test]
    fn it_says_whether_its_cleanup_succeeded() {
        let ends = ["exit 0", "exit 1"].map(|script| CleanupGuard::with_cleanup(script, "").unwrap().end());
        assert_eq!(ends, [true, false]);
    }

    #[test]
    fn losing_the_owner_kills_even_a_stopped_child_and_removes_the_directory() {
        let mut cleanup_guard = CleanupGuard::new().unwrap();
        let mut child = Command::new("sleep").arg("60").process_group(cleanup_guard.group()).spawn().unwrap();
        kill(Pid::from_raw(child.id().cast_signed()), Signal::SIGSTOP).unwrap();
        let locked = cleanup_guard.dir().join("checkouts");
        std::fs::create_dir_all(locked.join("one")).unwrap();
        std::fs::set_permissions(&locked, std::fs::Permissions::from_mode(0o000)).unwrap();

        // The pipe closing is all that the shells see of their owner's death.
        drop(cleanup_guard.killer.stdin.take());

        assert_eq!(child.wait().unwrap().signal(), Some(Signal::SIGKILL as i32));
        cleanup_guard.remover.wait().unwrap();
        assert!(!cleanup_guard.dir().exists());
    }
}
