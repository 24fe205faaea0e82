//! Gathers from a run what decides whether an OutOfSync resource is excused.

use rollcheck_argocd::{Difference, Differences, Excuse, Options};

use super::{ApplicationHistory, Objects, Output, Repository};
use crate::history::{Application, Key, OperationState, Resource};

#[derive(Debug, Clone, Copy)]
pub struct Excuses<'a> {
    pub repository: &'a Repository,
    pub objects: &'a Objects,
}

impl Excuses<'_> {
    pub fn of(&self, app: &ApplicationHistory, resource: &Resource) -> Option<Excuse> {
        self.difference(app, resource).excuse()
    }

    pub fn differences(&self, app: &ApplicationHistory) -> Differences {
        Differences::of(&app.view.sync, app.view.out_of_sync().map(|resource| self.difference(app, resource)))
    }

    fn difference<'a>(&'a self, app: &'a ApplicationHistory, resource: &Resource) -> Difference<'a> {
        let (key, lacks_kind) = (&resource.key, self.objects.lacks_kind_of(&resource.key));
        let options = match lacks_kind {
            true => app.view.options(app.output.as_ref().and_then(|output| output.marks_of(key))),
            false => self.live_options(&app.view, key),
        };
        let is_surplus = self.is_surplus(app, resource);
        Difference { options, is_surplus, lacks_kind, result_message: None, sync_message: None }
    }

    pub fn is_surplus(&self, app: &ApplicationHistory, resource: &Resource) -> bool {
        resource.requires_pruning
            || self.repository.has_dropped(&app.view.name, app.output.as_deref(), &resource.key)
    }

    /// Prunes and deletions go by the annotations of the live object.
    pub fn live_options<'a>(&'a self, view: &'a Application, key: &Key) -> Options<'a> {
        view.options(self.objects.live(key).map(|object| &object.marks))
    }

    /// Whether a sync failed only on kinds that the cluster lacks, and may lack.
    pub fn covers_failure(
        &self,
        view: &Application,
        state: &OperationState,
        output: Option<&Output>,
    ) -> bool {
        state.has_failed_only(|result| {
            self.objects.lacks_kind_of(&result.key) && Self::may_lack_kind(view, &result.key, output)
        })
    }

    pub fn may_lack_kind(view: &Application, key: &Key, output: Option<&Output>) -> bool {
        view.options(output.and_then(|output| output.marks_of(key))).may_lack_kind()
    }
}
