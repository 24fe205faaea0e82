//! `--watch` as a pipeline's gate.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use nix::sys::signal::Signal;
use serde_json::json;

use super::Stage;
use crate::faults::strike;

const SETS: [&str; 6] = ["idle", "early", "late", "deaf", "doomed", "sound"];

fn fixture() -> String {
    let step = |env: &str| json!({"matchExpressions": [{"key": "env", "operator": "In", "values": [env]}]});
    let set = |name: &str| {
        json!({
            "apiVersion": "argoproj.io/v1alpha1", "kind": "ApplicationSet", "metadata": {"name": format!("${{id}}-{name}")},
            "spec": {
                "generators": [{"list": {"elements": [{"env": "dev"}, {"env": "prod"}]}}],
                "strategy": {"type": "RollingSync", "rollingSync": {"steps": [step("dev"), step("prod")]}},
                "template": {
                    "metadata": {"name": format!("${{id}}-{name}-{{{{env}}}}"), "labels": {"env": "{{env}}"}},
                    "spec": {
                        "project": "${id}",
                        "source": {"repoURL": "${repo}", "targetRevision": "main", "path": format!("{name}-{{{{env}}}}")},
                        "destination": {"server": "https://kubernetes.default.svc", "namespace": "${id}"},
                    },
                },
            },
        })
    };
    let all = format!("{{{}}}-{{dev,prod}}", SETS.join(","));
    json!({
        "format": 1, "about": "Sets that have rolled out one commit.", "basis": "intent",
        "files": {format!("{all}/config.yaml"): {"stock": "ConfigMap"}},
        "manifests": SETS.map(set),
        "steps": [{"wait": {all: {"done": true}}}, {"expect": {"idle-dev": {"exists": false}}}],
    })
    .to_string()
}

/// Returns once the gate has had its first look.
fn start(stage: &Stage, set: &str, more: &str) -> Child {
    let mut gate = stage.private.command();
    gate.args(["explain", "--kubeconfig", &stage.kubeconfig, "--context=rollcheck", "--watch"]);
    gate.arg(format!("--set={}-{set}", stage.id)).args(more.split(' '));
    let mut gate = gate.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    BufReader::new(gate.stderr.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    gate
}

#[track_caller]
fn assert_ends(gates: impl IntoIterator<Item = Child>, codes: &[i32]) {
    for gate in gates {
        let output = gate.wait_with_output().unwrap();
        assert!(codes.contains(&output.status.code().unwrap()), "{output:?}");
    }
}

#[test]
fn the_gate_opens_only_for_a_rollout_that_ends_in_order() {
    let stage = Stage::with(&fixture());
    let commit = stage.paste(
        r#"git clone -q "$REPOSITORY" clone; cd clone; sed -i 's/version\(.*\)A/version\1B/' */config.yaml
           git -c user.name=Test -c user.email=test@example.invalid commit -qam B; git push -q; git rev-parse HEAD"#,
    );
    let both = |set: &str, seconds: u32| {
        [format!("--timeout={seconds}"), format!("--timeout={seconds} --revision={}", commit.trim())]
            .map(|more| start(&stage, set, &more))
    };
    let refresh = |name: &str| stage.paste(&format!("argocd app get $ID-{name} --refresh"));

    let (doomed, sound) = (both("doomed", 120), both("sound", 120));
    let [idle, early, late] = ["idle", "early", "late"].map(|set| both(set, 15));
    for name in ["early-dev", "late-prod", "sound-dev", "sound-prod"] {
        refresh(name);
    }
    stage.paste("kubectl delete applicationset -n argocd $ID-doomed --wait=false");
    assert_ends(sound, &[0]);
    assert_ends(idle.into_iter().chain(early).chain(doomed), &[3]);
    assert_ends(late, &[1, 3]);

    // Once dev has caught up, all is done, and prod has still gone first.
    stage.paste(r#"kubectl wait -n argocd application/$ID-late-prod --for='jsonpath={.status.history[1].id}=1' --timeout=120s"#);
    // Argo CD's timestamps are whole seconds, so dev must begin in a later one than that in which prod ended.
    let ended = stage.paste(
        "kubectl get -n argocd application/$ID-late-prod -o 'jsonpath={.status.history[1].deployedAt}'",
    );
    let ended: jiff::Timestamp = ended.parse().unwrap();
    while jiff::Timestamp::now().as_second() <= ended.as_second() {
        std::thread::park_timeout(std::time::Duration::from_millis(100));
    }
    refresh("late-dev");
    assert_ends([start(&stage, "late", &format!("--timeout=120 --revision={}", commit.trim()))], &[1]);

    strike(&stage.private, "application-controller", Signal::SIGSTOP);
    stage.paste(
        "kubectl annotate application -n argocd $ID-deaf-dev $ID-deaf-prod argocd.argoproj.io/refresh=normal",
    );
    assert_ends(both("deaf", 4), &[3]);
}
