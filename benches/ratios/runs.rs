//! Starting a cluster, playing on it, and playing side by side.

use std::fs;

use serde_json::Value;

use crate::tool::Tool;
use crate::{Outcome, medians, row};

pub const PLAIN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/ratios/plain.yaml");

pub fn start(tool: &Tool) -> Outcome {
    let first_verdict = |backend: &str| tool.measure(&["run", PLAIN, backend]).map(|cost| cost.to_first_line);
    // Both figures are of warm starts, even if the first had to install.
    let [local] = medians(3, || first_verdict("--backend=local").map(|seconds| [seconds]))?;
    let kind = first_verdict("--backend=kind")?.min(first_verdict("--backend=kind")?);
    row("Warm start to first verdict: local against kind", local, kind, "s", 0.125);
    Ok(())
}

pub fn jobs(tool: &Tool) -> Outcome {
    let together = tool.measure(&["run", "all", "--out=together"])?;
    row(
        "rollcheck's CPU time in `run all` against the stack's",
        together.own_cpu,
        together.stack_cpu,
        "s",
        0.05,
    );
    let singly = tool.measure(&["run", "all", "--jobs=1", "--out=singly"])?;
    row("`run all` against `--jobs 1`", together.seconds, singly.seconds, "s", 0.4);
    Ok(())
}

pub fn stall_and_overhead(tool: &Tool) -> Outcome {
    tool.output(&["up"])?;
    let play = |fixture: &str| tool.measure(&["run", fixture, "--out=kept"]).map(|cost| cost.seconds);
    let measured = medians(7, || {
        let (stall, plain) = (play("health/missing-crd")?, play(PLAIN)?);
        let (last_write, verdict) = ending(tool)?;
        Ok([stall, plain, last_write, verdict])
    });
    tool.output(&[
        "down",
        "--backend=local",
        &format!("--argocd={}", rollcheck_cluster::tools::default_version()),
    ])?;
    let [stall, plain, last_write, verdict] = measured?;
    row("`health/missing-crd` against a plain rollout", stall, plain, "s", 2.0);
    row("A plain rollout's verdict against Argo CD's last write", verdict, last_write, "s", 1.15);
    Ok(())
}

/// The seconds from the last run's start to Argo CD's last write, and to the end of the history that decides its verdict.
fn ending(tool: &Tool) -> Outcome<(f64, f64)> {
    let result = tool.first_result("kept")?;
    let text =
        fs::read_to_string(tool.dir.join("kept").join(result["history"].as_str().ok_or("no history")?))?;
    let events = text.lines().skip(1).map(serde_json::from_str).collect::<Result<Vec<Value>, _>>()?;
    let last = |kinds: &[&str]| {
        let event = events.iter().rfind(|event| kinds.iter().any(|kind| event["event"] == *kind));
        event.and_then(|event| event["t"].as_f64()).map(|millis| millis / 1000.0).ok_or("an event is missing")
    };
    Ok((last(&["application", "claim", "object"])?, last(&["end"])?))
}
