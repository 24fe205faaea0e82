//! Why a sync has failed, and what mends that.

use rollcheck_argocd::{CRD, Message};
use rollcheck_core::dump::{Cause, Finding, Seen, State};
use rollcheck_core::history::{Key, OperationState};

use super::{at_destination, difference, kubectl};

pub const REVIVE_THE_WEBHOOK: &str = "Get that webhook's service running, or remove its configuration";

/// Whether another attempt with the same manifests can only fail in the same way.
pub fn is_lasting(sync: &OperationState) -> bool {
    let lasting = [Message::AnnotationTooLong, Message::BadLastApplied, Message::UnmergeableList];
    let mut failures = sync.results.iter().filter(|result| result.has_failed());
    failures.any(|result| {
        is_immutable(&result.message) || lasting.iter().any(|message| message.is_in(&result.message))
    })
}

pub fn failed(seen: &Seen, sync: &OperationState) -> Finding {
    let address = seen.address();
    let again = |finding: Finding| finding.then(&["argocd", "app", "sync", &address]);
    let mend = |finding: Finding, words: &str| {
        seen.command(finding, &format!("{words}, and then sync:"), "sync", &[])
    };
    let Some(failure) = sync.results.iter().find(|result| result.has_failed()) else {
        let finding = seen.says(State::Stuck, format!("has failed to sync: {}", sync.message));
        return match Message::SharedResource.is_in(&sync.message) {
            true => mend(finding, difference::DECLARE_IT_ONCE),
            false => mend(finding, "Mend the cause"),
        };
    };
    let (key, message) = (&failure.key, &failure.message);
    if failure.is_failed_hook() && seen.app.is_hook(key) {
        let finding =
            seen.says(State::Stuck, format!("has a failed hook, {key}: {message}")).cause(Cause::FailedHook);
        return mend(finding, "Mend what the hook's log shows");
    }
    let says = |wanted: Message| wanted.is_in(message);
    let finding = seen.says(State::Stuck, format!("has failed to sync {key}: {message}"));
    let project = &seen.view.project;
    match () {
        _ if says(Message::AnnotationTooLong) => {
            let words = "It is too big for the copy that kubectl keeps in an annotation. Give it or its application the \
                sync option ServerSideApply=true in git. To sync in that way once:";
            seen.command(finding, words, "sync", &["--server-side"])
        }
        _ if says(Message::BadLastApplied) => {
            let words = "The live object's copy of its last manifest is not JSON. Take that annotation off, also in git if it is there:";
            again(kubectl(
                seen,
                finding,
                words,
                &["annotate"],
                key,
                &["kubectl.kubernetes.io/last-applied-configuration-"],
            ))
        }
        _ if says(Message::UnmergeableList) => {
            let words = "Take the repeated item, such as a variable or a port, out of its list in git. Then replace it once:";
            let only = format!("--resource={}:{}:{}", key.group(), key.kind(), key.name());
            again(seen.command(finding, words, "sync", &["--replace", &only]))
        }
        _ if says(Message::NotPermitted) => {
            mend(finding, &format!("Let the project {project} admit that kind or namespace"))
        }
        _ if says(Message::WebhookUnreachable) => mend(finding, REVIVE_THE_WEBHOOK),
        _ if says(Message::Denied) => {
            mend(finding, "Make the manifest meet that policy, or have it exempted")
        }
        _ if says(Message::OverQuota) => mend(finding, "Raise that quota, or ask for less in git"),
        _ if says(Message::NamespaceTerminating) => {
            mend(finding, "Let the namespace's deletion end, and make it again")
        }
        _ if says(Message::NoSuchNamespace) => {
            let words = "Give the application the sync option CreateNamespace=true, or create the namespace:";
            again(at_destination(seen, finding, words, &["create", "namespace", key.namespace()]))
        }
        _ if says(Message::NoSuchKind) || says(Message::KindNotFound) => mend(
            finding,
            &format!(
                "Install the CRD of {}.{}, or use a version that the cluster serves",
                key.kind(),
                key.group()
            ),
        ),
        _ if says(Message::Forbidden) => {
            mend(finding, "Grant that right to Argo CD's account on the cluster")
        }
        _ if is_immutable(message) && holds_data(key) => mend(
            finding,
            "That field cannot change, and making it anew would destroy data. Revert the change, or use a new name",
        ),
        _ if is_immutable(message) => {
            // A StatefulSet's pods are adopted by the new one.
            let rest = Vec::from_iter((key.kind() == "StatefulSet").then_some("--cascade=orphan"));
            let cost = if key.kind() == "Service" { "lose its address" } else { "be down meanwhile" };
            let words =
                format!("That field cannot change. Revert the change or, if it may {cost}, make it anew:");
            again(kubectl(seen, finding, &words, &["delete"], key, &rest))
        }
        _ => mend(finding, "Mend the manifest or the cause"),
    }
}

/// A policy or a name may have the same words, and then an object that is deleted cannot be made anew.
fn is_immutable(message: &str) -> bool {
    let others = [Message::Denied, Message::WebhookUnreachable, Message::OverQuota, Message::Forbidden];
    Message::RefusedChange.is_in(message) && !others.iter().any(|other| other.is_in(message))
}

fn holds_data(key: &Key) -> bool {
    matches!(key.kind(), "PersistentVolumeClaim" | "PersistentVolume" | "Namespace" | "Secret" | CRD)
        || !rollcheck_argocd::is_kubernetes_group(key.group())
}
