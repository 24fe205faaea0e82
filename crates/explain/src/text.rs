//! An answer for a terminal, with the gravest first.

use std::fmt::{self, Write};

use console::style;
use rollcheck_core::dump::{Finding, State};
use rollcheck_core::spelling::{duration, listed};

use crate::{Answer, Rollout};

/// A step of 500 applications can have 500 findings that say the same; `--json` has them all.
const FINDINGS_SHOWN: usize = 3;
const ONE_DUMP: &str = "One dump cannot prove a stall or show a loop; `--watch` follows the rollout.";

/// How text is fitted to the terminal. Both take control characters out.
#[derive(Clone, Copy)]
pub struct Terminal {
    /// Takes the text, what its first line begins with, and the indent of the other lines.
    pub wrapped: fn(&str, &str, usize) -> String,
    pub plain: fn(&str) -> String,
}

impl Answer<'_> {
    pub fn to_text(&self, terminal: Terminal) -> String {
        let mut page = Page { answer: self, terminal, text: String::new() };
        let mut rollouts = Vec::from_iter(&self.rollouts);
        rollouts.sort_by_key(|rollout| (!rollout.is_unsafe(), rollout.state()));
        let is_plain =
            |rollout: &&Rollout| !rollout.is_set && rollout.steps.is_empty() && rollout.findings.is_empty();
        let is_crowded = rollouts.iter().filter(|rollout| is_plain(rollout)).count() > 1;
        let (plain, rollouts): (Vec<_>, Vec<_>) =
            rollouts.into_iter().partition(|rollout| is_crowded && is_plain(rollout));
        // Writing to a string cannot fail.
        let _ = rollouts.into_iter().try_for_each(|rollout| page.rollout(rollout));
        let names = Vec::from_iter(plain.iter().map(|rollout| rollout.title()));
        let done = is_crowded.then(|| format!("{} applications are done: {}.", names.len(), listed(&names)));
        for line in done.iter().chain(&self.notes) {
            page.text += &((terminal.wrapped)(line, "", 2) + "\n");
        }
        if !self.is_watched && !self.has_ended() {
            page.text += &(terminal.wrapped)(ONE_DUMP, "", 0);
        }
        page.text.trim_end().to_owned()
    }
}

struct Page<'a> {
    answer: &'a Answer<'a>,
    terminal: Terminal,
    text: String,
}

impl Page<'_> {
    fn row(&mut self, label: &str, text: &str) -> fmt::Result {
        writeln!(self.text, "{}", (self.terminal.wrapped)(text, &format!("  {label:<10}"), 12))
    }

    fn rollout(&mut self, rollout: &Rollout) -> fmt::Result {
        writeln!(self.text, "{}", style((self.terminal.wrapped)(&rollout.headline(), "", 2)).bold())?;
        if rollout.findings.is_empty() {
            return Ok(());
        }
        let is_shown = |(index, finding): &(usize, &Finding)| *index < FINDINGS_SHOWN || finding.is_unsafe;
        let shown =
            Vec::from_iter(rollout.findings.iter().enumerate().filter(is_shown).take(2 * FINDINGS_SHOWN));
        for (index, finding) in &shown {
            if *index > 0 {
                self.row(if finding.is_unsafe { "unsafe" } else { "also" }, &finding.message)?;
            }
            self.details(finding)?;
        }
        if rollout.findings.len() > shown.len() {
            self.row("and", &format!("{} more", rollout.findings.len() - shown.len()))?;
        }
        if !rollout.steps.is_empty() {
            writeln!(self.text)?;
            self.table(rollout)?;
        }
        writeln!(self.text)
    }

    fn details(&mut self, finding: &Finding) -> fmt::Result {
        finding.age.iter().try_for_each(|age| self.row("for", &duration(*age)))?;
        let fault = self.answer.fault_of(finding);
        if let Some(fault) = fault {
            self.row("fault", &format!("{}: {}", fault.id, fault.title))?;
            fault.reports.iter().take(1).try_for_each(|link| self.row("report", link))?;
            self.row("standing", &fault.standing_in_words())?;
            match fault.read.course(None) {
                Some(course) => self.row("releases", &format!("{course}, by upstream's history"))?,
                None if fault.is_deliberate() => {}
                None => self.row("releases", "none is known to fix it")?,
            }
        }
        let Some(fix) = finding.fix.as_deref().or_else(|| fault?.remedy()) else { return Ok(()) };
        let label = match finding.state {
            State::Moving => return Ok(()),
            State::Unknown => "next",
            State::Waiting if !finding.lacks.is_empty() => "next",
            _ => "fix",
        };
        let Some((words, command)) = fix.rsplit_once('\n') else { return self.row(label, fix) };
        self.row(label, words)?;
        // A command is never wrapped, so that it can be copied.
        writeln!(self.text, "{:12}{}", "", (self.terminal.plain)(command))
    }

    fn table(&mut self, rollout: &Rollout) -> fmt::Result {
        for (number, step) in (1..).zip(&rollout.steps) {
            let pace = match step.limit {
                _ if step.applications.is_empty() => " (empty)".to_owned(),
                0 => " (manual gate)".to_owned(),
                limit if limit < step.applications.len() => format!(" ({limit} at a time)"),
                _ => String::new(),
            };
            let mark = if rollout.step == Some(number) { '>' } else { ' ' };
            let first = format!("  {mark} {number:<3}{} of {} done  ", step.done, step.applications.len());
            let names = listed(&step.applications) + &pace;
            writeln!(self.text, "{}", (self.terminal.wrapped)(&names, &first, first.len()))?;
        }
        Ok(())
    }
}
