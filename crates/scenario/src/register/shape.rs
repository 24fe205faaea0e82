//! The keys of a fault's file. A key's doc comment goes into the JSON Schema, and editors show it.

use std::collections::BTreeMap;

use rollcheck_core::history::Rule;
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

rollcheck_core::display_as_serialized!(Severity);
