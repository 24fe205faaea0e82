//! What every Kubernetes object has.

use std::collections::BTreeMap;

use jiff::Timestamp;

use crate::lenient::objects;
use crate::{GROUP, KINDS, Marks, REFRESH, SET_REFRESH};

objects! {
    /// An object of any kind.
    AnyObject { api_version: String, kind: String, metadata: Metadata }
    Metadata {
        name: String,
        generate_name: String,
        namespace: String,
        uid: String,
        resource_version: String,
        generation: i64,
        labels: BTreeMap<String, String>,
        annotations: BTreeMap<String, String>,
        finalizers: Vec<String>,
        owner_references: Vec<Owner>,
        creation_timestamp: Option<Timestamp>,
        deletion_timestamp: Option<Timestamp>,
    }
    Owner { api_version: String, kind: String, name: String, controller: bool }
    LabelSelector { match_labels: BTreeMap<String, String>, match_expressions: Vec<Expression> }
    #[derive(serde::Serialize)]
    Expression { key: String, operator: String, values: Vec<String> }
}

impl AnyObject {
    pub fn group(&self) -> &str {
        self.api_version.rsplit_once('/').map_or("", |(group, _)| group)
    }

    pub fn is_argocd(&self, kind: &str) -> bool {
        self.group() == GROUP && self.kind == kind
    }
}

impl Metadata {
    /// The name of the application that has marked the object as its own, by either way of tracking.
    pub fn tracked_by(&self) -> Option<&str> {
        let by_id = self.annotation("argocd.argoproj.io/tracking-id").and_then(|id| id.split(':').next());
        // An application outside Argo CD's namespace is written `NAMESPACE_NAME`.
        by_id.or(self.labels.get("app.kubernetes.io/instance").map(String::as_str))?.rsplit('_').next()
    }

    pub fn annotation(&self, name: &str) -> Option<&str> {
        self.annotations.get(name).map(String::as_str)
    }

    pub fn marks(&self) -> Marks {
        Marks::read(|name| self.annotation(name))
    }

    /// Its sync options, without its compare options.
    pub fn sync_options(&self) -> impl Iterator<Item = &str> {
        let written = self.annotation("argocd.argoproj.io/sync-options").unwrap_or_default();
        written.split(',').map(str::trim).filter(|option| !option.is_empty())
    }

    /// The resource version as a number, or 0.
    pub fn rv(&self) -> u64 {
        self.resource_version.parse().unwrap_or(0)
    }

    pub fn is_deleting(&self) -> bool {
        self.deletion_timestamp.is_some()
    }

    /// Whether a refresh has been asked for, and Argo CD has not answered yet.
    pub fn awaits_refresh(&self) -> bool {
        self.annotation(REFRESH).or(self.annotation(SET_REFRESH)).is_some()
    }
}

impl LabelSelector {
    /// As Kubernetes selects. The steps of a rollout have rules of their own.
    pub fn selects(&self, labels: &BTreeMap<String, String>) -> bool {
        let holds = |expression: &Expression| match expression.operator.as_str() {
            "In" => expression.lists(labels),
            "NotIn" => !expression.lists(labels),
            "Exists" => labels.contains_key(&expression.key),
            "DoesNotExist" => !labels.contains_key(&expression.key),
            _ => false,
        };
        self.match_labels.iter().all(|(key, value)| labels.get(key) == Some(value))
            && self.match_expressions.iter().all(holds)
    }
}

impl Expression {
    /// Whether the label that it names has one of its values.
    pub fn lists(&self, labels: &BTreeMap<String, String>) -> bool {
        labels.get(&self.key).is_some_and(|value| self.values.contains(value))
    }
}

/// Which of [`KINDS`] an object is. `object` is read from `json`.
///
/// The items of an `ApplicationList`, and what `argocd app list` prints, have no kind, so their spec tells.
pub fn kind_of(json: &serde_json::Value, object: &AnyObject) -> Option<&'static str> {
    let is_argocd = object.api_version.is_empty() || object.group() == GROUP;
    let mut kinds = KINDS.into_iter().zip(["template", "destination", "sourceRepos"]);
    let is_it = |&(kind, field): &(&str, &str)| match &*object.kind {
        "" => !json["spec"][field].is_null(),
        written => written == kind,
    };
    Some(kinds.find(is_it).filter(|_| is_argocd)?.0)
}
