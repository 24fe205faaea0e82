//! The process that owns a kept cluster.

use std::sync::Arc;

use futures::StreamExt;
use futures::stream::FuturesUnordered;
use serde::Serialize;
use serde_json::{Value, json};
use tokio::net::UnixListener;
use tokio::sync::{Mutex, RwLock};
use tokio_util::sync::CancellationToken;

use super::protocol::{Act, Attachment, Call, Connection, Generation, receive, send};
use super::register;
use crate::backend::cleanup_guard::CleanupGuard;
use crate::backend::{self, Cluster, Error, Request};
use crate::progress::Progress;

struct Keeper<'a> {
    request: &'a Request,
    progress: &'a Progress,
    cluster: Mutex<(Generation, Option<Arc<dyn Cluster>>)>,
    turns: RwLock<()>,
}

/// Starts a cluster, calls `on_ready`, and serves until `stop` is cancelled.
pub async fn keep(
    request: &Request,
    progress: &Progress,
    stop: &CancellationToken,
    on_ready: impl FnOnce(),
) -> Result<(), Error> {
    let private = CleanupGuard::new().map_err(Error::io("make a private directory"))?;
    let socket = private.dir().join("keeper");
    let listener =
        UnixListener::bind(&socket).map_err(Error::io(format!("listen on {}", socket.display())))?;
    let keeper = Keeper { request, progress, cluster: Mutex::default(), turns: RwLock::new(()) };
    stop.run_until_cancelled(keeper.attach()).await.ok_or(Error::Stopped)??;
    let claim = register::enter(request, socket);
    if claim.is_ok() {
        on_ready();
        let mut calls = FuturesUnordered::new();
        loop {
            tokio::select! {
                () = stop.cancelled() => break,
                Ok((stream, _)) = listener.accept() => calls.push(keeper.serve(Connection::new(stream))),
                Some(_) = calls.next() => {}
            }
        }
    }
    keeper.discard().await;
    drop(private);
    claim.map(drop)
}

impl Keeper<'_> {
    async fn serve(&self, mut connection: Connection) -> std::io::Result<()> {
        let answer = match receive(&mut connection).await? {
            Call::Attach => encode(self.attach().await),
            Call::Use(generation, act) => self.act(generation, act).await,
            Call::Reserve { alone } => {
                let _together = if alone { None } else { Some(self.turns.read().await) };
                let _alone = if alone { Some(self.turns.write().await) } else { None };
                send(&mut connection, &encode(Ok(()))).await?;
                // A caller that died may have left a controller paused, or a setting changed.
                if receive::<()>(&mut connection).await.is_err() && alone {
                    self.discard().await;
                }
                return Ok(());
            }
        };
        send(&mut connection, &answer).await
    }

    async fn attach(&self) -> Result<Attachment, Error> {
        let (generation, slot) = &mut *self.cluster.lock().await;
        if let Some(cluster) = slot.take() {
            if cluster.breakdown().await.is_none() {
                return Ok((*generation, slot.insert(cluster).facts().clone()));
            }
            cluster.stop().await;
        }
        *generation += 1;
        Ok((*generation, slot.insert(backend::start(self.request, self.progress).await?).facts().clone()))
    }

    async fn discard(&self) {
        if let Some(cluster) = self.cluster.lock().await.1.take() {
            cluster.stop().await;
        }
    }

    async fn act(&self, generation: Generation, act: Act) -> Result<Value, String> {
        let cluster = match &*self.cluster.lock().await {
            (current, Some(cluster)) if *current == generation => cluster.clone(),
            _ => return Err("it has been replaced".to_owned()),
        };
        match act {
            Act::Publish(id) => encode(cluster.publish(&id).await),
            Act::Render(request) => encode(cluster.render(&request).await),
            Act::Pause(controller) => encode(cluster.pause(controller).await),
            Act::Resume(controller) => encode(cluster.resume(controller).await),
            Act::Restart(controller) => encode(cluster.restart(controller).await),
            Act::Lag(controller, resources) => encode(cluster.lag(controller, resources).await),
            Act::Remote => encode(cluster.remote().await),
            Act::Argocd(args) => encode(cluster.argocd(&args).await),
            Act::ArgocdCommand => encode(cluster.argocd_command().await),
            Act::Breakdown => encode(Ok(cluster.breakdown().await)),
            Act::MarkLogs => encode(Ok(cluster.mark_logs().await)),
            Act::SaveLogs(marks, dir) => encode(cluster.save_logs(&marks, &dir).await),
            Act::Discard => {
                self.discard().await;
                Ok(Value::Null)
            }
        }
    }
}

fn encode(result: Result<impl Serialize, Error>) -> Result<Value, String> {
    result.map(|value| json!(value)).map_err(|error| error.to_string())
}
