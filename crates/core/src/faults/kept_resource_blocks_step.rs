//! A surplus resource with Prune=false blocks the next step.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| stalls::differs_only_for(case, Excuse::KeptSurplus));

pub const DUMP: InDump = By(|seen, symptom| {
    const PATCH: &str =
        r#"{"metadata":{"annotations":{"argocd.argoproj.io/compare-options":"IgnoreExtraneous"}}}"#;
    match symptom {
        Symptom::StaysOutOfSync(key, Excuse::KeptSurplus) => {
            let words =
                format!("is Healthy but stays OutOfSync, since {key} has left git and has Prune=false.");
            let finding = seen.says(State::Stuck, words).cause(Cause::KeptSurplus);
            let (kind, name) = (format!("--kind={}", key.kind()), format!("--resource-name={}", key.name()));
            let rest = [&kind, &name, "--patch-type=application/merge-patch+json", "--patch", PATCH];
            Some(seen.command(
                finding,
                "Keep the resource, and have Argo CD overlook it:",
                "patch-resource",
                &rest,
            ))
        }
        Symptom::NotPruned(key) => {
            let words = format!(
                "stays OutOfSync for {key}, which has left git, since its sync did not prune. The rollout will not go on \
                 by itself. If that resource has Prune=false, this is the fault kept-resource-blocks-step, and if not, it \
                 only has to be pruned."
            );
            let resource = [key.kind(), key.name(), &format!("--namespace={}", key.namespace())];
            let advice = "Add the resource to the dump, from the cluster that it is on:";
            Some(Finding {
                lacks: vec![key.clone()],
                ..seen.says(State::Unknown, words).fetch(advice, &resource)
            })
        }
        _ => None,
    }
});

pub const SET: InSet = By(|set| {
    let kept = set.by_object(|app, object| {
        set.awaits(app)
            && app.options(Some(object)).on_prune() == argocd::Removal::Keeps
            && !object.marks.has("IgnoreExtraneous")
    });
    kept.or_else(|| {
        set.by_app(|app| set.awaits(app) && app.options(None).on_prune() == argocd::Removal::Keeps)
    })
});

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_the_surplus_is_not_protected() {
        near_miss(
            FaultId::KeptResourceBlocksStep,
            "prune-rollout-prune-false.3.4.3",
            marks(|marks| marks.options.clear()),
        );
    }
}
