use std::collections::BTreeSet;

use futures::executor::block_on;

use super::scenario::{Extra, Move};
use super::shrink::cuts;
use super::{Forecast, GeneratedScenario, Generator, shrink};
use crate::fixture::Fixture;

fn texts(seed: u64, count: usize) -> Vec<String> {
    Generator::new(seed).take(count).map(|generated| generated.fixture("A scenario.", &[])).collect()
}

#[test]
fn a_seed_always_gives_the_same_scenarios_and_another_seed_others() {
    assert_eq!(rollcheck_core::argocd::digest_of_text(&texts(1, 40).concat()), "6272157d9401");
    assert_eq!(texts(7, 10), texts(7, 20)[..10]);
    assert!(texts(7, 20).iter().all(|text| !texts(8, 1).contains(text)));
}

#[test]
fn every_scenario_and_every_cut_of_it_is_a_valid_fixture() {
    for (index, generated) in Generator::new(2).take(200).enumerate() {
        let cuts = if index % 12 == 11 { cuts(&generated) } else { Vec::new() };
        for text in
            cuts.iter().chain([&generated]).map(|generated| generated.fixture("It says: \"so\".", &[]))
        {
            assert!(
                Fixture::parse("x", "x", &text).inspect_err(|error| println!("{error}")).is_ok(),
                "{text}"
            );
        }
    }
}

#[test]
fn no_generated_file_begins_with_a_brace() {
    assert!(texts(3, 200).iter().all(|text| !text.contains("|\n    {")));
}

#[test]
fn scenarios_use_the_whole_vocabulary() {
    let all = texts(3, 200).concat();
    let words = "NotIn tier maxUpdate: 50% hold: fail: release: -hook PreSync PostSync refresh: recurse generators: \
                 allow deny manualSync Prune=false IgnoreExtraneous SkipDryRun remove: delete: admin pause: restart: lag: catchUp remote";
    assert_eq!(Vec::from_iter(words.split(' ').filter(|word| !all.contains(word))), [""; 0]);
}

#[test]
fn steering_aims_at_more_states_than_chance_does() {
    let aims = |all_generated: Generator| {
        let states = |generated: GeneratedScenario| {
            Vec::from_iter(Forecast::of(&generated).into_iter().map(|(state, _)| state))
        };
        all_generated.take(100).flat_map(states).collect::<BTreeSet<_>>().len()
    };
    for seed in 1..=3 {
        let (steered, by_chance) = (aims(Generator::new(seed)), aims(Generator::unsteered(seed)));
        assert!(steered * 10 > by_chance * 13, "{steered} against {by_chance}");
    }
}

/// A fault that needs one protected resource, and a commit that drops it once all has settled.
fn drops_a_protected_resource(generated: &GeneratedScenario) -> bool {
    let is_protected = |name: &_| generated.app(*name).is_some_and(|app| app.extra == Some(Extra::Protected));
    generated.moves.windows(2).any(|pair| {
        matches!(pair, [Move::Settle, Move::Commit { touched, drops_extras: true, .. }] if touched.iter().any(is_protected))
    })
}

#[test]
fn shrinking_keeps_only_what_the_fault_needs() {
    let faulty: Vec<_> = Generator::new(4).take(300).filter(drops_a_protected_resource).collect();
    assert!(faulty.len() > 5);
    for generated in faulty {
        let (small, is_minimal) =
            block_on(shrink(generated, &[], async |generated| Some(drops_a_protected_resource(generated))));
        assert!(is_minimal && drops_a_protected_resource(&small));
        assert_eq!((small.apps.len(), small.stages.len(), small.steps().len()), (1, 1, 3), "{small:#?}");
    }
}

#[test]
fn a_steady_fault_is_not_cut_down_to_one_that_shows_every_other_time() {
    let generated = Generator::new(4)
        .find(|generated| drops_a_protected_resource(generated) && generated.apps.len() > 2)
        .unwrap();
    let mut tried = Vec::new();
    let shows = async |generated: &GeneratedScenario| {
        tried.push(generated.clone());
        let is_first_time = tried.iter().filter(|earlier| *earlier == generated).count() == 1;
        Some(drops_a_protected_resource(generated) || is_first_time)
    };
    assert!(drops_a_protected_resource(&block_on(shrink(generated, &[], shows)).0));
}

#[test]
fn shrinking_that_runs_out_of_time_keeps_its_gains() {
    let generated = Generator::new(4).find(|generated| generated.apps.len() > 3).unwrap();
    let mut turns = 0..6;
    let (small, is_minimal) = block_on(shrink(generated.clone(), &[], async |_| turns.next().map(|_| true)));
    assert!(!is_minimal && small.fixture("", &[]).len() < generated.fixture("", &[]).len());
}
