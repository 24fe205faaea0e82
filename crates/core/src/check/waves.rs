//! `waves`: an app-of-apps starts a wave only when the earlier waves' children have been Synced and Healthy.

use super::findings::Findings;
use super::violation::{Promise, SYNC_WAVES, seconds};
use crate::history::{Basis, Key, Rule};
use crate::trace::{ApplicationHistory, AppliedWrite, Operation, Trace};

const HEALTH_CHECK: &str = "resource.customizations.health.argoproj.io_Application";

const WITH_HEALTH_CHECK: Promise = Promise {
    rule: Rule::Waves,
    basis: Basis::Documented,
    source: SYNC_WAVES,
    should: "A wave starts only when the resources of the earlier waves are in sync and healthy.",
};
const BY_DEFAULT: Promise = Promise {
    rule: Rule::Waves,
    basis: Basis::Intent,
    source: "https://github.com/argoproj/argo-cd/issues/5126",
    should: "A wave waits for the child applications of the earlier waves. Upstream calls not waiting deliberate \
             since 1.8, and documents a health check for Applications that restores it.",
};

/// A child application of an earlier wave.
struct Child<'a> {
    app: &'a ApplicationHistory,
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
                        "{name} applied {}/{} (wave {}) at {}, before its child {} (wave {}) had been Synced and Healthy",
                        applied.key.kind(),
                        trace.header.short(applied.key.name()),
                        applied.write.marks.wave,
                        seconds(applied.write.at.t),
                        trace.name_of(child.app),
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
    trace: &'a Trace,
    operation: &Operation,
    applied: &AppliedWrite,
) -> Option<Child<'a>> {
    let write = Some(applied.write).filter(|write| !write.deletes && write.marks.hook.is_none())?;
    let child = |key: &Key| {
        let written = trace.objects.writes_between(key, 0, write.rv).last()?;
        let app = trace.applications.get(key.name())?;
        let spec = app.generations.specs.iter().rfind(|spec| spec.view.rv < write.rv)?;
        // The child must have been Healthy during this sync, not only before it.
        let is_ready = spec.well_at_rv.is_some_and(|rv| rv < write.rv)
            && app.was_healthy_between(operation.rv, write.rv);
        (!written.deletes && written.marks.wave < write.marks.wave).then_some(Child {
            app,
            wave: written.marks.wave,
            is_ready,
        })
    };
    let children =
        applied.sync_result.keys.iter().filter(|key| key.is_argocd("Application")).filter_map(child);
    children.min_by_key(|child| child.is_ready)
}
