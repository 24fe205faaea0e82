//! Fits a checkout's manifests into one namespace of a cluster that runs nothing and calls nobody.

use std::collections::{BTreeMap, BTreeSet};

use rollcheck_argocd::{CRD, Declared, Marks, text};
use serde_json::{Map, Value, json};

use super::content;
use super::names::{literal, unique};
use crate::findings::is_never_healthy;
use crate::{Member, Settings, listed};

const NAME_LETTERS: usize = 42;
/// Built-in kinds that can become healthy here, and that neither reach outside nor bear on other scenarios.
const KEPT: [&str; 11] = [
    "ConfigMap",
    "Secret",
    "Service",
    "ServiceAccount",
    "Role",
    "RoleBinding",
    "NetworkPolicy",
    "Deployment",
    "ReplicaSet",
    "Job",
    "Pod",
];
/// Fields to drop from pods: they name objects that the test cluster lacks, or would let a node run the pod.
const POD_NEEDS: [&str; 5] =
    ["nodeName", "priorityClassName", "runtimeClassName", "serviceAccountName", "serviceAccount"];

/// One object of the user's, as a file of the fixture.
pub struct Adapted {
    /// `Kind/name`, as the user has it.
    pub title: String,
    /// Its short name in the fixture.
    pub name: String,
    /// Whether it is a Job or a Pod, which a scenario can hold and fail.
    pub runs: bool,
    pub path: String,
    pub text: String,
    pub marks: Marks,
}

pub struct Adapter<'a> {
    settings: &'a Settings,
    /// The user's health checks that apply, by the kinds' new names.
    pub checks: Map<String, Value>,
    /// The kinds for which no CRD is at hand, with the versions in use. Each is taken to be on the cluster.
    assumed: BTreeMap<(String, String), BTreeSet<String>>,
    /// The CRDs that the user's clusters have, by group and kind.
    given: BTreeMap<(String, String), Value>,
    /// The given CRDs that the checkout uses, by their new names.
    needed: BTreeMap<String, Value>,
    clusters: indexmap::IndexSet<String>,
    names: BTreeSet<String>,
    /// The custom kinds that the checkout uses, and those whose CRDs it has.
    used: BTreeSet<(String, String)>,
    carried: BTreeSet<(String, String)>,
    /// For each kind of change, the kinds of object that it was made to.
    notes: BTreeMap<&'static str, BTreeSet<String>>,
}

impl<'a> Adapter<'a> {
    pub fn new(crds: &[Declared], settings: &'a Settings) -> Self {
        let given = crds.iter().map(|crd| (identity(&crd.json), crd.json.clone()));
        Self {
            settings,
            checks: Map::new(),
            assumed: BTreeMap::new(),
            given: given.collect(),
            needed: BTreeMap::new(),
            clusters: Default::default(),
            names: BTreeSet::new(),
            used: BTreeSet::new(),
            carried: BTreeSet::new(),
            notes: BTreeMap::new(),
        }
    }

    pub fn adapt(&mut self, directory: &str, member: &Member, objects: &[Declared]) -> Vec<Adapted> {
        // Each of the user's clusters gets its own API groups, so that a CRD on one does not serve another.
        let cluster =
            self.clusters.insert_full(member.view.clusters.first().cloned().unwrap_or_default()).0 + 1;
        let each = objects.iter().map(|object| {
            let name = unique(&format!("{directory}-{}", object.name()), NAME_LETTERS, &mut self.names);
            let text = rollcheck_scenario::yaml::for_kubernetes(&self.object(object, &name, cluster));
            let runs = matches!(object.group_and_kind(), ("batch", "Job") | ("", "Pod"));
            let path = format!("{directory}/own-{name}.yaml");
            Adapted { title: object.title(), name, runs, path, text, marks: object.marks.clone() }
        });
        each.collect()
    }

    fn object(&mut self, declared: &Declared, name: &str, cluster: usize) -> Value {
        let (mut object, kind) = (literal(declared.json.clone()), declared.head.kind.as_str());
        let api = text(&object["apiVersion"]);
        let (group, version) = api.rsplit_once('/').unwrap_or(("", &api));
        let regrouped = |group: &str| format!("${{id}}-{cluster}.{group}");
        let mut metadata = metadata(&object["metadata"], name);
        let is_built_in = rollcheck_argocd::is_kubernetes_group(group);
        let mut note = |what| self.notes.entry(what).or_default().insert(kind.to_owned());
        note("in one namespace, under new names, with no annotations but Argo CD's and Helm's hooks");
        if is_built_in && KEPT.contains(&kind) {
            note("with a stand-in for each value, such as data, environment, arguments and images");
            content::blank(&mut object);
        }
        if kind == CRD {
            note("without its schema and webhook, in a group of the run's own");
            let mut crd = schemaless(&object, &regrouped(&text(&object["spec"]["group"])));
            self.carried.insert(identity(&crd));
            crd["metadata"]["annotations"] = metadata["annotations"].take();
            crd["metadata"]["annotations"]["api-approved.kubernetes.io"] = json!("unapproved");
            return crd;
        } else if group == rollcheck_argocd::GROUP && rollcheck_argocd::KINDS.contains(&kind)
            || is_built_in && !KEPT.contains(&kind)
        {
            note("a ConfigMap with the same sync options, wave and hook");
            return json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata});
        } else if !is_built_in {
            // No operator runs here, so a check that waits for one could only say that nothing ever becomes healthy.
            let check = self
                .settings
                .health_check(group, kind)
                .filter(|(lua, _)| is_never_healthy(lua) || !lua.contains("obj.status"));
            note(if check.is_some() {
                "with your health check, in a group of the run's own"
            } else {
                "with no content, and taken for healthy, in a group of the run's own"
            });
            let may_be_missing = declared.marks.has("SkipDryRunOnMissingResource=true");
            let spec = object.get("spec").cloned().zip(check.as_ref()).map(|(mut spec, (lua, _))| {
                content::blank_for_check(&mut spec, lua, false, &mut Default::default());
                spec
            });
            object = json!({"apiVersion": format!("{}/{version}", regrouped(group)), "kind": kind});
            if let Some(spec) = spec {
                object["spec"] = spec;
            }
            self.checks.extend(check.map(|(lua, _)| {
                (format!("{}/{kind}", regrouped(group)), literal(json!({"health.lua": lua})))
            }));
            self.used.insert((regrouped(group), kind.to_owned()));
            if let Some(given) = self.given.get(&(group.to_owned(), kind.to_owned())) {
                let crd = schemaless(&literal(given.clone()), &regrouped(group));
                self.needed.insert(text(&crd["metadata"]["name"]), crd);
            } else if !may_be_missing {
                self.assumed
                    .entry((regrouped(group), kind.to_owned()))
                    .or_default()
                    .insert(version.to_owned());
            }
        } else if kind == "Secret" {
            note("with no values");
            object = json!({"apiVersion": "v1", "kind": "Secret"});
        } else if kind == "Service" && object["spec"].is_object() {
            note("with no address");
            object["spec"] = json!({"clusterIP": "None"});
        } else if let Some(pod) = object
            .pointer_mut(if kind == "Pod" { "/spec" } else { "/spec/template/spec" })
            .and_then(Value::as_object_mut)
        {
            note("with held pods, so that no image is pulled, and no waiting between them");
            pod.retain(|key, _| !POD_NEEDS.contains(&key.as_str()));
            pod.insert("schedulerName".to_owned(), json!("rollcheck"));
            if let Some(spec) = object["spec"].as_object_mut() {
                spec.retain(|key, _| !["minReadySeconds", "progressDeadlineSeconds"].contains(&key.as_str()));
                // A Job's usual retries take ten minutes to make its failure final.
                spec.extend((kind == "Job").then(|| ("backoffLimit".to_owned(), json!(0))));
            }
        }
        object["metadata"] = metadata;
        object
    }

    pub fn missing_kinds(&self) -> BTreeSet<String> {
        let supplied: BTreeSet<_> =
            self.needed.values().map(identity).chain(self.assumed.keys().cloned()).collect();
        self.used
            .difference(&self.carried)
            .filter(|used| !supplied.contains(*used))
            .map(|(_, kind)| kind.clone())
            .collect()
    }

    pub fn installs_crds(&self) -> bool {
        !self.carried.is_empty()
    }

    /// Returns the CRDs to apply first, and what was replaced.
    pub fn finish(self) -> (Vec<Value>, Vec<String>) {
        let notes = self
            .notes
            .into_iter()
            .map(|(what, kinds)| format!("{} from the checkout: {what}", listed(kinds)));
        // A CRD that an application installs arrives with that application.
        let needed = self.needed.into_values().filter(|crd| !self.carried.contains(&identity(crd)));
        let assumed = Vec::from_iter(self.assumed.iter().filter(|(kind, _)| !self.carried.contains(*kind)));
        let kinds = BTreeSet::from_iter(assumed.iter().map(|((_, kind), _)| kind));
        let listing = (!kinds.is_empty()).then(|| {
            format!(
                "CRDs that no application installs: assumed for {}",
                Vec::from_iter(kinds.into_iter().cloned()).join(", ")
            )
        });
        let made = assumed.into_iter().map(|((group, kind), versions)| {
            let version = |(index, name)| json!({"name": name, "served": true, "storage": index == 0});
            let versions = Vec::from_iter(versions.iter().enumerate().map(version));
            let names = json!({"kind": kind, "plural": kind.to_lowercase() + "s"});
            schemaless(&json!({"spec": {"scope": "Namespaced", "names": names, "versions": versions}}), group)
        });
        (needed.chain(made).collect(), notes.chain(listing).collect())
    }
}

fn identity(crd: &Value) -> (String, String) {
    (text(&crd["spec"]["group"]), text(&crd["spec"]["names"]["kind"]))
}

fn metadata(old: &Value, name: &str) -> Value {
    let bears_on_a_sync = |key: &str| {
        key.starts_with("helm.sh/hook")
            || key.starts_with("argocd.argoproj.io/") && !key.ends_with("/tracking-id")
    };
    let annotations =
        old["annotations"].as_object().into_iter().flatten().filter(|(key, _)| bears_on_a_sync(key));
    let mut metadata =
        json!({"annotations": Map::from_iter(annotations.map(|(key, value)| (key.clone(), value.clone())))});
    match old["name"].is_string() {
        true => metadata["name"] = json!(format!("${{id}}-{name}")),
        false => metadata["generateName"] = json!(format!("${{id}}-{name}-")),
    }
    if let Some(mut labels) = old["labels"].as_object().cloned() {
        // Argo CD 2 tracks resources by this label, which still names the user's application.
        labels.remove("app.kubernetes.io/instance");
        metadata["labels"] = Value::Object(labels);
    }
    metadata
}

fn schemaless(crd: &Value, group: &str) -> Value {
    let (spec, schema) = (
        &crd["spec"],
        json!({"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}}),
    );
    let versions = spec["versions"].as_array().into_iter().flatten();
    let versions = versions.map(|version| {
        let [name, served, storage] = ["name", "served", "storage"].map(|key| &version[key]);
        json!({"name": name, "served": served, "storage": storage, "schema": schema})
    });
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": CRD,
        "metadata": {
            "name": format!("{}.{group}", text(&spec["names"]["plural"])),
            "annotations": {"api-approved.kubernetes.io": "unapproved"},
        },
        "spec": {"group": group, "scope": spec["scope"], "names": spec["names"], "versions": Vec::from_iter(versions)},
    })
}
