//! Checks Argo CD's reports against the watches: a resource that comes into sync must have a recorded write.

use std::collections::HashMap;

use crate::history::{Application, Event, History, Key, ResultCode, Revision, SyncStatus};
use crate::trace::Trace;

/// What Argo CD has said of one resource of one application.
#[derive(Default)]
struct Reports<'a> {
    /// The last view that had the resource Synced, and the resource version after which its next write must come.
    synced: Option<(&'a Application, u64)>,
    /// The latest revision at which the resource was OutOfSync, if it has been since that view.
    differs: Option<&'a Revision>,
}

pub fn unseen_write(history: &History, trace: &Trace) -> Option<String> {
    // The watches are known to be complete only up to the last barrier.
    let (caught_up, _) = trace.rounds.last()?;
    let mut all_reports: HashMap<(&str, &Key), Reports> = HashMap::new();
    for (line, record) in history.records.iter().take_while(|(line, _)| *line < caught_up.line) {
        let Event::Application(view) = &record.event else { continue };
        for resource in view.resources.iter().filter(|resource| resource.key.bears(&trace.header.id)) {
            let reports = all_reports.entry((&view.name, &resource.key)).or_default();
            match resource.sync {
                SyncStatus::OutOfSync => reports.differs = Some(&view.compared),
                SyncStatus::Synced if !reports.becomes_synced(view, &resource.key, trace) => {
                    let (key, name) = (&resource.key, trace.name_of_view(view));
                    return Some(format!(
                        "{key} of {name} comes into sync at line {line}, but no write to it was recorded"
                    ));
                }
                _ => {}
            }
        }
    }
    None
}

impl<'a> Reports<'a> {
    /// Records that the resource is Synced. Returns false if that took a write and no watch saw one.
    fn becomes_synced(&mut self, view: &'a Application, key: &Key, trace: &Trace) -> bool {
        let (revision, differs) = (&view.compared, self.differs.take());
        // With `managedNamespaceMetadata`, Argo CD calls the destination's namespace Synced before it exists.
        if differs.is_none() && key.kind() == "Namespace" && key.name() == view.namespace {
            return true;
        }
        let since = self.synced.map_or(0, |(_, since)| since);
        let needs_write = self.synced.is_none_or(|(before, _)| {
            // No write is needed if the revision is the same, since a stale cache can flip the status. Nor is one
            // needed if the resource differed only at another revision, whose change has since been reverted.
            let is_rendered_anew = || {
                digest(before, key, trace).zip(digest(view, key, trace)).is_some_and(|(old, new)| old != new)
            };
            before.compared != *revision
                && differs.is_some_and(|differs| differs == revision || is_rendered_anew())
        });
        self.synced = Some((view, if needs_write { view.rv } else { since }));
        let was_written = |key: &Key| !trace.objects.writes_between(key, since, view.rv).is_empty();
        // An edit of the application, such as `ignoreDifferences`, can bring a resource into sync too.
        let is_redefined = || since > 0 && was_written(&trace.argocd_key("Application", &view.name));
        !needs_write || was_written(key) || is_redefined()
    }
}

/// The digest of the object as it was rendered for the view's comparison.
fn digest<'a>(view: &Application, key: &Key, trace: &'a Trace) -> Option<&'a str> {
    let commit = trace.repository.commits.read_at(&view.sources, &view.compared.commits);
    let output = trace.repository.output(view, commit).filter(|_| view.is_specified_as(&view.compared))?;
    Some(&output.declares(key)?.digest)
}

/// Reports an applied object without the run's id. Clusters are shared, so such objects are not watched.
pub fn unwatched(trace: &Trace) -> Option<String> {
    trace.applications.values().find_map(|app| {
        let syncs = app.operations.iter().filter(|operation| !operation.request.partial);
        let mut sync_results = syncs.flat_map(|operation| &operation.sync_results);
        let is_unwatched = |key: &&Key| {
            // Sync results give a namespace even to cluster-scoped objects.
            let bare = key.without_namespace();
            let key = app.keys.get(&bare).unwrap_or(key);
            !key.bears(&trace.header.id) && trace.objects.life(key).is_none()
        };
        let (key, at) = sync_results.find_map(|sync_result| {
            Some((sync_result.keys_with(ResultCode::Synced).find(is_unwatched)?, sync_result.at))
        })?;
        Some(format!(
            "{} applied {key} (line {}), whose writes were not watched; \
             put ${{id}} in its name or its namespace",
            trace.name_of(app),
            at.line
        ))
    })
}
