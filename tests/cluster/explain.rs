//! `explain` on a live cluster.

use crate::kept::paste;
use crate::plan::rollcheck as within;
use crate::{Private, printed, read_json};

#[test]
fn a_live_stall_is_named_reproduced_and_mended_as_printed() {
    let private = Private::new();
    let directions = String::from_utf8(within(&private, "up").output().unwrap().stdout).unwrap();
    let kubeconfig = directions.split_whitespace().find(|word| word.starts_with("--kubeconfig=")).unwrap();
    let live = |more: &str| within(&private, &format!("explain {kubeconfig} --context=rollcheck {more}"));
    let answer =
        |command: &mut assert_cmd::Command, code| printed(command.arg("--json"), code)["sets"][0].take();
    within(&private, "run change/template-only --keep").assert().success();

    let set = answer(&mut live("--watch --timeout=5 --fixture=again.yaml"), 1);
    assert_eq!(set["blocking"][0]["fault"], "template-change-ignored");
    // Each step needs the workaround in turn.
    for step in [1, 2] {
        let set = answer(&mut live("--watch --timeout=6"), 1);
        let words = set["blocking"][0]["fix"].as_str().unwrap().split_once("\nargocd").unwrap().1;
        assert_eq!(set["step"], step);
        paste(&directions.replace(" app list", words), words);
    }
    live("--watch --timeout=120").assert().success();

    within(&private, "run again.yaml").assert().code(1);
    let report = read_json(private.dir.path().join("rollcheck-out/report.json"));
    assert_eq!(report["results"][0]["violations"][0]["fault"], "template-change-ignored");
}
