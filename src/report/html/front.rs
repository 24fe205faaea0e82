//! The front page: what changed, what was tested, and the matrix.

use maud::{Markup, html};
use rollcheck_core::history::Verdict;

use crate::report::compare::Upgrade;
use crate::report::matrix::{Matrix, cell, tested};
use crate::report::{Outcome, Report};

const FILTERS: [(&str, &str); 6] = [
    ("", "Everything"),
    ("unexpected", "Not as expected"),
    ("changed", "Changed between versions"),
    ("violation", "Violations"),
    ("undecided", "Inconclusive and errors"),
    ("skipped", "Skipped"),
];

pub fn page(report: &Report) -> Markup {
    let (matrix, upgrades) = (report.matrix(), report.upgrades());
    let row_of =
        |title: &str| matrix.rows.iter().position(|(heading, _)| heading == title).unwrap_or_default();
    html! {
        section #matrix {
            h1 { "rollcheck" }
            p .lead { (report.totals()) "." }
            @if let Some(gap) = report.completion.gap() { p .notice { (gap) } }
            @if !upgrades.is_empty() { h2 { "What changed" } }
            @for upgrade in &upgrades {
                h3 { (upgrade.totals()) }
                ul .changes {
                    @for change in upgrade.news() {
                        li {
                            strong { (change.change) ": " }
                            a href={ "#f" (row_of(&change.title)) } { (change.title) }
                            " " span .faint { (change.in_full().replace("->", "→")) }
                        }
                    }
                }
            }
            h2 { "What was tested" }
            (what_was_tested(&matrix))
            @for remark in report.remarks() { p { (remark) } }
            h2 { "Fixtures" }
            form #filters role="search" hidden {
                label { "Name " input #text type="search"; }
                label { "Show " select #only { @for (tag, words) in FILTERS { option value=(tag) { (words) } } } }
                output #shown {}
            }
            (table(report, &matrix, &upgrades))
            p .faint { "A violation is shown as the rules that broke. Each cell opens its timeline." }
        }
    }
}

fn what_was_tested(matrix: &Matrix) -> Markup {
    let columns: Vec<Vec<&Outcome>> =
        (0..matrix.columns.len()).map(|index| matrix.column(index).collect()).collect();
    html! {
        .scroll { table {
            thead { tr { @for (name, _) in tested(&[]) { th scope="col" { (name) } } th scope="col" { "Results" } } }
            tbody { @for attempts in &columns {
                tr { @for (_, value) in tested(attempts) { td { (value) } } td { (attempts.len()) } }
            } }
        } }

    }
}

fn table(report: &Report, matrix: &Matrix, upgrades: &[Upgrade]) -> Markup {
    let address = |attempt: &Outcome| report.address_of(attempt).unwrap_or_default();
    html! {
        .scroll { table #fixtures {
            thead { tr { th scope="col" { "Fixture" } @for column in &matrix.columns { th scope="col" { (column) } } } }
            tbody { @for (index, (title, cells)) in matrix.rows.iter().enumerate() {
                @let has_changed = upgrades.iter().flat_map(Upgrade::news).any(|change| change.title == *title);
                @let tags = cells.iter().flatten().flat_map(|attempt| tags(attempt)).chain(has_changed.then_some("changed"));
                tr id={ "f" (index) } data-tags=(tags.collect::<Vec<_>>().join(" ")) {
                    th scope="row" { (title) }
                    @for attempts in cells {
                        @match attempts.iter().copied().max_by_key(|attempt| gravity(attempt)) {
                            None => td .faint { (cell(attempts)) },
                            Some(gravest) => td class=(tone(gravest)) {
                                a href=(address(gravest)) { (sign(gravest)) " " (cell(attempts)) }
                                @if attempts.len() > 1 { .attempts { @for attempt in attempts {
                                    a href=(address(attempt)) aria-label={ "attempt " (attempt.subject.attempt) ": " (attempt.verdict) } {
                                        (sign(attempt)) (attempt.subject.attempt)
                                    } " "
                                } } }
                            },
                        }
                    }
                }
            } }
        } }
    }
}

fn tags(attempt: &Outcome) -> impl Iterator<Item = &'static str> {
    let verdict = match attempt.verdict {
        Verdict::Pass => "pass",
        Verdict::Violation => "violation",
        Verdict::Skipped => "skipped",
        _ => "undecided",
    };
    let is_cut_short = attempt.verdict == Verdict::Violation && attempt.is_open();
    [verdict]
        .into_iter()
        .chain(is_cut_short.then_some("undecided"))
        .chain((!attempt.expected).then_some("unexpected"))
}

/// A cell links to the attempt that most needs a look, and to the earliest if several tie.
fn gravity(attempt: &Outcome) -> impl Ord {
    let is_plain = matches!(attempt.verdict, Verdict::Pass | Verdict::Skipped);
    (!attempt.expected, attempt.is_open(), !is_plain, std::cmp::Reverse(attempt.subject.attempt))
}

pub fn tone(attempt: &Outcome) -> &'static str {
    tags(attempt).last().unwrap_or_default()
}

pub fn sign(attempt: &Outcome) -> Markup {
    let sign = match tone(attempt) {
        "pass" => "✓",
        "violation" => "✗",
        "unexpected" => "‼",
        "undecided" => "?",
        _ => "–",
    };
    html! { span aria-hidden="true" { (sign) } }
}
