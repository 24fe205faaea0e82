//! Argo CD's objects as a written fixture needs them. They are JSON, so that a caller can add a user's fields.

use rollcheck_core::history::StepSpec;
use serde::Serialize;
use serde_json::{Value, json};

use super::is_default;

const API_VERSION: &str = "argoproj.io/v1alpha1";

/// The name on the cluster of what a fixture calls `name`.
pub fn full_name(name: impl std::fmt::Display) -> String {
    format!("${{id}}-{name}")
}

/// A directory on the main branch of the fixture's repository.
pub fn source(path: &str) -> Value {
    json!({"repoURL": "${repo}", "targetRevision": "main", "path": path})
}

/// A namespace of the cluster that Argo CD runs in.
pub fn destination(namespace: &str) -> Value {
    json!({"server": "https://kubernetes.default.svc", "namespace": namespace})
}

/// A list generator.
pub fn list(elements: impl IntoIterator<Item = Value>) -> Value {
    json!({"list": {"elements": Value::from_iter(elements)}})
}

pub fn rolling_sync(steps: impl IntoIterator<Item = StepSpec>) -> Value {
    let steps = steps.into_iter().map(|spec| {
        let mut step = json!({"matchExpressions": spec.match_expressions});
        if let Some(limit) = spec.max_update {
            // Argo CD takes text only for a percentage.
            step["maxUpdate"] = limit.parse::<u32>().map_or(json!(limit), Value::from);
        }
        step
    });
    json!({"type": "RollingSync", "rollingSync": {"steps": Value::from_iter(steps)}})
}

/// An ApplicationSet with Go templates. `name` is its short name.
pub fn application_set(name: &str, generators: Vec<Value>, strategy: Value, template: Value) -> Value {
    let spec =
        json!({"goTemplate": true, "generators": generators, "strategy": strategy, "template": template});
    json!({"apiVersion": API_VERSION, "kind": "ApplicationSet", "metadata": {"name": full_name(name)}, "spec": spec})
}

/// An Application with no source yet. `name` is its short name.
pub fn application(name: &str, project: &str, namespace: &str) -> Value {
    let spec = json!({"project": project, "destination": destination(namespace)});
    json!({"apiVersion": API_VERSION, "kind": "Application", "metadata": {"name": full_name(name)}, "spec": spec})
}

/// The project that a scenario gets by default, with these sync windows.
pub fn project(windows: &[Window]) -> Value {
    let mut project = crate::fixture::default_project("${id}", "${argocd}");
    project["spec"]["syncWindows"] = json!(windows);
    project
}

/// A sync window.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Window {
    /// `allow` or `deny`.
    pub kind: String,
    pub schedule: &'static str,
    pub duration: &'static str,
    pub applications: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub manual_sync: bool,
}

impl Window {
    /// A window that is active throughout a run, or that never is. `applications` are full names or globs.
    pub fn new(kind: &str, is_active: bool, applications: Vec<String>) -> Self {
        let schedule = if is_active { "${cron -5m}" } else { "${cron +6h}" };
        Self { kind: kind.to_owned(), schedule, duration: "3h", applications, manual_sync: false }
    }

    /// A deny window that begins anew each minute.
    pub fn always_denying(applications: Vec<String>) -> Self {
        Self { schedule: "* * * * *", duration: "1h", ..Self::new("deny", true, applications) }
    }
}
