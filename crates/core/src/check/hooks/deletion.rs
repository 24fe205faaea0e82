//! Whether an application that was deleted ran its PostDelete hooks, and ran them last.

use crate::check::findings::Findings;
use crate::check::violation::{Promise, SYNC_WAVES, seconds};
use crate::history::{Basis, Key, Manifest, Rule, Verb};
use crate::trace::{ApplicationHistory, Author, End, Life, Moment, Trace, Write};

pub const RUNS_LAST: Promise = Promise {
    id: "runs-post-delete-hooks",
    rule: Rule::Hooks,
    basis: Basis::Documented,
    source: SYNC_WAVES,
    should: "When an application is deleted, its PostDelete hooks run once its resources have gone.",
};

pub fn check(trace: &Trace, app: &ApplicationHistory, hooks: &[(&Key, &Life)], findings: &mut Findings) {
    let Some(life) = trace.objects.life(&trace.key_of(app)).filter(|life| life.now.is_none()) else { return };
    let Some((deletion, gone)) = life.writes.last().zip(life.gone.last()) else { return };
    // Sources that no longer render, as when their directory is removed, do not take back what was deployed.
    let synced = app
        .last_ended()
        .filter(|operation| operation.end == Some(End::Succeeded))
        .and_then(|operation| operation.sync_results.last());
    let Some(synced) = synced.and_then(|result| result.output.as_deref()) else { return };
    let current =
        trace.repository.output(&app.view, trace.commit_at(deletion.made_by)).filter(|output| !output.failed);
    let is_kept = |hook: &&Manifest| {
        current.is_none_or(|output| {
            output.manifests().any(|manifest| manifest.name == hook.name && is_post_delete(manifest))
        })
    };
    let mut due =
        Vec::from_iter(synced.manifests().filter(|manifest| is_post_delete(manifest)).filter(is_kept));
    due.sort_by_key(|hook| &hook.name);
    let name = trace.name_of(app);
    for hook in due.into_iter().filter(|_| !may_be_forced(trace, app, deletion.at)) {
        let key = Key::new(
            if hook.kind == "Job" { "batch" } else { "" },
            &hook.kind,
            &app.view.namespace,
            &hook.name,
        );
        let writes = hooks.iter().filter(|(key, _)| hook.makes(key)).flat_map(|(_, life)| &life.writes);
        let run = writes
            .filter(|write| !write.deletes && (deletion.rv..*gone).contains(&write.rv))
            .min_by_key(|write| write.rv);
        let fault = match run {
            Some(run) => outliving(trace, app, run, *gone).map(|(other, write)| {
                (
                    format!(
                        "{name} ran its PostDelete hook {key} at {}, before {other} had gone",
                        seconds(run.at.t)
                    ),
                    write.at.max(run.at),
                )
            }),
            None if key.is_always_watched(&trace.header.id) && hook.makes(&key) => Some((
                format!(
                    "{name} was deleted at {}, and went without running its PostDelete hook {key}",
                    seconds(deletion.at.t)
                ),
                app.seen,
            )),
            None => continue,
        };
        findings.judge(
            Rule::Hooks,
            fault.map(|(message, at)| RUNS_LAST.broken(Some(name), message, &[deletion.at, at])),
        );
    }
}

fn is_post_delete(manifest: &Manifest) -> bool {
    let mut events = manifest.marks.hook.iter().flat_map(|hook| hook.split(','));
    events.any(|event| matches!(event.trim(), "PostDelete" | "post-delete"))
}

/// A resource that the deletion took along only after the hook had been created, and the write that began that.
fn outliving<'a>(
    trace: &'a Trace,
    app: &'a ApplicationHistory,
    hook: &Write,
    until: u64,
) -> Option<(&'a Key, &'a Write)> {
    app.keys.iter().find_map(|key| {
        let life = trace.objects.life(key)?;
        let gone = life.gone.iter().find(|gone| (hook.rv..until).contains(gone))?;
        let write = life.writes.iter().rfind(|write| write.rv <= *gone)?;
        (write.marks.hook.is_none() && write.author == Author::Other).then_some((key, write))
    })
}

/// Whether the scenario may have cut a deletion short, by editing the application's finalizers or by taking away
/// its cluster or its project.
fn may_be_forced(trace: &Trace, app: &ApplicationHistory, began: Moment) -> bool {
    let round = trace.round_before(began);
    let key = trace.key_of(app);
    let is_patched = trace
        .objects
        .edits
        .iter()
        .any(|(at, edited, verb)| *edited == key && *verb != Verb::Delete && *at > round);
    let is_gone = |(_, edited, verb): &(Moment, Key, Verb)| {
        *verb == Verb::Delete && (edited.kind() == "Secret" || edited.kind() == "Namespace")
    };
    let project = trace.argocd_key("AppProject", &app.view.project);
    is_patched
        || trace.objects.edits.iter().any(is_gone)
        || trace.objects.life(&project).is_some_and(|life| !life.gone.is_empty())
}
