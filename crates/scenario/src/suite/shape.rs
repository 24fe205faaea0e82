//! The keys of suites and expectations. A key's doc comment goes into the JSON Schema, and editors show it.

use std::collections::BTreeMap;

use rollcheck_core::history::Rule;

use crate::register::When;
use crate::yaml::shape::{OneOrMany, Text, shapes};

shapes! {
    Suite {
        format: Text,
        /// What these fixtures have in common.
        about: String,
        /// Bundled names, globs over them, and paths from this file.
        fixtures: OneOrMany<String>,
    }
    Expectations {
        format: Text,
        /// The Argo CD versions that were run, such as 3.4.3.
        versions: OneOrMany<Text>,
        /// The known violations of each fixture. Whatever is not listed is expected to pass.
        fixtures: Option<BTreeMap<String, Option<OneOrMany<Known>>>>,
    }
    Known {
        versions: OneOrMany<Text>,
        /// Without it, every variant.
        variant: Option<Text>,
        /// Required unless `fault` is given.
        rule: Option<Rule>,
        /// A short name. Without it, any application.
        application: Option<Text>,
        /// The id of a fault that `rollcheck known` lists. Without it, any cause.
        fault: Option<String>,
        /// A link to the public report.
        report: Option<String>,
        when: Option<When>,
        /// For each version, in how many attempts it showed, such as `7 of 10`.
        seen: Option<BTreeMap<String, String>>,
    }
}
