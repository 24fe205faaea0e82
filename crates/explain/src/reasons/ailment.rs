//! What is said of a resource that is not healthy, and what mends it.

use rollcheck_argocd::Message;
use rollcheck_argocd::thresholds::{OVERDUE_SECONDS, PROVISION_SECONDS, WORK_SECONDS};
use rollcheck_core::dump::{Ailment, Finding, LiveObject, Patience, Seen, State, Trouble};
use rollcheck_core::history::Key;

use super::{at_destination, kubectl};

/// `object` has the trouble: the resource `key` itself, one of its pods, or a pod's claim.
pub fn ailing(seen: &Seen, words: &str, key: &Key, object: &LiveObject, trouble: &Trouble) -> Finding {
    let (own, container) = (&object.key, &trouble.container);
    let (at_once, provision) = (Patience::StuckAfter(0), Patience::StuckAfter(PROVISION_SECONDS));
    let is_unused = trouble.ailment == Ailment::UnboundClaim
        && trouble.message.is_empty()
        && !seen.resources(key).is_mounted(own);
    let (what, patience) = match trouble.ailment {
        Ailment::Paused => ("is paused until someone resumes it".to_owned(), Patience::ByDesign),
        Ailment::ImageNotPulled => {
            let patience = if Message::MayPass.is_in(&trouble.message) { provision } else { at_once };
            (format!("cannot pull the image of its container {container}"), patience)
        }
        Ailment::BadConfig => (format!("lacks what its container {container} is configured from"), provision),
        Ailment::PodsRefused => ("may not make its pods".to_owned(), at_once),
        Ailment::UnboundClaim if is_unused => {
            ("is bound to no volume, and no pod uses it".to_owned(), provision)
        }
        Ailment::UnboundClaim => ("is bound to no volume".to_owned(), provision),
        Ailment::OutOfMemory => (format!("runs out of memory in its container {container}"), provision),
        Ailment::Crashing => (format!("keeps crashing in its container {container}"), provision),
        Ailment::Unschedulable => ("fits on no node".to_owned(), provision),
        Ailment::VolumeNotMounted => ("cannot mount a volume".to_owned(), provision),
        Ailment::NoAddress => ("has no address".to_owned(), provision),
        Ailment::Failed => ("has failed".to_owned(), Patience::StuckAfter(OVERDUE_SECONDS)),
        Ailment::NotReady => ("is not ready".to_owned(), Patience::StuckAfter(WORK_SECONDS)),
        Ailment::NotStarted => ("has not started".to_owned(), Patience::StuckAfter(WORK_SECONDS)),
        Ailment::NoStatus => ("has no status".to_owned(), provision),
        Ailment::Unfinished => ("has not finished".to_owned(), Patience::UnknownAfter(WORK_SECONDS)),
    };
    let subject = if own.kind() == key.kind() { key.to_string() } else { format!("{own} of {key}") };
    let quoted = if trouble.message.is_empty() { ".".to_owned() } else { format!(": {}", trouble.message) };
    // Health that flaps does not start the wait anew.
    let since = seen.app.began.max(object.created);
    let finding =
        seen.says(State::Waiting, format!("{words}, and {subject} {what}{quoted}")).since(since, patience);
    if is_unused {
        let words = "A class with WaitForFirstConsumer binds it only for a pod. Put it in the same wave as its pod, or take \
            it out of git. Otherwise give it a class that the cluster has. For the classes:";
        return at_destination(seen, finding, words, &["get", "storageclass"]);
    }
    advise(seen, finding, key, own, trouble)
}

fn advise(seen: &Seen, finding: Finding, key: &Key, own: &Key, trouble: &Trouble) -> Finding {
    let container = &trouble.container;
    let describe = |finding, words: &str| kubectl(seen, finding, words, &["describe"], own, &[]);
    let logs = |finding, words: &str, rest: &[&str]| kubectl(seen, finding, words, &["logs"], own, rest);
    let patch = |finding, words: &str, patch: &str| {
        kubectl(seen, finding, words, &["patch"], own, &["--type=merge", "-p", patch])
    };
    // A Job's or a bare pod's template cannot be changed, and a custom resource's is not known to kubectl.
    let is_editable = key.group() == "apps";
    match (trouble.ailment, own.kind()) {
        (Ailment::Paused, "Job") => patch(finding, "Resume it:", r#"{"spec":{"suspend":false}}"#),
        (Ailment::Paused, _) => kubectl(seen, finding, "Resume it:", &["rollout", "resume"], own, &[]),
        (Ailment::ImageNotPulled, _) if is_editable => {
            let words = "Push that image, add a pull secret, or name another in git. To try one first:";
            kubectl(seen, finding, words, &["set", "image"], key, &[&format!("{container}=IMAGE")])
        }
        (Ailment::OutOfMemory, _) if is_editable => {
            let (words, which) =
                ("Raise its memory limit in git. To try one first:", format!("--containers={container}"));
            kubectl(seen, finding, words, &["set", "resources"], key, &[&which, "--limits=memory=SIZE"])
        }
        (Ailment::ImageNotPulled, _) => {
            describe(finding, "Push that image, add a pull secret, or name another in git. For the details:")
        }
        (Ailment::BadConfig | Ailment::VolumeNotMounted, _) => describe(
            finding,
            "Create what it names, in an earlier wave or phase than the pod. For the details:",
        ),
        (Ailment::PodsRefused, _) => {
            let (words, namespace) = (
                "Raise the quota, create the account or meet the policy that it names. For the quotas:",
                format!("--namespace={}", key.namespace()),
            );
            at_destination(seen, finding, words, &["describe", "resourcequota", &namespace])
        }
        (Ailment::UnboundClaim, _) => at_destination(
            seen,
            finding,
            "Give it a class that the cluster has, and get that class's provisioner running. For the classes:",
            &["get", "storageclass"],
        ),
        (Ailment::NoAddress, "Ingress") => patch(
            finding,
            "If it serves traffic, have its controller publish an address, as Traefik's `publishedService` does. If not, give it a \
            class from `kubectl get ingressclass`, here and in git:",
            r#"{"spec":{"ingressClassName":"CLASS"}}"#,
        ),
        (Ailment::NoAddress, _) => patch(
            finding,
            "Install a provider of load balancers. If it needs none, change its type, here and in git:",
            r#"{"spec":{"type":"ClusterIP"}}"#,
        ),
        (Ailment::Crashing | Ailment::OutOfMemory, _) => logs(
            finding,
            "Mend what its log shows, or revert the change:",
            &["--previous", &format!("--container={container}")],
        ),
        (Ailment::Failed, _) | (Ailment::NotReady, "Pod") => {
            logs(finding, "Mend what its log shows, or revert the change:", &["--all-containers"])
        }
        (Ailment::NoStatus, _) => describe(
            finding,
            "Get its controller running and reporting a status, which its CRD must allow. If it never reports one, give its kind \
            a health check in argocd-cm. For its events:",
        ),
        (Ailment::Unschedulable, _) => {
            describe(finding, "Lower its requests, loosen its placement, or add a node. For the details:")
        }
        (Ailment::NotReady | Ailment::NotStarted | Ailment::Unfinished, _) => {
            describe(finding, "See what it waits for:")
        }
    }
}
