//! The `rollcheck` command: arguments in, exit code out.

mod author;
mod bisect;
mod bundle;
mod check;
mod compare;
mod doctor;
mod down;
mod explain;
mod explore;
mod keeper;
mod known;
mod learn;
mod list;
mod options;
mod output;
mod plan;
mod rehearse;
mod report;
mod run;
mod signals;
mod target;
mod up;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
pub(crate) use options::RunOptions;

use self::output::{Reader, print};
use crate::error::Error;
use crate::report::Status;

const EXIT_CODES: &str = "\
Exit codes:
  0  All as expected
  1  A result is worse than expected; with --strict, any violation, or a known one that has gone;
     for plan, an error finding; for explore, a new cause
  2  Bad input or usage, or nothing selected
  3  None is worse, but a result is undecided or the run is unfinished; or an output cannot be written";

/// Plays rollout scenarios on real Argo CD, and judges them against a reference implementation.
#[derive(Debug, Parser)]
#[command(name = "rollcheck", version, after_help = EXIT_CODES)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// Log what rollcheck does, to standard error; -vv logs more. RUST_LOG overrides this
    #[arg(short, long, global = true, action = clap::ArgAction::Count)]
    verbose: u8,

    /// Show other programs' errors whole, and save their logs whole, though they may hold your values
    #[arg(long, global = true)]
    verbose_errors: bool,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Start a cluster, play fixtures and judge them
    Run(Box<run::Args>),
    /// Say why a real rollout is stuck and what to do, from a dump or a live cluster
    Explain(Box<explain::Args>),
    /// Show the rollout of your own ApplicationSets, and what is wrong with them
    Plan(Box<plan::Args>),
    /// Play your own ApplicationSets through standard scenarios on real Argo CD
    Rehearse(Box<rehearse::Args>),
    /// Search for faults with generated scenarios, and shrink each to a fixture
    Explore(Box<explore::Args>),
    /// Find the release, or with `git bisect run` the commit, at which a fixture's verdict changes
    Bisect(Box<bisect::Args>),
    /// Judge recorded runs again, with no cluster
    Check(check::Args),
    /// Show the bundled fixtures and suites
    List,
    /// Merge runs into one report, with a table of fixtures by versions
    Report(report::Args),
    /// Say what is fixed and what is newly broken between two versions or two reports
    Compare(compare::Args),
    /// Pack a result so that anyone can replay it, with a text for a bug report
    Bundle(bundle::Args),
    /// Write a fixture to start from
    New(author::NewArgs),
    /// Print a JSON Schema, for completion in an editor
    Schema(author::SchemaArgs),
    /// Print a script that completes rollcheck's commands in a shell
    Completions { shell: clap_complete::Shell },
    /// Rewrite expectations from what runs have shown, and print the diff
    Learn(learn::Args),
    /// Show Argo CD's known faults: all as Markdown, those of one version, or one in full
    Known(known::Args),
    /// Start a cluster, and keep it for later runs and tests
    Up(Box<target::Target>),
    /// Remove kept clusters, and what killed runs have left
    Down(down::Args),
    /// Say what a backend lacks on this machine, and how to get it
    Doctor(Box<target::Target>),
    #[command(hide = true)]
    Keep { request: String },
}

/// The binary's `main`.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    output::start_logging(cli.verbose);
    let reader = match &cli.command {
        Command::Plan(args) if args.markdown || args.annotate => Reader::Public,
        Command::Plan(args) if args.json => Reader::Program,
        Command::Explain(args) if args.json => Reader::Program,
        Command::Rehearse(args) if args.json => Reader::Program,
        _ => Reader::Person,
    };
    if cli.verbose_errors {
        crate::withheld::ask_for_all();
    }
    let done = execute(cli.command);
    output::print_withheld(reader);
    match done.and_then(|code| output::finish().map(|()| code)) {
        Ok(code) => ExitCode::from(code),
        Err(error) => {
            output::print_error(&error);
            ExitCode::from(if error.is_bad_input() { 2 } else { Status::Undecided as u8 })
        }
    }
}

fn execute(command: Command) -> Result<u8, Error> {
    let status = match command {
        Command::Bisect(args) => return bisect::bisect(&args),
        Command::Run(args) => run::run(&args),
        Command::Explain(args) => explain::explain(&args),
        Command::Plan(args) => plan::plan(&args),
        Command::Rehearse(args) => rehearse::rehearse(&args),
        Command::Explore(args) => explore::explore(&args),
        Command::Check(args) => check::check(&args),
        Command::List => list::list().map(|()| Status::AsExpected),
        Command::Report(args) => report::report(&args),
        Command::Compare(args) => compare::compare(&args),
        Command::Bundle(args) => bundle::bundle(&args).map(|()| Status::AsExpected),
        Command::New(args) => author::new(&args).map(|()| Status::AsExpected),
        Command::Schema(args) => author::schema(&args).map(|()| Status::AsExpected),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "rollcheck", &mut script);
            print(String::from_utf8_lossy(&script).trim_end());
            Ok(Status::AsExpected)
        }
        Command::Learn(args) => learn::learn(&args).map(|()| Status::AsExpected),
        Command::Known(args) => known::known(&args).map(|()| Status::AsExpected),
        Command::Up(target) => up::up(&target).map(|()| Status::AsExpected),
        Command::Down(args) => down::down(&args).map(|()| Status::AsExpected),
        Command::Doctor(target) => doctor::doctor(&target),
        Command::Keep { request } => keeper::keep(&request).map(|()| Status::AsExpected),
    };
    status.map(|status| status as u8)
}
