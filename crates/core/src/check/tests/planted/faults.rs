//! Faults to plant in a history that passes. Each gives `None` if the history has no place for it.

use rand::RngExt;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use serde_json::json;

use super::{Records, forge, records_of, rv_of};
use crate::check::accounting::integrity::watch_of;
use crate::check::rollout_syncs::RolloutSyncs;
use crate::history::{
    Application, Event, History, Key, Manifest, Marks, Object, Purpose, Record, Request, Resource,
    ResultCode, SyncStatus, Want, Window,
};
use crate::trace::{Author, Origin, Trace, Write};

type Plant = fn(&Subject, &mut StdRng) -> Option<Records>;

/// Each with its name, and what the checker should mostly say of it.
pub const FAULTS: [(&str, &[&str], Plant); 21] = [
    ("drop a line", &["out of sequence"], drop_line),
    ("repeat a line", &["out of sequence"], repeat_line),
    ("swap two lines", &["out of sequence"], swap_lines),
    ("blank a resource version", &["cannot be compared"], blank_version),
    ("give one kind a counter of its own", &["cannot be compared"], split_counters),
    ("move a later step's write earlier", &["accounts for that", "Order"], move_write),
    ("make an earlier step slow", &["Order"], slow_earlier_step),
    ("add a write", &["accounts for that", "Window"], add_write),
    ("hide a resource's writes", &["no write to it"], hide_writes),
    ("shut a window on the syncs", &["Window"], shut_window),
    ("close every step", &["MaxUpdate"], close_steps),
    ("rename the user", &["the sync of", "Order"], |history, random| {
        pose_as(history, random, "someone", false)
    }),
    ("pose as auto-sync", &["Unasked"], |history, random| pose_as(history, random, "", true)),
    ("hide a commit's effect", &["changes nothing"], hide_effect),
    ("protect what was pruned", &["Prune"], protect_pruned),
    ("let another application declare what was deleted", &["Collateral"], declare_deleted),
    ("miss an expectation", &["Expect"], miss_expectation),
    ("put the first commit back", &["Backwards"], go_back),
    ("add a hook that never runs", &["Hooks"], add_hook),
    ("sync an application at rest", &["Unasked"], sync_at_rest),
    ("make a claim flip", &["Loop"], flip_claim),
];

/// A history, and the places in it that faults need. Places are indexes of records.
pub struct Subject<'a> {
    pub history: &'a History,
    /// What the rollout applied: the write, the application, and the event in which an earlier step was done with it.
    applies: Vec<(usize, String, Option<usize>)>,
    /// The resources that were OutOfSync and then written, apart from workloads.
    resources: Vec<Key>,
    /// A live resource, at a moment when no sync, deletion or step could account for a write to it.
    idle: Vec<(usize, Object)>,
    /// The applications whose rollout updated an object for a second commit.
    updates: Vec<String>,
    pruned: Vec<Key>,
    /// Each resource that went with a prune or a deletion, and an application that outlived it.
    deleted: Vec<(Key, String)>,
}

impl<'a> Subject<'a> {
    pub fn new(history: &'a History) -> Self {
        let (mut trace, mut idle) = (Trace::new(history.header.clone()), Vec::new());
        for (index, (line, record)) in history.records.iter().enumerate() {
            trace.push(*line, record);
            if record.event == Event::Settled {
                let resting =
                    trace.live_applications().filter(|app| app.pending().is_none() && !app.view.deleting);
                let keys = resting.flat_map(|app| &app.view.resources).map(|resource| &resource.key);
                let live =
                    keys.filter(|key| key.group() != "argoproj.io").filter_map(|key| trace.objects.live(key));
                idle.extend(live.map(|object| (index + 1, object.clone())));
            }
        }
        let rollout_syncs = RolloutSyncs::new(&trace);
        let (applies, resources, updates, pruned) = Default::default();
        let mut subject =
            Self { history, applies, resources, idle, updates, pruned, deleted: deleted(&trace) };
        for (app, apply) in
            rollout_syncs.applies.iter().filter(|(_, apply)| apply.operation.origin == Origin::Rollout)
        {
            let (applied, place) = (apply.applied, rollout_syncs.place(app, apply.operation).unwrap());
            let change = trace.change_of(app, applied.sync_result).unwrap();
            let earlier = place.plan.steps[..place.step.unwrap()].iter().flat_map(|step| &step.applications);
            let generations = earlier
                .map(|name| &trace.applications[name])
                .map(|app| (app, app.generations.generation_for(change)));
            let applying = generations.filter(|(app, generation)| {
                app.applies(&trace.objects)
                    .iter()
                    .any(|apply| apply.applied.sync_result.generation == *generation)
            });
            let done = applying.filter_map(|(app, generation)| app.done_with(generation)).max();
            subject.applies.push((
                applied.write.at.line - 2,
                app.view.name.clone(),
                done.map(|seen| seen.at.line - 2),
            ));
            let is_synced = app
                .view
                .resources
                .iter()
                .any(|resource| resource.key == *applied.key && resource.sync == SyncStatus::Synced);
            // Without a held workload's events, the checker would first object to the standstill.
            let is_workload = trace.objects.live(applied.key).is_some_and(|object| object.work.is_some());
            subject.resources.extend((is_synced && !is_workload).then(|| applied.key.clone()));
            let writes = trace.objects.writes_between(applied.key, 0, applied.write.rv + 1);
            if let [_, _] = writes
                && writes.iter().all(|write| {
                    !write.deletes && write.marks.hook.is_none() && write.author == Author::Other
                })
                && app.generations.specs.len() == 1
                && app.operations.iter().all(|operation| operation.origin == Origin::Rollout)
            {
                subject.updates.push(app.view.name.clone());
            }
        }
        for operation in trace.applications.values().flat_map(|app| &app.operations) {
            subject.pruned.extend(
                operation
                    .sync_results
                    .iter()
                    .flat_map(|result| result.keys_with(ResultCode::Pruned))
                    .cloned(),
            );
        }
        subject
    }

    /// Its records, with room for a resource version between any two.
    fn records(&self) -> Records {
        let mut records = records_of(self.history);
        records.iter_mut().filter_map(|record| rv_of(&mut record.event)).for_each(|rv| *rv *= 2);
        records
    }

    fn edited(&self, edit: impl FnMut(&mut Event)) -> Option<Records> {
        let mut records = records_of(self.history);
        records.iter_mut().map(|record| &mut record.event).for_each(edit);
        Some(records)
    }
}

fn deleted(trace: &Trace) -> Vec<(Key, String)> {
    let is_deletion =
        |write: &Write| write.deletes && write.author == Author::Other && write.marks.hook.is_none();
    let lives = trace.objects.lives().filter(|(key, life)| {
        life.writes.iter().any(is_deletion) && trace.owners(key).next().is_some() && !key.is_remote()
    });
    let pairs = lives.flat_map(|(key, _)| {
        let others = trace.live_applications().filter(|app| !app.keys.contains(key));
        others.map(|app| (key.clone(), app.view.name.clone()))
    });
    pairs.collect()
}

/// Inserts a write as the newest of all that came before it.
fn insert_write(records: &mut Records, at: usize, object: Object) {
    let newest = records[..at].iter_mut().filter_map(|record| rv_of(&mut record.event).copied()).max();
    let event = Event::Object(Object { rv: newest.unwrap_or(0) + 1, ..object });
    records.insert(at, Record { t: records[at - 1].t, n: None, event });
}

fn drop_line(subject: &Subject, random: &mut StdRng) -> Option<Records> {
    let mut records = subject.records();
    records.remove(random.random_range(0..records.len() - 1));
    Some(records)
}

fn repeat_line(subject: &Subject, random: &mut StdRng) -> Option<Records> {
    let mut records = subject.records();
    let record = records.choose(random)?.clone();
    records.insert(random.random_range(0..records.len()), record);
    Some(records)
}

/// Two lines of different watches may have arrived in either order.
fn swap_lines(subject: &Subject, random: &mut StdRng) -> Option<Records> {
    let mut records = subject.records();
    let [one, other] = [(); 2].map(|()| random.random_range(0..records.len()));
    let [first, second] = [one, other].map(|at| watch_of(&records[at].event, &subject.history.header));
    records.swap(one, other);
    (one != other && (first == second || first.is_none() || second.is_none())).then_some(records)
}

fn blank_version(subject: &Subject, random: &mut StdRng) -> Option<Records> {
    let mut records = subject.records();
    let at = random.random_range(0..records.len());
    *rv_of(&mut records[at].event)? = 0;
    Some(records)
}

/// It shows only if the run goes on after a barrier, as one does that applies a second commit.
fn split_counters(subject: &Subject, random: &mut StdRng) -> Option<Records> {
    subject.updates.choose(random)?;
    subject.edited(|event| {
        if !matches!(watch_of(event, &subject.history.header), Some([group, ..]) if group == "argoproj.io") {
            rv_of(event).into_iter().for_each(|rv| *rv += 1 << 40);
        }
    })
}

fn move_write(subject: &Subject, random: &mut StdRng) -> Option<Records> {
    let ((write, _, done), mut records) = (subject.applies.choose(random)?, subject.records());
    let Event::Object(object) = records.remove(*write).event else { return None };
    let is_earlier_write =
        |record: &Record| matches!(&record.event, Event::Object(other) if other.key == object.key);
    // Before the sync of the earlier step had ended, and after the object's last write.
    let at = (*done)?
        .checked_sub(1)
        .filter(|at| at < write && !records[*at..*write].iter().any(is_earlier_write))?;
    insert_write(&mut records, at, object);
    Some(forge(records))
}

fn slow_earlier_step(subject: &Subject, random: &mut StdRng) -> Option<Records> {
    let ((write, _, done), mut records) = (subject.applies.choose(random)?, subject.records());
    let Event::Application(slow) = records[(*done)?].event.clone() else { return None };
    let written = *rv_of(&mut records[*write].event)?;
    for record in &mut records[(*done)?..] {
        if let Event::Application(view) = &mut record.event
            && view.name == slow.name
            && view.rv < written
        {
            view.health = "Progressing".into();
        }
    }
    Some(records)
}

/// In a history with a window, that is often a write while it is shut.
fn add_write(subject: &Subject, random: &mut StdRng) -> Option<Records> {
    let ((at, object), mut records) = (subject.idle.choose(random)?, subject.records());
    insert_write(&mut records, *at, Object { digest: "planted".into(), manager: None, ..object.clone() });
    Some(forge(records))
}

fn hide_writes(subject: &Subject, random: &mut StdRng) -> Option<Records> {
    let (key, mut records) = (subject.resources.choose(random)?, subject.records());
    records.retain(|record| match &record.event {
        Event::Object(Object { key: written, .. }) | Event::Gone { key: written, .. } => written != key,
        _ => true,
    });
    Some(forge(records))
}

fn shut_window(subject: &Subject, random: &mut StdRng) -> Option<Records> {
    subject.applies.choose(random)?;
    let (kind, schedule, duration) = ("deny".into(), "* * * * *".into(), "1h".into());
    let window = Window { kind, schedule, duration, applications: vec!["*".into()], ..Window::default() };
    subject.edited(|event| {
        if let Event::Project(project) = event {
            project.windows.push(window.clone());
        }
    })
}

fn close_steps(subject: &Subject, random: &mut StdRng) -> Option<Records> {
    subject.applies.choose(random)?;
    subject.edited(|event| {
        if let Event::Set(set) = event {
            set.strategy.steps.iter_mut().for_each(|step| step.max_update = Some("0".into()));
        }
    })
}

fn pose_as(subject: &Subject, random: &mut StdRng, username: &str, automated: bool) -> Option<Records> {
    let (_, name, _) = subject.applies.choose(random)?;
    subject.edited(|event| {
        if let Event::Application(view) = event
            && view.name == *name
            && let Some(request) = &mut view.operation
        {
            *request = Request { username: username.into(), automated, ..request.clone() };
        }
    })
}

fn hide_effect(subject: &Subject, random: &mut StdRng) -> Option<Records> {
    let name = subject.updates.choose(random)?;
    subject.edited(|event| match event {
        Event::Rendered(rendering) if rendering.application == *name => rendering.digest = "unchanged".into(),
        _ => {}
    })
}

fn protect_pruned(subject: &Subject, random: &mut StdRng) -> Option<Records> {
    let key = subject.pruned.choose(random)?;
    subject.edited(|event| match event {
        Event::Object(object) if object.key == *key => object.marks.options = vec!["Prune=false".into()],
        _ => {}
    })
}

fn declare_deleted(subject: &Subject, random: &mut StdRng) -> Option<Records> {
    let (key, other) = subject.deleted.choose(random)?;
    let [kind, namespace, name] = [key.kind(), key.namespace(), key.name()].map(str::to_owned);
    let manifest = Manifest { kind, namespace, name, ..Manifest::default() };
    subject.edited(|event| match event {
        Event::Rendered(rendering) if rendering.application == *other => {
            rendering.objects.push(manifest.clone())
        }
        Event::Application(view) if view.name == *other => {
            view.resources.push(Resource { key: key.clone(), ..Resource::default() })
        }
        _ => {}
    })
}

fn miss_expectation(subject: &Subject, random: &mut StdRng) -> Option<Records> {
    let mut records = subject.records();
    let at = random.random_range(0..records.len());
    let Event::Expect { want, .. } = &mut records[at].event else { return None };
    *want = Want::Is(json!("something else"));
    Some(records)
}

/// The application's last view, and the index of the run's last `Settled`, if all was at rest there.
fn at_rest(records: &Records, name: &str) -> Option<(Application, usize)> {
    let at = records.iter().rposition(|record| record.event == Event::Settled)?;
    let view = records[..at].iter().rev().find_map(|record| match &record.event {
        Event::Application(view) if view.name == name => Some((**view).clone()),
        _ => None,
    })?;
    (view.operation.is_none() && view.sync == SyncStatus::Synced && !view.deleting).then_some((view, at))
}

/// Inserts a rollout's sync after the last `Settled`. With `commit`, the sync reports that and writes an object.
fn append_sync(subject: &Subject, name: &str, commit: Option<String>) -> Option<Records> {
    let mut records = subject.records();
    let (mut view, at) = at_rest(&records, name)?;
    let rv = records.iter_mut().filter_map(|record| rv_of(&mut record.event).copied()).max()?;
    let request = Request { username: "applicationset-controller".into(), ..Request::default() };
    let mut events = vec![Event::Application(Box::new(Application {
        rv: rv + 1,
        operation: Some(request),
        ..view.clone()
    }))];
    let state = view.state.as_mut()?;
    if let Some(commit) = commit {
        let key = state.results.first()?.key.clone();
        events.push(Event::Object(Object { key, rv: rv + 2, digest: "planted".into(), ..Object::default() }));
        state.revision.commits.fill(commit);
    }
    state.message = "planted".into();
    events.push(Event::Application(Box::new(Application { rv: rv + 3, ..view })));
    let t = records[at].t;
    records.splice(at + 1..at + 1, events.into_iter().map(|event| Record { t, n: None, event }));
    Some(forge(records))
}

fn go_back(subject: &Subject, random: &mut StdRng) -> Option<Records> {
    let first = subject.history.records.iter().find_map(|(_, record)| match &record.event {
        Event::Commit { sha, .. } => Some(sha.clone()),
        _ => None,
    });
    append_sync(subject, subject.updates.choose(random)?, first)
}

fn sync_at_rest(subject: &Subject, random: &mut StdRng) -> Option<Records> {
    append_sync(subject, subject.updates.choose(random)?, None)
}

fn add_hook(subject: &Subject, random: &mut StdRng) -> Option<Records> {
    let name = subject.updates.choose(random)?;
    let marks = Marks { hook: Some("PreSync".into()), ..Marks::default() };
    let hook = Manifest { kind: "Job".into(), name: "planted".into(), marks, ..Manifest::default() };
    subject.edited(|event| match event {
        Event::Rendered(rendering) if rendering.application == *name => rendering.objects.push(hook.clone()),
        _ => {}
    })
}

/// Adds rounds before the last `Settled`, in each of which the set takes its word back and gives it again.
fn flip_claim(subject: &Subject, random: &mut StdRng) -> Option<Records> {
    let (name, mut records) = (subject.updates.choose(random)?, subject.records());
    let (_, at) = at_rest(&records, name)?;
    let claim = |status: &str| Event::Claim { application: name.clone(), status: Some(status.into()) };
    let round = [
        Event::BarrierBegan { purpose: Purpose::Nudge },
        claim("Waiting"),
        claim("Healthy"),
        Event::BarrierEnded,
    ];
    let (events, start) = (round.iter().cycle().take(40).cloned(), records[at].t);
    records[at..].iter_mut().for_each(|record| record.t += 20_000);
    records.splice(
        at..at,
        events.zip(0..).map(|(event, index)| Record { t: start + 400 * index, n: None, event }),
    );
    Some(forge(records))
}
