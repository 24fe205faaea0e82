//! What the controller decides, in parts that a test can swap for wrong ones.

use futures::future::BoxFuture;
use kube::Api;
use kube::api::{DynamicObject, Patch, PatchParams};
use rollcheck_core::reference::{self, Plan, RolloutState};
use rollcheck_core::trace::REFERENCE_USER;
use serde_json::{Value, json};

use super::observed::{Member, ObservedSet};

pub type RolloutStates<'a> = &'a dyn Fn(&str) -> RolloutState;
/// The first step that is not done, and those of its applications that should start now.
pub type Next<'a> = Option<(usize, Vec<&'a str>)>;
pub type Started<'a> = BoxFuture<'a, kube::Result<()>>;

#[derive(Debug, Clone, Copy)]
pub struct Behaviour {
    pub name: &'static str,
    /// Whether it acts on events and on its timer, and not only when a barrier round refreshes its set.
    pub wakes: bool,
    pub plan: fn(&ObservedSet) -> Plan,
    pub is_stale: fn(&ObservedSet, &Member) -> bool,
    pub rollout_state: fn(&ObservedSet, &Member) -> RolloutState,
    pub next: for<'a> fn(&'a Plan, RolloutStates) -> Next<'a>,
    pub start: for<'a> fn(&'a Api<DynamicObject>, &'a ObservedSet, &'a Member) -> Started<'a>,
}

pub const REFERENCE: Behaviour = Behaviour {
    name: "reference",
    wakes: true,
    plan: |observed| Plan::new(&observed.steps, observed.members.iter().map(Member::view)),
    is_stale: |observed, member| observed.is_stale(member),
    rollout_state: |observed, member| observed.rollout_state(member),
    next: |plan, rollout_state| reference::next(plan, rollout_state),
    start: |api, observed, member| write(api, member, operation(observed, member)),
};

#[derive(Debug, Default)]
pub struct Moves<'a> {
    pub refresh: Vec<&'a Member>,
    pub start: Vec<&'a Member>,
}

impl Behaviour {
    /// Refreshes only the current step, and starts nothing while any application in that step has a stale status.
    pub fn moves<'a>(&self, observed: &'a ObservedSet) -> Moves<'a> {
        let members: std::collections::HashMap<_, _> =
            observed.members.iter().map(|member| (member.view().name.as_str(), member)).collect();
        let rollout_state = |name: &str| match members.get(name) {
            Some(member) if !(self.is_stale)(observed, member) => (self.rollout_state)(observed, member),
            _ => RolloutState::Blocked,
        };
        let plan = (self.plan)(observed);
        let Some((step, due)) = (self.next)(&plan, &rollout_state) else { return Moves::default() };
        let at_hand =
            plan.steps[step].applications.iter().filter_map(|name| members.get(name.as_str()).copied());
        let refresh: Vec<_> = at_hand.filter(|member| (self.is_stale)(observed, member)).collect();
        let start = due
            .into_iter()
            .filter(|_| refresh.is_empty())
            .filter_map(|name| members.get(name).copied())
            .collect();
        Moves { refresh, start }
    }
}

/// Pins the sync to the commit last compared, so that a newer one cannot be applied before earlier steps have it.
pub fn operation(observed: &ObservedSet, member: &Member) -> Value {
    let view = member.view();
    let mut sync = json!({"prune": observed.prune, "syncOptions": view.sync_options});
    match &view.compared.commits[..] {
        [commit] => sync["revision"] = json!(commit),
        commits => sync["revisions"] = json!(commits),
    }
    json!({"initiatedBy": {"username": REFERENCE_USER, "automated": true}, "sync": sync, "retry": member.retry})
}

/// Clears the last result in the same write, or the sync could inherit it. After a conflict, the next pass retries.
pub fn write<'a>(api: &'a Api<DynamicObject>, member: &'a Member, operation: Value) -> Started<'a> {
    let metadata = json!({"resourceVersion": member.view().rv.to_string()});
    let patch = Patch::Merge(
        json!({"metadata": metadata, "operation": operation, "status": {"operationState": null}}),
    );
    Box::pin(async move {
        api.patch_metadata(&member.view().name, &PatchParams::default(), &patch).await.map(drop)
    })
}

#[cfg(test)]
mod tests {
    use rollcheck_core::history::{Application, OperationState, Phase, Resource, StepSpec, SyncStatus};
    use rollcheck_core::trace::{ApplicationHistory, Repository};

    use super::*;

    /// For some 60 ms after its sync has succeeded, Argo CD still shows an application as OutOfSync and Missing.
    #[test]
    fn an_application_that_has_just_synced_keeps_its_place() {
        let member = |name: &str, state: Option<OperationState>| {
            let resources = vec![Resource { sync: SyncStatus::OutOfSync, ..Resource::default() }];
            let mut app = ApplicationHistory::default();
            let (name, sync, health) = (name.to_owned(), SyncStatus::OutOfSync, "Missing".into());
            app.view = Application { name, sync, health, resources, state, ..Application::default() };
            Member { app, retry: None }
        };
        let succeeded = OperationState { phase: Phase::Succeeded, ..OperationState::default() };
        let resynced = Default::default();
        let observed = ObservedSet {
            resynced: &resynced,
            steps: vec![StepSpec { max_update: Some("1".into()), ..StepSpec::default() }],
            prune: false,
            members: vec![member("site1", None), member("site2", Some(succeeded))],
            windows: Default::default(),
            repository: &Repository::default(),
            objects: Default::default(),
            now: jiff::Timestamp::UNIX_EPOCH,
        };
        // The control loop refreshes such an application first, and syncs it again only if it has really drifted.
        let due = REFERENCE.moves(&observed).start;
        assert_eq!(Vec::from_iter(due.iter().map(|member| &member.view().name)), ["site2"]);
    }
}
