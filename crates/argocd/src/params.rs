//! The controllers' options: keys of `argocd-cmd-params-cm`, which each program reads from its environment at its start.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Controller, Release, glob};

/// One key. Only those are listed under which the rules still hold.
#[derive(Debug, Clone, Copy)]
pub struct Param {
    pub key: &'static str,
    pub variable: &'static str,
    takes: Takes,
    /// `None` if every release that rollcheck runs has it.
    pub since: Option<Release>,
}

#[derive(Debug, Clone, Copy)]
enum Takes {
    Number,
    OneOf(&'static [&'static str]),
    Text,
}

const FLAG: Takes = Takes::OneOf(&["true", "false"]);

const fn param(key: &'static str, variable: &'static str, takes: Takes) -> Param {
    Param { key, variable, takes, since: None }
}

impl Param {
    pub const NAMESPACES: Self =
        param("application.namespaces", "ARGOCD_APPLICATION_NAMESPACES", Takes::Text);
    pub const SET_NAMESPACES: Self = param(
        "applicationsetcontroller.namespaces",
        "ARGOCD_APPLICATIONSET_CONTROLLER_NAMESPACES",
        Takes::Text,
    );
    /// With sets in other namespaces, the controller does not start unless this is off.
    pub const SCM_PROVIDERS: Self = param(
        "applicationsetcontroller.enable.scm.providers",
        "ARGOCD_APPLICATIONSET_CONTROLLER_ENABLE_SCM_PROVIDERS",
        Takes::OneOf(&["false"]),
    );
    pub const HYDRATOR: Self =
        Self { since: Some(Release(2, 14)), ..param("hydrator.enabled", "ARGOCD_HYDRATOR_ENABLED", FLAG) };
    pub const SYNC_TIMEOUT: Self = Self {
        since: Some(Release(2, 14)),
        ..param(
            "controller.sync.timeout.seconds",
            "ARGOCD_APPLICATION_CONTROLLER_SYNC_TIMEOUT",
            Takes::Number,
        )
    };

    pub const ALL: [Self; 12] = [
        Self::NAMESPACES,
        Self::HYDRATOR,
        Self::SYNC_TIMEOUT,
        param("controller.diff.server.side", "ARGOCD_APPLICATION_CONTROLLER_SERVER_SIDE_DIFF", FLAG),
        param(
            "controller.resource.health.persist",
            "ARGOCD_APPLICATION_CONTROLLER_PERSIST_RESOURCE_HEALTH",
            FLAG,
        ),
        Self::SET_NAMESPACES,
        Self::SCM_PROVIDERS,
        param(
            "applicationsetcontroller.policy",
            "ARGOCD_APPLICATIONSET_CONTROLLER_POLICY",
            Takes::OneOf(&["sync", "create-only", "create-update", "create-delete"]),
        ),
        param(
            "applicationsetcontroller.enable.policy.override",
            "ARGOCD_APPLICATIONSET_CONTROLLER_ENABLE_POLICY_OVERRIDE",
            FLAG,
        ),
        param(
            "applicationsetcontroller.enable.new.git.file.globbing",
            "ARGOCD_APPLICATIONSET_CONTROLLER_ENABLE_NEW_GIT_FILE_GLOBBING",
            FLAG,
        ),
        param(
            "applicationsetcontroller.global.preserved.annotations",
            "ARGOCD_APPLICATIONSET_CONTROLLER_GLOBAL_PRESERVED_ANNOTATIONS",
            Takes::Text,
        ),
        param(
            "applicationsetcontroller.global.preserved.labels",
            "ARGOCD_APPLICATIONSET_CONTROLLER_GLOBAL_PRESERVED_LABELS",
            Takes::Text,
        ),
    ];

    pub fn named(key: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|param| param.key == key)
    }

    /// The controller that must be restarted to read it.
    pub fn reader(self) -> Controller {
        match self.key.starts_with("applicationsetcontroller.") {
            true => Controller::ApplicationSet,
            false => Controller::Application,
        }
    }

    /// What it takes, if `value` is not that. Argo CD would go on with its default, or not start.
    pub fn wants_instead_of(self, value: &str) -> Option<String> {
        match self.takes {
            Takes::Number if !value.parse::<i32>().is_ok_and(|number| number >= 0) => {
                Some("a whole number, from 0".to_owned())
            }
            Takes::OneOf(words) if !words.contains(&value) => Some(words.join(" or ")),
            _ => None,
        }
    }
}

/// The options that are set, by key.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Params(pub BTreeMap<String, String>);

impl Params {
    pub const CONFIG_MAP: &str = "argocd-cmd-params-cm";

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn get(&self, param: Param) -> Option<&str> {
        self.0.get(param.key).map(String::as_str)
    }

    pub fn iter(&self) -> impl Iterator<Item = (Param, &str)> {
        Param::ALL.into_iter().filter_map(|param| Some((param, self.get(param)?)))
    }

    pub fn hydrates(&self) -> bool {
        self.get(Param::HYDRATOR) == Some("true")
    }

    pub fn sync_timeout_seconds(&self) -> Option<u64> {
        self.get(Param::SYNC_TIMEOUT)?.parse().ok().filter(|seconds| *seconds > 0)
    }

    /// Whether applications or sets may live outside Argo CD's namespace.
    pub fn has_other_namespaces(&self) -> bool {
        self.get(Param::NAMESPACES).or(self.get(Param::SET_NAMESPACES)).is_some()
    }

    /// Whether a controller takes objects of this kind from a namespace that is not Argo CD's own.
    pub fn admits(&self, kind: &str, namespace: &str) -> bool {
        let patterns = match kind {
            "Application" => self.get(Param::NAMESPACES),
            "ApplicationSet" => self.get(Param::SET_NAMESPACES),
            _ => None,
        };
        let mut patterns = patterns.into_iter().flat_map(|patterns| patterns.split(','));
        patterns.any(|pattern| glob::matches_or_regex(pattern.trim(), namespace))
    }
}
