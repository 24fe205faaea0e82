//! The search itself, which only asks for attempts and reads what they showed.

use std::collections::BTreeMap;
use std::fmt;

use rollcheck_cluster::tools::UPSTREAM;
use rollcheck_scenario::register::Rate;
use semver::Version;
use serde_json::{Value, json};

use super::trial::{Causes, Trial};
use crate::catalog;
use crate::error::Error;

const FEWEST: usize = 3;
const MOST: usize = 50;
/// How likely it may be, at most, that a release has a race and shows it in none of its attempts.
const RISK: f64 = 0.01;

#[derive(Debug)]
pub struct Bisection {
    /// The two releases on either side of the change, the one that behaves as `--good` first.
    pub sides: [Version; 2],
    causes: Causes,
    trials: BTreeMap<Version, Trial>,
    /// The releases between the two sides, which could not be decided.
    pub skipped: Vec<Version>,
}

/// `releases` runs from the good one to the bad one, which may be the older. `play` brings a trial up to a count.
pub async fn bisect(
    mut releases: Vec<Version>,
    repeat: Option<usize>,
    mut play: impl AsyncFnMut(&Version, &mut Trial, usize) -> Result<(), Error>,
) -> Result<Bisection, Error> {
    let mut trials = BTreeMap::<Version, Trial>::new();
    let mut tried = async |version: &Version, count: usize| {
        let trial = trials.entry(version.clone()).or_default();
        if trial.played < count {
            play(version, trial, count).await?;
        }
        Ok::<_, Error>(trial.clone())
    };
    let ends = [releases[0].clone(), releases[releases.len() - 1].clone()];
    let first = repeat.unwrap_or(FEWEST);
    let mut both = async |count: usize| {
        let pair = [tried(&ends[0], count).await?, tried(&ends[1], count).await?];
        match ends.iter().zip(&pair).find(|(_, trial)| trial.attempts.is_empty() && trial.partial.is_empty())
        {
            Some(end) => Err(no_verdict(end)),
            None => Ok(pair),
        }
    };
    // More attempts can show that a difference was chance, and so change what is looked for.
    let mut count = first;
    let (causes, is_in_bad) = loop {
        let pair = both(count).await?;
        let found = difference(&pair);
        let wanted = found.as_ref().map_or(Rate::ENOUGH, |(causes, is_in_bad)| {
            enough(causes, pair[usize::from(*is_in_bad)].rate(causes))
        });
        if repeat.is_some() || wanted <= count {
            let same = || {
                format!(
                    "the fixture goes the same way on {} and {}, in {count} attempts on each; \
                     choose other versions, or raise --repeat",
                    ends[0], ends[1]
                )
            };
            let undecided = ends.iter().zip(&pair).find(|(_, trial)| trial.attempts.is_empty());
            break found.ok_or_else(|| undecided.map_or_else(|| Error::usage(same()), no_verdict))?;
        }
        count = wanted;
    };

    let mut skipped = Vec::new();
    while releases.len() > 2 {
        let middle = releases.len() / 2;
        let mut trial = tried(&releases[middle], first).await?;
        if trial.rate(&causes).shown == 0 && !trial.attempts.is_empty() {
            trial = tried(&releases[middle], count).await?;
        }
        match trial.rate(&causes) {
            Rate { shown: 0, of } if of < count => skipped.push(releases.remove(middle)),
            rate if (rate.shown > 0) == is_in_bad => releases.truncate(middle + 1),
            _ => drop(releases.drain(..middle)),
        }
    }
    let sides = [releases[0].clone(), releases[releases.len() - 1].clone()];
    skipped.retain(|release| (*release > sides[0]) != (*release > sides[1]));
    skipped.sort();
    Ok(Bisection { sides, causes, trials, skipped })
}

fn no_verdict((version, trial): (&Version, &Trial)) -> Error {
    Error::keeper(format!("{version} gave no verdict; {}", trial.obstacle.as_deref().unwrap_or_default()))
}

/// The causes that show at only one end of the range, and whether that end is the bad one.
fn difference([good, bad]: &[Trial; 2]) -> Option<(Causes, bool)> {
    let only = |one: &Trial, other: &Trial| {
        if other.attempts.is_empty() { Causes::new() } else { &one.causes() - &other.causes() }
    };
    [(only(bad, good), true), (only(good, bad), false)].into_iter().find(|(causes, _)| !causes.is_empty())
}

/// How many attempts must all be free of `causes`, given their rate where they do show.
fn enough(causes: &Causes, rate: Rate) -> usize {
    let is_steady = |id: &String| catalog::fault(id).is_some_and(|fault| !fault.is_race());
    if rate.shown == rate.of && causes.iter().any(is_steady) {
        return FEWEST;
    }
    let chance = rate.shown as f64 / (rate.of + 1) as f64;
    ((RISK.ln() / (1.0 - chance).ln()).ceil() as usize).clamp(Rate::ENOUGH, MOST)
}

impl Bisection {
    fn link(&self) -> String {
        let [one, other] = &self.sides;
        format!("{UPSTREAM}/compare/v{}...v{}", one.min(other), one.max(other))
    }

    pub fn to_json(&self) -> Value {
        let runs = self.trials.iter().map(|(version, trial)| {
            let Rate { shown, of } = trial.rate(&self.causes);
            let verdict = if of == 0 {
                "inconclusive"
            } else if trial.causes().is_empty() {
                "pass"
            } else {
                "violation"
            };
            json!({"argocd": version, "verdict": verdict, "shown": shown, "of": of, "reason": trial.obstacle})
        });
        let [last_good, first_bad] = &self.sides;
        json!({
            "format": 1, "last_good": last_good, "first_bad": first_bad, "runs": Vec::from_iter(runs),
            "causes": self.causes, "skipped": self.skipped, "compare": self.link(),
        })
    }
}

impl fmt::Display for Bisection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let causes = Vec::from_iter(self.causes.iter().cloned()).join(" or ");
        for (version, trial) in &self.trials {
            let result = match (&trial.obstacle, trial.rate(&self.causes)) {
                (Some(obstacle), Rate { of: 0, .. }) => obstacle.clone(),
                (_, rate) => format!("{causes} in {rate}"),
            };
            writeln!(f, "{}", crate::report::wrapped(&result, &format!("{:<10}", version.to_string()), 10))?;
        }
        let [good, bad] = &self.sides;
        writeln!(
            f,
            "\nThe last good release is {good}, and the first bad one is {bad}, among those that can be had."
        )?;
        if !self.skipped.is_empty() {
            writeln!(
                f,
                "These lie between, and gave no verdict: {}.",
                Vec::from_iter(self.skipped.iter().map(Version::to_string)).join(", ")
            )?;
        }
        f.write_str(&self.link())
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    /// A letter for each release: `.` passes, `x` breaks, `r` breaks every fourth time, `o` has another fault, `?` is undecided,
    /// and `s` rests short.
    async fn search(story: &str) -> Result<Bisection, Error> {
        let releases = Vec::from_iter((0..story.len()).map(|patch| Version::new(3, 0, patch as u64)));
        let play = async |version: &Version, trial: &mut Trial, count: usize| {
            for attempt in trial.played + 1..=count {
                let letter = story.as_bytes()[version.patch as usize];
                trial.partial.extend((letter == b's').then(|| Causes::from(["rests-short".into()])));
                trial.attempts.extend(match letter {
                    b'?' | b's' => None,
                    b'x' => Some(Causes::from(["order".into()])),
                    b'r' if attempt % 4 == 0 => Some(Causes::from(["order".into()])),
                    b'o' => Some(Causes::from(["prune".into()])),
                    _ => Some(Causes::new()),
                });
            }
            trial.played = count;
            Ok(())
        };
        bisect(releases, None, play).await
    }

    #[rstest]
    #[case::a_regression("..xxxxx", [1, 2], 0)]
    #[case::a_fix("xxxxx..", [4, 5], 0)]
    #[case::a_race("..rrrrr", [1, 2], 0)]
    #[case::another_fault_on_the_way("..ooxxx", [3, 4], 0)]
    #[case::resting_short("xxsssss", [1, 2], 0)]
    #[case::resting_short_frees_of_nothing("...sxxx", [2, 4], 1)]
    #[case::undecided_at_the_change("...?xxx", [2, 4], 1)]
    #[case::undecided_elsewhere(".xx?xxx", [0, 1], 0)]
    #[tokio::test]
    async fn the_change_is_found(#[case] story: &str, #[case] sides: [u64; 2], #[case] skipped: usize) {
        let found = search(story).await.unwrap();
        assert_eq!((found.sides.map(|release| release.patch), found.skipped.len()), (sides, skipped));
    }

    #[rstest]
    #[case("...", "the same way")]
    #[case("r.x", "the same way")]
    #[case("s.s", "gave no verdict")]
    #[case("?.x", "gave no verdict")]
    #[tokio::test]
    async fn ends_that_do_not_differ_give_no_answer(#[case] story: &str, #[case] says: &str) {
        assert!(search(story).await.unwrap_err().to_string().contains(says));
    }
}
