//! Keeps the logs, and puts a cluster back as an attempt found it.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{BufReader, BufWriter};
use std::path::Path;
use std::time::Duration;

use rollcheck_cluster::backend::{Cluster, LogMarks};
use rollcheck_core::history::Controller;
use tokio::time::timeout;

use super::objects::Objects;
use super::settings::{self, Settings};
use super::{Error, cleanup};
use crate::record::{Journal, Secrets};

const DEADLINE: Duration = Duration::from_secs(120);

/// The cluster on which an attempt has ended.
pub struct Finish<'a> {
    pub cluster: &'a dyn Cluster,
    /// No other attempt was using it.
    pub is_alone: bool,
    /// It is someone else's.
    pub is_guest: bool,
}

impl Finish<'_> {
    /// The logs go into the cluster's private directory first, and only what may be kept of them goes to `dir`.
    /// A kept cluster's logs are written by another process, which is not told the secrets.
    pub(super) async fn save_logs(
        &self,
        marks: &LogMarks,
        secrets: &Secrets,
        id: &str,
        dir: &Path,
    ) -> Result<(), Error> {
        if crate::withheld::is_asked_for() {
            return Ok(self.cluster.save_logs(marks, dir).await?);
        }
        let unwritable = |cause| Error::Directory(dir.to_owned(), cause);
        let whole = tempfile::tempdir_in(&self.cluster.facts().repositories.dir).map_err(unwritable)?;
        self.cluster.save_logs(marks, whole.path()).await?;
        let (secrets, id, to, is_guest) = (secrets.clone(), id.to_owned(), dir.to_owned(), self.is_guest);
        let copied = tokio::task::spawn_blocking(move || {
            std::fs::read_dir(whole.path())?.try_for_each(|log| {
                let log = log?;
                let copy = BufWriter::new(File::create(to.join(log.file_name()))?);
                secrets.copy_log(BufReader::new(File::open(log.path())?), &id, is_guest, copy)
            })
        });
        copied.await.unwrap_or_else(|error| Err(error.into())).map_err(unwritable)
    }

    /// Tries every part of the cleanup, even if an earlier one failed. Returns the errors.
    pub(super) async fn clear_away(
        &self,
        journal: &Journal,
        objects: Option<&Objects>,
        undo: &Settings,
    ) -> Vec<Error> {
        let cluster = self.cluster;
        // If our own cluster has lost a component, it will be replaced, and a request to it might hang.
        if let Some(breakdown) =
            cluster.breakdown().await.filter(|breakdown| breakdown.crashed.is_none() && !self.is_guest)
        {
            return vec![Error::NoCluster(breakdown.detail)];
        }
        let mut results = Vec::new();
        let lagging =
            BTreeSet::from_iter(journal.state().trace.lags.iter().map(|(controller, _)| *controller));
        for controller in lagging {
            results.push(in_time("let a controller catch up", cluster.lag(controller, Vec::new())).await);
        }
        // The objects go first: they may be what crashed a controller.
        if let Some(objects) = objects {
            results.push(
                in_time("remove the scenario's objects", remove(journal, objects, self.is_guest)).await,
            );
        }
        if self.is_alone {
            let crashed = cluster.breakdown().await.and_then(|breakdown| breakdown.crashed);
            for controller in Controller::BOTH {
                let revived = match crashed == Some(controller) {
                    true => cluster.restart(controller),
                    false => cluster.resume(controller),
                };
                results.push(in_time("set a controller going again", revived).await);
            }
        }
        results.push(in_time("put Argo CD's settings back", settings::write(cluster, undo)).await);
        results.into_iter().filter_map(Result::err).collect()
    }
}

async fn remove(journal: &Journal, objects: &Objects, is_guest: bool) -> Result<(), Error> {
    // On a cluster of our own a stray application harms nobody, and is not worth the wait.
    if is_guest {
        cleanup::retire_sets(objects).await?;
    }
    let stubborn = {
        let live = &journal.state().trace.objects;
        let stubborn = live
            .all_live()
            .filter(|object| object.key.namespace() != objects.id || !object.finalizers.is_empty());
        stubborn.map(|object| object.key.clone()).collect()
    };
    cleanup::remove_all(objects, stubborn).await
}

pub(super) async fn in_time<E: Into<Error>>(
    act: &'static str,
    work: impl Future<Output = Result<(), E>>,
) -> Result<(), Error> {
    timeout(DEADLINE, work).await.map_err(|_| Error::Overdue(act, DEADLINE.as_secs()))?.map_err(E::into)
}
