//! The known faults of Argo CD that the bundled fixtures show.

/// A fault's description, and the fixture and variant that show it.
#[derive(Debug, Clone, Copy)]
pub struct Fault(pub &'static str, pub &'static str, pub Option<&'static str>);

pub const RIDES_ALONG: Fault =
    Fault("a sync applies a newer commit than it was asked for", "revision/overtakes", None);
pub const UNTOLD: Fault = Fault(
    "an application counts as done before it is refreshed",
    "revision/later-step-refreshed-first",
    None,
);
pub const HOOK_FAILED: Fault =
    Fault("an application counts as done though its hook failed", "hooks/post-sync-fails", None);
pub const HOOK_RUNS: Fault =
    Fault("an application counts as done while its hook runs", "hooks/running", Some("post-sync"));
pub const SKIPS: Fault = Fault("only the step just before is waited for", "change/skips-a-step", None);
pub const INFLATED: Fault =
    Fault("unmatched applications raise a percentage", "limits/percentage-and-unmatched", None);
pub const SUPERSEDED: Fault = Fault(
    "a newer change frees the place of an application in flight",
    "limits/commit-while-progressing",
    None,
);
pub const LOOP: Fault = Fault(
    "a status that loops frees the place of an application in flight",
    "limits/held-wave",
    Some("automated"),
);
pub const UNCOUNTED: Fault = Fault("an application in flight is not counted", "limits/held-hook", None);
pub const MISSING_KIND: Fault =
    Fault("a kind that may be missing holds the rollout", "health/missing-crd", None);
pub const KEPT: Fault =
    Fault("a resource that must not be pruned holds the rollout", "prune/rollout-prune-false", None);
pub const PENDING: Fault =
    Fault("an application stays Pending after its sync", "revision/changed-while-pending", None);
pub const PENDING_AFTER_FAILURE: Fault = Fault(PENDING.0, "health/missing-crd-resource-removed", None);
pub const CUT_SHORT: Fault =
    Fault("a sync never ends once its controller has restarted", "restarts/application-controller", None);
pub const TWO_STEPS: Fault = Fault("two steps select one application", "selectors/two-steps", None);
pub const DRIFT: Fault = Fault("drift is not repaired", "change/drift", Some("plain"));
pub const TEMPLATE: Fault = Fault("an edit of the template is not rolled out", "change/template-only", None);
pub const PARKED: Fault =
    Fault("a sync that a window held applies nothing", "windows/lifted-after-a-commit", None);
pub const IDLE_HOOK: Fault =
    Fault("a sync with a hook succeeds and leaves a resource out", "hooks/named-pre-sync", None);
pub const LOST_HOOK: Fault = Fault(
    "a sync with a failed resource waits for a hook that it has deleted",
    "hooks/beside-a-failed-resource",
    Some("retry"),
);
pub const SPINS: Fault =
    Fault("a set's status never comes to rest", "rollout/idle-while-waiting", Some("automated"));
pub const RETRIED: Fault =
    Fault("a set starts a failed sync again and again", "rollout/retry-limit-zero", Some("automated"));
pub const STALE_RESULT: Fault =
    Fault("a sync takes over the result of the one before", "hooks/named-pre-sync", None);
pub const STALE_HEALTH: Fault =
    Fault("a wave begins on health from before the sync", "races/hook-on-stale-health", None);
pub const DELETED: Fault =
    Fault("an application is synced while it is being deleted", "deletion/synced-while-deleted", None);
