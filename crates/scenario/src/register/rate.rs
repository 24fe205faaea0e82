//! In how many attempts something showed, and what that is evidence of.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::yaml::{Node, Problem};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rate {
    pub shown: usize,
    pub of: usize,
}

impl Rate {
    /// A race that shows 7 times in 10 gets through this many attempts in a row 3 times in 100.
    pub const ENOUGH: usize = 10;

    pub fn count(attempts: impl IntoIterator<Item = bool>) -> Self {
        let each = attempts.into_iter().map(|shows| Self { shown: shows.into(), of: 1 });
        each.sum()
    }

    pub fn is_mixed(self) -> bool {
        0 < self.shown && self.shown < self.of
    }

    /// Whether every attempt can be expected to show it. Where it is known to be a race, a few in a row prove nothing.
    pub fn is_certain(self, is_race: bool) -> bool {
        self.shown == self.of && (!is_race || self.of >= Self::ENOUGH)
    }

    /// Whether it is higher than `other` by more than chance explains: Fisher's exact test, one-sided, at 5%.
    pub fn exceeds(self, other: Self) -> bool {
        let ln_choose = |n: usize, k: usize| {
            (0..k).map(|index| ((n - index) as f64 / (index + 1) as f64).ln()).sum::<f64>()
        };
        let (shown, of) = (self.shown + other.shown, self.of + other.of);
        let chance = |here: usize| {
            (ln_choose(self.of, here) + ln_choose(other.of, shown - here) - ln_choose(of, shown)).exp()
        };
        (self.shown..=shown.min(self.of)).map(chance).sum::<f64>() < 0.050_001
    }

    pub(crate) fn read(node: &Node) -> Result<Self, Problem> {
        let text = node.text()?;
        let numbers =
            text.split_once(" of ").and_then(|(shown, of)| Some((shown.parse().ok()?, of.parse().ok()?)));
        let rate =
            numbers.map(|(shown, of)| Self { shown, of }).filter(|rate| rate.shown <= rate.of && rate.of > 0);
        rate.ok_or_else(|| node.expected("a count such as `7 of 10`"))
    }
}

impl std::iter::Sum for Rate {
    fn sum<I: Iterator<Item = Self>>(rates: I) -> Self {
        rates.fold(Self::default(), |sum, rate| Self {
            shown: sum.shown.saturating_add(rate.shown),
            of: sum.of.saturating_add(rate.of),
        })
    }
}

impl std::fmt::Display for Rate {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} of {}", self.shown, self.of)
    }
}

/// How reliably a violation shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum When {
    /// In every run.
    Always,
    /// It is a race, so a pass is expected too.
    Sometimes,
}
