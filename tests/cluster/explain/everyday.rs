//! Brings about each everyday cause, and applies the fix that is printed for it. The cases are in `everyday.yaml`.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Stage, command_of};

const DEADLINE: Duration = Duration::from_secs(120);
const AT_ONCE: usize = 6;

#[derive(Deserialize)]
struct Cases {
    /// Shell functions for the scripts.
    prelude: String,
    cases: BTreeMap<String, Case>,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
struct Case {
    /// What its application has in git.
    git: String,
    arrange: String,
    says: String,
    /// What the fix asks a person to do before its command.
    before: String,
    /// What a kubelet or a provider would do after it.
    after: String,
    /// The application is not done after the fix, since git has yet to follow.
    stays: bool,
}

fn fixture(cases: &BTreeMap<String, Case>) -> String {
    let file = |(name, case): (&String, &Case)| {
        (format!("{name}/all.yaml"), case.git.replace("LONG", &"x".repeat(300_000)))
    };
    json!({
        "format": 1, "about": "A repository and a project.", "basis": "intent",
        "files": BTreeMap::from_iter(cases.iter().map(file).chain([("empty/README".to_owned(), String::new())])),
        "manifests": [{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "stage"}}, {
            "apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": {"name": "${id}-stage"},
            "spec": {
                "project": "${id}",
                "source": {"repoURL": "${repo}", "targetRevision": "main", "path": "empty"},
                "destination": {"server": "https://kubernetes.default.svc", "namespace": "${id}"},
            },
        }],
        "steps": [{"wait": {"stage": {"done": true}}}, {"expect": {"stage": {"exists": false}}}],
    })
    .to_string()
}

/// Asks until the answer is as wanted. The answer is for an hour on, by when every wait is overdue.
fn ask_until(stage: &Stage, name: &str, is_wanted: impl Fn(&Value) -> bool) -> Result<Value, String> {
    let began = Instant::now();
    loop {
        let later = jiff::Timestamp::now() + jiff::SignedDuration::from_hours(1);
        let output = stage.explain(&format!("--set={}-{name} --at={later}", stage.id)).output().unwrap();
        let answer =
            serde_json::from_slice::<Value>(&output.stdout).unwrap_or_default()["sets"].get(0).cloned();
        match answer.unwrap_or_default() {
            answer if is_wanted(&answer) => return Ok(answer),
            answer if began.elapsed() > DEADLINE => {
                return Err(format!("{answer} {}", String::from_utf8_lossy(&output.stderr)));
            }
            _ => std::thread::park_timeout(Duration::from_secs(1)),
        }
    }
}

fn try_out(stage: &Stage, prelude: &str, name: &str, case: &Case) -> Result<(), String> {
    let run = |script: &str| {
        let output = stage.attempt(&format!("NAME={name}\n{prelude}\n{script}"));
        output.status.success().then_some(()).ok_or_else(|| format!("{script}: {output:?}"))
    };
    let says_it = |answer: &Value| {
        answer["blocking"][0]["message"].as_str().is_some_and(|said| said.contains(&case.says))
    };
    run(&case.arrange)?;
    let answer = ask_until(stage, name, |answer| says_it(answer) && answer["state"] != "moving")?;
    if answer["state"] != if name == "paused" { "waiting" } else { "stuck" } {
        return Err(answer.to_string());
    }
    let command = command_of(&answer["blocking"][0]["fix"]);
    let command = command.replace("IMAGE", "other").replace("SIZE", "1Gi").replace("CLASS", "other");
    run(&format!("{}\n{command}\n{}", case.before, case.after))?;
    // An application that has gone has no answer.
    let is_over = |answer: &Value| {
        if case.stays { !says_it(answer) } else { answer.is_null() || answer["state"] == "done" }
    };
    ask_until(stage, name, is_over).map(drop).map_err(|answer| format!("after {command}: {answer}"))
}

#[test]
fn each_everyday_cause_is_named_and_its_fix_works() {
    let Cases { prelude, cases } = serde_yaml::from_str(include_str!("everyday.yaml")).unwrap();
    let (stage, waiting) = (Stage::with(&fixture(&cases)), std::sync::Mutex::new(cases.iter()));
    let work = || {
        let each = std::iter::from_fn(|| waiting.lock().unwrap().next());
        Vec::from_iter(each.filter_map(|(name, case)| {
            Some(format!("{name}: {}", try_out(&stage, &prelude, name, case).err()?))
        }))
    };
    let failures = std::thread::scope(|scope| {
        [(); AT_ONCE].map(|()| scope.spawn(work)).map(|worker| worker.join().unwrap()).concat()
    });
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}
