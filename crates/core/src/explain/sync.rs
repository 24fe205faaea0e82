//! What a sync waits for, and what follows from one that has failed.

use super::application::{Case, HANG_SECONDS, OVERDUE_SECONDS};
use super::{Finding, Hold, State};
use crate::history::{Health, Key, OperationState, Phase, ResultCode};

/// The checker waits no longer for retries.
const PATIENCE_SECONDS: u64 = 170;

impl Case<'_> {
    pub fn terminate(&self, finding: Finding) -> Finding {
        self.command(finding, "End that sync:", "terminate-op", &[])
    }

    pub fn has_hung(&self) -> bool {
        self.context.seconds_since(self.app.last_activity()) >= HANG_SECONDS
    }

    pub fn running_sync(&self) -> Finding {
        let view = &self.app.view;
        let Some(state) = view.state.as_ref().filter(|own| !own.has_ended()) else {
            return self.shut_window().unwrap_or_else(|| self.says(State::Moving, "is about to sync."));
        };
        let is_parked = state.message.contains("blocked by sync window");
        if state.phase == Phase::Terminating {
            return match self.shut_window().filter(|_| is_parked) {
                Some(window) => self
                    .says(
                        State::Stuck,
                        format!("cannot end its sync while a window is shut. {}", window.message),
                    )
                    .fault("parked-sync-cannot-be-terminated"),
                None => self.soon("is ending its sync"),
            };
        }
        if is_parked {
            return self
                .shut_window()
                .or_else(|| self.lacks_its_project())
                .unwrap_or_else(|| self.says(State::Moving, "was held by a sync window that has opened."));
        }
        if state.retry_due {
            return self.retry(state);
        }
        if self.app.asks_to_confirm && state.message.contains("confirmation") {
            return self.confirm("prune a resource");
        }
        let is_awaited = |key: &Key| state.message.contains(&format!("/{}/{}", key.kind(), key.name()));
        match state.results.iter().find(|own| own.phase == Phase::Running && is_awaited(&own.key)) {
            Some(hook) if state.message.starts_with("waiting for completion of hook") => {
                self.awaited_hook(&hook.key, hook.message == "Pending deletion", state)
            }
            Some(resource) if state.message.starts_with("waiting for healthy state") => {
                self.awaited_resource(&resource.key)
            }
            _ => self.says(State::Moving, "is syncing."),
        }
    }

    pub fn confirm(&self, act: &str) -> Finding {
        let finding = self.says(State::Waiting, format!("waits for a person to confirm that it may {act}."));
        self.command(finding, "If it may, confirm:", "confirm-deletion", &[])
    }

    fn retry(&self, state: &OperationState) -> Finding {
        let retry = state.retry.unwrap_or_default();
        let is_soon_over = retry.remaining_seconds.is_some_and(|seconds| seconds <= PATIENCE_SECONDS);
        let how = retry
            .remaining_seconds
            .map_or("for ever".to_owned(), |seconds| format!("for up to {seconds} s more"));
        let is_outdated =
            state.revision.commits != self.app.view.compared.commits && !state.revision.commits.is_empty();
        if is_outdated && self.app.last.names_revision && !retry.refreshes && !is_soon_over {
            let finding = self.says(
                State::Stuck,
                format!(
                    "is kept from a newer commit by a failed sync of an older one, which is retried {how}."
                ),
            );
            return self.terminate(finding.fault("retry-blocks-newer-commit"));
        }
        let state_of_it = if is_soon_over || is_outdated { State::Moving } else { State::Waiting };
        self.says(state_of_it, format!("has a failed sync, which is retried {how}: {}", state.message))
    }

    fn awaited_hook(&self, hook: &Key, was_deleted: bool, state: &OperationState) -> Finding {
        if self.app.live_hooks.iter().any(|name| name == hook.name()) || !self.has_hung() {
            return self
                .says(State::Waiting, format!("waits for its hook {hook} to complete."))
                .hold(Hold::RunningHook);
        }
        let gone =
            |why: &str| self.terminate(self.says(State::Stuck, format!("waits for its hook {hook}, {why}.")));
        // A dump does not say when a hook was made, and a new one is missing from the resources for a moment.
        let is_gone = was_deleted || self.context.seconds_since(self.app.last_activity()) >= OVERDUE_SECONDS;
        if state.results.iter().any(|own| own.status == ResultCode::SyncFailed) {
            gone("which the sync has deleted itself").fault("sync-waits-for-hook-it-deleted")
        } else if hook.kind() == "Job" && is_gone {
            gone("which has gone, as a Job with ttlSecondsAfterFinished does")
                .fault("sync-waits-for-expired-hook")
        } else {
            self.says(
                State::Unknown,
                format!("waits for its hook {hook}, which is not among its live resources."),
            )
            .advise("Take another dump in two minutes. If the hook is still missing, terminate the sync.")
        }
    }

    fn awaited_resource(&self, key: &Key) -> Finding {
        let view = &self.app.view;
        if key.is_argocd("Application") {
            let is_absent = view.out_of_sync().any(|own| own.key.name() == key.name());
            return match self.context.dump.child(key) {
                Some(child) => Case { app: child, entry: None, ..*self }
                    .alone()
                    .unwrap_or_else(|| self.says(State::Moving, "is about to start its next wave.")),
                None if is_absent && self.has_hung() => {
                    let finding = self.says(
                        State::Stuck,
                        format!("waits for its child {} to be Healthy, which has been deleted.", key.name()),
                    );
                    self.terminate(finding.fault("sync-waits-for-deleted-child"))
                }
                None if is_absent => self.says(State::Moving, "is syncing."),
                None => self.absent_child(key),
            };
        }
        let is_live = view
            .resources
            .iter()
            .any(|own| own.key == *key && view.out_of_sync().all(|other| other.key != *key));
        match view.health {
            Health::Progressing | Health::Suspended | Health::Degraded => self.unhealthy(),
            // A resource that is not yet healthy would make the application Progressing, unless its health is ignored.
            Health::Healthy | Health::Missing
                if is_live
                    && self.has_hung()
                    && self.app.compared > self.app.began
                    && view.resources.iter().any(|own| own.key == *key && own.health != Health::Healthy) =>
            {
                let finding = self.says(
                    State::Stuck,
                    format!(
                        "does not count the health of {key}, and its sync still waits for that to be healthy."
                    ),
                );
                finding
                    .fault("ignored-health-blocks-wave")
                    .advise(format!("Make {key} healthy, or move it to the application's last sync wave."))
            }
            _ => self.says(State::Moving, "is syncing."),
        }
    }

    pub fn absent_child(&self, key: &Key) -> Finding {
        let finding =
            self.says(State::Unknown, format!("has the child {}, which the dump lacks.", key.name()));
        finding.run(
            "Add the applications of every namespace to the dump:",
            &["kubectl", "get", "applications", "--all-namespaces", "-o", "yaml"],
        )
    }

    pub fn failed_sync(&self, state: &OperationState) -> Finding {
        if state.results.iter().any(|own| own.message.contains("is not permitted in project")) {
            let finding = self.says(
                State::Stuck,
                format!(
                    "is refused by its project: {}",
                    state.results.iter().find(|own| own.has_failed()).map_or("", |own| &own.message)
                ),
            );
            return finding.advise(format!(
                "Let the project {} admit that, and then sync the application.",
                self.app.view.project
            ));
        }
        let finding = match state.results.iter().find(|own| own.has_failed()) {
            Some(hook)
                if hook.is_failed_hook()
                    && self.app.hooks.iter().any(|(name, _)| name == hook.key.name()) =>
            {
                self.says(State::Waiting, format!("has a failed hook, {}: {}", hook.key, hook.message))
                    .hold(Hold::FailedHook)
            }
            Some(other) => {
                self.says(State::Waiting, format!("has failed to sync {}: {}", other.key, other.message))
            }
            None => self.says(State::Waiting, format!("has failed to sync: {}", state.message)),
        };
        self.command(finding, "Push a commit that mends it, or mend the cause and sync again:", "sync", &[])
    }
}
