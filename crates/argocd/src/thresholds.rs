//! How long Argo CD may take, and how often it may repeat itself. `docs/verdicts.md` says how these were measured.

/// So long a silence shows a stall. Argo CD compares whole-second timestamps, and pauses 2 s between waves.
pub const STALL_SECONDS: u64 = 3;
/// So long a silence shows that a sync or a deletion hangs. Either could be merely slow: a refresh waits for neither.
pub const HANG_SECONDS: u64 = 10;
/// After this, "about to move" is no longer believable.
pub const OVERDUE_SECONDS: u64 = 120;
/// The longest back-off that is worth waiting for. It keeps a run within a step's default deadline.
pub const PATIENCE_SECONDS: u64 = 170;

/// A loop goes well past what is healthy, in syncs of one change or in changes of one status.
pub const LOOP_SYNCS: usize = 7;
pub const LOOP_FLIPS: usize = 8;
