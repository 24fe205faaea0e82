//! Cases worked out from Argo CD's pages on progressive syncs and sync windows, and laws that hold for any input.

mod gate;
mod steps;
mod window;

use proptest::test_runner::{Config, RngSeed};

fn seeded() -> Config {
    Config { cases: 128, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn strings(words: &[&str]) -> Vec<String> {
    words.iter().map(|word| (*word).to_owned()).collect()
}
