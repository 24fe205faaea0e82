//! Writes fixtures from typed parts. `explore`, `rehearse` and `explain` all write theirs here.

mod manifests;
mod step;

use indexmap::IndexMap;
pub use manifests::{
    Window, application, application_set, destination, full_name, list, project, rolling_sync, source,
};
use rollcheck_core::history::Basis;
use serde::Serialize;
use serde_json::{Value, json};
pub use step::{Commit, Is, Step};

pub use crate::fixture::{StockKind, Subject};

/// A fixture that is being written. Its basis is always `intent`.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Draft {
    #[serde(skip)]
    pub about: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub links: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subject: Option<Subject>,
    #[serde(skip_serializing_if = "is_default")]
    pub needs: Needs,
    /// Keys of `argocd-cm`.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub settings: IndexMap<String, String>,
    pub files: Files,
    pub manifests: Vec<Value>,
    pub steps: Vec<Step>,
}

impl Draft {
    /// The fixture's YAML.
    pub fn text(&self) -> String {
        #[derive(Serialize)]
        struct Whole<'a> {
            format: u32,
            about: &'a str,
            basis: Basis,
            #[serde(flatten)]
            rest: &'a Draft,
        }
        // By way of JSON, since serde_yaml would write each step as a `!tag`.
        let fixture = json!(Whole { format: 1, about: &self.about, basis: Basis::Intent, rest: self });
        serde_yaml::to_string(&fixture).unwrap_or_else(|_| fixture.to_string())
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Needs {
    /// The oldest version, such as `3.2`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub argocd: Option<&'static str>,
    #[serde(skip_serializing_if = "is_default")]
    pub own_cluster: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub remote_cluster: bool,
}

/// Files by their paths in the repository.
pub type Files = IndexMap<String, File>;

#[derive(Debug, Clone, Serialize)]
#[serde(untagged)]
pub enum File {
    Text(String),
    Stock {
        stock: StockKind,
        #[serde(skip_serializing_if = "Option::is_none")]
        hook: Option<&'static str>,
        #[serde(skip_serializing_if = "IndexMap::is_empty")]
        annotations: IndexMap<&'static str, &'static str>,
    },
}

impl File {
    pub fn config_map() -> Self {
        Self::annotated([])
    }

    pub fn deployment() -> Self {
        Self::Stock { stock: StockKind::Deployment, hook: None, annotations: IndexMap::new() }
    }

    /// A Job that runs in a phase such as `PreSync`.
    pub fn hook(phase: &'static str) -> Self {
        Self::Stock { stock: StockKind::Job, hook: Some(phase), annotations: IndexMap::new() }
    }

    /// A ConfigMap with these annotations.
    pub fn annotated<const N: usize>(annotations: [(&'static str, &'static str); N]) -> Self {
        Self::Stock { stock: StockKind::ConfigMap, hook: None, annotations: annotations.into() }
    }

    /// A ConfigMap with `Prune=false`.
    pub fn kept() -> Self {
        Self::annotated([(SYNC_OPTIONS, "Prune=false")])
    }

    /// An object whose kind has no CRD. With `may_be_missing` it has `SkipDryRunOnMissingResource`.
    pub fn of_missing_kind(name: &str, may_be_missing: bool) -> Self {
        let mut object =
            json!({"apiVersion": "${id}.example.com/v1", "kind": "Widget", "metadata": {"name": name}});
        if may_be_missing {
            object["metadata"]["annotations"] = json!({SYNC_OPTIONS: "SkipDryRunOnMissingResource=true"});
        }
        Self::object(&object)
    }

    pub fn object(object: &Value) -> Self {
        Self::Text(crate::yaml::for_kubernetes(object))
    }
}

pub const SYNC_OPTIONS: &str = "argocd.argoproj.io/sync-options";

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
