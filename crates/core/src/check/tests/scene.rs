//! Writes histories in the order in which Argo CD 3.4 produces them.
//!
//! The application `dev` renders the directory `dev`, which declares the ConfigMap `dev`.

use std::collections::BTreeMap;

use serde_json::json;

use crate::check::Judgement;
use crate::history::{
    Application, AutoSync, Ending, Event, Expression, Header, History, Key, Manifest, Marks, Object,
    OperationState, Project, Purpose, Record, Rendering, Request, Resource, Revision, Set, Source, StepSpec,
    Strategy, SyncResultEntry, SyncStatus, Verb, Window,
};
use crate::judge;

pub const SET: &str = "web";
const PROJECT: &str = "team";
/// The run's id too.
pub const NAMESPACE: &str = "rc-test";
const REPO: &str = "file:///repo";

pub fn config(name: &str) -> Key {
    Key::new("", "ConfigMap", NAMESPACE, name)
}

pub fn argocd(kind: &str, name: &str) -> Key {
    Key::new("argoproj.io", kind, "argocd", name)
}

pub fn step(names: &[&str]) -> StepSpec {
    let values = names.iter().map(|name| (*name).to_owned()).collect();
    let expression = Expression { key: "name".into(), operator: "In".into(), values };
    StepSpec { match_expressions: vec![expression], max_update: None }
}

pub fn limited(names: &[&str], max_update: &str) -> StepSpec {
    StepSpec { max_update: Some(max_update.into()), ..step(names) }
}

pub fn marked(option: &str) -> Marks {
    Marks { options: vec![option.into()], ..Marks::default() }
}

pub fn manifest(key: &Key, options: &str) -> String {
    let annotations = json!({"argocd.argoproj.io/sync-options": options});
    json!({"kind": key.kind(), "metadata": {"name": key.name(), "annotations": annotations}}).to_string()
}

pub fn by(username: &str) -> Request {
    Request { username: username.into(), ..Request::default() }
}

pub fn by_rollout() -> Request {
    by("applicationset-controller")
}

pub fn by_auto_sync() -> Request {
    Request { automated: true, ..Request::default() }
}

pub fn outcome(key: &Key, status: &str, phase: &str) -> SyncResultEntry {
    SyncResultEntry { key: key.clone(), status: status.into(), phase: phase.into(), message: String::new() }
}

pub fn synced(key: &Key) -> SyncResultEntry {
    outcome(key, "Synced", "Succeeded")
}

pub struct Scene {
    pub history: History,
    t: u64,
    /// Each commit's SHA, and the files after it.
    commits: Vec<(String, BTreeMap<String, String>)>,
    views: BTreeMap<String, Application>,
    objects: BTreeMap<Key, Object>,
}

/// Beginnings.
impl Scene {
    /// A project with no windows, at noon UTC.
    #[allow(clippy::new_without_default, reason = "only tests use it")]
    pub fn new() -> Self {
        let header: Header = serde_json::from_value(json!({
            "format": 2, "fixture": "area/name", "attempt": 1, "about": "", "basis": "intent",
            "links": ["https://example.com/report"], "id": "rc-test", "repo": REPO, "namespace": "argocd",
            "argocd": "3.4.3", "kubernetes": "1.34", "backend": "local", "controller": "argocd",
            "crds": "", "settings": {}, "started": "2025-01-15T12:00:00Z",
        }))
        .unwrap();
        let history = History { header, records: Vec::new() };
        let mut scene =
            Self { history, t: 0, commits: Vec::new(), views: BTreeMap::new(), objects: BTreeMap::new() };
        scene.push(Event::Project(Project {
            name: PROJECT.into(),
            windows: Vec::new(),
            ..Project::default()
        }));
        scene
    }

    /// A set whose applications all await commit A.
    pub fn rolling(steps: &[StepSpec]) -> Self {
        let selected = steps.iter().flat_map(|step| &step.match_expressions[0].values);
        let names: Vec<&str> = selected.map(String::as_str).collect();
        let mut scene = Self::new();
        scene.commit("A", &names).set(SET, Strategy { steps: steps.to_vec(), reverse_deletion: false });
        for name in names {
            scene.create(name, Some(SET));
        }
        scene
    }

    pub fn dev_then_prod() -> Self {
        Self::rolling(&[step(&["dev"]), step(&["prod"])])
    }

    /// Commit A is rolled out, and both applications await commit B.
    pub fn second_commit() -> Self {
        let mut scene = Self::dev_then_prod();
        scene.deliver("dev").deliver("prod").announce("B", &["dev", "prod"]);
        scene
    }

    /// The application `app`, which no set owns, has synced commit A by itself.
    pub fn automated(policy: AutoSync) -> Self {
        let mut scene = Self::lone();
        scene.update("app", |view| (view.automated, view.auto_sync) = (true, Some(policy)));
        scene.sync_as("app", by_auto_sync()).healthy("app").rounds(1, 100);
        scene
    }

    /// The application `app`, which no set owns, awaits commit A.
    pub fn lone() -> Self {
        let mut scene = Self::new();
        scene.commit("A", &["app"]).edit(&argocd("Application", "app"), Verb::Apply).create("app", None);
        scene
    }
}

/// The harness's acts.
impl Scene {
    pub fn push(&mut self, event: Event) -> &mut Self {
        self.t += 10;
        self.history.records.push((self.line() + 1, Record { t: self.t, n: Some(self.line()), event }));
        self
    }

    /// The line of the latest event.
    pub fn line(&self) -> usize {
        self.history.records.len() + 1
    }

    fn next_rv(&self) -> u64 {
        self.line() as u64 + 1
    }

    pub fn wait(&mut self, millis: u64) -> &mut Self {
        self.t += millis;
        self
    }

    pub fn commit(&mut self, name: &str, touched: &[&str]) -> &mut Self {
        let file = |app: &&str| (format!("{app}/config.yaml"), manifest(&config(app), name));
        self.commit_files(name, touched.iter().map(file).collect(), Vec::new())
    }

    pub fn commit_file(&mut self, name: &str, path: &str, text: String) -> &mut Self {
        self.commit_files(name, [(path.into(), text)].into(), Vec::new())
    }

    pub fn commit_removal(&mut self, name: &str, path: &str) -> &mut Self {
        self.commit_files(name, BTreeMap::new(), vec![path.into()])
    }

    fn commit_files(
        &mut self,
        name: &str,
        files: BTreeMap<String, String>,
        removed: Vec<String>,
    ) -> &mut Self {
        let mut tree = self.commits.last().map(|(_, tree)| tree.clone()).unwrap_or_default();
        tree.retain(|path, _| !removed.contains(path));
        tree.extend(files.clone());
        let sha = format!("sha-{name}");
        self.commits.push((sha.clone(), tree));
        for view in self.views.clone().values() {
            self.render(view, self.commits.len() - 1);
        }
        self.push(Event::Commit { name: name.into(), sha, files, removed, refs: Default::default() })
    }

    /// Only `.yaml` files in the application's directory bear on what it renders, and its spec up to any `+`.
    fn render(&mut self, view: &Application, commit: usize) {
        let (sha, tree) = self.commits[commit].clone();
        let is_own = |path: &String| path.starts_with(&format!("{}/", view.name)) && path.ends_with(".yaml");
        let texts: Vec<&String> =
            tree.iter().filter(|(path, _)| is_own(path)).map(|(_, text)| text).collect();
        let read =
            |text: &&String| Manifest::read(&serde_json::from_str(text).unwrap(), (*text).clone()).unwrap();
        self.push(Event::Rendered(Rendering {
            application: view.name.clone(),
            spec: view.spec.clone(),
            namespace: view.namespace.clone(),
            commit: sha,
            digest: format!("{:?}", (view.spec.split('+').next(), &texts)),
            failed: false,
            objects: texts.iter().map(read).collect(),
        }));
    }

    /// A commit that Argo CD notices at once.
    pub fn announce(&mut self, name: &str, touched: &[&str]) -> &mut Self {
        self.commit(name, touched);
        for app in touched {
            self.compare(app, "OutOfSync", "Healthy");
        }
        self
    }

    pub fn command(&mut self, args: &[&str]) -> &mut Self {
        self.push(Event::Step {
            summary: "argocd".into(),
            argocd: args.iter().map(|word| (*word).into()).collect(),
        })
    }

    pub fn edit(&mut self, key: &Key, verb: Verb) -> &mut Self {
        self.push(Event::Edit { key: key.clone(), verb, syncs: false })
    }

    pub fn set(&mut self, name: &str, strategy: Strategy) -> &mut Self {
        let key = argocd("ApplicationSet", name);
        self.edit(&key, Verb::Apply).write(&key);
        self.push(Event::Set(Set { name: name.into(), strategy, ..Set::default() }))
    }

    pub fn windows(&mut self, windows: &[Window]) -> &mut Self {
        self.edit(&argocd("AppProject", PROJECT), Verb::Patch);
        self.push(Event::Project(Project {
            name: PROJECT.into(),
            windows: windows.to_vec(),
            ..Project::default()
        }))
    }

    pub fn rounds(&mut self, count: u32, millis_each: u64) -> &mut Self {
        for _ in 0..count {
            self.push(Event::BarrierBegan { purpose: Purpose::Nudge }).wait(millis_each);
            self.push(Event::BarrierEnded);
        }
        self
    }
}

/// What the watches see.
impl Scene {
    pub fn create(&mut self, app: &str, set: Option<&str>) -> &mut Self {
        self.write(&argocd("Application", app)).appear(app, set)
    }

    /// The first views of an application whose object has been written.
    pub fn appear(&mut self, app: &str, set: Option<&str>) -> &mut Self {
        self.update(app, |view| {
            *view = Application {
                name: app.into(),
                set: set.map(str::to_owned),
                labels: [("name".into(), app.into())].into(),
                project: PROJECT.into(),
                sources: vec![Source {
                    repo: REPO.into(),
                    target_revision: "main".into(),
                    paths: Vec::new(),
                }],
                clusters: vec!["url".into()],
                namespace: NAMESPACE.into(),
                spec: app.into(),
                resources: vec![Resource { key: config(app), ..Resource::default() }],
                ..Application::default()
            }
        });
        self.compare(app, "OutOfSync", "Missing")
    }

    pub fn update(&mut self, app: &str, change: impl FnOnce(&mut Application)) -> &mut Self {
        let before = self.views.get(app).cloned().unwrap_or_default();
        let mut view = before.clone();
        change(&mut view);
        if (&view.spec, &view.namespace) != (&before.spec, &before.namespace) {
            (0..self.commits.len()).for_each(|commit| self.render(&view, commit));
        }
        view.rv = self.next_rv();
        self.views.insert(app.into(), view.clone());
        self.push(Event::Application(Box::new(view)))
    }

    fn newest(&self, app: &str) -> Revision {
        let commits = Vec::from_iter(self.commits.last().map(|(sha, _)| sha.clone()));
        Revision { spec: self.views[app].spec.clone(), commits, destination: None }
    }

    /// A comparison with the newest commit, in which `sync` is the status of the application's own ConfigMap.
    pub fn compare(&mut self, app: &str, sync: &str, health: &str) -> &mut Self {
        let compared = self.newest(app);
        self.update(app, |view| {
            view.resources[0].sync = sync.into();
            let differs = view.resources.iter().any(|resource| resource.sync == SyncStatus::OutOfSync);
            view.sync = if differs { "OutOfSync" } else { sync }.into();
            (view.compared, view.health) = (compared, health.into());
        })
    }

    pub fn healthy(&mut self, app: &str) -> &mut Self {
        self.compare(app, "Synced", "Healthy")
    }

    /// Adds a resource that is in sync.
    pub fn lists(&mut self, app: &str, key: &Key) -> &mut Self {
        let resource = Resource { key: key.clone(), sync: SyncStatus::Synced, ..Resource::default() };
        self.update(app, |view| view.resources.push(resource))
    }

    /// Adds a resource that stays OutOfSync.
    pub fn differs(&mut self, app: &str, key: &Key, requires_pruning: bool) -> &mut Self {
        let resource =
            Resource { key: key.clone(), sync: "OutOfSync".into(), requires_pruning, ..Resource::default() };
        let compared = self.newest(app);
        self.update(app, |view| {
            view.resources.push(resource);
            (view.compared, view.sync) = (compared, "OutOfSync".into());
        })
    }

    /// Writes `operation`, which the scenario asks for if it is by `admin`. The sync then begins with the last one's
    /// result still showing.
    pub fn start(&mut self, app: &str, request: Request) -> &mut Self {
        if request.username == "admin" {
            self.command(&["app", "sync", app]);
        }
        self.update(app, |view| view.operation = Some(request));
        self.update(app, |view| view.state.get_or_insert_default().phase = "Running".into())
    }

    /// A sync that writes the application's ConfigMap, and says that it did so at the given commit.
    pub fn sync_at(&mut self, app: &str, request: Request, commit: &str) -> &mut Self {
        self.start(app, request).write(&config(app)).report(app, "Succeeded", &[synced(&config(app))]);
        self.amend(|state| state.revision.commits = vec![format!("sha-{commit}")])
    }

    /// Alters the operation state in the latest event.
    pub fn amend(&mut self, change: impl FnOnce(&mut OperationState)) -> &mut Self {
        if let Some((_, Record { event: Event::Application(view), .. })) = self.history.records.last_mut() {
            change(view.state.get_or_insert_default());
            self.views.insert(view.name.clone(), (**view).clone());
        }
        self
    }

    /// A result at the newest commit; any phase but Running also removes `operation`.
    pub fn report(&mut self, app: &str, phase: &str, results: &[SyncResultEntry]) -> &mut Self {
        let (revision, results) = (self.newest(app), results.to_vec());
        let state = OperationState { phase: phase.into(), revision, results, ..OperationState::default() };
        self.update(app, |view| {
            view.operation.take_if(|_| state.has_ended());
            view.state = Some(state);
        })
    }

    pub fn await_retry(&mut self, app: &str) -> &mut Self {
        self.update(app, |view| view.state.get_or_insert_default().retry_due = true)
    }

    pub fn sync_as(&mut self, app: &str, request: Request) -> &mut Self {
        self.start(app, request).write(&config(app)).report(app, "Succeeded", &[synced(&config(app))])
    }

    pub fn sync(&mut self, app: &str) -> &mut Self {
        self.sync_as(app, by_rollout())
    }

    /// The rollout syncs an application, and it comes up.
    pub fn deliver(&mut self, app: &str) -> &mut Self {
        self.sync(app).healthy(app)
    }

    /// As in a real history, only a claim that differs from the last is an event.
    pub fn claim(&mut self, app: &str, status: &str) -> &mut Self {
        let claim = Event::Claim { application: app.into(), status: Some(status.into()) };
        let events = self.history.records.iter().map(|(_, record)| &record.event);
        let mut claims =
            events.filter(|event| matches!(event, Event::Claim { application, .. } if application == app));
        if claims.next_back() == Some(&claim) { self } else { self.push(claim) }
    }

    pub fn write(&mut self, key: &Key) -> &mut Self {
        self.write_with(key, |_| {})
    }

    pub fn write_with(&mut self, key: &Key, change: impl FnOnce(&mut Object)) -> &mut Self {
        let rv = self.next_rv();
        let object = self.objects.entry(key.clone()).or_default();
        (object.key, object.rv, object.digest) = (key.clone(), rv, rv.to_string());
        change(object);
        let event = Event::Object(object.clone());
        self.push(event)
    }

    /// Moves the object's last write to the end, as if its watch had been slow.
    pub fn record_late(&mut self, key: &Key) -> &mut Self {
        let records = &mut self.history.records;
        let is_write = |event: &Event| matches!(event, Event::Object(object) if object.key == *key);
        let first = records.iter().rposition(|(_, record)| is_write(&record.event)).unwrap();
        for index in first + 1..records.len() {
            let (before, after) = records.split_at_mut(index);
            std::mem::swap(&mut before[index - 1].1.event, &mut after[0].1.event);
        }
        self
    }

    pub fn gone(&mut self, key: &Key) -> &mut Self {
        self.objects.remove(key);
        self.push(Event::Gone { key: key.clone(), rv: self.next_rv() })
    }
}

/// Endings.
impl Scene {
    pub fn end(&mut self, ending: Ending) -> Judgement {
        judge(&self.push(Event::End { ending }).history)
    }

    /// Claims a standstill after the given rounds, and ends.
    pub fn finish_after(&mut self, rounds: u32, millis_each: u64) -> Judgement {
        self.rounds(rounds, millis_each).push(Event::Settled).end(Ending::Finished)
    }

    /// Ends after enough quiet to show any stall or hang.
    pub fn finish(&mut self) -> Judgement {
        self.finish_after(8, 1_500)
    }
}
