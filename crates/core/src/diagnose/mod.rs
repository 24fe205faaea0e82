//! Says why a rule broke: which application had a part in a violation, and which known faults would explain that.

mod claims;
pub mod faults;
mod syncs;

use self::claims::{is_taken_back, pending_since, status_loops};
use self::faults::Fault;
use crate::check::Violation;
use crate::history::{
    Claim, Control, Controller, Event, History, Phase, Record, Resource, ResultCode, Rule, StepSpec,
    SyncResultEntry, SyncStatus,
};
use crate::reference::{self, Plan};
use crate::trace::{ApplicationHistory, Author, End, Excuse, Operation, Trace};

pub struct Diagnosis {
    /// The application's name, without the run's id.
    pub application: String,
    /// The known faults that would explain what the application did.
    pub faults: Vec<Fault>,
    /// Shown if no known fault fits.
    pub description: String,
}

pub fn of(violation: &Violation, history: &History) -> Option<Vec<Diagnosis>> {
    let last = *violation.lines.last()?;
    let until = |end: usize| {
        let mut trace = Trace::new(history.header.clone());
        let records = history.records.iter().take_while(|(line, _)| *line <= end);
        records.for_each(|(line, record)| trace.push(*line, record));
        trace
    };
    let whole = until(usize::MAX);
    let is_blamed = |name: &&String| Some(history.header.short(name)) == violation.application.as_deref();
    let name = whole.applications.keys().find(is_blamed)?;
    if let Some(fault) = syncs::fault(violation, &whole, whole.applications.get(name)?) {
        let application = history.header.short(name).to_owned();
        return Some(vec![Diagnosis { application, faults: vec![fault], description: String::new() }]);
    }
    let mut syncs = whole.applications.get(name)?.operations.iter();
    let cited = syncs.find(|own| violation.rule == Rule::Order && violation.lines.contains(&own.at.line));
    let trace = until(cited.map_or(last, |operation| operation.at.line));
    let situation = Situation::of(&trace, &whole, name)?;
    match violation.rule {
        Rule::Order => situation.overtaken(cited?, history),
        Rule::MaxUpdate => Some(situation.crowded(status_loops(history))),
        Rule::Progress => Some(situation.stalled()),
        Rule::Termination => {
            let began = situation.own.pending()?.at.line;
            let restarts = |(line, record): &(usize, Record)| {
                (began..last).contains(line)
                    && record.event
                        == Event::Control { controller: Controller::Application, act: Control::Restart }
            };
            let fits = [
                (history.records.iter().any(restarts), faults::CUT_SHORT),
                (situation.awaits_lost_hook(), faults::LOST_HOOK),
            ];
            Some(vec![situation.diagnosis(situation.own, &fits, "a sync never ends".to_owned())])
        }
        _ => None,
    }
}

fn has_failed(app: &ApplicationHistory) -> bool {
    app.operations.iter().any(|operation| matches!(operation.end, Some(End::Failed | End::Excused)))
}

/// Whether Argo CD compared the application with a newer change while it was in flight with an older one.
fn is_superseded(app: &ApplicationHistory) -> bool {
    let mut older = app.operations.iter().filter(|operation| operation.aimed_at < app.compared);
    older.any(|operation| operation.end.is_none() || app.finished_with(operation.aimed_at).is_none())
}

/// The rollout at the moment of the violation. `own` is the application that the violation names.
struct Situation<'a> {
    trace: &'a Trace,
    /// The trace of the whole run, which also has the hooks that came later.
    whole: &'a Trace,
    own: &'a ApplicationHistory,
    plan: Plan,
    step: usize,
}

impl<'a> Situation<'a> {
    fn of(trace: &'a Trace, whole: &'a Trace, name: &String) -> Option<Self> {
        let own = trace.applications.get(name)?;
        let plan = trace.rollouts().remove(own.view.set.as_ref()?)?.plan;
        let step = plan.steps.iter().position(|step| step.applications.contains(name))?;
        Some(Self { trace, whole, own, plan, step })
    }

    /// The other applications of these steps, each with its step.
    fn others(&self, steps: std::ops::Range<usize>) -> impl Iterator<Item = (usize, &'a ApplicationHistory)> {
        let names =
            steps.flat_map(|step| self.plan.steps[step].applications.iter().map(move |name| (step, name)));
        let others = names.filter(|(_, name)| **name != self.own.view.name);
        others.filter_map(|(step, name)| Some((step, self.trace.applications.get(name)?)))
    }

    fn diagnosis(&self, app: &ApplicationHistory, fits: &[(bool, Fault)], description: String) -> Diagnosis {
        let faults = fits.iter().filter_map(|(fits, fault)| fits.then_some(*fault)).collect();
        Diagnosis { application: self.trace.header.short(&app.view.name).to_owned(), faults, description }
    }

    fn claim(&self, app: &ApplicationHistory) -> Claim {
        self.trace.claims.get(&app.view.name).cloned().unwrap_or_else(|| "nothing".into())
    }

    /// Whether Argo CD counts the application against its step's `maxUpdate`.
    fn is_counted(&self, app: &ApplicationHistory) -> bool {
        matches!(self.claim(app), Claim::Pending | Claim::Progressing)
    }

    fn describe(&self, app: &ApplicationHistory) -> String {
        format!("is {} and called {}", self.trace.rollout_state(app), self.claim(app))
    }

    fn specs(&self) -> &[StepSpec] {
        let set = self.own.view.set.as_ref().and_then(|name| self.trace.sets.get(name));
        set.map_or(&[], |set| &set.strategy.steps)
    }

    fn is_in_two_steps(&self, app: &ApplicationHistory) -> bool {
        self.specs().iter().filter(|spec| reference::step_selects(spec, &app.view)).count() > 1
    }

    /// The application's syncs over the whole run, including those after the violation.
    fn all_operations(&self, app: &ApplicationHistory) -> &'a [Operation] {
        self.whole.applications.get(&app.view.name).map_or(&[], |own| &own.operations)
    }

    fn has_hook(&self, app: &ApplicationHistory) -> bool {
        let results =
            self.all_operations(app).iter().flat_map(|own| &own.sync_results).flat_map(|own| &own.keys);
        results.flat_map(|key| self.whole.objects.writes(key)).any(|write| write.marks.hook.is_some())
    }

    /// Ways in which Argo CD takes an application for done too early.
    fn taken_for_done(&self, app: &ApplicationHistory) -> [(bool, Fault); 2] {
        let looks_well = self.has_hook(app) && self.claim(app) == Claim::Healthy;
        [
            (looks_well && app.last_sync_failed(), faults::HOOK_FAILED),
            (looks_well && app.pending().is_some(), faults::HOOK_RUNS),
        ]
    }

    /// Whether the running sync goes on to apply a newer generation than it was asked for.
    fn rides_along(&self, app: &ApplicationHistory) -> bool {
        let running = app.pending().map(|own| own.at);
        self.all_operations(app).iter().any(|own| Some(own.at) == running && own.attempted() > own.aimed_at)
    }

    fn awaits_lost_hook(&self) -> bool {
        let results = self.own.view.results();
        let is_lost = |own: &SyncResultEntry| {
            own.phase == Phase::Running && self.trace.objects.live(&own.key).is_none()
        };
        self.has_hook(self.own)
            && results.iter().any(is_lost)
            && results.iter().any(|own| own.status == ResultCode::SyncFailed)
    }

    fn overtaken(&self, operation: &Operation, history: &History) -> Option<Vec<Diagnosis>> {
        let pending_since = pending_since(history, &self.own.view.name, operation.at.line);
        let sync_result = operation.sync_results.last()?;
        let change = self.own.generations.change_at(operation.aimed_at);
        // The set's controller may decide on a sync before a commit, and write it only after the commit.
        let is_stale = pending_since.zip(change.and_then(|change| self.trace.changes.get(change)));
        let is_stale = is_stale.is_some_and(|(since, change)| since < change.at.line);
        if is_stale || sync_result.generation > operation.aimed_at {
            let (_, earlier) = self.others(0..self.step).last()?;
            return Some(vec![self.diagnosis(earlier, &[(true, faults::RIDES_ALONG)], String::new())]);
        }
        let change = change?;
        let slowest_ones = self.others(0..self.step).filter(|(_, app)| {
            app.generations.generation_for(change) > 0
                && app.done_with(app.generations.generation_for(change)).is_none()
        });
        let diagnoses = slowest_ones.map(|(step, app)| {
            let [failed, runs] = self.taken_for_done(app);
            // A reconcile of the set that began before the refresh allows the sync. The next one withdraws Healthy.
            let granted = pending_since.unwrap_or(operation.at.line);
            let is_noticed_late =
                app.operations.iter().all(|own| own.attempted() < app.generations.generation_for(change))
                    && is_taken_back(history, &app.view.name, granted..sync_result.at.line);
            let fits = [
                (
                    app.compared < app.generations.generation_for(change)
                        && app.view.sync != SyncStatus::Unknown,
                    faults::UNTOLD,
                ),
                failed,
                runs,
                (step + 1 < self.step, faults::SKIPS),
                (is_noticed_late, faults::UNTOLD),
            ];
            self.diagnosis(
                app,
                &fits,
                format!("a step starts while an earlier application {}", self.describe(app)),
            )
        });
        Some(diagnoses.collect())
    }

    fn crowded(&self, status_loops: bool) -> Vec<Diagnosis> {
        let is_share = self
            .specs()
            .get(self.step)
            .and_then(|spec| spec.max_update.as_ref())
            .is_some_and(|own| own.ends_with('%'));
        let is_inflated = is_share && self.step == 0 && !self.plan.unmatched.is_empty();
        let limit = self.plan.steps[self.step].limit;
        let attempted = |app: &ApplicationHistory| app.operations.last().map_or(0, Operation::attempted);
        let is_flying = |app: &&ApplicationHistory| {
            (attempted(app) > 0 && app.finished_with(attempted(app)).is_none()) || self.rides_along(app)
        };
        let flying = self.others(self.step..self.step + 1).map(|(_, app)| app).filter(is_flying);
        let mut flying: Vec<_> = flying.collect();
        // The applications that Argo CD counts are not to blame, unless they alone fill the limit.
        if flying.iter().filter(|app| self.is_counted(app)).count() < limit {
            flying.retain(|app| !self.is_counted(app));
        }
        let diagnoses = flying.into_iter().map(|app| {
            let [failed, runs] = self.taken_for_done(app);
            let fits = [
                (is_inflated, faults::INFLATED),
                failed,
                runs,
                (is_superseded(app), faults::SUPERSEDED),
                (self.claim(app) == Claim::Healthy && self.rides_along(app), faults::RIDES_ALONG),
                (self.claim(app) != Claim::Healthy && status_loops, faults::LOOP),
                (self.claim(app) != Claim::Healthy, faults::UNCOUNTED),
            ];
            self.diagnosis(
                app,
                &fits,
                format!("a step goes past its limit while another application {}", self.describe(app)),
            )
        });
        diagnoses.collect()
    }

    fn stalled(&self) -> Vec<Diagnosis> {
        let (own, trace) = (self.own, self.trace);
        let is_limited = self.plan.steps[self.step].limit < self.plan.steps[self.step].applications.len();
        let doubted = self
            .others(0..self.step + usize::from(is_limited))
            .map(|(_, app)| app)
            .filter(|app| trace.is_done(app) && self.claim(app) != Claim::Healthy);
        let holders = doubted.map(|app| {
            let is_excused = |excuse| {
                let mut differing = app.view.out_of_sync();
                differing.any(|resource| trace.excuses().of(app, resource) == Some(excuse))
            };
            let fits = [
                (is_excused(Excuse::MissingKind), faults::MISSING_KIND),
                (is_excused(Excuse::KeptSurplus), faults::KEPT),
                (self.claim(app) == Claim::Pending, faults::PENDING),
                (self.claim(app) == Claim::Pending && has_failed(app), faults::PENDING_AFTER_FAILURE),
                (self.is_in_two_steps(app), faults::TWO_STEPS),
            ];
            self.diagnosis(
                app,
                &fits,
                format!("an application that holds the rollout {}", self.describe(app)),
            )
        });
        let holders: Vec<_> = holders.collect();
        if !holders.is_empty() {
            return holders;
        }
        // Under a `maxUpdate`, blame the application that takes up a place and is never synced.
        let blockers = self.others(self.step..self.step + usize::from(is_limited)).map(|(_, app)| app);
        let mut blockers = blockers.filter(|app| {
            self.claim(own) == Claim::Waiting && trace.rollout_state(app).needs_sync() && self.is_counted(app)
        });
        vec![self.stuck(blockers.next().unwrap_or(own))]
    }

    /// Why an application that is due gets no sync that brings it up to date.
    fn stuck(&self, own: &ApplicationHistory) -> Diagnosis {
        let trace = self.trace;
        // A sync that inherits the previous sync's result skips the resources which that result already lists.
        let left_some_out = own.last_ended().is_some_and(|last| {
            let applied_writes = last.listed_writes(&trace.objects);
            let is_left = |resource: &Resource| {
                resource.sync == SyncStatus::OutOfSync
                    && applied_writes.iter().all(|own| *own.key != resource.key)
            };
            last.end == Some(End::Succeeded)
                && last.attempted() >= own.newest()
                && own.view.resources.iter().any(is_left)
        });
        let was_parked = own.last_ended().is_some_and(|last| {
            trace.access(own, reference::Initiator::Automated, last.at) != reference::Access::Open
        });
        let is_edit = own
            .generations
            .change_at(own.newest())
            .and_then(|change| trace.changes.get(change))
            .is_some_and(|own| own.is_edit());
        let is_untried = own.operations.last().is_some_and(|last| last.attempted() < own.newest());
        let is_overlooked =
            self.claim(own) == Claim::Healthy || (self.claim(own) == Claim::Progressing && is_untried);
        let has_drifted = own.view.resources.iter().any(|resource| {
            resource.sync == SyncStatus::OutOfSync
                && trace
                    .objects
                    .writes(&resource.key)
                    .last()
                    .is_some_and(|own| own.author == Author::Scenario)
        });
        let fits = [
            (is_overlooked && own.done_with(own.newest()).is_some(), faults::DRIFT),
            (self.claim(own) == Claim::Progressing && has_drifted && !is_untried, faults::DRIFT),
            (is_overlooked && is_edit, faults::TEMPLATE),
            (left_some_out && was_parked, faults::PARKED),
            (left_some_out && self.has_hook(own), faults::IDLE_HOOK),
            (self.claim(own) == Claim::Pending, faults::PENDING),
            (self.is_in_two_steps(own), faults::TWO_STEPS),
        ];
        self.diagnosis(own, &fits, format!("an application that is due {}", self.describe(own)))
    }
}
