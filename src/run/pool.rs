//! Lends clusters to attempts: a shared one, and on the `local` backend a second for attempts that must run alone.

use std::sync::Arc;

use futures::future::select_all;
use rollcheck_cluster::backend::{self, Backend, Cluster, Facts, Request, kept};
use rollcheck_cluster::progress::Progress;
use semver::Version;
use tokio::sync::{
    Mutex, OnceCell, RwLock, RwLockReadGuard, RwLockWriteGuard, Semaphore, SemaphorePermit, watch,
};

use super::Error;

#[derive(Default)]
enum State {
    #[default]
    Idle,
    Running(Arc<dyn Cluster>),
    /// The cluster failed to start. Later attempts get this cause instead of trying again.
    Broken(Option<Version>, String),
}

#[derive(Default)]
struct Slot {
    access: RwLock<()>,
    state: Mutex<State>,
}

pub struct Pool {
    request: Request,
    progress: Progress,
    /// The cluster that `rollcheck up` has kept, if one matches the request.
    kept: Option<kept::Entry>,
    facts: OnceCell<Facts>,
    shared: Slot,
    solo: Option<Slot>,
    turns: Semaphore,
    /// Has a receiver for each attempt that shares a cluster, or is waiting to.
    sharers: watch::Sender<()>,
}

/// The right to use a cluster, alone or beside others.
pub struct Lease<'a> {
    pool: &'a Pool,
    slot: &'a Slot,
    _reservation: Option<kept::Reservation>,
    alone: Option<RwLockWriteGuard<'a, ()>>,
    _together: Option<RwLockReadGuard<'a, ()>>,
    _turn: Option<SemaphorePermit<'a>>,
    _sharer: Option<watch::Receiver<()>>,
}

impl Pool {
    /// `is_mixed` says that some attempts need a cluster of their own and others do not.
    pub fn new(request: Request, progress: Progress, jobs: usize, is_mixed: bool) -> Self {
        let kept = kept::find(&request);
        let with_solo = is_mixed && jobs > 1;
        let solo = (with_solo && request.backend == Backend::Local && kept.is_none()).then(Slot::default);
        // One job slot is reserved for the second cluster, or its fixtures would queue behind all the others.
        let turns = Semaphore::new(jobs - usize::from(solo.is_some()));
        Self {
            request,
            progress,
            kept,
            facts: OnceCell::new(),
            shared: Slot::default(),
            solo,
            turns,
            sharers: watch::Sender::new(()),
        }
    }

    pub fn request(&self) -> &Request {
        &self.request
    }

    /// Starts the first cluster if need be. Its facts hold for any later cluster too, except for the addresses.
    pub async fn facts(&self) -> Result<Facts, Error> {
        let first = async || Ok(self.lease(false).await?.cluster().await?.facts().clone());
        self.facts.get_or_try_init(first).await.cloned()
    }

    pub async fn lease<'a>(&'a self, is_alone: bool) -> Result<Lease<'a>, Error> {
        let _sharer = (!is_alone).then(|| self.sharers.subscribe());
        let (slot, alone, _together) = match is_alone {
            true => {
                let claim = async |slot: &'a Slot| {
                    // A waiting writer blocks new sharers, so claim the shared cluster only once none is left.
                    if self.solo.is_some() && std::ptr::eq(slot, &self.shared) {
                        self.sharers.closed().await;
                    }
                    (slot, slot.access.write().await)
                };
                let claims = self.solo.iter().chain([&self.shared]).map(|slot| Box::pin(claim(slot)));
                let (slot, guard) = select_all(claims).await.0;
                (slot, Some(guard), None)
            }
            false => (&self.shared, None, Some(self.shared.access.read().await)),
        };
        // Wait for a turn before reserving: a reservation holds a socket, and thousands of attempts may be waiting.
        let has_own_turn = !std::ptr::eq(slot, &self.shared);
        let _turn = if has_own_turn { None } else { self.turns.acquire().await.ok() };
        let _reservation = match &self.kept {
            Some(entry) => Some(kept::reserve(entry, is_alone).await?),
            None => None,
        };
        Ok(Lease { pool: self, slot, _reservation, alone, _together, _turn, _sharer })
    }

    pub async fn stop(&self) {
        for slot in std::iter::once(&self.shared).chain(&self.solo) {
            if let State::Running(cluster) = std::mem::take(&mut *slot.state.lock().await) {
                cluster.stop().await;
            }
        }
    }

    /// Replaces a cluster that has a breakdown.
    async fn healthy(&self, slot: &Slot) -> Result<Arc<dyn Cluster>, Error> {
        let mut state = slot.state.lock().await;
        match &*state {
            State::Broken(argocd, cause) => {
                return Err(Error::NotStarted { argocd: argocd.clone(), cause: cause.clone() });
            }
            State::Running(cluster) if cluster.breakdown().await.is_none() => return Ok(cluster.clone()),
            State::Running(cluster) => cluster.stop().await,
            State::Idle => {}
        }
        *state = State::Idle;
        let started = match &self.kept {
            Some(entry) => {
                self.progress.say(&format!("Using the kept cluster: {}", entry.request()));
                kept::attach(entry).await
            }
            None => backend::start(&self.request, &self.progress).await,
        };
        let error = match started {
            Ok(cluster) => {
                *state = State::Running(cluster.clone());
                return Ok(cluster);
            }
            Err(error) => error,
        };
        let argocd =
            if let backend::Error::NotStarted { argocd, .. } = &error { Some(argocd.clone()) } else { None };
        *state = State::Broken(argocd.clone(), error.to_string());
        Err(if error.is_bad_input() {
            error.into()
        } else {
            Error::NotStarted { argocd, cause: error.to_string() }
        })
    }
}

impl Lease<'_> {
    pub fn is_alone(&self) -> bool {
        self.alone.is_some()
    }

    pub async fn cluster(&self) -> Result<Arc<dyn Cluster>, Error> {
        self.pool.healthy(self.slot).await
    }

    /// Gives up a cluster that could not be put back as it was.
    pub async fn discard(&self, spoilt: &Arc<dyn Cluster>) {
        let mut state = self.slot.state.lock().await;
        if matches!(&*state, State::Running(cluster) if Arc::ptr_eq(cluster, spoilt)) {
            *state = State::Idle;
            spoilt.discard().await;
        }
    }
}
