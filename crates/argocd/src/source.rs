//! Where an application's manifests come from.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::lenient::{objects, scalars};

/// It is kept whole, since every field bears on what the repo server renders.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "serde_json::Map<String, Value>")]
pub struct Source(pub Value);

scalars!(Source);

impl From<serde_json::Map<String, Value>> for Source {
    fn from(fields: serde_json::Map<String, Value>) -> Self {
        Self(fields.into())
    }
}

/// The file in which the hydrator says what it made a commit from.
pub const HYDRATOR_METADATA: &str = "hydrator.metadata";

objects! {
    HydratorMetadata { dry_sha: String }
    /// `spec.sourceHydrator`: Argo CD renders the dry source, and commits the result to a branch that it then syncs.
    Hydrator { dry_source: Source, sync_source: HydratedBranch }
    HydratedBranch {
        /// From 3.5. If empty, it is that of the dry source.
        #[serde(rename = "repoURL")]
        repo_url: Option<String>,
        target_branch: String,
        path: String,
    }
}

impl Hydrator {
    pub fn sync_source(&self) -> Source {
        let HydratedBranch { repo_url, target_branch, path } = &self.sync_source;
        let url = repo_url.as_deref().filter(|url| !url.is_empty()).unwrap_or(self.dry_source.repo_url());
        Source(json!({"repoURL": url, "path": path, "targetRevision": target_branch}))
    }
}

impl Source {
    /// As it is written, so it may hold a login.
    pub fn repo_url(&self) -> &str {
        self.0["repoURL"].as_str().unwrap_or_default()
    }

    pub fn target_revision(&self) -> &str {
        self.0["targetRevision"].as_str().unwrap_or_default()
    }

    pub fn path(&self) -> Option<&str> {
        self.0["path"].as_str()
    }

    pub fn chart(&self) -> Option<&str> {
        self.0["chart"].as_str()
    }

    /// `$name`, by which another source's Helm options can name its files.
    pub fn reference(&self) -> Option<String> {
        Some(format!("${}", self.0["ref"].as_str()?))
    }

    /// Whether its Helm options name a file of `other`.
    pub fn reads_from(&self, other: &Self) -> bool {
        other.reference().is_some_and(|name| self.0["helm"].to_string().contains(&format!("\"{name}/")))
    }

    pub fn has_plugin(&self) -> bool {
        self.0["plugin"].is_object()
    }

    /// The Helm values files without which it fails to render.
    pub fn required_value_files(&self) -> impl Iterator<Item = &str> {
        let helm = &self.0["helm"];
        let files = helm["valueFiles"].as_array().filter(|_| helm["ignoreMissingValueFiles"] != true);
        files.into_iter().flatten().filter_map(Value::as_str)
    }

    /// Every file that its Helm options name, as it is written.
    pub fn helm_files(&self) -> impl Iterator<Item = &str> {
        let list = |field: &str| self.0["helm"][field].as_array().into_iter().flatten();
        list("valueFiles").chain(list("fileParameters").map(|file| &file["path"])).filter_map(Value::as_str)
    }

    /// Whether it renders differently at each commit, since it hands that commit to a tool.
    pub fn reads_its_commit(&self) -> bool {
        self.0.to_string().contains("ARGOCD_APP_REVISION")
    }

    /// The Helm values that are written in it, as YAML documents.
    pub fn helm_values(&self) -> impl Iterator<Item = String> {
        let given = ["valuesObject", "values"].map(|field| &self.0["helm"][field]);
        given.into_iter().filter(|values| !values.is_null()).map(crate::text)
    }

    /// Whether an edit of the application itself can change what it renders, with no commit.
    pub fn has_inline_values(&self) -> bool {
        self.0["kustomize"].is_object()
            || self.helm_values().next().is_some()
            || !self.0["helm"]["parameters"].is_null()
    }
}

/// Argo CD reads the plural field if it is there, and else the singular.
pub fn one_or_many<'a, T>(one: &'a Option<T>, many: &'a [T]) -> &'a [T] {
    if many.is_empty() { one.as_slice() } else { many }
}
