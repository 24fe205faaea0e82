//! The sync options that hold for one resource, and what they make of its prune or its deletion.

use jiff::Timestamp;

use crate::{CRD, Feature, Marks, Release};

#[derive(Debug, Clone, Copy)]
pub struct Options<'a> {
    /// `None` if the resource's annotations are not at hand.
    pub resource: Option<&'a Marks>,
    /// The application's `syncOptions`.
    pub application: &'a [String],
    pub release: Release,
}

/// What a prune or a deletion does with one resource.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Removal {
    Removes,
    /// It waits for a person, and then removes it.
    AsksFirst,
    Keeps,
}

impl<'a> Options<'a> {
    /// In a sync that prunes, for a resource that git no longer declares.
    pub fn on_prune(&self) -> Removal {
        self.removal("Prune")
    }

    /// In a cascading deletion of its application. That never deletes a CRD.
    pub fn on_deletion(&self, kind: &str) -> Removal {
        let is_kept = kind == CRD || self.resource.is_some_and(|marks| marks.is_kept_by_helm);
        if is_kept { Removal::Keeps } else { self.removal("Delete") }
    }

    /// Whether a sync may go on while the cluster lacks the resource's kind. Either level can switch that on.
    pub fn may_lack_kind(&self) -> bool {
        const OPTION: &str = "SkipDryRunOnMissingResource=true";
        self.resource.is_some_and(|marks| marks.has(OPTION))
            || self.release.has(Feature::ApplicationSkipsDryRun)
                && self.application.iter().any(|option| option == OPTION)
    }

    /// The resource's value overrides the application's, even one that only spells out the default.
    fn removal(&self, key: &str) -> Removal {
        let inherited =
            if self.release.has(Feature::ApplicationPruneAndDelete) { self.application } else { &[] };
        let mut options = self.resource.into_iter().flat_map(|marks| &marks.options).chain(inherited);
        match options.find_map(|option| option.strip_prefix(key)?.strip_prefix('=')) {
            Some("false") => Removal::Keeps,
            Some("confirm") if self.release.has(Feature::Confirmation) => Removal::AsksFirst,
            _ => Removal::Removes,
        }
    }
}

/// An approval stays on its application, and counts only for a sync or a deletion that had begun by then.
pub fn is_confirmed(approved_at: Option<Timestamp>, began: Option<Timestamp>) -> bool {
    approved_at.zip(began).is_some_and(|(approved_at, began)| approved_at >= began)
}
