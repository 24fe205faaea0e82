//! What a fault's `SET` is given: a user's set or parent, with all that its applications deploy.

use rollcheck_argocd::{self as argocd, Declared, Options, Release, SyncPhase, Window};

use crate::history::{Application, StepSpec};
use crate::reference::Step;

/// What exposes a set to a fault.
#[derive(Debug, Clone, PartialEq)]
pub enum Exposure {
    /// Nothing that is particular to this set. `plan` lists all such faults in one line.
    Common,
    /// Its strategy or its generators.
    Spec,
    /// An application, by name.
    Through(String),
    /// Something that an application deploys, by name.
    Resource(String),
}

pub struct PlannedSet<'a> {
    /// Empty for a parent.
    pub spec: &'a argocd::SetSpec,
    pub is_parent: bool,
    /// Empty unless it is a RollingSync.
    pub selectors: &'a [StepSpec],
    /// For a parent, the waves of its children.
    pub steps: &'a [Step],
    pub apps: Vec<PlannedApp<'a>>,
    pub projects: &'a argocd::Projects,
    /// The Lua health check for Applications in the user's settings.
    pub child_health_check: Option<String>,
}

pub struct PlannedApp<'a> {
    pub manifest: &'a argocd::Application,
    pub view: &'a Application,
    pub release: Release,
    pub step: Option<usize>,
    /// `None` if it was not rendered.
    pub rendered: Option<&'a [Declared]>,
    pub windows: &'a [Window],
    /// The windows that name its cluster in the other way.
    pub missed_windows: &'a [Window],
    /// The input has a Secret with `type: git` for each of its repositories.
    pub has_git_secrets: bool,
}

impl PlannedSet<'_> {
    /// How many steps of its RollingSync have an application.
    pub fn depth(&self) -> usize {
        self.steps.iter().filter(|step| !self.is_parent && !step.applications.is_empty()).count()
    }

    pub fn is_rolling(&self) -> bool {
        self.depth() > 0
    }

    /// For a fault that any rollout with this many steps can meet.
    pub fn common_from(&self, depth: usize) -> Option<Exposure> {
        (self.depth() >= depth).then_some(Exposure::Common)
    }

    /// For a fault that any step can meet whose `maxUpdate` holds some of its applications back.
    pub fn by_limit(&self) -> Option<Exposure> {
        self.apps.iter().any(|app| self.is_limited(app)).then_some(Exposure::Spec)
    }

    pub fn by_reverse_deletion(&self) -> Option<Exposure> {
        (self.depth() > 1 && self.spec.strategy.deletes_in_reverse()).then_some(Exposure::Spec)
    }

    /// The first application that fits.
    pub fn by_app(&self, fits: impl Fn(&PlannedApp) -> bool) -> Option<Exposure> {
        Some(Exposure::Through(self.apps.iter().find(|app| fits(app))?.view.name.clone()))
    }

    /// The first object that fits.
    pub fn by_object(&self, fits: impl Fn(&PlannedApp, &Declared) -> bool) -> Option<Exposure> {
        self.apps.iter().find_map(|app| {
            let object = app.objects().iter().find(|object| fits(app, object))?;
            Some(Exposure::Resource(format!("{} of {}", object.title(), app.view.name)))
        })
    }

    /// The first object that two applications declare, in an application with `FailOnSharedResource` that fits.
    pub fn by_refused_sharing(&self, fits: impl Fn(&PlannedApp) -> bool) -> Option<Exposure> {
        type Identity<'a> = (&'a [String], (&'a str, &'a str), Option<&'a str>, &'a str);
        fn key<'a>(app: &'a PlannedApp, object: &'a Declared) -> Identity<'a> {
            let namespace =
                (object.is_namespaced() != Some(false)).then(|| object.namespace_or(&app.view.namespace));
            (&app.view.clusters, object.group_and_kind(), namespace, object.name())
        }
        let refuses = |app: &PlannedApp| app.has_option("FailOnSharedResource=true") && fits(app);
        // Counting every object is slow, and most sets have no such application.
        self.by_app(refuses)?;
        let mut owners = std::collections::HashMap::<_, usize>::new();
        for app in &self.apps {
            app.objects().iter().for_each(|object| *owners.entry(key(app, object)).or_default() += 1);
        }
        self.by_object(|app, object| refuses(app) && owners[&key(app, object)] > 1)
    }

    /// Whether a later step of the rollout waits for it.
    pub fn awaits(&self, app: &PlannedApp) -> bool {
        let last = self.steps.iter().rposition(|step| !step.applications.is_empty());
        self.rolls_out(app) && app.step < last
    }

    /// Whether its step's `maxUpdate` lets only some of the step's applications update at once.
    pub fn is_limited(&self, app: &PlannedApp) -> bool {
        app.step
            .map(|step| &self.steps[step])
            .is_some_and(|step| (1..step.applications.len()).contains(&step.limit))
    }

    /// Whether a rollout syncs it.
    pub fn rolls_out(&self, app: &PlannedApp) -> bool {
        !self.is_parent && app.step.is_some()
    }

    /// A RollingSync switches auto-sync off.
    pub fn auto_syncs(&self, app: &PlannedApp) -> bool {
        app.view.automated && self.selectors.is_empty()
    }
}

impl PlannedApp<'_> {
    pub fn objects(&self) -> &[Declared] {
        self.rendered.unwrap_or_default()
    }

    pub fn options<'a>(&'a self, object: Option<&'a Declared>) -> Options<'a> {
        Options { release: self.release, ..self.view.options(object.map(|object| &object.marks)) }
    }

    pub fn has_option(&self, option: &str) -> bool {
        self.view.sync_options.iter().any(|written| written == option)
    }

    pub fn self_heals(&self) -> bool {
        self.view.auto_sync.is_some_and(|policy| policy.self_heal)
    }

    pub fn has_inline_values(&self) -> bool {
        self.manifest.spec.written_sources().iter().any(argocd::Source::has_inline_values)
    }

    /// Auto-sync and rollouts retry five times, unless they are told otherwise.
    pub fn retries(&self) -> bool {
        self.manifest.spec.sync_policy.retry.as_ref().is_none_or(|retry| retry.limit.unwrap_or(0) != 0)
    }

    /// Whether it is a Sync hook in the same wave as a resource that is no hook.
    pub fn is_hook_among_resources(&self, hook: &Declared) -> bool {
        let is_beside = |other: &Declared| other.marks.hook.is_none() && other.marks.wave == hook.marks.wave;
        hook.is_hook_of(SyncPhase::Sync) && self.objects().iter().any(is_beside)
    }
}
