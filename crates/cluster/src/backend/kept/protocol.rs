//! One call and one answer for each connection, as lines of JSON.

use std::io;
use std::path::PathBuf;

use rollcheck_argocd::Controller;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::UnixStream;

use crate::backend::{Facts, LogMarks};

/// Counts the clusters that a keeper has started, so that a call meant for one never reaches its successor.
pub type Generation = u64;
pub type Attachment = (Generation, Facts);

#[derive(Debug, Serialize, Deserialize)]
pub enum Call {
    /// Gives an [`Attachment`] to a healthy cluster.
    Attach,
    /// Answered when it is the caller's turn, which lasts until the caller sends one more line or hangs up.
    Reserve {
        alone: bool,
    },
    Use(Generation, Act),
}

/// The methods of a cluster.
#[derive(Debug, Serialize, Deserialize)]
pub enum Act {
    Publish(String),
    Render(serde_json::Value),
    Pause(Controller),
    Resume(Controller),
    Restart(Controller),
    Lag(Controller, Vec<String>),
    Remote,
    Argocd(Vec<String>),
    ArgocdCommand,
    Breakdown,
    MarkLogs,
    SaveLogs(LogMarks, PathBuf),
    Discard,
}

pub type Connection = BufReader<UnixStream>;

pub async fn send(connection: &mut Connection, message: &impl Serialize) -> io::Result<()> {
    connection.write_all((serde_json::to_string(message)? + "\n").as_bytes()).await
}

pub async fn receive<T: DeserializeOwned>(connection: &mut Connection) -> io::Result<T> {
    let mut line = String::new();
    if connection.read_line(&mut line).await? == 0 {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    Ok(serde_json::from_str(&line)?)
}
