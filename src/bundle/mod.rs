//! A result packed for someone else: all it takes to read it, to replay it, and to report it.

mod issue;
mod plain;
mod script;

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use rollcheck_cluster::backend::{Backend, manifest};
use rollcheck_core::history::{Header, History};
use rollcheck_scenario::fixture::{Bindings, Fixture, Scenario};
use rollcheck_scenario::suite::Expectations;
use semver::Version;
use serde_json::json;

use crate::catalog;
use crate::controller::ARGOCD;
use crate::error::Error;
use crate::record::Secrets;
use crate::report::{self, HISTORY_FILE, Outcome, Report, Subject};

const REPLAY: &str = "replay";
const REPRODUCE: &str = "reproduce";

pub struct Bundle {
    history: History,
    source: PathBuf,
    /// With stand-ins for the values of its Secrets.
    fixture: Fixture,
    pub has_newer_fixture: bool,
    scenario: Scenario,
    outcome: Outcome,
    /// How the fixture came out on each version of the run that this result is from.
    attempts: Vec<(String, String)>,
}

impl Bundle {
    /// `fixture` says where the fixture is now, if not where it was played from.
    pub fn gather(source: &Path, fixture: Option<&Path>, expectations: &Expectations) -> Result<Self, Error> {
        let history = report::open_history(source)?;
        let header = &history.header;
        let played = find_fixture(header, fixture)?;
        let has_newer_fixture = has_changed(header, &played);
        let fixture = if played.path.is_some() { played.without_secrets() } else { Some(played) };
        let fixture = fixture.ok_or_else(|| {
            Error::usage("a value of the fixture's Secrets cannot be taken out; write it as plain text with no placeholder, and run the fixture again")
        })?;
        let bindings = Bindings {
            id: header.id.clone(),
            repo: plain::REPOSITORY.to_owned(),
            remote: plain::REMOTE.to_owned(),
            argocd: header.namespace.clone(),
            image: "docker.io/library/busybox".to_owned(),
            started: header.started,
        };
        let scenario =
            fixture.scenario(header.variant.as_deref(), &bindings).map_err(catalog::Error::from)?;
        let outcome = Outcome::judged(&history, Path::new(HISTORY_FILE), expectations);
        let is_its_run = |run: &Report| run.results.iter().any(|other| other.id == outcome.id);
        let above = std::path::absolute(source).unwrap_or_default();
        let run = above.ancestors().skip(1).filter_map(|dir| Report::open(dir).ok()).find(is_its_run);
        let attempts = run.map(|run| run.row_of(&outcome.subject.heading())).unwrap_or_default();
        Ok(Self {
            source: source.to_owned(),
            attempts,
            history,
            fixture,
            has_newer_fixture,
            scenario,
            outcome,
        })
    }

    pub fn write(&self, out: &Path) -> Result<(), Error> {
        if fs::read_dir(out).is_ok_and(|mut entries| entries.next().is_some()) {
            return Err(Error::usage(format!(
                "{} is not empty; name a new directory with --out",
                out.display()
            )));
        }
        let write = || {
            fs::create_dir_all(out)?;
            report::logs_beside(&self.source)
                .try_for_each(|(name, log)| self.copy_log(&log, &out.join(name)))?;
            for (path, text) in &self.files(out) {
                let path = out.join(path);
                fs::create_dir_all(path.parent().unwrap_or(out))?;
                fs::write(path, text)?;
            }
            for script in [REPLAY, REPRODUCE] {
                fs::set_permissions(out.join(script), fs::Permissions::from_mode(0o755))?;
            }
            fs::copy(&self.source, out.join(HISTORY_FILE)).map(drop)
        };
        write().map_err(|cause| report::Error::Write(out.to_owned(), cause))?;
        let mut report = Report::new(out);
        report.add(self.outcome.clone());
        Ok(report.publish()?)
    }

    /// A log may have been saved whole, with `--verbose-errors`, and a bundle is for the public.
    fn copy_log(&self, log: &Path, to: &Path) -> std::io::Result<()> {
        let (header, mut copy) = (&self.history.header, Vec::new());
        let is_private = self.fixture.path.is_some() || header.backend == Backend::Existing.to_string();
        let secrets = if is_private { Secrets::new([]) } else { Secrets::default() };
        secrets.copy_log(&*fs::read(log)?, &header.id, true, &mut copy)?;
        if copy.is_empty() { Ok(()) } else { fs::write(to, copy) }
    }

    /// `out` already holds the logs.
    fn files(&self, out: &Path) -> BTreeMap<PathBuf, String> {
        let header = &self.history.header;
        let versions = json!({
            "format": 1,
            "argocd": header.argocd,
            "kubernetes": header.kubernetes,
            "backend": header.backend,
            "crds": header.crds,
            "controller": header.controller,
            "rollcheck": header.rollcheck,
        });
        let command = self.command().replacen("run ", "run \"$(dirname \"$0\")\"/", 1);
        let replay = format!(
            "#!/bin/sh\n# Needs rollcheck on PATH; issue.md also has the steps by hand.\nexec {command} \"$@\"\n"
        );
        let steps = plain::steps(&self.scenario, &self.history);
        let files = [
            (self.fixture_path(), self.fixture.source.clone()),
            ("versions.json".into(), format!("{versions:#}\n")),
            (REPLAY.into(), replay),
            (REPRODUCE.into(), script::text(&self.history, &steps)),
            ("timeline.svg".into(), report::picture(&self.history, &self.outcome.violations)),
            (
                "issue.md".into(),
                issue::text(&self.history, &self.outcome, &self.attempts, &steps, &self.command(), out),
            ),
        ];
        files.into_iter().chain(steps.into_iter().flat_map(|step| step.files)).collect()
    }

    /// A file under `fixtures` is named by its path from there, so the replay keeps its name and its expectations.
    fn fixture_path(&self) -> PathBuf {
        Path::new("fixtures")
            .join(Subject::of(&self.history.header).fixture_path())
            .with_added_extension("yaml")
    }

    /// The command that replays the result. A custom cluster or build cannot be packed, so it uses the public release.
    pub fn command(&self) -> String {
        let header = &self.history.header;
        let release = Version { build: semver::BuildMetadata::EMPTY, ..header.argocd.clone() };
        let needs_kind = self.fixture.needs(header.variant.as_deref()).real_pods;
        let is_on_kind = needs_kind || header.backend == Backend::Kind.to_string();
        let has_schemas = !is_on_kind && header.crds == "upstream";
        let options = [
            ("--variant", header.variant.clone()),
            ("--argocd", Some(release.to_string())),
            ("--backend", is_on_kind.then(|| Backend::Kind.to_string())),
            ("--install-manifest", has_schemas.then(|| manifest::upstream_url(&release))),
            ("--controller", (header.controller != ARGOCD).then(|| header.controller.clone())),
        ];
        let given = options.into_iter().filter_map(|(option, value)| Some([option.to_owned(), value?]));
        let words = ["rollcheck".into(), "run".into(), self.fixture_path().display().to_string()];
        plain::command(words.into_iter().chain(given.flatten()))
    }
}

/// A run keeps no copy of its fixture, which may hold Secrets, so the original has to be found again.
fn find_fixture(header: &Header, moved: Option<&Path>) -> Result<Fixture, Error> {
    let advice = "give the file as it was played with --fixture";
    let found = match moved.or(header.origin.as_deref().map(Path::new)) {
        Some(path) if path.is_file() => Some(catalog::fixture_at(path)?),
        Some(path) => return Err(Error::usage(format!("there is no file {}; {advice}", path.display()))),
        None => catalog::fixtures()?.into_iter().find(|fixture| fixture.name == header.fixture),
    };
    let name = &header.fixture;
    let fixture =
        found.ok_or_else(|| Error::usage(format!("`{name}` is not a bundled fixture; {advice}")))?;
    // A bundled fixture changes with rollcheck's releases, and the user has no older copy to give.
    if fixture.path.is_some() && has_changed(header, &fixture) {
        return Err(Error::usage(format!("`{name}` has changed since this run; run it again, or {advice}")));
    }
    Ok(fixture)
}

fn has_changed(header: &Header, fixture: &Fixture) -> bool {
    header
        .digest
        .as_ref()
        .is_some_and(|digest| *digest != rollcheck_core::argocd::digest_of_text(&fixture.source))
}
