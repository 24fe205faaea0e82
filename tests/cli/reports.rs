//! The terminal, JUnit and Markdown.

use std::fs;

use serde_json::json;
use tempfile::tempdir;

use crate::{leg, read_json, rendered, rollcheck, sample};

#[test]
fn junit_and_markdown_tell_every_kind_of_result_apart() {
    let dir = tempdir().unwrap();
    leg(dir.path(), "a", "history-in-order.jsonl", ("", ""));
    leg(dir.path(), "b", "history-stalled.jsonl", ("", ""));
    leg(dir.path(), "c", "history-stalled.jsonl", ("health/missing-crd", "new"));
    leg(dir.path(), "d", "history-in-order.jsonl", (r#""how":"finished""#, r#""how":"interrupted""#));
    leg(dir.path(), "e", "history-in-order.jsonl", ("rollout/in-order", "health/missing-crd"));
    // An older report calls a fault that has gone unexpected, and is taken at its word.
    let mut older = read_json(dir.path().join("e/report.json"));
    older["results"][0]["expected"] = json!(false);
    fs::write(dir.path().join("e/report.json"), older.to_string()).unwrap();
    let mut unplayed = read_json(dir.path().join("a/report.json"));
    let result = |verdict: &str| {
        let mut result = unplayed["results"][0].clone();
        (result["fixture"], result["verdict"]) = (json!(format!("un{verdict}")), json!(verdict));
        (result["reason"], result["history"]) = (json!("a\u{1b}[0m\u{ffff} cause"), json!(null));
        result
    };
    unplayed["results"] = json!([result("skipped"), result("error")]);
    fs::write(dir.path().join("report.json"), unplayed.to_string()).unwrap();
    rollcheck(dir.path()).args("report a b c d e . --out all".split(' ')).assert().code(1);

    let junit = fs::read_to_string(dir.path().join("all/junit.xml")).unwrap();
    let junit = roxmltree::Document::parse(&junit).unwrap();
    let kinds = junit
        .descendants()
        .filter_map(|node| Some(format!("{} {}", node.tag_name().name(), node.attribute("type")?)));
    let wanted = [
        "skipped known-violation",
        "failure unexpected-pass",
        "failure violation",
        "error inconclusive",
        "error error",
        "skipped skipped",
    ];
    assert_eq!(kinds.collect::<Vec<_>>(), wanted);
    assert_eq!(junit.root_element().attribute("tests"), Some("7"));

    let summary = rendered(&dir.path().join("all/summary.md"));
    for words in [": known violation.", ": violation.", ": inconclusive.", ": skipped.", ": error."] {
        assert!(summary.contains(words), "{words} is not in {summary}");
    }
}

#[test]
fn a_violation_is_sketched_within_the_terminal_s_width() {
    let dir = tempdir().unwrap();
    for width in [40, 60, 200] {
        let mut command = rollcheck(dir.path());
        command.env("COLUMNS", width.to_string()).arg("check").arg(sample("history-stalled.jsonl"));
        let said = String::from_utf8(command.output().unwrap().stdout).unwrap();
        let lane = said.lines().find(|line| line.starts_with("    2 ")).unwrap_or_else(|| panic!("{said}"));
        assert!(lane.contains("??") && lane.contains('!') && said.contains("? should sync"), "{said}");
        let has_a_path = |line: &str| line.contains(".jsonl") || line.contains("https://");
        assert!(said.lines().all(|line| line.chars().count() <= width || has_a_path(line)), "{said}");
    }
}

#[test]
fn a_terminal_gets_colour_unless_no_color_is_set() {
    let dir = tempdir().unwrap();
    let has_colour = |no_color: Option<&str>| {
        let terminal = nix::pty::openpty(None, None).unwrap();
        let mut command = crate::command(dir.path());
        command.env("TERM", "xterm").env_remove("NO_COLOR").envs(no_color.map(|value| ("NO_COLOR", value)));
        command.arg("check").arg(sample("history-in-order.jsonl")).stdout(terminal.slave).status().unwrap();
        let mut said = [0; 200];
        nix::unistd::read(&terminal.master, &mut said).unwrap();
        said.contains(&0x1b)
    };
    assert!(has_colour(None) && !has_colour(Some("1")));
}
