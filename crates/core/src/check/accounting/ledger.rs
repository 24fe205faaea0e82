//! Every write to an application's resources, with its cause.

use std::collections::{BTreeMap, HashMap};

use crate::check::containers::Containers;
use crate::history::Key;
use crate::reference::{Access, Initiator};
use crate::trace::{ApplicationHistory, Author, Operation, Seen, SyncResult, Trace, Write};

#[derive(Debug, Clone, Copy)]
pub enum Cause<'a> {
    Scenario,
    Kubernetes,
    Sync(&'a ApplicationHistory, &'a Operation, &'a SyncResult),
    /// A set updated an Application from its template, or Argo CD's controller normalized the Application's spec.
    Upkeep,
    /// An application that is being deleted takes its resources with it, and runs its deletion hooks.
    Deletion,
    Unknown,
}

#[derive(Debug)]
pub struct Entry<'a> {
    pub key: &'a Key,
    pub write: &'a Write,
    pub owners: Vec<&'a ApplicationHistory>,
    pub cause: Cause<'a>,
}

impl Entry<'_> {
    pub fn seen(&self) -> Seen {
        Seen { rv: self.write.rv, at: self.write.made_by }
    }
}

#[derive(Debug)]
pub struct Ledger<'a> {
    pub trace: &'a Trace,
    /// Grouped by object, and in order of writing within each group.
    pub entries: Vec<Entry<'a>>,
}

impl<'a> Ledger<'a> {
    pub fn new(trace: &'a Trace) -> Self {
        let (mut owners, mut syncs) = (BTreeMap::<Key, Vec<&ApplicationHistory>>::new(), HashMap::new());
        for app in trace.applications.values() {
            for key in &app.keys {
                let is_namespaced = trace.objects.life(&key.without_namespace()).is_none();
                owners
                    .entry(if is_namespaced { key.clone() } else { key.without_namespace() })
                    .or_default()
                    .push(app);
            }
            for operation in &app.operations {
                let applied_writes = operation.applied_writes(&trace.objects).into_iter();
                syncs.extend(
                    applied_writes
                        .map(|applied| (applied.write.at, Cause::Sync(app, operation, applied.sync_result))),
                );
            }
        }
        let causes = Causes::new(trace);
        let mut entries = Vec::new();
        for (key, life) in trace.objects.lives() {
            let is_hook = life.writes.iter().any(|write| write.marks.hook.is_some());
            let owners = owners
                .remove(key)
                .or_else(|| is_hook.then(|| trace.owners(key).collect()))
                .unwrap_or_default();
            for write in life.writes.iter().filter(|_| !owners.is_empty()) {
                let cause = syncs.get(&write.at).copied().unwrap_or_else(|| causes.of(key, write, &owners));
                entries.push(Entry { key, write, owners: owners.clone(), cause });
            }
        }
        Self { trace, entries }
    }

    /// Reports the first write that has no cause. A write in a shut window is skipped: it violates `window` instead.
    pub fn unplaced(&self) -> Option<String> {
        let trace = self.trace;
        let is_forbidden = |entry: &Entry| {
            let is_shut = |owner: &&ApplicationHistory| {
                trace.access_then(owner, Initiator::Automated, entry.seen()) == Access::Shut
            };
            !entry.write.deletes && entry.owners.iter().any(is_shut)
        };
        // A run whose syncs loop ends in mid-sync, so a hook's write may be recorded without the sync that made it.
        let is_cut_off = |entry: &Entry| {
            entry.write.marks.hook.is_some()
                && trace.rounds.last().is_some_and(|(began, _)| entry.write.at > *began)
                && entry.owners.iter().any(|owner| owner.view.rv < entry.write.rv && owner.is_looping())
        };
        let unplaced = self.entries.iter().filter(|entry| matches!(entry.cause, Cause::Unknown));
        let entry = unplaced
            .filter(|entry| !is_forbidden(entry) && !is_cut_off(entry))
            .min_by_key(|entry| entry.write.rv)?;
        Some(format!(
            "{} of {} was {} at line {}{}, and no sync, step of the scenario \
             or Kubernetes controller accounts for that",
            entry.key,
            trace.name_of(entry.owners.first()?),
            if entry.write.deletes { "deleted" } else { "written" },
            entry.write.at.line,
            entry.write.manager.as_ref().map(|name| format!(" by {name}")).unwrap_or_default(),
        ))
    }
}

/// Finds the cause of a write that no sync has listed.
struct Causes<'a> {
    trace: &'a Trace,
    /// The resource version of the first Application event. Earlier writes may be the scenario's setup.
    first_rv: u64,
    containers: Containers<'a>,
}

impl<'a> Causes<'a> {
    fn new(trace: &'a Trace) -> Self {
        let firsts = trace.applications.values().filter_map(|app| app.settings.first());
        Self {
            trace,
            first_rv: firsts.map(|settings| settings.view.rv).min().unwrap_or(0),
            containers: Containers::of(trace),
        }
    }

    fn of(&self, key: &Key, write: &Write, owners: &[&'a ApplicationHistory]) -> Cause<'a> {
        let is_setup = write.rv < self.first_rv && key.name() == self.trace.header.id;
        let application = self.trace.applications.get(key.name()).filter(|_| key.is_argocd("Application"));
        match write.author {
            Author::Scenario => Cause::Scenario,
            Author::Kubernetes => Cause::Kubernetes,
            Author::Other if is_setup => Cause::Scenario,
            Author::Other if application.is_some_and(|app| is_upkeep(app, write)) => Cause::Upkeep,
            Author::Other if owners.iter().any(|owner| is_part_of_deletion(owner, write)) => Cause::Deletion,
            Author::Other if write.has_expired || write.deletes && self.containers.have_lost(key, write) => {
                Cause::Kubernetes
            }
            Author::Other if let Some(sync) = unlisted_hook(owners, write) => sync,
            Author::Other if self.trace.is_editing_by_command(write.made_by) => Cause::Scenario,
            Author::Other => Cause::Unknown,
        }
    }
}

/// Whether a write to an Application is routine: a set owns it, or the write changes no source or setting, as when
/// Argo CD drops empty fields.
fn is_upkeep(application: &ApplicationHistory, write: &Write) -> bool {
    let mut views = application
        .settings
        .iter()
        .map(|settings| &settings.view)
        .chain(application.generations.specs.iter().map(|spec| &spec.view));
    views.clone().any(|view| view.set.is_some()) || !write.deletes && views.all(|view| view.rv != write.rv)
}

fn is_part_of_deletion(owner: &ApplicationHistory, write: &Write) -> bool {
    owner.deletions.iter().any(|(from, until)| (*from..*until).contains(&write.rv))
        && (write.deletes || write.marks.is_deletion_hook())
}

/// A sync that is cut short may never list a hook that it has made.
fn unlisted_hook<'a>(owners: &[&'a ApplicationHistory], write: &Write) -> Option<Cause<'a>> {
    write.marks.hook.as_ref()?;
    owners.iter().find_map(|owner| {
        let operation = owner
            .operations
            .iter()
            .find(|operation| (operation.rv..operation.remainder.rv).contains(&write.rv))?;
        Some(Cause::Sync(owner, operation, &operation.remainder))
    })
}
