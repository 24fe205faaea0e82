//! What a dump shows of one application, and the wording that its findings share.

use std::sync::LazyLock;

use jiff::Timestamp;
use rollcheck_argocd::thresholds::{HANG_SECONDS, OVERDUE_SECONDS};
use rollcheck_argocd::{Difference, Differences, Excuse, Feature, Message, Options, Release, SetEntry};

use super::{App, Cause, Context, Finding, Patience, Resources, State};
use crate::history::{
    Application, Claim, Key, Marks, OperationState, Phase, Resource, ResultCode, SyncStatus,
};
use crate::reference::{EndedSync, Snapshot};

/// A merge patch that removes all of an object's finalizers.
pub const NO_FINALIZERS: &str = r#"{"metadata":{"finalizers":null}}"#;

/// One application, with the rest of the dump at hand.
#[derive(Clone, Copy)]
pub struct Seen<'a> {
    pub app: &'a App,
    pub view: &'a Application,
    /// What its set's rollout says of it.
    pub entry: Option<&'a SetEntry>,
    pub context: &'a Context<'a>,
    /// How many parents have been followed to come to it.
    pub depth: usize,
}

impl<'a> Seen<'a> {
    pub fn new(app: &'a App, entry: Option<&'a SetEntry>, context: &'a Context<'a>) -> Self {
        Self { app, view: &app.view, entry, context, depth: 0 }
    }

    pub fn name(&self) -> &'a str {
        &self.app.id.name
    }

    pub fn child(&self, key: &Key) -> Option<Self> {
        Some(Self { depth: self.depth + 1, ..Self::new(self.context.dump.child(key)?, None, self.context) })
    }

    /// Whether its set's status says this of it.
    pub fn is_called(&self, claim: &Claim) -> bool {
        self.entry.is_some_and(|entry| entry.status == *claim)
    }

    /// Whether its set's controller is known to be one that restarts whatever is OutOfSync.
    pub fn has_older_controller(&self) -> bool {
        self.entry.is_some() && !self.context.release.has(Feature::RolloutByRevision)
    }

    pub fn has_newer_controller(&self) -> bool {
        self.context.release != Release::DOCUMENTED && !self.has_older_controller()
    }

    /// With no version to go by, an older controller's symptom counts once a newer one is long overdue.
    pub fn may_have_older_controller(&self) -> bool {
        self.has_older_controller() || !self.has_newer_controller() && self.idle() >= OVERDUE_SECONDS
    }

    /// When it, or what the set says of it, last changed.
    pub fn last_change(&self) -> Timestamp {
        self.app
            .last_activity
            .max(self.entry.and_then(|entry| entry.last_transition_time).unwrap_or_default())
    }

    pub fn idle(&self) -> u64 {
        self.context.seconds_since(self.last_change())
    }

    /// Unlike [`Self::idle`], this ignores the set's status, which can spin while a sync hangs.
    pub fn has_hung(&self) -> bool {
        self.context.seconds_since(self.app.last_activity) >= HANG_SECONDS
    }

    /// Whether it has been compared as it is specified now.
    pub fn is_current(&self) -> bool {
        self.view.is_compared() && self.view.is_specified_as(&self.view.compared)
    }

    /// Its last sync, if that was of what it is compared with now.
    pub fn current_sync(&self) -> Option<&'a OperationState> {
        let sync = self.view.state.as_ref()?;
        (sync.revision.commits == self.view.compared.commits && sync.revision.spec == self.view.spec)
            .then_some(sync)
    }

    /// Whether it is compared with other commits than those of this sync.
    pub fn has_newer_commit(&self, sync: &OperationState) -> bool {
        !sync.revision.commits.is_empty() && sync.revision.commits != self.view.compared.commits
    }

    /// Whether its last sync failed to apply a resource.
    pub fn has_failed_to_apply(&self) -> bool {
        self.view.results().iter().any(|result| result.status == ResultCode::SyncFailed)
    }

    pub fn has_a_hook_in(&self, phase: &Phase) -> bool {
        self.view.results().iter().any(|result| result.phase == *phase && self.app.is_hook(&result.key))
    }

    /// Where to look for one of its resources. That is nowhere if what the dump has may be from another cluster.
    pub fn resources(&self, key: &Key) -> &'a Resources {
        static NONE: LazyLock<Resources> = LazyLock::new(Resources::default);
        let all = &self.context.dump.resources;
        let is_its_own =
            || all.get(key).is_some_and(|object| object.tracked_by.as_deref() == Some(self.name()));
        let are_its_own = match all.are_from_its_cluster {
            true => self.app.is_in_cluster(),
            false => !self.context.has_namesake(key) || is_its_own(),
        };
        if are_its_own { all } else { &NONE }
    }

    /// A resource's annotations, if the user has added it to the dump.
    pub fn marks(&self, key: &Key) -> Option<&'a Marks> {
        Some(&self.resources(key).get(key)?.marks)
    }

    pub fn options(&self, key: &Key) -> Options<'a> {
        Options { release: self.context.release, ..self.view.options(self.marks(key)) }
    }

    fn difference(&self, resource: &Resource) -> Difference<'a> {
        let (key, result) = (&resource.key, self.app.result_of(&resource.key));
        Difference {
            options: self.options(key),
            is_surplus: resource.requires_pruning,
            lacks_kind: result
                .is_some_and(|result| result.has_failed() && Message::NoSuchKind.is_in(&result.message)),
            result_message: result.map(|result| &*result.message),
            sync_message: self.current_sync().map(|sync| &*sync.message),
        }
    }

    /// Its OutOfSync resources, each with the reason why it does not count, if there is one.
    pub fn out_of_sync(&self) -> impl Iterator<Item = (&'a Key, Option<Excuse>)> {
        self.view.out_of_sync().map(|resource| (&resource.key, self.difference(resource).excuse()))
    }

    pub fn differences(&self) -> Differences {
        Differences::of(&self.view.sync, self.view.out_of_sync().map(|resource| self.difference(resource)))
    }

    /// By the checker's own definition.
    pub fn is_done(&self) -> bool {
        let view = self.view;
        let lacks_a_kind = self.out_of_sync().any(|(_, excuse)| excuse == Some(Excuse::MissingKind));
        let ended = self.current_sync().filter(|sync| sync.has_ended() && view.operation.is_none());
        let failed = ended.is_some_and(|sync| sync.phase != Phase::Succeeded && !lacks_a_kind);
        let snapshot = Snapshot {
            view,
            is_current: self.is_current() && !view.deleting,
            differences: self.differences(),
            is_syncing: view.operation.is_some(),
            last_sync: ended.map(|_| EndedSync { failed, prunes: self.app.last_request.sync.prune }),
            is_delivered: lacks_a_kind
                || view.sync == SyncStatus::OutOfSync && self.current_sync().is_some() && !failed,
            owes_a_hook: false,
        };
        snapshot.is_done()
    }

    /// `words` follow the application's name.
    pub fn says(&self, state: State, words: impl std::fmt::Display) -> Finding {
        let name = self.name();
        Finding { application: Some(name.to_owned()), ..Finding::new(state, format!("{name} {words}")) }
    }

    /// It waits for a person or a window, for however long.
    pub fn waits_by_design(&self, words: impl std::fmt::Display) -> Finding {
        self.says(State::Waiting, words).since(self.last_change(), Patience::ByDesign)
    }

    /// Its name, as the `argocd` command takes it.
    pub fn address(&self) -> String {
        match self.app.id.namespace.as_str() {
            "" => self.name().to_owned(),
            namespace => format!("{namespace}/{}", self.name()),
        }
    }

    /// Advises `argocd app VERB NAME REST`.
    pub fn command(&self, finding: Finding, words: &str, verb: &str, rest: &[&str]) -> Finding {
        finding.run(words, &[&["argocd", "app", verb, &self.address()], rest].concat())
    }

    /// A finding that a sync by hand resolves.
    pub fn needs_a_sync(&self, state: State, words: &str) -> Finding {
        self.command(Finding { state, ..self.waits_by_design(words) }, "Sync it by hand:", "sync", &[])
    }

    /// It is stuck until someone ends its sync.
    pub fn needs_terminating(&self, words: impl std::fmt::Display) -> Finding {
        self.command(self.says(State::Stuck, words), "End that sync:", "terminate-op", &[])
    }

    pub fn cannot_be_deleted(&self, why: &str) -> Finding {
        self.says(State::Stuck, format!("cannot be deleted, since {why}."))
    }

    /// Its deletion is stuck on a deletion hook that cannot run.
    pub fn needs_its_finalizers_removed(&self, why: &str) -> Finding {
        let (name, namespace) = (self.name(), self.app.id.namespace_flag());
        self.cannot_be_deleted(why).run(
            "To give up its hook, and leave any resources that it still has:",
            &["kubectl", "patch", "application", name, &namespace, "--type=merge", "-p", NO_FINALIZERS],
        )
    }

    /// `None` if no window keeps an automated sync out.
    pub fn shut_window(&self) -> Option<Finding> {
        let when = match self.context.shut_until(self.app)? {
            Some(opens) => opens.strftime("until %a %Y-%m-%d %H:%M UTC").to_string(),
            None => "with no opening in sight".to_owned(),
        };
        let words = format!("is held by a sync window of the project {}, {when}.", self.view.project);
        Some(self.waits_by_design(words).cause(Cause::Window))
    }
}
