//! `rollcheck rehearse`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use rollcheck_scenario::fixture::Fixture;
use rollcheck_scenario::plan::Plan;
use rollcheck_scenario::rehearsal::{Rehearsal, unique};
use semver::Version;

use super::plan::{Planned, Sources};
use super::print;
use super::run::Playing;
use crate::catalog;
use crate::error::Error;
use crate::report::{self, Report, Status, wrapped};

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    sources: Sources,

    /// Play only the scenarios with this in their name
    #[arg(long, value_name = "TEXT")]
    scenario: Vec<String>,

    /// Where the scenarios are written, as ordinary fixtures [default: `fixtures` in the output directory]
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,

    /// Print the plan, what was replaced and the results as JSON
    #[arg(long)]
    pub json: bool,

    #[command(flatten)]
    playing: Playing,
}

pub fn rehearse(args: &Args) -> Result<Status, Error> {
    Report::begin(args.playing.out(), |report| rehearse_into(report, args))
}

fn rehearse_into(report: &mut Report, args: &Args) -> Result<Status, Error> {
    let out = args.playing.out();
    let mut versions = args.playing.options.resolve(out)?;
    let requests: Vec<_> = versions.iter().map(|options| options.request.clone()).collect();
    let mut expectations = args.playing.options.expectations()?;
    let Planned { plan, intent, crds } = args.sources.plan(&requests, &expectations, None)?;
    let speak: fn(&str) = if args.json { |_| () } else { |text| print(text) };
    let say = |text: String| speak(&text);
    say(format!("{}\n", crate::report::PlanText(&plan)));

    let (mut fixtures, mut names, mut replaced) = (Vec::new(), BTreeSet::new(), serde_json::Map::new());
    let home = args.save.clone().unwrap_or_else(|| out.join("fixtures"));
    for set in &plan.sets {
        if set.steps.iter().all(|step| step.applications.is_empty()) || !set.is_playable() {
            say(wrapped(
                &format!(
                    "{} is not rehearsed: it has no rollout, or Argo CD would not make its applications.\n",
                    set.name()
                ),
                "",
                0,
            ));
            continue;
        }
        let name = unique(set.name(), 63, &mut names);
        let rehearsal = Rehearsal::of(&name, set, &plan, &crds, &intent);
        let lines: Vec<_> = rehearsal.replaced.iter().map(|line| wrapped(line, "  - ", 4)).collect();
        say(format!("Replaced in the rehearsal of {name}:\n{}\n", lines.join("\n")));
        replaced.insert(name, serde_json::json!(rehearsal.replaced));
        rehearsal.extend(&mut expectations, catalog::register()?);
        let is_wanted =
            |name: &str| args.scenario.is_empty() || args.scenario.iter().any(|part| name.contains(part));
        for (name, text) in rehearsal.fixtures.iter().filter(|(name, _)| is_wanted(name)) {
            fixtures.push(save(name, text, &home, args.save.is_some())?);
        }
    }

    let requested = Vec::from_iter(requests.iter().map(|own| &own.argocd));
    let status = match (fixtures.is_empty(), plan.has_errors()) {
        (true, true) => Status::Differs,
        (true, false) => {
            return Err(Error::usage(
                "there is no scenario to play; give a set with a RollingSync, or another --scenario",
            ));
        }
        (false, has_errors) => {
            say(format!("The scenarios are saved as fixtures in {}.\n", home.display()));
            let expectations = Arc::new(expectations);
            versions.iter_mut().for_each(|options| options.expectations = Arc::clone(&expectations));
            let status = args.playing.play(args.playing.jobs(fixtures), versions, report, speak)?;
            report.upgrades().iter().for_each(|upgrade| say(format!("\n{upgrade}")));
            if has_errors {
                say("The plan has errors: see above.".to_owned());
            }
            if has_errors { Status::Differs } else { status }
        }
    };
    let unplayed = unplayed(&plan, report, &requested)?;
    if requested.len() > 1 && !unplayed.is_empty() {
        say("\nThe sets are exposed to these faults too, which no scenario showed:".to_owned());
        unplayed.iter().for_each(|(id, versions)| {
            say(wrapped(&format!("{id}, on {}", versions.join(" and ")), "  - ", 4))
        });
    }
    if args.json {
        let mut all = plan.to_json();
        (all["replaced"], all["results"]) = (replaced.into(), serde_json::json!(report.results));
        all["unplayed_faults"] = serde_json::json!(unplayed);
        print(format!("{all:#}"));
    }
    Ok(status)
}

/// The faults that a set is exposed to and that no result has, each with the versions that have it.
fn unplayed(
    plan: &Plan,
    report: &Report,
    versions: &[&Version],
) -> Result<IndexMap<&'static str, Vec<String>>, Error> {
    let shown =
        BTreeSet::from_iter(report.results.iter().flat_map(|own| own.faults()).map(|fault| &fault.id));
    let exposed = catalog::register()?
        .faults
        .iter()
        .filter(|fault| !shown.contains(&fault.id) && plan.sets.iter().any(|set| set.is_exposed_to(fault)));
    let each = exposed.map(|fault| {
        (
            fault.id.as_str(),
            Vec::from_iter(versions.iter().filter(|own| fault.is_in(own)).map(ToString::to_string)),
        )
    });
    Ok(each.filter(|(_, versions)| !versions.is_empty()).collect())
}

/// `is_the_user_s` means that the user chose `home`, so a file there may have been edited and is never overwritten.
fn save(name: &str, text: &str, home: &Path, is_the_user_s: bool) -> Result<Fixture, Error> {
    let path = home.join(name).with_added_extension("yaml");
    if is_the_user_s && std::fs::read(&path).is_ok_and(|old| old != text.as_bytes()) {
        return Err(Error::usage(format!(
            "{} exists, and differs; remove it, or name another directory with --save",
            path.display()
        )));
    }
    report::check_own(&path, &[rollcheck_scenario::rehearsal::PREAMBLE])?;
    let written =
        std::fs::create_dir_all(path.parent().unwrap_or(home)).and_then(|()| report::replace(&path, text));
    written.map_err(|cause| report::Error::Replace(path.clone(), cause))?;
    let origin = path.display().to_string();
    let mut fixture = Fixture::parse(name, &origin, text).map_err(catalog::Error::from)?;
    fixture.path = Some(origin);
    Ok(fixture)
}
