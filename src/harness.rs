//! Runs fixtures from tests, on one cluster that the whole process shares.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use clap::Parser;
use futures::future::join_all;
use rollcheck_cluster::progress::Progress;
use tokio::runtime::Runtime;
use tokio_util::sync::CancellationToken;

use crate::catalog;
use crate::cli::RunOptions;
use crate::controller::Behaviour;
use crate::error::Error;
use crate::report::{Lock, Outcome, Report};
use crate::run::{Job, Session};

static HARNESS: Mutex<Option<Arc<Harness>>> = Mutex::new(None);

/// Never dropped: the cluster ends when the process does.
struct Harness {
    runtime: Runtime,
    sessions: Vec<Session>,
    behaviour: Option<Behaviour>,
    out: PathBuf,
    /// How many calls are under way.
    calls: tokio::sync::Mutex<usize>,
}

/// Plays a bundled fixture or suite, or the fixture, suite or directory at a path, on real Argo CD.
///
/// The first call starts a cluster, which later calls from any thread share, and which ends with the process;
/// or it uses the one that `rollcheck up` has kept.
/// The call blocks, and may be made from an asynchronous test too. The options of `rollcheck run` are read
/// from the environment: `ROLLCHECK_ARGOCD`, `ROLLCHECK_BACKEND` and so on. Histories and logs go to
/// `ROLLCHECK_OUT`, by default `target/rollcheck-out`.
///
/// ```no_run
/// let report = rollcheck::run("tests/fixtures/canary.yaml")?;
/// assert!(report.is_as_expected(), "{report}");
/// # Ok::<(), rollcheck::Error>(())
/// ```
///
/// # Errors
///
/// If the selection or the options are bad, the report cannot be written, or a command is writing to its directory.
/// A cluster that fails to start is no error here: it gives results that are not as expected.
pub fn run(selection: impl AsRef<str>) -> Result<Report, Error> {
    let fixtures = catalog::select(&[selection.as_ref().to_owned()])?;
    let harness = Harness::shared()?;
    let jobs = Job::all(fixtures, 1, harness.behaviour);
    let planned = Vec::from_iter(
        harness.sessions.iter().flat_map(|session| jobs.iter().map(|job| session.subject(job))),
    );
    let _lock = Lock::share(&harness.out)?;
    let mut report = Report::new(&harness.out);
    report.save_among_others(&planned)?;
    // A thread of its own, since the caller's may belong to another runtime.
    let outcomes = std::thread::scope(|scope| {
        let playing = scope.spawn(|| harness.runtime.block_on(harness.play(&jobs)));
        playing.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })?;
    outcomes.into_iter().for_each(|outcome| report.add(outcome));
    report.save_among_others(&planned)?;
    Ok(report)
}

impl Harness {
    async fn play(&self, jobs: &[Job]) -> Result<Vec<Outcome>, Error> {
        *self.calls.lock().await += 1;
        let outcomes = async {
            let mut outcomes = Vec::new();
            for session in &self.sessions {
                session.start().await?;
                outcomes.extend(join_all(jobs.iter().map(|job| session.run(job))).await);
            }
            Ok(outcomes)
        };
        let outcomes = outcomes.await;
        let mut calls = self.calls.lock().await;
        *calls -= 1;
        // No cleanup runs when the process exits, so someone else's cluster is cleared whenever the last call ends.
        for session in self.sessions.iter().filter(|session| *calls == 0 && session.is_guest()) {
            session.stop().await;
        }
        outcomes
    }

    fn shared() -> Result<Arc<Self>, Error> {
        let mut shared = HARNESS.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(harness) = &*shared {
            return Ok(harness.clone());
        }
        let options = RunOptions::try_parse_from(["rollcheck"])
            .map_err(|error| Error::usage(format!("a ROLLCHECK_ variable is wrong: {error}")))?;
        let target = std::env::var_os("CARGO_TARGET_DIR").map_or_else(|| "target".into(), PathBuf::from);
        let out = options.out.clone().unwrap_or_else(|| target.join("rollcheck-out"));
        let session = |options| Session::new(options, true, Progress::silent(), CancellationToken::new());
        let sessions = options.resolve(&out)?.into_iter().map(session).collect();
        let harness = Self {
            runtime: crate::runtime()?,
            sessions,
            behaviour: options.behaviour(),
            out,
            calls: Default::default(),
        };
        Ok(shared.insert(Arc::new(harness)).clone())
    }
}
