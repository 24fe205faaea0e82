//! Replays the histories of real runs in `tests/histories`.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::io::Read;
use std::path::Path;
use std::sync::LazyLock;

use crate::check::Judgement;
use crate::history::{History, Rule, Verdict};
use crate::judge;

const DIRECTORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/histories");

pub struct Real {
    pub name: String,
    pub text: String,
    pub history: History,
    pub judgement: Judgement,
}

pub static REAL: LazyLock<Vec<Real>> = LazyLock::new(|| {
    let files =
        std::fs::read_dir(DIRECTORY).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let names: BTreeSet<String> =
        files.filter_map(|file| Some(file.strip_suffix(".jsonl.gz")?.to_owned())).collect();
    let open = |name: String| {
        let file = std::fs::File::open(Path::new(DIRECTORY).join(format!("{name}.jsonl.gz"))).unwrap();
        let mut text = String::new();
        flate2::read::GzDecoder::new(file).read_to_string(&mut text).unwrap();
        let history = History::parse(text.as_bytes()).unwrap();
        Real { judgement: judge(&history), name, text, history }
    };
    names.into_iter().map(open).collect()
});

#[test]
fn each_has_the_verdict_and_the_messages_of_its_snapshot() {
    for Real { name, judgement, .. } in REAL.iter() {
        let mut text = format!("verdict: {}\n", judgement.verdict);
        judgement.reason.iter().for_each(|reason| writeln!(text, "reason: {reason}").unwrap());
        for violation in &judgement.violations {
            writeln!(text, "{}: {} {:?}", violation.rule, violation.message, violation.lines).unwrap();
            writeln!(text, "  fault: {}", violation.fault.as_deref().unwrap_or("not known")).unwrap();
        }
        judgement.notes.iter().for_each(|note| writeln!(text, "note: {note}").unwrap());
        let judged = judgement.judged.iter().filter(|(_, cases)| **cases > 0);
        write!(
            text,
            "judged: {}",
            Vec::from_iter(judged.map(|(rule, cases)| format!("{rule} {cases}"))).join(", ")
        )
        .unwrap();
        let snapshots = format!("{DIRECTORY}/snapshots");
        insta::with_settings!({snapshot_path => snapshots, prepend_module_to_snapshot => false, omit_expression => true}, {
            insta::assert_snapshot!(name.as_str(), text);
        });
    }
}

#[test]
fn each_rule_fires_in_one_and_holds_in_another() {
    for rule in Rule::ALL {
        let fires = |real: &Real| real.judgement.violations.iter().any(|violation| violation.rule == rule);
        let holds = |real: &Real| real.judgement.verdict == Verdict::Pass && real.judgement.judged[&rule] > 0;
        assert!(REAL.iter().any(fires) && REAL.iter().any(holds), "{rule}");
    }
}

#[test]
fn they_cover_every_version_backend_controller_and_format() {
    let facts = REAL.iter().map(|real| &real.history.header).flat_map(|header| {
        [
            header.argocd.to_string(),
            header.backend.clone(),
            header.controller.clone(),
            format!("format {}", header.format),
        ]
    });
    let facts: BTreeSet<String> = facts.collect();
    let versions = ["2.12.3", "3.1.9", "3.3.6", "3.4.3", "3.4.7", "3.5.1"];
    for fact in versions.into_iter().chain(["local", "kind", "argocd", "reference", "format 1", "format 2"]) {
        assert!(facts.contains(fact), "{fact}");
    }
    assert!(REAL.len() >= 60);
}

#[test]
fn cutting_one_short_makes_up_no_violation_and_changes_no_fault() {
    let causes = |judgement: &Judgement| {
        let violations = judgement.violations.iter();
        BTreeSet::from_iter(
            violations.map(|found| (found.rule, found.application.clone(), found.fault.clone())),
        )
    };
    let mut upheld = 0;
    for real in REAL.iter().filter(|real| real.history.records.len() < 200) {
        for quarters in [2, 3, 4] {
            let mut history = real.history.clone();
            history.records.truncate(history.records.len() * quarters / 4 - 1);
            let judgement = judge(&history);
            assert!(judgement.reason.is_some(), "{}", real.name);
            if judgement.verdict == Verdict::Violation {
                assert!(causes(&judgement).is_subset(&causes(&real.judgement)), "{}", real.name);
                upheld += 1;
            }
        }
    }
    assert!(upheld >= 20, "{upheld}");
}

#[test]
fn an_overtaking_in_format_1_cannot_be_edited_away() {
    let text = &REAL.iter().find(|real| real.name == "format-1.revision-overtakes.3.4.3").unwrap().text;
    let verdict = |text: String| judge(&History::parse(text.as_bytes()).unwrap()).verdict;
    let without = |is_dropped: &dyn Fn(&str) -> bool| {
        text.lines().filter(|line| !is_dropped(line)).collect::<Vec<_>>().join("\n")
    };
    let is_write = |line: &str| line.contains(r#""event":"object""#) && line.contains("prod-config");

    assert_eq!(verdict(text.replace("applicationset-controller", "someone")), Verdict::Violation);
    assert_eq!(verdict(without(&is_write)), Verdict::Inconclusive);
    let last_write = text.lines().rfind(|line| is_write(line)).unwrap();
    assert_eq!(verdict(without(&|line| line == last_write)), Verdict::Inconclusive);
    for event in ["commit", "set", "project"] {
        assert_eq!(
            verdict(without(&|line| line.contains(&format!(r#""event":"{event}""#)))),
            Verdict::Inconclusive,
            "{event}"
        );
    }
}

#[test]
fn taking_values_out_of_the_messages_changes_no_verdict_and_no_fault() {
    let gist = |judgement: &Judgement| {
        let violations =
            judgement.violations.iter().map(|found| (found.rule, found.fault.clone(), found.lines.clone()));
        (judgement.verdict, Vec::from_iter(violations))
    };
    for real in REAL.iter() {
        let mut history = real.history.clone();
        history.records.iter_mut().for_each(|(_, record)| record.event.edit_messages(crate::quote::safe));
        assert_eq!(gist(&judge(&history)), gist(&real.judgement), "{}", real.name);
    }
}
