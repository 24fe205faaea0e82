//! The live objects in a dump that are not Argo CD's own: applications' resources, and their pods and events.

use std::collections::{BTreeSet, HashMap};

use jiff::Timestamp;
use rollcheck_argocd::quote::Withheld;
use rollcheck_argocd::{AnyObject, Finalizer, Metadata, text};
use serde_json::Value;

use super::{Ailment, Trouble, trouble};
use crate::history::{Key, Marks};

#[derive(Debug)]
pub struct LiveObject {
    pub key: Key,
    pub marks: Marks,
    pub finalizers: Vec<String>,
    pub created: Timestamp,
    pub deleted: Option<Timestamp>,
    pub has_status: bool,
    /// The application that has marked it as its own.
    pub(super) tracked_by: Option<String>,
    /// What its own status shows.
    trouble: Option<Trouble>,
    /// The volume claims of a pod.
    claims: Vec<String>,
}

/// An object's kind, namespace and name. Events and owners do not all give a group.
type Name = [String; 3];

#[derive(Debug, Default)]
pub struct Resources {
    /// They were read from the cluster that Argo CD runs on.
    pub(super) are_from_its_cluster: bool,
    objects: HashMap<Name, LiveObject>,
    /// The pods of each workload.
    pods: HashMap<Name, BTreeSet<Name>>,
    /// The latest warning about each object: its time, its reason and its message.
    warnings: HashMap<Name, (String, String, String)>,
}

fn name(kind: &str, namespace: &str, name: &str) -> Name {
    [kind, namespace, name].map(str::to_owned)
}

impl Resources {
    /// For objects that will be read from the cluster that Argo CD runs on.
    pub fn of_its_cluster() -> Self {
        Self { are_from_its_cluster: true, ..Self::default() }
    }

    pub(super) fn add(&mut self, object: AnyObject, raw: &Value, withheld: &mut Withheld) {
        if object.kind == "Event" {
            return self.add_event(raw, withheld);
        }
        let key = Key::new(object.group(), &object.kind, &object.metadata.namespace, &object.metadata.name);
        let (metadata, own_name) = (object.metadata, name(key.kind(), key.namespace(), key.name()));
        if let Some(workload) = workload_of(&metadata).filter(|_| key.kind() == "Pod") {
            self.pods.entry(workload).or_default().insert(own_name.clone());
        }
        let volumes = raw["spec"]["volumes"].as_array().into_iter().flatten();
        let claims = volumes.filter_map(|volume| volume["persistentVolumeClaim"]["claimName"].as_str());
        let trouble = trouble::of(&key, raw);
        let live = LiveObject {
            marks: metadata.marks(),
            tracked_by: metadata.tracked_by().map(str::to_owned),
            created: metadata.creation_timestamp.unwrap_or_default(),
            deleted: metadata.deletion_timestamp,
            finalizers: metadata.finalizers,
            has_status: raw["status"].as_object().is_some_and(|status| !status.is_empty()),
            trouble: trouble.map(|trouble| Trouble { message: withheld.brief(&trouble.message), ..trouble }),
            claims: claims.map(str::to_owned).collect(),
            key,
        };
        self.objects.insert(own_name, live);
    }

    fn add_event(&mut self, raw: &Value, withheld: &mut Withheld) {
        let word = |values: &[&Value]| values.iter().find(|value| value.is_string()).map(|value| text(value));
        let about = if raw["regarding"].is_object() { &raw["regarding"] } else { &raw["involvedObject"] };
        let about = ["kind", "namespace", "name"].map(|field| word(&[&about[field]]).unwrap_or_default());
        let at = word(&[&raw["lastTimestamp"], &raw["eventTime"]]).unwrap_or_default();
        if raw["type"] == "Warning" && self.warnings.get(&about).is_none_or(|(before, ..)| *before <= at) {
            let message = withheld.brief(&word(&[&raw["message"], &raw["note"]]).unwrap_or_default());
            self.warnings.insert(about, (at, text(&raw["reason"]), message));
        }
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.objects.extend(other.objects);
        self.warnings.extend(other.warnings);
        other
            .pods
            .into_iter()
            .for_each(|(workload, pods)| self.pods.entry(workload).or_default().extend(pods));
    }

    /// A sync's result names a namespace even for a kind that has none.
    pub fn get(&self, key: &Key) -> Option<&LiveObject> {
        let within = |namespace: &str| self.objects.get(&name(key.kind(), namespace, key.name()));
        within(key.namespace()).or_else(|| within(""))
    }

    fn pods_of(&self, key: &Key) -> impl Iterator<Item = &LiveObject> {
        let pods = self.pods.get(&name(key.kind(), key.namespace(), key.name())).into_iter().flatten();
        pods.filter_map(|pod| self.objects.get(pod))
    }

    /// What a foreign finalizer keeps from going: the resource, one of its pods, or something in it if it is a namespace.
    pub fn holder_of(&self, key: &Key) -> Option<&LiveObject> {
        let contents = (key.kind() == "Namespace").then(|| self.objects.values()).into_iter().flatten();
        let contents = contents.filter(|object| object.key.namespace() == key.name());
        let is_held = |object: &&LiveObject| {
            object.deleted.is_some() && Finalizer::Foreign.is_among(&object.finalizers)
        };
        let within = self.pods_of(key).chain(contents).filter(is_held).min_by_key(|object| &object.key);
        within.or(self.get(key).filter(is_held))
    }

    /// Whether a pod in the dump uses this volume claim.
    pub fn is_mounted(&self, claim: &Key) -> bool {
        let mut neighbours =
            self.objects.values().filter(|object| object.key.namespace() == claim.namespace());
        neighbours.any(|pod| pod.claims.iter().any(|name| name == claim.name()))
    }

    /// The most telling thing that is wrong with a resource, its pods or their claims, and the object that has it.
    pub fn trouble_of(&self, key: &Key) -> Option<(&LiveObject, Trouble)> {
        let own = self.get(key);
        // A workload that is well may still have failed pods from before.
        if own.is_some_and(|object| object.trouble.is_none()) {
            return None;
        }
        let objects = Vec::from_iter(own.into_iter().chain(self.pods_of(key)));
        let claims = objects.iter().flat_map(|pod| &pod.claims);
        let claims = claims
            .filter_map(|claim| self.objects.get(&name("PersistentVolumeClaim", key.namespace(), claim)));
        let troubled = objects.iter().copied().chain(claims).filter(|object| object.deleted.is_none());
        let troubles = troubled.filter_map(|object| Some((object, self.with_warning(object)?)));
        // These replace a pod that has failed, as by an eviction, and leave it lying.
        let is_replaced = |trouble: &Trouble| {
            trouble.ailment == Ailment::Failed && (key.group() == "apps" || key.kind() == "Rollout")
        };
        troubles.filter(|(_, trouble)| !is_replaced(trouble)).min_by_key(|(_, trouble)| trouble.ailment)
    }

    /// An event can say what a status does not.
    fn with_warning(&self, object: &LiveObject) -> Option<Trouble> {
        let (trouble, key) = (object.trouble.clone()?, &object.key);
        let Some((_, reason, message)) = self.warnings.get(&name(key.kind(), key.namespace(), key.name()))
        else {
            return Some(trouble);
        };
        let ailment = match (trouble.ailment, reason.as_str()) {
            (Ailment::Unfinished, "FailedCreate") => Ailment::PodsRefused,
            (Ailment::NotStarted, "FailedMount" | "FailedAttachVolume") => Ailment::VolumeNotMounted,
            (ailment, _) if trouble.message.is_empty() => ailment,
            _ => return Some(trouble),
        };
        Some(Trouble { ailment, message: message.clone(), ..trouble })
    }
}

/// A Deployment's or a Rollout's pod is owned through a ReplicaSet, whose name ends in the hash of the pod's template.
fn workload_of(pod: &Metadata) -> Option<Name> {
    let owner = pod.owner_references.first()?;
    let through = [("Deployment", "pod-template-hash"), ("Rollout", "rollouts-pod-template-hash")];
    let workload = through.into_iter().find_map(|(kind, label)| {
        let stem = owner.name.strip_suffix(pod.labels.get(label)?.as_str())?.strip_suffix('-')?;
        Some(name(kind, &pod.namespace, stem))
    });
    workload.or_else(|| Some(name(&owner.kind, &pod.namespace, &owner.name)))
}
