//! Argo CD's API server, and the `argocd` CLI logged in to it.

use std::io::Write;
use std::os::unix::fs::OpenOptionsExt;
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;

use k8s_openapi::api::core::v1::Secret;
use rollcheck_argocd::Params;
use serde_json::{Value, json};

use super::argocd::Argocd;
use super::supervisor::Supervisor;
use super::{NAMESPACE, port};
use crate::backend::{CliOutput, Error};
use crate::net::{self, causes};

const COMPONENT: &str = "argocd-server";

pub struct Session {
    port: u16,
    token: String,
    /// Those with which the server was started.
    pub options: Params,
}

impl Session {
    pub async fn open(
        supervisor: &Supervisor,
        argocd: &Argocd,
        client: &kube::Client,
        options: Params,
    ) -> Result<Self, Error> {
        supervisor.end(COMPONENT);
        let command = |port| argocd.api_server(supervisor, port, &options);
        let ready = async |port| {
            port::accepts(port).await?;
            let password = admin_password(client).await?;
            let token = log_in(port, &password).await.map_err(|error| causes(&*error))?;
            supervisor.logs.hide(&password);
            supervisor.logs.hide(&token);
            Ok(token)
        };
        let (port, token) = supervisor.serve(COMPONENT, command, ready).await?;
        let session = Self { port, token, options };
        // A command that a person was given for an earlier server reads the same file.
        session.command(supervisor, argocd).map(|_| session)
    }

    /// The command with which a person runs the CLI. The token goes in a private file, to keep it off the screen.
    pub fn command(&self, supervisor: &Supervisor, argocd: &Argocd) -> Result<Vec<String>, Error> {
        let server = format!("127.0.0.1:{}", self.port);
        let config = json!({
            "current-context": "rollcheck",
            "contexts": [{"name": "rollcheck", "server": server, "user": "admin"}],
            "servers": [{"server": server, "plain-text": true}],
            "users": [{"name": "admin", "auth-token": self.token}],
        });
        let path = supervisor.path("argocd-config");
        // The CLI refuses a file that others could read.
        let file = std::fs::File::options().write(true).create(true).truncate(true).mode(0o600).open(&path);
        file.and_then(|mut file| write!(file, "{config}")).map_err(Error::io("write the CLI's settings"))?;
        Ok(vec![argocd.binary.display().to_string(), format!("--config={}", path.display())])
    }

    pub async fn run(
        &self,
        supervisor: &Supervisor,
        argocd: &Argocd,
        args: &[String],
    ) -> Result<CliOutput, Error> {
        if !supervisor.is_running() {
            return Err(Error::Stopped);
        }
        let output = tokio::process::Command::from(argocd.cli(supervisor))
            .args(args)
            .env("ARGOCD_SERVER", format!("127.0.0.1:{}", self.port))
            .env("ARGOCD_AUTH_TOKEN", &self.token)
            .env("ARGOCD_OPTS", "--plaintext")
            // The private directory's top level holds the credentials.
            .current_dir(supervisor.path("home"))
            .stdin(Stdio::null())
            .kill_on_drop(true)
            .output()
            .await
            .map_err(Error::io("run the argocd CLI"))?;
        let text = supervisor.logs.redact(&[output.stdout, output.stderr].concat());
        // A killed CLI gave no answer, and must not be judged as if it had.
        match output.status.code() {
            Some(exit) => Ok(CliOutput { exit, text }),
            None => Err(Error::Ended {
                component: "the argocd CLI".to_owned(),
                detail: format!("was killed by signal {}", output.status.signal().unwrap_or_default()),
            }),
        }
    }
}

/// The API server makes this Secret when it first starts.
async fn admin_password(client: &kube::Client) -> Result<String, String> {
    let secrets = kube::Api::<Secret>::namespaced(client.clone(), NAMESPACE);
    let secret = secrets.get("argocd-initial-admin-secret").await.map_err(|error| causes(&error))?;
    let password = secret.data.unwrap_or_default().remove("password").ok_or("it has made no password")?;
    Ok(String::from_utf8_lossy(&password.0).into_owned())
}

async fn log_in(port: u16, password: &str) -> Result<String, Box<dyn std::error::Error>> {
    let request = net::http()
        .no_proxy()
        // Plain HTTP needs no certificates, and a machine may have none to load.
        .tls_certs_only([])
        .build()?
        .post(format!("http://127.0.0.1:{port}/api/v1/session"))
        .header("content-type", "application/json")
        .body(json!({"username": "admin", "password": password}).to_string());
    let response = request.send().await?.error_for_status()?;
    let answer: Value = serde_json::from_slice(&response.bytes().await?)?;
    Ok(answer["token"].as_str().ok_or("logging in gave no token")?.to_owned())
}
