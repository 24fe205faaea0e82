//! `waves`: an app-of-apps starts a wave only when the earlier waves' children have been Synced and Healthy.

use super::findings::Findings;
use super::violation::{Promise, SYNC_WAVES, seconds};
use crate::history::{Basis, Key, Rule};
use crate::trace::{ApplicationHistory, AppliedWrite, Operation, Trace};

const HEALTH_CHECK: &str = "resource.customizations.health.argoproj.io_Application";

pub const WITH_HEALTH_CHECK: Promise = Promise {
    id: "waves-await-health",
    rule: Rule::Waves,
    basis: Basis::Documented,
    source: SYNC_WAVES,
    should: "A wave starts only when the resources of the earlier waves are in sync and healthy.",
};
pub const BY_DEFAULT: Promise = Promise {
    id: "waves-await-children",
    rule: Rule::Waves,
    basis: Basis::Intent,
    source: "https://github.com/argoproj/argo-cd/issues/5126",
    should: "A wave waits for the child applications of the earlier waves. Upstream calls not waiting deliberate \
             since 1.8, and documents a health check for Applications that restores it.",
};

/// A child application of an earlier wave.
struct Child<'a> {
    name: &'a str,
    wave: i64,
    is_ready: bool,
}

pub fn check(trace: &Trace, findings: &mut Findings) {
    let promise =
        if trace.header.settings.contains_key(HEALTH_CHECK) { WITH_HEALTH_CHECK } else { BY_DEFAULT };
    let is_parent = |app: &&ApplicationHistory| app.keys.iter().any(|key| key.is_argocd("Application"));
    for parent in trace.applications.values().filter(is_parent) {
        for operation in &parent.operations {
            for applied in operation.applied_writes(&trace.objects) {
                let Some(child) = least_ready_child(trace, operation, &applied) else { continue };
                let violation = (!child.is_ready).then(|| {
                    let name = trace.name_of(parent);
                    let message = format!(
                        "{name} applied {}/{} (wave {}) at {}, \
                         before its child {} (wave {}) had been Synced and Healthy",
                        applied.key.kind(),
                        trace.header.short(applied.key.name()),
                        applied.write.marks.wave,
                        seconds(applied.write.at.t),
                        trace.header.short(child.name),
                        child.wave,
                    );
                    promise.broken(Some(name), message, &[applied.write.at, applied.sync_result.at])
                });
                findings.judge(Rule::Waves, violation);
            }
        }
    }
}

fn least_ready_child<'a>(
    trace: &Trace,
    operation: &'a Operation,
    applied: &AppliedWrite<'a>,
) -> Option<Child<'a>> {
    let write = Some(applied.write).filter(|write| !write.deletes && write.marks.hook.is_none())?;
    let is_ready = |app: &ApplicationHistory| {
        let spec = app.generations.specs.iter().rfind(|spec| spec.view.rv < write.rv);
        // The child must have been Healthy during this sync, not only before it.
        spec.and_then(|spec| spec.well_at_rv).is_some_and(|rv| rv < write.rv)
            && app.was_healthy_between(operation.rv, write.rv)
    };
    let child = |key: &'a Key| {
        let written =
            trace.objects.writes_between(key, 0, write.rv).last().filter(|earlier| !earlier.deletes);
        // A child that has not even been made yet is known only from the rendering.
        let rendered = applied.sync_result.output.as_ref().and_then(|output| output.declares(key));
        let wave = rendered.map(|manifest| &manifest.marks).or(written.map(|earlier| &earlier.marks))?.wave;
        let is_ready = written.and(trace.applications.get(key.name())).is_some_and(is_ready);
        (wave < write.marks.wave).then_some(Child { name: key.name(), wave, is_ready })
    };
    let unlisted = operation.remainder.keys.iter().filter(|key| {
        !operation.request.partial
            && applied.sync_result.output.as_ref().is_some_and(|output| output.declares(key).is_some())
    });
    let children = applied.sync_result.keys.iter().chain(unlisted).filter(|key| key.is_argocd("Application"));
    children.filter_map(child).min_by_key(|child| child.is_ready)
}
