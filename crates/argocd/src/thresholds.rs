//! How long Argo CD may take, and how often it may repeat itself. `docs/rules.md` says how these were measured.

/// A silence of this length shows a stall. Argo CD compares whole-second timestamps, and pauses 2 s between waves.
pub const STALL_SECONDS: u64 = 3;
/// A silence of this length shows that a sync or a deletion hangs. It is longer, since either may be merely slow.
pub const HANG_SECONDS: u64 = 10;
/// After this, "about to move" is no longer believable.
pub const OVERDUE_SECONDS: u64 = 120;
/// The longest back-off that is worth waiting for. It keeps a run within a step's default deadline.
pub const PATIENCE_SECONDS: u64 = 170;
/// Argo CD looks at git this often, by default, counting its jitter.
pub const RESYNC_SECONDS: u64 = 180;
/// A set that has an error tries again after this.
pub const SET_RETRY_SECONDS: u64 = 180;
/// A volume, an address, a node or a pod's dependency usually comes within this.
pub const PROVISION_SECONDS: u64 = 180;
/// A sync or a hook usually ends within this. So does a Deployment's rollout, which by default fails after 600 s.
pub const WORK_SECONDS: u64 = 900;

/// This many syncs of one change are a loop. A healthy rollout stays well below it.
pub const LOOP_SYNCS: usize = 7;
/// Likewise for changes of what a set calls one application.
pub const LOOP_FLIPS: usize = 8;
