//! How each Argo CD component is started from the one `argocd` program.

use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::OnceLock;
use std::time::Duration;

use rollcheck_argocd::Controller;
use rollcheck_argocd::{BEYOND_ANY_RUN, Params, REFRESH_GRACE};
use semver::Version;

use super::bounds::{Bounds, Launch};
use super::files::Reach;
use super::supervisor::Supervisor;
use super::{credentials, port, seal};
use crate::backend::Error;
use crate::backend::repo_server::RepoServer;

/// From 3.5 the repo server runs this for every commit. Upstream's image has it, and its binary does not. Ours prints
/// nothing, which means that the commit is unsigned: GPG is off here.
const SIGNATURE_HELPER: &str = "sealed/git-verify-wrapper.sh";

/// A running cache and repo server, which the other components are pointed at.
pub struct Argocd {
    pub binary: PathBuf,
    pub new_globbing: bool,
    /// What a server with no login may read. `None` if it is not to be confined.
    pub readable: Option<Vec<PathBuf>>,
    valkey_port: u16,
    valkey_password: String,
    pub repo_server_port: u16,
    repo_server: OnceLock<RepoServer>,
}

impl Argocd {
    /// Starts the parts that need no Kubernetes. With `readable`, the repo server is confined to those paths.
    pub async fn start(
        supervisor: &Supervisor,
        tools: &Path,
        binary: &Path,
        readable: Option<&[PathBuf]>,
    ) -> Result<Self, Error> {
        seal::write_script(&supervisor.path(SIGNATURE_HELPER), "exit 0")
            .map_err(Error::io("write the repo server's helper"))?;
        let valkey_password = credentials::secret(supervisor);
        // In a file, since any user can read a command line.
        let config = format!("bind 127.0.0.1\nsave \"\"\nrequirepass {valkey_password}\n");
        supervisor.write("valkey.conf", &config)?;
        let valkey = |port: u16| {
            let mut command = supervisor.command(tools.join("valkey-server"));
            command.args(["valkey.conf", "--port", &port.to_string()]);
            command
        };
        let (valkey_port, ()) = supervisor.serve("valkey", valkey, port::accepts).await?;

        let always = [binary.to_owned(), supervisor.path("sealed"), supervisor.path("empty")];
        let mut argocd = Self {
            readable: readable.map(|readable| [readable, &always[..]].concat()),
            new_globbing: false,
            binary: binary.to_owned(),
            valkey_port,
            valkey_password,
            repo_server_port: 0,
            repo_server: OnceLock::new(),
        };
        // Flags go by what the program says it has, since a maintainer's build can report any version.
        let help = ask(program(supervisor, binary, "argocd-repo-server"), &["--help"]).await;
        let help = help.map_err(|cause| Error::Binary { path: binary.to_owned(), cause })?.0;
        let repo_server = |port| argocd.repo_server(supervisor, port, &help);
        (argocd.repo_server_port, ()) = supervisor.serve("repo-server", repo_server, port::accepts).await?;
        Ok(argocd)
    }

    pub fn start_controller(
        &self,
        supervisor: &Supervisor,
        controller: Controller,
        options: &Params,
        commit_server_port: Option<u16>,
    ) -> Result<(), Error> {
        let mut command = self.component(supervisor, &format!("argocd-{controller}"));
        command.arg("--repo-server-plaintext").envs(variables(options));
        command.args(commit_server_port.map(|port| format!("--commit-server=127.0.0.1:{port}")));
        let behind_relay = supervisor.path(&relayed_kubeconfig(controller));
        if behind_relay.exists() {
            command.env("KUBECONFIG", behind_relay);
        }
        match controller {
            Controller::Application => command
                .arg(format!("--repo-server=127.0.0.1:{}", self.repo_server_port))
                .arg(format!("--app-state-cache-expiration={BEYOND_ANY_RUN}"))
                .arg("--metrics-port=0"),
            Controller::ApplicationSet => command
                .arg(format!("--argocd-repo-server=127.0.0.1:{}", self.repo_server_port))
                .args([
                    "--metrics-addr=127.0.0.1:0",
                    "--probe-addr=127.0.0.1:0",
                    "--webhook-addr=127.0.0.1:0",
                ])
                .arg("--enable-progressive-syncs")
                .env(REFRESH_GRACE, "0")
                .env("ARGOCD_APPLICATIONSET_CONTROLLER_REQUEUE_AFTER", BEYOND_ANY_RUN),
        };
        // Their metrics name the applications, and the application controller offers no way to keep its own off the network.
        supervisor.start(&controller.to_string(), Launch { command, bounds: Bounds::Deaf })
    }

    pub fn api_server(&self, supervisor: &Supervisor, port: u16, options: &Params) -> Command {
        let mut command = self.component(supervisor, "argocd-server");
        command
            .args(listen_on(port))
            .arg(format!("--repo-server=127.0.0.1:{}", self.repo_server_port))
            .args(["--repo-server-plaintext", "--insecure"])
            .env(
                "ARGOCD_APPLICATIONSET_CONTROLLER_ENABLE_NEW_GIT_FILE_GLOBBING",
                self.new_globbing.to_string(),
            )
            .envs(variables(options));
        command
    }

    pub fn repo_server_client(&self) -> Result<&RepoServer, Error> {
        if let Some(client) = self.repo_server.get() {
            return Ok(client);
        }
        let client =
            RepoServer::new(&format!("http://127.0.0.1:{}", self.repo_server_port), |direct| direct)?;
        Ok(self.repo_server.get_or_init(|| client))
    }

    pub fn cli(&self, supervisor: &Supervisor) -> Command {
        program(supervisor, &self.binary, "argocd")
    }

    fn repo_server(&self, supervisor: &Supervisor, port: u16, help: &str) -> Launch {
        let mut command = self.component(supervisor, "argocd-repo-server");
        // The socket's default is one path in /tmp, which clusters would fight over.
        command.args(listen_on(port)).arg("--disable-tls").env("ARGOCD_ASK_PASS_SOCK", "askpass.sock");
        // It refuses `--disable-tls` while this has its default, and takes an empty variable for the default.
        command.args(help.contains("--client-ca-path").then_some("--client-ca-path="));
        // At `info` it logs each call three times, with the whole request.
        command.env("ARGOCD_REPO_SERVER_LOGLEVEL", "warn");
        // The other components' directories hold credentials.
        let writable = supervisor.path("repo-server");
        command
            .current_dir(&writable)
            .env("HOME", &writable)
            .env("TMPDIR", &writable)
            .env_remove("KUBECONFIG");
        let confined =
            |readable| Bounds::Confined(Reach { readable, writable: vec![writable], sockets: None });
        Launch { command, bounds: self.readable.clone().map(confined).unwrap_or_default() }
    }

    /// Settings go in the environment where they can: Argo CD ignores an unknown variable, but refuses an unknown flag.
    pub fn component(&self, supervisor: &Supervisor, name: &str) -> Command {
        let mut command = program(supervisor, &self.binary, name);
        command
            .env("ARGOCD_FAKE_IN_CLUSTER", "true")
            .env("ARGOCD_GPG_ENABLED", "false")
            // Kubernetes Events only repeat its log, and each is a write to the API server.
            .env("ARGOCD_ENABLE_K8S_EVENT", "none")
            .env("ARGOCD_RECONCILIATION_TIMEOUT", BEYOND_ANY_RUN)
            .env("ARGOCD_RECONCILIATION_JITTER", "0s")
            .env("REDIS_SERVER", format!("127.0.0.1:{}", self.valkey_port))
            .env("REDIS_PASSWORD", &self.valkey_password);
        for directory in ["ARGOCD_PLUGINSOCKFILEPATH", "ARGOCD_TLS_DATA_PATH", "ARGOCD_SSH_DATA_PATH"] {
            command.env(directory, supervisor.path("empty"));
        }
        command
    }
}

/// As Argo CD's manifests pass the options on. Each program ignores those of the others.
fn variables(options: &Params) -> impl Iterator<Item = (&str, &str)> {
    options.iter().map(|(param, value)| (param.variable, value))
}

/// If this file is in the private directory, the controller reaches the API server through it.
pub fn relayed_kubeconfig(controller: Controller) -> String {
    format!("{controller}-kubeconfig")
}

/// Asks the program itself, which also shows that it is Argo CD and runs here.
pub async fn version(supervisor: &Supervisor, binary: &Path) -> Result<Version, Error> {
    let unusable = |cause| Error::Binary { path: binary.to_owned(), cause };
    let answer = ask(program(supervisor, binary, "argocd"), &["version", "--client", "--short"]).await;
    let (text, status) = answer.map_err(unusable)?;
    rollcheck_argocd::version(&text).ok_or_else(|| {
        let first_line: String = text.lines().next().unwrap_or_default().chars().take(200).collect();
        unusable(format!("`version --client` printed {first_line:?} ({status})"))
    })
}

async fn ask(command: Command, args: &[&str]) -> Result<(String, ExitStatus), String> {
    let mut command = tokio::process::Command::from(command);
    command.args(args).stdin(Stdio::null()).kill_on_drop(true);
    let output = tokio::time::timeout(Duration::from_secs(60), command.output())
        .await
        .map_err(|_| format!("`{}` did not end", args.join(" ")))?
        .map_err(|error| error.to_string())?;
    Ok((String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned(), output.status))
}

fn program(supervisor: &Supervisor, binary: &Path, name: &str) -> Command {
    let mut command = supervisor.command(binary);
    seal::seal(command.env("ARGOCD_BINARY_NAME", name));
    command
}

pub fn listen_on(port: u16) -> [String; 4] {
    let port = format!("--port={port}");
    ["--address=127.0.0.1", &port, "--metrics-address=127.0.0.1", "--metrics-port=0"].map(str::to_owned)
}
