//! The rehearsal of a parent of applications, whose steps are its children's waves.

use serde_json::{Value, json};

use super::applications::{RehearsedApplication, RehearsedSet, own_finalizers};
use super::scenarios::{StandardScenario, doomed, scenario};
use super::script::Script;

/// No child's directory can have this name.
const CHILDREN: &str = "_children";

fn application(name: String, project: &str, namespace: &str) -> Value {
    let destination = json!({"server": "https://kubernetes.default.svc", "namespace": namespace});
    json!({"apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": {"name": name}, "spec": {"project": project, "destination": destination}})
}

/// The parent is automated, which stands in for a person who syncs it.
pub fn manifest(rehearsed: &RehearsedSet) -> Value {
    let mut parent = application(rehearsed.set_name() + "-parent", "${id}", "${argocd}");
    parent["spec"]["source"] = json!({"repoURL": "${repo}", "targetRevision": "main", "path": CHILDREN});
    parent["spec"]["syncPolicy"] =
        json!({"automated": {}, "retry": {"limit": 1, "backoff": {"duration": "1s"}}});
    parent
}

fn child(app: &RehearsedApplication) -> (String, Value) {
    let (mut child, (field, sources)) =
        (application(format!("${{id}}-{}", app.name), app.project(), "${id}"), app.sources());
    let wave = crate::contents::marks(&app.member.json).wave;
    child["metadata"]["annotations"] = json!({"argocd.argoproj.io/sync-wave": wave.to_string()});
    own_finalizers(&app.member.json["metadata"])
        .into_iter()
        .for_each(|own| child["metadata"]["finalizers"] = own);
    (child["spec"][field], child["spec"]["syncPolicy"]) = (sources, app.sync_policy());
    if !app.member.view.automated {
        child["spec"]["syncPolicy"]["automated"] = json!({});
    }
    (format!("{CHILDREN}/{}.yaml", app.name), json!(rollcheck_scenario::yaml::for_kubernetes(&child)))
}

pub fn scenarios(rehearsed: &RehearsedSet) -> Vec<StandardScenario> {
    let (waves, start) = (rehearsed.steps(), json!("start"));
    let held = waves[..waves.len().saturating_sub(1)].iter().map(|wave| {
        let slow = &rehearsed.in_step(*wave)[..1];
        let script = Script::new(rehearsed)
            .decide("hold", slow)
            .then(start.clone())
            .wait(slow, json!({"health": "Progressing"}));
        let about = format!(
            "{} is slow to become healthy, and the waves after wave {} should wait for it.",
            slow[0].member.view.name,
            wave + 1
        );
        scenario(format!("wave-{}-slow", wave + 1), about, script.settle().decide("release", slow).roll(..))
    });
    let first = scenario(
        "first-rollout",
        "The parent makes its children wave by wave, and each becomes healthy.",
        Script::new(rehearsed).then(start.clone()).roll(..),
    );
    let all = doomed(rehearsed).map_or_else(|| [first].into_iter().chain(held).collect(), |only| vec![only]);
    all.into_iter()
        .map(|own| StandardScenario { files: rehearsed.apps.iter().map(child).collect(), ..own })
        .collect()
}
