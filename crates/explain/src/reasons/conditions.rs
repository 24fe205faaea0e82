//! What an application says of itself, and what makes its status unfit to go by.

use rollcheck_argocd::repository::without_query;
use rollcheck_argocd::thresholds::{OVERDUE_SECONDS, STALL_SECONDS};
use rollcheck_argocd::{Condition, ConditionType, Excuse, Message, Phase, SyncStatus};
use rollcheck_core::dump::{Cause, Finding, Patience, Seen, State};
use rollcheck_core::history::Key;

use super::comparison::why_not_compared;
use super::{AT_ONCE, refusal, soon};

/// What keeps Argo CD from syncing it at all, whether or not its turn has come.
pub fn error(seen: &Seen) -> Option<Finding> {
    skipped(seen)
        .or_else(|| invalid_spec(seen))
        .or_else(|| comparison_error(seen))
        .or_else(|| other_error(seen))
        .or_else(|| failed_hydration(seen))
}

/// Argo CD goes on with a sync only while the application has its `operation`.
pub fn abandoned(seen: &Seen) -> Option<Finding> {
    let is_open = matches!(seen.view.state.as_ref()?.phase, Phase::Running | Phase::Terminating);
    (is_open && seen.view.operation.is_none()).then(|| {
        let finding =
            seen.says(State::Unknown, "has a sync that never ended, and that Argo CD no longer works on.");
        seen.command(finding, "Sync it again:", "sync", &[])
    })
}

/// Why an application that looks done may not be.
pub fn doubt(seen: &Seen) -> Option<Finding> {
    let (app, name) = (seen.app, seen.name());
    if let Some(abandoned) = abandoned(seen) {
        return Some(abandoned);
    }
    if let Some(failure) = lasting_failure(seen) {
        return Some(failure);
    }
    let is_harmless = |kind: &ConditionType| {
        use ConditionType::*;
        // Auto-sync reports what it could not apply, even if that is excused.
        *kind == SyncError && seen.view.sync == SyncStatus::OutOfSync
            || matches!(kind, OrphanedResourceWarning | RepeatedResourceWarning | ExcludedResourceWarning)
    };
    if let Some(condition) =
        seen.view.conditions.iter().find(|stored| !is_harmless(&Condition::split(stored).0))
    {
        let finding = seen.says(State::Unknown, format!("is in sync, but Argo CD says {condition}"));
        return Some(seen.command(finding, "Look at it:", "get", &["--refresh"]));
    }
    if let Some(hydration) = &app.hydration {
        let since = hydration.started_at.unwrap_or(app.compared);
        return Some(seen.says(State::Moving, "is being hydrated.").since(since, AT_ONCE));
    }
    // The refresh has no time, but was asked for after the last comparison.
    let words = format!(
        "has been asked to refresh, and Argo CD has not answered, so {name} may have a change to come."
    );
    app.awaits_refresh.then(|| seen.says(State::Moving, words).since(app.compared, AT_ONCE))
}

/// A failed sync that has left its work undone, though it holds no step.
fn lasting_failure(seen: &Seen) -> Option<Finding> {
    let sync = seen.view.state.as_ref().filter(|sync| seen.view.operation.is_none() && sync.has_ended())?;
    if seen.out_of_sync().any(|(_, excuse)| excuse == Some(Excuse::MissingKind)) {
        let state = if seen.has_hung() { State::Stuck } else { State::Unknown };
        return Some(Finding { state, ..refusal::failed(seen, sync) });
    }
    // A commit that does not touch the application brings no sync, so the hook has not run again.
    // A PreSync hook that fails lets nothing be applied, so then the change has been reverted.
    let came_with_the_change = |key: &Key| {
        seen.app.hooks.get(key.name()).is_some_and(|phase| matches!(&**phase, "Sync" | "PostSync"))
    };
    let hook =
        sync.results.iter().find(|result| result.is_failed_hook() && came_with_the_change(&result.key))?;
    let words =
        format!("is in sync, but its hook {} failed in its last sync, and has not run since.", hook.key);
    Some(seen.command(
        seen.says(State::Unknown, words),
        "Mend what the hook's log shows, and then sync:",
        "sync",
        &[],
    ))
}

fn skipped(seen: &Seen) -> Option<Finding> {
    let (name, namespace) = (seen.name(), seen.app.id.namespace_flag());
    seen.view.skips_reconcile.then(|| {
        seen.says(State::Stuck, "has the annotation skip-reconcile, so Argo CD leaves it alone.").run(
            "Take that off:",
            &["kubectl", "annotate", "application", name, &namespace, "argocd.argoproj.io/skip-reconcile-"],
        )
    })
}

fn invalid_spec(seen: &Seen) -> Option<Finding> {
    let (view, project) = (seen.view, &*seen.view.project);
    let message = view.condition(&ConditionType::InvalidSpecError)?;
    let says = |wanted: Message| wanted.is_in(message);
    if says(Message::UnknownProject) && seen.context.project(seen.app).is_some() {
        return Some(soon(seen, &format!("is about to learn of its project {project}, which did not exist")));
    }
    // A project that is applied along with the application can come a moment after it.
    let may_yet_come = says(Message::UnknownProject) && seen.idle() < STALL_SECONDS;
    let state = if may_yet_come { State::Unknown } else { State::Stuck };
    let finding = seen.says(state, format!("is refused by Argo CD: {message}"));
    let (cluster, repository) =
        (view.clusters.first(), view.sources.iter().find(|source| message.contains(&source.repo)));
    let finding = if let Some((cluster, source)) =
        cluster.zip(view.sources.first()).filter(|_| says(Message::UnknownProject))
    {
        let (destination, source) =
            (format!("{},{}", pattern(cluster), view.namespace), &pattern(&source.repo));
        let words = "Name a project that exists, or create this one:";
        finding.run(words, &["argocd", "proj", "create", project, "--dest", &destination, "--src", source])
    } else if let Some(source) =
        repository.or(view.sources.first()).filter(|_| says(Message::RepositoryNotPermitted))
    {
        finding.run(
            "If it may deploy from there:",
            &["argocd", "proj", "add-source", project, &pattern(&source.repo)],
        )
    } else if says(Message::UnknownCluster) {
        finding.run(
            "Mend its destination, or add that cluster by its context:",
            &["argocd", "cluster", "add", "CONTEXT"],
        )
    } else if let Some(cluster) = cluster.filter(|_| says(Message::DestinationNotPermitted)) {
        let by_name = Vec::from_iter((!cluster.contains("://")).then_some("--name"));
        let command = ["argocd", "proj", "add-destination", project, &pattern(cluster), &view.namespace];
        finding.run("If it may deploy there:", &[&command[..], &by_name].concat())
    } else {
        return Some(finding.advise(format!("Mend the application's template, or the project {project}.")));
    };
    Some(finding.then(&["argocd", "app", "get", &seen.address(), "--refresh"]))
}

/// What a project must list to admit a URL, without the query, which may hold a token.
fn pattern(url: &str) -> String {
    if without_query(url) == url { url.to_owned() } else { format!("{}*", without_query(url)) }
}

fn comparison_error(seen: &Seen) -> Option<Finding> {
    let view = seen.view;
    let is_of_an_earlier_spec = !view.is_specified_as(&view.compared) && !view.compared.commits.is_empty();
    let message = view.condition(&ConditionType::ComparisonError)?;
    let (what, words) = why_not_compared(message);
    let finding = seen.says(State::Stuck, format!("{what}: {message}")).cause(Cause::SourceError);
    let finding = seen.command(finding, &format!("{words}, and then refresh:"), "get", &["--hard-refresh"]);
    // The next comparison may do away with the error, so it takes time to show that this is for good.
    let since = if is_of_an_earlier_spec { seen.app.compared } else { seen.app.complained };
    let may_pass = is_of_an_earlier_spec || view.is_compared() || Message::MayPass.is_in(message);
    let has_lasted = since.as_second() > 0 && seen.context.seconds_since(since) >= OVERDUE_SECONDS;
    let state = if !may_pass || has_lasted && !is_of_an_earlier_spec { State::Stuck } else { State::Unknown };
    Some(Finding { state, ..finding }.since(since, Patience::ByDesign))
}

/// The errors of a sync and of a deletion are explained with those.
fn other_error(seen: &Seen) -> Option<Finding> {
    let (view, project) = (seen.view, &*seen.view.project);
    let is_other = |stored: &&String| {
        let kind = Condition::split(stored).0;
        kind.is_error() && !matches!(kind, ConditionType::SyncError | ConditionType::DeletionError)
    };
    let Some(error) = view.conditions.iter().find(is_other) else {
        let finding =
            || seen.says(State::Unknown, "could not be compared with its source, and does not say why.");
        return (view.sync == SyncStatus::Unknown)
            .then(|| seen.command(finding(), "Try again:", "get", &["--hard-refresh"]));
    };
    let finding = seen.says(State::Stuck, format!("has the condition {error}"));
    Some(match Message::NamespaceNotPermitted.is_in(error) {
        true => finding.run(
            "If applications of that namespace may use the project:",
            &["argocd", "proj", "add-source-namespace", project, &seen.app.id.namespace],
        ),
        false => seen.command(finding, "Mend what it names, and then refresh:", "get", &["--refresh"]),
    })
}

fn failed_hydration(seen: &Seen) -> Option<Finding> {
    let hydration = seen.app.hydration.as_ref().filter(|hydration| hydration.phase == "Failed")?;
    let finding = seen.says(State::Stuck, format!("has failed to hydrate: {}", hydration.message));
    Some(seen.command(
        finding,
        "Mend the dry source or the login to push with, and then refresh:",
        "get",
        &["--refresh"],
    ))
}
