//! What real Argo CD did with a pull request, by the history of its run.

use std::collections::{BTreeMap, BTreeSet};

use rollcheck_argocd::{ConditionType, Message};
use rollcheck_core::history::{Application, Ending, Event, History, Key, Phase, SyncStatus};

/// Names have `shop` in place of the run's id.
#[derive(Debug, Default)]
pub struct Outcome {
    /// The applications that were made, changed or deleted, or whose syncs wrote or deleted an object.
    pub written: BTreeSet<String>,
    /// As `Kind/name`.
    pub deleted: BTreeSet<String>,
    /// What the base lacks, and is there again after its last deletion. A set can sync twice for one change.
    pub remade: BTreeSet<String>,
    /// The applications that tried to sync as the pull request has them.
    pub synced: BTreeSet<String>,
    pub refused_by_server: BTreeSet<String>,
    pub refused_by_project: BTreeSet<String>,
}

fn spec(app: &Application) -> impl PartialEq {
    (app.spec.clone(), app.namespace.clone(), app.auto_sync, app.sync_options.clone())
}

impl Outcome {
    /// Fails if the run does not show both a base that synced and a rest after the change.
    pub fn of(history: &History) -> Result<Self, String> {
        let named = |name: &str| name.replace(&history.header.id, "shop");
        let (mut apps, mut digests) = (BTreeMap::<&str, &Application>::new(), BTreeMap::<&Key, &str>::new());
        let (mut base, mut touched, mut outcome) = (None, BTreeSet::new(), Self::default());
        let (mut sync_results, mut of_base) = (BTreeSet::new(), BTreeSet::new());
        for (_, record) in &history.records {
            match (&record.event, &base) {
                (Event::Commit { name, sha, .. }, _) if name == "B" => {
                    if let Some(app) = apps.values().find(|app| app.sync != SyncStatus::Synced) {
                        return Err(format!("{} is not in sync with the base", app.name));
                    }
                    base = Some((apps.clone(), sha));
                }
                (Event::Application(app), None) => drop(apps.insert(&app.name, app)),
                (Event::Application(app), Some((before, _))) => {
                    let old = before.get(&*app.name);
                    outcome
                        .written
                        .extend(old.is_none_or(|old| spec(old) != spec(app)).then(|| named(&app.name)));
                    if old.is_none_or(|old| old.state != app.state) {
                        sync_results
                            .extend(app.results().iter().map(|result| (&app.name, result.key.to_string())));
                    }
                    apps.insert(&app.name, app);
                }
                (Event::Object(object), _) => {
                    let is_written = digests.insert(&object.key, &object.digest) != Some(&object.digest);
                    touched.extend((is_written && base.is_some()).then(|| object.key.to_string()));
                    let title = named(&object.key.to_string());
                    if base.is_none() {
                        of_base.insert(title);
                    } else if !of_base.contains(&title) && outcome.deleted.contains(&title) {
                        outcome.remade.insert(title);
                    }
                }
                (Event::Gone { key, .. }, Some(_)) => {
                    touched.insert(key.to_string());
                    outcome.remade.remove(&named(&key.to_string()));
                    outcome.deleted.insert(named(&key.to_string()));
                    if key.is_argocd("Application") {
                        apps.remove(key.name());
                        outcome.written.insert(named(key.name()));
                    }
                }
                (Event::End { ending }, _)
                    if !matches!(ending, Ending::Finished | Ending::Unreached { .. }) =>
                {
                    return Err(format!("the run ended as {ending:?}"));
                }
                (Event::Gap { stream, .. }, _) => return Err(format!("the watch of {stream} has a gap")),
                _ => {}
            }
        }
        let (before, _) = base.ok_or("the change was never committed")?;
        // A set writes to its applications too, so those writes say nothing of their parent.
        let writes =
            sync_results.iter().filter(|(_, key)| touched.contains(key) && !key.starts_with("Application"));
        outcome.written.extend(writes.map(|(name, _)| named(name)));
        for app in apps.values() {
            let is_new =
                |state: &_| before.get(&*app.name).is_none_or(|old| old.state.as_ref() != Some(state));
            let sync = app.state.as_ref().filter(|state| {
                is_new(state) && (state.revision.spec == app.spec || state.phase != Phase::Succeeded)
            });
            let failures = Vec::from_iter(
                sync.iter().flat_map(|sync| &sync.results).filter(|result| result.has_failed()),
            );
            let by_project = failures.iter().any(|result| Message::NotPermitted.is_in(&result.message))
                || app.condition(&ConditionType::InvalidSpecError).is_some();
            let by_server = failures.iter().any(|result| !Message::NotPermitted.is_in(&result.message))
                || app.reports(Message::OfDiff);
            outcome.synced.extend(sync.map(|_| named(&app.name)));
            outcome.refused_by_project.extend(by_project.then(|| named(&app.name)));
            outcome.refused_by_server.extend(by_server.then(|| named(&app.name)));
        }
        Ok(outcome)
    }
}
