//! Uses a kept cluster as if it were this process's own.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use async_trait::async_trait;
use rollcheck_argocd::Controller;
use serde::de::DeserializeOwned;
use tokio::net::UnixStream;

use super::Entry;
use super::protocol::{Act, Attachment, Call, Connection, Generation, receive, send};
use crate::backend::{Breakdown, CliOutput, Cluster, Error, Facts, LogMarks, Remote, Rendered, kubeconfig};

/// The keeper does not answer while it replaces a cluster, which on kind takes over a minute.
const PATIENCE: std::time::Duration = std::time::Duration::from_secs(180);

struct Kept {
    socket: PathBuf,
    generation: Generation,
    facts: Facts,
    client: kube::Client,
}

/// A turn on a kept cluster, among all the processes that use it.
pub struct Reservation(Connection);

pub async fn attach(entry: &Entry) -> Result<Arc<dyn Cluster>, Error> {
    let ((generation, facts), _): (Attachment, _) = call(entry.socket(), &Call::Attach).await?;
    let client = kubeconfig::connect(&facts.kubeconfig, facts.context.as_deref()).await?.client;
    Ok(Arc::new(Kept { socket: entry.socket().to_owned(), generation, facts, client }))
}

pub async fn reserve(entry: &Entry, alone: bool) -> Result<Reservation, Error> {
    call(entry.socket(), &Call::Reserve { alone }).await.map(|((), connection)| Reservation(connection))
}

impl Drop for Reservation {
    fn drop(&mut self) {
        let _ = self.0.get_ref().try_write(b"null\n");
    }
}

async fn call<T: DeserializeOwned>(socket: &Path, call: &Call) -> Result<(T, Connection), Error> {
    let exchange = async {
        let mut connection = Connection::new(UnixStream::connect(socket).await?);
        send(&mut connection, call).await?;
        std::io::Result::Ok((receive::<Result<T, String>>(&mut connection).await?, connection))
    };
    let (answer, connection) =
        exchange.await.map_err(|error| Error::Kept(format!("its keeper has gone ({error})")))?;
    Ok((answer.map_err(Error::Kept)?, connection))
}

impl Kept {
    async fn act<T: DeserializeOwned>(&self, act: Act) -> Result<T, Error> {
        call(&self.socket, &Call::Use(self.generation, act)).await.map(|(answer, _)| answer)
    }

    /// For calls that no step's deadline covers.
    async fn act_soon<T: DeserializeOwned>(&self, act: Act) -> Result<T, Error> {
        let answer = tokio::time::timeout(PATIENCE, self.act(act)).await;
        answer.map_err(|_| Error::Kept("its keeper does not answer".to_owned()))?
    }
}

#[async_trait]
impl Cluster for Kept {
    fn client(&self) -> kube::Client {
        self.client.clone()
    }

    fn facts(&self) -> &Facts {
        &self.facts
    }

    async fn publish(&self, id: &str) -> Result<(), Error> {
        self.act(Act::Publish(id.to_owned())).await
    }

    async fn render(&self, request: &serde_json::Value) -> Result<Rendered, Error> {
        self.act(Act::Render(request.clone())).await
    }

    async fn pause(&self, controller: Controller) -> Result<(), Error> {
        self.act(Act::Pause(controller)).await
    }

    async fn resume(&self, controller: Controller) -> Result<(), Error> {
        self.act(Act::Resume(controller)).await
    }

    async fn restart(&self, controller: Controller) -> Result<(), Error> {
        self.act(Act::Restart(controller)).await
    }

    async fn lag(&self, controller: Controller, resources: Vec<String>) -> Result<(), Error> {
        self.act(Act::Lag(controller, resources)).await
    }

    async fn remote(&self) -> Result<Remote, Error> {
        self.act(Act::Remote).await
    }

    async fn argocd(&self, args: &[String]) -> Result<CliOutput, Error> {
        self.act(Act::Argocd(args.to_vec())).await
    }

    async fn argocd_command(&self) -> Result<Vec<String>, Error> {
        self.act(Act::ArgocdCommand).await
    }

    async fn breakdown(&self) -> Option<Breakdown> {
        let lost = |error: Error| Breakdown {
            component: "the cluster".into(),
            crashed: None,
            detail: error.to_string(),
        };
        self.act_soon(Act::Breakdown).await.unwrap_or_else(|error| Some(lost(error)))
    }

    async fn mark_logs(&self) -> LogMarks {
        self.act_soon(Act::MarkLogs).await.unwrap_or_default()
    }

    async fn save_logs(&self, marks: &LogMarks, dir: &Path) -> Result<(), Error> {
        let dir = std::path::absolute(dir).map_err(Error::io("find the output directory"))?;
        self.act(Act::SaveLogs(marks.clone(), dir)).await
    }

    /// Does nothing, since only the keeper stops its cluster.
    async fn stop(&self) {}

    async fn discard(&self) {
        let _: Result<(), _> = self.act_soon(Act::Discard).await;
    }
}
