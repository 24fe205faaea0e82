//! The rehearsal of a parent of applications, whose steps are its children's waves.

use rollcheck_core::history::{Fate, Health};
use rollcheck_scenario::builder::{File, Is, Step, application, source};
use serde_json::{Value, json};

use super::applications::{RehearsedApplication, RehearsedSet, argocd_finalizers};
use super::scenarios::{Scenario, doomed, scenario};
use super::script::Script;

/// The directory of the children's manifests. No application's directory can clash, since none has a `_`.
const CHILDREN: &str = "_children";

/// The parent is automated, which stands in for a person who syncs it.
pub fn manifest(rehearsed: &RehearsedSet) -> Value {
    let mut parent = application(&(rehearsed.set_name() + "-parent"), "${id}", "${argocd}");
    parent["spec"]["source"] = source(CHILDREN);
    parent["spec"]["syncPolicy"] =
        json!({"automated": {}, "retry": {"limit": 1, "backoff": {"duration": "1s"}}});
    parent
}

fn child(app: &RehearsedApplication) -> (String, File) {
    let (mut child, (field, sources)) = (application(&app.name, app.project(), "${id}"), app.sources());
    let metadata = &app.member.app.metadata;
    child["metadata"]["annotations"] =
        json!({"argocd.argoproj.io/sync-wave": metadata.marks().wave.to_string()});
    if let Some(finalizers) = argocd_finalizers(metadata) {
        child["metadata"]["finalizers"] = finalizers;
    }
    (child["spec"][field], child["spec"]["syncPolicy"]) = (sources, app.sync_policy());
    if !app.member.view.automated {
        child["spec"]["syncPolicy"]["automated"] = json!({});
    }
    (format!("{CHILDREN}/{}.yaml", app.name), File::object(&child))
}

pub fn scenarios(rehearsed: &RehearsedSet) -> Vec<Scenario> {
    let waves = rehearsed.steps();
    let held = waves[..waves.len().saturating_sub(1)].iter().map(|wave| {
        let slow = &rehearsed.in_step(*wave)[..1];
        let script = Script::new(rehearsed)
            .decide(Fate::Hold, slow)
            .then(Step::Start)
            .wait(slow, &[Is::Health(Health::Progressing)]);
        let about = format!(
            "{} is slow to become healthy, and the waves after wave {} should wait for it.",
            slow[0].member.view.name,
            wave + 1
        );
        scenario(
            format!("wave-{}-slow", wave + 1),
            about,
            script.settle().decide(Fate::Release, slow).roll(..),
        )
    });
    let first = scenario(
        "first-rollout",
        "The parent makes its children wave by wave, and each becomes healthy.",
        Script::new(rehearsed).then(Step::Start).roll(..),
    );
    let mut all =
        doomed(rehearsed).map_or_else(|| [first].into_iter().chain(held).collect(), |only| vec![only]);
    all.iter_mut().for_each(|scenario| scenario.draft.files = rehearsed.apps.iter().map(child).collect());
    all
}
