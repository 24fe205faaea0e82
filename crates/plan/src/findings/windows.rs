//! Sync windows that do not do what they seem to.

use rollcheck_argocd::{AppProject, read};

use crate::{Code, Finding, Manifest};

pub fn mistakes(project: &Manifest) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (index, window) in read::<AppProject>(&project.json).spec.sync_windows.iter().enumerate() {
        let place = |field: &str| project.place(&format!("/spec/syncWindows/{index}/{field}"));
        let name = format!("the {} window `{}` of {}", window.kind, window.schedule, project.name());
        if let Some(field) = window.unreadable_field() {
            let fix = match field {
                "kind" => "write allow or deny",
                "schedule" => "write five cron fields, such as '0 22 * * *'",
                "duration" => "write hours and minutes, such as 36h or 1h30m",
                _ => "name a zone such as Europe/Berlin",
            };
            findings.push(place(field).finding(
                Code::InvalidWindow,
                format!("Argo CD cannot read the `{field}` of {name}"),
                fix,
            ));
            continue;
        }
        let selectors = [
            ("applications", &window.applications),
            ("namespaces", &window.namespaces),
            ("clusters", &window.clusters),
        ];
        let given: Vec<_> = selectors.into_iter().filter(|(_, patterns)| !patterns.is_empty()).collect();
        let is_all = |patterns: &[String]| patterns.iter().any(|pattern| pattern == "*");
        match given[..] {
            [] => {
                let fix = "add `applications: ['*']`, or other selectors";
                findings.push(
                    place("kind")
                        .finding(Code::InvalidWindow, format!("{name} selects nothing"), fix)
                        .at(crate::Severity::Warning),
                );
            }
            [(first, _), _, ..]
                if !window.and_operator && !given.iter().all(|(_, patterns)| is_all(patterns)) =>
            {
                let either: Vec<_> = given
                    .iter()
                    .map(|(field, patterns)| format!("{field} [{}]", patterns.join(", ")))
                    .collect();
                let reach = if given.iter().any(|(_, patterns)| is_all(patterns)) {
                    "every application of the project"
                } else {
                    "whatever any one of them selects"
                };
                let message = format!(
                    "the selectors of {name} are ORed ({}), so it covers {reach}",
                    either.join(" or ")
                );
                let fix = "keep one kind of selector, or add `andOperator: true` (Argo CD 3.0 and later)";
                findings.push(place(first).finding(Code::WideWindow, message, fix));
            }
            _ => {}
        }
        if let ["*", hour, ..] = window.schedule.split_whitespace().collect::<Vec<_>>()[..]
            && hour != "*"
        {
            let message = format!(
                "{name} starts anew each minute, so it lasts up to 59 minutes longer than {}",
                window.duration
            );
            findings.push(place("schedule").finding(Code::WideWindow, message, "write 0 for the minute"));
        }
    }
    findings
}
