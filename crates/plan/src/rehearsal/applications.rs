//! A user's set with everything that reaches outside replaced, and all that steers its rollout kept.

use std::collections::BTreeSet;

use indexmap::{IndexMap, IndexSet};
use rollcheck_argocd::{Finalizer, GROUP, Metadata};
use rollcheck_scenario::builder::{self, File, full_name};
use serde_json::{Map, Value, json};

use super::manifests::{Adapted, Adapter};
use super::names::{literal, unique};
use crate::{Contents, Member, Plan, SetPlan, listed};
use rollcheck_scenario::fixture::FIRST_COMMIT;

/// Leaves room in a 63-character label for the run's id before the name, and a workload's name after it.
const NAME_LETTERS: usize = 42;
/// Leaves room in a fixture's 1 MiB for the rest.
const OBJECT_BYTES: usize = 500 << 10;

/// A project with no destinations, for the applications that their own project refuses.
const REFUSING: &str = "${id}-refusing";

pub struct RehearsedSet<'a> {
    pub set: &'a SetPlan,
    pub apps: Vec<RehearsedApplication<'a>>,
    crds: Vec<Value>,
    /// Whether a missing kind may keep the first rollout from ending.
    pub may_stick: bool,
    /// Whether the first rollout is certain not to end.
    pub is_hopeless: bool,
    pub installs_crds: bool,
    /// The user's health checks, by the kinds' names in the fixture.
    pub health_checks: Map<String, Value>,
    pub replaced: Vec<String>,
}

pub struct RehearsedApplication<'a> {
    pub member: &'a Member,
    /// Its short name in the fixture, and its directory.
    pub name: String,
    pub step: Option<usize>,
    pub objects: Vec<Adapted>,
}

impl RehearsedApplication<'_> {
    pub fn project(&self) -> &'static str {
        if self.member.refusals.is_empty() { "${id}" } else { REFUSING }
    }

    /// The Deployment that scenarios hold, fail and change.
    pub fn stand_in(&self) -> String {
        format!("{}-stand-in", self.name)
    }

    pub fn stand_in_file(&self) -> (String, File) {
        (format!("{}/stand-in.yaml", self.name), File::deployment())
    }

    pub fn sources(&self) -> (&'static str, Value) {
        let path = if matches!(self.member.contents, Contents::Broken(_)) {
            format!("{}/broken", self.name)
        } else {
            self.name.clone()
        };
        let spec = &self.member.app.spec;
        let Some((first, others)) = spec.sources.split_first().filter(|_| spec.has_multiple_sources()) else {
            return ("source", builder::source(&path));
        };
        let others = (1..).zip(others).map(|(index, source)| {
            let moves_with_first =
                source.repo_url() == first.repo_url() && source.target_revision() == first.target_revision();
            let revision = if moves_with_first { "main" } else { FIRST_COMMIT };
            json!({"repoURL": "${repo}", "targetRevision": revision, "ref": format!("source{index}")})
        });
        ("sources", std::iter::once(builder::source(&path)).chain(others).collect())
    }

    /// The user's policy with one quick retry, since the usual back-off takes minutes to make a failure final.
    pub fn sync_policy(&self) -> Value {
        let (written, mut policy) = (&self.member.json["spec"]["syncPolicy"], Map::new());
        policy.extend(
            ["automated", "syncOptions"]
                .iter()
                .filter_map(|key| Some((key.to_string(), literal(written.get(key)?.clone())))),
        );
        policy.insert("retry".to_owned(), json!({"limit": 1, "backoff": {"duration": "1s"}}));
        Value::Object(policy)
    }
}

impl<'a> RehearsedSet<'a> {
    pub fn new(set: &'a SetPlan, plan: &Plan) -> Self {
        let settings = &plan.input.settings;
        let (mut adapter, mut taken, mut room) =
            (Adapter::new(plan.input.crds(), settings), BTreeSet::new(), OBJECT_BYTES);
        let (mut apps, mut causes) = (Vec::new(), IndexMap::<String, Vec<&str>>::new());
        for member in set.members() {
            let rendered = match &member.contents {
                Contents::Rendered(objects) => Ok(objects),
                Contents::Broken(cause) | Contents::Unknown { cause, .. } => Err(cause.clone()),
                Contents::Skipped => Err("it was not rendered".to_owned()),
            };
            let name = unique(&member.view.name, NAME_LETTERS, &mut taken);
            let objects = rendered.map(|objects| adapter.adapt(&name, member, objects)).and_then(|objects| {
                let bytes: usize = objects.iter().map(|object| object.text.len()).sum();
                room = room
                    .checked_sub(bytes)
                    .ok_or("the set's manifests together are too large for one fixture")?;
                Ok(objects)
            });
            let how = match &objects {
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
                step: set.step_of(member),
                objects: objects.unwrap_or_default(),
            });
        }

        let mut replaced = vec![format!(
            "generators: a list of the {} applications that Argo CD rendered, with their labels",
            apps.len()
        )];
        replaced
            .extend(causes.into_iter().map(|(how, names)| format!("sources of {}: {how}", listed(names))));
        let each = |read: fn(&Member) -> String| listed(set.members().map(read).collect::<IndexSet<_>>());
        let destinations = each(|member| {
            format!(
                "{} on {}",
                member.view.namespace,
                member
                    .view
                    .clusters
                    .first()
                    .map_or("no cluster", |cluster| rollcheck_argocd::repository::without_query(cluster))
            )
        });
        replaced.push(format!("destinations ({destinations}): one namespace of the test cluster"));
        replaced.push(format!(
            "projects ({}): one that admits whatever yours do, with windows only in their own scenarios",
            each(|member| member.view.project.clone())
        ));
        replaced.push("retries: one, after 1 s".to_owned());
        replaced.push("annotations, ignoreDifferences, namespace metadata and finalizers other than Argo CD's: left out".to_owned());
        let renamed = apps.iter().filter(|app| app.name != app.member.view.name);
        replaced.extend(renamed.map(|app| format!("the name {}: {}", app.member.view.name, app.name)));
        let missing = adapter.missing_kinds();
        if !missing.is_empty() {
            replaced.push(format!(
                "your clusters' CRDs: none for {}, whose resources say that it may be missing, \
                 so those kinds are MISSING; if your clusters have them, add the output of \
                 `kubectl get crd -o yaml` to the input",
                listed(&missing)
            ));
        }
        let (mut checks, installs_crds) = (adapter.checks.clone(), adapter.installs_crds());
        let is_hopeless = crate::findings::has_a_late_crd(set, plan)
            || checks.values().any(|check| crate::findings::is_never_healthy(&check.to_string()));
        if let Some((lua, _)) = settings.health_check(GROUP, "Application").filter(|_| set.is_parent()) {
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
            health_checks: checks,
            replaced: [replaced, notes].concat(),
        }
    }

    pub fn files(&self) -> impl Iterator<Item = (String, File)> {
        self.apps.iter().flat_map(|app| {
            let objects =
                app.objects.iter().map(|object| (object.path.clone(), File::Text(object.text.clone())));
            std::iter::once(app.stand_in_file()).chain(objects)
        })
    }

    /// The manifests that must be applied before the set or the parent.
    pub fn prerequisites(&self) -> impl Iterator<Item = Value> {
        let refusing = json!({
            "apiVersion": "argoproj.io/v1alpha1",
            "kind": "AppProject",
            "metadata": {"name": REFUSING},
            "spec": {"sourceRepos": ["*"]},
        });
        self.crds
            .iter()
            .cloned()
            .chain(self.apps.iter().any(|app| app.project() == REFUSING).then_some(refusing))
    }

    pub fn set_manifest(&self) -> Value {
        let (user, policies) = (
            &self.set.manifest.json,
            self.apps.iter().map(RehearsedApplication::sync_policy).collect::<Vec<_>>(),
        );
        // The reference controller looks for `automated` in the template.
        let shared = policies.first().filter(|first| policies.iter().all(|policy| policy == *first));
        let elements = self.apps.iter().zip(&policies).map(|(app, policy)| {
            let (metadata, (field, sources)) = (&app.member.app.metadata, app.sources());
            let labels = literal(json!(metadata.labels));
            let mut patch = json!({"metadata": {"labels": labels}, "spec": {field: sources}});
            if let Some(finalizers) = argocd_finalizers(metadata) {
                patch["metadata"]["finalizers"] = finalizers;
            }
            if shared.is_none() {
                patch["spec"]["syncPolicy"] = policy.clone();
            }
            json!({"name": app.name, "project": app.project(), "patch": patch})
        });
        let spec = json!({"project": "{{.project}}", "destination": builder::destination("${id}")});
        let template = json!({"metadata": {"name": full_name("{{.name}}")}, "spec": spec});
        let strategy = literal(user["spec"]["strategy"].clone());
        let mut set =
            builder::application_set(&self.set_name(), vec![builder::list(elements)], strategy, template);
        set["spec"]["templatePatch"] = json!("{{toJson .patch}}");
        if let Some(policy) = shared {
            set["spec"]["template"]["spec"]["syncPolicy"] = policy.clone();
        }
        if let Some(finalizers) = argocd_finalizers(&self.set.set.metadata) {
            set["metadata"]["finalizers"] = finalizers;
        }
        for key in ["syncPolicy", "preservedFields"].into_iter().filter(|key| user["spec"][key].is_object()) {
            set["spec"][key] = literal(user["spec"][key].clone());
        }
        if let Some(rules) = user["spec"]["ignoreApplicationDifferences"].as_array() {
            let renamed = rules.iter().filter(|rule| rule.is_object()).map(|rule| {
                let mut rule = literal(rule.clone());
                if let Some(app) = self.apps.iter().find(|app| rule["name"] == app.member.view.name) {
                    rule["name"] = json!(full_name(&app.name));
                }
                rule
            });
            set["spec"]["ignoreApplicationDifferences"] = renamed.collect();
        }
        set
    }

    /// Its short name in the fixture.
    pub fn set_name(&self) -> String {
        unique(self.set.name(), NAME_LETTERS, &mut BTreeSet::new())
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
pub fn argocd_finalizers(metadata: &Metadata) -> Option<Value> {
    let kept =
        Vec::from_iter(metadata.finalizers.iter().filter(|name| Finalizer::of(name) == Finalizer::Resources));
    (!kept.is_empty()).then(|| literal(json!(kept)))
}
