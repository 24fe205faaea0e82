//! What is kept of an ApplicationSet in a dump.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use rollcheck_argocd::quote::Withheld;
use rollcheck_argocd::repository::{identity, without_secrets};
use rollcheck_argocd::{ApplicationSet, SetCondition, SetEntry};

use super::Id;
use crate::history;

/// Its messages are safe to print.
#[derive(Debug)]
pub struct Set {
    pub id: Id,
    pub view: history::Set,
    pub is_rolling: bool,
    pub created: Timestamp,
    pub deleted: Option<Timestamp>,
    /// When it was made, or its status last changed.
    pub last_activity: Timestamp,
    /// When it got its error, or the epoch.
    pub complained: Timestamp,
    pub awaits_refresh: bool,
    /// Why its controller could not answer a refresh.
    pub lost_refresh: Option<String>,
    /// If its error is a generator's, what its git generators read, as in a [`super::Branch`].
    pub suspect_repositories: Vec<String>,
    pub least_applications: usize,
    /// What its template has every application follow, for each source.
    pub fixed_revisions: Vec<Option<String>>,
    /// Its `applicationsSync` lets it change its applications.
    pub updates: bool,
    pub has_conditions: bool,
    /// A condition that rollcheck does not know, or that is bad news without being an error.
    pub odd_condition: Option<String>,
    /// What its rollout says of each application.
    pub entries: BTreeMap<String, SetEntry>,
    /// The applications that its status lists.
    pub listed: BTreeSet<String>,
}

impl Set {
    pub(super) fn new(set: ApplicationSet, withheld: &mut Withheld) -> Self {
        let mut view = history::Set::from(&set);
        view.error = view.error.map(|message| withheld.brief(&message));
        let ApplicationSet { metadata, spec, status } = set;
        let odd = status.conditions.iter().find(|condition| !condition.is_routine());
        let complained = status.error().and_then(|error| error.last_transition_time).unwrap_or_default();
        let lost_refresh = status.lost_refresh().map(|error| withheld.brief(&error.message));
        let has_failed_generator = status.error().is_some_and(SetCondition::is_of_a_generator);
        let from_git = spec.all_generators().into_iter().filter_map(|generator| generator.git.as_ref());
        let entries = status.application_status.into_iter();
        let entries = BTreeMap::from_iter(entries.map(|entry| (entry.application.clone(), entry)));
        let made = status.resources.into_iter().map(|application| application.name);
        let created = metadata.creation_timestamp.unwrap_or_default();
        let changes = status.conditions.iter().map(|condition| condition.last_transition_time);
        let changes = changes.chain(entries.values().map(|entry| entry.last_transition_time));
        Self {
            id: Id::of(&metadata),
            view,
            is_rolling: spec.strategy.is_rolling(),
            created,
            deleted: metadata.deletion_timestamp,
            last_activity: changes.flatten().fold(created, Timestamp::max),
            complained,
            awaits_refresh: metadata.awaits_refresh(),
            lost_refresh,
            suspect_repositories: from_git
                .filter(|_| has_failed_generator)
                .map(|git| identity(&without_secrets(&git.repo_url)))
                .collect(),
            least_applications: spec.least_applications(),
            fixed_revisions: spec.fixed_revisions(),
            updates: spec.sync_policy.updates(),
            has_conditions: !status.conditions.is_empty(),
            odd_condition: odd.map(|odd| format!("{}: {}", odd.r#type, withheld.brief(&odd.message))),
            listed: made.chain(entries.keys().cloned()).collect(),
            entries,
        }
    }
}
