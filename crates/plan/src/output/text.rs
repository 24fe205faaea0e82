//! A plan as text for a terminal.

use std::fmt::{self, Display, Formatter};

use crate::{ApplicationChange, Plan, SetPlan, Severity, listed};
use console::style;
use jiff::Timestamp;
use rollcheck_argocd::text;
use rollcheck_argocd::window::{Outlook, Window, outlook};
use serde_json::Value;

/// Fits a text to the terminal, given what its first line starts with and how far its other lines are indented.
type Wrap = fn(&str, &str, usize) -> String;

struct PlanText<'a> {
    plan: &'a Plan,
    wrap: Wrap,
}

impl Plan {
    pub fn to_text(&self, wrap: Wrap) -> String {
        PlanText { plan: self, wrap }.to_string()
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

impl Display for PlanText<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.plan.sets.iter().try_for_each(|set| self.write_set(set, f))?;
        for project in self.plan.projects() {
            let windows = project.spec.sync_windows;
            self.heading(
                f,
                &format!("AppProject {}: {}", project.metadata.name, counted(windows.len(), "sync window")),
            )?;
            for window in &windows {
                let by_hand = if window.manual_sync { "; a sync by hand is let through" } else { "" };
                let alone = if windows.len() > 1 { "By this window alone: " } else { "" };
                let prospect = self.prospect(std::slice::from_ref(window));
                self.row(f, "window", &format!("{}{by_hand}. {alone}{prospect}", schedule(window)))?;
            }
            writeln!(f)?;
        }
        if let Some(changes) = &self.plan.changes {
            self.heading(f, &format!("This change: {}", counted(changes.len(), "application")))?;
            for change in changes {
                let what = format!("{} {}: {}", change.action, change.application, effects(change));
                self.row(f, &step_of(change), &what)?;
            }
            writeln!(f)?;
        }
        for finding in &self.plan.findings {
            let label = match finding.severity {
                Severity::Error => style(finding.severity).red().bold(),
                Severity::Warning => style(finding.severity).yellow(),
                Severity::Info => style(finding.severity).dim(),
            };
            let place = format!("[{}] {}:{}", finding.code, finding.place.file, finding.place.line);
            writeln!(f, "{label} {}", (self.wrap)(&place, "", 2))?;
            writeln!(f, "{}", (self.wrap)(&finding.message, "  ", 2))?;
            writeln!(f, "{}", (self.wrap)(&finding.fix, "  fix: ", 7))?;
        }
        write!(f, "\n{}", totals(self.plan))
    }
}

pub fn totals(plan: &Plan) -> String {
    let count = |severity: Severity| {
        counted(
            plan.findings.iter().filter(|finding| finding.severity == severity).count(),
            &severity.to_string(),
        )
    };
    let mut line = format!("{}, {}", count(Severity::Error), count(Severity::Warning));
    if let Some(version) = &plan.renderer {
        line += &format!("; rendered by Argo CD {version}");
    }
    if let unknown @ 1.. = plan.unrendered() {
        line += &format!("; the manifests of {} were not rendered", counted(unknown, "application"));
    }
    line
}

pub fn step_of(change: &ApplicationChange) -> String {
    change.step.map_or("no step".to_owned(), |step| format!("step {step}"))
}

pub fn effects(change: &ApplicationChange) -> String {
    let lists = [
        ("adds", &change.added),
        ("changes", &change.changed),
        ("prunes", &change.pruned),
        ("waits for a person to confirm the removal of", &change.unconfirmed),
        ("leaves behind", &change.kept),
    ];
    let mut parts = Vec::from_iter(
        lists
            .into_iter()
            .filter(|(_, titles)| !titles.is_empty())
            .map(|(verb, titles)| format!("{verb} {}", listed(titles))),
    );
    if parts.is_empty() {
        parts
            .push(if change.rendered { "no object changes" } else { "its objects are not known" }.to_owned());
    }
    parts.extend(change.pause.map(|pause| format!("the rollout pauses here, for a {pause}")));
    parts.join("; ")
}

fn schedule(window: &Window) -> String {
    let zone = if window.time_zone.is_empty() { "UTC" } else { &window.time_zone };
    format!("{} for {} from `{}` {zone}", window.kind, window.duration, window.schedule)
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
