//! What a `wait` or an `expect` reads.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Probe {
    /// `name` lacks the run's `${id}-` prefix.
    Application { name: String, aspect: Aspect },
    /// Reads true or false.
    Exists(ObjectName),
    /// Reads the first match of a JSONPath that starts with `$`, or null.
    Field { object: ObjectName, path: String },
    /// Of the `argocd` command with these arguments. Only an `argocd` step has it, and no condition.
    ExitCode(Vec<String>),
}

/// `Kind/name`, as kubectl writes it. A fixture has the whole name, and a history has it without the run's id.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ObjectName {
    pub kind: String,
    pub name: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Aspect {
    /// True or false.
    Exists,
    /// `Synced`, `OutOfSync` or `Unknown`.
    Sync,
    /// `Healthy`, `Progressing` and so on.
    Health,
    /// Whether it has an `operation`.
    Syncing,
    /// The phase in which its last operation ended, or `none`.
    LastSync,
    /// The name of the commit that it last applied, or `none`.
    Applied,
    /// The name of the commit that it was last compared against, or `none`.
    Compared,
    /// Whether the reference counts it as done with the newest change.
    Done,
    /// What its set's `status.applicationStatus` says of it, or `none`.
    Claim,
    /// Its conditions, its operation's message and its resources' results, as one text.
    Messages,
    /// How many syncs have been asked for since the newest change reached it.
    Syncs,
    /// How many hooks those syncs have made.
    HookRuns,
    /// How often its set has changed its claim since anything last moved.
    ClaimFlips,
}

crate::display_as_serialized!(Aspect);

impl Probe {
    pub fn aspect(&self) -> Option<Aspect> {
        if let Self::Application { aspect, .. } = self { Some(*aspect) } else { None }
    }

    pub fn object(&self) -> Option<&ObjectName> {
        if let Self::Exists(object) | Self::Field { object, .. } = self { Some(object) } else { None }
    }

    /// Its texts, which come from the fixture.
    pub fn texts(&mut self) -> Vec<&mut String> {
        match self {
            Self::Application { name, .. } | Self::Exists(ObjectName { name, .. }) => vec![name],
            Self::Field { object, path } => vec![&mut object.name, path],
            Self::ExitCode(args) => args.iter_mut().collect(),
        }
    }

    /// For a history that recorded only an `expect`'s description. The wording is that of those histories.
    pub(super) fn from_old_description(about: &str) -> Option<Self> {
        let hidden = about.strip_prefix("whether ").and_then(|rest| rest.strip_suffix(" is as wanted"));
        let about = hidden.unwrap_or(about);
        if let Some(args) = about.strip_prefix("the exit code of `argocd ") {
            return Some(Self::ExitCode(args.strip_suffix('`')?.split(' ').map(str::to_owned).collect()));
        }
        let (read, name) = about.strip_prefix('`')?.rsplit_once("` of ")?;
        let Some((kind, name)) = name.split_once('/') else {
            return Some(Self::Application {
                name: name.into(),
                aspect: serde_json::from_value(read.into()).ok()?,
            });
        };
        let object = ObjectName { kind: kind.into(), name: name.into() };
        Some(if read == "exists" { Self::Exists(object) } else { Self::Field { object, path: read.into() } })
    }
}

impl fmt::Display for Probe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Application { name, aspect } => write!(f, "`{aspect}` of {name}"),
            Self::Exists(object) => write!(f, "`exists` of {object}"),
            Self::Field { object, path } => write!(f, "`{path}` of {object}"),
            Self::ExitCode(args) => write!(f, "the exit code of `argocd {}`", args.join(" ")),
        }
    }
}

impl fmt::Display for ObjectName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.kind, self.name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::tests::real::REAL;
    use crate::history::Event;

    #[test]
    fn every_recorded_expect_gets_the_probe_that_it_describes() {
        let records = REAL.iter().flat_map(|real| &real.history.records);
        let expects = Vec::from_iter(records.filter_map(|(_, record)| match &record.event {
            Event::Expect { about, probe, .. } => Some((about, probe)),
            _ => None,
        }));
        assert!(!expects.is_empty());
        for (about, probe) in expects {
            assert_eq!(probe.as_ref().map(Probe::to_string).as_ref(), Some(about));
        }
    }

    #[test]
    fn an_old_description_may_be_of_a_hidden_value_or_of_nothing_known() {
        let object = ObjectName { kind: "ConfigMap".into(), name: "web".into() };
        assert_eq!(
            Probe::from_old_description("whether `$.data.key` of ConfigMap/web is as wanted"),
            Some(Probe::Field { object, path: "$.data.key".into() })
        );
        assert_eq!(Probe::from_old_description("`colour` of web"), None);
    }
}
