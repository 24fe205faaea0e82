//! The cache's list of kept clusters.

use std::path::PathBuf;
use std::time::SystemTime;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde::{Deserialize, Serialize};

use crate::backend::claim::{self, Claim, Found};
use crate::backend::installed::until;
use crate::backend::{Error, Request};
use crate::tools::Cache;

const CLAIMS: &str = "kept";
const OWN_VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(Debug, Serialize, Deserialize)]
struct Record {
    /// Only a keeper of the same version is sure to speak the same protocol.
    rollcheck: String,
    pid: i32,
    socket: PathBuf,
    request: Request,
    /// When the user's own build of Argo CD was made: a cluster that runs an older one will not do.
    built: Option<SystemTime>,
}

/// A keeper that is alive.
#[derive(Debug)]
pub struct Entry {
    record: Record,
    found: Found,
}

pub fn enter(request: &Request, socket: PathBuf) -> Result<Claim, Error> {
    let pid = std::process::id().cast_signed();
    let record = Record {
        rollcheck: OWN_VERSION.into(),
        pid,
        socket,
        request: request.clone(),
        built: built(request),
    };
    let dir = Cache::from_env()?.path(CLAIMS);
    let stake = || Claim::stake(&dir, &pid.to_string(), &serde_json::to_string(&record)?);
    stake().map_err(Error::io("note the cluster in the cache"))
}

pub fn entries() -> Vec<Entry> {
    let all = Cache::from_env().map(|cache| claim::survey(&cache.path(CLAIMS))).unwrap_or_default();
    let read = |found: Found| {
        if !found.has_owner() {
            let _ = std::fs::remove_file(&found.path);
            return None;
        }
        Some(Entry { record: serde_json::from_str(&found.contents).ok()?, found })
    };
    all.into_iter().filter_map(read).collect()
}

pub fn find(request: &Request) -> Option<Entry> {
    entries().into_iter().find(|Entry { record, .. }| {
        record.rollcheck == OWN_VERSION && record.request.serves(request) && record.built == built(request)
    })
}

fn built(request: &Request) -> Option<SystemTime> {
    request.argocd_binary.as_ref()?.metadata().and_then(|file| file.modified()).ok()
}

impl Entry {
    pub fn request(&self) -> &Request {
        &self.record.request
    }

    pub(super) fn socket(&self) -> &std::path::Path {
        &self.record.socket
    }

    /// Returns once the keeper has removed its cluster.
    pub async fn take_down(&self) -> Result<(), Error> {
        // While the keeper holds its lock, its process id cannot have been reused.
        if self.found.has_owner() {
            let sent = kill(Pid::from_raw(self.record.pid), Signal::SIGTERM);
            sent.map_err(|errno| Error::io(format!("signal the process {}", self.record.pid))(errno.into()))?;
        }
        let gone = async || {
            if self.found.has_owner() { Err(format!("process {} lives", self.record.pid)) } else { Ok(()) }
        };
        until("the kept cluster", "gone", 300, gone).await
    }
}
