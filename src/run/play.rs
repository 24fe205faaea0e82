//! Plays a scenario's steps, recording each act before the cluster can see it.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use futures::future::OptionFuture;
use rollcheck_cluster::backend::Cluster;
use rollcheck_cluster::git::Git;
use rollcheck_cluster::progress::Activity;
use rollcheck_core::history::{
    Control, Controller, Ending, Event, Header, Key, ObjectName, Probe, Purpose, Verb, Want,
};
use rollcheck_core::trace;
use rollcheck_scenario::fixture::{Action, Commit, FIRST_COMMIT, Scenario};
use serde_json::{Value, json};
use tokio::sync::watch;

use super::Error;
use super::objects::{Objects, Target};
use super::paths::Paths;
use super::workload::Fates;
use crate::controller::{Live, takeover};
use crate::record::{Journal, Renderer, Watches};

pub struct Player<'a> {
    pub header: &'a Header,
    pub cluster: &'a dyn Cluster,
    pub journal: &'a Journal,
    pub objects: &'a Objects,
    /// The controller that stands in for RollingSync, if one does.
    pub live: Option<&'a Live>,
    pub activity: &'a Activity,
    pub watches: Watches,
    /// By the name of each one's directory.
    pub repositories: HashMap<String, Git>,
    pub fates: watch::Sender<Fates>,
    /// The summary of the current step. Each change restarts the step deadline.
    pub step: &'a watch::Sender<String>,
    pub step_deadline: Duration,
    pub paused: BTreeSet<Controller>,
    /// The cluster is someone else's.
    pub is_guest: bool,
    /// The cluster is our own, and no step applies a set or an application again.
    pub may_clear_managers: bool,
    pub renderer: &'a Renderer,
    /// Objects that the steps so far have named and the fixture does not declare, with whether the cluster has shown each.
    pub undeclared: &'a Mutex<BTreeMap<ObjectName, bool>>,
    pub paths: &'a Mutex<Paths>,
}

impl Player<'_> {
    pub async fn play(&mut self, scenario: &Scenario) -> Result<Ending, Error> {
        let files = scenario.files.clone();
        self.commit(&Commit { name: FIRST_COMMIT.to_owned(), files, ..Commit::default() }).await?;
        for step in &scenario.steps {
            let argocd =
                if let Action::Argocd { args, .. } = &step.action { args.clone() } else { Vec::new() };
            self.begin(&step.summary, argocd);
            for object in &step.undeclared {
                self.undeclared
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .entry(object.clone())
                    .or_default();
            }
            if let Some(state) = self.perform(&step.action, scenario).await? {
                return Ok(Ending::Unreached { state });
            }
        }
        self.begin("settle", Vec::new());
        self.settle().await?;
        Ok(Ending::Finished)
    }

    pub fn full_name(&self, short: &str) -> String {
        format!("{}-{short}", self.header.id)
    }

    /// An application or a set, in the namespace from which Argo CD takes it.
    pub fn at_home(&self, kind: &str, name: &str) -> Target {
        self.objects.argocd_at(&self.journal.state().trace.argocd_key(kind, name))
    }

    /// The object that a step's `Kind/name` stands for.
    pub async fn named(&self, object: &ObjectName) -> Result<Target, Error> {
        let is_deployer = matches!(object.kind.as_str(), "Application" | "ApplicationSet");
        let home = is_deployer.then(|| self.at_home(&object.kind, &object.name).key);
        self.objects.named_in(object, home.as_ref().map(Key::namespace)).await
    }

    pub fn found(&self, object: &ObjectName) {
        self.undeclared.lock().unwrap_or_else(PoisonError::into_inner).insert(object.clone(), true);
    }

    fn begin(&self, summary: &str, argocd: Vec<String>) {
        self.activity.detail(summary);
        self.step.send_replace(summary.to_owned());
        self.journal.log(Event::Step { summary: summary.to_owned(), argocd });
    }

    /// Returns the state that a `wait` never reached.
    async fn perform(&mut self, action: &Action, scenario: &Scenario) -> Result<Option<String>, Error> {
        match action {
            Action::Start => self.apply(&scenario.manifests).await?,
            Action::Commit(commit) => self.commit(commit).await?,
            Action::Apply(manifests) => self.apply(manifests).await?,
            Action::Patch { object, merge } => {
                let target = self.named(object).await?;
                self.log_edit(&target, Verb::Patch, merge).await?;
                let merge = match self.live.filter(|_| target.key.is_argocd("ApplicationSet")) {
                    Some(_) => {
                        takeover::translate(merge, &target.get().await?.unwrap_or_default(), &self.header.id)
                    }
                    None => merge.clone(),
                };
                target.merge(&merge).await.map_err(Error::refused(format!("patch {object}")))?;
                self.announce_edits(&[target]).await?;
            }
            Action::Delete(object) => {
                let target = self.named(object).await?;
                self.log_edit(&target, Verb::Delete, &Value::Null).await?;
                if target.delete().await? {
                    self.found(object);
                }
                self.watches.catch_up().await?;
            }
            Action::Refresh(names) if names.is_empty() => self.barrier(Purpose::Announce).await?,
            Action::Refresh(names) => {
                for short in names {
                    let name = self.full_name(short);
                    if !self.journal.state().trace.applications.contains_key(&name) {
                        return Err(Error::UnknownApplication(short.clone()));
                    }
                    self.refresh_application(&name).await?;
                }
            }
            Action::Decide { workloads, fate } => {
                for target in workloads {
                    self.journal.log(Event::Decide { target: target.clone(), fate: *fate });
                    self.fates.send_modify(|fates| fates.push((target.clone(), *fate)));
                }
            }
            Action::Pause(controller) => self.control(*controller, Control::Pause).await?,
            Action::Resume(controller) => self.control(*controller, Control::Resume).await?,
            Action::Restart(controller) => self.control(*controller, Control::Restart).await?,
            Action::Lag { controller, kind } => self.lag(*controller, kind).await?,
            Action::CatchUp => self.end_lags().await?,
            Action::Git { reachable } => self.set_git(*reachable).await?,
            Action::Argocd { args, exit } => self.argocd(args, *exit).await?,
            Action::Wait { condition, nudge } => return self.wait(condition, *nudge).await,
            Action::Settle => self.settle().await?,
            Action::Expect(condition) => {
                self.settle().await?;
                self.expect(condition).await?;
            }
        }
        Ok(None)
    }

    async fn commit(&mut self, commit: &Commit) -> Result<(), Error> {
        let Commit { name, mut files, remove, refs, refresh } = commit.clone();
        let directory = refs.repository(&self.header.id);
        let git = match self.repositories.entry(directory.clone()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(slot) => slot.insert(Git::init(&self.renderer.directory(&directory).await).await?),
        };
        let sha = git.prepare(&name, refs.branch(), &files, &remove).await?;
        files.values_mut().for_each(|text| *text = self.renderer.digest(text));
        // The commit is only tagged so far: the repo server can render it, and no application that follows the
        // branch can see it.
        self.cluster.publish(&directory).await?;
        let mut renderings = self.watches.renderings.lock().await;
        renderings
            .add_commit(trace::Commit {
                name: name.clone(),
                sha: sha.clone(),
                refs: refs.clone(),
                paths: Vec::new(),
            })
            .await?;
        self.journal.log(Event::Commit {
            name,
            sha: sha.clone(),
            files,
            removed: remove,
            refs: refs.clone(),
        });
        drop(renderings);
        git.publish(sha, refs.branch(), &refs.tags).await?;
        self.cluster.publish(&directory).await?;
        if refresh { self.barrier(Purpose::Announce).await } else { Ok(()) }
    }

    async fn apply(&self, manifests: &[Value]) -> Result<(), Error> {
        let mut edited = Vec::new();
        for manifest in manifests {
            let target = self.objects.of_manifest(manifest).await?;
            if self.journal.state().trace.objects.live(&target.key).is_some() {
                edited.push(target.clone());
            }
            self.log_edit(&target, Verb::Apply, manifest).await?;
            let taken = self.live.map(|_| takeover::take_over(manifest.clone(), &self.header.id));
            self.objects.apply(&target, taken.as_ref().unwrap_or(manifest)).await?;
        }
        self.announce_edits(&edited).await
    }

    async fn log_edit(&self, target: &Target, verb: Verb, written: &Value) -> Result<(), Error> {
        if self.is_guest && !target.key.bears(&self.header.id) {
            return Err(Error::Foreign(target.key.to_string()));
        }
        self.watches.cover(&target.key).await?;
        let syncs = target.key.is_argocd("Application")
            && rollcheck_argocd::read::<rollcheck_argocd::Application>(written).operation.is_some();
        self.journal.log(Event::Edit { key: target.key.clone(), verb, syncs });
        Ok(())
    }

    /// Waits until the edits are in the history, and refreshes what an edited project or set affects.
    async fn announce_edits(&self, edited: &[Target]) -> Result<(), Error> {
        self.watches.clusters.lock().await.forget();
        self.watches.catch_up().await?;
        let touches = |kind: &str| edited.iter().any(|target| target.key.is_argocd(kind));
        if touches("ApplicationSet") {
            self.await_fresh_pass().await?;
            self.watches.catch_up().await?;
        }
        if touches("AppProject") {
            self.barrier(Purpose::Announce).await?;
        }
        Ok(())
    }

    async fn control(&mut self, controller: Controller, act: Control) -> Result<(), Error> {
        self.journal.log(Event::Control { controller, act });
        self.paused.remove(&controller);
        // The reference stands in for the ApplicationSet controller, so it pauses and restarts with it.
        let live = self.live.filter(|_| controller == Controller::ApplicationSet);
        OptionFuture::from(live.map(Live::stop)).await;
        match act {
            Control::Pause => {
                self.paused.insert(controller);
                self.cluster.pause(controller).await?;
            }
            Control::Resume => self.cluster.resume(controller).await?,
            Control::Restart => self.cluster.restart(controller).await?,
        }
        OptionFuture::from(live.filter(|_| act != Control::Pause).map(Live::start)).await;
        Ok(())
    }

    async fn argocd(&self, args: &[String], wanted_exit: Option<i32>) -> Result<(), Error> {
        if self.is_guest && !args.iter().any(|word| word.contains(&self.header.id)) {
            return Err(Error::Foreign(format!("what `argocd {}` acts on", args.join(" "))));
        }
        // `app sync` ends with a refresh, and would wait for a lost one until the periodic resync.
        let output = tokio::select! {
            output = self.cluster.argocd(args) => output?,
            error = self.revive_refreshes() => return Err(error),
        };
        self.watches.catch_up().await?;
        self.journal.log(Event::Cli { args: args.to_vec(), exit: output.exit, output: output.text });
        if let Some(wanted) = wanted_exit {
            let probe = Probe::ExitCode(args.iter().map(|word| self.header.short(word).to_owned()).collect());
            self.journal.log(Event::Expect {
                application: None,
                about: probe.to_string(),
                probe: Some(probe),
                want: Want::Is(json!(wanted)),
                got: json!(output.exit),
            });
        }
        Ok(())
    }
}
