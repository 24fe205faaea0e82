use proptest::prelude::*;
use rstest::rstest;

use super::{seeded, strings};
use crate::history::{Application, Expression, StepSpec};
use crate::reference::Plan;

fn application(name: &str, labels: &[(&str, &str)]) -> Application {
    let labels = labels.iter().map(|(key, value)| ((*key).to_owned(), (*value).to_owned())).collect();
    Application { name: name.into(), labels, ..Application::default() }
}

fn expression(key: &str, operator: &str, values: &[&str]) -> Expression {
    Expression { key: key.into(), operator: operator.into(), values: strings(values) }
}

fn step(expressions: &[Expression]) -> StepSpec {
    StepSpec { match_expressions: expressions.to_vec(), max_update: None }
}

fn limit(max_update: Option<&str>, size: usize) -> usize {
    let spec = StepSpec { max_update: max_update.map(str::to_owned), ..step(&[]) };
    Plan::new(&[spec], &vec![Application::default(); size]).steps[0].limit
}

#[rstest]
#[case::in_any_value(&[expression("env", "In", &["dev", "qa"])], true)]
#[case::in_no_value(&[expression("env", "In", &["dev"])], false)]
#[case::in_without_the_label(&[expression("tier", "In", &["web"])], false)]
#[case::not_in_listed(&[expression("env", "NotIn", &["dev", "qa"])], false)]
#[case::not_in_unlisted(&[expression("env", "NotIn", &["dev"])], true)]
#[case::not_in_without_the_label(&[expression("tier", "NotIn", &["web"])], true)]
#[case::all_hold(&[expression("env", "In", &["qa"]), expression("zone", "In", &["eu"])], true)]
#[case::one_fails(&[expression("env", "In", &["qa"]), expression("zone", "In", &["us"])], false)]
#[case::not_in_beats_in(&[expression("env", "In", &["qa"]), expression("env", "NotIn", &["qa"])], false)]
#[case::unknown_operator(&[expression("env", "Exists", &[])], false)]
#[case::unknown_operator_without_the_label(&[expression("tier", "Exists", &[])], true)]
#[case::no_expressions(&[], true)]
fn expressions_select(#[case] expressions: &[Expression], #[case] selected: bool) {
    let plan = Plan::new(&[step(expressions)], [&application("app", &[("env", "qa"), ("zone", "eu")])]);
    assert_eq!((plan.steps[0].applications.len() == 1, plan.unmatched.is_empty()), (selected, selected));
}

#[test]
fn an_application_belongs_to_the_first_step_that_selects_it() {
    let specs = [step(&[expression("env", "In", &["dev"])]), step(&[expression("env", "NotIn", &["lab"])])];
    let applications = ["prod", "lab", "dev"].map(|env| application(env, &[("env", env)]));
    let plan = Plan::new(&specs, &applications);
    assert_eq!(plan.steps[0].applications, ["dev"]);
    assert_eq!(plan.steps[1].applications, ["prod"]);
    assert_eq!(plan.unmatched, ["lab"]);
}

#[rstest]
#[case::unbounded_by_default(None, 7, 7)]
#[case::a_count(Some("2"), 7, 2)]
#[case::a_manual_gate(Some("0"), 7, 0)]
#[case::a_manual_gate_in_percent(Some("0%"), 7, 0)]
#[case::rounded_down(Some("10%"), 29, 2)]
#[case::at_least_one(Some("10%"), 3, 1)]
#[case::everything(Some("100%"), 7, 7)]
#[case::a_word(Some("half"), 7, 7)]
#[case::a_fraction(Some("12.5%"), 7, 7)]
#[case::negative(Some("-1"), 7, 7)]
fn max_update_resolves(#[case] max_update: Option<&str>, #[case] size: usize, #[case] wanted: usize) {
    assert_eq!(limit(max_update, size), wanted);
}

#[test]
fn a_percentage_is_of_the_step_and_not_of_the_set() {
    let half = StepSpec { max_update: Some("50%".into()), ..step(&[expression("env", "In", &["prod"])]) };
    let applications = ["dev", "dev", "prod", "prod"].map(|env| application(env, &[("env", env)]));
    assert_eq!(Plan::new(&[half, step(&[])], &applications).steps[0].limit, 1);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn each_application_has_one_place_and_a_further_step_moves_none(
        envs in prop::collection::vec(0..4_u8, 0..12),
        selectors in prop::collection::vec((prop::sample::select(vec!["In", "NotIn"]), 0..4_u8), 1..5),
    ) {
        let applications: Vec<_> = ('a'..)
            .zip(envs)
            .map(|(name, env)| application(&name.to_string(), &[("env", &env.to_string())]))
            .collect();
        let specs: Vec<_> = selectors
            .iter()
            .map(|(operator, env)| step(&[expression("env", operator, &[&env.to_string()])]))
            .collect();
        let plan = Plan::new(&specs, &applications);

        let mut placed: Vec<_> =
            plan.steps.iter().flat_map(|step| &step.applications).chain(&plan.unmatched).collect();
        placed.sort();
        prop_assert_eq!(placed, applications.iter().map(|view| &view.name).collect::<Vec<_>>());
        prop_assert!(plan.steps.starts_with(&Plan::new(&specs[..specs.len() - 1], &applications).steps));
    }

    #[test]
    fn a_percentage_gives_the_most_that_stay_within_it_or_else_one(percent in 1..=100_usize, size in 1..200_usize) {
        let allowed = limit(Some(&format!("{percent}%")), size);
        prop_assert!((1..=size).contains(&allowed));
        prop_assert!(allowed == 1 || allowed * 100 <= size * percent);
        prop_assert!((allowed + 1) * 100 > size * percent);
    }
}
