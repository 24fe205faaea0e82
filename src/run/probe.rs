//! Reads the states that `wait` and `expect` name.

use std::sync::PoisonError;

use rollcheck_core::history::{Aspect, Claim, Event, HYDRATED_ONTO, ObjectName, Probe, text};
use rollcheck_core::trace::{ApplicationHistory, Trace};
use rollcheck_scenario::fixture::Condition;
use serde_json::{Value, json};

use super::Error;
use super::play::Player;
use crate::record::keep_outcome_only;

impl Player<'_> {
    pub async fn first_unmet(&self, condition: &Condition) -> Result<Option<String>, Error> {
        for ((probe, want), got) in condition.iter().zip(self.read(condition).await?) {
            // The reference writes no claims into a set's status, so a `wait` for a claim is met at once.
            let is_moot =
                self.live.is_some() && matches!(probe, Probe::Application { aspect: Aspect::Claim, .. });
            if !want.is_met_by(&got) && !is_moot {
                let got = text(&self.shown(probe, &got));
                return Ok(Some(format!("{} is {got}, and should {want}", self.shortened(probe))));
            }
        }
        Ok(None)
    }

    /// Records the readings; the checker judges them.
    pub async fn expect(&self, condition: &Condition) -> Result<(), Error> {
        for ((probe, want), got) in condition.iter().zip(self.read(condition).await?) {
            let (shown, probe) = (self.shown(probe, &got), self.shortened(probe));
            let application = match &probe {
                Probe::Application { name, .. } => Some(name.clone()),
                _ => probe.object().filter(|object| object.kind == "Application").map(|app| app.name.clone()),
            };
            let is_hidden = want.is_met_by(&shown) != want.is_met_by(&got);
            let got = if is_hidden { got } else { shown };
            let mut event = Event::Expect {
                application,
                about: probe.to_string(),
                probe: Some(probe),
                want: want.clone(),
                got,
            };
            if is_hidden {
                keep_outcome_only(&mut event);
            }
            self.journal.log(event);
        }
        Ok(())
    }

    /// What may be saved of a reading.
    fn shown(&self, probe: &Probe, got: &Value) -> Value {
        match probe {
            Probe::Application { aspect: Aspect::Messages, .. } => {
                self.journal.secrets.quote(&text(got)).into()
            }
            _ => got.clone(),
        }
    }

    async fn read(&self, condition: &Condition) -> Result<Vec<Value>, Error> {
        let mut readings = Vec::new();
        for (probe, want) in condition {
            readings.push(match probe {
                Probe::Application { .. } | Probe::ExitCode(_) => Value::Null,
                Probe::Exists(object) => json!(self.fetch(object).await?.is_some()),
                Probe::Field { object, .. } => {
                    let live = self.fetch(object).await?.unwrap_or_default();
                    let mut paths = self.paths.lock().unwrap_or_else(PoisonError::into_inner);
                    paths.read(self.shortened(probe), want, &live)
                }
            });
        }
        // Applications are all read at one moment.
        let trace = &self.journal.state().trace;
        for ((probe, _), reading) in condition.iter().zip(&mut readings) {
            if let Probe::Application { name, aspect } = probe {
                *reading = read_application(trace, &self.full_name(name), aspect);
            }
        }
        Ok(readings)
    }

    async fn fetch(&self, object: &ObjectName) -> Result<Option<Value>, Error> {
        let live = match self.named(object).await {
            Err(Error::UnknownKind(_)) => None,
            target => target?.get().await?,
        };
        Ok(live.inspect(|_| self.found(object)))
    }

    /// The probe without the run's id in its object's name.
    fn shortened(&self, probe: &Probe) -> Probe {
        let mut probe = probe.clone();
        if let Probe::Exists(object) | Probe::Field { object, .. } = &mut probe {
            object.name = self.header.short(&object.name).to_owned();
        }
        probe
    }
}

fn read_application(trace: &Trace, name: &str, aspect: &Aspect) -> Value {
    let absent = ApplicationHistory::default();
    let app = trace.applications.get(name).filter(|app| app.exists).unwrap_or(&absent);
    let or_none = |word: Option<&str>| json!(word.filter(|word| !word.is_empty()).unwrap_or("none"));
    // A fixture knows a commit of the hydrator's by the one that it was made from.
    let commit = |number| trace.repository.name(number)?.split(HYDRATED_ONTO).next();
    let syncs = || app.operations.iter().filter(|operation| operation.attempted() >= app.newest());
    match aspect {
        Aspect::Exists => json!(app.exists),
        Aspect::Sync => or_none(Some(app.view.sync.as_str())),
        Aspect::Health => or_none(Some(app.view.health.as_str())),
        Aspect::Syncing => json!(app.view.operation.is_some()),
        Aspect::LastSync => or_none(
            app.last_ended()
                .and_then(|operation| operation.sync_results.last())
                .map(|last| last.phase.as_str()),
        ),
        Aspect::Applied => {
            let last = app
                .operations
                .iter()
                .rev()
                .find_map(|operation| operation.listed_writes(&trace.objects).pop());
            or_none(last.and_then(|applied| commit(applied.sync_result.commit)))
        }
        Aspect::Compared => or_none(commit(app.compared_commit)),
        Aspect::Done => json!(trace.is_done(app)),
        Aspect::Claim => or_none(trace.claims.get(name).map(Claim::as_str)),
        Aspect::Syncs => json!(syncs().count()),
        Aspect::HookRuns => {
            let writes = syncs()
                .flat_map(|operation| operation.listed_writes(&trace.objects))
                .map(|applied| applied.write);
            json!(writes.filter(|write| write.marks.hook.is_some() && !write.deletes).count())
        }
        Aspect::ClaimFlips => json!(trace.claim_flips(name)),
        Aspect::Messages => {
            let state = app.view.state.iter();
            let results = state.clone().flat_map(|state| &state.results).map(|result| &result.message);
            let all = app.view.conditions.iter().chain(state.map(|state| &state.message)).chain(results);
            json!(all.map(String::as_str).collect::<Vec<_>>().join("; "))
        }
    }
}
