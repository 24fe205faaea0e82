//! `summary.md`: the matrix and whatever needs attention, for a CI job's summary.

use rollcheck_core::history::Verdict;
pub use rollcheck_core::markdown::{escape, row};

use super::matrix::{cell, tested};
use super::{Outcome, Report};

/// GitHub shows no summary over 1 MiB.
const LISTED: usize = 500;
const NOTES_LISTED: usize = 5;
const GIST_CHARS: usize = 800;

impl Report {
    pub(super) fn markdown(&self) -> String {
        let matrix = self.matrix();
        let row = |cells: Vec<String>| row(&cells);
        let mut lines =
            vec!["# rollcheck".to_owned(), String::new(), format!("{}.", self.totals()), String::new()];
        lines.extend(self.completion.gap().map(|gap| format!("**{}**\n", escape(&gap))));
        lines.extend(self.fault_counts().map(|counts| counts + "\n"));
        lines.extend(self.remarks().iter().map(|remark| escape(remark) + "\n"));
        for upgrade in self.upgrades() {
            lines.push(format!("{}.\n", escape(&upgrade.totals())));
            let news = upgrade.news().map(|fixture| {
                format!(
                    "- **{}**: {}, {}",
                    fixture.change,
                    escape(&fixture.title),
                    escape(&fixture.in_full())
                )
            });
            lines.extend(news);
            lines.extend(upgrade.news().next().map(|_| String::new()));
        }
        lines.push(row(["Fixture".to_owned()]
            .into_iter()
            .chain(matrix.columns.iter().map(|column| escape(column)))
            .collect()));
        lines.push(row(vec!["---".to_owned(); matrix.columns.len() + 1]));
        for (title, cells) in &matrix.rows {
            let cells = cells.iter().map(|attempts| match attempts.iter().all(|attempt| attempt.expected) {
                true => cell(attempts),
                false => format!("**{}**", cell(attempts)),
            });
            lines.push(row([escape(title)].into_iter().chain(cells).collect()));
        }
        lines.push("\nA violation is shown as the rules that broke.\n".to_owned());
        let is_plain =
            |result: &Outcome| result.expected && result.verdict == Verdict::Pass && result.notes.is_empty();
        let mut others: Vec<_> =
            self.without_echoes().into_iter().filter(|(result, _)| !is_plain(result)).collect();
        others.sort_by_key(|(result, _)| {
            (
                result.expected,
                result.verdict == Verdict::Skipped,
                result.verdict == Verdict::Pass && result.expected,
                result.verdict == Verdict::Violation,
            )
        });
        for (result, echoes) in others.iter().take(LISTED) {
            let subject = &result.subject;
            let more = if *echoes > 0 { format!(" and {echoes} more") } else { String::new() };
            let place = format!("{}{more} on {} {}", subject.title(), subject.argocd, subject.backend);
            let known = if result.expected && result.verdict == Verdict::Violation { "known " } else { "" };
            lines.push(format!(
                "- {}: {known}{}. {}",
                escape(&place),
                result.verdict,
                escape(&format!("{:.GIST_CHARS$}", result.gist()))
            ));
            lines.extend(
                result.notes.iter().take(NOTES_LISTED).map(|note| format!("  - Note: {}", escape(note))),
            );
            let more = result.notes.len().saturating_sub(NOTES_LISTED);
            lines.extend((more > 0).then(|| format!("  - and {more} more")));
        }
        lines.extend((others.len() > LISTED).then(|| format!("- and {} more", others.len() - LISTED)));
        lines.push(format!(
            "\n{}\n{}",
            row(tested(&[]).map(|(name, _)| name.to_owned()).into()),
            row(vec!["---".to_owned(); 5])
        ));
        for index in 0..matrix.columns.len() {
            lines.push(row(tested(&Vec::from_iter(matrix.column(index)))
                .map(|(_, value)| escape(&value))
                .into()));
        }
        lines.join("\n").trim_end().to_owned() + "\n"
    }
}

pub fn link(address: &str) -> String {
    let web = url::Url::parse(address).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    web.map_or_else(|| escape(address), |url| format!("<{url}>"))
}

/// Uses a fence longer than any run of backticks in the text, so that the text cannot close it.
pub fn fenced(language: &str, text: &str) -> String {
    let longest = text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(3.max(longest + 1));
    format!("{fence}{language}\n{}\n{fence}", text.trim_end())
}
