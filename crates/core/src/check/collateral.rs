//! `collateral`: no sync, prune or deletion of one application destroys what another still declares.

use super::Violation;
use super::containers::{Containers, holds, is_container};
use super::findings::Findings;
use super::violation::{Promise, SYNC_OPTIONS, seconds};
use crate::history::{Basis, Key, ResultCode, Rule};
use crate::trace::{ApplicationHistory, Author, Moment, Operation, Trace, Write};

pub const SPARES_SHARED: Promise = Promise {
    id: "spares-shared-resources",
    rule: Rule::Collateral,
    basis: Basis::Intent,
    source: "https://github.com/argoproj/argo-cd/issues/22607",
    should: "An application does not delete a resource that another one still declares.",
};
pub const SPARES_CONTENTS: Promise = Promise {
    id: "spares-contents",
    source: SYNC_OPTIONS,
    should: "An application does not delete a namespace or a CRD that holds what another one still declares.",
    ..SPARES_SHARED
};

/// What an application was doing when it deleted an object. The surest cause comes first.
#[derive(Debug, Clone, Copy)]
pub enum Act<'a> {
    Prune(&'a Operation),
    /// The application itself was being deleted.
    Deletion,
    /// A sync deleted an object that it declares, as it does with a hook or under Force.
    Replacement(&'a Operation),
}

/// An application's deletion of an object.
pub struct Destruction<'a> {
    pub app: &'a ApplicationHistory,
    pub act: Act<'a>,
    pub key: &'a Key,
    pub write: &'a Write,
}

impl<'a> Destruction<'a> {
    /// A deletion leaves no trace of its author, so it is put down to an application that had a reason for it.
    pub fn of(trace: &'a Trace, key: &'a Key, write: &'a Write) -> Option<Self> {
        let owners = trace.applications.values().filter(|app| {
            app.keys.contains(key)
                || is_container(key) && app.keys.iter().any(|listed| listed.without_namespace() == *key)
        });
        let all =
            owners.filter_map(|app| Some(Self { app, act: act_of(trace, app, key, write)?, key, write }));
        all.min_by_key(|destruction| match destruction.act {
            Act::Prune(_) => 0,
            Act::Deletion => 1,
            Act::Replacement(_) => 2,
        })
    }

    fn broken(&self, trace: &Trace, promise: Promise, harm: &str, lost: Option<&Write>) -> Violation {
        let (name, key, at) = (trace.name_of(self.app), self.key, seconds(self.write.at.t));
        let (deed, sync) = match self.act {
            Act::Prune(sync) => (format!("{name} pruned {key} at {at}"), Some(sync)),
            Act::Deletion => (format!("the deletion of {name} took {key} with it at {at}"), None),
            Act::Replacement(sync) => {
                (format!("a sync of {name} deleted {key} at {at} to make it anew"), Some(sync))
            }
        };
        let evidence = [Some(self.write.at), sync.map(|sync| sync.at), lost.map(|write| write.at)];
        promise.broken(Some(name), format!("{deed}, {harm}"), &Vec::from_iter(evidence.into_iter().flatten()))
    }
}

fn act_of<'a>(trace: &Trace, app: &'a ApplicationHistory, key: &Key, write: &Write) -> Option<Act<'a>> {
    let is_it = |listed: &Key| listed == key || listed.without_namespace() == *key;
    let sync = app.operations.iter().rfind(|operation| operation.rv < write.rv).and_then(|operation| {
        let writes = operation.applied_writes(&trace.objects);
        Some((operation, writes.into_iter().find(|applied| applied.write.at == write.at)?.sync_result))
    });
    if let Some((operation, result)) = sync {
        let is_pruned = result.keys_with(ResultCode::Pruned).any(is_it);
        let is_declared = result.output.as_ref().is_some_and(|output| output.declares(key).is_some());
        // `CreateNamespace` applies a namespace that no manifest declares.
        let is_applied = is_declared || result.keys_with(ResultCode::Synced).any(is_it);
        if is_pruned || !is_applied && operation.request.prune {
            return Some(Act::Prune(operation));
        } else if is_applied {
            return Some(Act::Replacement(operation));
        }
    }
    let gone = &trace.objects.life(&trace.key_of(app))?.gone;
    let (began, _) = app.deletions.iter().rfind(|(began, _)| *began < write.rv)?;
    (!gone.iter().any(|rv| (*began..write.rv).contains(rv))).then_some(Act::Deletion)
}

/// Judges the deletions after `since`, once the cluster has settled. Only then is it known which applications stay,
/// since a set or a parent deletes its own in no fixed order.
pub fn check(trace: &Trace, since: Moment, findings: &mut Findings) {
    // Format 1 knows only what files declare, which may be more than is rendered.
    if trace.header.format == 1 {
        return;
    }
    let (containers, survivors) = (Containers::of(trace), survivors(trace));
    let writes =
        trace.objects.lives().flat_map(|(key, life)| life.writes.iter().map(move |write| (key, write)));
    let deletions = writes.filter(|(key, write)| {
        write.deletes
            && write.at > since
            && write.author == Author::Other
            && !write.has_expired
            && !containers.have_lost(key, write)
    });
    for destruction in deletions.filter_map(|(key, write)| Destruction::of(trace, key, write)) {
        let others = survivors.iter().copied().filter(|other| !std::ptr::eq(*other, destruction.app));
        let others = Vec::from_iter(others);
        if !others.is_empty() {
            findings.judge(Rule::Collateral, harm(trace, &destruction, &others));
        }
    }
}

/// The applications that are not being deleted, and whose set or parent is not either.
fn survivors(trace: &Trace) -> Vec<&ApplicationHistory> {
    let parents = Vec::from_iter(trace.live_applications().filter(|app| app.view.deleting));
    let is_going = |key: &Key| {
        trace.objects.live(key).is_some_and(|object| object.deleting)
            || parents.iter().any(|parent| parent.view.resources.iter().any(|listed| listed.key == *key))
    };
    let stays = |app: &&ApplicationHistory| {
        let set = app.view.set.as_ref().map(|set| trace.argocd_key("ApplicationSet", set));
        !app.view.deleting && !is_going(&trace.key_of(app)) && !set.is_some_and(|set| is_going(&set))
    };
    trace.live_applications().filter(stays).collect()
}

fn harm(trace: &Trace, destruction: &Destruction, others: &[&ApplicationHistory]) -> Option<Violation> {
    let Destruction { key, write, .. } = *destruction;
    let declarer = |key: &Key| {
        let declares = |other: &&&ApplicationHistory| {
            other.keys.contains(key)
                && [write.made_by, trace.now]
                    .into_iter()
                    .all(|at| trace.declaration(other, key, at).is_some())
        };
        Some(trace.name_of(others.iter().find(declares)?))
    };
    let lost =
        contents(trace, key, write).find_map(|(content, loss)| Some((content, loss, declarer(content)?)));
    let loss = lost.map(|(_, loss, _)| loss);
    match declarer(key) {
        Some(other) => {
            let along = lost.map(|(content, _, owner)| format!("; {content} of {owner} went with it"));
            let harm = format!("though {other} still declares it{}", along.unwrap_or_default());
            Some(destruction.broken(trace, SPARES_SHARED, &harm, loss))
        }
        None => lost.map(|(content, _, owner)| {
            let harm = format!("and so destroyed {content}, which {owner} still declares");
            destruction.broken(trace, SPARES_CONTENTS, &harm, loss)
        }),
    }
}

/// The objects that were deleted while their namespace or CRD was, each with its deletion.
pub fn contents<'a>(
    trace: &'a Trace,
    container: &'a Key,
    began: &Write,
) -> impl Iterator<Item = (&'a Key, &'a Write)> {
    let gone = trace.objects.life(container).and_then(|life| life.gone.iter().find(|rv| **rv >= began.rv));
    let during = began.rv..gone.copied().unwrap_or(u64::MAX);
    let lives = is_container(container).then(|| trace.objects.lives()).into_iter().flatten();
    lives.filter(move |(key, _)| holds(container, key)).filter_map(move |(key, life)| {
        let is_loss =
            |write: &&Write| write.deletes && write.author == Author::Other && during.contains(&write.rv);
        Some((key, life.writes.iter().find(is_loss)?))
    })
}
