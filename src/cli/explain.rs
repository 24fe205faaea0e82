//! `rollcheck explain`.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use jiff::Timestamp;
use rollcheck_cluster::progress::Progress;
use rollcheck_cluster::tools::Wanted;
use rollcheck_cluster::{backend, net};
use rollcheck_explain::{Answer, Live, News, Outcome, Question, Taken, Terminal, Timeline};
use semver::Version;

use super::{print, signals};
use crate::catalog;
use crate::error::Error;
use crate::report::{self, Sketch, Status, plain, wrapped};

const TIMELINE_COLUMNS: usize = 100;

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Example:
  kubectl get applicationsets,applications,appprojects -n argocd -o yaml | rollcheck explain -

Exit codes:
  0  Everything is done, moving, or waiting as is usual; with --watch, a rollout has ended in order
  1  A set or an application is stuck or unsafe
  2  Bad input or usage
  3  A state is unknown, or a watched rollout did not begin or end")]
pub struct Args {
    /// Dumps in YAML or JSON, or directories of them; `-` is standard input
    #[arg(value_name = "FILE", conflicts_with_all = ["kubeconfig", "context", "namespace", "watch"])]
    files: Vec<PathBuf>,
    /// Which Argo CD it is, so that no fault is named that this version lacks
    #[arg(long, value_name = "VERSION", value_parser = release)]
    argocd: Option<Version>,
    /// Only this set or application, as NAME or NAMESPACE/NAME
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
    /// Read from this cluster, with no write; only `kubectl rollcheck` has a default
    #[arg(long, value_name = "FILE", help_heading = "Live")]
    kubeconfig: Option<PathBuf>,
    /// That cluster's context
    #[arg(long, value_name = "NAME", help_heading = "Live")]
    context: Option<String>,
    /// Read only this namespace; repeat it for several [default: all, or else the context's]
    #[arg(short, long, value_name = "NAME", alias = "argocd-namespace", help_heading = "Live")]
    namespace: Vec<String>,
    /// Follow the rollout until it ends
    #[arg(long, help_heading = "Live")]
    watch: bool,
    /// Wait until this commit, or one that follows it, has gone through every step in order
    #[arg(long, value_name = "COMMIT", requires = "watch", value_parser = commit, help_heading = "Live")]
    revision: Option<String>,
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

fn commit(text: &str) -> Result<String, &'static str> {
    let is_hash = (7..=64).contains(&text.len()) && text.chars().all(|digit| digit.is_ascii_hexdigit());
    is_hash
        .then(|| text.to_owned())
        .ok_or("give at least 7 digits of a commit's hash, as `git rev-parse HEAD` prints it")
}

/// Whoever runs a plugin of kubectl asks for kubectl's cluster.
fn is_kubectl_plugin() -> bool {
    std::env::args_os().next().is_some_and(|program| Path::new(&program).ends_with("kubectl-rollcheck"))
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
    let is_live = args.files.is_empty();
    if is_live && !is_kubectl_plugin() && (args.kubeconfig.is_none() || args.context.is_none()) {
        return Err(Error::usage("give a dump's FILE, or both --kubeconfig and --context".to_owned()));
    }
    let now = Timestamp::now();
    let taken = match args.at {
        Some(at) => Taken::At(at),
        None if is_live => Taken::At(now),
        None if args.files.iter().any(|file| file == "-") => Taken::Lately(now),
        None => Taken::By(now),
    };
    let question = Question {
        register: catalog::register()?,
        argocd: args.argocd.as_ref(),
        set: args.set.as_deref(),
        taken,
    };
    let (answer, timeline) = match is_live {
        false => (question.answer(&rollcheck_explain::read_files(&args.files)?)?, None),
        true => crate::runtime()?.block_on(async {
            let place = match &args.kubeconfig {
                Some(kubeconfig) => backend::connect(kubeconfig, args.context.as_deref()).await?,
                None => backend::connect_as_kubectl(args.context.as_deref()).await?,
            };
            let live = Live::new(&place.client, &place.namespace, &args.namespace).await?;
            if !args.watch {
                return Ok::<_, Error>((live.answer(question).await?, None));
            }
            let (answer, timeline) = follow(&live, question, args).await?;
            Ok((answer, Some(timeline)))
        })?,
    };
    answer.withheld.iter().for_each(|message| drop(crate::withheld::quote(message)));
    if args.json {
        print(format!("{:#}", answer.to_json()));
    } else {
        print(answer.to_text(Terminal { wrapped, plain }));
        if let Some(Timeline { history, legend }) = timeline {
            let lanes = Sketch::of(&history, &[]).lines(TIMELINE_COLUMNS).join("\n");
            print(plain(&format!("\n{lanes}\n{legend}")));
        }
    }
    args.fixture.iter().try_for_each(|path| write_fixture(&answer, path))?;
    Ok(match answer.outcome() {
        Outcome::Fine => Status::AsExpected,
        Outcome::StuckOrUnsafe => Status::Differs,
        Outcome::Undecided => Status::Undecided,
    })
}

async fn follow<'a>(
    live: &Live,
    question: Question<'a>,
    Args { timeout, revision, .. }: &Args,
) -> Result<(Answer<'a>, Timeline), Error> {
    let (progress, began) = (Progress::to_stderr(), Instant::now());
    let interrupt = signals::interrupt(&progress)?;
    let must_stop = || interrupt.is_cancelled() || timeout.is_some_and(|timeout| began.elapsed() >= timeout);
    let tell = |news: News| match news {
        News::Headline(headline) => {
            progress.say(&wrapped(headline, &format!("{:>5} s  ", began.elapsed().as_secs()), 9))
        }
        News::Cut { kind, cause } => {
            let cause = plain(&net::causes(cause));
            progress.say(&format!("The watch on each {kind} was cut, and is being opened again: {cause}"))
        }
    };
    Ok(rollcheck_explain::follow(live, question, revision.as_deref(), must_stop, tell).await?)
}

fn write_fixture(answer: &Answer, path: &Path) -> Result<(), Error> {
    let progress = Progress::to_stderr();
    let Some(text) = answer.to_fixture(|name| Some(catalog::select(&[name.to_owned()]).ok()?.pop()?.source))
    else {
        progress.say(
            "No fixture was written, since nothing that holds a rollout here can be brought about again.",
        );
        return Ok(());
    };
    let written = File::create_new(path).and_then(|mut file| file.write_all(text.as_bytes()));
    written.map_err(|cause| report::Error::Replace(path.to_owned(), cause))?;
    let name = path.to_string_lossy();
    let command =
        format!("rollcheck run {} --argocd VERSION --repeat 5", shlex::try_quote(&name).unwrap_or_default());
    progress.say(&format!("Wrote {name}. Some faults are races, so play it several times: {command}"));
    Ok(())
}
