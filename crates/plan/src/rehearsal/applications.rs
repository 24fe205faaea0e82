//! A user's set with everything that reaches outside replaced, and all that steers its rollout kept.

use std::collections::BTreeSet;

use indexmap::{IndexMap, IndexSet};
use rollcheck_core::argocd::sources_of;
use serde_json::{Map, Value, json};

use super::manifests::{Adapter, Own};
use super::{literal, unique};
use crate::{Contents, Member, Plan, SetPlan, listed};
use rollcheck_scenario::fixture::FIRST_COMMIT;

/// Leaves room in a 63-character label for the run's id before the name, and a workload's name after it.
const NAME_LETTERS: usize = 42;
/// Leaves room in a fixture's 1 MiB for the rest.
const OWN_BYTES: usize = 500 << 10;

/// A project with no destinations, for the applications that their own project refuses.
const REFUSING: &str = "${id}-refusing";

pub struct RehearsedSet<'a> {
    pub set: &'a SetPlan,
    pub apps: Vec<RehearsedApplication<'a>>,
    crds: Vec<Value>,
    /// A missing kind may keep the first rollout from ending.
    pub may_stick: bool,
    /// It is certain not to end.
    pub is_hopeless: bool,
    pub installs_crds: bool,
    /// The user's health checks, by the kinds' names in the fixture.
    pub settings: Map<String, Value>,
    pub replaced: Vec<String>,
}

pub struct RehearsedApplication<'a> {
    pub member: &'a Member,
    /// Its short name in the fixture, and its directory.
    pub name: String,
    pub step: Option<usize>,
    pub own: Vec<Own>,
}

impl RehearsedApplication<'_> {
    pub fn project(&self) -> &'static str {
        if self.member.refusals.is_empty() { "${id}" } else { REFUSING }
    }

    /// The Deployment that scenarios hold, fail and change.
    pub fn stand_in(&self) -> String {
        format!("{}-stand-in", self.name)
    }

    pub fn stand_in_file(&self) -> (String, Value) {
        (format!("{}/stand-in.yaml", self.name), json!({"stock": "Deployment"}))
    }

    pub fn sources(&self) -> (&'static str, Value) {
        let path = if matches!(self.member.contents, Contents::Broken(_)) {
            format!("{}/broken", self.name)
        } else {
            self.name.clone()
        };
        let (spec, first) = (
            &self.member.json["spec"],
            json!({"repoURL": "${repo}", "targetRevision": "main", "path": path}),
        );
        if spec["sources"].as_array().is_none_or(Vec::is_empty) {
            return ("source", first);
        }
        let all = sources_of(spec);
        let others = all.iter().enumerate().skip(1).map(|(index, source)| {
            let moves_with_first = ["repoURL", "targetRevision"].iter().all(|key| source[key] == all[0][key]);
            json!({"repoURL": "${repo}", "targetRevision": if moves_with_first { "main" } else { FIRST_COMMIT }, "ref": format!("source{index}")})
        });
        ("sources", std::iter::once(first).chain(others).collect())
    }

    /// The user's policy with one quick retry, since the usual back-off takes minutes to make a failure final.
    pub fn sync_policy(&self) -> Value {
        let (own, mut policy) = (&self.member.json["spec"]["syncPolicy"], Map::new());
        policy.extend(
            ["automated", "syncOptions"]
                .iter()
                .filter_map(|key| Some((key.to_string(), literal(own.get(key)?.clone())))),
        );
        policy.insert("retry".to_owned(), json!({"limit": 1, "backoff": {"duration": "1s"}}));
        Value::Object(policy)
    }
}

impl<'a> RehearsedSet<'a> {
    pub fn new(set: &'a SetPlan, plan: &Plan, crds: &[String]) -> Self {
        let settings = &plan.input.settings;
        let (mut adapter, mut taken, mut room) = (Adapter::new(crds, settings), BTreeSet::new(), OWN_BYTES);
        let (mut apps, mut causes) = (Vec::new(), IndexMap::<String, Vec<&str>>::new());
        for member in set.members() {
            let rendered = match &member.contents {
                Contents::Rendered(objects) => Ok(objects.clone()),
                Contents::Broken(cause) | Contents::Unknown(cause) => Err(cause.clone()),
            };
            let name = unique(&member.view.name, NAME_LETTERS, &mut taken);
            let own = rendered.map(|objects| adapter.adapt(&name, member, objects)).and_then(|own| {
                let bytes: usize = own.iter().map(|own| own.text.len()).sum();
                room = room
                    .checked_sub(bytes)
                    .ok_or("the set's manifests together are too large for one fixture")?;
                Ok(own)
            });
            let how = match &own {
                Err(cause) if matches!(member.contents, Contents::Broken(_)) => {
                    format!("a path that does not exist, since the source is broken: {cause}")
                }
                Ok(_) => "the checkout's manifests, rendered once, beside a stand-in Deployment".to_owned(),
                Err(cause) => format!("a stand-in Deployment alone, since {cause}"),
            };
            causes.entry(how).or_default().push(&member.view.name);
            apps.push(RehearsedApplication {
                member,
                name,
                step: set.step_of(&member.view.name),
                own: own.unwrap_or_default(),
            });
        }

        let mut replaced = vec![format!(
            "generators: a list of the {} applications that Argo CD rendered, with their labels",
            apps.len()
        )];
        replaced
            .extend(causes.into_iter().map(|(how, names)| format!("sources of {}: {how}", listed(names))));
        let each = |read: fn(&Member) -> String| listed(set.members().map(read).collect::<IndexSet<_>>());
        let destinations = each(|own| {
            format!(
                "{} on {}",
                own.view.namespace,
                own.view
                    .clusters
                    .first()
                    .map_or("no cluster", |cluster| crate::render::without_query(cluster))
            )
        });
        replaced.push(format!("destinations ({destinations}): one namespace of the test cluster"));
        replaced.push(format!(
            "projects ({}): one that admits whatever yours do, with windows only in their own scenarios",
            each(|own| own.view.project.clone())
        ));
        replaced.push("retries: one, after 1 s".to_owned());
        replaced.push("annotations, ignoreDifferences, namespace metadata and finalizers other than Argo CD's: left out".to_owned());
        let renamed = apps.iter().filter(|app| app.name != app.member.view.name);
        replaced.extend(renamed.map(|app| format!("the name {}: {}", app.member.view.name, app.name)));
        let missing = adapter.missing_kinds();
        if !missing.is_empty() {
            replaced.push(format!(
                "your clusters' CRDs: none for {}, whose resources say that it may be missing, so those kinds are MISSING; if your clusters have them, add the output of \
                 `kubectl get crd -o yaml` to the input",
                listed(&missing)
            ));
        }
        let (mut checks, installs_crds) = (adapter.checks.clone(), adapter.installs_crds());
        let is_hopeless = crate::findings::has_a_late_crd(set, plan)
            || checks.values().any(|own| crate::findings::is_never_healthy(&own.to_string()));
        if let Some((lua, _)) =
            settings.health_check(rollcheck_core::argocd::GROUP, "Application").filter(|_| set.is_parent())
        {
            checks.insert("argoproj.io/Application".to_owned(), literal(json!({"health.lua": lua})));
        }
        let (crds, notes) = adapter.finish();
        Self {
            set,
            apps,
            crds,
            may_stick: !missing.is_empty(),
            is_hopeless,
            installs_crds,
            settings: checks,
            replaced: [replaced, notes].concat(),
        }
    }

    pub fn files(&self) -> Vec<(String, Value)> {
        let each = self.apps.iter().flat_map(|app| {
            std::iter::once(app.stand_in_file())
                .chain(app.own.iter().map(|own| (own.path.clone(), json!(own.text))))
        });
        each.collect()
    }

    pub fn manifests(&self) -> Vec<Value> {
        let refusing = json!({"apiVersion": "argoproj.io/v1alpha1", "kind": "AppProject", "metadata": {"name": REFUSING}, "spec": {"sourceRepos": ["*"]}});
        let refusing = self.apps.iter().any(|app| app.project() == REFUSING).then_some(refusing);
        let top = if self.set.is_parent() { super::parent::manifest(self) } else { self.set_manifest() };
        self.crds.iter().cloned().chain(refusing).chain([top]).collect()
    }

    fn set_manifest(&self) -> Value {
        let (user, policies) = (
            &self.set.manifest.json,
            self.apps.iter().map(RehearsedApplication::sync_policy).collect::<Vec<_>>(),
        );
        // The reference controller looks for `automated` in the template.
        let shared = policies.first().filter(|first| policies.iter().all(|own| own == *first));
        let elements = self.apps.iter().zip(&policies).map(|(app, policy)| {
            let (metadata, (field, sources)) = (&app.member.json["metadata"], app.sources());
            let mut patch = json!({"metadata": {"labels": literal(json!(app.member.view.labels))}, "spec": {field: sources}});
            if let Some(finalizers) = own_finalizers(metadata) {
                patch["metadata"]["finalizers"] = finalizers;
            }
            if shared.is_none() {
                patch["spec"]["syncPolicy"] = policy.clone();
            }
            json!({"name": app.name, "project": app.project(), "patch": patch})
        });
        let destination = json!({"server": "https://kubernetes.default.svc", "namespace": "${id}"});
        let mut set = json!({
            "apiVersion": "argoproj.io/v1alpha1",
            "kind": "ApplicationSet",
            "metadata": {"name": self.set_name()},
            "spec": {
                "strategy": literal(self.set.strategy().clone()),
                "goTemplate": true,
                "generators": [{"list": {"elements": Vec::from_iter(elements)}}],
                "template": {"metadata": {"name": "${id}-{{.name}}"}, "spec": {"project": "{{.project}}", "destination": destination}},
                "templatePatch": "{{toJson .patch}}",
            },
        });
        if let Some(policy) = shared {
            set["spec"]["template"]["spec"]["syncPolicy"] = policy.clone();
        }
        if let Some(finalizers) = own_finalizers(&user["metadata"]) {
            set["metadata"]["finalizers"] = finalizers;
        }
        for key in ["syncPolicy", "preservedFields"].into_iter().filter(|key| user["spec"][key].is_object()) {
            set["spec"][key] = literal(user["spec"][key].clone());
        }
        if let Some(rules) = user["spec"]["ignoreApplicationDifferences"].as_array() {
            let renamed = rules.iter().filter(|rule| rule.is_object()).map(|rule| {
                let mut rule = literal(rule.clone());
                if let Some(app) = self.apps.iter().find(|app| rule["name"] == app.member.view.name) {
                    rule["name"] = json!(format!("${{id}}-{}", app.name));
                }
                rule
            });
            set["spec"]["ignoreApplicationDifferences"] = renamed.collect();
        }
        set
    }

    pub fn set_name(&self) -> String {
        format!("${{id}}-{}", unique(self.set.name(), NAME_LETTERS, &mut BTreeSet::new()))
    }

    pub fn in_step(&self, step: usize) -> Vec<&RehearsedApplication<'a>> {
        self.apps.iter().filter(|app| app.step == Some(step)).collect()
    }

    /// The indexes of the steps that have applications.
    pub fn steps(&self) -> Vec<usize> {
        (0..self.set.steps.len()).filter(|step| !self.set.steps[*step].applications.is_empty()).collect()
    }
}

/// Keeps only Argo CD's finalizers, since nothing on the test cluster would remove any others.
pub fn own_finalizers(metadata: &Value) -> Option<Value> {
    let is_own = |finalizer: &&Value| {
        finalizer.as_str().is_some_and(|name| name.starts_with(rollcheck_core::argocd::FINALIZER))
    };
    let own: Vec<_> = metadata["finalizers"].as_array()?.iter().filter(is_own).cloned().collect();
    (!own.is_empty()).then(|| literal(json!(own)))
}
