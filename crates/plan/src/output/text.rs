//! A plan as text for a terminal.

use std::fmt::{self, Display, Formatter};

use super::summary::{counted, effects, note, rest, step_of};
use crate::set::Role;
use crate::{Plan, SetPlan, Severity, listed};
use console::style;
use jiff::Timestamp;
use rollcheck_argocd::text;
use rollcheck_argocd::window::{Outlook, Window, outlook};
use serde_json::Value;

/// Fits a text to the terminal, given what its first line starts with and how far its other lines are indented.
type Wrap = fn(&str, &str, usize) -> String;

/// What a person takes in at once. The changes do not count towards it.
const MOST_LINES: usize = 60;
/// Each error has to be mended, so these are shown even past that.
const ERRORS_OF_A_KIND: usize = 20;
/// Ever shorter forms: how many sets and projects are shown, and how many findings of one kind.
const FORMS: [(usize, usize); 6] = [(usize::MAX, usize::MAX), (6, 5), (4, 3), (3, 2), (2, 1), (0, 1)];

struct PlanText<'a> {
    plan: &'a Plan,
    wrap: Wrap,
    most_sets: usize,
    of_a_kind: usize,
    is_whole: bool,
}

impl Plan {
    /// Unless `is_whole`, the longest form that fits a screen or two.
    pub fn to_text(&self, wrap: Wrap, is_whole: bool) -> String {
        let forms =
            FORMS.map(|(most_sets, of_a_kind)| PlanText { plan: self, wrap, most_sets, of_a_kind, is_whole });
        let fits = |form: &&PlanText| {
            let changes = fmt::from_fn(|f| form.write_changes(f)).to_string();
            is_whole || form.to_string().lines().count() <= MOST_LINES + changes.lines().count()
        };
        forms.iter().find(fits).or(forms.last()).map(PlanText::to_string).unwrap_or_default()
    }
}

impl PlanText<'_> {
    fn heading(&self, f: &mut Formatter<'_>, text: &str) -> fmt::Result {
        writeln!(f, "{}", style((self.wrap)(text, "", 0)).bold())
    }

    fn row(&self, f: &mut Formatter<'_>, label: &str, text: &str) -> fmt::Result {
        writeln!(f, "{}", (self.wrap)(text, &format!("  {label:<9}"), 11))
    }

    fn write_set(&self, set: &SetPlan, f: &mut Formatter<'_>) -> fmt::Result {
        let names: Vec<&str> = set.members().map(|member| member.view.name.as_str()).collect();
        let size = if set.rendered.is_some() {
            counted(names.len(), "application")
        } else {
            "not rendered".to_owned()
        };
        self.heading(f, &format!("{} {}: {size}", set.manifest.kind(), set.name()))?;
        if set.steps.is_empty() && !names.is_empty() {
            self.row(f, "at once", &names.join(", "))?;
        }
        for (index, step) in set.steps.iter().enumerate().filter(|_| !names.is_empty()) {
            let pace = match set.max_update(index) {
                _ if step.applications.is_empty() => "empty".to_owned(),
                _ if set.is_manual(index) => "manual gate: waits for a sync by hand".to_owned(),
                Value::Null => "all at once".to_owned(),
                Value::Number(_) => format!("{} at a time", step.limit),
                written => format!("{} at a time, from maxUpdate {}", step.limit, text(written)),
            };
            self.row(
                f,
                &format!("{} {}", if set.is_parent() { "wave" } else { "step" }, index + 1),
                format!("{} ({pace})", step.applications.join(", ")).trim(),
            )?;
        }
        if !set.unmatched.is_empty() {
            self.row(f, "no step", &set.unmatched.join(", "))?;
        }
        for (names, windows) in set.by_windows() {
            let schedules: Vec<_> = windows.iter().map(schedule).collect();
            self.row(
                f,
                "windows",
                &format!("{}: {}. {}", names.join(", "), schedules.join("; "), self.prospect(windows)),
            )?;
        }
        writeln!(f)
    }

    fn prospect(&self, windows: &[Window]) -> String {
        let at = |moment: Timestamp| moment.strftime("%a %Y-%m-%d %H:%M UTC").to_string();
        match outlook(&Vec::from_iter(windows), self.plan.at) {
            None => "Argo CD cannot read it.".to_owned(),
            Some(Outlook { is_open: true, shuts: None, .. }) => {
                "A rollout may go on, with no end in sight.".to_owned()
            }
            Some(Outlook { is_open: false, opens: None, .. }) => {
                "A rollout is held, with no end in sight.".to_owned()
            }
            Some(Outlook { is_open: false, opens: Some(opens), shuts }) => {
                let again =
                    shuts.map(|shuts| format!("; it is held again from {}", at(shuts))).unwrap_or_default();
                format!("A rollout is held now, until the next opening on {}{again}.", at(opens))
            }
            Some(Outlook { shuts: Some(shuts), opens, .. }) => {
                let until = opens
                    .map(|opens| format!(" until the next opening on {}", at(opens)))
                    .unwrap_or_default();
                format!("A rollout may go on now, and is held from {}{until}.", at(shuts))
            }
        }
    }
}

impl PlanText<'_> {
    /// With `--since`, only the rollouts that the change goes through.
    fn write_sets(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let is_changed = |set: &SetPlan| {
            self.plan.changes.iter().flatten().any(|change| change.set.as_deref() == Some(set.name()))
        };
        let (lone, mut sets): (Vec<_>, Vec<_>) =
            self.plan.sets.iter().partition(|set| set.role == Role::Lone);
        sets.retain(|set| self.plan.changes.is_none() || is_changed(set) && !set.specs.is_empty());
        if sets.len() > self.most_sets {
            sets.sort_by_key(|set| (set.specs.is_empty(), set.steps.len() < 2));
        }
        let (shown, others) = sets.split_at(sets.len().min(self.most_sets));
        shown.iter().try_for_each(|set| self.write_set(set, f))?;
        if !others.is_empty() {
            let sizes = others.iter().map(|set| format!("{} ({})", set.name(), set.members().count()));
            self.heading(f, &format!("{} more sets and parents: {}", others.len(), listed(sizes)))?;
            writeln!(f)?;
        }
        if !lone.is_empty() && self.plan.changes.is_none() {
            let names = lone.iter().map(|set| set.name());
            let names = if self.is_whole { Vec::from_iter(names).join(", ") } else { listed(names) };
            self.heading(f, &format!("{} in no set or parent: {names}", counted(lone.len(), "application")))?;
            writeln!(f)?;
        }
        Ok(())
    }

    fn write_projects(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut projects = self.plan.projects();
        projects.retain(|project| {
            self.plan.changes.is_none()
                && (self.most_sets == usize::MAX || !project.spec.sync_windows.is_empty())
        });
        for project in projects.into_iter().take(self.most_sets) {
            let windows = project.spec.sync_windows;
            self.heading(
                f,
                &format!("AppProject {}: {}", project.metadata.name, counted(windows.len(), "sync window")),
            )?;
            let members = self.plan.sets.iter().flat_map(SetPlan::members);
            let own = Vec::from_iter(members.filter(|member| member.view.project == project.metadata.name));
            for window in &windows {
                let by_hand = if window.manual_sync { "; a sync by hand is let through" } else { "" };
                let alone = if windows.len() > 1 { "By this window alone: " } else { "" };
                let prospect = if own.is_empty() || own.iter().any(|member| member.windows.contains(window)) {
                    format!("{alone}{}", self.prospect(std::slice::from_ref(window)))
                } else {
                    "It covers none of this project's planned applications.".to_owned()
                };
                self.row(f, "window", &format!("{}{by_hand}. {prospect}", schedule(window)))?;
            }
            writeln!(f)?;
        }
        Ok(())
    }

    fn write_changes(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let destroyed = self.plan.destroyed();
        if !destroyed.is_empty() {
            self.heading(f, "Destroyed")?;
            destroyed.iter().try_for_each(|line| writeln!(f, "{}", (self.wrap)(line, "  ", 4)))?;
            writeln!(f)?;
        }
        for changes in self.plan.changes.iter().flat_map(|all| all.chunk_by(|one, next| one.set == next.set))
        {
            let set = changes[0].set.as_ref().map_or("no set or parent", String::as_str);
            self.heading(f, &format!("Changes in {set}"))?;
            for change in changes {
                self.row(
                    f,
                    &step_of(change),
                    &format!("{} {}: {}", change.action, change.application, effects(change)),
                )?;
                for diff in &change.objects.diffs {
                    for line in [&*diff.object].into_iter().chain(diff.lines.lines()) {
                        writeln!(f, "{:11}{}", "", line.replace(char::is_control, " "))?;
                    }
                }
            }
            writeln!(f)?;
        }
        Ok(())
    }

    fn write_findings(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for group in self.plan.by_kind() {
            let first = group[0];
            let label = match first.severity {
                Severity::Error => style(first.severity).red().bold(),
                Severity::Warning => style(first.severity).yellow(),
                Severity::Info => style(first.severity).dim(),
            };
            if first.severity == Severity::Info && !self.is_whole {
                let line =
                    format!("[{}] {}:{}: {}", first.code, first.place.file, first.place.line, note(&group));
                writeln!(f, "{label} {}", (self.wrap)(&line, "", 2))?;
                continue;
            }
            // What the user must supply is asked for once.
            let is_one_request =
                first.code.asks_for_input() && group.iter().all(|other| other.fix == first.fix);
            let most = match first.severity {
                _ if is_one_request && !self.is_whole => 1,
                Severity::Error => self.of_a_kind.max(ERRORS_OF_A_KIND),
                _ => self.of_a_kind,
            };
            let (shown, others) = group.split_at(group.len().min(most));
            for finding in shown {
                let place = format!("[{}] {}:{}", finding.code, finding.place.file, finding.place.line);
                writeln!(f, "{label} {}", (self.wrap)(&place, "", 2))?;
                writeln!(f, "{}", (self.wrap)(&finding.message, "  ", 2))?;
                writeln!(f, "{}", (self.wrap)(&finding.fix, "  fix: ", 7))?;
            }
            if !others.is_empty() {
                writeln!(f, "{}", (self.wrap)(&format!("{}; --all shows each", rest(others)), "  ", 2))?;
            }
        }
        if self.plan.findings.is_empty() { Ok(()) } else { writeln!(f) }
    }
}

impl Display for PlanText<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.heading(f, &self.plan.heading())?;
        writeln!(f)?;
        self.write_changes(f)?;
        self.write_sets(f)?;
        self.write_projects(f)?;
        self.write_findings(f)?;
        write!(f, "{}", (self.wrap)(&self.plan.totals(), "", 0))
    }
}

fn schedule(window: &Window) -> String {
    let zone = if window.time_zone.is_empty() { "UTC" } else { &window.time_zone };
    format!("{} for {} from `{}` {zone}", window.kind, window.duration, window.schedule)
}
