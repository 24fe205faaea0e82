//! An explanation for a terminal, with the answer first.

use std::fmt::{self, Display, Formatter};

use console::style;
use rollcheck_core::explain::{Explained, Finding, State};
use rollcheck_core::spelling::listed;

use crate::catalog;
use crate::report::{plain, wrapped};

/// A step of 500 applications can have 500 findings that say the same; `--json` has them all.
const FINDINGS_SHOWN: usize = 3;
const ONE_DUMP: &str = "One dump cannot prove a stall or show a loop; `--watch` follows the rollout.";

pub struct Answer<'a> {
    pub sets: &'a [Explained],
    pub is_watched: bool,
}

/// The state, and the gravest reason for it.
pub fn headline(set: &Explained) -> String {
    let unit = if set.kind == "Application" { "wave" } else { "step" };
    let place = set.step.map(|step| format!(" at {unit} {step} of {}", set.steps.len())).unwrap_or_default();
    let (state, warning) = (set.state().to_string(), if set.is_unsafe() { ", and unsafe" } else { "" });
    let reason = set.findings.first().map(|own| format!(" {}", own.message)).unwrap_or_default();
    format!("{}: {}{}{place}{warning}.{reason}", set.id.name, state[..1].to_uppercase(), &state[1..])
}

fn row(f: &mut Formatter<'_>, label: &str, text: &str) -> fmt::Result {
    writeln!(f, "{}", wrapped(text, &format!("  {label:<10}"), 12))
}

fn details(finding: &Finding, f: &mut Formatter<'_>) -> fmt::Result {
    let fault = finding.fault.and_then(catalog::fault);
    if let Some(fault) = fault {
        row(f, "fault", &format!("{}: {}", fault.id, fault.title))?;
        fault.reports.iter().take(1).try_for_each(|link| row(f, "report", link))?;
        let releases = listed(fault.read.fixed.iter().map(ToString::to_string));
        row(
            f,
            "fixed in",
            &if releases.is_empty() {
                "no release that is known".to_owned()
            } else {
                format!("{releases}, by upstream's history")
            },
        )?;
    }
    let Some(fix) =
        finding.fix.as_ref().or(fault.and_then(|own| own.workaround.as_ref()).map(|own| &own.text))
    else {
        return Ok(());
    };
    // A command is never wrapped, so that it can be copied.
    let (words, command) =
        fix.rsplit_once('\n').map_or((&**fix, None), |(words, command)| (words, Some(command)));
    row(f, if finding.state == State::Unknown { "next" } else { "fix" }, words)?;
    command.iter().try_for_each(|command| writeln!(f, "{:12}{}", "", plain(command)))
}

fn table(set: &Explained, f: &mut Formatter<'_>) -> fmt::Result {
    for (number, step) in (1..).zip(&set.steps) {
        let pace = match step.limit {
            _ if step.applications.is_empty() => " (empty)".to_owned(),
            0 => " (manual gate)".to_owned(),
            limit if limit < step.applications.len() => format!(" ({limit} at a time)"),
            _ => String::new(),
        };
        let mark = if set.step == Some(number) { '>' } else { ' ' };
        let first = format!("  {mark} {number:<3}{} of {} done  ", step.done, step.applications.len());
        writeln!(f, "{}", wrapped(&(listed(&step.applications) + &pace), &first, first.len()))?;
    }
    Ok(())
}

impl Display for Answer<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut sets = Vec::from_iter(self.sets);
        sets.sort_by_key(|set| (!set.is_unsafe(), set.state()));
        for set in sets {
            writeln!(f, "{}", style(wrapped(&headline(set), "", 2)).bold())?;
            if set.state() == State::Done && set.findings.is_empty() {
                continue;
            }
            let is_shown = |(index, own): &(usize, &Finding)| *index < FINDINGS_SHOWN || own.is_unsafe;
            let shown =
                Vec::from_iter(set.findings.iter().enumerate().filter(is_shown).take(2 * FINDINGS_SHOWN));
            for (index, finding) in &shown {
                if *index > 0 {
                    row(f, if finding.is_unsafe { "unsafe" } else { "also" }, &finding.message)?;
                }
                details(finding, f)?;
            }
            if set.findings.len() > shown.len() {
                row(f, "and", &format!("{} more", set.findings.len() - shown.len()))?;
            }
            if !set.steps.is_empty() {
                writeln!(f)?;
                table(set, f)?;
            }
            writeln!(f)?;
        }
        let is_open = !self.is_watched && self.sets.iter().any(|set| set.state() != State::Done);
        f.write_str(&wrapped(if is_open { ONE_DUMP } else { "" }, "", 0))
    }
}
