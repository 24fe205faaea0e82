//! Which resource keeps an application from being healthy, and why.

use std::collections::BTreeSet;

use rollcheck_argocd::Health;
use rollcheck_argocd::thresholds::{HANG_SECONDS, OVERDUE_SECONDS, PROVISION_SECONDS, WORK_SECONDS};
use rollcheck_core::dump::{
    Ailment, App, Cause, Context, Finding, LiveObject, Patience, Seen, State, Trouble,
};
use rollcheck_core::history::Key;
use rollcheck_core::spelling::listed;

use super::ailment::ailing;
use super::{resource_type, soon};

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

/// A wait for a person or a window is good news, and must not hide an application that is not healthy meanwhile.
pub fn behind_a_wait(findings: &[Finding], apps: &[&App], context: &Context) -> Vec<Finding> {
    let is_by_design = |finding: &Finding| {
        finding.state >= State::Waiting && finding.wait.is_none_or(|wait| wait.patience == Patience::ByDesign)
    };
    if !findings.iter().all(is_by_design) {
        return Vec::new();
    }
    // A parent is Progressing for as long as a child waits, and each child answers for itself.
    let is_parent = |app: &App| !app.children.is_empty() || app.sets().next().is_some();
    let ailing = apps.iter().filter(|app| {
        app.view.health == Health::Degraded || app.view.health == Health::Progressing && !is_parent(app)
    });
    // The sync that waits may be what mends it, so it is never stuck.
    let unsure = |app: &&App| {
        let finding = unhealthy(&Seen::new(app, None, context));
        let usual = match finding.wait.map(|wait| wait.patience) {
            Some(Patience::StuckAfter(usual) | Patience::UnknownAfter(usual))
                if app.view.health == Health::Progressing =>
            {
                usual
            }
            _ => OVERDUE_SECONDS,
        };
        let since = finding.wait.map(|wait| wait.since).unwrap_or_default();
        finding.since(since, Patience::UnknownAfter(usual))
    };
    ailing.map(unsure).collect()
}

/// For a sync that waits for one resource or hook. `words` say so.
pub fn awaited(seen: &Seen, key: &Key, words: &str) -> Finding {
    let unexplained = || match seen.view.health {
        // A hook has no part in its application's health.
        Health::Suspended if !seen.app.is_hook(key) => {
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
    let counted = suspects
        .iter()
        .filter(|key| !seen.marks(key).is_some_and(|marks| marks.ignores_health) || suspects.len() == 1);
    let troubles = counted.filter_map(|key| Some((*key, seen.resources(key).trouble_of(key)?)));
    // What is paused makes an application Suspended, so any other health has another cause.
    let may_be_paused = seen.view.health == Health::Suspended || suspects.len() == 1;
    let troubles = troubles.filter(|(_, (_, trouble))| trouble.ailment != Ailment::Paused || may_be_paused);
    if let Some((key, (object, trouble))) = troubles.min_by_key(|(_, (_, trouble))| trouble.ailment) {
        let finding = ailing(seen, words, key, object, &trouble);
        return if trouble.ailment == Ailment::Unfinished {
            fetch(finding, vec![key.clone()])
        } else {
            finding
        };
    }
    let lacking = Vec::from_iter(
        suspects.iter().filter(|key| seen.resources(key).get(key).is_none()).map(|key| (*key).clone()),
    );
    if !lacking.is_empty() {
        return fetch(unexplained(), lacking);
    }
    // Many custom resources have no status and no health check, so one is blamed only if nothing else can be.
    let is_custom = |object: &&LiveObject| !rollcheck_argocd::is_kubernetes_group(object.key.group());
    let custom =
        Vec::from_iter(suspects.iter().filter_map(|key| seen.resources(key).get(key)).filter(is_custom));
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
