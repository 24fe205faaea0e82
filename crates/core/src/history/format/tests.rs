use rstest::rstest;
use serde_json::json;

use super::{Error, FORMAT, History};

const STEP: &str = r#"{"t":5,"event":"step","summary":"wait"}"#;
const END: &str = r#"{"t":9,"event":"end","ending":{"how":"finished"}}"#;

fn header() -> String {
    json!({
        "format": FORMAT, "fixture": "area/name", "attempt": 1, "about": "", "basis": "documented",
        "links": [], "id": "rc-test", "repo": "file:///repo", "namespace": "argocd", "argocd": "3.4.3",
        "kubernetes": "1.34", "backend": "local", "controller": "argocd", "crds": "", "settings": {},
        "started": "2025-01-15T12:00:00Z",
    })
    .to_string()
}

fn parse(lines: &[&str]) -> Result<History, Error> {
    History::parse(lines.join("\n").as_bytes())
}

fn line_numbers(history: &History) -> Vec<usize> {
    history.records.iter().map(|(line, _)| *line).collect()
}

#[test]
fn what_is_read_is_written_back_the_same() {
    let history = parse(&[&header(), STEP, END]).unwrap();
    let written: Vec<_> =
        history.records.iter().map(|(_, record)| serde_json::to_string(record).unwrap()).collect();
    assert_eq!(written, [STEP, END]);
    assert_eq!(parse(&[&serde_json::to_string(&history.header).unwrap(), STEP, END]).unwrap(), history);
}

#[rstest]
#[case::final_newline("", "\n")]
#[case::bom("\u{feff}", "\n")]
#[case::crlf("", "\r\n")]
#[case::bom_and_crlf("\u{feff}", "\r\n")]
fn an_editor_s_habits_change_nothing(#[case] start: &str, #[case] newline: &str) {
    let text = format!("{start}{}{newline}{STEP}{newline}{END}{newline}", header());
    assert_eq!(History::parse(text.as_bytes()).unwrap(), parse(&[&header(), STEP, END]).unwrap());
}

#[test]
fn blank_lines_are_skipped_and_still_counted() {
    let history = parse(&["", &header(), " \t", STEP, "", "", END, ""]).unwrap();
    assert_eq!(line_numbers(&history), [4, 7]);
}

#[test]
fn a_last_line_is_dropped_wherever_it_is_cut() {
    let last =
        r#"{"t":7,"event":"expect","application":null,"about":"é \"\u00e9","want":{"is":true},"got":-1.5e3}"#;
    let whole = format!("{}\n{STEP}\n{last}", header());
    assert_eq!(line_numbers(&parse(&[&whole]).unwrap()), [2, 3]);
    for length in whole.len() - last.len()..whole.len() {
        let history = History::parse(&whole.as_bytes()[..length]);
        assert_eq!(line_numbers(&history.unwrap()), [2], "cut at byte {length}");
    }
}

#[rstest]
#[case::cut(r#"{"t":7,"event":"st"#)]
#[case::not_json("<<<<<<< HEAD")]
#[case::unknown_event(r#"{"t":7,"event":"teleport"}"#)]
#[case::no_time(r#"{"event":"settled"}"#)]
fn a_broken_middle_line_is_named(#[case] broken: &str) {
    let error = parse(&[&header(), STEP, "", broken, END]).unwrap_err();
    assert!(matches!(error, Error::Event { line: 4, .. }), "{error}");
}

#[test]
fn a_last_line_that_is_whole_and_wrong_is_not_dropped() {
    let error = parse(&[&header(), r#"{"t":7,"event":"teleport"}"#]).unwrap_err();
    assert!(matches!(error, Error::Event { line: 2, .. }), "{error}");
}

#[test]
fn another_format_is_refused_before_its_header_is_read() {
    let error = parse(&[r#"{"format":3}"#, STEP]).unwrap_err();
    assert!(matches!(error, Error::Format(3)), "{error}");
}

#[rstest]
#[case::empty("")]
#[case::an_event(STEP)]
#[case::yaml("about: a fixture")]
#[case::a_report(r#"{"format":1,"results":[]}"#)]
fn a_file_without_a_header_is_refused(#[case] text: &str) {
    let error = parse(&[text]).unwrap_err();
    assert!(matches!(error, Error::Header(_)), "{error}");
}

#[rstest]
#[case("rc-test-dev", "dev")]
#[case("rc-tester", "rc-tester")]
#[case("rc-test", "rc-test")]
fn only_the_run_s_whole_id_is_taken_off_a_name(#[case] name: &str, #[case] short: &str) {
    assert_eq!(parse(&[&header()]).unwrap().header.short(name), short);
}
