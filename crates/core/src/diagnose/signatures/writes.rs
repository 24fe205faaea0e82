//! A sync starts, writes or prunes where nothing allows it to.

use super::{Case, Signature, signature};
use crate::check::{prune, unasked};
use crate::history::{Application, Event, Resource, Rule};
use crate::reference;
use crate::trace::{Author, Origin};

pub const ALL: &[Signature] = &[
    signature("deleted-application-synced", |case| {
        case.breaks(unasked::NOT_WHILE_DELETED)
            && case.sync().is_some_and(|sync| sync.origin == Origin::Rollout)
    }),
    signature("unrelated-commit-repairs-drift", repairs_drift_at_another_commit),
    signature("cluster-resource-applied-though-in-sync", |case| {
        case.breaks(unasked::writes::ONLY_OUT_OF_SYNC)
            && case
                .cited()
                .any(|event| matches!(event, Event::Object(object) if object.key.namespace().is_empty()))
    }),
    signature("shared-resource-taken-at-creation", |case| {
        // Argo CD looks for the warning that a comparison leaves, and there had been none yet.
        case.breaks(unasked::writes::NOT_SHARED) && case.sync().is_some_and(|sync| sync.aimed_at == 0)
    }),
    signature("copied-annotation-defeats-allow-empty", |case| {
        let is_foreign = |resource: &Resource| {
            !resource.requires_pruning
                && !case.then.repository.ever_rendered(case.name()).any(|own| own.makes(&resource.key))
        };
        let is_emptied =
            case.app.output.as_ref().is_some_and(|own| !own.failed && own.manifests().next().is_none());
        case.breaks(prune::SURVIVES) && is_emptied && case.app.view.resources.iter().any(is_foreign)
    }),
    signature("window-misses-cluster-alias", is_selected_only_by_alias),
];

/// The last sync was of an older commit, so auto-sync takes the drift for a change that it has not tried.
fn repairs_drift_at_another_commit(case: &Case) -> bool {
    let Some((sync, [.., before])) = case.sync_and_earlier() else { return false };
    let commits = before.sync_results.last().zip(sync.sync_results.last());
    let has_drifted = |key| {
        case.whole
            .objects
            .writes_between(key, before.rv, sync.rv)
            .last()
            .is_some_and(|own| own.author != Author::Other)
    };
    case.breaks(unasked::ONCE_FOR_A_CHANGE)
        && commits.is_some_and(|(old, new)| old.commit < new.commit)
        && sync.differing.iter().any(|(_, key)| has_drifted(key))
}

/// Each window that covers the application has only one of the two names of its cluster.
fn is_selected_only_by_alias(case: &Case) -> bool {
    let view = &case.app.view;
    let windows = Vec::from_iter(case.then.projects.windows(view, case.then.now));
    let is_missed_as = |cluster: &String| {
        let renamed = Application { clusters: vec![cluster.clone()], ..view.clone() };
        !windows.iter().any(|window| reference::window_selects(window, &renamed))
    };
    let is_a_sync = case.app.operations.iter().any(|own| own.rv < view.rv || own.end.is_none());
    case.is(Rule::Window) && is_a_sync && !windows.is_empty() && view.clusters.iter().any(is_missed_as)
}
