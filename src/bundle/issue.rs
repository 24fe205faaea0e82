//! A bug report under the headings of Argo CD's own template.

use std::path::Path;

use rollcheck_core::history::History;

use super::plain::{REPOSITORY, Step};
use crate::report::markdown::{escape, fenced, link};
use crate::report::{Logs, Outcome, Sketch};

const VIOLATIONS: usize = 5;
const COLUMNS: usize = 100;
/// GitHub takes 65,536 characters; what does not fit is in the bundle.
const QUOTED_BYTES: usize = 24_000;

const TERMS: &str = "The timeline shows what a correct rollout would make of each application. *Done* means healthy with the \
    newest change. What *the set calls* an application, its *claim*, is its entry in `status.applicationStatus`. In a \
    *barrier round*, every Application and then the ApplicationSet is refreshed.";
const REPLAYING: &str = "This was recorded by rollcheck, a conformance harness that runs real Kubernetes and Argo CD. With it \
    installed, run this in the attached bundle; add `--repeat 10` if the fault is a race:";

/// The symptom: the first clause of the first violation's message, or else the last of what was never reached, which
/// is Argo CD's own error if it has one.
fn title(outcome: &Outcome, unreached: Option<&str>) -> String {
    let broken =
        outcome.violations.first().and_then(|violation| violation.message.split([',', ';', '\n']).next());
    let symptom = broken.or(unreached.map(|state| {
        state.split_once("; Argo CD says of ").map_or(state, |(_, said)| said.trim_end_matches('.'))
    }));
    format!(
        "{:.120} ({})",
        symptom.map_or_else(|| outcome.verdict.to_string(), str::to_owned),
        outcome.subject.heading()
    )
}

/// `attempts` is how the fixture came out on each version, `replay` is rollcheck's command, and `logs` a directory.
pub fn text(
    history: &History,
    outcome: &Outcome,
    attempts: &[(String, String)],
    steps: &[Step],
    replay: &str,
    logs: &Path,
) -> String {
    let (header, violations) = (&history.header, outcome.violations.iter().take(VIOLATIONS));
    let unreached = rollcheck_core::judge(history).unreached;
    let unreached =
        unreached.as_deref().filter(|_| outcome.violations.is_empty() || outcome.unreached.is_some());
    let mut parts = vec![
        format!("# Argo CD {}: {}", header.argocd, escape(&title(outcome, unreached))),
        "**Describe the bug**".to_owned(),
        escape(&header.about),
    ];
    let reason = outcome.reason.iter().filter(|_| unreached.is_none());
    parts.extend(reason.map(|reason| format!("This run did not decide everything: {}", escape(reason))));
    parts.extend(outcome.faults().iter().map(|fault| fault.about.clone()));
    parts.push("What was seen:".to_owned());
    parts.extend(violations.clone().map(|violation| format!("- {}.", escape(&violation.message))));
    parts.extend(unreached.map(|state| format!("- Argo CD came to rest, though {}", escape(state))));
    parts.push(fenced("text", &Sketch::of(history, &outcome.violations).lines(COLUMNS).join("\n")));
    parts.push(TERMS.to_owned());
    parts.extend(
        attempts.iter().map(|(column, shares)| format!("- On {}: {}", escape(column), escape(shares))),
    );
    let links: indexmap::IndexSet<_> = outcome.reports.iter().chain(&header.links).collect();
    parts.extend(links.into_iter().map(|address| format!("See {}", link(address))));

    parts.push("**To Reproduce**".to_owned());
    parts.push(format!(
        "This needs kubectl, git, a cluster whose Argo CD has progressive syncs enabled, and an empty \
         repository, which stands for `{REPOSITORY}`. The pods name a scheduler that does not exist, so they \
         stay pending until the script writes their status. In the attached bundle, run:"
    ));
    parts.push(fenced("sh", "CONTEXT=my-test-cluster REPO=https://example.com/empty.git ./reproduce"));
    parts.push("It takes these steps:".to_owned());
    let numbered = (1..).zip(steps).map(|(number, step)| {
        format!(
            "{number}. {}{}",
            escape(&step.words),
            if step.is_unreached { ". **This never happens; the run ended here.**" } else { "" }
        )
    });
    parts.push(numbered.collect::<Vec<_>>().join("\n"));
    let mut room = QUOTED_BYTES;
    for (path, text) in steps.iter().flat_map(|step| &step.files) {
        let Some(left) = room.checked_sub(text.len() + 200) else { continue };
        room = left;
        parts.push(folded(&path.to_string_lossy(), &fenced("yaml", text)));
    }
    parts.push(REPLAYING.to_owned());
    parts.push(fenced("sh", replay));
    parts.push("**Expected behavior**".to_owned());
    let promises = violations.map(|violation| {
        let source = violation.source.as_deref().unwrap_or("stated by the fixture");
        format!("{} ({}: {})", escape(&violation.should), violation.basis, link(source))
    });
    let promises: indexmap::IndexSet<String> = promises.collect();
    let awaited = steps.iter().zip(1..).find(|(step, _)| step.is_unreached).filter(|_| unreached.is_some());
    parts.extend(
        awaited
            .map(|(step, number)| format!("Step {number} should come to an end: {}.", escape(&step.words))),
    );
    parts.extend(outcome.differences.iter().filter(|_| outcome.rests_short()).map(|news| escape(news)));
    parts.extend((promises.is_empty() && awaited.is_none()).then(|| "No rule was seen to break.".to_owned()));
    parts.extend(promises);

    parts.push("**Version**".to_owned());
    let versions = crate::report::tested(&[outcome]).map(|(name, value)| format!("{name}: {value}"));
    parts.push(fenced("text", &versions.join("\n")));

    let logs = Logs::read(logs, history);
    let first = outcome.violations.first().map(|violation| logs.around(violation));
    let first = first.or_else(|| unreached.map(|_| logs.of_last_step()));
    parts.extend(first.iter().filter(|excerpts| !excerpts.is_empty()).map(|_| "**Logs**".to_owned()));
    for excerpt in first.into_iter().flatten() {
        let lines: Vec<_> = excerpt.lines.into_iter().map(|(_, text)| text).collect();
        parts.push(folded(&excerpt.file, &fenced("text", &lines.join("\n"))));
    }
    parts.join("\n\n") + "\n"
}

fn folded(summary: &str, body: &str) -> String {
    format!("<details>{}\n\n{body}\n\n</details>", maud::html! { summary { (summary) } }.into_string())
}
