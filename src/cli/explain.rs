//! `rollcheck explain`.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use futures::StreamExt;
use jiff::Timestamp;
use rollcheck_cluster::progress::Progress;
use rollcheck_cluster::tools::Wanted;
use rollcheck_core::explain::{self, Circumstances, Dump, Explained, Id, Repeats, State};
use rollcheck_core::spelling::listed;
use rollcheck_scenario::incident::{self, MAX_DUMP_BYTES};
use semver::Version;

use super::{print, signals};
use crate::catalog;
use crate::error::Error;
use crate::explain::{Answer, Change, Live, Recording, headline};
use crate::report::{self, Status, plain, wrapped};

const TICK: Duration = Duration::from_millis(500);
/// A rollout can look done for a moment between the events of two watches.
const TICKS_DONE: usize = 3;

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Example:
  kubectl get applicationsets,applications,appprojects -n argocd -o yaml | rollcheck explain -

Exit codes:
  0  Every set is done, moving, or waiting by design
  1  A set is stuck or unsafe
  2  Bad input or usage
  3  A set's state is unknown, or a watched rollout did not end")]
pub struct Args {
    /// Dumps in YAML or JSON, or directories of them; `-` is standard input
    #[arg(value_name = "FILE", required_unless_present = "kubeconfig", conflicts_with = "kubeconfig")]
    files: Vec<PathBuf>,
    /// Which Argo CD it is, so that no fault is named that this version lacks
    #[arg(long, value_name = "VERSION", value_parser = release)]
    argocd: Option<Version>,
    /// Only this set or parent, as NAME or NAMESPACE/NAME
    #[arg(long, value_name = "NAME")]
    set: Option<String>,
    /// When the dump was taken, such as 2026-12-28T08:00:00Z [default: now]
    #[arg(long, value_name = "TIME", conflicts_with = "watch", value_parser = time)]
    at: Option<Timestamp>,
    /// Write a fixture with the same strategy and cause, and with no name, URL or value of yours
    #[arg(long, value_name = "FILE")]
    fixture: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    /// Read from this cluster, with no write; the ambient kubeconfig is never read
    #[arg(long, value_name = "FILE", requires = "context", help_heading = "Live")]
    kubeconfig: Option<PathBuf>,
    /// That cluster's context
    #[arg(long, value_name = "NAME", requires = "kubeconfig", help_heading = "Live")]
    context: Option<String>,
    /// Read only this namespace; repeat it for several [default: all, or else the context's]
    #[arg(
        short,
        long,
        value_name = "NAME",
        requires = "kubeconfig",
        alias = "argocd-namespace",
        help_heading = "Live"
    )]
    namespace: Vec<String>,
    /// Follow the rollout until it ends
    #[arg(long, requires = "kubeconfig", help_heading = "Live")]
    watch: bool,
    /// Give up after this long, in seconds or as 10m
    #[arg(long, value_name = "TIME", requires = "watch", value_parser = duration, help_heading = "Live")]
    timeout: Option<Duration>,
}

/// `3.4` is read as 3.4.0, since nothing is looked up.
fn release(text: &str) -> Result<Version, &'static str> {
    match text.parse() {
        Ok(Wanted::Exact(version)) => Ok(version),
        Ok(Wanted::Minor(major, minor)) => Ok(Version::new(major, minor, 0)),
        _ => Err("give a version such as 3.4.3"),
    }
}

fn time(text: &str) -> Result<Timestamp, &'static str> {
    text.trim().parse().map_err(|_| "give a time with its zone, such as 2026-12-28T08:00:00Z")
}

fn duration(text: &str) -> Result<Duration, &'static str> {
    let with_unit = || text.parse::<jiff::SignedDuration>().ok()?.try_into().ok();
    text.parse::<u32>()
        .ok()
        .map(|seconds| Duration::from_secs(seconds.into()))
        .or_else(with_unit)
        .ok_or("give seconds, or a time such as 10m")
}

pub fn explain(args: &Args) -> Result<Status, Error> {
    if let Some(path) = args.fixture.as_ref().filter(|path| path.exists()) {
        return Err(Error::usage(format!("{} exists; name another file with --fixture", path.display())));
    }
    let (sets, timeline) = match args.kubeconfig.as_ref().zip(args.context.as_ref()) {
        None => (args.chosen(&read(&args.files)?, args.at.is_some())?, None),
        Some((kubeconfig, context)) => crate::runtime()?.block_on(async {
            let live = Live::connect(kubeconfig, context, &args.namespace).await?;
            if args.watch {
                return args.follow(&live).await.map(|(sets, timeline)| (sets, Some(timeline)));
            }
            let mut dump = Dump::default();
            live.list().await?.iter().for_each(|object| dump.add(object));
            Ok((args.chosen(&dump, args.at.is_some())?, None))
        })?,
    };
    if args.json {
        print(format!("{:#}", crate::explain::to_json(&sets)));
    } else {
        print(Answer { sets: &sets, is_watched: args.watch }.to_string().trim_end());
        timeline.iter().for_each(|lines| print(format!("\n{}", plain(&lines.join("\n")))));
    }
    args.fixture.iter().try_for_each(|path| write_fixture(&sets, path))?;
    // A gate must not open for a rollout that has not ended.
    let is_cut_short = args.watch && sets.iter().any(|set| set.state() != State::Done);
    Ok(match crate::explain::status(&sets) {
        Status::AsExpected if is_cut_short => Status::Undecided,
        other => other,
    })
}

fn read(paths: &[PathBuf]) -> Result<Dump, Error> {
    let mut dump = Dump::default();
    for path in paths {
        for file in if path.is_dir() {
            catalog::files_under(path, &["yaml", "yml", "json"])?
        } else {
            vec![path.clone()]
        } {
            let (origin, text) = rollcheck_scenario::text::read_within(&file, MAX_DUMP_BYTES)?;
            incident::read(&origin, &text, &mut dump).map_err(catalog::Error::from)?;
        }
    }
    Ok(dump)
}

fn write_fixture(sets: &[Explained], path: &Path) -> Result<(), Error> {
    let mut causes =
        Vec::from_iter(sets.iter().flat_map(|set| set.findings.iter().map(move |finding| (set, finding))));
    causes.sort_by_key(|(_, finding)| (finding.fault.is_none(), finding.state));
    // Where the strategy has no part in a fault, its bundled fixture is already the smallest.
    let text = causes.into_iter().find_map(|(set, finding)| {
        let bundled = || {
            Some(
                catalog::select(&[catalog::fault(finding.fault?)?.fixtures().first()?.to_string()])
                    .ok()?
                    .pop()?
                    .source,
            )
        };
        incident::reproduction(set, finding).or_else(bundled)
    });
    let progress = Progress::to_stderr();
    let Some(text) = text else {
        progress.say(
            "No fixture was written, since nothing that holds a rollout here can be brought about again.",
        );
        return Ok(());
    };
    let written = File::create_new(path).and_then(|mut file| file.write_all(text.as_bytes()));
    written.map_err(|cause| report::Error::Replace(path.to_owned(), cause))?;
    let name = path.to_string_lossy();
    progress.say(&format!(
        "Wrote {name}. Some faults are races, so play it several times: rollcheck run {} --argocd VERSION --repeat 5",
        shlex::try_quote(&name).unwrap_or_default()
    ));
    Ok(())
}

impl Args {
    fn chosen(&self, dump: &Dump, is_exact: bool) -> Result<Vec<Explained>, Error> {
        if dump.is_empty() {
            return Err(Error::usage(
                "there is no ApplicationSet or Application here; give the output of `kubectl get applicationsets,applications,appprojects -A -o yaml`",
            ));
        }
        let can_have = |id: &str| {
            self.argocd.as_ref().zip(catalog::fault(id)).is_none_or(|(version, fault)| fault.is_in(version))
        };
        let all = explain::explain(
            dump,
            Circumstances { at: self.at.unwrap_or_else(Timestamp::now), is_exact, can_have: &can_have },
        );
        let Some(wanted) = &self.set else { return Ok(withholding(all, dump)) };
        let (chosen, others): (Vec<_>, Vec<_>) = all.into_iter().partition(|own| {
            own.id.name == *wanted || format!("{}/{}", own.id.namespace, own.id.name) == *wanted
        });
        if chosen.is_empty() {
            let names = plain(&listed(others.iter().map(|own| &own.id.name)));
            return Err(Error::usage(format!("there is no set or parent named {wanted:?}, only: {names}")));
        }
        Ok(withholding(chosen, dump))
    }

    /// Returns how things stand at the end, and the timeline.
    async fn follow(&self, live: &Live) -> Result<(Vec<Explained>, Vec<String>), Error> {
        let (progress, began) = (Progress::to_stderr(), std::time::Instant::now());
        let interrupt = signals::interrupt(&progress)?;
        let (mut dump, mut repeats, mut recording) =
            (Dump::default(), Repeats::default(), Recording::new(Timestamp::now()));
        let (mut changes, mut ticks) = (live.watch(), tokio::time::interval(TICK));
        let (mut said, mut unsafe_seen, mut sets) =
            (HashMap::new(), HashMap::<Id, Vec<_>>::new(), Vec::new());
        let (mut listed, mut cut, mut ticks_done) = (0, HashSet::new(), 0);
        while ticks_done < TICKS_DONE {
            let change =
                tokio::select! { biased; _ = ticks.tick() => None, change = changes.next() => change };
            let now = Timestamp::now();
            match change {
                Some(Change::Put(object)) => {
                    dump.add(&object);
                    recording.put(&object, now);
                    repeats.note(&dump, &object, now);
                    cut.retain(|kind| object["kind"] != *kind);
                }
                Some(Change::Remove(kind, id)) => {
                    dump.remove(kind, &id);
                    recording.remove(kind, &id.name, now);
                }
                Some(Change::Listed(kind)) => {
                    listed += 1;
                    cut.remove(kind);
                }
                Some(Change::Cut(kind, cause)) if cut.insert(kind) => progress.say(&plain(&format!(
                    "The watch on each {kind} was cut, and is being opened again: {cause}"
                ))),
                Some(Change::Cut(..)) => {}
                None => {
                    if listed >= live.watches() {
                        // A set that has gone since was being deleted, and that has ended.
                        sets = self
                            .chosen(&dump, true)
                            .or_else(|error| if said.is_empty() { Err(error) } else { Ok(Vec::new()) })?;
                        for set in &mut sets {
                            repeats.report(&dump, set, now);
                            remember_unsafe(set, unsafe_seen.entry(set.id.clone()).or_default());
                            // Counts in a message go up all the time, and are no news.
                            let gist = headline(set).replace(char::is_numeric, "");
                            if said.insert(set.id.clone(), (set.step, gist.clone())) != Some((set.step, gist))
                            {
                                progress.say(&wrapped(
                                    &headline(set),
                                    &format!("{:>5} s  ", began.elapsed().as_secs()),
                                    9,
                                ));
                            }
                        }
                        ticks_done = if sets.iter().all(|set| set.state() == State::Done) {
                            ticks_done + 1
                        } else {
                            0
                        };
                    }
                    if interrupt.is_cancelled()
                        || self.timeout.is_some_and(|timeout| began.elapsed() >= timeout)
                    {
                        break;
                    }
                }
            }
        }
        if listed < live.watches() {
            return Err(Error::keeper("the cluster's objects could not be listed in time"));
        }
        let names = sets
            .iter()
            .flat_map(|set| set.steps.iter().flat_map(|step| &step.applications).chain([&set.id.name]));
        let timeline = recording.lines(&names.map(String::as_str).collect(), Timestamp::now());
        Ok((sets, timeline))
    }
}

/// Notes the whole messages of which these answers show only a part.
fn withholding(sets: Vec<Explained>, dump: &Dump) -> Vec<Explained> {
    let shown = String::from_iter(sets.iter().flat_map(|set| &set.findings).map(|finding| &*finding.message));
    let quotations = HashSet::<_>::from_iter(dump.withheld.iter().map(|(_, quotation)| quotation));
    let quotations =
        HashSet::<_>::from_iter(quotations.into_iter().filter(|quotation| shown.contains(*quotation)));
    for (whole, _) in dump.withheld.iter().filter(|(_, quotation)| quotations.contains(quotation)) {
        crate::withheld::quote(whole);
    }
    sets
}

/// A step that went out of order is no longer seen once the earlier one has caught up, and must still be reported.
fn remember_unsafe(set: &mut Explained, seen: &mut Vec<explain::Finding>) {
    for finding in set.findings.extract_if(.., |own| own.is_unsafe) {
        if seen.iter().all(|own| own.application != finding.application) {
            seen.push(finding);
        }
    }
    set.findings.extend(seen.iter().cloned());
}
