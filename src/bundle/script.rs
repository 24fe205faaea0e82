//! The steps as a shell script that needs only kubectl and git.

use rollcheck_core::history::History;
use rollcheck_core::trace::Trace;

use super::REPOSITORY;
use super::plain::{REMOTE, Step};

const HEAD: &str = "#!/usr/bin/env bash
# Plays the scenario on a cluster with Argo CD and progressive syncs. It leaves what it made in place, to be looked at.
# Usage: CONTEXT=NAME REPO=URL [PUSH=URL] [REMOTE=URL] ./reproduce
# PUSH is the repository's address from here, if Argo CD knows it by another. Its branches and tags are overwritten.
set -euo pipefail";

/// Every word is quoted, so that a fixture's text stays text.
pub fn command<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    shlex::Quoter::new().allow_nul(true).join(words).unwrap_or_default()
}

pub fn text(history: &History, steps: &[Step]) -> String {
    let (header, trace) = (&history.header, Trace::of(history));
    let in_steps = trace
        .rollouts()
        .into_values()
        .flat_map(|rollout| rollout.plan.steps)
        .flat_map(|step| step.applications);
    let names = indexmap::IndexSet::<_>::from_iter(in_steps.chain(trace.applications.keys().cloned()));
    let values = [
        ("namespace", &*header.id),
        ("argocd", &header.namespace),
        ("placeholder", REPOSITORY),
        ("remote_placeholder", REMOTE),
    ];
    let mut lines = vec![HEAD.to_owned()];
    lines.extend(values.map(|(name, value)| format!("declare -r {name}={}", command([value]))));
    lines.push(format!("declare -ra applications=({})", command(names.iter().map(String::as_str))));
    lines.push(include_str!("prelude.sh").to_owned());
    for (number, step) in (1..).zip(steps) {
        lines.push(command(["echo", &format!("== {number}. {}", step.words.replace(char::is_control, " "))]));
        lines.extend(step.commands.iter().cloned());
    }
    // Every scenario ends with an implied `settle`.
    lines.join("\n") + "\necho '== In the end'\nrest; refresh; rest; show\n"
}
