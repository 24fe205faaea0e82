use rollcheck_scenario::fixture::Fixture;
use rollcheck_scenario::suite::Expectations;
use rollcheck_scenario::yaml::Document;
use rstest::rstest;
use serde_json::Value;

use super::{STARTER, Schema};
use crate::catalog;

fn validator(schema: Schema) -> impl Fn(&str) -> Result<(), String> {
    let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
    compiler.add_resource("urn:schema", schema.json()).unwrap();
    let index = compiler.compile("urn:schema", &mut schemas).unwrap();
    move |text| {
        let value = Document::parse("file", text).unwrap().root.to_json();
        schemas.validate(&value, index).map_err(|error| format!("{error:#}"))
    }
}

#[test]
fn every_bundled_file_fits_its_schema() {
    let fits = validator(Schema::Fixture);
    fits(STARTER).unwrap();
    for fixture in catalog::fixtures().unwrap() {
        assert_eq!(fits(&fixture.source), Ok(()), "{}", fixture.name);
    }
    validator(Schema::Suite)(include_str!("../../../suites/core.yaml")).unwrap();
    validator(Schema::Expectations)(&catalog::expectations(None).unwrap().to_yaml()).unwrap();
    validator(Schema::Fault)(include_str!("../../../tests/samples/faults-1/sample.yaml")).unwrap();
    validator(Schema::Fault)(include_str!("../../../tests/samples/faults-2/sample.yaml")).unwrap();
}

/// The reader lists what it takes in place of a word that resembles nothing.
#[rstest]
#[case("basis: documented\n", "basis: documented\nzzzzzzzz: 1\n", "/properties")]
#[case("basis: documented\n", "basis: documented\nneeds: {zzzzzzzz: 1}\n", "/definitions/Needs/properties")]
#[case("- release: dev", "- zzzzzzzz: dev", "/definitions/Step/properties")]
#[case("name: B", "zzzzzzzz: B", "/definitions/Commit/properties")]
#[case("sync: OutOfSync", "zzzzzzzz: 1", "/definitions/Aspects/properties")]
#[case("{stock: Deployment}", "{zzzzzzzz: 1}", "/definitions/Stock/properties")]
fn the_schema_offers_the_keys_that_the_reader_takes(#[case] old: &str, #[case] new: &str, #[case] at: &str) {
    let wrong = STARTER.replace(old, new);
    assert!(validator(Schema::Fixture)(&wrong).is_err());
    let cause = Fixture::parse("x", "x", &wrong).unwrap_err().cause;
    let schema = Schema::Fixture.json();
    let offered = schema.pointer(at).and_then(Value::as_object).unwrap().keys().filter(|key| *key != "nudge");
    assert_eq!(cause.split_once("one of: ").unwrap().1, offered.cloned().collect::<Vec<_>>().join(", "));
}

#[test]
fn the_schema_offers_the_rules_that_the_reader_takes() {
    let wrong = "{format: 1, versions: [3.4.3], fixtures: {a: [{versions: [3.4.3], rule: zzzzzzzz}]}}";
    assert!(validator(Schema::Expectations)(wrong).is_err());
    let schema = Schema::Expectations.json();
    let rules = schema["definitions"]["Rule"]["enum"].as_array().unwrap();
    let offered: Vec<_> = rules.iter().filter_map(Value::as_str).collect();
    assert!(Expectations::parse("x", wrong).unwrap_err().cause.ends_with(&offered.join(", ")));
}

#[test]
fn the_schema_refuses_a_misspelt_state() {
    assert!(validator(Schema::Fixture)(&STARTER.replace("sync: OutOfSync", "sync: OutOfSink")).is_err());
}
