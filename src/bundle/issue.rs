//! A bug report under the headings of Argo CD's own template.

use super::plain::Step;
use super::{Bundle, REPOSITORY};
use crate::report::markdown::{escape, fenced, link};
use crate::report::{Logs, Sketch};

const VIOLATIONS: usize = 5;
const COLUMNS: usize = 100;
/// GitHub takes 65,536 characters; what does not fit is in the bundle.
const QUOTED_BYTES: usize = 12_000;

pub fn text(bundle: &Bundle, steps: &[Step]) -> String {
    let Bundle { history, outcome, source, .. } = bundle;
    let (header, violations) = (&history.header, outcome.violations.iter().take(VIOLATIONS));
    let mut parts = vec![
        format!("# {} on Argo CD {}: {}", escape(&outcome.subject.heading()), header.argocd, outcome.verdict),
        "**Describe the bug**".to_owned(),
        escape(&header.about),
    ];
    parts.extend(outcome.reason.iter().map(|reason| format!("This run did not decide: {}", escape(reason))));
    parts.extend(violations.clone().map(|own| format!("- {}.", escape(&own.message))));
    parts.push(fenced("text", &Sketch::of(history, &outcome.violations).lines(COLUMNS).join("\n")));
    parts.extend(outcome.reports.iter().map(|address| format!("Reported before: {}", link(address))));

    parts.push("**To Reproduce**".to_owned());
    parts
        .push("In the attached bundle, with rollcheck installed. It starts a cluster of its own:".to_owned());
    parts.push(fenced("sh", &bundle.command()));
    parts.push(format!(
        "Or by hand, with a repository of your own in place of `{REPOSITORY}`. Pods that name the scheduler \
         `rollcheck` stay pending until their status is written, so give them the default scheduler and an image."
    ));
    let numbered = (1..).zip(steps).map(|(number, step)| format!("{number}. {}", escape(&step.words)));
    parts.push(numbered.collect::<Vec<_>>().join("\n"));
    let start = steps
        .iter()
        .flat_map(|step| &step.files)
        .find(|(path, _)| path.to_string_lossy().ends_with("-start.yaml"));
    let start = start.filter(|(_, text)| text.len() <= QUOTED_BYTES && !bundle.holds_secrets());
    parts.extend(start.map(|(_, text)| fenced("yaml", text)));

    parts.push("**Expected behavior**".to_owned());
    let promises = violations.map(|own| {
        let source = own.source.as_deref().unwrap_or("stated by the fixture");
        format!("{} ({}: {})", escape(&own.should), own.basis, link(source))
    });
    let promises: indexmap::IndexSet<String> = promises.collect();
    parts.extend(promises.is_empty().then(|| "No rule was seen to break.".to_owned()));
    parts.extend(promises);

    parts.push("**Version**".to_owned());
    let versions = crate::report::tested(&[outcome]).map(|(name, value)| format!("{name}: {value}"));
    parts.push(fenced("text", &versions.join("\n")));

    let logs = Logs::read(source.parent().unwrap_or(source), header);
    let first = outcome.violations.first().and_then(|own| Some(logs.around(own, own.moment(history)?.t)));
    parts.extend(first.iter().filter(|excerpts| !excerpts.is_empty()).map(|_| "**Logs**".to_owned()));
    for excerpt in first.into_iter().flatten() {
        let lines: Vec<_> = excerpt.lines.into_iter().map(|(_, text)| text).collect();
        let quoted = fenced("text", &lines.join("\n"));
        parts.push(format!("<details><summary>{}</summary>\n\n{quoted}\n\n</details>", excerpt.file));
    }
    parts.join("\n\n") + "\n"
}
