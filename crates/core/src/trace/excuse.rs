//! The two kinds of OutOfSync resource that do not keep an application from being done.

use rollcheck_argocd::Excuse;

use super::{ApplicationHistory, Objects, Output, Repository};
use crate::history::{Application, Key, OperationState, Resource, SyncStatus};
use crate::reference::Differences;

const SKIP_DRY_RUN: &str = "SkipDryRunOnMissingResource=true";

#[derive(Debug, Clone, Copy)]
pub struct Excuses<'a> {
    pub repository: &'a Repository,
    pub objects: &'a Objects,
}

impl Excuses<'_> {
    pub fn of(&self, app: &ApplicationHistory, resource: &Resource) -> Option<Excuse> {
        let key = &resource.key;
        if self.is_skippable(&app.view, key, app.output.as_deref()) {
            return Some(Excuse::MissingKind);
        }
        let is_kept = self.is_marked(&app.view, key, "Prune=false")
            || self.is_marked(&app.view, key, "IgnoreExtraneous");
        (is_kept && self.is_surplus(app, resource)).then_some(Excuse::KeptSurplus)
    }

    pub fn is_surplus(&self, app: &ApplicationHistory, resource: &Resource) -> bool {
        resource.requires_pruning
            || self.repository.has_dropped(&app.view.name, app.output.as_deref(), &resource.key)
    }

    /// Whether an option is set in the live object's annotations or in its application's sync options.
    pub fn is_marked(&self, application: &Application, key: &Key, option: &str) -> bool {
        application.sync_options.iter().any(|own| own == option)
            || self.objects.live(key).is_some_and(|object| object.marks.has(option))
    }

    pub fn differences(&self, app: &ApplicationHistory) -> Differences {
        let mut unexcused =
            app.view.out_of_sync().filter(|resource| self.of(app, resource).is_none()).peekable();
        let is_explained = app.view.sync == SyncStatus::OutOfSync && app.view.out_of_sync().next().is_some();
        if app.view.sync == SyncStatus::Synced || is_explained && unexcused.peek().is_none() {
            Differences::None
        } else if unexcused.all(|resource| self.is_surplus(app, resource)) {
            Differences::Surplus
        } else {
            Differences::Other
        }
    }

    pub fn covers_failure(
        &self,
        application: &Application,
        state: &OperationState,
        output: Option<&Output>,
    ) -> bool {
        let mut failures = state.results.iter().filter(|result| result.has_failed()).peekable();
        failures.peek().is_some()
            && failures.all(|result| self.is_skippable(application, &result.key, output))
    }

    fn is_skippable(&self, application: &Application, key: &Key, output: Option<&Output>) -> bool {
        self.objects.lacks_kind_of(key) && self.may_be_missing(application, key, output)
    }

    pub fn may_be_missing(&self, application: &Application, key: &Key, output: Option<&Output>) -> bool {
        application.sync_options.iter().any(|option| option == SKIP_DRY_RUN)
            || output.and_then(|output| output.declares(key)).is_some_and(|own| own.marks.has(SKIP_DRY_RUN))
    }
}
