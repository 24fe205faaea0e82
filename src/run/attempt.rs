//! One attempt at one variant of a fixture: set up, play, keep the evidence, clear away.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use futures::future::{OptionFuture, select_all};
use jiff::Timestamp;
use rollcheck_cluster::backend::{Backend, Cluster, Remote, new_id};

use rollcheck_cluster::progress::Activity;
use rollcheck_core::history::{Ending, Event, FORMAT, Header, ObjectName, Verdict};
use rollcheck_scenario::fixture::{Action, Bindings, MAX_APPLICATIONS, Scenario, setup};

use tokio::sync::watch;
use tokio::time::{interval, timeout};
use tokio_util::sync::CancellationToken;

use super::finish::{Finish, in_time};
use super::objects::Objects;
use super::paths::Paths;
use super::play::Player;
use super::pool::Lease;
use super::settings::{self, Settings};
use super::{Error, Job, Options, provider, workload};
use crate::controller::Live;
use crate::record::{Clients, Journal, Renderer, Secrets, Watches};
use crate::report::{self, HISTORY_FILE, Outcome, Subject};

const FAULT_POLL: Duration = Duration::from_millis(250);

pub struct Attempt<'a> {
    pub job: &'a Job,
    pub options: &'a Options,
    pub lease: &'a Lease<'a>,
    pub cluster: &'a Arc<dyn Cluster>,
    pub activity: &'a Activity,
    pub interrupt: &'a CancellationToken,
}

/// Progress that is still needed after the future that plays the steps has been dropped.
struct SoFar {
    step: watch::Sender<String>,
    undeclared: Mutex<BTreeMap<ObjectName, bool>>,
    paths: Mutex<Paths>,
}

impl Attempt<'_> {
    /// Leaves a history and the components' logs in `place`, under the output directory.
    pub async fn run(&self, place: &Path) -> Result<Outcome, Error> {
        let (cluster, dir) = (self.cluster.as_ref(), &self.options.out.join(place));
        let remote = self.prepare().await?;
        let mut clients = Clients::single(cluster.client());
        if let Some(remote) = &remote {
            clients.remote = Some((remote.client().await?, remote.server.clone()));
        }
        let (header, scenario) = self.bind(remote.as_ref())?;
        std::fs::create_dir_all(dir).map_err(|cause| Error::Directory(dir.to_owned(), cause))?;
        let is_private = self.job.fixture.path.is_some() || self.is_guest();
        let secrets = if is_private { Secrets::new(scenario.secrets()) } else { Secrets::default() };
        let journal = Journal::create(&dir.join(HISTORY_FILE), header.clone(), secrets)?;
        let journal = Arc::new(if self.options.snapshots { journal.with_snapshots()? } else { journal });
        let mut objects = Objects::new(clients, &header.id, &header.namespace);
        objects.has_other_namespaces = scenario.options.has_other_namespaces();
        let marks = cluster.mark_logs().await;

        let so_far = SoFar {
            step: watch::Sender::new("set up".to_owned()),
            undeclared: Mutex::default(),
            paths: Mutex::default(),
        };
        let stop = CancellationToken::new();
        let stop_watches = stop.clone().drop_guard();
        let mut undo = Settings::new();
        let played = async {
            settings::change(cluster, &scenario, &mut undo).await?;
            for manifest in setup(&scenario, &header.id, &header.namespace) {
                objects.apply(&objects.of_manifest(&manifest).await?, &manifest).await?;
            }
            if let Some(remote) = &remote {
                super::remote::add(remote, &objects).await?;
            }
            self.play(&header, &scenario, &journal, &objects, &so_far, stop).await
        };
        let ending = tokio::select! {
            biased;
            () = self.interrupt.cancelled() => Ending::Interrupted,
            ending = self.await_fault() => ending,
            cause = journal.failed() => Ending::Failed { cause },
            () = journal.until(|state| state.trace.applications.len() > MAX_APPLICATIONS) => {
                Ending::Failed { cause: format!("the scenario has made more than {MAX_APPLICATIONS} applications") }
            }
            played = played => played.unwrap_or_else(|error| Ending::Failed { cause: error.to_string() }),
            step = overdue(&so_far.step, self.options.step_deadline) => Ending::Deadline { step },
        };
        // If a component has died, that explains any other ending, so it is reported instead.
        let ending = match ending {
            Ending::Interrupted | Ending::Crashed { .. } => ending,
            _ => self.breakdown().await.unwrap_or(ending),
        };
        let can_stay = !matches!(ending, Ending::Interrupted | Ending::Crashed { .. });
        let has_own_cause = matches!(ending, Ending::Failed { .. });
        let undeclared = so_far.undeclared.into_inner().unwrap_or_else(PoisonError::into_inner);
        for (ObjectName { kind, name }, _) in undeclared.into_iter().filter(|(_, is_found)| !is_found) {
            journal.log(Event::Undeclared { kind, name });
        }
        let paths = so_far.paths.into_inner().unwrap_or_else(PoisonError::into_inner);
        paths.never_matched().for_each(|event| journal.log(event));
        journal.log(Event::End { ending });
        drop(stop_watches);

        self.activity.detail("clearing away");
        let finish = Finish { cluster, is_alone: self.lease.is_alone(), is_guest: self.is_guest() };
        let saved =
            in_time("give up its logs", finish.save_logs(&marks, &journal.secrets, &header.id, dir)).await;
        // A failed cluster often loses its logs too. Then report the failure, not the missing logs.
        let lost_logs = saved.err().filter(|_| !has_own_cause);
        let lost = journal.lost_lines().map(Error::from);
        // Judge the file and not what is in memory, so that `rollcheck check` gives the same verdict later.
        let history = lost.map_or_else(|| Ok(report::open_history(&dir.join(HISTORY_FILE))?), Err);
        let mut outcome = match history {
            Ok(saved) => Outcome::judged(&saved, &place.join(HISTORY_FILE), &self.options.expectations),
            Err(error) => Outcome::unplayed(Subject::of(&header), Verdict::Error, error.to_string()),
        };
        if let Some(error) = lost_logs.filter(|_| outcome.history.is_some()) {
            outcome = outcome.spoilt_by(error.to_string());
        }
        // Nothing is kept after a crash, since the same objects would crash the controller under the next fixture.
        let keeps = self.options.keep && outcome.verdict != Verdict::Pass && can_stay;
        let failures = finish.clear_away(&journal, (!keeps).then_some(&objects), &undo).await;
        if !failures.is_empty() {
            // A healthy shared cluster stays in use: leftovers are named with this run's id, and harm no other run.
            if self.lease.is_alone() || cluster.breakdown().await.is_some() {
                self.lease.discard(self.cluster).await;
            }
            let causes: Vec<_> = failures.iter().map(Error::to_string).collect();
            outcome.left_behind = self.is_guest().then(|| format!("{}: {}", header.id, causes.join("; ")));
        }
        Ok(Outcome { kept: keeps.then_some(header.id), ..outcome })
    }

    pub(super) fn is_guest(&self) -> bool {
        self.options.request.backend == Backend::Existing
    }

    /// Starts the relays and the second cluster that the fixture needs, before the run's clock does.
    async fn prepare(&self) -> Result<Option<Remote>, Error> {
        let needs = self.job.needs();
        for controller in needs.lagging {
            self.cluster.lag(controller, Vec::new()).await?;
        }
        Ok(if needs.remote_cluster { Some(self.cluster.remote().await?) } else { None })
    }

    fn bind(&self, remote: Option<&Remote>) -> Result<(Header, Scenario), Error> {
        let (facts, fixture, id) = (self.cluster.facts(), &self.job.fixture, new_id());
        let bindings = Bindings {
            repo: facts.repositories.join(&id).url,
            remote: remote.map(|cluster| cluster.server.clone()).unwrap_or_default(),
            argocd: facts.namespace.clone(),
            image: facts.image.clone().unwrap_or_default(),
            started: Timestamp::now(),
            id,
        };
        let scenario = fixture.scenario(self.job.variant.as_deref(), &bindings)?;
        let header = Header {
            format: FORMAT,
            fixture: fixture.name.clone(),
            variant: self.job.variant.clone(),
            attempt: self.job.attempt,
            about: fixture.about.trim().to_owned(),
            basis: fixture.basis,
            links: fixture.links.clone(),
            workaround: fixture.workaround.clone(),
            origin: fixture.path.clone(),
            digest: Some(rollcheck_core::argocd::digest_of_text(&fixture.source)),
            rollcheck: Some(env!("CARGO_PKG_VERSION").to_owned()),
            id: bindings.id,
            repo: bindings.repo,
            namespace: bindings.argocd,
            argocd: facts.argocd.clone(),
            kubernetes: facts.kubernetes.clone(),
            backend: self.options.request.backend.to_string(),
            controller: self.job.controller(),
            crds: facts.crds.clone(),
            remarks: facts.remarks.clone(),
            refresh_grace: Some(facts.refresh_grace_seconds).filter(|seconds| *seconds > 0),
            settings: scenario.settings.iter().map(recorded_setting).collect(),
            options: scenario.options.clone(),
            started: Timestamp::now(),
        };
        Ok((header, scenario))
    }

    async fn play(
        &self,
        header: &Header,
        scenario: &Scenario,
        journal: &Arc<Journal>,
        objects: &Objects,
        so_far: &SoFar,
        stop: CancellationToken,
    ) -> Result<Ending, Error> {
        let (cluster, clients) = (self.cluster.as_ref(), &objects.clients);
        let (fates, decisions) = watch::channel(Vec::new());
        let renderer = Arc::new(Renderer::new(self.cluster.clone()));
        let live = self
            .job
            .behaviour
            .map(|behaviour| Live::new(behaviour, clients.clone(), journal.clone(), renderer.clone()));
        let mut player = Player {
            live: live.as_ref(),
            repositories: HashMap::new(),
            watches: Watches::start(clients.clone(), journal.clone(), renderer.clone(), stop).await?,
            paused: BTreeSet::new(),
            may_clear_managers: !self.is_guest()
                && !scenario.steps.iter().any(|step| matches!(step.action, Action::Apply(_))),
            is_guest: self.is_guest(),
            renderer: &renderer,
            undeclared: &so_far.undeclared,
            paths: &so_far.paths,
            activity: self.activity,
            header,
            cluster,
            journal,
            objects,
            fates,
            step: &so_far.step,
            step_deadline: self.options.step_deadline,
        };
        let has_kubelet = cluster.facts().image.is_some();
        let drive = |is_remote| {
            Box::pin(workload::drive(clients.get(is_remote), &header.id, has_kubelet, decisions.clone()))
        };
        tokio::select! {
            ending = player.play(scenario) => ending,
            Some(error) = OptionFuture::from(live.as_ref().map(Live::drive)) => Err(error.into()),
            error = provider::drive(journal, objects), if !has_kubelet => Err(error),
            (refusal, ..) = select_all(clients.places().map(drive)) => Err(Error::refused("run a pod")(refusal)),
        }
    }

    async fn await_fault(&self) -> Ending {
        let mut ticks = interval(FAULT_POLL);
        loop {
            ticks.tick().await;
            if let Some(ending) = self.breakdown().await {
                return ending;
            }
        }
    }

    async fn breakdown(&self) -> Option<Ending> {
        let mut breakdown = self.cluster.breakdown().await?;
        // Its first line is our own. The rest is from a log, which may hold a neighbour's values.
        if let Some((cause, log)) = breakdown.detail.split_once('\n') {
            breakdown.detail = format!("{cause}\n{}", rollcheck_core::quote::safe(log));
        }
        Some(match breakdown.crashed {
            Some(controller) if self.lease.is_alone() => {
                Ending::Crashed { controller, log: breakdown.detail }
            }
            Some(controller) => Ending::Failed {
                cause: format!(
                    "the {controller} crashed on a shared cluster, so no one fixture can be blamed; \
                     give the suspect `needs: {{ownCluster: true}}`: {}",
                    breakdown.detail
                ),
            },
            None => Ending::Failed { cause: format!("{} failed: {}", breakdown.component, breakdown.detail) },
        })
    }
}

/// Redacts all but the `resource.*` settings, since any other may hold a client secret or a token.
fn recorded_setting((key, value): (&String, &String)) -> (String, String) {
    (key.clone(), if key.starts_with("resource.") { value.clone() } else { "[redacted]".to_owned() })
}

/// Resolves when a step has outlasted the deadline, and returns that step's summary.
async fn overdue(step: &watch::Sender<String>, deadline: Duration) -> String {
    let mut steps = step.subscribe();
    while timeout(deadline, steps.changed()).await.is_ok() {}
    step.borrow().clone()
}
