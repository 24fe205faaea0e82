//! Runs a command in a pod.

use k8s_openapi::api::core::v1::Pod;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Status;
use kube::api::AttachParams;
use kube::{Api, ResourceExt};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};

use super::container;
use crate::backend::{CliOutput, Error};

/// The command must know how much `input` to read, since older API servers cannot signal the end of input.
pub async fn exec(api: &Api<Pod>, pod: &Pod, command: &[&str], input: &[u8]) -> Result<CliOutput, Error> {
    let action = format!("run a command in the pod {}", pod.name_any());
    let params = AttachParams::default().container(container(pod).name).stdin(!input.is_empty());
    let attached = api.exec(&pod.name_any(), command.iter().copied(), &params).await;
    let mut attached = attached.map_err(Error::kubernetes(&action))?;
    let (mut stdin, status) = (attached.stdin(), attached.take_status());
    let feed = async {
        if let Some(stdin) = &mut stdin {
            // If the command stops reading, its own message says why.
            let _ = stdin.write_all(input).await;
        }
    };
    let ((), out, err) = tokio::join!(feed, read_all(attached.stdout()), read_all(attached.stderr()));
    let status = match status {
        Some(status) => status.await.unwrap_or_default(),
        None => Status::default(),
    };
    match exit_code(&status) {
        Some(exit) => Ok(CliOutput { exit, text: out + &err }),
        None => Err(Error::Command {
            action,
            output: status.message.unwrap_or_else(|| "the connection was cut".into()),
        }),
    }
}

/// Returns what the command printed.
pub async fn succeed(
    api: &Api<Pod>,
    pod: &Pod,
    command: &[&str],
    input: &[u8],
    action: &str,
) -> Result<String, Error> {
    match exec(api, pod, command, input).await? {
        CliOutput { exit: 0, text } => Ok(text),
        CliOutput { text, .. } => {
            Err(Error::Command { action: action.to_owned(), output: text.trim().to_owned() })
        }
    }
}

async fn read_all(stream: Option<impl AsyncRead + Unpin>) -> String {
    let mut bytes = Vec::new();
    if let Some(mut stream) = stream {
        // A cut connection shows as a missing status.
        let _ = stream.read_to_end(&mut bytes).await;
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

/// A command that was killed gave no answer, and must not be judged as if it had.
fn exit_code(status: &Status) -> Option<i32> {
    if status.status.as_deref() == Some("Success") {
        return Some(0);
    }
    let causes = status.details.as_ref()?.causes.as_ref()?;
    let cause = causes.iter().find(|cause| cause.reason.as_deref() == Some("ExitCode"))?;
    cause.message.as_ref()?.parse().ok().filter(|code| *code < 128)
}
