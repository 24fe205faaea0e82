//! What keeps one application from being done.

use std::cell::RefCell;
use std::collections::HashMap;

use jiff::Timestamp;

use super::dump::Entry;
use super::{App, Context, Finding, Hold, State};
use crate::history::{Health, Key, OperationState, Phase, Resource, ResultCode, SyncStatus, Window};
use crate::reference::{self, Access, Differences, EndedSync, Initiator, Snapshot};
use crate::trace::Excuse;

/// As for the checker: so long a silence shows a stall, or, while a sync or a deletion is under way, a hang.
pub const STALL_SECONDS: i64 = 3;
pub const HANG_SECONDS: i64 = 10;
/// After this, "about to move" is no longer believable.
pub const OVERDUE_SECONDS: i64 = 120;
/// An error with one of these may be over at the next refresh.
const PASSING_TROUBLE: [&str; 6] = [
    "deadline exceeded",
    "connection refused",
    "i/o timeout",
    "connection reset",
    "no such host",
    "Unavailable",
];

/// When each project's windows next open, by their places in it. Looking ahead is slow, and many applications share an answer.
pub type Openings = RefCell<HashMap<(String, Vec<usize>), Option<Timestamp>>>;

#[derive(Clone, Copy)]
pub struct Case<'a> {
    pub app: &'a App,
    /// What its set says of it.
    pub entry: Option<&'a Entry>,
    pub context: &'a Context<'a>,
}

impl<'a> Case<'a> {
    pub fn name(&self) -> &'a str {
        &self.app.id.name
    }

    /// Its name as the `argocd` command takes it.
    pub fn address(&self) -> String {
        match self.app.id.namespace.as_str() {
            "" => self.name().to_owned(),
            namespace => format!("{namespace}/{}", self.name()),
        }
    }

    /// `words` follow the application's name.
    pub fn says(&self, state: State, words: impl std::fmt::Display) -> Finding {
        Finding::new(state, Some(self.name()), format!("{} {words}", self.name()))
    }

    /// `argocd app VERB NAME REST`.
    pub fn command(&self, finding: Finding, words: &str, verb: &str, rest: &[&str]) -> Finding {
        finding.run(words, &[&["argocd", "app", verb, &self.address()], rest].concat())
    }

    pub fn sync_by_hand(&self, finding: Finding) -> Finding {
        self.command(finding, "Sync it by hand:", "sync", &[])
    }

    pub fn idle(&self) -> i64 {
        self.context
            .seconds_since(self.app.last_activity().max(self.entry.map(|own| own.since).unwrap_or_default()))
    }

    /// Something that Argo CD does at once, unless a controller is down.
    pub fn soon(&self, words: &str) -> Finding {
        if self.idle() < OVERDUE_SECONDS
            || self.app.awaits_refresh
            || self.context.seconds_since(self.app.compared) < STALL_SECONDS
        {
            return self.says(State::Moving, format!("{words}."));
        }
        let finding = self
            .says(State::Unknown, format!("{words}, but nothing has happened to it for {} s.", self.idle()));
        finding.advise("Check that Argo CD's controllers run, and read their logs.")
    }

    /// Its last sync, if that was of what it is compared with now.
    pub fn current_sync(&self) -> Option<&'a OperationState> {
        let view = &self.app.view;
        view.state
            .as_ref()
            .filter(|own| own.revision.commits == view.compared.commits && own.revision.spec == view.spec)
    }

    pub fn is_current(&self) -> bool {
        self.app.view.is_compared() && self.app.view.is_specified_as(&self.app.view.compared)
    }

    pub fn excuse(&self, resource: &Resource) -> Option<Excuse> {
        let (view, key) = (&self.app.view, &resource.key);
        let is_it = |own: &Key| (own.kind(), own.name()) == (key.kind(), key.name());
        let result = view.results().iter().find(|own| is_it(&own.key));
        if resource.requires_pruning {
            let marks = self.context.dump.marks.get(&(key.kind().to_owned(), key.name().to_owned()));
            let is_kept = marks.is_some_and(|own| own.has("Prune=false"))
                || view.sync_options.iter().any(|own| own == "Prune=false")
                || result.is_some_and(|own| {
                    own.status == ResultCode::PruneSkipped && own.message.contains("no prune")
                });
            return is_kept.then_some(Excuse::KeptSurplus);
        }
        // Without SkipDryRunOnMissingResource, the sync fails before it applies anything, and says so in other words.
        let was_applied =
            result.is_some_and(|own| own.has_failed() && own.message.contains("no matches for kind"));
        (was_applied
            && self
                .current_sync()
                .is_some_and(|own| !own.message.contains("(dry run)") && !own.message.contains("not valid")))
        .then_some(Excuse::MissingKind)
    }

    pub fn differences(&self) -> Differences {
        let view = &self.app.view;
        let unexcused = Vec::from_iter(view.out_of_sync().filter(|own| self.excuse(own).is_none()));
        match view.sync {
            SyncStatus::Synced => Differences::None,
            _ if view.out_of_sync().next().is_none() || unexcused.iter().any(|own| !own.requires_pruning) => {
                Differences::Other
            }
            _ if unexcused.is_empty() => Differences::None,
            _ => Differences::Surplus,
        }
    }

    /// By the checker's own definition.
    pub fn is_done(&self) -> bool {
        let view = &self.app.view;
        let lacks_a_kind = view.out_of_sync().any(|own| self.excuse(own) == Some(Excuse::MissingKind));
        let ended = self.current_sync().filter(|own| own.has_ended() && view.operation.is_none());
        let failed = ended.is_some_and(|own| own.phase != Phase::Succeeded && !lacks_a_kind);
        let snapshot = Snapshot {
            view,
            is_current: self.is_current() && !view.deleting,
            differences: self.differences(),
            is_syncing: view.operation.is_some(),
            last_sync: ended.map(|_| EndedSync { failed, prunes: self.app.last.prunes }),
            is_delivered: lacks_a_kind
                || view.sync == SyncStatus::OutOfSync && self.current_sync().is_some() && !failed,
            owes_a_hook: false,
        };
        snapshot.is_done()
    }

    pub fn condition(&self, kind: &str) -> Option<&'a str> {
        self.app.view.conditions.iter().find_map(|own| own.strip_prefix(kind)?.strip_prefix(": "))
    }

    /// Whatever holds it, short of its turn in a rollout. `None` if it is done, or only needs a sync.
    pub fn obstacle(&self) -> Option<Finding> {
        let view = &self.app.view;
        if view.deleting {
            return Some(self.deletion());
        }
        if let Some(error) = self.error() {
            return Some(error);
        }
        // An older controller syncs such an application for ever.
        let is_futile = self.entry.is_some_and(|own| own.is_of_older_controller)
            && !self.app.last.prunes
            && self.differences() == Differences::Surplus
            && self
                .current_sync()
                .is_some_and(|own| own.results.iter().any(|own| own.status == ResultCode::PruneSkipped));
        if is_futile {
            return Some(self.surplus());
        }
        if view.operation.is_some() {
            return Some(self.running_sync());
        }
        if !self.is_current() {
            return Some(self.soon("is about to be compared with git"));
        }
        if self.is_done() {
            return None;
        }
        if let Some(failed) =
            self.current_sync().filter(|own| matches!(own.phase, Phase::Failed | Phase::Error))
        {
            return Some(self.failed_sync(failed));
        }
        match self.differences() {
            Differences::None => Some(self.unhealthy()),
            Differences::Surplus if self.current_sync().is_some() && self.app.compared >= self.app.ended => {
                Some(self.surplus())
            }
            _ => None,
        }
    }

    fn error(&self) -> Option<Finding> {
        if let Some(message) = self.condition("InvalidSpecError") {
            if message.contains("which does not exist")
                && (self.context.dump.windows.contains_key(&self.app.view.project)
                    || self.idle() < STALL_SECONDS)
            {
                return Some(self.soon("is about to learn of its project"));
            }
            let finding = self.says(State::Stuck, format!("is refused by Argo CD: {message}"));
            return Some(finding.advise(format!(
                "Mend the application's template, or the project {}.",
                self.app.view.project
            )));
        }
        let message = self.condition("ComparisonError").filter(|_| !self.app.view.is_compared())?;
        if !self.app.view.is_specified_as(&self.app.view.compared)
            && !self.app.view.compared.commits.is_empty()
        {
            return None;
        }
        let may_pass = PASSING_TROUBLE.iter().any(|words| message.contains(words));
        let finding = self.says(
            if may_pass { State::Unknown } else { State::Stuck },
            format!("cannot be compared with its source: {message}"),
        );
        Some(self.command(
            finding.hold(Hold::SourceError),
            "Mend the source or the way to it, and then refresh:",
            "get",
            &["--hard-refresh"],
        ))
    }

    pub fn unhealthy(&self) -> Finding {
        let view = &self.app.view;
        let ill = view.resources.iter().find(|own| !matches!(own.health, Health::Healthy | Health::Other(_)));
        let which = ill.map(|own| format!(", as {} is", own.key)).unwrap_or_default();
        let finding = match view.health {
            Health::Progressing => self
                .says(
                    State::Waiting,
                    format!("is still Progressing{which}, and the rollout goes on once it is Healthy."),
                )
                .hold(Hold::Unready),
            Health::Suspended => {
                self.says(State::Waiting, format!("is Suspended{which}, until someone resumes it."))
            }
            Health::Degraded => self
                .says(State::Waiting, format!("is Degraded{which}, and holds the rollout until it recovers."))
                .hold(Hold::Degraded),
            _ if self.idle() < HANG_SECONDS => return self.soon("is about to have its health assessed"),
            _ => self.says(State::Unknown, format!("is in sync, and its health is {}.", view.health)),
        };
        let words = if ill.is_some() {
            "Look at its resources:"
        } else {
            "The dump has no health for its resources, so look at those:"
        };
        self.command(finding, words, "get", &["--output=tree=detailed"])
    }

    fn surplus(&self) -> Finding {
        let view = &self.app.view;
        let Some(key) = view.out_of_sync().find(|own| self.excuse(own).is_none()).map(|own| &own.key) else {
            return self.unhealthy();
        };
        if self.app.last.prunes {
            return match self.context.dump.child(key).filter(|_| key.is_argocd("Application")) {
                Some(child) if child.view.deleting => Case { app: child, entry: None, ..*self }.deletion(),
                _ => self.soon(&format!("waits for {key} to go")),
            };
        }
        let words = format!("stays OutOfSync for {key}, which has left git, since its sync did not prune.");
        if self.entry.is_none()
            || self.context.dump.marks.contains_key(&(key.kind().to_owned(), key.name().to_owned()))
        {
            return self.command(
                self.says(State::Waiting, words).hold(Hold::Surplus),
                "If that may be deleted, prune it:",
                "sync",
                &["--prune"],
            );
        }
        let either = "The rollout will not go on by itself. If that resource has Prune=false, this is the fault kept-resource-blocks-step, \
            and if not, it only has to be pruned.";
        let finding = self.says(State::Unknown, format!("{words} {either}")).hold(Hold::Surplus);
        finding.run(
            "Add the resource to the dump, from the cluster that it is on:",
            &[
                "kubectl",
                "get",
                key.kind(),
                key.name(),
                &format!("--namespace={}", key.namespace()),
                "-o",
                "yaml",
            ],
        )
    }

    /// `None` if no window keeps an automated sync out.
    pub fn shut_window(&self) -> Option<Finding> {
        let (view, context) = (&self.app.view, self.context);
        let all = context.dump.windows.get(&view.project)?;
        if reference::access(all, view, Initiator::Automated, context.at) != Access::Shut {
            return None;
        }
        let (places, own): (Vec<usize>, Vec<&Window>) =
            all.iter().enumerate().filter(|(_, own)| reference::window_selects(own, view)).unzip();
        let mut openings = context.openings.borrow_mut();
        let opens = *openings
            .entry((view.project.clone(), places))
            .or_insert_with(|| reference::outlook(&own, context.at)?.opens);
        let when = opens.map_or("with no opening in sight".to_owned(), |at| {
            at.strftime("until %a %Y-%m-%d %H:%M UTC").to_string()
        });
        Some(
            self.says(
                State::Waiting,
                format!("is held by a sync window of the project {}, {when}.", view.project),
            )
            .hold(Hold::Window),
        )
    }

    /// For a sync that has not begun its work: only the project says whether a window holds it.
    pub fn lacks_its_project(&self) -> Option<Finding> {
        let project = &self.app.view.project;
        let finding = self.says(
            State::Unknown,
            format!(
                "waits to be synced, and the dump lacks its project {project}, whose windows may hold it."
            ),
        );
        (!self.context.dump.windows.contains_key(project)).then(|| {
            finding.run(
                "Add the projects to the dump:",
                &["kubectl", "get", "appprojects", "--all-namespaces", "-o", "yaml"],
            )
        })
    }
}
