//! Argo CD's status values. An unknown value, as from a later release, is kept as `Other`, and so is an empty one.

use serde::{Deserialize, Serialize};

macro_rules! statuses {
    ($($(#[$doc:meta])* $name:ident { $($word:ident),* })*) => {$(
        $(#[$doc])*
        #[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[serde(from = "String", into = "String")]
        pub enum $name {
            $($word,)*
            Other(String),
        }

        impl $name {
            pub const WORDS: &[&str] = &[$(stringify!($word)),*];

            pub fn as_str(&self) -> &str {
                match self {
                    $(Self::$word => stringify!($word),)*
                    Self::Other(word) => word,
                }
            }
        }

        impl<Word: AsRef<str>> From<Word> for $name {
            fn from(word: Word) -> Self {
                match word.as_ref() {
                    $(stringify!($word) => Self::$word,)*
                    other => Self::Other(other.to_owned()),
                }
            }
        }

        impl From<$name> for String {
            fn from(status: $name) -> Self {
                status.as_str().to_owned()
            }
        }

        crate::lenient::scalars!($name);

        impl Default for $name {
            fn default() -> Self {
                Self::Other(String::new())
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.as_str())
            }
        }
    )*};
}

statuses! {
    SyncStatus { Synced, OutOfSync, Unknown }
    Health { Healthy, Progressing, Degraded, Suspended, Missing, Unknown }
    /// Of a sync, or of one of its hooks.
    Phase { Running, Terminating, Succeeded, Failed, Error }
    /// What a sync did with one resource.
    ResultCode { Synced, SyncFailed, Pruned, PruneSkipped }
    /// What a set's `status.applicationStatus` says of an application.
    Claim { Waiting, Pending, Progressing, Healthy }
    ConditionType {
        ComparisonError, InvalidSpecError, SyncError, DeletionError, UnknownError,
        SharedResourceWarning, RepeatedResourceWarning, ExcludedResourceWarning, OrphanedResourceWarning
    }
}
