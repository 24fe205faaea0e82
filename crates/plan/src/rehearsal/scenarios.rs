//! The standard scenarios. The rules judge each, so few need an `expect`.

use rollcheck_argocd::SyncPhase;
use rollcheck_core::history::{Fate, Health, Window};
use rollcheck_scenario::builder::{self, Draft, File, Is, Step, Subject, full_name};

use super::applications::{RehearsedApplication, RehearsedSet};
use super::manifests::Adapted;
use super::script::Script;
use crate::{Intent, Member, Wish};

pub struct Scenario {
    pub name: String,
    /// Without the set and its files, which all scenarios share.
    pub draft: Draft,
    /// Whether it has a hook of rollcheck's, and so says nothing of the user's set.
    pub is_injected: bool,
}

pub fn scenario(name: impl Into<String>, about: impl Into<String>, script: Script) -> Scenario {
    Scenario {
        name: name.into(),
        draft: Draft { about: about.into(), steps: script.steps, ..Draft::default() },
        is_injected: false,
    }
}

pub fn all(rehearsed: &RehearsedSet, intent: &Intent) -> Vec<Scenario> {
    if let Some(only) = doomed(rehearsed) {
        return vec![only];
    }
    let (steps, begin) = (rehearsed.steps(), || Script::new(rehearsed).start());
    let gates: Vec<usize> = steps.iter().copied().filter(|step| rehearsed.set.is_manual(*step)).collect();
    let stop = gates.first().copied().unwrap_or(usize::MAX);
    let (ahead, behind): (Vec<&RehearsedApplication>, Vec<&RehearsedApplication>) =
        rehearsed.apps.iter().partition(|app| app.step.is_some_and(|step| step < stop));
    // A missing CRD can stall a step without breaking a rule. The user wants to know, so `expect` reports it.
    let unattended =
        if rehearsed.may_stick { begin().expect(&ahead, &[Is::Done]) } else { begin().roll(..stop) };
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
        scenarios.extend(own_hooks(rehearsed, step));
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
    scenarios.extend((1..).zip(&intent.0).filter_map(|(number, statement)| {
        let about = format!("The stated intent holds: {}.", statement.sentence);
        Some(scenario(format!("intent-{number}"), about, wish(rehearsed, &statement.wish)?))
    }));
    scenarios
}

/// If an application can never sync or become healthy, every scenario would end in the same place.
pub fn doomed(rehearsed: &RehearsedSet) -> Option<Scenario> {
    let broken = Vec::from_iter(rehearsed.apps.iter().filter(|app| app.member.is_broken()));
    let awaited = if broken.is_empty() {
        rehearsed.apps.iter().filter(|app| rehearsed.is_hopeless && app.step.is_some()).collect()
    } else {
        broken
    };
    let script = Script::new(rehearsed)
        .then(Step::Start)
        .wait(awaited.get(..1)?, &[Is::Existing(true)])
        .expect(&awaited, &[Is::Done]);
    Some(scenario("first-rollout", "The first rollout gets through every application.", script))
}

fn mid_rollout(rehearsed: &RehearsedSet) -> Option<Scenario> {
    let step = rehearsed.steps().into_iter().take(2).next_back()?;
    let held = [*rehearsed.in_step(step).first()?];
    let script = Script::new(rehearsed)
        .start()
        .roll(..)
        .settle()
        .decide(Fate::Hold, &held)
        .commit("B", &[])
        .roll(..step)
        .open(step);
    let script = script.wait(&held, &[Is::Applied("B"), Is::Health(Health::Progressing)]).settle();
    let about = format!(
        "A commit lands while step {} is coming up with the one before. The rollout starts over with it.",
        step + 1
    );
    Some(scenario("commit-mid-rollout", about, script.commit("C", &[]).decide(Fate::Release, &held).roll(..)))
}

fn failures(rehearsed: &RehearsedSet, step: usize) -> Vec<Scenario> {
    let Some(app) = rehearsed.in_step(step).first().copied() else { return Vec::new() };
    let (who, number) = (&app.member.view.name, step + 1);
    let up_to_it = |failing: String| {
        Script::new(rehearsed).then(Step::Fail(vec![failing])).start().roll(..step).open(step)
    };
    let degraded = up_to_it(app.stand_in()).wait(&[app], &[Is::Health(Health::Degraded)]);
    let recovered = degraded.settle().decide(Fate::Release, &[app]).finish(step).roll(number..);
    let about = format!("{who} is Degraded, and holds the rollout at step {number} until it recovers.");
    let hook = |phase: &'static str, name: &str| {
        let script = up_to_it(format!("{}-rehearsed-hook", app.name)).wait(&[app], &[Is::Failed]);
        let about = format!("A {phase} hook of {who} fails, and holds the rollout at step {number}.");
        let mut failing = scenario(format!("step-{number}-{name}-fails"), about, script);
        failing.draft.files.insert(format!("{}/rehearsed-hook.yaml", app.name), File::hook(phase));
        Scenario { is_injected: true, ..failing }
    };
    vec![
        scenario(format!("step-{number}-degraded"), about, recovered),
        hook("PreSync", "pre-sync"),
        hook("PostSync", "post-sync"),
    ]
}

/// Holds, and fails, the step's first hook of each phase.
fn own_hooks<'a>(rehearsed: &'a RehearsedSet<'a>, step: usize) -> Vec<Scenario> {
    let phases =
        [(SyncPhase::PreSync, "pre-sync"), (SyncPhase::Sync, "sync"), (SyncPhase::PostSync, "post-sync")];
    let each = phases.into_iter().filter_map(|(phase, word)| {
        let (app, hook) = rehearsed.in_step(step).into_iter().find_map(|app| {
            let is_it = |object: &&Adapted| {
                object.runs && object.marks.hook.is_some() && object.marks.phases().contains(&phase)
            };
            Some((app, app.objects.iter().find(is_it)?))
        })?;
        let (number, who) = (step + 1, format!("{} of {}", hook.title, app.member.view.name));
        let decide = |fate| Step::decide(fate, [full_name(&hook.name)]);
        let up_to_it = |fate| Script::new(rehearsed).then(decide(fate)).start().roll(..step).open(step);
        let let_go = |script: Script<'a>| {
            script
                .wait(&[app], &[Is::Syncing(true)])
                .settle()
                .then(decide(Fate::Release))
                .finish(step)
                .roll(number..)
        };
        // Argo CD judges a first sync and a later one by different signs, so the hook is held in both.
        let first = let_go(up_to_it(Fate::Hold)).settle();
        let held = let_go(first.then(decide(Fate::Hold)).commit("B", &[]).roll(..step).open(step));
        Some([
            scenario(
                format!("step-{number}-own-{word}-held"),
                format!("The hook {who} is slow, and holds the rollout at step {number} until it ends."),
                held,
            ),
            scenario(
                format!("step-{number}-own-{word}-fails"),
                format!("The hook {who} fails, and holds the rollout at step {number}."),
                up_to_it(Fate::Fail).wait(&[app], &[Is::Failed]),
            ),
        ])
    });
    each.flatten().collect()
}

fn limit(rehearsed: &RehearsedSet, step: usize) -> Option<Scenario> {
    let (apps, limit) = (rehearsed.in_step(step), rehearsed.set.steps[step].limit);
    (1..apps.len()).contains(&limit).then(|| {
        let script = Script::new(rehearsed)
            .decide(Fate::Hold, &apps)
            .start()
            .roll(..step)
            .settle()
            .decide(Fate::Release, &apps)
            .finish(step);
        scenario(
            format!("step-{}-limit", step + 1),
            format!("While they are slow, no more than {limit} of step {} start.", step + 1),
            script,
        )
    })
}

fn deletion(rehearsed: &RehearsedSet) -> Scenario {
    let script = Script::new(rehearsed)
        .start()
        .roll(..)
        .settle()
        .then(Step::Delete(format!("ApplicationSet/{}", full_name(rehearsed.set_name()))));
    let script = script.wait(&Vec::from_iter(&rehearsed.apps), &[Is::Existing(false)]);
    let mut scenario = scenario(
        "deletion",
        "Deleting the set removes its applications, in the order that it asks for.",
        script,
    );

    scenario.draft.subject = Some(Subject::Deletion);
    scenario.draft.needs.argocd = rehearsed.set.strategy().deletes_in_reverse().then_some("3.2");
    scenario
}

/// One scenario for each sync window, rescheduled so that it blocks syncs at first and then allows them.
fn windows(rehearsed: &RehearsedSet) -> Vec<Scenario> {
    let mut distinct: Vec<(&str, &Window)> = Vec::new();
    for app in rehearsed.apps.iter().filter(|app| app.step.is_some()) {
        for entry in app.member.windows.iter().map(|window| (app.member.view.project.as_str(), window)) {
            if !distinct.contains(&entry) {
                distinct.push(entry);
            }
        }
    }
    let each = (1..).zip(distinct).filter_map(|(number, (project, window))| {
        let is_covered = |app: &&RehearsedApplication| {
            app.member.view.project == project && app.member.windows.contains(window)
        };
        let covered = Vec::from_iter(rehearsed.apps.iter().filter(is_covered));
        let step = covered.iter().filter_map(|app| app.step).min()?;
        let moved = |is_active| {
            let names = covered.iter().map(|app| full_name(&app.name)).collect();
            [builder::Window {
                manual_sync: window.manual_sync,
                ..builder::Window::new(&window.kind, is_active, names)
            }]
        };
        let held = Script::new(rehearsed).start().roll(..step).expect_untouched(&covered);
        let script = held.then(Step::set_windows(&moved(window.kind != "deny"))).roll(step..);
        let which = format!("The {} window `{}` of {project}", window.kind, window.schedule);
        let about = format!("{which}, moved to now, holds the rollout, which goes on once it opens.");
        let mut scenario = scenario(format!("window-{number}"), about, script);
        scenario.draft.manifests.push(builder::project(&moved(window.kind == "deny")));
        Some(scenario)
    });
    each.collect()
}

/// `Prune=false` shows only once the resource has left git.
fn kept_resources(rehearsed: &RehearsedSet) -> Option<Scenario> {
    let objects = rehearsed.apps.iter().flat_map(|app| &app.objects);
    let kept = Vec::from_iter(
        objects.filter(|object| object.marks.has("Prune=false")).map(|object| object.path.clone()),
    );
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
        let named = rehearsed
            .apps
            .iter()
            .filter(|app| members.iter().any(|member| member.view.name == app.member.view.name));
        Some(named.collect::<Vec<_>>()).filter(|apps| !apps.is_empty())
    };
    match wish {
        Wish::Before(first, second) => {
            let (first, second) = (apps(first.select(rehearsed.set))?, apps(second.select(rehearsed.set))?);
            let last = first.into_iter().max_by_key(|app| app.step.unwrap_or(usize::MAX))?;
            let script = Script::new(rehearsed).decide(Fate::Hold, &[last]).start();
            Some(script.roll(..last.step.unwrap_or(usize::MAX)).expect_untouched(&second))
        }
        Wish::Manual(who) => {
            let who = apps(who.select(rehearsed.set))?;
            Some(rehearsed.steps().into_iter().fold(Script::new(rehearsed).start(), |script, step| {
                let manual: Vec<_> = who.iter().copied().filter(|app| app.step == Some(step)).collect();
                script.expect_untouched(&manual).roll(step..=step)
            }))
        }
        Wish::AtMost { .. } => None,
    }
}
