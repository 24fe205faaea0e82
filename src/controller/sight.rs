//! Where each application stands, from one look at the cluster and at git. Nothing is remembered.

use std::collections::HashMap;

use jiff::Timestamp;
use serde_json::Value;

use crate::history::{Application, OperationState, Outcome, Revision, StepSpec, Window};
use crate::reference::{self, Access, Initiator, Standing};
use crate::trace::{Course, Excuses, Objects, Repository};

/// One set, as it is now.
#[derive(Debug)]
pub struct Sight<'a> {
    pub steps: Vec<StepSpec>,
    /// What the template's `automated` asked for.
    pub prune: bool,
    pub members: Vec<Member>,
    /// By project.
    pub windows: HashMap<String, Vec<Window>>,
    pub repository: &'a Repository,
    /// The live surplus resources, and the kinds that are not served.
    pub objects: Objects,
    pub now: Timestamp,
}

#[derive(Debug)]
pub struct Member {
    /// With no past: only its view, and the commit that it was compared against.
    pub course: Course,
    pub retry: Value,
}

impl Member {
    pub fn view(&self) -> &Application {
        &self.course.view
    }
}

impl Sight<'_> {
    pub fn excuses(&self) -> Excuses<'_> {
        Excuses { repository: self.repository, objects: &self.objects }
    }

    /// Whether its status describes an older commit or spec, and so says nothing of the newest change.
    pub fn is_stale(&self, member: &Member) -> bool {
        let view = member.view();
        let follows = view.sources.iter().any(|source| self.repository.is_followed_by(source));
        is_compared(view)
            && (!view.is_specified_as(&view.compared)
                || follows && member.course.compared_commit < self.repository.head())
    }

    /// Its last operation, if that was for the newest change that touches it.
    pub fn attempt<'a>(&self, member: &'a Member) -> Option<&'a OperationState> {
        let view = member.view();
        let is_newest = |revision: &Revision| {
            revision.spec == view.spec
                && self.repository.read_at(&view.sources, &revision.commits)
                    >= self.repository.last_touch(view)
        };
        view.state.as_ref().filter(|state| is_newest(&state.revision))
    }

    pub fn standing(&self, member: &Member) -> Standing {
        let (view, attempt) = (member.view(), self.attempt(member));
        // A retry for a kind that is still missing would only fail again.
        let is_over = |state: &OperationState| {
            state.retry_due && self.excuses().covers_failure(view, state, member.course.output.as_deref())
        };
        if view.operation.is_some() && !attempt.is_some_and(is_over) {
            return Standing::InFlight;
        }
        if !is_compared(view) {
            return Standing::Barred;
        }
        if attempt.is_some_and(|state| self.has_failed(member, state)) {
            return Standing::Failed;
        }
        if self.excuses().is_in_sync(&member.course) && !self.owes_a_hook(member) {
            return match view.health.as_str() {
                "Healthy" => Standing::Done,
                "Degraded" => Standing::Failed,
                _ => Standing::InFlight,
            };
        }
        // A sync that does not prune would leave the surplus again.
        if attempt.is_some() && !self.prune && self.excuses().differs_only_in_surplus(&member.course) {
            return Standing::Failed;
        }
        let windows = self.windows.get(&view.project).map_or(&[][..], Vec::as_slice);
        match reference::access(windows, view, Initiator::Automated, self.now) {
            Access::Open if view.health == "Progressing" => Standing::Superseded,
            Access::Open => Standing::Wanting,
            Access::Shut | Access::Unsure => Standing::Barred,
        }
    }

    /// A kind that was allowed to be missing is no failure, even if it has come since: then another sync is due.
    fn has_failed(&self, member: &Member, state: &OperationState) -> bool {
        let was_missing = |result: &Outcome| {
            lacks_kind(result)
                && self.excuses().may_be_missing(member.view(), &result.key, member.course.output.as_deref())
        };
        let mut failures = state.results.iter().filter(|result| result.has_failed()).peekable();
        matches!(state.phase.as_str(), "Failed" | "Error")
            && !(failures.peek().is_some() && failures.all(was_missing))
    }

    /// Whether an older change went live and failed its hook, so that being in sync proves nothing.
    fn owes_a_hook(&self, member: &Member) -> bool {
        let view = member.view();
        let results = view.state.as_ref().map_or(&[][..], |state| &state.results);
        let went_live = |result: &Outcome| {
            result.status == "Synced" && view.resources.iter().any(|own| own.key == result.key)
        };
        results.iter().any(|result| result.has_failed() && result.status != "SyncFailed")
            && results.iter().any(went_live)
    }
}

fn is_compared(view: &Application) -> bool {
    matches!(view.sync.as_str(), "Synced" | "OutOfSync")
}

pub fn lacks_kind(result: &Outcome) -> bool {
    ["no matches for kind", "could not find"].iter().any(|words| result.message.contains(words))
}
