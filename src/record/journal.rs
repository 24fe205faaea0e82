//! Writes each event as it happens, and keeps the trace that the runner steers by.

use std::collections::HashMap;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use rollcheck_core::history::{Event, Header, Key, Record};
use rollcheck_core::trace::Trace;
use serde::Serialize;
use serde_json::{Value, json};
use tokio::sync::watch;

use super::{Error, Secrets};
use crate::report::evidence::SNAPSHOTS_FILE;

/// What a watch last saw of an object, whether or not that was worth an event.
#[derive(Debug, Clone, Copy, Default)]
pub struct LastSeen {
    pub rv: u64,
    pub is_gone: bool,
    pub awaits_refresh: bool,
    pub has_error: bool,
    pub is_hydrating: bool,
    /// How many versions of it have been seen.
    pub versions: u64,
}

#[derive(Debug)]
pub struct State {
    pub trace: Trace,
    pub last_seen: HashMap<Key, LastSeen>,
    file: File,
    snapshots: Option<File>,
    lines: usize,
    has_ended: bool,
    refusal: Option<std::io::ErrorKind>,
}

#[derive(Debug)]
pub struct Journal {
    path: PathBuf,
    started: Instant,
    pub secrets: Secrets,
    state: Mutex<State>,
    changes: watch::Sender<()>,
    failure: watch::Sender<Option<String>>,
}

impl Journal {
    pub fn create(path: &Path, header: Header, secrets: Secrets) -> Result<Self, Error> {
        let write = || {
            let mut file = File::create(path)?;
            write_line(&mut file, &header).map(|()| file)
        };
        let file = write().map_err(|cause| Error::Write { path: path.to_owned(), cause })?;
        let state = State {
            trace: Trace::new(header),
            last_seen: HashMap::new(),
            file,
            snapshots: None,
            lines: 1,
            has_ended: false,
            refusal: None,
        };
        Ok(Self {
            path: path.to_owned(),
            started: Instant::now(),
            secrets,
            state: Mutex::new(state),
            changes: watch::Sender::new(()),
            failure: watch::Sender::new(None),
        })
    }

    /// Also keeps each version of the objects, beside the history. A verdict never reads those.
    pub fn with_snapshots(self) -> Result<Self, Error> {
        let path = self.path.with_file_name(SNAPSHOTS_FILE);
        self.state().snapshots = Some(File::create(&path).map_err(|cause| Error::Write { path, cause })?);
        Ok(self)
    }

    pub fn snapshot(&self, key: &Key, raw: Value, is_gone: bool) {
        let state = &mut *self.state();
        let Some(file) = state.snapshots.as_mut().filter(|_| !state.has_ended) else { return };
        let object = super::snapshot::of(key, raw);
        let kind = if is_gone { "DELETED" } else { "MODIFIED" };
        let mut line = json!({"line": state.lines, "type": kind, "object": object}).to_string();
        self.secrets.conceal(&mut line);
        if let Err(cause) = file.write_all((line + "\n").as_bytes()) {
            self.fail(Error::Write { path: self.path.with_file_name(SNAPSHOTS_FILE), cause });
        }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn millis(&self) -> u64 {
        self.started.elapsed().as_millis().try_into().unwrap_or(u64::MAX)
    }

    pub fn log(&self, event: Event) {
        self.append(&mut self.state(), event);
        self.changes.send_replace(());
    }

    /// Logs all the events of one version of an object under one lock, so that no reader sees only some of them.
    pub fn observe(&self, key: Key, seen: LastSeen, events: Vec<Event>) {
        let mut state = self.state();
        for event in events {
            self.append(&mut state, event);
        }
        let versions = state.last_seen.get(&key).map_or(0, |before| before.versions) + 1;
        state.last_seen.insert(key, LastSeen { versions, ..seen });
        drop(state);
        self.changes.send_replace(());
    }

    /// Records that the cluster has settled, if at this very moment it has.
    pub fn settle(&self) -> bool {
        let mut state = self.state();
        let is_still = state.trace.is_decided();
        if is_still {
            self.append(&mut state, Event::Settled);
        }
        is_still
    }

    fn append(&self, state: &mut State, event: Event) {
        if state.has_ended {
            return;
        }
        state.has_ended = matches!(event, Event::End { .. });
        state.lines += 1;
        let mut record = Record { t: self.millis(), n: Some(state.lines - 1), event };
        state.trace.push(state.lines, &record);
        self.secrets.conceal_event(&mut record.event);
        let (header, line) = (&state.trace.header, state.lines);
        match &record.event {
            Event::Step { summary, .. } => tracing::info!(header.fixture, header.id, "{summary}"),
            other => {
                tracing::debug!(header.id, line, "{}", rollcheck_core::timeline::describe(header, other))
            }
        }
        if let Err(cause) = write_line(&mut state.file, &record) {
            state.has_ended = true;
            state.refusal = Some(cause.kind());
            self.fail(Error::Write { path: self.path.clone(), cause });
        }
    }

    /// Wakes whenever anything is seen or logged.
    pub fn subscribe(&self) -> watch::Receiver<()> {
        self.changes.subscribe()
    }

    pub async fn until(&self, holds: impl Fn(&State) -> bool) {
        let mut changes = self.subscribe();
        while !holds(&self.state()) && changes.changed().await.is_ok() {}
    }

    pub(super) fn fail(&self, error: Error) {
        self.failure.send_modify(|first| {
            first.get_or_insert(error.to_string());
        });
    }

    /// The write error that cut the file short, if any. The file itself cannot record it.
    pub fn lost_lines(&self) -> Option<Error> {
        self.state().refusal.map(|kind| Error::Write { path: self.path.clone(), cause: kind.into() })
    }

    /// Why recording broke down, if it has.
    pub fn failure(&self) -> Option<String> {
        self.failure.borrow().clone()
    }

    /// Resolves when recording breaks down.
    pub async fn failed(&self) -> String {
        let _ = self.failure.subscribe().wait_for(Option::is_some).await;
        self.failure().unwrap_or_default()
    }
}

fn write_line(file: &mut File, value: &impl Serialize) -> std::io::Result<()> {
    let mut line = serde_json::to_vec(value)?;
    line.push(b'\n');
    file.write_all(&line)
}
