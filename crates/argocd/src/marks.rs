//! What Argo CD's annotations ask for an object.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Marks {
    /// Sync options and compare options.
    pub options: Vec<String>,
    pub hook: Option<String>,
    pub wave: i64,
    /// When a hook is deleted, in Argo CD's words or in Helm's.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub delete_policies: Vec<String>,
    /// Its health does not count towards its application's.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub ignores_health: bool,
    /// It has `helm.sh/resource-policy: keep`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_kept_by_helm: bool,
}

/// The phases of a sync, in order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum SyncPhase {
    PreSync,
    Sync,
    PostSync,
    SyncFail,
}

impl Marks {
    /// `annotation` returns the value of the annotation with the given full name.
    pub fn read<'a>(annotation: impl Fn(&str) -> Option<&'a str>) -> Self {
        let items = |names: [&str; 2]| {
            let lists = names.into_iter().filter_map(&annotation);
            lists.flat_map(|list| list.split(',')).map(|item| item.trim().to_owned()).collect()
        };
        let number = |name: &str| annotation(name)?.parse().ok();
        Self {
            options: items(["argocd.argoproj.io/sync-options", "argocd.argoproj.io/compare-options"]),
            hook: annotation("argocd.argoproj.io/hook").or(annotation("helm.sh/hook")).map(str::to_owned),
            wave: number("argocd.argoproj.io/sync-wave")
                .or_else(|| number("helm.sh/hook-weight"))
                .unwrap_or(0),
            delete_policies: items(["argocd.argoproj.io/hook-delete-policy", "helm.sh/hook-delete-policy"]),
            ignores_health: annotation("argocd.argoproj.io/ignore-healthcheck") == Some("true"),
            is_kept_by_helm: annotation("helm.sh/resource-policy") == Some("keep"),
        }
    }

    /// The phases in which a sync applies the object. There are none for `Skip`, or for a hook of another event.
    pub fn phases(&self) -> Vec<SyncPhase> {
        let phase = |word: &str| match word.trim() {
            "PreSync" | "pre-install" | "pre-upgrade" => Some(SyncPhase::PreSync),
            "Sync" | "crd-install" => Some(SyncPhase::Sync),
            "PostSync" | "post-install" | "post-upgrade" => Some(SyncPhase::PostSync),
            "SyncFail" => Some(SyncPhase::SyncFail),
            _ => None,
        };
        let mut phases = Vec::from_iter(self.hook.as_deref().unwrap_or("Sync").split(',').filter_map(phase));
        phases.sort_unstable();
        phases.dedup();
        phases
    }

    /// Helm spells its hooks in lower case.
    pub fn is_helm_hook(&self) -> bool {
        self.hook.as_ref().is_some_and(|hook| !hook.contains(char::is_uppercase))
    }

    /// Argo CD spells these PreDelete and PostDelete, and Helm in lower case.
    pub fn is_deletion_hook(&self) -> bool {
        self.hook.as_ref().is_some_and(|hook| hook.to_lowercase().contains("delete"))
    }

    /// `policy` is in Argo CD's words, such as HookSucceeded for Helm's hook-succeeded.
    pub fn has_delete_policy(&self, policy: &str) -> bool {
        let is_default = self.delete_policies.is_empty() && policy == "BeforeHookCreation";
        is_default
            || self
                .delete_policies
                .iter()
                .any(|written| written.replace('-', "").eq_ignore_ascii_case(policy))
    }

    pub fn has(&self, option: &str) -> bool {
        self.options.iter().any(|written| written == option)
    }
}
