//! The standard scenarios. The rules judge each, so few need an `expect`.

use serde_json::{Value, json};

use super::cast::{Cast, Role};
use super::script::Script;
use crate::history::Window;
use crate::plan::{Intent, Member, Wish};

#[derive(Default)]
pub struct Scene {
    pub name: String,
    pub about: String,
    pub header: Vec<(&'static str, Value)>,
    pub files: Vec<(String, Value)>,
    pub manifests: Vec<Value>,
    pub steps: Vec<Value>,
    /// Bundled fixtures whose known faults this one can bring out in any set.
    pub like: &'static [&'static str],
}

fn scene(name: impl Into<String>, about: impl Into<String>, script: Script) -> Scene {
    Scene { name: name.into(), about: about.into(), steps: script.steps, ..Scene::default() }
}

pub fn all(cast: &Cast, intent: &Intent) -> Vec<Scene> {
    let (steps, begin) = (cast.steps(), || Script::new(cast).start());
    let gates: Vec<usize> = steps.iter().copied().filter(|step| cast.set.is_manual(*step)).collect();
    let stop = gates.first().copied().unwrap_or(usize::MAX);
    let (ahead, behind): (Vec<&Role>, Vec<&Role>) =
        cast.roles.iter().partition(|role| role.step.is_some_and(|step| step < stop));
    // A missing kind rightly holds its step, which breaks no rule; but it is what the user has come to find out.
    let unattended =
        if cast.lacks_kinds { begin().expect(&ahead, json!({"done": true})) } else { begin().roll(..stop) };
    let unattended = unattended.expect_untouched(&behind);
    let mut scenes = vec![
        scene(
            "first-rollout",
            "The first rollout goes through the steps in order, as far as it can with nobody syncing.",
            unattended,
        ),
        scene(
            "new-commit",
            "A commit that changes every application goes through the steps in order.",
            begin().roll(..).settle().commit("B", &[]).roll(..),
        ),
        deletion(cast),
    ];
    scenes.extend(mid_rollout(cast));
    for step in steps.iter().copied() {
        scenes.extend(failures(cast, step));
        scenes.extend(limit(cast, step));
    }
    if !gates.is_empty() {
        let through = steps.iter().fold(begin(), |script, step| match gates.contains(step) {
            true => script.expect_untouched(&cast.in_step(*step)).roll(*step..=*step),
            false => script.finish(*step),
        });
        scenes.push(scene(
            "manual-gates",
            "Each manual gate waits for a person, and the rollout then goes on.",
            through,
        ));
    }
    scenes.extend(windows(cast));
    scenes.extend(kept_resources(cast));
    scenes.extend((1..).zip(&intent.0).filter_map(|(number, own)| {
        let about = format!("The stated intent holds: {}.", own.sentence);
        Some(scene(format!("intent-{number}"), about, wish(cast, &own.wish)?))
    }));
    scenes
}

fn mid_rollout(cast: &Cast) -> Option<Scene> {
    let step = cast.steps().into_iter().take(2).next_back()?;
    let held = [*cast.in_step(step).first()?];
    let script = Script::new(cast)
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
    let scene = scene("commit-mid-rollout", about, script.commit("C", &[]).decide("release", &held).roll(..));
    Some(Scene { like: &["revision/changed-while-pending", "revision/overtakes"], ..scene })
}

fn failures(cast: &Cast, step: usize) -> Vec<Scene> {
    let Some(role) = cast.in_step(step).first().copied() else { return Vec::new() };
    let (who, number) = (&role.member.view.name, step + 1);
    let up_to_it =
        |failing: String| Script::new(cast).then(json!({"fail": failing})).start().roll(..step).open(step);
    let degraded = up_to_it(role.stand_in()).wait(&[role], json!({"health": "Degraded"}));
    let recovered = degraded.settle().decide("release", &[role]).finish(step).roll(number..);
    let about = format!("{who} is Degraded, and holds the rollout at step {number} until it recovers.");
    let hook = |phase: &str, name: &str, like| {
        let script =
            up_to_it(format!("{}-rehearsed-hook", role.name)).wait(&[role], json!({"lastSync": "Failed"}));
        let about = format!("A {phase} hook of {who} fails, and holds the rollout at step {number}.");
        let files =
            vec![(format!("{}/rehearsed-hook.yaml", role.name), json!({"stock": "Job", "hook": phase}))];
        Scene { files, like, ..scene(format!("step-{number}-{name}-fails"), about, script) }
    };
    vec![
        scene(format!("step-{number}-degraded"), about, recovered),
        hook("PreSync", "pre-sync", &["limits/held-hook"]),
        hook("PostSync", "post-sync", &["hooks/post-sync-fails", "hooks/running"]),
    ]
}

fn limit(cast: &Cast, step: usize) -> Option<Scene> {
    let (roles, limit) = (cast.in_step(step), cast.set.steps[step].limit);
    (1..roles.len()).contains(&limit).then(|| {
        let script = Script::new(cast)
            .decide("hold", &roles)
            .start()
            .roll(..step)
            .settle()
            .decide("release", &roles)
            .finish(step);
        scene(
            format!("step-{}-limit", step + 1),
            format!("While they are slow, no more than {limit} of step {} start.", step + 1),
            script,
        )
    })
}

fn deletion(cast: &Cast) -> Scene {
    let script = Script::new(cast)
        .start()
        .roll(..)
        .settle()
        .then(json!({"delete": format!("ApplicationSet/{}", cast.set_name())}));
    let script = script.wait(&Vec::from_iter(&cast.roles), json!({"exists": false}));
    let mut scene = scene(
        "deletion",
        "Deleting the set removes its applications, in the order that it asks for.",
        script,
    );
    scene.like = &["deletion/reverse"];
    scene.header.push(("subject", json!("deletion")));
    if cast.set.strategy()["deletionOrder"] == "Reverse" {
        scene.header.push(("needs", json!({"argocd": "3.2"})));
    }
    scene
}

/// Each window alone, moved so that it is shut at first and then opens.
fn windows(cast: &Cast) -> Vec<Scene> {
    let mut distinct: Vec<(&str, &Window)> = Vec::new();
    for role in cast.roles.iter().filter(|role| role.step.is_some()) {
        for own in role.member.windows.iter().map(|window| (role.member.view.project.as_str(), window)) {
            distinct.extend(Some(own).filter(|own| !distinct.contains(own)));
        }
    }
    let each = (1..).zip(distinct).filter_map(|(number, (project, window))| {
        let is_covered = |role: &&Role| role.member.view.project == project && role.member.windows.contains(window);
        let covered: Vec<&Role> = cast.roles.iter().filter(is_covered).collect();
        let step = covered.iter().filter_map(|role| role.step).min()?;
        let names: Vec<_> = covered.iter().map(|role| format!("${{id}}-{}", role.name)).collect();
        let moved = |is_active: bool| {
            let schedule = if is_active { "${cron -5m}" } else { "${cron +6h}" };
            json!([{"kind": window.kind, "schedule": schedule, "duration": "3h", "applications": names, "manualSync": window.manual_sync}])
        };
        let mut manifest = crate::fixture::groundwork(&[], "${id}", "${argocd}").pop()?;
        manifest["spec"]["syncWindows"] = moved(window.kind == "deny");
        let opening = json!({"object": "AppProject/${id}", "merge": {"spec": {"syncWindows": moved(window.kind != "deny")}}});
        let script = Script::new(cast).start().roll(..step).expect_untouched(&covered).then(json!({"patch": opening})).roll(step..);
        let about = format!("The {} window `{}` of {project}, moved to now, holds the rollout, which goes on once it opens.", window.kind, window.schedule);
        Some(Scene { manifests: vec![manifest], like: &["windows/lifted-after-a-commit"], ..scene(format!("window-{number}"), about, script) })
    });
    each.collect()
}

/// `Prune=false` shows only once the resource has left git.
fn kept_resources(cast: &Cast) -> Option<Scene> {
    let own = cast.roles.iter().flat_map(|role| &role.own);
    let kept: Vec<&str> =
        own.filter(|own| own.marks.has("Prune=false")).map(|own| own.path.as_str()).collect();
    let about = "A commit removes the resources that have Prune=false. They stay, and the rollout goes on.";
    (!kept.is_empty()).then(|| {
        scene("prune-false", about, Script::new(cast).start().roll(..).settle().commit("B", &kept).roll(..))
    })
}

/// A limit needs no scenario of its own: the plan holds `maxUpdate` to it, and the rules hold Argo CD to that.
fn wish<'a>(cast: &'a Cast<'a>, wish: &Wish) -> Option<Script<'a>> {
    let roles = |members: Vec<&Member>| {
        let own = cast
            .roles
            .iter()
            .filter(|role| members.iter().any(|member| member.view.name == role.member.view.name));
        Some(own.collect::<Vec<_>>()).filter(|roles| !roles.is_empty())
    };
    match wish {
        Wish::Before(first, second) => {
            let (first, second) = (roles(first.select(cast.set))?, roles(second.select(cast.set))?);
            let last = first.into_iter().max_by_key(|role| role.step.unwrap_or(usize::MAX))?;
            let script = Script::new(cast).decide("hold", &[last]).start();
            Some(script.roll(..last.step.unwrap_or(usize::MAX)).expect_untouched(&second))
        }
        Wish::Manual(who) => {
            let who = roles(who.select(cast.set))?;
            Some(cast.steps().into_iter().fold(Script::new(cast).start(), |script, step| {
                let own: Vec<_> = who.iter().copied().filter(|role| role.step == Some(step)).collect();
                if own.is_empty() { script } else { script.expect_untouched(&own) }.roll(step..=step)
            }))
        }
        Wish::AtMost { .. } => None,
    }
}
