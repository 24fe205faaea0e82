//! A failed sync leaves its finalizer on a hook, which blocks the application's deletion.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    let is_held =
        |hook: &Object| hook.deleting && hook.finalizers.iter().any(|name| name.ends_with("/hook-finalizer"));
    let mut objects = case.app.keys.iter().filter_map(|key| case.then.objects.live(key));
    case.breaks(DELETION_ENDS) && case.app.pending().is_none() && objects.any(is_held)
});

pub const DUMP: InDump = Todo;

pub const SET: InSet = By(|set| set.by_object(|app, object| app.is_hook_among_resources(object)));

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_another_finalizer_holds_the_hook() {
        near_miss(
            FaultId::HookFinalizerBlocksDeletion,
            "hooks-finalizer-left-behind.3.3.6",
            objects(|object| {
                if object.marks.hook.is_some() {
                    object.finalizers = vec!["example.com/cleanup".into()]
                }
            }),
        );
    }
}
