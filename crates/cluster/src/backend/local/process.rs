//! One child process, which ends with its handle.

use std::io;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, ExitStatus, Stdio};

use nix::sys::signal::{Signal, kill};
use nix::sys::wait::{Id, WaitPidFlag, WaitStatus, waitid};
use nix::unistd::Pid;
use procfs::process::StatFlags;

use super::bounds::Launch;
use super::logs::Logs;
use crate::backend::Error;

#[derive(Debug)]
pub struct Process {
    component: String,
    child: Child,
    logs: Logs,
    /// Where this process's part of the component's log begins.
    log_start: u64,
}

impl Process {
    pub fn spawn(component: &str, mut launch: Launch, logs: &Logs) -> io::Result<Self> {
        let log = logs.append_to(component)?;
        let log_start = log.metadata()?.len();
        launch.command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log);
        let child = launch.spawn()?;
        tracing::info!(component, pid = child.id(), "started");
        Ok(Self { component: component.to_owned(), child, logs: logs.clone(), log_start })
    }

    pub fn component(&self) -> &str {
        &self.component
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn ending(&mut self) -> Option<Ending> {
        let ended = self.child.try_wait().ok()?;
        let status = ended.or_else(|| self.is_dying().then(|| self.child.wait().ok())?)?;
        let excerpt = self.logs.excerpt(&self.component, self.log_start);
        Some(Ending { component: self.component.clone(), status, excerpt })
    }

    /// A dying process drops its connections before it can be reaped. Without this check, we would report only those.
    fn is_dying(&self) -> bool {
        let process = procfs::process::Process::new(self.id().cast_signed());
        let stat = process.and_then(|process| process.task_main_thread()?.stat());
        stat.is_ok_and(|stat| StatFlags::from_bits_retain(stat.flags).contains(StatFlags::PF_EXITING))
    }

    /// Does nothing once the process has been reaped, as its id may be another's by then.
    pub fn signal(&mut self, signal: Signal) -> io::Result<()> {
        if self.child.try_wait()?.is_none() {
            kill(Pid::from_raw(self.id().cast_signed()), signal)?;
        }
        Ok(())
    }

    /// Whether every thread has stopped, which is some time after SIGSTOP is sent. The kernel tells a parent no sooner.
    pub fn is_stopped(&self) -> bool {
        let (id, flags) =
            (Pid::from_raw(self.id().cast_signed()), WaitPidFlag::WSTOPPED | WaitPidFlag::WNOHANG);
        matches!(waitid(Id::Pid(id), flags | WaitPidFlag::WNOWAIT), Ok(WaitStatus::Stopped(..)))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[derive(Debug)]
pub struct Ending {
    pub component: String,
    status: ExitStatus,
    excerpt: String,
}

impl Ending {
    /// Whether the program is to blame. One that catches SIGTERM, as the controllers do, exits with 0.
    pub fn is_crash(&self) -> bool {
        let from_outside = [Signal::SIGKILL, Signal::SIGTERM, Signal::SIGINT, Signal::SIGHUP];
        !self.status.success()
            && !from_outside.iter().any(|&signal| self.status.signal() == Some(signal as i32))
    }

    pub fn lost_its_port(&self) -> bool {
        self.excerpt.to_lowercase().contains("address already in use")
    }

    pub fn detail(&self) -> String {
        format!("ended ({}). From its log:\n{}", self.status, self.excerpt)
    }
}

impl From<Ending> for Error {
    fn from(ending: Ending) -> Self {
        Self::Ended { detail: ending.detail(), component: ending.component }
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[test]
    fn a_process_that_has_ended_unreaped_is_dying_and_one_that_runs_is_not() {
        let dir = tempfile::tempdir().unwrap();
        let mut command = std::process::Command::new("tail");
        command.args(["-f", "/dev/null"]);
        let mut process = Process::spawn("tail", command.into(), &Logs::new(dir.path().to_owned())).unwrap();
        assert!(!process.is_dying() && process.ending().is_none());
        process.signal(Signal::SIGKILL).unwrap();
        let id = Id::Pid(Pid::from_raw(process.id().cast_signed()));
        waitid(id, WaitPidFlag::WEXITED | WaitPidFlag::WNOWAIT).unwrap();
        assert!(process.is_dying() && process.ending().is_some());
    }

    #[rstest]
    #[case::go_panic(2 << 8, true)]
    #[case::segmentation_fault(Signal::SIGSEGV as i32, true)]
    #[case::killed(Signal::SIGKILL as i32, false)]
    #[case::terminated(Signal::SIGTERM as i32, false)]
    #[case::shut_down_on_request(0, false)]
    fn only_a_program_s_own_failure_is_a_crash(#[case] wait_status: i32, #[case] crash: bool) {
        let status = ExitStatus::from_raw(wait_status);
        assert_eq!(Ending { component: String::new(), status, excerpt: String::new() }.is_crash(), crash);
    }
}
