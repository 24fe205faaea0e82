//! The live objects, every write to them, and what the scenario decided for their pods.

use std::collections::{BTreeMap, HashMap};

use super::Moment;
use crate::history::{Fate, Key, Marks, Object, SCENARIO_MANAGER, Verb, Work, covers};

/// The field managers of Kubernetes' own controllers.
const KUBERNETES_MANAGERS: [&str; 5] = [
    "kube-controller-manager",
    "kube-scheduler",
    "kube-apiserver",
    "kubelet",
    "clusterrole-aggregation-controller",
];

/// Who made a write, as far as the write itself shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Author {
    Scenario,
    Kubernetes,
    Other,
}

#[derive(Debug, Clone)]
pub struct Write {
    pub at: Moment,
    /// The first line with this resource version or a later one. A watch can be late, so compare this, and not `at`,
    /// with what the harness did.
    pub made_by: Moment,
    pub rv: u64,
    /// Whether this write starts the object's deletion.
    pub deletes: bool,
    /// It deletes a finished Job that has a time to live, as Kubernetes would by itself.
    pub has_expired: bool,
    pub author: Author,
    pub manager: Option<String>,
    pub marks: Marks,
    pub digest: String,
}

#[derive(Debug, Default)]
pub struct Life {
    pub now: Option<Object>,
    /// When it was last heard of.
    pub seen: Moment,
    pub writes: Vec<Write>,
    /// The resource versions at which it vanished.
    pub gone: Vec<u64>,
    /// The state of its work at each resource version that was recorded.
    work: Vec<(u64, Work)>,
}

impl Life {
    /// The first resource version, from `rv` on, at which the workload was ready. `rv` itself for any other object.
    pub fn ready_from(&self, rv: u64) -> Option<u64> {
        let mut since = self.work[self.work.partition_point(|(seen_rv, _)| *seen_rv < rv)..].iter();
        if self.work.is_empty() {
            Some(rv)
        } else {
            since.find(|(_, work)| *work == Work::Ready).map(|(seen_rv, _)| *seen_rv)
        }
    }

    /// Whether the workload was running at `rv`, after it had been suspended.
    pub fn is_resumed_at(&self, rv: u64) -> bool {
        let mut states =
            self.work.iter().rev().filter(|(seen_rv, _)| *seen_rv < rv).map(|(_, work)| *work).peekable();
        states.peek() == Some(&Work::Pending)
            && states.find(|work| *work != Work::Pending) == Some(Work::Suspended)
    }

    /// Whether the object was there, and not being deleted, at `rv`.
    pub fn existed_at(&self, rv: u64) -> bool {
        self.writes.iter().rfind(|write| write.rv < rv).is_some_and(|write| !write.deletes)
    }
}

#[derive(Debug, Default)]
pub struct Objects {
    lives: BTreeMap<Key, Life>,
    /// The objects that the current step edits, each with the newest resource version seen before the edit.
    edited: HashMap<Key, (Verb, u64)>,
    /// Every edit of the scenario's.
    pub edits: Vec<(Moment, Key, Verb)>,
    /// Each resource version that was the newest when it was recorded.
    versions: Vec<(u64, Moment)>,
    served: HashMap<(String, String), bool>,
    fates: Vec<(String, Fate)>,
}

impl Objects {
    pub fn begin_step(&mut self) {
        self.edited.clear();
    }

    pub fn edit(&mut self, key: &Key, verb: Verb, at: Moment) {
        self.edits.push((at, key.clone(), verb));
        self.edited.insert(key.clone(), (verb, self.newest_rv()));
    }

    fn newest_rv(&self) -> u64 {
        self.versions.last().map_or(0, |(rv, _)| *rv)
    }

    pub fn note_version(&mut self, rv: u64, at: Moment) {
        if rv > self.newest_rv() {
            self.versions.push((rv, at));
        }
    }

    pub fn decide(&mut self, target: &str, fate: Fate) {
        self.fates.push((target.to_owned(), fate));
    }

    pub fn serve(&mut self, group: &str, kind: &str, served: bool) {
        self.served.insert((group.to_owned(), kind.to_owned()), served);
    }

    pub fn observe(&mut self, object: &Object, at: Moment) {
        let life = self.lives.entry(object.key.clone()).or_default();
        life.seen = at;
        life.work.extend(object.work.map(|work| (object.rv, work)));
        let before = life.now.replace(object.clone());
        if before.is_none_or(|before| !before.deleting && (object.deleting || before.digest != object.digest))
        {
            self.write(object, at);
        }
        self.note_version(object.rv, at);
    }

    pub fn remove(&mut self, key: &Key, rv: u64, at: Moment) {
        let Some(life) = self.lives.get_mut(key) else { return };
        life.gone.push(rv);
        life.seen = at;
        if let Some(last) = life.now.take().filter(|last| !last.deleting) {
            self.write(&Object { rv, deleting: true, ..last }, at);
        }
        self.note_version(rv, at);
    }

    fn write(&mut self, object: &Object, at: Moment) {
        let (key, rv, deletes) = (&object.key, object.rv, object.deleting);
        // A deletion leaves no trace in `managedFields`.
        let manager = object.manager.clone().filter(|_| !deletes);
        let is_edited = self
            .edited
            .get(key)
            .is_some_and(|(verb, before)| rv > *before && deletes == (*verb == Verb::Delete));
        let has_expired = deletes && object.expires && object.work != Some(Work::Pending);
        let author = match manager.as_deref() {
            Some(SCENARIO_MANAGER) if is_edited => Author::Scenario,
            // If no field manager is known, only the first write after the edit counts as the scenario's.
            None if is_edited && self.edited.remove(key).is_some() => Author::Scenario,
            Some(name) if KUBERNETES_MANAGERS.contains(&name) => Author::Kubernetes,
            _ => Author::Other,
        };
        let overtaker = self.versions.get(self.versions.partition_point(|(seen_rv, _)| *seen_rv < rv));
        if let Some(life) = self.lives.get_mut(key) {
            life.writes.push(Write {
                at,
                made_by: overtaker.map_or(at, |(_, at)| *at),
                rv,
                deletes,
                has_expired,
                author,
                manager,
                marks: object.marks.clone(),
                digest: object.digest.clone(),
            });
        }
    }

    pub fn lives(&self) -> impl Iterator<Item = (&Key, &Life)> {
        self.lives.iter()
    }

    pub fn all_live(&self) -> impl Iterator<Item = &Object> {
        self.lives.values().filter_map(|life| life.now.as_ref())
    }

    /// Also tries the key without its namespace, since sync results give one even to cluster-scoped objects.
    pub fn life(&self, key: &Key) -> Option<&Life> {
        self.lives.get(key).or_else(|| self.lives.get(&key.without_namespace()))
    }

    pub fn live(&self, key: &Key) -> Option<&Object> {
        self.life(key)?.now.as_ref()
    }

    pub fn writes(&self, key: &Key) -> &[Write] {
        self.life(key).map_or(&[], |life| &life.writes)
    }

    /// The writes whose resource versions lie strictly between the two.
    pub fn writes_between(&self, key: &Key, after: u64, before: u64) -> &[Write] {
        let writes = self.writes(key);
        let since = &writes[writes.partition_point(|write| write.rv <= after)..];
        &since[..since.partition_point(|write| write.rv < before)]
    }

    pub fn lacks_kind_of(&self, key: &Key) -> bool {
        self.served.get(&(key.api().to_owned(), key.kind().to_owned())) == Some(&false)
    }

    /// What the scenario last decided for it, if anything.
    pub fn fate(&self, key: &Key) -> Option<Fate> {
        self.fates.iter().rev().find(|(target, _)| covers(target, key.name())).map(|(_, fate)| *fate)
    }

    /// Whether the scenario keeps this workload from finishing.
    pub fn is_held(&self, object: &Object) -> bool {
        // These have no deadline to pass, so failing one only keeps it from becoming ready.
        let cannot_fail = matches!(object.key.kind(), "StatefulSet" | "DaemonSet" | "Service" | "Ingress");
        object.work == Some(Work::Pending)
            && self
                .fate(&object.key)
                .is_some_and(|fate| fate == Fate::Hold || fate == Fate::Fail && cannot_fail)
    }

    /// Whether this workload is about to become ready or to fail by itself.
    pub fn is_working(&self, object: &Object) -> bool {
        matches!(object.work, Some(Work::Pending | Work::Expiring))
            && !object.deleting
            && !self.is_held(object)
    }
}
