//! One suspect of one violation, and the questions that faults ask about it.

use std::ops::Range;

use rollcheck_argocd::ConditionType;
use serde_json::Value;

use super::past::Past;
use crate::check::{Promise, Violation};
use crate::history::{Aspect, Claim, Event, History, Key, Object, Probe, Rule, StepSpec};
use crate::reference::Plan;
use crate::trace::{ApplicationHistory, Generation, Operation, Trace};

#[derive(Clone, Copy)]
pub struct Case<'a> {
    pub violation: &'a Violation,
    pub history: &'a History,
    pub past: &'a Past<'a>,
    /// The run up to the violation's [`decisive_line`].
    pub then: &'a Trace,
    pub whole: &'a Trace,
    /// The application that the violation is about, as it was then. It is empty if there is none.
    pub named: &'a ApplicationHistory,
    /// The suspect, as it was then.
    pub app: &'a ApplicationHistory,
}

/// For a sync that came too early, the line at which it was asked for. Otherwise the last line of the evidence.
pub fn decisive_line(violation: &Violation, whole: &Trace) -> usize {
    let early = named(violation, whole).filter(|_| violation.rule == Rule::Order);
    let asked = early.and_then(|app| cited_sync(violation, app)).map(|(_, sync)| sync.at.line);
    asked.or(violation.lines.last().copied()).unwrap_or_default()
}

fn named<'a>(violation: &Violation, trace: &'a Trace) -> Option<&'a ApplicationHistory> {
    let name = violation.application.as_ref()?;
    trace.applications.get(&format!("{}-{name}", trace.header.id)).or_else(|| trace.applications.get(name))
}

fn cited_sync<'a>(violation: &Violation, app: &'a ApplicationHistory) -> Option<(usize, &'a Operation)> {
    app.operations.iter().enumerate().find(|(_, sync)| violation.lines.contains(&sync.at.line))
}

/// What an `expect` read, and what it found.
pub fn reading<'a>(violation: &Violation, history: &'a History) -> Option<(&'a Probe, &'a Value)> {
    match &history.record(*violation.lines.last()?)?.event {
        Event::Expect { probe: Some(probe), got, .. } if violation.rule == Rule::Expect => Some((probe, got)),
        _ => None,
    }
}

/// The application that a violation names. An `expect` may name only one of its objects, or a command about it.
pub fn subject<'a>(
    violation: &Violation,
    history: &History,
    trace: &'a Trace,
) -> Option<&'a ApplicationHistory> {
    named(violation, trace).or_else(|| {
        let (probe, _) = reading(violation, history)?;
        let short = |name| trace.header.short(name);
        let is_read = |key: &'a Key| {
            probe.object().is_some_and(|object| object.kind == key.kind() && object.name == short(key.name()))
        };
        let is_meant = |app: &&'a ApplicationHistory| match probe {
            Probe::ExitCode(args) => args.iter().any(|word| word == short(&app.view.name)),
            _ => app.keys.iter().any(is_read),
        };
        trace.applications.values().find(is_meant)
    })
}

impl<'a> Case<'a> {
    pub fn breaks(&self, promise: Promise) -> bool {
        self.violation.promise.as_deref() == Some(promise.id)
    }

    pub fn is(&self, rule: Rule) -> bool {
        self.violation.rule == rule
    }

    /// What an `expect` found, if its probe `fits`.
    pub fn read(&self, fits: impl Fn(&Probe) -> bool) -> Option<&'a Value> {
        reading(self.violation, self.history).filter(|(probe, _)| fits(probe)).map(|(_, got)| got)
    }

    pub fn read_aspect(&self, aspect: Aspect) -> Option<&'a Value> {
        self.read(|probe| probe.aspect() == Some(aspect))
    }

    /// Whether an `expect` found that an application or an object exists.
    pub fn read_existence(&self) -> Option<bool> {
        self.read_aspect(Aspect::Exists).or(self.read(|probe| matches!(probe, Probe::Exists(_))))?.as_bool()
    }

    pub fn name(&self) -> &'a str {
        &self.app.view.name
    }

    /// Whether the suspect is the application that the violation is about.
    pub fn is_named(&self) -> bool {
        std::ptr::eq(self.app, self.named)
    }

    pub fn claim(&self) -> Option<&'a Claim> {
        self.then.claims.get(self.name())
    }

    /// From the first line of the evidence to its last.
    pub fn evidence(&self) -> Range<usize> {
        let lines = &self.violation.lines;
        lines.first().copied().unwrap_or_default()..lines.last().map_or(0, |last| last + 1)
    }

    /// The events that the violation cites.
    pub fn cited(&self) -> impl Iterator<Item = &'a Event> {
        self.violation.lines.iter().filter_map(|line| Some(&self.history.record(*line)?.event))
    }

    /// The writes that the violation cites, with their lines.
    pub fn cited_writes(&self) -> impl Iterator<Item = (usize, &'a Object)> {
        self.violation.lines.iter().filter_map(|line| match &self.history.record(*line)?.event {
            Event::Object(object) => Some((*line, object)),
            _ => None,
        })
    }

    /// The syncs of an application over the whole run, including those after the violation.
    pub fn all_syncs(&self, app: &ApplicationHistory) -> &'a [Operation] {
        self.whole.applications.get(&app.view.name).map_or(&[], |later| &later.operations)
    }

    /// The sync of the named application that the violation cites, with its end, and the syncs before it.
    pub fn sync_and_earlier(&self) -> Option<(&'a Operation, &'a [Operation])> {
        let app = self.whole.applications.get(&self.named.view.name)?;
        cited_sync(self.violation, app).map(|(index, sync)| (sync, &app.operations[..index]))
    }

    pub fn sync(&self) -> Option<&'a Operation> {
        self.sync_and_earlier().map(|(sync, _)| sync)
    }

    /// The lines in which the set decided on the cited sync. Its status and the sync come from different watches, so
    /// they run from the grant to the sync's first write.
    pub fn decision(&self) -> Range<usize> {
        let Some(sync) = self.sync() else { return 0..0 };
        let written =
            sync.applied_writes(&self.whole.objects).first().map_or(sync.at, |first| first.write.at);
        let granted = self.past.pending_since(&self.named.view.name, sync.at.line).unwrap_or(sync.at.line);
        granted..written.max(sync.at).line + 1
    }

    /// What the set called the suspect while it decided on the cited sync.
    pub fn claims_at_decision(&self) -> Vec<&'a Claim> {
        self.past.claims(self.name(), self.decision())
    }

    /// The change for which the cited sync was asked, as an index of the trace's changes.
    fn change_aimed_at(&self) -> Option<usize> {
        self.named.generations.change_at(self.sync()?.aimed_at)
    }

    /// The generation that the suspect had to be done with before the cited sync.
    pub fn generation_due(&self) -> Generation {
        self.change_aimed_at().map_or(0, |change| self.app.generations.generation_for(change))
    }

    /// The named application's rollout, and its step there.
    pub fn place(&self) -> Option<(Plan, usize)> {
        let plan = self.then.rollouts().remove(self.named.view.set.as_ref()?)?.plan;
        let step = plan.steps.iter().position(|step| step.applications.contains(&self.named.view.name))?;
        Some((plan, step))
    }

    pub fn step_specs(&self) -> &'a [StepSpec] {
        let set = self.named.view.set.as_ref().and_then(|name| self.then.sets.get(name));
        set.map_or(&[], |set| &set.strategy.steps)
    }

    /// Whether one of the suspect's conditions is of this type, or quotes an error that was.
    pub fn mentions(&self, error: ConditionType) -> bool {
        self.app.view.conditions.iter().any(|condition| condition.contains(error.as_str()))
    }

    /// Whether the set asked for the cited sync before the change that it applied had come.
    pub fn is_overtaken(&self) -> bool {
        let change = self.change_aimed_at().and_then(|index| self.then.changes.get(index));
        change.is_some_and(|change| self.decision().start < change.at.line)
    }
}
