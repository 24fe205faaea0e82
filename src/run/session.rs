//! Runs jobs side by side on one Argo CD version, and turns each history into a result.

use rollcheck_cluster::backend::{Backend, Facts, Request};
use rollcheck_cluster::progress::Progress;
use rollcheck_core::history::Verdict;
use semver::Version;
use tokio_util::sync::CancellationToken;

use super::attempt::Attempt;
use super::pool::Pool;
use super::{Error, Job, Options};
use crate::report::{Outcome, Subject};

pub struct Session {
    options: Options,
    pool: Pool,
    progress: Progress,
    interrupt: CancellationToken,
}

impl Session {
    /// `is_mixed` says that some jobs need a cluster of their own and others do not.
    pub fn new(options: Options, is_mixed: bool, progress: Progress, interrupt: CancellationToken) -> Self {
        let request = Request { out: Some(options.out.clone()), ..options.request.clone() };
        let pool = Pool::new(request, progress.clone(), options.jobs, is_mixed);
        Self { options, pool, progress, interrupt }
    }

    /// Starts the cluster. Only bad input is an error here: any other failure becomes every job's result.
    pub async fn start(&self) -> Result<(), Error> {
        match self.interrupt.run_until_cancelled(self.pool.facts()).await {
            Some(Err(Error::Cluster(error))) if error.is_bad_input() => Err(error.into()),
            _ => Ok(()),
        }
    }

    /// Whether the cluster is someone else's, so that whatever we put on it outlives this process.
    pub fn is_guest(&self) -> bool {
        self.options.request.backend == Backend::Existing
    }

    /// A later job starts the cluster anew.
    pub async fn stop(&self) {
        self.pool.stop().await;
    }

    pub fn subject(&self, job: &Job) -> Subject {
        job.subject(self.pool.request())
    }

    pub async fn run(&self, job: &Job) -> Outcome {
        let mut subject = self.subject(job);
        let needs = job.needs();
        let turn = self.interrupt.run_until_cancelled(async {
            // Decide on a skip first, so that a skipped job does not wait for a lease.
            let facts = self.pool.facts().await?;
            subject.argocd = facts.argocd.clone();
            if let Some(reason) = self.lack(job, &facts) {
                return Ok(Err(reason));
            }
            let lease = self.pool.lease(needs.own_cluster).await?;
            Ok::<_, Error>(Ok((lease.cluster().await?, lease)))
        });
        let (cluster, lease) = match turn.await {
            None => {
                return Outcome::unplayed(
                    subject,
                    Verdict::Inconclusive,
                    "the run was interrupted".to_owned(),
                );
            }
            Some(Err(error)) => {
                if let Error::NotStarted { argocd: Some(argocd), .. } = &error {
                    subject.argocd = argocd.clone();
                }
                return Outcome::unplayed(subject, Verdict::Error, error.to_string());
            }
            Some(Ok(Err(reason))) => return Outcome::unplayed(subject, Verdict::Skipped, reason),
            Some(Ok(Ok(turn))) => turn,
        };

        let activity = self.progress.begin(&format!("running {} on {}", subject.title(), subject.argocd));
        let (options, dir) = (&self.options, subject.directory());
        let _lock = match crate::report::evidence::take(options.out.join(&dir)).await {
            Ok(lock) => lock,
            Err(error) => return Outcome::unplayed(subject, Verdict::Error, error.to_string()),
        };
        let attempt = Attempt {
            job,
            options,
            lease: &lease,
            cluster: &cluster,
            activity: &activity,
            interrupt: &self.interrupt,
        };
        attempt
            .run(&dir)
            .await
            .unwrap_or_else(|error| Outcome::unplayed(subject, Verdict::Error, error.to_string()))
    }

    fn lack(&self, job: &Job, facts: &Facts) -> Option<String> {
        let needs = job.needs();
        if let Some(subject) = needs.beyond_rollout.filter(|_| job.behaviour.is_some()) {
            return Some(format!("it is about {subject}, which the reference does not replace"));
        }
        let Version { major, minor, patch, .. } = facts.argocd;
        let is_local = self.options.request.backend == Backend::Local;
        let must_not_disturb = self.is_guest() && !self.options.allow_disruption;
        match &needs.argocd {
            Some(oldest) if Version::new(major, minor, patch) < *oldest => {
                Some(format!("it needs Argo CD {oldest} or newer"))
            }
            _ if needs.real_pods && facts.image.is_none() => {
                Some("it needs real pods, and this backend has no kubelet".to_owned())
            }
            _ if needs.remote_cluster && !is_local => {
                Some("it needs a second cluster, which only the local backend has".to_owned())
            }
            _ if !needs.lagging.is_empty() && !is_local => {
                Some("it holds back watch events, which only the local backend can".to_owned())
            }
            _ if needs.provision && !is_local => {
                Some("it binds claims or gives addresses, which only the local backend does".to_owned())
            }
            _ if needs.git_outage && self.is_guest() => {
                Some("it takes git away, which only the local and kind backends can".to_owned())
            }
            _ if !needs.options.is_empty() && self.is_guest() => Some(
                "it sets controllers' options, which could end your own syncs or delete your applications".to_owned(),
            ),
            _ if needs.options.hydrates() && !is_local => {
                Some("it needs the commit server, which only the local backend runs".to_owned())
            }
            _ if needs.options.has_other_namespaces() && (!is_local || job.behaviour.is_some()) => Some(
                "it has applications in other namespaces, which only Argo CD on the local backend is set up for".to_owned(),
            ),
            _ if let Some(kind) = facts.idle_kinds.iter().find(|kind| needs.kinds.contains(*kind)) => Some(
                format!("it has a {kind}, and this backend runs no controller for those; use --backend kind"),
            ),
            _ if needs.own_cluster && must_not_disturb => Some(
                "it may pause, restart or reconfigure Argo CD, which takes --allow-disruption".to_owned(),
            ),
            _ => None,
        }
    }
}
