//! The control loop: observe a set, confirm with a refresh what is due, and start those syncs.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use futures::{StreamExt, stream};
use kube::api::{DynamicObject, Patch, PatchParams};
use kube::runtime::wait::await_condition;
use kube::runtime::{WatchStreamExt, watcher};

use rollcheck_argocd::{self as argocd, ApplicationSet, REFRESH, REFRESH_AGAIN, SET_REFRESH};
use rollcheck_core::history::Header;
use rollcheck_core::reference::RolloutState;
use serde_json::json;
use tokio::sync::Mutex;
use tokio::time::timeout;

use super::observe::{Observer, Site};
use super::{Behaviour, Error};
use crate::record::{Clients, Journal, Renderer};

/// The loop also runs on a timer, since no watch reports a sync window opening or a new commit.
const RESYNC: Duration = Duration::from_secs(1);
/// A refresh that takes longer is asked for again by the next pass.
const ANSWER_SECONDS: u64 = 5;

pub struct Live {
    site: Site,
    behaviour: Behaviour,
    /// `None` while the controller is paused.
    observer: Mutex<Option<Observer>>,
}

impl Live {
    pub fn new(
        behaviour: Behaviour,
        clients: Clients,
        journal: Arc<Journal>,
        renderer: Arc<Renderer>,
    ) -> Self {
        let Header { namespace, id, .. } = journal.state().trace.header.clone();
        let site = Site { clients, namespace, id, journal, renderer };
        Self { observer: Mutex::new(Some(Observer::new(&site))), site, behaviour }
    }

    /// Returns once the controller can no longer act. It forgets everything, as a restarted process would.
    pub async fn stop(&self) {
        *self.observer.lock().await = None;
    }

    pub async fn start(&self) {
        *self.observer.lock().await = Some(Observer::new(&self.site));
    }

    /// Runs until it is dropped.
    pub async fn drive(&self) -> Error {
        let config = watcher::Config::default().labels(&self.site.selector());
        let watch = |kind| watcher(self.site.api(kind), config.clone()).default_backoff().boxed();
        let mut changes = pin!(stream::select_all(argocd::KINDS.map(watch)).ready_chunks(1024));
        loop {
            let _ = timeout(RESYNC, changes.next()).await;
            if let Err(error) = self.tick().await {
                return error;
            }
        }
    }

    /// Does what an event or the timer has it do.
    pub async fn tick(&self) -> Result<(), Error> {
        if self.behaviour.wakes { self.pass().await } else { Ok(()) }
    }

    /// Does what is due now. A barrier round waits for a pass, as it waits for Argo CD's own controller to reconcile.
    pub async fn pass(&self) -> Result<(), Error> {
        let Some(observer) = &mut *self.observer.lock().await else { return Ok(()) };
        for set in self.site.list::<ApplicationSet>("ApplicationSet").await? {
            if set.takeover().is_some() && !set.metadata.is_deleting() {
                // If something has gone or changed meanwhile, its event brings the next pass.
                let result = self.roll(observer, &set).await;
                result.or_else(|error| if error.is_stale_write() { Ok(()) } else { Err(error) })?;
            }
        }
        Ok(())
    }

    async fn roll(&self, observer: &mut Observer, set: &ApplicationSet) -> Result<(), Error> {
        let observed = observer.look(set).await?;
        observed.forget_resyncs_that_are_over();
        let (moves, head) = (self.behaviour.moves(&observed), observed.repository.head());
        for member in
            moves.refresh.iter().filter(|member| member.view().is_specified_as(&member.view().compared))
        {
            self.ask("Application", &member.view().name, REFRESH).await?;
        }
        let due: Vec<String> = moves.start.iter().map(|member| member.view().name.clone()).collect();
        if due.is_empty() {
            return Ok(());
        }

        // Just after a sync, an application looks as if it had drifted, so refresh it before syncing it again.
        for member in moves.start.iter().filter(|member| observed.attempt(member).is_some()) {
            if !self.refresh("Application", &member.view().name, REFRESH).await? {
                return Ok(());
            }
        }
        // Argo CD may be midway through generating, with a later step's application changed and an earlier one's not.
        let name = &set.metadata.name;
        if !self.refresh("ApplicationSet", name, SET_REFRESH).await? {
            return Ok(());
        }
        let observed = observer.look(set).await?;
        let now = argocd::read(&json!(self.site.api("ApplicationSet").get(name).await?));
        let intent = |set: &ApplicationSet| (set.metadata.generation, set.takeover());
        if observed.repository.head() == head && intent(&now) == intent(set) {
            let api = self.site.api("Application");
            for member in self
                .behaviour
                .moves(&observed)
                .start
                .into_iter()
                .filter(|member| due.contains(&member.view().name))
            {
                (self.behaviour.start)(&api, &observed, member).await?;
                if observed.rollout_state(member) == RolloutState::NeedsResync {
                    observed.resynced().insert(member.view().name.clone());
                }
            }
        }
        Ok(())
    }

    /// Returns the resource version of the request. Repeats within one `ANSWER_SECONDS` period change nothing.
    async fn ask(&self, kind: &str, name: &str, annotation: &str) -> Result<u64, Error> {
        let period = jiff::Timestamp::now().as_second().unsigned_abs() / ANSWER_SECONDS;
        let annotations = match annotation {
            REFRESH => json!({REFRESH: "normal", REFRESH_AGAIN: period.to_string()}),
            _ => json!({annotation: period.to_string()}),
        };
        let patch = Patch::Merge(json!({"metadata": {"annotations": annotations}}));
        let written = self.site.api(kind).patch_metadata(name, &PatchParams::default(), &patch).await?;
        Ok(written.metadata.resource_version.and_then(|version| version.parse().ok()).unwrap_or(0))
    }

    /// Returns whether Argo CD answered.
    async fn refresh(&self, kind: &str, name: &str, annotation: &str) -> Result<bool, Error> {
        let asked = self.ask(kind, name, annotation).await?;
        let is_answered = |object: Option<&DynamicObject>| {
            // An Application reads as a set that has no error.
            let ApplicationSet { metadata, status, .. } = argocd::read(&json!(object));
            let is_done = metadata.annotation(annotation).is_none() || status.error().is_some();
            object.is_none() || metadata.rv() >= asked && is_done
        };
        let answer = await_condition(self.site.api(kind), name, is_answered);
        Ok(matches!(timeout(Duration::from_secs(ANSWER_SECONDS), answer).await, Ok(Ok(_))))
    }
}
