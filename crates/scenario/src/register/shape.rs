//! The keys of a fault's file. A key's doc comment goes into the JSON Schema, and editors show it.

use std::collections::BTreeMap;

use rollcheck_core::history::{Basis, Rule};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::yaml::shape::{OneOrMany, Text, shapes};

shapes! {
    Fault {
        format: Text,
        title: String,
        severity: Severity,
        /// What goes wrong, and by which mechanism.
        about: String,
        exposure: Exposure,
        /// Public reports, the best first.
        reports: Option<OneOrMany<String>>,
        /// What upstream makes of it. Required from format 2 on.
        standing: Option<Standing>,
        /// Why it has that standing. Required with it.
        evidence: Option<Evidence>,
        /// What to do about a deliberate fault for which no fixture shows a workaround.
        instead: Option<String>,
        /// `intent` if the docs do not promise its case, even where they promise the rule. A deliberate fault has that.
        basis: Option<Basis>,
        workaround: Option<Workaround>,
        /// What upstream's history says. None of it is measured.
        read: Option<Releases>,
        /// The rules that it has broken. `rollcheck learn --register` writes this.
        rules: Option<OneOrMany<Rule>>,
        /// By fixture and by version, in how many attempts it showed. `rollcheck learn --register` writes this.
        measured: Option<BTreeMap<String, BTreeMap<String, String>>>,
    }

    Exposure {
        /// What in a set or an application exposes it to the fault.
        text: String,
        /// Ignored. Earlier releases of rollcheck read from this which sets are exposed.
        needs: Option<OneOrMany<String>>,
        /// Only this variant's measurements say which versions such a set is exposed on.
        variant: Option<Text>,
        /// The scenarios of a rehearsal provoke it whatever the set deploys, so it does not fail one.
        rehearsed: Option<bool>,
    }

    Evidence {
        text: String,
        /// Required unless the fault is unreported.
        links: Option<OneOrMany<String>>,
    }

    Workaround {
        text: String,
        /// The bundled fixture in which it works.
        fixture: String,
        variant: Option<Text>,
    }

    Releases {
        introduced: Option<Text>,
        /// The first release with the fix, on each branch that got it.
        fixed: Option<OneOrMany<Text>>,
        /// The first release that has the fault again after a fix, on each branch.
        returned: Option<OneOrMany<Text>>,
        /// The earliest release that can have a fix which is merged and not yet in a tag, on each branch.
        merged: Option<OneOrMany<Text>>,
        sources: Option<OneOrMany<String>>,
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Something is deployed or deleted that should not be.
    Unsafe,
    /// Something is held up, repeated or misreported.
    Stuck,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    /// Upstream has merged a fix, or has triaged a report as a bug.
    Acknowledged,
    /// It has a public report, and no more.
    Reported,
    /// No report of it was found.
    Unreported,
    /// Upstream does it by design.
    Deliberate,
}

rollcheck_core::display_as_serialized!(Severity, Standing);
