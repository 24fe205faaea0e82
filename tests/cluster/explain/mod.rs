//! `explain` on a live cluster.

mod access;
mod everyday;
mod gate;
mod reminder;

use std::process::Output;

use serde_json::Value;

use self::reminder::Reminder;
use crate::plan::rollcheck as within;
use crate::{Private, path_with, read_json, unconfigured};

/// A kept cluster, in which a fixture has been left as it ended.
struct Stage {
    /// It comes first, so that it stops before the cluster does.
    _reminder: Reminder,
    private: Private,
    kubeconfig: String,
    /// Has the cluster's `argocd` command.
    path: String,
    id: String,
    repository: String,
}

impl Stage {
    /// The fixture must not pass, or it is cleared away.
    fn with(fixture: &str) -> Self {
        let private = Private::new();
        let dir = private.dir.path();
        let directions = String::from_utf8(within(&private, "up").output().unwrap().stdout).unwrap();
        let kubeconfig =
            directions.split_whitespace().find_map(|word| word.strip_prefix("--kubeconfig=")).unwrap();
        let argocd = directions.lines().find_map(|line| line.strip_suffix(" app list")).unwrap();
        let path = path_with(dir, "argocd", &format!("{argocd} \"$@\""));
        std::fs::write(dir.join("stage.yaml"), fixture).unwrap();
        within(&private, "run stage.yaml --keep").assert().code(1);
        let result = read_json(dir.join("rollcheck-out/report.json"))["results"][0].take();
        let history =
            std::fs::read_to_string(dir.join("rollcheck-out").join(result["history"].as_str().unwrap()))
                .unwrap();
        let header: Value = history.lines().next().unwrap().parse().unwrap();
        let [id, repository] = ["id", "repo"].map(|field| header[field].as_str().unwrap().to_owned());
        Self {
            _reminder: Reminder::start(dir, kubeconfig),
            kubeconfig: kubeconfig.to_owned(),
            private,
            path,
            id,
            repository,
        }
    }

    fn explain(&self, more: &str) -> assert_cmd::Command {
        within(
            &self.private,
            &format!("explain --kubeconfig={} --context=rollcheck --json {more}", self.kubeconfig),
        )
    }

    /// Runs lines as a user would paste them. `$ID` is the run's id, and kubectl's cluster is this one.
    fn attempt(&self, script: &str) -> Output {
        let mut shell = unconfigured("timeout", self.private.dir.path());
        shell
            .env("PATH", &self.path)
            .env("KUBECONFIG", &self.kubeconfig)
            .env("HOME", self.private.dir.path());
        shell
            .env("ID", &self.id)
            .env("REPOSITORY", &self.repository)
            .args(["300", "bash", "-ec", script])
            .output()
            .unwrap()
    }

    #[track_caller]
    fn paste(&self, script: &str) -> String {
        let output = self.attempt(script);
        assert!(output.status.success(), "{script}: {output:?}");
        String::from_utf8(output.stdout).unwrap()
    }
}

/// The command at the end of a fix.
fn command_of(fix: &Value) -> &str {
    fix.as_str().unwrap().rsplit_once('\n').unwrap().1
}

#[test]
fn a_live_stall_is_named_reproduced_and_mended_as_printed() {
    let stage = Stage::with(include_str!("../../../fixtures/change/template-only.yaml"));
    let answer = |more: &str, code| crate::printed(&mut stage.explain(more), code)["sets"][0].take();

    let set = answer("--watch --timeout=5 --fixture=again.yaml", 1);
    assert_eq!(set["blocking"][0]["fault"], "template-change-ignored");
    // Each step needs the workaround in turn.
    for step in [1, 2] {
        let set = answer("--watch --timeout=6", 1);
        assert_eq!(set["step"], step);
        stage.paste(command_of(&set["blocking"][0]["fix"]));
    }
    let commit = stage.paste(r#"git ls-remote "$REPOSITORY" main"#);
    answer(&format!("--watch --timeout=120 --revision={commit:.12}"), 0);

    within(&stage.private, "run again.yaml").assert().code(1);
    let report = read_json(stage.private.dir.path().join("rollcheck-out/report.json"));
    assert_eq!(report["results"][0]["violations"][0]["fault"], "template-change-ignored");
}
