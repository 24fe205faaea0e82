//! The sync options that hold for one resource, and what they make of its prune or its deletion.

use jiff::Timestamp;
use semver::Version;

use crate::{CRD, Declared, Feature, Marks, Release};

#[derive(Debug, Clone, Copy)]
pub struct Options<'a> {
    /// `None` if the resource's annotations are not at hand.
    pub resource: Option<&'a Marks>,
    /// The application's `syncOptions`.
    pub application: &'a [String],
    pub release: Release,
}

/// What a prune or a deletion does with one resource.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Removal {
    Removes,
    /// It waits for a person, and then removes it.
    AsksFirst,
    Keeps,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, serde::Serialize)]
pub enum Method {
    /// As `kubectl apply`, which copies the whole object into an annotation.
    ClientSide,
    ServerSide,
    Replace,
}

/// Where a sync option is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Level {
    Application,
    Resource,
}

/// Whether a sync option does anything where it is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Effect {
    /// It works, or it only spells out the default, which misleads nobody.
    Counts,
    /// It works only from this later release on.
    Since(Release),
    OnTheOtherLevel,
    None,
}

impl Level {
    /// The options that do something on this level, in the newest release.
    pub fn options(self) -> impl Iterator<Item = &'static str> {
        let both = "Prune=false Prune=confirm Delete=false Delete=confirm Validate=false PruneLast=true \
            SkipDryRunOnMissingResource=true Replace=true ServerSideApply=true";
        let only = match self {
            Self::Resource => "Force=true ServerSideApply=false",
            Self::Application => {
                "CreateNamespace=true ApplyOutOfSyncOnly=true FailOnSharedResource=true \
                RespectIgnoreDifferences=true ClientSideApplyMigration=false PrunePropagationPolicy=foreground \
                PrunePropagationPolicy=background PrunePropagationPolicy=orphan"
            }
        };
        both.split_whitespace().chain(only.split_whitespace())
    }
}

impl<'a> Options<'a> {
    /// `option` is one of the resource's if `resource` is given, and else one of the application's.
    pub fn effect_of(&self, option: &str) -> Effect {
        let level = if self.resource.is_some() { Level::Resource } else { Level::Application };
        let is_known = |wanted: &str| {
            Level::Resource.options().chain(Level::Application.options()).any(|known| known == wanted)
        };
        let (key, value) = option.split_once('=').unwrap_or_default();
        let needed = match (level, key, value) {
            (Level::Application, "Prune" | "Delete", _) => Some(Feature::ApplicationPruneAndDelete),
            (Level::Application, "SkipDryRunOnMissingResource", _) => Some(Feature::ApplicationSkipsDryRun),
            (.., "confirm") => Some(Feature::Confirmation),
            _ => None,
        };
        if level.options().any(|known| known == option) {
            let lacking = needed.filter(|feature| !self.release.has(*feature));
            return lacking.map_or(Effect::Counts, |feature| Effect::Since(feature.since()));
        }
        let overrides = matches!(key, "Prune" | "Delete")
            && self.removal(key) != Self { resource: None, ..*self }.removal(key);
        if overrides || option == "Validate=true" || value == "false" && is_known(&format!("{key}=true")) {
            Effect::Counts
        } else if is_known(option) {
            Effect::OnTheOtherLevel
        } else {
            Effect::None
        }
    }

    /// In a sync that prunes, for a resource that git no longer declares.
    pub fn on_prune(&self) -> Removal {
        self.removal("Prune")
    }

    /// In a cascading deletion of its application. That never deletes a CRD.
    pub fn on_deletion(&self, kind: &str) -> Removal {
        let is_kept = kind == CRD || self.resource.is_some_and(|marks| marks.is_kept_by_helm);
        if is_kept { Removal::Keeps } else { self.removal("Delete") }
    }

    /// Whether a sync may go on while the cluster lacks the resource's kind. Either level can switch that on.
    pub fn may_lack_kind(&self) -> bool {
        const OPTION: &str = "SkipDryRunOnMissingResource=true";
        self.resource.is_some_and(|marks| marks.has(OPTION))
            || self.release.has(Feature::ApplicationSkipsDryRun)
                && self.application.iter().any(|option| option == OPTION)
    }

    /// How a sync writes the resource.
    pub fn method(&self) -> Method {
        let of_resource = |option: &str| self.resource.is_some_and(|marks| marks.has(option));
        let has = |option: &str| of_resource(option) || self.application.iter().any(|given| given == option);
        if has("Replace=true") {
            Method::Replace
        } else if has("ServerSideApply=true") && !of_resource("ServerSideApply=false") {
            Method::ServerSide
        } else {
            Method::ClientSide
        }
    }

    /// Whether each sync deletes the resource and makes it anew.
    pub fn recreates(&self) -> bool {
        self.method() == Method::Replace && self.resource.is_some_and(|marks| marks.has("Force=true"))
    }

    /// Whether it is a binding that gets another role. Before an apply, `kubectl auth reconcile` deletes that and makes it anew.
    pub fn rebinds(&self, old: &Declared, new: &Declared, version: &Version) -> bool {
        let reconciles = match self.method() {
            Method::ClientSide => true,
            // The change that ended this was backported, so the patch matters.
            Method::ServerSide => {
                let version = (version.major, version.minor, version.patch);
                version < (3, 3, 13) || ((3, 4, 0)..(3, 4, 5)).contains(&version)
            }
            Method::Replace => false,
        };
        reconciles
            && new.head.api_version == "rbac.authorization.k8s.io/v1"
            && ["kind", "name"].iter().any(|field| old.json["roleRef"][field] != new.json["roleRef"][field])
    }

    /// Whether a sync deletes the resource and makes it anew, if it cannot be changed.
    pub fn may_recreate(&self) -> bool {
        self.resource.is_some_and(|marks| {
            marks.has("Force=true") && self.method() != Method::ServerSide
                || marks.hook.is_some()
                    && ["BeforeHookCreation", "HookSucceeded"]
                        .iter()
                        .any(|when| marks.has_delete_policy(when))
        })
    }

    /// The resource's value overrides the application's, even one that only spells out the default.
    fn removal(&self, key: &str) -> Removal {
        let inherited =
            if self.release.has(Feature::ApplicationPruneAndDelete) { self.application } else { &[] };
        let mut options = self.resource.into_iter().flat_map(|marks| &marks.options).chain(inherited);
        match options.find_map(|option| option.strip_prefix(key)?.strip_prefix('=')) {
            Some("false") => Removal::Keeps,
            Some("confirm") if self.release.has(Feature::Confirmation) => Removal::AsksFirst,
            _ => Removal::Removes,
        }
    }
}

/// An approval stays on its application, and counts only for a sync or a deletion that had begun by then.
pub fn is_confirmed(approved_at: Option<Timestamp>, began: Option<Timestamp>) -> bool {
    approved_at.zip(began).is_some_and(|(approved_at, began)| approved_at >= began)
}
