//! Whether a sync did all that it had to.

use std::collections::BTreeSet;

use super::{Creation, EndedSync};
use crate::check::Violation;
use crate::check::findings::Findings;
use crate::check::violation::{Promise, SYNC_WAVES, seconds};
use crate::history::{Basis, Key, Manifest, ResultCode, Rule, SyncPhase};
use crate::trace::{End, SyncResult};

pub const RUNS_HOOKS: Promise = Promise {
    id: "runs-hooks",
    rule: Rule::Hooks,
    basis: Basis::Documented,
    source: SYNC_WAVES,
    should: "A sync that brings a new change runs its PreSync, Sync and PostSync hooks, \
             unless a person chose its resources.",
};

pub const AWAITS_HOOKS: Promise =
    Promise { id: "awaits-hooks", should: "A sync succeeds only when its hooks have.", ..RUNS_HOOKS };

pub const ONE_CHANGE: Promise = Promise {
    id: "hooks-of-one-change",
    basis: Basis::Intent,
    source: "https://github.com/argoproj/argo-cd/issues/13187",
    should: "A sync runs the hooks of the same change whose resources it applies.",
    ..RUNS_HOOKS
};

pub const APPLIES_ALL: Promise = Promise {
    id: "applies-all",
    should: "A sync that succeeds has applied every resource that its change altered, \
             unless a person chose its resources.",
    ..RUNS_HOOKS
};

pub const ON_FAILURE: Promise = Promise {
    id: "sync-fail-hooks-on-failure",
    should: "SyncFail hooks run when a sync fails, and only then.",
    ..RUNS_HOOKS
};

pub const RETRIES: Promise = Promise {
    id: "retry-runs-failed-hook",
    basis: Basis::Intent,
    source: "https://github.com/argoproj/argo-cd/issues/14046",
    should: "A retry runs the hook that failed again.",
    ..RUNS_HOOKS
};

/// For a sync that brought a new generation. `before` is the result that brought the one before, and `next_rv` is
/// where the application's next sync begins.
pub(super) fn check_success(
    sync: &EndedSync,
    before: Option<&SyncResult>,
    next_rv: u64,
    findings: &mut Findings,
) {
    let EndedSync { operation, result, output, .. } = sync;
    let is_altered = |key: &Key| {
        let old = before.and_then(|before| before.output.as_ref()?.declares(key));
        output
            .declares(key)
            .is_some_and(|new| new.marks.hook.is_none() && old.is_none_or(|old| old.digest != new.digest))
    };
    // Auto-sync may repair drift, with no hooks, at a commit that changed nothing but hooks.
    let is_repair = operation.is_self_heal() && !operation.differing.iter().any(|(_, key)| is_altered(key));
    if operation.end != Some(End::Succeeded) || is_repair {
        return;
    }
    findings.count(Rule::Hooks, 1);
    let (on_failure, others): (Vec<_>, Vec<_>) =
        hooks(sync).partition(|hook| hook.marks.phases() == [SyncPhase::SyncFail]);
    let unfinished = others.iter().copied().filter(|hook| is_unfinished(sync, hook));
    findings.violations.extend(broken(
        sync,
        AWAITS_HOOKS,
        "succeeded without the success of",
        unfinished.map(describe),
    ));
    let skipped = others.into_iter().filter(|hook| !has_run(sync, hook));
    findings.violations.extend(broken(sync, RUNS_HOOKS, "succeeded without running", skipped.map(describe)));
    let needless = on_failure
        .into_iter()
        .filter(|hook| operation.retries.is_empty() && sync.creations_of(hook).next().is_some());
    findings.violations.extend(broken(sync, ON_FAILURE, "succeeded, yet ran", needless.map(describe)));

    let outdated = hooks(sync).filter(|hook| is_outdated(sync, hook, next_rv));
    findings.violations.extend(broken(
        sync,
        ONE_CHANGE,
        "also applied a later edit, which missed",
        outdated.map(describe),
    ));

    let differing = operation.differing.iter().filter(|(generation, _)| *generation == result.generation);
    let left_out =
        differing.map(|(_, key)| key).filter(|key| is_altered(key) && is_unwritten(sync, key, next_rv));
    findings.violations.extend(broken(
        sync,
        APPLIES_ALL,
        "succeeded without applying",
        left_out.map(Key::to_string),
    ));
}

/// Only a hook or a resource that failed as it ran shows that the sync got as far as applying anything. One that fails
/// its dry run runs no hooks.
pub(super) fn check_failure(sync: &EndedSync, findings: &mut Findings) {
    let was_terminated = sync.operation.was_terminated();
    let (on_failure, others): (Vec<_>, Vec<_>) =
        hooks(sync).partition(|hook| hook.marks.phases().contains(&SyncPhase::SyncFail));
    let has_failed = |hook: &Manifest| sync.result.failed.iter().any(|key| hook.makes(key));
    let failed = Vec::from_iter(others.into_iter().filter(|hook| !was_terminated && has_failed(hook)));
    if let Some(retry) = sync.operation.retries.last().filter(|_| !failed.is_empty()) {
        let is_stale = |hook: &&Manifest| {
            let is_remade = hook.generated || hook.marks.has_delete_policy("BeforeHookCreation");
            is_remade
                && sync.creations_of(hook).next().is_some()
                && sync.creations_of(hook).all(|applied| applied.write.rv < retry.rv)
        };
        let stale = failed.iter().copied().filter(is_stale);
        findings.judge(
            Rule::Hooks,
            broken(sync, RETRIES, "failed its last retry without running", stale.map(describe)),
        );
    }
    let is_resource = |key: &Key| sync.output.marks_of(key).is_some_and(|marks| marks.hook.is_none());
    let is_degraded = !was_terminated && sync.result.failed.iter().any(is_resource);
    if !on_failure.is_empty() && (is_degraded || !failed.is_empty()) {
        let is_refused =
            |hook: &Manifest| sync.result.keys_with(ResultCode::SyncFailed).any(|key| hook.makes(key));
        let skipped = on_failure.into_iter().filter(|hook| !has_run(sync, hook) && !is_refused(hook));
        findings
            .judge(Rule::Hooks, broken(sync, ON_FAILURE, "failed without running", skipped.map(describe)));
    }
}

/// The docs say that Helm's hooks are ignored where there are any of Argo CD's own.
fn hooks<'a>(sync: &EndedSync<'a>) -> impl Iterator<Item = &'a Manifest> + use<'a> {
    let all = sync
        .output
        .manifests()
        .filter(|manifest| manifest.marks.hook.as_ref().is_some_and(|hook| hook != "crd-install"));
    let all = Vec::from_iter(all);
    let has_own = all.iter().any(|hook| !hook.marks.is_helm_hook());
    all.into_iter()
        .filter(move |hook| !(hook.marks.phases().is_empty() || has_own && hook.marks.is_helm_hook()))
}

fn has_run<'a>(sync: &EndedSync<'a>, hook: &'a Manifest) -> bool {
    // A named hook is created only once, unless its policy deletes it.
    let stays = !hook.generated && !hook.marks.has_delete_policy("BeforeHookCreation");
    let results = sync.operation.sync_results.iter();
    let listed = results.flat_map(|result| result.keys.iter().map(|key| (result.rv, key)));
    let unwatched =
        listed.filter(|(_, key)| hook.makes(key) && !key.is_always_watched(&sync.trace.header.id));
    let runs = sync.creations_of(hook).map(|creation| (creation.write.rv, creation.key)).chain(unwatched);
    let names = BTreeSet::from_iter(of_last_attempt(sync, runs).map(Key::name));
    // Hooks that share a `generateName` need an object each.
    names.len() >= hook.count_twins(hooks(sync)).max(1)
        || stays && sync.objects_of(hook).any(|(_, life)| life.existed_at(sync.operation.rv))
}

/// Of a hook's runs, each with its resource version, those of the last attempt that had any. A retry runs the hooks
/// anew, so what two attempts made does not add up to a pair of twins.
fn of_last_attempt<T>(sync: &EndedSync, runs: impl Iterator<Item = (u64, T)>) -> impl Iterator<Item = T> {
    let runs = Vec::from_iter(runs.map(|(rv, run)| (sync.operation.attempt_at(rv), run)));
    let last = runs.iter().map(|(attempt, _)| *attempt).max();
    runs.into_iter().filter(move |(attempt, _)| Some(*attempt) == last).map(|(_, run)| run)
}

/// Whether a change that came after the hook was created alters both the hook and a resource that the sync wrote, and
/// the application was then done with that change with no further sync. The sync must have applied it.
fn is_outdated<'a>(sync: &EndedSync<'a>, hook: &'a Manifest, next_rv: u64) -> bool {
    let EndedSync { trace, app, operation, .. } = sync;
    let (generation, Some(new)) = &operation.compared else { return false };
    let change = app.generations.change_at(*generation).and_then(|change| trace.changes.get(change));
    let creation = sync.creations_of(hook).map(|applied| applied.write).max_by_key(|write| write.rv);
    let Some((change, creation)) = change.zip(creation) else { return false };
    let spec = app.generations.specs.iter().rfind(|spec| spec.view.rv < creation.rv);
    let old = spec.and_then(|spec| trace.repository.output(&spec.view, trace.commit_at(creation.made_by)));
    let is_altered = |key: &Key| old.is_some_and(|old| old.declares(key) != new.declares(key));
    let is_hook_altered = old.is_some_and(|old| {
        new.manifests()
            .any(|manifest| manifest.name == hook.name && old.manifests().all(|was| was != manifest))
    });
    creation.made_by < change.at
        && is_hook_altered
        && app.done_with(*generation).is_some_and(|done| done.rv < next_rv)
        && operation.listed_writes(&trace.objects).iter().any(|applied| {
            applied.write.marks.hook.is_none() && applied.write.made_by > change.at && is_altered(applied.key)
        })
}

/// Whether the sync's last run of a hook, or of a twin of it, had failed or was still going when the sync ended.
fn is_unfinished<'a>(sync: &EndedSync<'a>, hook: &'a Manifest) -> bool {
    let runs = sync.creations_of(hook).map(|creation| (creation.write.rv, creation));
    let (unfinished, finished): (Vec<_>, Vec<_>) =
        of_last_attempt(sync, runs).partition(|&Creation { key, life, write }| {
            let is_judged =
                key.is_always_watched(&sync.trace.header.id) && !sync.trace.has_own_health_check(key);
            is_judged
                && !write.marks.ignores_health
                && life.ready_from(write.rv).is_none_or(|ready| ready > sync.result.rv)
        });
    // A later run makes up for an earlier one, but a twin does not.
    let is_short = finished.len() < hook.count_twins(hooks(sync));
    unfinished
        .iter()
        .any(|applied| is_short || finished.iter().all(|later| later.write.rv < applied.write.rv))
}

/// Whether nobody wrote the object between the change and `until`. A watch that began late has the sync's write
/// under a later resource version, so `until` must be later than the sync's end.
fn is_unwritten(sync: &EndedSync, key: &Key, until: u64) -> bool {
    let trace = sync.trace;
    let change = trace.change_of(sync.app, sync.result).and_then(|change| trace.changes.get(change));
    let last = trace.objects.writes_between(key, 0, until).last();
    let is_going = last.is_some_and(|write| {
        write.deletes
            && trace.objects.life(key).is_some_and(|life| {
                life.gone.iter().all(|gone| *gone < write.rv || *gone > sync.operation.rv)
            })
    });
    let is_certain =
        key.is_always_watched(&trace.header.id) || last.is_some() || trace.objects.life(key).is_none();
    key.bears(&trace.header.id)
        && is_certain
        && !is_going
        && change.is_some_and(|change| last.is_none_or(|write| write.made_by < change.at))
}

fn describe(hook: &Manifest) -> String {
    format!("the {} hook {}/{}", hook.marks.hook.as_deref().unwrap_or_default(), hook.kind, hook.name)
}

fn broken(
    sync: &EndedSync,
    promise: Promise,
    deed: &str,
    objects: impl Iterator<Item = String>,
) -> Option<Violation> {
    let mut objects = Vec::from_iter(objects);
    objects.sort_unstable();
    objects.dedup();
    let more = objects.len().checked_sub(4).map(|more| format!(" and {} more", more + 1)).unwrap_or_default();
    objects.truncate(3);
    let EndedSync { trace, app, operation, result, .. } = sync;
    let (name, change) = (trace.name_of(app), trace.label_of(app, result.generation));
    let message = format!(
        "the sync of {name} to {change} at {} {deed} {}{more}",
        seconds(operation.at.t),
        objects.join(", ")
    );
    (!objects.is_empty()).then(|| promise.broken(Some(name), message, &[operation.at, result.at]))
}
