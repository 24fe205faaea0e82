//! A surplus resource with Prune=false blocks the next step.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| stalls::differs_only_for(case, Excuse::KeptSurplus));

pub const DUMP: InDump = Todo;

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
