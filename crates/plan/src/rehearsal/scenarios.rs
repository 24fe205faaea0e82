//! The standard scenarios. The rules judge each, so few need an `expect`.

use rollcheck_core::history::Window;
use serde_json::{Value, json};

use super::applications::{RehearsedApplication, RehearsedSet};
use super::script::Script;
use crate::{Intent, Member, Wish};

#[derive(Default)]
pub struct StandardScenario {
    pub name: String,
    pub about: String,
    pub header: Vec<(&'static str, Value)>,
    pub files: Vec<(String, Value)>,
    pub manifests: Vec<Value>,
    pub steps: Vec<Value>,
}

pub fn scenario(name: impl Into<String>, about: impl Into<String>, script: Script) -> StandardScenario {
    StandardScenario {
        name: name.into(),
        about: about.into(),
        steps: script.steps,
        ..StandardScenario::default()
    }
}

pub fn all(rehearsed: &RehearsedSet, intent: &Intent) -> Vec<StandardScenario> {
    if let Some(only) = doomed(rehearsed) {
        return vec![only];
    }
    let (steps, begin) = (rehearsed.steps(), || Script::new(rehearsed).start());
    let gates: Vec<usize> = steps.iter().copied().filter(|step| rehearsed.set.is_manual(*step)).collect();
    let stop = gates.first().copied().unwrap_or(usize::MAX);
    let (ahead, behind): (Vec<&RehearsedApplication>, Vec<&RehearsedApplication>) =
        rehearsed.apps.iter().partition(|app| app.step.is_some_and(|step| step < stop));
    // A missing CRD can stall a step without breaking a rule. The user wants to know, so `expect` reports it.
    let unattended = if rehearsed.may_stick {
        begin().expect(&ahead, json!({"done": true}))
    } else {
        begin().roll(..stop)
    };
    let unattended = unattended.expect_untouched(&behind);
    let mut scenarios = vec![
        scenario(
            "first-rollout",
            "The first rollout goes through the steps in order, as far as it can with nobody syncing.",
            unattended,
        ),
        scenario(
            "new-commit",
            "A commit that changes every application goes through the steps in order.",
            begin().roll(..).settle().commit("B", &[]).roll(..),
        ),
        deletion(rehearsed),
    ];
    scenarios.extend(mid_rollout(rehearsed));
    for step in steps.iter().copied() {
        scenarios.extend(failures(rehearsed, step));
        scenarios.extend(limit(rehearsed, step));
    }
    if !gates.is_empty() {
        let through = steps.iter().fold(begin(), |script, step| match gates.contains(step) {
            true => script.expect_untouched(&rehearsed.in_step(*step)).roll(*step..=*step),
            false => script.finish(*step),
        });
        scenarios.push(scenario(
            "manual-gates",
            "Each manual gate waits for a person, and the rollout then goes on.",
            through,
        ));
    }
    scenarios.extend(windows(rehearsed));
    scenarios.extend(kept_resources(rehearsed));
    scenarios.extend((1..).zip(&intent.0).filter_map(|(number, own)| {
        let about = format!("The stated intent holds: {}.", own.sentence);
        Some(scenario(format!("intent-{number}"), about, wish(rehearsed, &own.wish)?))
    }));
    scenarios
}

/// If an application can never sync or become healthy, every scenario would end in the same place.
pub fn doomed(rehearsed: &RehearsedSet) -> Option<StandardScenario> {
    let broken = Vec::from_iter(rehearsed.apps.iter().filter(|app| app.member.is_broken()));
    let awaited = if broken.is_empty() {
        rehearsed.apps.iter().filter(|app| rehearsed.is_hopeless && app.step.is_some()).collect()
    } else {
        broken
    };
    let script = Script::new(rehearsed)
        .then(json!("start"))
        .wait(awaited.get(..1)?, json!({"exists": true}))
        .expect(&awaited, json!({"done": true}));
    Some(scenario("first-rollout", "The first rollout gets through every application.", script))
}

fn mid_rollout(rehearsed: &RehearsedSet) -> Option<StandardScenario> {
    let step = rehearsed.steps().into_iter().take(2).next_back()?;
    let held = [*rehearsed.in_step(step).first()?];
    let script = Script::new(rehearsed)
        .start()
        .roll(..)
        .settle()
        .decide("hold", &held)
        .commit("B", &[])
        .roll(..step)
        .open(step);
    let script = script.wait(&held, json!({"applied": "B", "health": "Progressing"})).settle();
    let about = format!(
        "A commit lands while step {} is coming up with the one before. The rollout starts over with it.",
        step + 1
    );
    Some(scenario("commit-mid-rollout", about, script.commit("C", &[]).decide("release", &held).roll(..)))
}

fn failures(rehearsed: &RehearsedSet, step: usize) -> Vec<StandardScenario> {
    let Some(app) = rehearsed.in_step(step).first().copied() else { return Vec::new() };
    let (who, number) = (&app.member.view.name, step + 1);
    let up_to_it = |failing: String| {
        Script::new(rehearsed).then(json!({"fail": failing})).start().roll(..step).open(step)
    };
    let degraded = up_to_it(app.stand_in()).wait(&[app], json!({"health": "Degraded"}));
    let recovered = degraded.settle().decide("release", &[app]).finish(step).roll(number..);
    let about = format!("{who} is Degraded, and holds the rollout at step {number} until it recovers.");
    let hook = |phase: &str, name: &str| {
        let script =
            up_to_it(format!("{}-rehearsed-hook", app.name)).wait(&[app], json!({"lastSync": "Failed"}));
        let about = format!("A {phase} hook of {who} fails, and holds the rollout at step {number}.");
        let files =
            vec![(format!("{}/rehearsed-hook.yaml", app.name), json!({"stock": "Job", "hook": phase}))];
        StandardScenario { files, ..scenario(format!("step-{number}-{name}-fails"), about, script) }
    };
    vec![
        scenario(format!("step-{number}-degraded"), about, recovered),
        hook("PreSync", "pre-sync"),
        hook("PostSync", "post-sync"),
    ]
}

fn limit(rehearsed: &RehearsedSet, step: usize) -> Option<StandardScenario> {
    let (apps, limit) = (rehearsed.in_step(step), rehearsed.set.steps[step].limit);
    (1..apps.len()).contains(&limit).then(|| {
        let script = Script::new(rehearsed)
            .decide("hold", &apps)
            .start()
            .roll(..step)
            .settle()
            .decide("release", &apps)
            .finish(step);
        scenario(
            format!("step-{}-limit", step + 1),
            format!("While they are slow, no more than {limit} of step {} start.", step + 1),
            script,
        )
    })
}

fn deletion(rehearsed: &RehearsedSet) -> StandardScenario {
    let script = Script::new(rehearsed)
        .start()
        .roll(..)
        .settle()
        .then(json!({"delete": format!("ApplicationSet/{}", rehearsed.set_name())}));
    let script = script.wait(&Vec::from_iter(&rehearsed.apps), json!({"exists": false}));
    let mut scenario = scenario(
        "deletion",
        "Deleting the set removes its applications, in the order that it asks for.",
        script,
    );

    scenario.header.push(("subject", json!("deletion")));
    if rehearsed.set.strategy()["deletionOrder"] == "Reverse" {
        scenario.header.push(("needs", json!({"argocd": "3.2"})));
    }
    scenario
}

/// One scenario for each sync window, rescheduled so that it blocks syncs at first and then allows them.
fn windows(rehearsed: &RehearsedSet) -> Vec<StandardScenario> {
    let mut distinct: Vec<(&str, &Window)> = Vec::new();
    for app in rehearsed.apps.iter().filter(|app| app.step.is_some()) {
        for own in app.member.windows.iter().map(|window| (app.member.view.project.as_str(), window)) {
            distinct.extend(Some(own).filter(|own| !distinct.contains(own)));
        }
    }
    let each = (1..).zip(distinct).filter_map(|(number, (project, window))| {
        let is_covered = |app: &&RehearsedApplication| app.member.view.project == project && app.member.windows.contains(window);
        let covered: Vec<&RehearsedApplication> = rehearsed.apps.iter().filter(is_covered).collect();
        let step = covered.iter().filter_map(|app| app.step).min()?;
        let names: Vec<_> = covered.iter().map(|app| format!("${{id}}-{}", app.name)).collect();
        let moved = |is_active: bool| {
            let schedule = if is_active { "${cron -5m}" } else { "${cron +6h}" };
            json!([{"kind": window.kind, "schedule": schedule, "duration": "3h", "applications": names, "manualSync": window.manual_sync}])
        };
        let mut manifest = rollcheck_scenario::fixture::setup(&[], "${id}", "${argocd}").pop()?;
        manifest["spec"]["syncWindows"] = moved(window.kind == "deny");
        let opening = json!({"object": "AppProject/${id}", "merge": {"spec": {"syncWindows": moved(window.kind != "deny")}}});
        let script = Script::new(rehearsed).start().roll(..step).expect_untouched(&covered).then(json!({"patch": opening})).roll(step..);
        let about = format!("The {} window `{}` of {project}, moved to now, holds the rollout, which goes on once it opens.", window.kind, window.schedule);
        Some(StandardScenario { manifests: vec![manifest],  ..scenario(format!("window-{number}"), about, script) })
    });
    each.collect()
}

/// `Prune=false` shows only once the resource has left git.
fn kept_resources(rehearsed: &RehearsedSet) -> Option<StandardScenario> {
    let own = rehearsed.apps.iter().flat_map(|app| &app.own);
    let kept: Vec<&str> =
        own.filter(|own| own.marks.has("Prune=false")).map(|own| own.path.as_str()).collect();
    let about = "A commit removes the resources that have Prune=false. They stay, and the rollout goes on.";
    (!kept.is_empty()).then(|| {
        scenario(
            "prune-false",
            about,
            Script::new(rehearsed).start().roll(..).settle().commit("B", &kept).roll(..),
        )
    })
}

/// `AtMost` needs no scenario: the plan checks `maxUpdate` against it, and the rules check Argo CD against `maxUpdate`.
fn wish<'a>(rehearsed: &'a RehearsedSet<'a>, wish: &Wish) -> Option<Script<'a>> {
    let apps = |members: Vec<&Member>| {
        let own = rehearsed
            .apps
            .iter()
            .filter(|app| members.iter().any(|member| member.view.name == app.member.view.name));
        Some(own.collect::<Vec<_>>()).filter(|apps| !apps.is_empty())
    };
    match wish {
        Wish::Before(first, second) => {
            let (first, second) = (apps(first.select(rehearsed.set))?, apps(second.select(rehearsed.set))?);
            let last = first.into_iter().max_by_key(|app| app.step.unwrap_or(usize::MAX))?;
            let script = Script::new(rehearsed).decide("hold", &[last]).start();
            Some(script.roll(..last.step.unwrap_or(usize::MAX)).expect_untouched(&second))
        }
        Wish::Manual(who) => {
            let who = apps(who.select(rehearsed.set))?;
            Some(rehearsed.steps().into_iter().fold(Script::new(rehearsed).start(), |script, step| {
                let own: Vec<_> = who.iter().copied().filter(|app| app.step == Some(step)).collect();
                if own.is_empty() { script } else { script.expect_untouched(&own) }.roll(step..=step)
            }))
        }
        Wish::AtMost { .. } => None,
    }
}
