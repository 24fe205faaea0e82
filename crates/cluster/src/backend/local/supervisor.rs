//! Owns a cluster's processes and private directory: starts, awaits, signals and stops them.

use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::bounds::Launch;
use super::logs::Logs;
use super::port::{self, Reservation};
use super::process::{Ending, Process};
use crate::backend::Error;
use crate::backend::cleanup_guard::CleanupGuard;

/// Generous, as a busy machine can take many times the usual second or three.
const PATIENCE: Duration = Duration::from_secs(120);
const POLL: Duration = Duration::from_millis(25);
const PORT_ATTEMPTS: usize = 5;

#[derive(Debug)]
pub struct Supervisor {
    dir: PathBuf,
    group: i32,
    search_path: OsString,
    pub logs: Logs,
    running: Mutex<Option<Running>>,
}

/// Fields drop in order: the processes end before their directory goes.
#[derive(Debug)]
struct Running {
    /// In the order of starting, so that a failed dependency is blamed before the processes that it brought down.
    processes: Vec<Process>,
    _cleanup_guard: CleanupGuard,
}

impl Supervisor {
    /// Children find the programs in `tools` before any others.
    pub fn new(tools: &Path) -> Result<Self, Error> {
        let action = format!("make a private directory in {}", std::env::temp_dir().display());
        let cleanup_guard = CleanupGuard::new().map_err(Error::io(&action))?;
        let dir = cleanup_guard.dir().to_owned();
        for name in ["home", "tmp", "logs", "pids", "empty", "repositories", "repo-server", "sealed"] {
            std::fs::create_dir(dir.join(name)).map_err(Error::io(&action))?;
        }
        super::seal::write_shims(&dir.join("sealed"), tools).map_err(Error::io(&action))?;
        let mut search_path = dir.join("sealed").into_os_string();
        search_path.push(":");
        search_path.push(tools);
        search_path.push(":");
        search_path.push(std::env::var_os("PATH").unwrap_or_else(|| "/usr/bin:/bin".into()));
        Ok(Self {
            group: cleanup_guard.group(),
            search_path,
            logs: Logs::new(dir.join("logs")),
            running: Mutex::new(Some(Running { processes: Vec::new(), _cleanup_guard: cleanup_guard })),
            dir,
        })
    }

    pub fn check_running(&self) -> Result<(), Error> {
        self.lock().as_ref().map(drop).ok_or(Error::Stopped)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.dir.join(name)
    }

    pub fn write(&self, name: &str, contents: &str) -> Result<(), Error> {
        let path = self.path(name);
        std::fs::write(&path, contents).map_err(Error::io(format!("write {}", path.display())))
    }

    /// A command that runs in the private directory, dies with the cluster and inherits only `PATH`.
    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .process_group(self.group)
            .current_dir(&self.dir)
            .env_clear()
            .env("PATH", &self.search_path)
            .env("HOME", self.path("home"))
            .env("TMPDIR", self.path("tmp"))
            .env("KUBECONFIG", self.path("kubeconfig"))
            // Go's default collects garbage three times as often, and runs are limited by CPU.
            .env("GOGC", "300")
            // Memory that Go has freed stays mapped until the kernel needs it, which saves faulting it in again.
            // Without multipath, each connection is one row of the kernel's table, with one owner.
            .env("GODEBUG", "madvdontneed=0,multipathtcp=0")
            .env("GIT_CONFIG_NOSYSTEM", "1");
        command
    }

    /// Starts a component, after killing any process that it had.
    pub fn start(&self, component: &str, command: impl Into<Launch>) -> Result<(), Error> {
        self.end(component);
        self.adopt(self.spawn(component, command.into())?)
    }

    /// Kills a component's process, if it has one.
    pub fn end(&self, component: &str) {
        if let Some(running) = self.lock().as_mut() {
            running.processes.retain(|process| process.component() != component);
        }
    }

    /// Starts a component on a free port and awaits `ready`; tries another port if that one gets taken.
    pub async fn serve<T, L: Into<Launch>, F: Future<Output = Result<T, String>>>(
        &self,
        component: &str,
        command: impl Fn(u16) -> L,
        ready: impl Fn(u16) -> F,
    ) -> Result<(u16, T), Error> {
        for _ in 0..PORT_ATTEMPTS {
            let Some(reservation) = Reservation::any() else { break };
            let port = reservation.port;
            let mut process = self.spawn(component, command(port).into())?;
            let pid = process.id();
            let is_ready = async || {
                let answer = ready(port).await?;
                port::is_held_by(port, pid)
                    .then_some(answer)
                    .ok_or(format!("another program has port {port}"))
            };
            tokio::select! {
                answer = self.until(component, "ready", is_ready) => {
                    let answer = answer?;
                    self.adopt(process)?;
                    return Ok((port, answer));
                }
                ending = poll(|| process.ending()) => if !ending.lost_its_port() {
                    return Err(ending.into());
                }
            }
        }
        Err(Error::NoPort(component.to_owned()))
    }

    /// Repeats `check` until it succeeds. Fails at once if `component` ends or the cluster is stopped.
    pub async fn until<T, F: Future<Output = Result<T, String>>>(
        &self,
        component: &str,
        state: &'static str,
        check: impl Fn() -> F,
    ) -> Result<T, Error> {
        let mut obstacle = "no answer".to_owned();
        let checks = async {
            loop {
                match check().await {
                    Ok(answer) => return answer,
                    Err(why) => obstacle = why,
                }
                tokio::time::sleep(POLL).await;
            }
        };
        let failure = poll(|| match self.with(component, Process::ending) {
            Ok(ending) => ending.flatten().map(Error::from),
            Err(stopped) => Some(stopped),
        });
        tokio::select! {
            answer = checks => return Ok(answer),
            error = failure => return Err(error),
            () = tokio::time::sleep(PATIENCE) => {}
        }
        let log = self.logs.excerpt(component, 0);
        let detail = format!("{}. From its log:\n{log}", self.logs.redact(obstacle.as_bytes()));
        Err(Error::Timeout { component: component.to_owned(), state, seconds: PATIENCE.as_secs(), detail })
    }

    /// Acts on a component's process, if it has one.
    pub fn with<T>(&self, component: &str, act: impl FnOnce(&mut Process) -> T) -> Result<Option<T>, Error> {
        let mut running = self.lock();
        let processes = &mut running.as_mut().ok_or(Error::Stopped)?.processes;
        Ok(processes.iter_mut().find(|process| process.component() == component).map(act))
    }

    pub fn first_ending(&self) -> Option<Ending> {
        self.lock().as_mut()?.processes.iter_mut().find_map(Process::ending)
    }

    pub fn frozen(&self) -> Vec<String> {
        let running = self.lock();
        let frozen =
            running.iter().flat_map(|running| &running.processes).filter(|process| process.is_stopped());
        frozen.map(|process| process.component().to_owned()).collect()
    }

    /// Completes when any component ends.
    pub async fn failure(&self) -> Error {
        poll(|| self.first_ending()).await.into()
    }

    pub fn is_running(&self) -> bool {
        self.lock().is_some()
    }

    /// Blocks until every process has ended and the directory is gone.
    pub fn stop(&self) {
        *self.lock() = None;
    }

    fn spawn(&self, component: &str, launch: Launch) -> Result<Process, Error> {
        // Holding the lock keeps the group alive while the child joins it.
        let running = self.lock();
        running.as_ref().ok_or(Error::Stopped)?;
        let action = format!("start {component} from {}", launch.command.get_program().display());
        let process = Process::spawn(component, launch, &self.logs).map_err(Error::io(action))?;
        self.write(&format!("pids/{component}"), &process.id().to_string())?;
        Ok(process)
    }

    fn adopt(&self, process: Process) -> Result<(), Error> {
        self.lock().as_mut().ok_or(Error::Stopped)?.processes.push(process);
        Ok(())
    }

    fn lock(&self) -> MutexGuard<'_, Option<Running>> {
        self.running.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

async fn poll<T>(mut look: impl FnMut() -> Option<T>) -> T {
    loop {
        match look() {
            Some(found) => return found,
            None => tokio::time::sleep(POLL).await,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::net::TcpListener;
    use std::sync::OnceLock;

    use super::*;
    use crate::progress::Progress;
    use crate::tools::{Cache, Toolset};

    fn script(supervisor: &Supervisor, text: &str) -> Command {
        let mut command = supervisor.command("sh");
        command.args(["-c", text]);
        command
    }

    #[tokio::test]
    async fn a_component_that_loses_its_port_gets_another() {
        let tools = Cache::from_env().unwrap().provide(&Toolset::kubernetes(), &Progress::silent()).await;
        let (supervisor, thief) = (Supervisor::new(&tools.unwrap()).unwrap(), OnceLock::new());
        let command = |port: u16| {
            thief.get_or_init(|| TcpListener::bind(("127.0.0.1", port)).unwrap());
            script(&supervisor, &format!("exec valkey-server --bind 127.0.0.1 --port {port}"))
        };

        let (port, ()) = supervisor.serve("valkey", command, port::accepts).await.unwrap();

        assert_ne!(port, thief.get().unwrap().local_addr().unwrap().port());
        assert!(supervisor.first_ending().is_none());
    }

    #[tokio::test]
    async fn a_component_that_fails_to_start_says_why() {
        let supervisor = Supervisor::new(Path::new("/nowhere")).unwrap();
        let command = |_| script(&supervisor, "echo unknown flag; exit 3");

        let error = supervisor.serve("server", command, async |_| Err::<(), _>(String::new())).await;

        assert_eq!(
            error.unwrap_err().to_string(),
            "server ended (exit status: 3). From its log:\nunknown flag"
        );
    }
}
