//! `plan` on a repository of Helm applications.

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::time::Instant;

use serde_json::json;

use crate::tool::{Cost, Tool, succeed};
use crate::{Outcome, medians, row};

const URL: &str = "https://git.example.invalid/shop.git";
const TEMPLATE: &str = "{apiVersion: v1, kind: ConfigMap, metadata: {name: '{{ .Release.Name }}'}, data: {round: '{{ .Values.round }}'}}";

pub fn plan(tool: &Tool) -> Outcome {
    let said = tool.output(&["up"])?;
    let measured = measure(tool, &said);
    tool.output(&[
        "down",
        "--backend=local",
        &format!("--argocd={}", rollcheck_cluster::tools::default_version()),
    ])?;
    let [helm, plan, since, tenfold, one, peak_mib] = measured?;
    row("`plan` of 50 Helm applications against `helm template`", plan, helm, "s", 1.5);
    row("`plan --since` against the same", since, helm, "s", 3.0);
    row("`plan` of 500 applications against 50", tenfold, plan, "s", 12.0);
    row("`plan --since` for a change to 1 of those 500, against the whole", one, tenfold, "s", 0.2);
    row("Peak memory of the whole against the limit", peak_mib, 500.0, "MiB", 1.0);
    Ok(())
}

fn measure(tool: &Tool, directions: &str) -> Outcome<[f64; 6]> {
    let (repo, helm) = (tool.dir.join("repo"), helm(directions).ok_or("the cache has no Helm")?);
    let _ = fs::remove_dir_all(&repo);
    fs::create_dir_all(repo.join("chart/templates"))?;
    fs::create_dir_all(repo.join("values"))?;
    fs::write(repo.join("chart/Chart.yaml"), "{apiVersion: v2, name: shop, version: 1.0.0}")?;
    fs::write(repo.join("chart/templates/config.yaml"), TEMPLATE)?;
    fs::write(repo.join("50.yaml"), set(50))?;
    fs::write(repo.join("500.yaml"), set(500))?;
    let git = |words: &str| succeed(Command::new("git").args(words.split(' ')).current_dir(&repo));
    git("init")?;
    git(&format!("remote add origin {URL}"))?;
    // New values for each run, so that Argo CD's cache has none of them.
    let mut round = 0;
    let mut edit = || {
        round += 1;
        fs::write(repo.join("chart/values.yaml"), format!("round: {round}"))
    };
    medians(3, || {
        let began = Instant::now();
        for index in 0..50 {
            succeed(
                Command::new(&helm).args(["template", &format!("shop-{index}"), "chart"]).current_dir(&repo),
            )?;
        }
        let helm = began.elapsed().as_secs_f64();
        edit()?;
        let commit = || {
            git("add .").and(git("-c user.name=bench -c user.email=bench@example.invalid commit -m values"))
        };
        commit()?;
        let mut plan = |args: &[&str]| -> Outcome<Cost> {
            edit()?;
            tool.measure(args)
        };
        let (small, since) =
            (plan(&["plan", "repo/50.yaml"])?, plan(&["plan", "repo/50.yaml", "--since=HEAD"])?);
        let large = plan(&["plan", "repo/500.yaml"])?;
        commit()?;
        fs::write(repo.join("values/shop-0.yaml"), format!("round: {}", large.seconds))?;
        let one = tool.measure(&["plan", "repo/500.yaml", "--since=HEAD"])?;
        Ok([helm, small.seconds, since.seconds, large.seconds, one.seconds, large.peak_mib])
    })
}

/// `up` names Argo CD's program, and Helm is in the same cache.
fn helm(directions: &str) -> Option<PathBuf> {
    let argocd = PathBuf::from(directions.split_whitespace().find(|word| word.ends_with("/bin/argocd"))?);
    let tools = fs::read_dir(argocd.ancestors().nth(3)?).ok()?.flatten();
    let beside_kubernetes =
        tools.filter(|toolset| toolset.file_name().to_string_lossy().starts_with("kubernetes-"));
    beside_kubernetes.map(|toolset| toolset.path().join("bin/helm")).find(|helm| helm.is_file())
}

fn set(count: usize) -> String {
    let elements = Vec::from_iter((0..count).map(|index| json!({"name": format!("shop-{index}")})));
    let spec = json!({
        "project": "default",
        "source": {"repoURL": URL, "path": "chart", "helm": {"valueFiles": ["../values/{{name}}.yaml"], "ignoreMissingValueFiles": true}},
        "destination": {"name": "in-cluster", "namespace": "shop"},
    });
    let template = json!({"metadata": {"name": "{{name}}"}, "spec": spec});
    let spec = json!({"generators": [{"list": {"elements": elements}}], "template": template});
    json!({"apiVersion": "argoproj.io/v1alpha1", "kind": "ApplicationSet", "metadata": {"name": "shop"}, "spec": spec}).to_string()
}
