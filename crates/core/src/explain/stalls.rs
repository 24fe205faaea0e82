//! The registered stalls of a rollout, each by the evidence that it leaves in one dump.

use super::application::{Case, STALL_SECONDS};
use super::dump::Entry;
use super::{Finding, State};
use crate::history::{Claim, Phase, SyncStatus};
use crate::trace::Excuse;

const IGNORE_EXTRANEOUS: &str =
    r#"{"metadata":{"annotations":{"argocd.argoproj.io/compare-options":"IgnoreExtraneous"}}}"#;

impl Case<'_> {
    /// The application is done, and its set does not call it Healthy.
    pub fn not_acknowledged(&self, entry: &Entry) -> Finding {
        let view = &self.app.view;
        let excused = view.out_of_sync().find_map(|own| Some((self.excuse(own)?, &own.key)));
        let is_settled = self.app.compared >= self.app.ended || entry.is_of_older_controller;
        match excused.filter(|_| view.sync == SyncStatus::OutOfSync && is_settled) {
            Some((Excuse::MissingKind, key)) => {
                let finding = self.says(
                    State::Stuck,
                    format!(
                        "is Healthy but stays OutOfSync, since the cluster does not serve the kind {}.",
                        key.kind()
                    ),
                );
                let words = format!(
                    "Install the CRD of {}.{}, and then sync the application:",
                    key.kind(),
                    key.group()
                );
                return self.command(finding.fault("missing-crd-blocks-step"), &words, "sync", &[]);
            }
            Some((Excuse::KeptSurplus, key)) => {
                let finding = self.says(
                    State::Stuck,
                    format!("is Healthy but stays OutOfSync, since {key} has left git and has Prune=false."),
                );
                let (kind, name) =
                    (format!("--kind={}", key.kind()), format!("--resource-name={}", key.name()));
                let rest =
                    [&kind, &name, "--patch-type=application/merge-patch+json", "--patch", IGNORE_EXTRANEOUS];
                return self.command(
                    finding.fault("kept-resource-blocks-step"),
                    "Keep the resource, and have Argo CD overlook it:",
                    "patch-resource",
                    &rest,
                );
            }
            None => {}
        }
        let pending = |words: &str| {
            self.says(
                State::Stuck,
                format!("is Synced and Healthy, and the set leaves it Pending, since {words}."),
            )
        };
        let finding = match &view.state {
            _ if entry.claim != Claim::Pending
                || !entry.is_of_older_controller
                || self.idle() < STALL_SECONDS =>
            {
                None
            }
            None => Some(pending("it had nothing to sync").fault("empty-application-blocks-step")),
            Some(last) if last.phase != Phase::Succeeded => {
                Some(pending("its last sync failed").fault("failed-sync-blocks-step-after-fix"))
            }
            Some(last) if last.revision.commits != entry.target && !entry.target.is_empty() => {
                let finding = pending("it synced a newer commit than the set had in mind")
                    .fault("pending-after-newer-commit");
                return finding.advise("Upgrade. Until then, sync the later steps by hand.");
            }
            Some(_) => None,
        };
        finding.map_or_else(
            || self.soon("is done, and the set is about to notice"),
            |finding| self.sync_by_hand(finding),
        )
    }

    /// The application needs a sync, and its set has not sent it back to Waiting. `None` if the set may yet do so.
    pub fn overlooked(&self, entry: &Entry) -> Option<Finding> {
        let (app, view) = (self.app, &self.app.view);
        let has_been_seen =
            entry.target == view.compared.commits && app.compared > app.ended && app.compared >= entry.since;
        let last = view.state.as_ref().filter(|_| {
            has_been_seen
                && !entry.is_of_older_controller
                && !app.awaits_refresh
                && self.idle() >= STALL_SECONDS
        })?;
        let stuck = |words: &str, fault| Some(self.sync_by_hand(self.says(State::Stuck, words).fault(fault)));
        let is_current = self.current_sync().is_some();
        let has_last_hook = app.hooks.iter().any(|(_, phase)| phase != "PreSync");
        if last.revision.spec != view.spec {
            stuck(
                "is OutOfSync after an edit of the template, and the set starts no rollout for that.",
                "template-change-ignored",
            )
        } else if entry.claim == Claim::Healthy {
            stuck(
                "has drifted from git since the set called it Healthy, and the set does not sync it again.",
                "drift-not-repaired",
            )
        } else if app.last.is_by_rollout && app.last.is_partial {
            stuck(
                "was synced only in part, since the rollout's sync took over an earlier selection of resources.",
                "rollout-inherits-selective-sync",
            )
        } else if app.last.is_by_rollout && app.last.was_retried && app.last.names_revision && !is_current {
            stuck(
                "went back to an older commit when its sync was retried, and the set does not sync it again.",
                "retry-restores-older-commit",
            )
        } else if app.last.is_by_rollout
            && is_current
            && last.message.contains("no more tasks")
            && !has_last_hook
        {
            // A sync that applies its last wave itself ends with "all tasks run".
            stuck(
                "is OutOfSync though its sync succeeded, since that took the results of the sync before for its own.",
                "sync-inherits-last-result",
            )
        } else {
            let finding = self.says(
                State::Unknown,
                "is OutOfSync after a sync that succeeded, and the set will not sync it again.",
            );
            Some(self.command(
                finding,
                "See whether the difference is one that no sync can remove:",
                "diff",
                &[],
            ))
        }
    }
}
