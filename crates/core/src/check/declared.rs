//! What git declares for an application, whether or not Argo CD has caught up with it.

use crate::history::{Application, Key, Manifest};
use crate::trace::{ApplicationHistory, Moment, Output, Trace};

impl Trace {
    /// The application's spec at that moment, and what it renders. The spec may have been recorded only later.
    pub(super) fn desired_at<'a>(
        &'a self,
        app: &'a ApplicationHistory,
        at: Moment,
    ) -> Option<(&'a Application, &'a Output)> {
        let has_come = |cause: usize| self.changes.get(cause).is_some_and(|change| change.at <= at);
        let view = &app.generations.specs.iter().rfind(|spec| has_come(spec.cause))?.view;
        Some((view, self.repository.output(view, self.commit_at(at))?))
    }

    /// The manifest with which the application declared this object as a resource, and not as a hook.
    pub(super) fn declaration<'a>(
        &'a self,
        app: &'a ApplicationHistory,
        key: &Key,
        at: Moment,
    ) -> Option<&'a Manifest> {
        let (view, output) = self.desired_at(app, at)?;
        output.declares(key).filter(|manifest| {
            let is_placed =
                !manifest.namespace.is_empty() || ["", &view.namespace].contains(&key.namespace());
            is_placed && view.remote == key.is_remote() && manifest.marks.hook.is_none()
        })
    }
}
