//! The two kinds of OutOfSync resource that do not hold a step.

use super::{Course, Objects, Output, Repository};
use crate::history::{Application, Key, OperationState, Resource};

const SKIP_DRY_RUN: &str = "SkipDryRunOnMissingResource=true";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Excuse {
    /// The cluster does not serve its kind, and it was declared with that in mind.
    MissingKind,
    /// It is surplus, and marked to be kept or ignored.
    KeptSurplus,
}

#[derive(Debug, Clone, Copy)]
pub struct Excuses<'a> {
    pub repository: &'a Repository,
    pub objects: &'a Objects,
}

impl Excuses<'_> {
    pub fn of(&self, course: &Course, resource: &Resource) -> Option<Excuse> {
        let key = &resource.key;
        if self.is_skippable(&course.view, key, course.output.as_deref()) {
            return Some(Excuse::MissingKind);
        }
        let is_kept = self.is_marked(&course.view, key, "Prune=false")
            || self.is_marked(&course.view, key, "IgnoreExtraneous");
        (is_kept && self.is_surplus(course, resource)).then_some(Excuse::KeptSurplus)
    }

    pub fn is_surplus(&self, course: &Course, resource: &Resource) -> bool {
        resource.requires_pruning
            || self.repository.has_dropped(&course.view.name, course.output.as_deref(), &resource.key)
    }

    /// Whether a live object has an option, by itself or through its application.
    pub fn is_marked(&self, application: &Application, key: &Key, option: &str) -> bool {
        application.sync_options.iter().any(|own| own == option)
            || self.objects.live(key).is_some_and(|object| object.marks.has(option))
    }

    /// Synced, or OutOfSync only for excused resources.
    pub fn is_in_sync(&self, course: &Course) -> bool {
        let mut differing =
            course.view.resources.iter().filter(|resource| resource.sync == "OutOfSync").peekable();
        match course.view.sync.as_str() {
            "Synced" => true,
            "OutOfSync" => {
                differing.peek().is_some() && differing.all(|resource| self.of(course, resource).is_some())
            }
            _ => false,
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

    pub fn differs_only_in_surplus(&self, course: &Course) -> bool {
        let mut differing = course.view.resources.iter().filter(|resource| resource.sync == "OutOfSync");
        differing.all(|resource| self.is_surplus(course, resource) || self.of(course, resource).is_some())
    }
}
