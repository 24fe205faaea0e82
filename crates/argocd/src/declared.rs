//! An object that an application's source declares.

use serde_json::Value;

use crate::{AnyObject, CRD, Marks, SyncPhase, is_kubernetes_group, read};

/// The kinds of Kubernetes and of the Gateway API that have no namespace.
const CLUSTER_KINDS: [&str; 19] = [
    "Namespace",
    "Node",
    "PersistentVolume",
    "ClusterRole",
    "ClusterRoleBinding",
    "CustomResourceDefinition",
    "StorageClass",
    "CSIDriver",
    "PriorityClass",
    "IngressClass",
    "RuntimeClass",
    "APIService",
    "MutatingWebhookConfiguration",
    "ValidatingWebhookConfiguration",
    "ValidatingAdmissionPolicy",
    "ValidatingAdmissionPolicyBinding",
    "FlowSchema",
    "PriorityLevelConfiguration",
    "GatewayClass",
];

#[derive(Debug, Clone)]
pub struct Declared {
    pub json: Value,
    /// Its `apiVersion`, `kind` and `metadata`.
    pub head: AnyObject,
    pub marks: Marks,
}

impl Declared {
    pub fn new(json: Value) -> Self {
        let head: AnyObject = read(&json);
        Self { marks: head.metadata.marks(), head, json }
    }

    pub fn group_and_kind(&self) -> (&str, &str) {
        (self.head.group(), &self.head.kind)
    }

    /// Its name, or else its `generateName`.
    pub fn name(&self) -> &str {
        let metadata = &self.head.metadata;
        if metadata.name.is_empty() { &metadata.generate_name } else { &metadata.name }
    }

    /// `Kind/name`.
    pub fn title(&self) -> String {
        format!("{}/{}", self.head.kind, self.name())
    }

    pub fn namespace_or<'a>(&'a self, default: &'a str) -> &'a str {
        if self.head.metadata.namespace.is_empty() { default } else { &self.head.metadata.namespace }
    }

    /// `None` for a custom kind, of which only its CRD can tell.
    pub fn is_namespaced(&self) -> Option<bool> {
        let (group, kind) = self.group_and_kind();
        (is_kubernetes_group(group) || group == "gateway.networking.k8s.io")
            .then(|| !CLUSTER_KINDS.contains(&kind))
    }

    /// If it is a CRD: the group and the kind that it defines, and whether that kind has a namespace.
    pub fn defines(&self) -> Option<((&str, &str), bool)> {
        let spec = self.json.get("spec").filter(|_| self.head.kind == CRD)?;
        Some(((spec["group"].as_str()?, spec["names"]["kind"].as_str()?), spec["scope"] != "Cluster"))
    }

    /// If it is a CRD: each API version that it serves, alone and with its kind, as Helm is told of them.
    pub fn served(&self) -> Vec<String> {
        let Some(((group, kind), _)) = self.defines() else { return Vec::new() };
        let versions = self.json["spec"]["versions"].as_array().into_iter().flatten();
        let names = versions
            .filter(|version| version["served"] != false)
            .filter_map(|version| version["name"].as_str());
        names.flat_map(|name| [format!("{group}/{name}"), format!("{group}/{name}/{kind}")]).collect()
    }

    pub fn is_hook_of(&self, phase: SyncPhase) -> bool {
        self.marks.hook.is_some() && self.marks.phases().contains(&phase)
    }

    /// A hook of any phase of a sync.
    pub fn is_sync_hook(&self) -> bool {
        self.marks.hook.is_some() && !self.marks.phases().is_empty()
    }

    pub fn is_post_delete_hook(&self) -> bool {
        self.marks
            .hook
            .as_ref()
            .is_some_and(|hook| hook.contains("PostDelete") || hook.contains("post-delete"))
    }

    /// A hook with a fixed name, whose last run each sync deletes first.
    pub fn is_recreated_hook(&self) -> bool {
        self.is_sync_hook()
            && !self.head.metadata.name.is_empty()
            && self.marks.has_delete_policy("BeforeHookCreation")
    }
}
