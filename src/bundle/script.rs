//! The steps as a shell script that needs only kubectl and git.

use indexmap::IndexSet;
use rollcheck_cluster::backend::Backend;
use rollcheck_core::history::{AT_REMOTE, History, Key};
use rollcheck_core::trace::Trace;

use super::plain::{REMOTE, REPOSITORY, Step, command, qualified};

const HEAD: &str = "#!/usr/bin/env bash
# Plays the scenario on a cluster with Argo CD and progressive syncs. It leaves what it made in place, to be looked at.
# Usage: CONTEXT=NAME REPO=URL [PUSH=URL] [REMOTE=URL] ./reproduce
# PUSH is the repository's address from here, if Argo CD knows it by another.
# It changes nothing unless the repository is empty, and none of the scenario's objects exists.
set -euo pipefail";

pub fn text(history: &History, steps: &[Step]) -> String {
    let (header, trace) = (&history.header, Trace::of(history));
    let in_steps = trace
        .rollouts()
        .into_values()
        .flat_map(|rollout| rollout.plan.steps)
        .flat_map(|step| step.applications);
    let names = IndexSet::<_>::from_iter(in_steps.chain(trace.applications.keys().cloned()));
    let values = [
        ("namespace", &*header.id),
        ("argocd", &header.namespace),
        ("placeholder", REPOSITORY),
        ("remote_placeholder", REMOTE),
    ];
    let mut lines = vec![HEAD.to_owned()];
    lines.extend(values.map(|(name, value)| format!("declare -r {name}={}", command([value]))));
    lines.push(format!(
        "declare -ra applications=({})",
        command(names.iter().map(|name| qualified(&trace, name)))
    ));
    let homes =
        if header.options.has_other_namespaces() { "--all-namespaces" } else { "--namespace=$argocd" };
    lines.push(format!("declare -r homes=\"{homes}\" hydrates={}", header.options.hydrates()));
    lines.push(format!(
        "declare -r provides={}",
        header.backend == Backend::Local.to_string()
            && trace.objects.lives().any(|(key, _)| key.is_provided())
    ));
    lines.push(include_str!("prelude.sh").to_owned());
    lines.extend(IndexSet::<_>::from_iter(steps.iter().flat_map(|step| step.guards.iter().cloned())));
    let objects = objects(&trace, steps).into_iter();
    let objects = objects.map(|key| command([key.group(), key.kind(), key.namespace(), key.name()]));
    lines.push(Vec::from_iter(["require_absent".to_owned()].into_iter().chain(objects)).join(" \\\n    "));
    for (number, step) in (1..).zip(steps) {
        lines.push(command(["echo", &format!("== {number}. {}", step.words.replace(char::is_control, " "))]));
        lines.extend(step.commands.iter().cloned());
    }
    // Every scenario ends with an implied `settle`.
    lines.join("\n") + "\necho '== In the end'\nrest; refresh; rest; show\n"
}

/// What the steps write to, and what Argo CD made of them in the run. The second cluster is out of the script's reach.
fn objects(trace: &Trace, steps: &[Step]) -> Vec<Key> {
    let id = &trace.header.id;
    let applications = trace.applications.values().map(|app| trace.key_of(app));
    let seen = trace.objects.lives().map(|(key, _)| key.clone());
    let written = steps.iter().flat_map(|step| step.objects.iter().cloned());
    // The scenario's namespace is the first object that it writes, and stands for all that is in it.
    let all =
        IndexSet::<_>::from_iter(written.chain(applications).chain(seen.filter(|key| key.namespace() != id)));
    // kubectl fails on a bare kind that the scenario has yet to install, so the key with a group is preferred.
    let is_known_better = |key: &Key| {
        let is_same = |other: &Key| (other.kind(), other.name()) == (key.kind(), key.name());
        let mut known = all.iter().chain(trace.objects.lives().map(|(other, _)| other));
        key.group().is_empty() && known.any(|other| !other.group().is_empty() && is_same(other))
    };
    let is_remote = |key: &Key| key.is_remote() || key.name().ends_with(AT_REMOTE);
    all.iter().filter(|key| !is_remote(key) && !is_known_better(key)).cloned().collect()
}
