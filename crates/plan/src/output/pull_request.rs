//! A plan as a comment on a pull request, and its findings as annotations.

use crate::{Code, Finding, Plan, Severity, listed};

use super::summary::{counted, effects, note, rest, step_of};
use rollcheck_core::markdown::{escape, row};

/// GitHub takes 65,536 characters in a comment.
const MOST_BYTES: usize = 60_000;
/// How many errors or warnings of one kind are shown in full.
const OF_A_KIND: usize = 5;

fn cells(cells: &[&str]) -> String {
    row(&Vec::from_iter(cells.iter().map(|cell| escape(cell))))
}

fn table_head(names: &[&str]) -> String {
    format!("\n{}\n{}", cells(names), cells(&vec!["---"; names.len()]))
}

/// A heading and those of its blocks that fit into `room`. Empty if there are no blocks.
fn fitting(heading: &str, blocks: Vec<String>, room: &mut usize) -> String {
    let (mut text, mut left_out) =
        (if blocks.is_empty() { String::new() } else { format!("{heading}\n") }, 0);
    for block in blocks {
        match room.checked_sub(block.len() + 1) {
            Some(rest) => (*room, text) = (rest, text + &block + "\n"),
            None => left_out += 1,
        }
    }
    if left_out > 0 { format!("{text}\n{left_out} more are left out; `--json` has them.\n") } else { text }
}

/// No Markdown is read within `<summary>`, so the title goes in as HTML.
fn folded(title: &str, body: &str) -> String {
    let title =
        title.replace('&', "&amp;").replace('<', "&lt;").replace('@', "&#64;").replace(char::is_control, " ");
    format!("\n<details><summary>{title}</summary>\n\n{body}\n</details>")
}

/// The fence is longer than any run of backticks within.
fn fenced(lines: &str) -> String {
    let longest = lines.split(|letter| letter != '`').map(str::len).max().unwrap_or_default();
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}diff\n{}\n{fence}\n", lines.trim_end())
}

impl Plan {
    /// What matters most gets its room first, whatever its place in the comment.
    pub fn to_markdown(&self) -> String {
        let (changes, room) = (self.changes.as_deref().unwrap_or_default(), &mut { MOST_BYTES / 2 });
        let findings = fitting("\n**Findings**\n", self.finding_items(), room);
        let destroyed = self.destroyed().iter().map(|line| format!("- {}", escape(line))).collect();
        let destroyed = fitting("\n**Destroyed**\n", destroyed, room);
        *room += MOST_BYTES / 2;
        let rows = changes.iter().map(|change| {
            let set = change.set.as_deref().unwrap_or_default();
            cells(&[set, &step_of(change), &change.application, &change.action.to_string(), &effects(change)])
        });
        let table = fitting(
            &table_head(&["Set", "Step", "Application", "Action", "What happens"]),
            rows.collect(),
            room,
        );
        let steps =
            fitting(&table_head(&["Set", "Step", "Applications", "At a time"]), self.step_rows(), room);
        let diffs = changes.iter().flat_map(|change| {
            change.objects.diffs.iter().map(|diff| {
                let size = diff.lines.lines().filter(|line| line.starts_with(['+', '-'])).count();
                let title = format!("{}: {} ({})", change.application, diff.object, counted(size, "line"));
                folded(&title, &fenced(&diff.lines))
            })
        });
        let diffs = fitting("", diffs.collect(), room);
        let (heading, totals) = (escape(&self.heading()), escape(&self.totals()));
        format!("### rollcheck: {heading}\n{destroyed}{table}{diffs}{findings}{steps}\n{totals}")
    }

    fn finding_items(&self) -> Vec<String> {
        let mut items = Vec::new();
        for group in self.by_kind() {
            let Finding { severity, code, .. } = group[0];
            if *severity == Severity::Info {
                let is_a_gap = matches!(code, Code::NotRendered | Code::NotChecked);
                items.extend(is_a_gap.then(|| format!("- `{code}` {}", escape(&note(&group)))));
                continue;
            }
            let (shown, others) = group.split_at(group.len().min(OF_A_KIND));
            items.extend(shown.iter().map(|Finding { place, message, fix, .. }| {
                let [file, message, fix] = [&place.file, message, fix].map(|text| escape(text));
                format!("- **{severity}** `{code}` {file}:{}: {message}. Fix: {fix}", place.line)
            }));
            items.extend((!others.is_empty()).then(|| format!("- {}", escape(&rest(others)))));
        }
        items
    }

    /// The table of changes has the steps that matter to a change.
    fn step_rows(&self) -> Vec<String> {
        let each = self.sets.iter().filter(|_| self.changes.is_none()).flat_map(|set| {
            set.steps.iter().enumerate().map(move |(index, step)| {
                let pace =
                    if set.is_manual(index) { "manual gate".to_owned() } else { step.limit.to_string() };
                cells(&[set.name(), &(index + 1).to_string(), &listed(&step.applications), &pace])
            })
        });
        each.collect()
    }
}

impl Finding {
    /// A workflow command of GitHub Actions, escaped so that a user's text cannot end it or begin another.
    pub fn to_annotation(&self) -> Option<String> {
        let text = |text: &str| text.replace('%', "%25").replace(char::is_control, " ");
        let file = text(&self.place.file).replace(':', "%3A").replace(',', "%2C");
        let Finding { severity, code, place, message, fix, .. } = self;
        (*severity != Severity::Info).then(|| {
            format!(
                "::{severity} file={file},line={},title={code}::{}%0AFix: {}",
                place.line,
                text(message),
                text(fix)
            )
        })
    }
}
