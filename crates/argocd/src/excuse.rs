//! Which OutOfSync resources keep an application from being done.

use crate::{Message, Options, Removal, SyncStatus};

/// Why an OutOfSync resource does not count.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Excuse {
    /// The cluster does not serve its kind, and it has `SkipDryRunOnMissingResource=true`.
    MissingKind,
    /// Git no longer declares it, and it has `Prune=false` or `IgnoreExtraneous`.
    KeptSurplus,
}

/// What is known of one OutOfSync resource.
#[derive(Debug, Clone, Copy)]
pub struct Difference<'a> {
    pub options: Options<'a>,
    /// Git no longer declares it.
    pub is_surplus: bool,
    /// The cluster does not serve its kind.
    pub lacks_kind: bool,
    /// What the last sync said of the resource, and what a sync of the present revision said of itself. They stand in
    /// for the resource's annotations, which a dump lacks.
    pub result_message: Option<&'a str>,
    pub sync_message: Option<&'a str>,
}

impl Difference<'_> {
    pub fn excuse(&self) -> Option<Excuse> {
        // Without the option, a sync fails before it applies anything.
        let got_past_dry_run =
            self.sync_message.is_some_and(|message| !Message::FailedBeforeApplying.is_in(message));
        if self.lacks_kind && (self.options.may_lack_kind() || got_past_dry_run) {
            return Some(Excuse::MissingKind);
        }
        let is_kept = self.options.on_prune() == Removal::Keeps
            || self.options.resource.is_some_and(|marks| marks.has("IgnoreExtraneous"))
            || self.result_message.is_some_and(|message| Message::PruneDisabled.is_in(message));
        (self.is_surplus && is_kept).then_some(Excuse::KeptSurplus)
    }
}

/// Which of an application's resources are OutOfSync, leaving out the excused ones.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Differences {
    None,
    /// Only resources that git no longer declares.
    Surplus,
    Other,
}

impl Differences {
    pub fn of<'a>(sync: &SyncStatus, out_of_sync: impl Iterator<Item = Difference<'a>>) -> Self {
        let each = out_of_sync.map(|difference| match difference.excuse() {
            Some(_) if *sync == SyncStatus::OutOfSync => Self::None,
            _ if difference.is_surplus => Self::Surplus,
            _ => Self::Other,
        });
        // An application can be OutOfSync with no resource that is, as for its namespace's labels.
        if *sync == SyncStatus::Synced { Self::None } else { each.max().unwrap_or(Self::Other) }
    }
}
