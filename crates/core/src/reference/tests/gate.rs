use std::collections::HashMap;

use proptest::prelude::*;
use rstest::rstest;

use super::seeded;
use crate::reference::RolloutState::{self, Blocked, Done, Failed, InFlight, NeedsSync, Superseded};
use crate::reference::{Plan, Step, next};

/// Each step is a limit and its applications' standings. The applications are named `a`, `b` and so on.
fn rollout(steps: &[(usize, Vec<RolloutState>)]) -> (Plan, HashMap<String, RolloutState>) {
    let (mut plan, mut rollout_states) = (Plan::default(), HashMap::new());
    let mut names = ('a'..).map(String::from);
    for (limit, members) in steps {
        let applications: Vec<_> = names.by_ref().take(members.len()).collect();
        rollout_states.extend(applications.iter().cloned().zip(members.iter().copied()));
        plan.steps.push(Step { applications, limit: *limit });
    }
    (plan, rollout_states)
}

#[rstest]
#[case::a_whole_step(&[(2, vec![NeedsSync, NeedsSync]), (1, vec![NeedsSync])], Some((0, "ab")))]
#[case::the_next_step(&[(1, vec![Done]), (1, vec![NeedsSync])], Some((1, "b")))]
#[case::past_an_empty_step(&[(0, vec![]), (1, vec![NeedsSync])], Some((1, "a")))]
#[case::back_to_an_earlier_step(&[(1, vec![NeedsSync]), (1, vec![InFlight])], Some((0, "a")))]
#[case::up_to_the_limit(&[(2, vec![Done, InFlight, NeedsSync, NeedsSync])], Some((0, "c")))]
#[case::over_the_limit(&[(1, vec![InFlight, InFlight, NeedsSync])], Some((0, "")))]
#[case::a_failure_keeps_its_place(&[(1, vec![Failed, NeedsSync])], Some((0, "")))]
#[case::the_barred_take_no_place(&[(1, vec![Blocked, NeedsSync])], Some((0, "b")))]
#[case::the_superseded_go_first(&[(1, vec![NeedsSync, Superseded])], Some((0, "b")))]
#[case::a_shut_manual_gate(&[(0, vec![NeedsSync]), (1, vec![NeedsSync])], Some((0, "")))]
#[case::a_passed_manual_gate(&[(0, vec![Done]), (1, vec![NeedsSync])], Some((1, "b")))]
#[case::all_done(&[(1, vec![Done]), (1, vec![Done])], None)]
fn the_gate_starts(#[case] steps: &[(usize, Vec<RolloutState>)], #[case] wanted: Option<(usize, &str)>) {
    let (plan, rollout_states) = rollout(steps);
    let started = next(&plan, |name| rollout_states[name]).map(|(step, names)| (step, names.concat()));
    assert_eq!(started, wanted.map(|(step, names)| (step, names.to_owned())));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn nothing_starts_out_of_turn_or_beyond_the_limit(
        steps in prop::collection::vec(
            (0..4_usize, prop::collection::vec(
                prop::sample::select(vec![Done, Done, InFlight, Failed, NeedsSync, Superseded, Blocked]),
                0..5,
            )),
            0..4,
        ),
    ) {
        let (plan, rollout_states) = rollout(&steps);
        let answer = next(&plan, |name| rollout_states[name]);
        let passed = answer.as_ref().map_or(steps.len(), |(step, _)| *step);
        prop_assert!(steps[..passed].iter().flat_map(|(_, members)| members).all(|state| *state == Done));

        if let Some((step, started)) = answer {
            let (limit, members) = &steps[step];
            let busy = members.iter().filter(|state| matches!(state, InFlight | Failed)).count();
            prop_assert!(started.is_empty() || busy + started.len() <= *limit);
            for name in started {
                prop_assert!(matches!(rollout_states[name], NeedsSync | Superseded));
                prop_assert!(plan.steps[step].applications.iter().any(|member| member == name));
            }
        }
    }

    #[test]
    fn following_the_gate_syncs_everything_once_and_in_order(
        shape in prop::collection::vec((1..4_usize, 0..5_usize), 0..5),
    ) {
        let steps: Vec<_> = shape.iter().map(|(limit, size)| (*limit, vec![NeedsSync; *size])).collect();
        let (plan, mut rollout_states) = rollout(&steps);
        let mut synced = Vec::new();
        while let Some((_, started)) = next(&plan, |name| rollout_states[name]) {
            prop_assert!(!started.is_empty() && synced.len() < rollout_states.len());
            rollout_states.extend(started.iter().map(|name| ((*name).to_owned(), Done)));
            synced.extend(started);
        }
        let planned: Vec<_> = plan.steps.iter().flat_map(|step| &step.applications).map(String::as_str).collect();
        prop_assert_eq!(synced, planned);
    }
}
