//! Argo CD's known faults, one file each. `faults/ID.yaml` describes a fault, and its file here recognises it.
//!
//! Each file has three constants: `HISTORY` for `check`, `DUMP` for `explain` and `SET` for `plan`. Each is a
//! function, or the reason why the fault cannot show there. Its tests have a case that is recognised, and a close one
//! that is not.
//!
//! `HISTORY` states positive evidence of the fault's mechanism, and never reads the history's header. No two faults may
//! fit one case, and none may be what is left when the others do not fit.
//!
//! `cargo fmt` does not find modules that a macro declares, so run `rustfmt --edition 2024` on these files.

pub(crate) mod history;
mod prelude;
pub mod set;
#[cfg(test)]
mod tests;

use serde::Serialize;

use crate::dump;

/// How a fault shows in one kind of evidence.
#[derive(Debug, Clone, Copy)]
pub enum Shows<F> {
    By(F),
    /// Why it cannot show there, as a sentence.
    Never(&'static str),
}

impl<F> Shows<F> {
    pub fn function(self) -> Option<F> {
        if let Self::By(function) = self { Some(function) } else { None }
    }
}

/// Whether the fault explains one suspect's part in a violation.
pub type InHistory = Shows<fn(&history::case::Case) -> bool>;
/// What in a user's set exposes it to the fault, on a release that has the fault.
pub type InSet = Shows<fn(&set::PlannedSet) -> Option<set::Exposure>>;
/// The finding for a symptom that the fault causes. With the state `Unknown`, the fault is only a possibility.
pub type InDump = Shows<fn(&dump::Seen, dump::Symptom) -> Option<dump::Finding>>;

macro_rules! faults {
    ($($id:ident in $file:ident,)*) => {
        $(mod $file;)*

        /// A known fault. It is written as the stem of its YAML file.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
        #[serde(rename_all = "kebab-case")]
        pub enum FaultId { $($id),* }

        impl FaultId {
            pub const ALL: &[Self] = &[$(Self::$id),*];

            pub fn in_history(self) -> InHistory { match self { $(Self::$id => $file::HISTORY),* } }
            pub fn in_dump(self) -> InDump { match self { $(Self::$id => $file::DUMP),* } }
            pub fn in_set(self) -> InSet { match self { $(Self::$id => $file::SET),* } }
        }
    };
}

crate::display_as_serialized!(FaultId);

faults! {
    AllAtOnceSpinsStatus in all_at_once_spins_status,
    AutomatedFreesPlace in automated_frees_place,
    AutomatedSpinsStatus in automated_spins_status,
    BadElementStopsRollout in bad_element_stops_rollout,
    BrokenSourceShowsHealthy in broken_source_shows_healthy,
    CliFailsOnKeptResource in cli_fails_on_kept_resource,
    ClusterResourceAppliedThoughInSync in cluster_resource_applied_though_in_sync,
    CopiedAnnotationDefeatsAllowEmpty in copied_annotation_defeats_allow_empty,
    DeletedApplicationSpinsStatus in deleted_application_spins_status,
    DeletedApplicationSynced in deleted_application_synced,
    DeletionOutrunsItsHook in deletion_outruns_its_hook,
    DriftNotRepaired in drift_not_repaired,
    DroppedApplicationsIgnoreReverseOrder in dropped_applications_ignore_reverse_order,
    DryRunReplacesResource in dry_run_replaces_resource,
    DyingApplicationCountsAsDone in dying_application_counts_as_done,
    EditJoinsRunningSync in edit_joins_running_sync,
    EditOfSeveralSourcesNotSynced in edit_of_several_sources_not_synced,
    EmptyApplicationBlocksStep in empty_application_blocks_step,
    FailedHookCountsAsDone in failed_hook_counts_as_done,
    FailedSyncBlocksStepAfterFix in failed_sync_blocks_step_after_fix,
    FirstComparisonFreesPlace in first_comparison_frees_place,
    ForceDestroysOthersResources in force_destroys_others_resources,
    FullSyncInheritsSelection in full_sync_inherits_selection,
    GeneratePathsForgetsCommitUnderWindow in generate_paths_forgets_commit_under_window,
    GeneratePathsHidesCommit in generate_paths_hides_commit,
    GeneratedHookNamesCollide in generated_hook_names_collide,
    HalfAppliedChildCountsAsHealthy in half_applied_child_counts_as_healthy,
    HeldHookBlocksSync in held_hook_blocks_sync,
    HookFinalizerBlocksDeletion in hook_finalizer_blocks_deletion,
    HookRunsOnStaleHealth in hook_runs_on_stale_health,
    IgnoredFieldDropsListChange in ignored_field_drops_list_change,
    IgnoredHealthBlocksWave in ignored_health_blocks_wave,
    KeptResourceBlocksStep in kept_resource_blocks_step,
    KeptResourceRequiresPruning in kept_resource_requires_pruning,
    LaterStepRefreshedFirst in later_step_refreshed_first,
    LongNameBlocksDeletion in long_name_blocks_deletion,
    MissingCrdBlocksStep in missing_crd_blocks_step,
    NamespaceTakesOthersResources in namespace_takes_others_resources,
    NewDestinationNotSynced in new_destination_not_synced,
    NewerCommitFreesPlace in newer_commit_frees_place,
    NewerCommitRidesAlong in newer_commit_rides_along,
    NoStepsCrashesController in no_steps_crashes_controller,
    NoStepsSpinsStatus in no_steps_spins_status,
    OnlyPreviousStepAwaited in only_previous_step_awaited,
    OutOfSyncFreesPlace in out_of_sync_frees_place,
    OutOfSyncSpinsStatus in out_of_sync_spins_status,
    OutOfSyncSyncedForEver in out_of_sync_synced_for_ever,
    OverlappingStepsDeadlock in overlapping_steps_deadlock,
    ParentRemovesChildFinalizers in parent_removes_child_finalizers,
    OwnManifestBlocksDeletion in own_manifest_blocks_deletion,
    ParkedSyncBlocksManualSync in parked_sync_blocks_manual_sync,
    ParkedSyncCannotBeTerminated in parked_sync_cannot_be_terminated,
    PendingAfterNewerCommit in pending_after_newer_commit,
    PostSelectorIgnoresValues in post_selector_ignores_values,
    RecreatedApplicationNotSynced in recreated_application_not_synced,
    RefusedSharedResourceSyncedForEver in refused_shared_resource_synced_for_ever,
    RemovedClusterBlocksDeletion in removed_cluster_blocks_deletion,
    RemovedProjectBlocksDeletion in removed_project_blocks_deletion,
    RemovedSourceSkipsDeleteHook in removed_source_skips_delete_hook,
    ResumedJobCountsAsHealthy in resumed_job_counts_as_healthy,
    RetryBlocksNewerCommit in retry_blocks_newer_commit,
    RetryRestoresOlderCommit in retry_restores_older_commit,
    RetrySkipsFailedHook in retry_skips_failed_hook,
    RolloutInheritsSelectiveSync in rollout_inherits_selective_sync,
    RunningHookCountsAsDone in running_hook_counts_as_done,
    RunningSyncBlocksDeletion in running_sync_blocks_deletion,
    SelfHealTakesCommitWithoutHooks in self_heal_takes_commit_without_hooks,
    SetDeletionIgnoresReverseOrder in set_deletion_ignores_reverse_order,
    SharedResourceDeleted in shared_resource_deleted,
    SharedResourceTakenAtCreation in shared_resource_taken_at_creation,
    SourceErrorCountsAsDone in source_error_counts_as_done,
    SyncInheritsLastResult in sync_inherits_last_result,
    SyncRepeatedWhilePending in sync_repeated_while_pending,
    SyncWaitsForDeletedChild in sync_waits_for_deleted_child,
    SyncWaitsForExpiredHook in sync_waits_for_expired_hook,
    SyncWaitsForHookItDeleted in sync_waits_for_hook_it_deleted,
    TemplateChangeIgnored in template_change_ignored,
    TwoPhaseHookSkipsDeletion in two_phase_hook_skips_deletion,
    UnmatchedRaisePercentage in unmatched_raise_percentage,
    UnrelatedCommitRepairsDrift in unrelated_commit_repairs_drift,
    WavesIgnoreChildHealth in waves_ignore_child_health,
    WindowMissesClusterAlias in window_misses_cluster_alias,
}
