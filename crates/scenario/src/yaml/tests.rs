//! Files as people save them, and files that must be refused.

use rollcheck_core::spelling::did_you_mean;
use rstest::rstest;
use serde_json::json;

use super::*;

fn refusal(text: &str) -> String {
    Document::parse("f.yaml", text).unwrap_err().to_string()
}

#[rstest]
#[case::crlf("a: |\r\n  one\r\nb: {c: 1}\r\n")]
#[case::byte_order_mark("\u{feff}a: |\n  one\nb: {c: 1}\n")]
#[case::markers_and_comments("# top\n---\na: | # text\n  one\nb: {c: 1}\n---\n# nothing more\n")]
#[case::chained_merges("x-1: &one {c: 1}\nx-2: &two {<<: *one}\na: \"one\\n\"\nb: {<<: [*two, {c: 2}]}\n")]
fn reads_like_a_clean_file(#[case] text: &str) {
    assert_eq!(Document::parse("f.yaml", text).unwrap().root.to_json(), json!({"a": "one\n", "b": {"c": 1}}));
}

#[rstest]
#[case("# only a comment\n", "f.yaml:1:", "empty")]
#[case("a: 1\nb: 2\na: 3\n", "f.yaml:3:", "`a` appears twice")]
#[case("a: 1\n---\nb: 2\n", "f.yaml:3:", "second YAML document")]
#[case("a: 1\nb: {name: ${id}-dev}\n", "f.yaml:2:", "placeholder in quotes")]
#[case("a: 1\nb: [x, ${id}]\n", "f.yaml:2:", "placeholder in quotes")]
#[case("a: 1\nb: {{.env}}\n", "f.yaml:2:", "in quotes")]
#[case("a:\n\tb: 1\n", "f.yaml:2:", "not tabs")]
#[case("```yaml\na: 1\n```\n", "f.yaml:1:", "Markdown fence")]
#[case("a:\u{a0}1\nb: 2\n", "f.yaml:2:", "non-breaking")]
#[case("a: !secret b\n", "f.yaml:1:", "tags are not supported")]
fn names_the_line_and_the_cause(#[case] text: &str, #[case] start: &str, #[case] cause: &str) {
    let message = refusal(text);
    assert!(message.starts_with(start) && message.contains(cause), "{message}");
}

#[test]
fn a_dump_gets_the_same_advice() {
    let error = super::Part::all("a:\u{a0}1\nb: 2\n")[0].each_object("dump", drop).unwrap_err();
    assert!(error.cause.contains("non-breaking"), "{error}");
}

#[test]
fn refuses_what_is_over_a_limit() {
    assert!(refusal(&"#".repeat(MAX_FILE_BYTES + 1)).contains("larger than 1 MiB"));
    assert!(refusal(&format!("{}{}", "[".repeat(65), "]".repeat(65))).contains("nest"));
    assert!(refusal(&"[".repeat(MAX_FILE_BYTES)).contains("nest"));
    let aliases = format!("a: &a {}\nb: [{}]", "x".repeat(100_000), "*a,".repeat(200));
    assert!(refusal(&aliases).contains("expands to over"));
    let doubling: String = (1..40).map(|n| format!("k{n}: &a{n} [*a{0}, *a{0}]\n", n - 1)).collect();
    assert!(refusal(&format!("k0: &a0 x\n{doubling}")).contains("expand"));
}

#[test]
fn suggests_only_near_words() {
    assert_eq!(did_you_mean("stpes", ["files", "steps"]).unwrap(), "did you mean `steps`?");
    assert_eq!(did_you_mean("deny", ["windows/deny"]).unwrap(), "did you mean `windows/deny`?");
    assert_eq!(did_you_mean("banana", ["files", "steps"]), None);
}

#[rstest]
#[case("a: [1\nb: 2", true)]
#[case(r#"{"kind":"Secret","token":"hunter22" x}"#, false)]
#[case("secretGenerator: [{literals: [key=hunter22}]", false)]
#[case("a: b: https://me:hunter22@example.invalid", false)]
fn the_line_is_shown_unless_it_may_hold_a_credential(#[case] text: &str, #[case] is_shown: bool) {
    assert_eq!(Document::parse("f.yaml", text).unwrap_err().text.is_some(), is_shown);
}

#[test]
fn a_user_s_scalars_are_read_as_kubectl_reads_them() {
    let document = super::Part::all("[010, 1_000, 08, -0x1f, 0, 0.5, '010', 0-1, 01:30, 1_0.5, On, oN]")[0]
        .parse("x")
        .unwrap()
        .unwrap();
    assert_eq!(
        document.root.to_json(),
        serde_json::json!([8, 1000, 8, -31, 0, 0.5, "010", "0-1", "01:30", 10.5, true, "oN"])
    );
}
