//! Saves a plan's rehearsal scenarios as fixtures, and says which faults their results did not show.

use std::collections::BTreeSet;
use std::path::Path;

use indexmap::IndexMap;
use rollcheck_cluster::backend::Request;
use rollcheck_plan::Plan;
use rollcheck_plan::rehearsal::{PREAMBLE, Rehearsal};
use rollcheck_scenario::fixture::Fixture;
use rollcheck_scenario::suite::Expectations;
use serde_json::{Map, Value};

use crate::catalog;
use crate::error::Error;
use crate::report::{self, Report, wrapped};

pub struct Scenarios<'a> {
    /// Parts of the scenarios' names. Empty for all of them.
    pub wanted: &'a [String],
    /// Whether the scenarios with a hook of rollcheck's are played though `wanted` does not name them.
    pub injects_hooks: bool,
    pub home: &'a Path,
    /// Whether the user chose `home`. A file there may have been edited, and is never overwritten.
    pub is_chosen: bool,
}

impl Scenarios<'_> {
    /// Returns the fixtures, and what was replaced in each set. Adds the faults that they provoke to `expectations`.
    pub fn write(
        &self,
        plan: &Plan,
        expectations: &mut Expectations,
        say: fn(&str),
    ) -> Result<(Vec<Fixture>, Map<String, Value>), Error> {
        let (mut fixtures, mut replaced) = (Vec::new(), Map::new());
        for rehearsal in Rehearsal::of_each_set(plan) {
            let why = "it has no rollout, or Argo CD would not make its applications";
            let skip = |set| say(&wrapped(&format!("{set} is not rehearsed: {why}.\n"), "", 0));
            let Ok(rehearsal) = rehearsal.map_err(skip) else { continue };
            let lines = Vec::from_iter(rehearsal.replaced.iter().map(|line| wrapped(line, "  - ", 4)));
            say(&format!("Replaced in the rehearsal of {}:\n{}\n", rehearsal.name, lines.join("\n")));
            rehearsal.extend(expectations, catalog::register()?);
            let is_wanted = |name: &String| {
                self.wanted.is_empty() && (self.injects_hooks || !rehearsal.injected.contains(name))
                    || self.wanted.iter().any(|part| name.contains(part))
            };
            for (name, text) in rehearsal.fixtures.iter().filter(|(name, _)| is_wanted(name)) {
                fixtures.push(self.save(name, text)?);
            }
            replaced.insert(rehearsal.name, rehearsal.replaced.into());
        }
        Ok((fixtures, replaced))
    }

    fn save(&self, name: &str, text: &str) -> Result<Fixture, Error> {
        let path = self.home.join(name).with_added_extension("yaml");
        if self.is_chosen && std::fs::read(&path).is_ok_and(|old| old != text.as_bytes()) {
            return Err(Error::usage(format!(
                "{} exists, and differs; remove it, or name another directory with --save",
                path.display()
            )));
        }
        report::check_own(&path, &[PREAMBLE])?;
        let written = std::fs::create_dir_all(path.parent().unwrap_or(self.home))
            .and_then(|()| report::replace(&path, text));
        written.map_err(|cause| report::Error::Replace(path.clone(), cause))?;
        let origin = path.display().to_string();
        let mut fixture = Fixture::parse(name, &origin, text).map_err(catalog::Error::from)?;
        fixture.path = Some(origin);
        Ok(fixture)
    }
}

/// A sentence for each fault that a set's own resources brought about.
pub fn own_faults(plan: &Plan, report: &Report) -> BTreeSet<String> {
    let mut lines = BTreeSet::new();
    for rehearsal in Rehearsal::of_each_set(plan).flatten() {
        let own = report
            .results
            .iter()
            .filter(|result| !result.expected && rehearsal.fixtures.contains_key(result.fixture()));
        for fault in own.flat_map(|result| result.faults()) {
            lines.extend(rehearsal.own_faults.get(&fault.id).map(|resource| {
                format!(
                    "The set {} is exposed to {}, through its own {resource}. {}",
                    rehearsal.name,
                    fault.id,
                    fault.advice()
                )
            }));
        }
    }
    lines
}

/// The faults that a set is exposed to and that no result has, each with the requested versions that have it.
pub fn unplayed_faults(
    plan: &Plan,
    report: &Report,
    requests: &[Request],
) -> Result<IndexMap<&'static str, Vec<String>>, Error> {
    let shown =
        BTreeSet::from_iter(report.results.iter().flat_map(|result| result.faults()).map(|fault| &fault.id));
    let exposed =
        Vec::from_iter(requests.iter().map(|request| (&request.argocd, plan.exposed_to(&request.argocd))));
    let faults = catalog::register()?.faults.iter();
    let each = faults.filter(|fault| !shown.contains(&fault.id)).map(|fault| {
        let versions = exposed
            .iter()
            .filter(|(version, ids)| fault.is_in(version) && ids.iter().any(|id| id.to_string() == fault.id));
        (fault.id.as_str(), Vec::from_iter(versions.map(|(version, _)| version.to_string())))
    });
    Ok(each.filter(|(_, versions)| !versions.is_empty()).collect())
}
