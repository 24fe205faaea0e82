//! What the rules ask of a trace: who owns an object, and which commits, settings and windows held at a moment.

use jiff::{SignedDuration, Timestamp};

use super::{
    ApplicationHistory, ChangeNumber, CommitNumber, Excuses, Moment, Operation, Seen, Settings, SyncResult,
    Trace,
};
use crate::history::{Key, Manifest};
use crate::reference::{Access, Initiator};

impl Trace {
    pub fn argocd_key(&self, kind: &str, name: &str) -> Key {
        let in_namespace = |namespace: &str| Key::new(crate::argocd::GROUP, kind, namespace, name);
        in_namespace(self.homes.get(&in_namespace("")).unwrap_or(&self.header.namespace))
    }

    /// Whether the scenario keeps git away, or did so lately that a comparison may still have met that.
    pub fn may_miss_git(&self) -> bool {
        self.git_back.is_some_and(|back| self.rounds.last().is_none_or(|(began, _)| back > *began))
    }

    pub fn key_of(&self, app: &ApplicationHistory) -> Key {
        self.argocd_key("Application", &app.view.name)
    }

    pub fn is_editing_by_command(&self, at: Moment) -> bool {
        self.editing_commands.iter().any(|(began, ended)| *began < at && ended.is_none_or(|ended| at < ended))
    }

    /// The newest commit at a past moment.
    pub fn commit_at(&self, at: Moment) -> CommitNumber {
        self.changes.iter().filter(|change| !change.is_edit() && change.at < at).count()
    }

    /// The applications that own this resource. Renderings count too, since Argo CD may never list a hook.
    pub fn owners<'a>(&'a self, key: &Key) -> impl Iterator<Item = &'a ApplicationHistory> {
        self.applications.values().filter(move |app| {
            let is_placed = |manifest: &Manifest| {
                app.view.remote == key.is_remote()
                    && (!manifest.namespace.is_empty()
                        || ["", &app.view.namespace].contains(&key.namespace()))
            };
            app.keys.contains(key)
                || self
                    .repository
                    .ever_rendered(&app.view.name)
                    .any(|manifest| manifest.makes(key) && is_placed(manifest))
        })
    }

    /// The change that a sync applies: the newest in its generation or, at generation 0, its commit.
    pub fn change_of(&self, app: &ApplicationHistory, sync_result: &SyncResult) -> Option<ChangeNumber> {
        let mut commits = self.changes.iter().enumerate().filter(|(_, change)| !change.is_edit());
        let commit = || Some(commits.nth(sync_result.commit.checked_sub(1)?)?.0);
        app.generations.change_at(sync_result.generation).or_else(commit)
    }

    pub fn excuses(&self) -> Excuses<'_> {
        Excuses { repository: &self.repository, objects: &self.objects }
    }

    pub fn live_applications(&self) -> impl Iterator<Item = &ApplicationHistory> {
        self.applications.values().filter(|app| app.exists)
    }

    /// Whether the sync windows admit a sync of the application, with its current project and destination.
    pub fn access(&self, app: &ApplicationHistory, initiator: Initiator, at: Moment) -> Access {
        self.projects.access(&app.view, initiator, at, self.clock(at))
    }

    /// The settings that Argo CD may have been acting on at a past moment.
    pub fn settings_then<'a>(&self, app: &'a ApplicationHistory, then: Seen) -> &'a [Settings] {
        app.settings_since(self.round_before(then.at), then.rv)
    }

    /// When the last round that had ended by `at` began, or the run's start if there was none.
    pub fn round_before(&self, at: Moment) -> Moment {
        let ended = &self.rounds[..self.rounds.partition_point(|(_, ended)| *ended < at)];
        ended.last().map_or(Moment::default(), |(began, _)| *began)
    }

    /// Whether the windows admitted a past write. `Unsure` if that depends on an edit that Argo CD may not have seen.
    pub fn access_then(&self, app: &ApplicationHistory, initiator: Initiator, then: Seen) -> Access {
        let each = self.settings_then(app, then).iter();
        let answers = each
            .map(|settings| self.projects.access(&settings.view, initiator, then.at, self.clock(then.at)));
        answers.reduce(Access::either).unwrap_or(Access::Open)
    }

    fn clock(&self, at: Moment) -> Timestamp {
        let elapsed = SignedDuration::from_millis(at.t.try_into().unwrap_or(i64::MAX));
        self.header.started.checked_add(elapsed).unwrap_or(Timestamp::MAX)
    }

    pub fn initiator(&self, app: &ApplicationHistory, operation: &Operation) -> Initiator {
        let start = Seen { rv: operation.rv, at: operation.at };
        if operation.is_by_person() {
            Initiator::Person
        } else if self.access_then(app, Initiator::Automated, start) == Access::Shut {
            Initiator::Automated
        } else {
            Initiator::Overrunning
        }
    }
}
