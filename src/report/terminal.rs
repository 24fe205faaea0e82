//! Results as text for a terminal or a log.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use console::{Alignment, Style, measure_text_width, pad_str, style};
use rollcheck_core::check::Violation;
use rollcheck_core::history::Verdict;
use rollcheck_scenario::register::Standing;

use super::matrix::{cell, shares};
use super::outcome::NUDGED;
use super::{Outcome, Report, Shift, Upgrade};

/// A stalled step can give 500 violations that all say the same thing; `report.json` has them all.
const VIOLATIONS_SHOWN: usize = 5;
const LABEL_COLUMNS: usize = 14;
const SKETCH_COLUMNS: usize = 110;

/// `COLUMNS`, or else the terminal's width. `None` when writing to a log, whose lines are not wrapped.
fn width() -> Option<usize> {
    let given = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
    let measured = || console::Term::stdout().size_checked().map(|(_, columns)| usize::from(columns));
    given.or_else(measured).map(|columns| columns.max(2 * LABEL_COLUMNS))
}

pub fn left_behind(result: &Outcome) -> Option<String> {
    let cause = plain(result.left_behind.as_deref()?);
    Some(format!("Not cleared away, so run `rollcheck down --kubeconfig FILE --context NAME`: {cause}"))
}

/// Paths and links stay whole, so that they can be copied.
pub fn wrapped(text: &str, first: &str, indent: usize) -> String {
    let indent = " ".repeat(indent);
    let options = textwrap::Options::new(width().unwrap_or(usize::MAX))
        .initial_indent(first)
        .subsequent_indent(&indent)
        .word_splitter(textwrap::WordSplitter::NoHyphenation)
        .break_words(false);
    without_commands(&textwrap::fill(&plain(text), options))
}

impl Outcome {
    /// The line that is printed as soon as the attempt ends.
    pub(crate) fn line(&self) -> String {
        let colour = match self.verdict {
            _ if !self.expected => Style::new().red().bold(),
            Verdict::Pass => Style::new().green(),
            Verdict::Violation => Style::new().yellow(),
            Verdict::Skipped => Style::new().dim(),
            _ => Style::new().magenta().bold(),
        };
        let rules = self.rules();
        let faults = String::from_iter(
            self.faults().iter().map(|fault| format!(" {} ({})", fault.id, fault.standing)),
        );
        let remark = match self.verdict {
            Verdict::Violation if self.expected => format!("  {rules} (known){faults}"),
            Verdict::Violation => format!("  {rules} (UNEXPECTED){faults}"),
            _ if self.rests_short() => "  rests short (UNEXPECTED)".to_owned(),
            Verdict::Skipped => format!("  {}", self.reason.as_deref().unwrap_or_default()),
            Verdict::Pass if !self.notes.is_empty() => "  with notes".to_owned(),
            _ => String::new(),
        };
        let (title, version) = (plain(&self.subject.title()), self.subject.argocd.to_string());
        // Room for the other columns, and for a short remark.
        let room = width().map_or(48, |width| width.saturating_sub(48).min(48));
        let rest = format!("{title:<room$} {version:<7} {:>5.1} s{remark}", self.seconds);
        wrapped(&rest, &format!("{:<12} ", colour.apply_to(self.verdict)), 13)
    }

    fn heading(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let heading =
            format!("{} on Argo CD {}: {}", plain(&self.subject.title()), self.subject.argocd, self.verdict);
        writeln!(f, "\n{}", style(wrapped(&heading, "", 0)).bold())
    }

    fn list_notes(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.notes.iter().try_for_each(|note| row(f, "note", note))
    }

    fn explain(&self, report: &Report, f: &mut Formatter<'_>) -> fmt::Result {
        self.heading(f)?;
        self.why().iter().try_for_each(|reason| row(f, "why", reason))?;
        self.violations.iter().take(VIOLATIONS_SHOWN).try_for_each(|violation| explain(violation, f))?;
        if self.violations.len() > VIOLATIONS_SHOWN {
            row(f, "and", &format!("{} more", self.violations.len() - VIOLATIONS_SHOWN))?;
        }
        self.list_notes(f)?;
        if let Some(sketch) = &self.sketch {
            let lines = sketch.lines(width().unwrap_or(SKETCH_COLUMNS).min(SKETCH_COLUMNS) - 4);
            writeln!(
                f,
                "\n    {}\n",
                lines.iter().map(|line| plain(line).replace('\n', " ")).collect::<Vec<_>>().join("\n    ")
            )?;
        }
        self.judged_in_words().iter().try_for_each(|cases| row(f, "judged", cases))?;
        self.differences.iter().try_for_each(|difference| row(f, "unexpected", difference))?;
        self.reports
            .iter()
            .try_for_each(|link| row(f, if self.expected { "known from" } else { "reported in" }, link))?;
        self.workaround.iter().try_for_each(|advice| row(f, "workaround", advice))?;
        let is_repeated = |attempt: &&Outcome| attempt.subject.attempt > 1 && !self.expected;
        if report.attempts_like(self).iter().any(is_repeated) {
            row(f, "attempts", &shares(&report.attempts_like(self), Outcome::finding))?;
        }
        self.kept
            .iter()
            .try_for_each(|id| row(f, "kept", &format!("the namespace {id}, and the applications {id}-*")))?;
        if let Some(history) = self.history.as_ref().map(|history| report.dir.join(history)) {
            if let Some(address) = report.address_of(self).filter(|_| report.is_published) {
                row(f, "timeline", &format!("{}{address}", report.page().display()))?;
            }
            row(f, "history", &history.display().to_string())?;
            let logs = history.parent().filter(|dir| dir.join("application-controller.log").exists());
            logs.iter().try_for_each(|dir| row(f, "logs", &dir.join("*.log").display().to_string()))?;
        }
        Ok(())
    }
}

fn explain(violation: &Violation, f: &mut Formatter<'_>) -> fmt::Result {
    let lines: Vec<String> = violation.lines.iter().map(usize::to_string).collect();
    row(
        f,
        &violation.rule.to_string(),
        &format!("{} (history lines {})", violation.message, lines.join(", ")),
    )?;
    row(f, "fault", &super::fault_of(violation).unwrap_or_else(|| "none that is registered".to_owned()))?;
    if let Some(fault) = violation.fault.as_deref().and_then(crate::catalog::fault) {
        row(f, "standing", &fault.standing_in_words())?;
    }
    row(f, "should", &violation.should)?;
    row(f, &violation.basis.to_string(), violation.source.as_deref().unwrap_or("stated by the fixture"))
}

fn row(f: &mut Formatter<'_>, label: &str, text: &str) -> fmt::Result {
    writeln!(f, "{}", wrapped(text, &format!("  {label:<12}"), LABEL_COLUMNS))
}

/// Names and messages come from users' files, so their control characters must not reach the terminal.
pub fn plain(text: &str) -> String {
    without_commands(&text.replace(|letter: char| letter.is_control() && letter != '\n', " "))
}

/// A CI runner takes a line that starts with `::`, or has `##[` in it, for a command.
fn without_commands(text: &str) -> String {
    let lines = text.split('\n').map(|line| {
        if line.trim_start().starts_with("::") { line.replacen("::", ": :", 1) } else { line.to_owned() }
    });
    Vec::from_iter(lines).join("\n").replace("##[", "## [").replace("##vso[", "## vso[")
}

/// Every result that needs explaining, then the totals.
impl Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (result, echoes) in self.without_echoes() {
            if !(result.expected && matches!(result.verdict, Verdict::Pass | Verdict::Skipped)) {
                result.explain(self, f)?;
            } else if !result.notes.is_empty() {
                result.heading(f)?;
                result.list_notes(f)?;
            }
            if echoes > 0 {
                row(f, "and", &format!("{echoes} more could not be played, for the same reason"))?;
            }
        }
        writeln!(f)?;

        self.remarks().iter().try_for_each(|remark| writeln!(f, "{}", plain(remark)))?;
        for result in self.results.iter().filter(|result| !result.nudged.is_empty()) {
            let (title, names) = (plain(&result.subject.title()), plain(&result.nudged.join(", ")));
            writeln!(f, "{title} on {}: {names} {NUDGED}.", result.subject.argocd)?;
        }
        self.results.iter().filter_map(left_behind).try_for_each(|line| writeln!(f, "{line}"))?;
        self.completion.gap().iter().try_for_each(|gap| writeln!(f, "{}", wrapped(gap, "", 0)))?;

        self.fault_counts().iter().try_for_each(|counts| writeln!(f, "{}", wrapped(counts, "", 0)))?;
        f.write_str(&self.totals())
    }
}

impl Display for Upgrade {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for group in self.changes.chunk_by(|one, other| one.change == other.change) {
            let Some(shift) = group.first().map(|first| first.change) else { continue };
            writeln!(f, "{}", style(format!("{shift} ({})", group.len())).bold())?;
            let (passing, others): (Vec<_>, Vec<_>) = group
                .iter()
                .partition(|fixture| shift == Shift::Same && !fixture.still_broken && !fixture.race);
            for change in others {
                writeln!(f, "{}", wrapped(&format!("{}: {}", change.title, change.summary()), "  ", 4))?;
                change
                    .faults
                    .iter()
                    .try_for_each(|fixture| writeln!(f, "{}", wrapped(&fixture.to_string(), "    ", 6)))?;
            }
            if !passing.is_empty() {
                let titles: Vec<&str> = passing.iter().map(|fixture| fixture.title.as_str()).collect();
                writeln!(f, "{}", wrapped(&format!("pass on both: {}", titles.join(", ")), "  ", 4))?;
            }
            writeln!(f)?;
        }
        self.missing.iter().try_for_each(|gap| writeln!(f, "{}", wrapped(gap, "", 0)))?;
        f.write_str(&self.totals())
    }
}

impl Report {
    pub(crate) fn table(&self) -> String {
        let matrix = self.matrix();
        let mut rows = vec![[String::new()].into_iter().chain(matrix.columns).collect::<Vec<_>>()];
        rows.extend(matrix.rows.iter().map(|(title, cells)| {
            [title.clone()].into_iter().chain(cells.iter().map(|results| cell(results))).collect()
        }));
        let width =
            |column: usize| rows.iter().map(|row| measure_text_width(&row[column])).max().unwrap_or(0) + 2;
        let widths: Vec<usize> = (0..rows[0].len()).map(width).collect();
        let line = |row: &Vec<String>| {
            let cells =
                row.iter().zip(&widths).map(|(text, width)| pad_str(text, *width, Alignment::Left, None));
            plain(cells.collect::<String>().trim_end()) + "\n"
        };
        rows.iter().map(line).collect()
    }

    /// How many different faults showed, with the deliberate ones apart. `None` if none did.
    pub(crate) fn fault_counts(&self) -> Option<String> {
        let faults = self.results.iter().flat_map(Outcome::faults);
        let standings = BTreeMap::from_iter(faults.map(|fault| (&fault.id, fault.standing)));
        let count = |standing| standings.values().filter(|found| **found == standing).count();
        let bugs = [Standing::Acknowledged, Standing::Reported, Standing::Unreported]
            .map(|standing| format!("{} {standing}", count(standing)));
        let deliberate = count(Standing::Deliberate);
        (!standings.is_empty())
            .then(|| format!("Faults shown: {}. By design: {deliberate}.", bugs.join(", ")))
    }

    pub(crate) fn totals(&self) -> String {
        let verdicts =
            [Verdict::Pass, Verdict::Violation, Verdict::Inconclusive, Verdict::Skipped, Verdict::Error];
        let counts = verdicts
            .map(|verdict| (self.results.iter().filter(|result| result.verdict == verdict).count(), verdict));
        let totals: Vec<_> = counts
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, verdict)| format!("{count} {verdict}"))
            .collect();
        let totals = if totals.is_empty() { vec!["No results".to_owned()] } else { totals };
        let is_unfinished = self.completion.gap().is_some();
        match self.results.iter().filter(|result| !result.expected).count() {
            0 if is_unfinished => format!("{}: unfinished", totals.join(", ")),
            unexpected if is_unfinished => {
                format!("{}: unfinished, and {unexpected} not as expected", totals.join(", "))
            }
            0 if self.is_as_expected() => format!("{}: all as expected", totals.join(", ")),
            0 => format!("{}: not all could be decided", totals.join(", ")),
            unexpected => format!("{}: {unexpected} not as expected", totals.join(", ")),
        }
    }
}
