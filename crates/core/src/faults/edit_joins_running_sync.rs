//! An edit of the source joins a running sync, after the sync's PreSync hook has run.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    let views = case.past.views(case.name(), case.evidence());
    case.breaks(ONE_CHANGE) && views.array_windows().any(|[one, next]| one.spec != next.spec)
});

pub const DUMP: InDump = Never("A sync's result does not say which source each hook was rendered from.");

pub const SET: InSet =
    By(|set| set.by_object(|app, object| object.is_hook_of(SyncPhase::PreSync) && app.has_inline_values()));

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_the_spec_stayed_the_same() {
        near_miss(
            FaultId::EditJoinsRunningSync,
            "revision-parameter-changed-mid-sync.2.12.3",
            views(|view| view.spec = "unedited".into()),
        );
    }
}
