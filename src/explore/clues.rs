//! What the history shows of the applications that had a part in a violation.

use super::claims::{is_taken_back, pending_since, status_loops};
use super::faults::{self, Fault};
use crate::check::Violation;
use crate::history::{Control, Controller, Event, History, Outcome, Record, Resource, Rule, StepSpec};
use crate::reference::{self, Plan};
use crate::trace::{Author, Course, End, Excuse, Operation, Trace};

pub struct Clue {
    /// Its short name.
    pub application: String,
    /// The mechanisms that would explain what it did.
    pub faults: Vec<Fault>,
    /// For when none does.
    pub description: String,
}

pub fn of(violation: &Violation, history: &History) -> Option<Vec<Clue>> {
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
    let mut syncs = whole.applications.get(name)?.operations.iter();
    let cited = syncs.find(|own| violation.rule == Rule::Order && violation.lines.contains(&own.at.line));
    let trace = until(cited.map_or(last, |operation| operation.at.line));
    let scene = Scene::of(&trace, &whole, name)?;
    match violation.rule {
        Rule::Order => scene.overtaken(cited?, history),
        Rule::MaxUpdate => Some(scene.crowded(status_loops(history))),
        Rule::Progress => Some(scene.stalled()),
        Rule::Termination => {
            let began = scene.own.pending()?.at.line;
            let restarts = |(line, record): &(usize, Record)| {
                (began..last).contains(line)
                    && record.event
                        == Event::Control { controller: Controller::Application, act: Control::Restart }
            };
            let fits = [
                (history.records.iter().any(restarts), faults::CUT_SHORT),
                (scene.awaits_lost_hook(), faults::LOST_HOOK),
            ];
            Some(vec![scene.clue(scene.own, &fits, "a sync never ends".to_owned())])
        }
        _ => None,
    }
}

fn has_failed(course: &Course) -> bool {
    course.operations.iter().any(|operation| matches!(operation.end, Some(End::Failed | End::Excused)))
}

/// Whether it has noticed a change while it was in flight with an older one.
fn is_superseded(course: &Course) -> bool {
    let mut older = course.operations.iter().filter(|operation| operation.aimed_at < course.compared);
    older.any(|operation| operation.end.is_none() || course.landed(operation.aimed_at).is_none())
}

/// The rollout at the moment when it went wrong for `own`.
struct Scene<'a> {
    trace: &'a Trace,
    /// The run to its end, which shows the hooks that were still to come.
    whole: &'a Trace,
    own: &'a Course,
    plan: Plan,
    step: usize,
}

impl<'a> Scene<'a> {
    fn of(trace: &'a Trace, whole: &'a Trace, name: &String) -> Option<Self> {
        let own = trace.applications.get(name)?;
        let plan = trace.rollouts().remove(own.view.set.as_ref()?)?.plan;
        let step = plan.steps.iter().position(|step| step.applications.contains(name))?;
        Some(Self { trace, whole, own, plan, step })
    }

    /// The other applications of these steps, each with its step.
    fn others(&self, steps: std::ops::Range<usize>) -> impl Iterator<Item = (usize, &'a Course)> {
        let names =
            steps.flat_map(|step| self.plan.steps[step].applications.iter().map(move |name| (step, name)));
        let others = names.filter(|(_, name)| **name != self.own.view.name);
        others.filter_map(|(step, name)| Some((step, self.trace.applications.get(name)?)))
    }

    fn clue(&self, course: &Course, fits: &[(bool, Fault)], description: String) -> Clue {
        let faults = fits.iter().filter_map(|(fits, fault)| fits.then_some(*fault)).collect();
        Clue { application: self.trace.header.short(&course.view.name).to_owned(), faults, description }
    }

    fn claim(&self, course: &Course) -> &str {
        self.trace.claims.get(&course.view.name).map_or("nothing", String::as_str)
    }

    /// Whether Argo CD counts it against its step's limit.
    fn is_counted(&self, course: &Course) -> bool {
        matches!(self.claim(course), "Pending" | "Progressing")
    }

    fn describe(&self, course: &Course) -> String {
        format!("is {} and called {}", super::state::word(self.trace.standing(course)), self.claim(course))
    }

    fn specs(&self) -> &[StepSpec] {
        let set = self.own.view.set.as_ref().and_then(|name| self.trace.sets.get(name));
        set.map_or(&[], |set| &set.strategy.steps)
    }

    fn is_in_two_steps(&self, course: &Course) -> bool {
        self.specs().iter().filter(|spec| reference::step_selects(spec, &course.view)).count() > 1
    }

    /// Its syncs over the whole run, each as it ended.
    fn all_operations(&self, course: &Course) -> &'a [Operation] {
        self.whole.applications.get(&course.view.name).map_or(&[], |own| &own.operations)
    }

    fn has_hook(&self, course: &Course) -> bool {
        let results =
            self.all_operations(course).iter().flat_map(|own| &own.listings).flat_map(|own| &own.keys);
        results.flat_map(|key| self.whole.objects.writes(key)).any(|write| write.marks.hook.is_some())
    }

    /// Ways in which Argo CD takes an application for done too early.
    fn taken_for_done(&self, course: &Course) -> [(bool, Fault); 2] {
        let looks_well = self.has_hook(course) && self.claim(course) == "Healthy";
        [
            (looks_well && course.last_sync_failed(), faults::HOOK_FAILED),
            (looks_well && course.pending().is_some(), faults::HOOK_RUNS),
        ]
    }

    /// Whether its running sync goes on to apply more than it was asked for.
    fn rides_along(&self, course: &Course) -> bool {
        let running = course.pending().map(|own| own.at);
        self.all_operations(course)
            .iter()
            .any(|own| Some(own.at) == running && own.attempted() > own.aimed_at)
    }

    fn awaits_lost_hook(&self) -> bool {
        let results = self.own.view.state.as_ref().map_or(&[][..], |state| &state.results);
        let is_lost = |own: &Outcome| own.phase == "Running" && self.trace.objects.live(&own.key).is_none();
        self.has_hook(self.own)
            && results.iter().any(is_lost)
            && results.iter().any(|own| own.status == "SyncFailed")
    }

    fn overtaken(&self, operation: &Operation, history: &History) -> Option<Vec<Clue>> {
        let pending_since = pending_since(history, &self.own.view.name, operation.at.line);
        let listing = operation.listings.last()?;
        let change = self.own.touches.change_at(operation.aimed_at);
        // The set's controller may write a sync after the commit that it had decided on before.
        let is_stale = pending_since.zip(change.and_then(|change| self.trace.changes.get(change)));
        let is_stale = is_stale.is_some_and(|(since, change)| since < change.at.line);
        if is_stale || listing.level > operation.aimed_at {
            let (_, earlier) = self.others(0..self.step).last()?;
            return Some(vec![self.clue(earlier, &[(true, faults::RIDES_ALONG)], String::new())]);
        }
        let change = change?;
        let laggards = self.others(0..self.step).filter(|(_, course)| {
            course.touches.level_for(change) > 0
                && course.done_with(course.touches.level_for(change)).is_none()
        });
        let clues = laggards.map(|(step, course)| {
            let [failed, runs] = self.taken_for_done(course);
            // A pass of the set's controller that began before the refresh grants the sync; the next one knows better.
            let granted = pending_since.unwrap_or(operation.at.line);
            let is_noticed_late =
                course.operations.iter().all(|own| own.attempted() < course.touches.level_for(change))
                    && is_taken_back(history, &course.view.name, granted..listing.at.line);
            let fits = [
                (
                    course.compared < course.touches.level_for(change) && course.view.sync != "Unknown",
                    faults::UNTOLD,
                ),
                failed,
                runs,
                (step + 1 < self.step, faults::SKIPS),
                (is_noticed_late, faults::UNTOLD),
            ];
            self.clue(
                course,
                &fits,
                format!("a step starts while an earlier application {}", self.describe(course)),
            )
        });
        Some(clues.collect())
    }

    fn crowded(&self, status_loops: bool) -> Vec<Clue> {
        let is_share = self
            .specs()
            .get(self.step)
            .and_then(|spec| spec.max_update.as_ref())
            .is_some_and(|own| own.ends_with('%'));
        let is_inflated = is_share && self.step == 0 && !self.plan.unmatched.is_empty();
        let limit = self.plan.steps[self.step].limit;
        let attempted = |course: &Course| course.operations.last().map_or(0, Operation::attempted);
        let is_flying = |course: &&Course| {
            (attempted(course) > 0 && course.landed(attempted(course)).is_none()) || self.rides_along(course)
        };
        let flying = self.others(self.step..self.step + 1).map(|(_, course)| course).filter(is_flying);
        let mut flying: Vec<_> = flying.collect();
        // Those that Argo CD counts are not to blame, as long as they leave a place free.
        if flying.iter().filter(|course| self.is_counted(course)).count() < limit {
            flying.retain(|course| !self.is_counted(course));
        }
        let clues = flying.into_iter().map(|course| {
            let [failed, runs] = self.taken_for_done(course);
            let fits = [
                (is_inflated, faults::INFLATED),
                failed,
                runs,
                (is_superseded(course), faults::SUPERSEDED),
                (self.claim(course) == "Healthy" && self.rides_along(course), faults::RIDES_ALONG),
                (self.claim(course) != "Healthy" && status_loops, faults::LOOP),
                (self.claim(course) != "Healthy", faults::UNCOUNTED),
            ];
            self.clue(
                course,
                &fits,
                format!("a step goes past its limit while another application {}", self.describe(course)),
            )
        });
        clues.collect()
    }

    fn stalled(&self) -> Vec<Clue> {
        let (own, trace) = (self.own, self.trace);
        let is_limited = self.plan.steps[self.step].limit < self.plan.steps[self.step].applications.len();
        let doubted = self
            .others(0..self.step + usize::from(is_limited))
            .map(|(_, course)| course)
            .filter(|course| trace.is_done(course) && self.claim(course) != "Healthy");
        let holders = doubted.map(|course| {
            let is_excused = |excuse| {
                let mut differing =
                    course.view.resources.iter().filter(|resource| resource.sync == "OutOfSync");
                differing.any(|resource| trace.excuses().of(course, resource) == Some(excuse))
            };
            let fits = [
                (is_excused(Excuse::MissingKind), faults::MISSING_KIND),
                (is_excused(Excuse::KeptSurplus), faults::KEPT),
                (self.claim(course) == "Pending", faults::PENDING),
                (self.claim(course) == "Pending" && has_failed(course), faults::PENDING_AFTER_FAILURE),
                (self.is_in_two_steps(course), faults::TWO_STEPS),
            ];
            self.clue(
                course,
                &fits,
                format!("an application that holds the rollout {}", self.describe(course)),
            )
        });
        let holders: Vec<_> = holders.collect();
        if !holders.is_empty() {
            return holders;
        }
        // Behind a limit, the fault is with the one that has the place and gets nowhere.
        let blockers = self.others(self.step..self.step + usize::from(is_limited)).map(|(_, course)| course);
        let mut blockers = blockers.filter(|course| {
            self.claim(own) == "Waiting"
                && trace.standing(course) == reference::Standing::Wanting
                && self.is_counted(course)
        });
        vec![self.stuck(blockers.next().unwrap_or(own))]
    }

    /// Why an application that is due gets no sync that brings it up to date.
    fn stuck(&self, own: &Course) -> Clue {
        let trace = self.trace;
        // A sync that inherits the last one's result applies only what that did not list.
        let left_some_out = own.last_ended().is_some_and(|last| {
            let landings = last.listed_landings(&trace.objects);
            let is_left = |resource: &Resource| {
                resource.sync == "OutOfSync" && landings.iter().all(|own| *own.key != resource.key)
            };
            last.end == Some(End::Succeeded)
                && last.attempted() >= own.newest()
                && own.view.resources.iter().any(is_left)
        });
        let was_parked = own.last_ended().is_some_and(|last| {
            trace.access(own, reference::Initiator::Automated, last.at) != reference::Access::Open
        });
        let is_edit = own
            .touches
            .change_at(own.newest())
            .and_then(|change| trace.changes.get(change))
            .is_some_and(|own| own.is_edit());
        let is_untried = own.operations.last().is_some_and(|last| last.attempted() < own.newest());
        let is_overlooked = self.claim(own) == "Healthy" || (self.claim(own) == "Progressing" && is_untried);
        let has_drifted = own.view.resources.iter().any(|resource| {
            resource.sync == "OutOfSync"
                && trace
                    .objects
                    .writes(&resource.key)
                    .last()
                    .is_some_and(|own| own.author == Author::Scenario)
        });
        let fits = [
            (is_overlooked && own.done_with(own.newest()).is_some(), faults::DRIFT),
            (self.claim(own) == "Progressing" && has_drifted && !is_untried, faults::DRIFT),
            (is_overlooked && is_edit, faults::TEMPLATE),
            (left_some_out && was_parked, faults::PARKED),
            (left_some_out && self.has_hook(own), faults::IDLE_HOOK),
            (self.claim(own) == "Pending", faults::PENDING),
            (self.is_in_two_steps(own), faults::TWO_STEPS),
        ];
        self.clue(own, &fits, format!("an application that is due {}", self.describe(own)))
    }
}
