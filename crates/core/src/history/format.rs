//! A history as JSON Lines: a header, then one record a line.

use std::collections::BTreeMap;

use jiff::Timestamp;
use rollcheck_argocd::Params;
use semver::Version;
use serde::{Deserialize, Serialize};

use super::{Basis, Event, Probe, Record};

pub const FORMAT: u32 = 2;

/// Some fifty times the history of a 500-application rollout.
pub const MAX_BYTES: u64 = 1 << 30;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("line 1 is not the header of a rollcheck history ({0}); give a .jsonl file that `run` wrote")]
    Header(serde_json::Error),
    #[error(
        "this history has format {0}, and this rollcheck reads formats up to {FORMAT}; upgrade rollcheck"
    )]
    Format(u32),
    #[error("line {line} is not a history event: {cause}")]
    Event { line: usize, cause: serde_json::Error },
}

/// What was run, and on what.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Header {
    pub format: u32,
    pub fixture: String,
    pub variant: Option<String>,
    pub attempt: u32,
    pub about: String,
    /// The basis of the fixture's own expectations.
    pub basis: Basis,
    pub links: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub workaround: Option<String>,
    /// The fixture's path as the user gave it. `None` for a bundled fixture.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub origin: Option<String>,
    /// The digest of the fixture's text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub digest: Option<String>,
    /// The version of rollcheck that made the run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rollcheck: Option<String>,
    /// The prefix of every name that belongs to the run.
    pub id: String,
    pub repo: String,
    /// Argo CD's namespace.
    pub namespace: String,
    pub argocd: Version,
    pub kubernetes: String,
    pub backend: String,
    pub controller: String,
    pub crds: String,
    /// How the cluster differed from what this version ships with.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub remarks: Vec<String>,
    /// For how many seconds the ApplicationSet controller was set to wait before a step.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub refresh_grace: Option<u64>,
    pub settings: BTreeMap<String, String>,
    /// The controllers' options that the scenario set.
    #[serde(default, skip_serializing_if = "Params::is_empty")]
    pub options: Params,
    pub started: Timestamp,
}

impl Header {
    /// A name without the run's id, as the fixture's steps write it.
    pub fn short<'a>(&self, name: &'a str) -> &'a str {
        name.strip_prefix(&self.id).and_then(|rest| rest.strip_prefix('-')).unwrap_or(name)
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct History {
    pub header: Header,
    /// Each record with its line in the file. A record added in upgrading format 1 shares the next record's line.
    pub records: Vec<(usize, Record)>,
}

impl History {
    pub fn record(&self, line: usize) -> Option<&Record> {
        let (found, record) =
            self.records[..self.records.partition_point(|(numbered, _)| *numbered <= line)].last()?;
        (*found == line).then_some(record)
    }

    /// A last line that was cut short is dropped: the history then has no end, and cannot pass.
    pub fn parse(bytes: &[u8]) -> Result<Self, Error> {
        #[derive(Deserialize)]
        struct Versioned {
            format: u32,
        }

        let text = crate::encoding::decode_lossy(bytes);
        let mut lines =
            (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty()).peekable();
        let first = lines.next().map(|(_, line)| line).unwrap_or_default();
        let Versioned { format } = serde_json::from_str(first).map_err(Error::Header)?;
        if !(1..=FORMAT).contains(&format) {
            return Err(Error::Format(format));
        }
        let header: Header = serde_json::from_str(first).map_err(Error::Header)?;

        let mut records = Vec::new();
        while let Some((line, json)) = lines.next() {
            match serde_json::from_str(json) {
                Ok(record) => records.push((line, record)),
                Err(cause) if cause.is_eof() && lines.peek().is_none() => break,
                Err(cause) => return Err(Error::Event { line, cause }),
            }
        }
        for (_, Record { event, .. }) in &mut records {
            if let Event::Expect { probe: probe @ None, about, .. } = event {
                *probe = Probe::from_old_description(about);
            }
        }
        if format == 1 {
            records = super::format1::upgrade(&header, records);
        }
        Ok(Self { header, records })
    }
}

#[cfg(test)]
mod tests;
