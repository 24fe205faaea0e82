//! `rollcheck rehearse`.

use std::path::PathBuf;
use std::sync::Arc;

use rollcheck_plan::Job;

use super::plan::Sources;
use super::print;
use super::run::Playing;
use crate::error::Error;
use crate::rehearse::{Scenarios, own_faults, unplayed_faults};
use crate::report::{Report, Status, wrapped};

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    sources: Sources,

    /// Play only the scenarios with this in their name
    #[arg(long, value_name = "TEXT")]
    scenario: Vec<String>,

    /// Also play the scenarios in which a hook of rollcheck's fails; --scenario can name them too
    #[arg(long)]
    inject_hooks: bool,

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
    let plan = super::plan::run(Job::read(args.sources.clone().into())?, &requests, &expectations)?;
    let say: fn(&str) = if args.json { |_| () } else { |text| print(text) };
    say(&format!("{}\n", plan.to_text(wrapped, false)));

    let home = args.save.clone().unwrap_or_else(|| out.join("fixtures"));
    let scenarios = Scenarios {
        wanted: &args.scenario,
        injects_hooks: args.inject_hooks,
        home: &home,
        is_chosen: args.save.is_some(),
    };
    let (fixtures, replaced) = scenarios.write(&plan, &mut expectations, say)?;
    let status = match (fixtures.is_empty(), plan.has_errors()) {
        (true, true) => Status::Differs,
        (true, false) => {
            return Err(Error::usage(
                "there is no scenario to play; give a set with a RollingSync, or another --scenario",
            ));
        }
        (false, has_errors) => {
            say(&format!("The scenarios are saved as fixtures in {}.\n", home.display()));
            let expectations = Arc::new(expectations);
            versions.iter_mut().for_each(|options| options.expectations = Arc::clone(&expectations));
            let status = args.playing.play(args.playing.jobs(fixtures), versions, report, say)?;
            report.upgrades().iter().for_each(|upgrade| say(&format!("\n{upgrade}")));
            if has_errors {
                say("The plan has errors: see above.");
            }
            if has_errors { Status::Differs } else { status }
        }
    };
    let exposed = own_faults(&plan, report);
    exposed.iter().for_each(|line| say(&format!("\n{}", wrapped(line, "", 0))));
    let unplayed = unplayed_faults(&plan, report, &requests)?;
    if requests.len() > 1 && !unplayed.is_empty() {
        say("\nThe sets are exposed to these faults too, which no scenario showed:");
        for (id, versions) in &unplayed {
            say(&wrapped(&format!("{id}, on {}", versions.join(" and ")), "  - ", 4));
        }
    }
    if args.json {
        let mut all = plan.to_json();
        (all["replaced"], all["results"]) = (replaced.into(), serde_json::json!(report.results));
        all["exposed"] = serde_json::json!(exposed);
        all["unplayed_faults"] = serde_json::json!(unplayed);
        print(format!("{all:#}"));
    }
    Ok(status)
}
