use rstest::rstest;
use serde_json::{Value, json};

use super::scene::Scene;
use crate::check::Judgement;
use crate::history::{Basis, Event, ObjectName, Probe, Rule, Want};

fn reading(want: Want, got: Value) -> Judgement {
    let expect = Event::Expect {
        application: Some("app".into()),
        probe: None,
        about: "the reading".into(),
        want,
        got,
    };
    Scene::lone().push(expect).finish()
}

#[rstest]
#[case::number_as_text(Want::Is(json!(2)), json!("2"), json!("20"))]
#[case::is_not(Want::IsNot(json!(true)), Value::Null, json!(true))]
#[case::one_of(Want::OneOf(vec![json!("Failed"), json!("Error")]), json!("Error"), json!("Running"))]
#[case::contains(Want::Contains("denied".into()), json!("sync denied"), json!("synced"))]
fn a_reading_meets_or_breaks_an_expectation(#[case] want: Want, #[case] good: Value, #[case] bad: Value) {
    reading(want.clone(), good).assert_passes();
    reading(want, bad).assert_breaks(Rule::Expect, "app");
}

#[test]
fn the_violation_rests_on_the_fixture_s_own_basis() {
    let violation = &reading(Want::Is(json!(0)), json!(1)).violations[0];
    assert_eq!(violation.basis, Basis::Intent);
    assert_eq!(violation.source.as_deref(), Some("https://example.com/report"));
    assert_eq!(violation.message, "the reading is 1");
    assert_eq!(violation.should, "The fixture expects the reading to be 0.");
}

#[test]
fn a_path_that_never_matched_is_no_pass_and_a_misspelt_one_no_violation() {
    let judge = |want, slip: Option<&str>| {
        let object = ObjectName { kind: "ConfigMap".into(), name: "app".into() };
        let probe = Probe::Field { object, path: "$.data.verison".into() };
        let (application, about) = (Some("app".into()), probe.to_string());
        let mut scene = Scene::lone();
        scene.push(Event::Expect { application, probe: Some(probe.clone()), about, want, got: Value::Null });
        scene.push(Event::NeverMatched { probe, slip: slip.map(Into::into) }).finish()
    };
    judge(Want::IsNot(json!("A")), None).assert_inconclusive("never matched anything");
    judge(Want::Is(json!("A")), Some("version")).assert_inconclusive("did you mean `version`?");
    judge(Want::Is(json!("A")), None).assert_breaks(Rule::Expect, "app");
}
