//! Objects that more than one application declares or needs.

use std::collections::{BTreeSet, HashMap};

use indexmap::{IndexMap, IndexSet};
use rollcheck_argocd::Declared;
use serde_json::Value;

use crate::dry_run::locate;
use crate::identity::{Key, Scopes};
use crate::repository::Snapshot;
use crate::{Code, Finding, Member, Plan, SetPlan, listed};

/// The fields of a pod that name an object of each kind, themselves or in their `name`.
const REFERENCES: [(&str, &str); 4] = [
    ("ConfigMap", "configMap configMapRef configMapKeyRef"),
    ("Secret", "secretName secretRef secretKeyRef"),
    ("PersistentVolumeClaim", "claimName"),
    ("ServiceAccount", "serviceAccountName"),
];

pub fn shared(plan: &Plan, snapshots: &[Snapshot]) -> Vec<Finding> {
    let (scopes, mut declarers) =
        (Scopes::of(plan), IndexMap::<Key, Vec<(&SetPlan, &Member, &Declared)>>::new());
    let mut homes = HashMap::<&str, BTreeSet<&str>>::new();
    for (set, member) in plan.in_order() {
        homes.entry(&set.manifest.home).or_default().insert(&member.view.name);
        let objects = member.contents.objects().iter().filter(|_| member.reads.elsewhere.is_none());
        for object in objects.filter(|object| object.marks.hook.is_none()) {
            declarers.entry(scopes.key(member, object)).or_default().push((set, member, object));
        }
    }
    // Two trees with an application of one name are meant for two Argo CDs.
    let is_apart = |one: &SetPlan, other: &SetPlan| {
        let [one, other] = [one, other].map(|set| &*set.manifest.home);
        one != other && !homes[one].is_disjoint(&homes[other])
    };
    let mut groups = IndexMap::<Vec<&str>, Vec<(&SetPlan, &Member, &Declared)>>::new();
    for all in declarers.values() {
        let mut together = all.iter().filter(|(set, ..)| !is_apart(all[0].0, set));
        let names = IndexSet::<&str>::from_iter(together.clone().map(|(_, member, _)| &*member.view.name));
        if names.len() > 1 {
            groups.entry(names.into_iter().collect()).or_default().extend(together.next_back());
        }
    }
    let findings = groups.into_iter().filter_map(|(mut names, all)| {
        names.sort_unstable();
        let (set, member, object) = all.first()?;
        let titles = listed(all.iter().map(|(.., object)| object.title()));
        let message = format!("{} each declare {titles}, and will take it from each other", listed(names));
        let place =
            locate(member, object, "metadata.name", snapshots).unwrap_or_else(|| set.place_of(member));
        Some(place.finding(
            Code::SharedObject,
            message,
            "let one application declare it, or give each its own name or namespace",
        ))
    });
    findings.collect()
}

/// Whether the application declares this object, has objects within it or of its kind, or has a pod that names it.
pub fn needed_by(member: &Member, key: &Key, object: &Declared, scopes: &Scopes) -> bool {
    let is_namespace = key.kind == ("", "Namespace");
    let fields = REFERENCES.iter().find(|(kind, _)| key.kind == ("", *kind)).map(|(_, fields)| *fields);
    let needs = |own: &Declared| {
        let own_key = scopes.key(member, own);
        own_key == *key
            || is_namespace && own_key.namespace == key.name
            || object.defines().is_some_and(|(kind, _)| kind == own_key.kind)
            || own_key.namespace == key.namespace
                && fields.is_some_and(|fields| names(&own.json, fields, key.name))
    };
    member.cluster() == key.cluster
        && (member.contents.objects().iter().any(needs)
            || is_namespace && !member.contents.is_rendered() && member.view.namespace == key.name)
}

fn names(value: &Value, fields: &str, name: &str) -> bool {
    match value {
        Value::Array(items) => items.iter().any(|item| names(item, fields, name)),
        Value::Object(all) => all.iter().any(|(key, field)| {
            (field == name || field["name"] == name) && fields.split(' ').any(|wanted| wanted == key)
                || names(field, fields, name)
        }),
        _ => false,
    }
}
