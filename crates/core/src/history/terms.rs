//! Words that fixtures, histories and reports share.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::text;

/// What becomes of a workload's new pods.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Fate {
    Hold,
    Release,
    Fail,
}

/// Whether `target` in a `hold`, `release` or `fail` step covers the workload or pod `name`.
pub fn covers(target: &str, name: &str) -> bool {
    name.strip_prefix(target).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
}

/// Why a behaviour counts as right.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Basis {
    /// Argo CD's documentation promises it.
    Documented,
    /// A public report asks for it, or it follows from what is promised.
    Intent,
}

/// A promise that a rollout can break.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Rule {
    Order,
    MaxUpdate,
    Progress,
    Window,
    Unmatched,
    Prune,
    Waves,
    Termination,
    Expect,
    Backwards,
    Hooks,
    Unasked,
    Loop,
    Collateral,
}

impl Rule {
    pub(crate) const ALL: [Self; 14] = [
        Self::Order,
        Self::MaxUpdate,
        Self::Progress,
        Self::Window,
        Self::Unmatched,
        Self::Prune,
        Self::Waves,
        Self::Termination,
        Self::Expect,
        Self::Backwards,
        Self::Hooks,
        Self::Unasked,
        Self::Loop,
        Self::Collateral,
    ];
}

/// How one attempt at a fixture came out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Verdict {
    /// Every rule held, and the scenario reached its point.
    Pass,
    /// A rule broke.
    Violation,
    /// The record cannot decide.
    Inconclusive,
    /// The backend or version lacks something that the fixture needs.
    Skipped,
    /// The harness or the cluster failed.
    Error,
}

#[macro_export]
macro_rules! display_as_serialized {
    ($($name:ty),*) => {$(
        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                let word = serde_json::to_value(self).map_err(|_| std::fmt::Error)?;
                f.pad(word.as_str().unwrap_or_default())
            }
        }
    )*};
}
display_as_serialized!(Fate, Basis, Rule, Verdict);

/// What a fixture wants a reading to be.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Want {
    Is(Value),
    IsNot(Value),
    OneOf(Vec<Value>),
    Contains(String),
}

impl Want {
    /// Scalars compare as text, so that `is: 2` meets the `"2"` of a ConfigMap.
    pub fn is_met_by(&self, reading: &Value) -> bool {
        let same = |wanted: &Value| text(wanted) == text(reading);
        match self {
            Self::Is(wanted) => same(wanted),
            Self::IsNot(unwanted) => !same(unwanted),
            Self::OneOf(wanted) => wanted.iter().any(same),
            Self::Contains(part) => text(reading).contains(part),
        }
    }
}

impl std::fmt::Display for Want {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Is(wanted) => write!(f, "be {}", text(wanted)),
            Self::IsNot(unwanted) => write!(f, "not be {}", text(unwanted)),
            Self::OneOf(wanted) => {
                write!(f, "be {}", wanted.iter().map(text).collect::<Vec<_>>().join(" or "))
            }
            Self::Contains(part) => write!(f, "contain {part:?}"),
        }
    }
}
