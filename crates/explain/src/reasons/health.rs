//! Which resource keeps an application from being healthy, and why.

use std::collections::BTreeSet;

use rollcheck_argocd::Health;
use rollcheck_argocd::thresholds::{HANG_SECONDS, OVERDUE_SECONDS, PROVISION_SECONDS, WORK_SECONDS};
use rollcheck_core::dump::{Ailment, Cause, Finding, LiveObject, Patience, Seen, State, Trouble};
use rollcheck_core::history::Key;
use rollcheck_core::spelling::listed;

use super::{kubectl, resource_type, soon};

/// For an application that is in sync, and not Healthy.
pub fn unhealthy(seen: &Seen) -> Finding {
    let (app, health) = (seen.app, &seen.view.health);
    let (cause, usual) = match health {
        Health::Progressing | Health::Suspended => (Cause::Unready, WORK_SECONDS),
        Health::Degraded => (Cause::Degraded, OVERDUE_SECONDS),
        _ if seen.idle() < HANG_SECONDS => return soon(seen, "is about to have its health assessed"),
        _ => (Cause::Unready, 0),
    };
    let named = Vec::from_iter(app.unhealthy.iter().map(|(key, _)| key));
    let all = seen.view.resources.iter().map(|resource| &resource.key).filter(|key| may_be_unhealthy(key));
    let suspects = if named.is_empty() { all.collect() } else { named };
    let which = match app.unhealthy.first() {
        Some((key, why)) => {
            format!(", as {key} is{}", if why.is_empty() { ".".to_owned() } else { format!(": {why}") })
        }
        None if suspects.is_empty() => ".".to_owned(),
        None => format!(
            ". The cause is among {}.",
            listed(Vec::from_iter(suspects.iter().map(ToString::to_string)))
        ),
    };
    let unexplained = || match health {
        Health::Suspended => seen.waits_by_design(format!("is Suspended until someone resumes it{which}")),
        _ => waits(seen, &suspects, format!("is {health}{which}"), usual),
    };
    explain(seen, &format!("is {health}"), &suspects, unexplained).cause(cause)
}

/// For a sync that waits for one resource or hook. `words` say so.
pub fn awaited(seen: &Seen, key: &Key, words: &str) -> Finding {
    let unexplained = || match seen.view.health {
        Health::Suspended => {
            seen.waits_by_design(format!("{words}, and is Suspended until someone resumes it."))
        }
        _ => waits(seen, &[key], format!("{words}."), WORK_SECONDS),
    };
    explain(seen, words, &[key], unexplained)
}

/// Argo CD has a health check for these of Kubernetes' own kinds, and may have one for any custom resource.
fn may_be_unhealthy(key: &Key) -> bool {
    key.is_provided()
        || matches!(key.group(), "apps" | "autoscaling" | "batch" | "policy" | "apiregistration.k8s.io")
        || key.kind() == "Pod"
        || !rollcheck_argocd::is_kubernetes_group(key.group())
}

fn waits(seen: &Seen, suspects: &[&Key], words: String, usual: u64) -> Finding {
    // These have no deadline, after which they would turn Degraded. Most Services need no address.
    let is_endless = |key: &&Key| key.is_provided() && (key.kind() != "Service" || suspects.len() == 1);
    let usual = if suspects.iter().any(is_endless) { usual.min(PROVISION_SECONDS) } else { usual };
    seen.says(State::Waiting, words).since(seen.app.last_activity, Patience::UnknownAfter(usual))
}

fn explain(seen: &Seen, words: &str, suspects: &[&Key], unexplained: impl FnOnce() -> Finding) -> Finding {
    let resources = &seen.context.dump.resources;
    let counted = suspects
        .iter()
        .filter(|key| !seen.marks(key).is_some_and(|marks| marks.ignores_health) || suspects.len() == 1);
    let troubles = counted.filter_map(|key| Some((*key, resources.trouble_of(key)?)));
    if let Some((key, (object, trouble))) = troubles.min_by_key(|(_, (_, trouble))| trouble.ailment) {
        let finding = ailing(seen, words, key, object, &trouble);
        return if trouble.ailment == Ailment::Unfinished {
            fetch(finding, vec![key.clone()])
        } else {
            finding
        };
    }
    let lacking =
        Vec::from_iter(suspects.iter().filter(|key| resources.get(key).is_none()).map(|key| (*key).clone()));
    if !lacking.is_empty() {
        return fetch(unexplained(), lacking);
    }
    // Many custom resources have no status and no health check, so one is blamed only if nothing else can be.
    let is_custom = |object: &&LiveObject| !rollcheck_argocd::is_kubernetes_group(object.key.group());
    let custom = Vec::from_iter(suspects.iter().filter_map(|key| resources.get(key)).filter(is_custom));
    match custom.first().filter(|first| {
        custom.iter().all(|object| !object.has_status && object.key.kind() == first.key.kind())
    }) {
        Some(object) if seen.view.health == Health::Progressing => {
            let trouble =
                Trouble { ailment: Ailment::NoStatus, container: String::new(), message: String::new() };
            ailing(seen, words, &object.key, object, &trouble)
        }
        _ => seen.command(unexplained(), "Look at its resources:", "get", &["--output=tree=detailed"]),
    }
}

/// Advises the one command that gets these resources, with their pods, claims and events.
pub fn fetch(finding: Finding, lacks: Vec<Key>) -> Finding {
    let mut kinds = BTreeSet::from_iter(lacks.iter().map(resource_type));
    kinds.extend(["pod", "persistentvolumeclaim", "event"].map(str::to_owned));
    let namespaces =
        BTreeSet::from_iter(lacks.iter().map(Key::namespace).filter(|namespace| !namespace.is_empty()));
    let place = match Vec::from_iter(namespaces)[..] {
        [namespace] => format!("--namespace={namespace}"),
        _ => "--all-namespaces".to_owned(),
    };
    let words = "To learn more, run this on the cluster that it deploys to, and add the output to the dump:";
    Finding { lacks: lacks.clone(), ..finding.fetch(words, &[&Vec::from_iter(kinds).join(","), &place]) }
}

/// `object` has the trouble: the resource `key` itself, one of its pods, or a pod's claim.
fn ailing(seen: &Seen, words: &str, key: &Key, object: &LiveObject, trouble: &Trouble) -> Finding {
    let (own, container) = (&object.key, &trouble.container);
    let (at_once, provision) = (Patience::StuckAfter(0), Patience::StuckAfter(PROVISION_SECONDS));
    let is_unused = trouble.ailment == Ailment::UnboundClaim
        && trouble.message.is_empty()
        && !seen.context.dump.resources.is_mounted(own);
    let (what, patience) = match trouble.ailment {
        Ailment::Paused => ("is paused until someone resumes it".to_owned(), Patience::ByDesign),
        Ailment::ImageNotPulled => (format!("cannot pull the image of its container {container}"), at_once),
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
        return finding.run(words, &["kubectl", "get", "storageclass"]);
    }
    advise(finding, key, own, trouble)
}

fn advise(finding: Finding, key: &Key, own: &Key, trouble: &Trouble) -> Finding {
    let container = &trouble.container;
    let describe = |finding, words: &str| kubectl(finding, words, &["describe"], own, &[]);
    let logs = |finding, words: &str, rest: &[&str]| kubectl(finding, words, &["logs"], own, rest);
    let patch = |finding, words: &str, patch: &str| {
        kubectl(finding, words, &["patch"], own, &["--type=merge", "-p", patch])
    };
    // A Job's or a bare pod's template cannot be changed, and a custom resource's is not known to kubectl.
    let is_editable = key.group() == "apps";
    match (trouble.ailment, own.kind()) {
        (Ailment::Paused, "Job") => patch(finding, "Resume it:", r#"{"spec":{"suspend":false}}"#),
        (Ailment::Paused, _) => kubectl(finding, "Resume it:", &["rollout", "resume"], own, &[]),
        (Ailment::ImageNotPulled, _) if is_editable => {
            let words = "Push that image, add a pull secret, or name another in git. To try one first:";
            kubectl(finding, words, &["set", "image"], key, &[&format!("{container}=IMAGE")])
        }
        (Ailment::OutOfMemory, _) if is_editable => {
            let (words, which) = ("Raise its memory limit in git. To try one first:", format!("--containers={container}"));
            kubectl(finding, words, &["set", "resources"], key, &[&which, "--limits=memory=SIZE"])
        }
        (Ailment::ImageNotPulled, _) => describe(finding, "Push that image, add a pull secret, or name another in git. For the details:"),
        (Ailment::BadConfig | Ailment::VolumeNotMounted, _) => {
            describe(finding, "Create what it names, in an earlier wave or phase than the pod. For the details:")
        }
        (Ailment::PodsRefused, _) => {
            let (words, namespace) = ("Raise the quota, create the account or meet the policy that it names. For the quotas:", format!("--namespace={}", key.namespace()));
            finding.run(words, &["kubectl", "describe", "resourcequota", &namespace])
        }
        (Ailment::UnboundClaim, _) => finding.run(
            "Give it a class that the cluster has, and get that class's provisioner running. For the classes:",
            &["kubectl", "get", "storageclass"],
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
        (Ailment::Crashing | Ailment::OutOfMemory, _) => {
            logs(finding, "Mend what its log shows, or revert the change:", &["--previous", &format!("--container={container}")])
        }
        (Ailment::Failed, _) | (Ailment::NotReady, "Pod") => logs(finding, "Mend what its log shows, or revert the change:", &["--all-containers"]),
        (Ailment::NoStatus, _) => describe(
            finding,
            "Get its controller running and reporting a status, which its CRD must allow. If it never reports one, give its kind \
            a health check in argocd-cm. For its events:",
        ),
        (Ailment::Unschedulable, _) => describe(finding, "Lower its requests, loosen its placement, or add a node. For the details:"),
        (Ailment::NotReady | Ailment::NotStarted | Ailment::Unfinished, _) => describe(finding, "See what it waits for:"),
    }
}
