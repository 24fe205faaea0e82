//! Splits the work of a run between machines.

use std::str::FromStr;

use crate::report::{Share, Subject};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shard {
    index: usize,
    count: usize,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text.split_once('/').map(|(k, n)| (k.trim().parse::<usize>(), n.trim().parse()));
        match numbers {
            Some((Ok(k), Ok(count))) if (1..=count).contains(&k) => Ok(Self { index: k - 1, count }),
            _ => Err("give K/N with K from 1 to N, such as 1/2"),
        }
    }
}

impl Shard {
    pub fn is_whole(self) -> bool {
        self.count == 1
    }

    /// Lets a merge tell which other shards of `all` it lacks.
    pub fn of(self, all: &[Subject]) -> Share {
        let targets = indexmap::IndexSet::<_>::from_iter(
            all.iter().map(|target| format!("{} {}", target.argocd, target.backend)),
        );
        let work = rollcheck_core::argocd::digest_of_text(&serde_json::json!(all).to_string());
        Share { on: Vec::from_iter(targets).join(" and "), work, count: self.count, index: self.index + 1 }
    }

    /// This shard's jobs on each version. Jobs are dealt round-robin, since adjacent ones take about equally long.
    pub fn share<T: Clone>(self, jobs: &[T], versions: usize) -> Vec<Vec<T>> {
        let on = |version: usize| {
            let places = (version * jobs.len()..).zip(jobs);
            places.filter(|(place, _)| place % self.count == self.index).map(|(_, job)| job.clone()).collect()
        };
        (0..versions).map(on).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shards_are_even_and_hold_each_job_once() {
        for (size, versions, count) in [(19, 2, 2), (19, 4, 3), (1, 3, 2), (2, 1, 5), (60, 4, 7)] {
            let jobs: Vec<usize> = (0..size).collect();
            let shares: Vec<_> =
                (0..count).map(|index| Shard { index, count }.share(&jobs, versions)).collect();
            for version in 0..versions {
                let mut dealt: Vec<usize> = shares.iter().flat_map(|share| share[version].clone()).collect();
                dealt.sort_unstable();
                assert_eq!(dealt, jobs);
            }
            assert!(shares.iter().all(|share| share.concat().len().abs_diff(size * versions / count) <= 1));
        }
    }

    #[test]
    fn only_k_of_n_is_a_shard() {
        assert_eq!("2/3".parse(), Ok(Shard { index: 1, count: 3 }));
        assert!(["0/2", "3/2", "1/0", "1", "a/b", "-1/2"].iter().all(|text| text.parse::<Shard>().is_err()));
    }
}
