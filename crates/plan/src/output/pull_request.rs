//! A plan as a comment on a pull request, and its findings as annotations.

use crate::{Finding, Plan, Severity, listed};

use super::text::{effects, step_of, totals};
use rollcheck_core::markdown::{escape, row};

/// GitHub takes 65,536 characters in a comment.
const MOST_BYTES: usize = 60_000;

impl Plan {
    pub fn to_markdown(&self) -> String {
        let cells = |cells: &[&str]| row(&Vec::from_iter(cells.iter().map(|cell| escape(cell))));
        let heading = |names: &[&str]| format!("{}\n{}", cells(names), cells(&vec!["---"; names.len()]));
        let mut lines = vec![format!("### rollcheck: {}\n", escape(&totals(self)))];
        for finding in self.findings.iter().filter(|finding| finding.severity != Severity::Info) {
            let Finding { severity, code, place, message, fix, .. } = finding;
            lines.push(format!(
                "- **{severity}** `{code}` {}:{}: {}. Fix: {}",
                escape(&place.file),
                place.line,
                escape(message),
                escape(fix)
            ));
        }
        match self.changes.as_deref() {
            None => {}
            Some([]) => lines.push("\nNo application changes.".to_owned()),
            Some(changes) => {
                lines.push(format!("\n{}", heading(&["Step", "Application", "Action", "What happens"])));
                lines.extend(changes.iter().map(|change| {
                    cells(&[
                        &step_of(change),
                        &change.application,
                        &change.action.to_string(),
                        &effects(change),
                    ])
                }));
            }
        }
        lines.push(format!("\n{}", heading(&["Set", "Step", "Applications", "At a time"])));
        for set in &self.sets {
            let pace = |index: usize| {
                if set.is_manual(index) {
                    "manual gate".to_owned()
                } else {
                    set.steps[index].limit.to_string()
                }
            };
            lines.extend(set.steps.iter().enumerate().map(|(index, step)| {
                cells(&[set.name(), &(index + 1).to_string(), &listed(&step.applications), &pace(index)])
            }));
        }
        let mut bytes = 0;
        let fitting = lines.iter().take_while(|line| {
            bytes += line.len() + 1;
            bytes < MOST_BYTES
        });
        let fitting = fitting.count();
        let rest = (fitting < lines.len())
            .then(|| format!("\n{} more lines are left out; `--json` has them.", lines.len() - fitting));
        Vec::from_iter(lines.into_iter().take(fitting).chain(rest)).join("\n")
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
