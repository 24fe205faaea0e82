//! What a set's error means. It tells of the controller's last try, so its cause may be gone by now.

use jiff::Timestamp;
use rollcheck_argocd::thresholds::{OVERDUE_SECONDS, SET_RETRY_SECONDS};
use rollcheck_argocd::{ConditionType, Message};
use rollcheck_core::dump::{Context, Finding, Patience, Seen, Set, State, Symptom};

use super::comparison::why_not_compared;
use super::refusal::REVIVE_THE_WEBHOOK;
use super::{AT_ONCE, ask_faults};

/// What keeps a generator from a repository as a whole.
const OF_ACCESS: [Message; 5] = [
    Message::MayPass,
    Message::RepositoryNotFound,
    Message::LoginRefused,
    Message::UnknownHostKey,
    Message::UntrustedCertificate,
];

pub fn finding(set: &Set, error: &str, all: &[Seen], context: &Context) -> Finding {
    let due =
        all.iter().find(|seen| seen.entry.is_some() && !seen.is_done() && seen.view.operation.is_none());
    if let Some(fault) = due.and_then(|seen| ask_faults(seen, Symptom::SetError(error))) {
        return fault;
    }
    let message = format!("The set has an error: {error}");
    if Message::WriteConflict.is_in(error) {
        return Finding::new(State::Moving, message).since(set.last_activity, AT_ONCE);
    }
    let is_of_access =
        !set.suspect_repositories.is_empty() && OF_ACCESS.iter().any(|cause| cause.is_in(error));
    let mend = match () {
        _ if is_of_access => why_not_compared(error).1,
        _ if Message::WebhookUnreachable.is_in(error) => REVIVE_THE_WEBHOOK,
        _ if Message::MayPass.is_in(error) => "Mend the server that it names, or the way to it",
        _ => "Mend what it names in the set's generators or template",
    };
    let reader = all.iter().find(|seen| is_of_access && has_read_since(seen, set));
    let hope = reader
        .map(|seen| (format!("{} has been compared with that repository since", seen.name()), set.complained))
        .or_else(|| project_made(set, error, context))
        .or_else(|| Message::MayPass.is_in(error).then(|| ("That may pass".to_owned(), set.complained)));
    let is_untried = |(_, since): &(String, Timestamp)| {
        context.seconds_since(*since) < SET_RETRY_SECONDS + OVERDUE_SECONDS
    };
    let finding = match hope.filter(is_untried) {
        Some((hope, _)) => {
            let message =
                format!("{}. {hope}, and the set tries again by itself.", message.trim_end_matches('.'));
            refresh(
                set,
                Finding::new(State::Unknown, message),
                &format!("{mend}, if the error outlasts a refresh:"),
            )
        }
        None => Finding::new(State::Stuck, message).advise(format!("{mend}.")),
    };
    finding.since(set.complained, Patience::ByDesign)
}

pub fn lost_refresh(set: &Set, cause: &str) -> Finding {
    let message =
        format!("The set could not answer a refresh, which hides any other error that it has: {cause}");
    refresh(set, Finding::new(State::Unknown, message), "Refresh it, and look again:")
}

fn has_read_since(seen: &Seen, set: &Set) -> bool {
    seen.app.compared >= set.complained
        && seen.view.is_compared()
        && seen.view.condition(&ConditionType::ComparisonError).is_none()
        && seen.app.branches.iter().any(|branch| set.suspect_repositories.contains(&branch.repository))
}

/// A set does not watch projects, so it learns of a new one only at its next try.
fn project_made(set: &Set, error: &str, context: &Context) -> Option<(String, Timestamp)> {
    let (_, after) = error.rsplit_once(" project ").filter(|_| Message::SetLacksProject.is_in(error))?;
    let name = after.split([' ', ':']).next()?;
    let project = context.project_named(name)?;
    let since = project.metadata.creation_timestamp.unwrap_or_default().max(set.complained);
    Some(("That project exists by now".to_owned(), since))
}

fn refresh(set: &Set, finding: Finding, words: &str) -> Finding {
    let (namespace, annotation) =
        (set.id.namespace_flag(), format!("{}=true", rollcheck_argocd::SET_REFRESH));
    finding.run(
        words,
        &["kubectl", "annotate", "applicationset", &set.id.name, &namespace, "--overwrite", &annotation],
    )
}
