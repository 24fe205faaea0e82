//! Makes the usual timeline from a watched rollout.
//!
//! A watch sees no repository. So each revision that Argo CD reports becomes a commit on one made-up branch, and it
//! changes those applications that were ever OutOfSync with it.

use std::collections::{BTreeMap, HashSet};

use indexmap::{IndexMap, IndexSet};
use jiff::Timestamp;
use rollcheck_argocd::{AppProject, Claim, GROUP, SyncStatus};
use rollcheck_core::dump::{App, Set};
use rollcheck_core::history::{
    Application, Basis, Event, FORMAT, Header, History, Key, Project, Record, Rendering, Source,
};

use crate::Rollout;

const REPOSITORY: &str = "watched";
/// A rollout that spins for hours must not fill the memory. The timeline then ends early.
const MOST_EVENTS: usize = 200_000;

/// A watched rollout, to be drawn as a run is.
pub struct Timeline {
    pub history: History,
    /// Which commit each letter stands for.
    pub legend: String,
}

pub struct Recording {
    started: Timestamp,
    events: Vec<(u64, Event)>,
    claims: BTreeMap<String, Claim>,
}

impl Recording {
    pub fn new(started: Timestamp) -> Self {
        Self { started, events: Vec::new(), claims: BTreeMap::new() }
    }

    fn push(&mut self, event: Event, now: Timestamp) {
        if self.events.len() < MOST_EVENTS {
            self.events.push((now.duration_since(self.started).as_millis().try_into().unwrap_or(0), event));
        }
    }

    pub fn application(&mut self, app: &App, now: Timestamp) {
        self.push(Event::Application(Box::new(on_one_branch(app.view.clone()))), now);
    }

    pub fn set(&mut self, set: &Set, now: Timestamp) {
        self.push(Event::Set(set.view.clone()), now);
        for (name, entry) in &set.entries {
            if self.claims.insert(name.clone(), entry.status.clone()).as_ref() != Some(&entry.status) {
                self.push(
                    Event::Claim { application: name.clone(), status: Some(entry.status.clone()) },
                    now,
                );
            }
        }
    }

    pub fn project(&mut self, project: &AppProject, now: Timestamp) {
        self.push(Event::Project(Project::new(project, &[])), now);
    }

    pub fn remove(&mut self, kind: &str, name: &str, now: Timestamp) {
        self.push(Event::Gone { key: Key::new(GROUP, kind, "", name), rv: u64::MAX }, now);
    }

    pub fn timeline(mut self, rollouts: &[Rollout], now: Timestamp) -> Timeline {
        let names = rollouts.iter().flat_map(|rollout| rollout.applications().chain([&rollout.id.name]));
        let names = HashSet::<&str>::from_iter(names.map(String::as_str));
        self.push(Event::BarrierEnded, now);
        self.events.retain(|(_, event)| match event {
            Event::Application(view) => names.contains(view.name.as_str()),
            Event::Set(set) => names.contains(set.name.as_str()),
            _ => true,
        });
        let views = Vec::from_iter(self.events.iter().filter_map(|(_, event)| view_in(event)));
        let differing = views.iter().filter(|view| view.sync == SyncStatus::OutOfSync);
        let touched = HashSet::<_>::from_iter(
            differing.flat_map(|view| view.compared.commits.iter().map(|sha| (&view.name, sha))),
        );
        let specs =
            IndexSet::<_>::from_iter(views.iter().map(|view| (&view.name, &view.spec, &view.namespace)));
        let (mut records, mut commits) = (Vec::new(), IndexMap::<&String, char>::new());
        // The last commit that changed each application stands in for the digest of its manifests.
        let mut last_changes = BTreeMap::new();
        for (t, event) in &self.events {
            let revisions = view_in(event)
                .into_iter()
                .flat_map(|view| view.state.iter().map(|sync| &sync.revision).chain([&view.compared]));
            for sha in revisions.flat_map(|revision| &revision.commits) {
                if commits.contains_key(sha) {
                    continue;
                }
                let name = ('A'..='Z').nth(commits.len()).unwrap_or('*');
                commits.insert(sha, name);
                for (application, spec, namespace) in specs.iter().copied() {
                    let content = last_changes.entry(application).or_insert(sha);
                    *content = if touched.contains(&(application, sha)) { sha } else { content };
                    let rendering = Rendering {
                        application: application.clone(),
                        spec: spec.clone(),
                        namespace: namespace.clone(),
                        commit: sha.clone(),
                        digest: format!("{spec} {content}"),
                        ..Rendering::default()
                    };
                    records.push((*t, Event::Rendered(rendering)));
                }
                let (files, removed, refs) = Default::default();
                records
                    .push((*t, Event::Commit { name: name.into(), sha: sha.clone(), files, removed, refs }));
            }
            records.push((*t, event.clone()));
        }
        // Line 1 of a history is its header.
        let records =
            (2..).zip(records).map(|(line, (t, event))| (line, Record { t, n: None, event })).collect();
        let legend = Vec::from_iter(commits.iter().take(26).map(|(sha, name)| format!("{name} is {sha:.7}")));
        Timeline { history: History { header: self.header(), records }, legend: legend.join("  ") }
    }

    fn header(&self) -> Header {
        Header {
            format: FORMAT,
            // No name begins with this id, so none is shortened.
            id: " ".to_owned(),
            repo: REPOSITORY.to_owned(),
            started: self.started,
            // The rest describes a run, and a watch has none of it.
            argocd: semver::Version::new(0, 0, 0),
            attempt: 1,
            basis: Basis::Intent,
            fixture: String::new(),
            variant: None,
            about: String::new(),
            links: Vec::new(),
            workaround: None,
            origin: None,
            digest: None,
            rollcheck: None,
            namespace: String::new(),
            kubernetes: String::new(),
            backend: String::new(),
            controller: String::new(),
            crds: String::new(),
            remarks: Vec::new(),
            refresh_grace: None,
            settings: BTreeMap::new(),
            options: Default::default(),
        }
    }
}

fn view_in(event: &Event) -> Option<&Application> {
    if let Event::Application(view) = event { Some(view) } else { None }
}

/// Several sources count as one, whose revision is theirs joined.
fn on_one_branch(mut view: Application) -> Application {
    view.sources = vec![Source { repo: REPOSITORY.to_owned(), ..Source::default() }];
    for revision in view.state.iter_mut().map(|sync| &mut sync.revision).chain([&mut view.compared]) {
        revision.commits =
            Vec::from_iter(Some(revision.commits.join("+")).filter(|joined| !joined.is_empty()));
    }
    view
}
