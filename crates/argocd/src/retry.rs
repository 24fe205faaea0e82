//! When a failed sync is tried again.

use jiff::SignedDuration;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::lenient::objects;
use crate::text;

objects! {
    /// `limit` is below zero for no limit.
    #[derive(Serialize)]
    RetryPolicy { limit: Option<i64>, backoff: Backoff, refresh: Option<bool> }
    #[derive(Serialize)]
    Backoff { duration: Value, factor: Option<i64>, max_duration: Value }
}

/// What a failed sync's retry policy has in store.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Retry {
    /// The back-off before the next attempt.
    pub wait_seconds: u64,
    /// The sum of the back-offs that are left, or `None` if there is no limit.
    pub remaining_seconds: Option<u64>,
    /// `retry.refresh`: each attempt takes the newest revision.
    pub refreshes: bool,
}

impl Retry {
    /// Whether its attempts will be used up soon enough to wait for that.
    pub fn is_soon_over(&self) -> bool {
        self.remaining_seconds.is_some_and(|seconds| seconds <= crate::thresholds::PATIENCE_SECONDS)
    }

    /// The words that follow "it is retried".
    pub fn how_long(&self) -> String {
        self.remaining_seconds.map_or("for ever".to_owned(), |seconds| format!("for up to {seconds} s more"))
    }
}

/// The back-offs of further retries are not added up: a policy with that many outlasts any run.
const MOST_RETRIES: u64 = 1_000;

impl RetryPolicy {
    /// What it has in store for a sync that has failed `failures` times.
    pub fn after(&self, failures: u64) -> Retry {
        let backoff = &self.backoff;
        let (first, longest) = (seconds(&backoff.duration, 5.0), seconds(&backoff.max_duration, 180.0));
        let factor = backoff.factor.unwrap_or(2) as f64;
        let wait = |failures: u64| {
            let wait = first * factor.powf(failures as f64);
            if longest > 0.0 { wait.min(longest) } else { wait }.ceil() as u64
        };
        let limit = self.limit.unwrap_or(0);
        let last = u64::try_from(limit).ok().map(|limit| limit.min(failures.saturating_add(MOST_RETRIES)));
        Retry {
            wait_seconds: wait(failures),
            remaining_seconds: last.map(|last| (failures..=last).map(wait).fold(0, u64::saturating_add)),
            refreshes: self.refresh == Some(true),
        }
    }
}

/// A bare number is in seconds.
fn seconds(duration: &Value, default: f64) -> f64 {
    let duration = text(duration);
    let with_unit = || duration.parse::<SignedDuration>().ok().map(|parsed| parsed.as_secs_f64());
    duration.parse().ok().or_else(with_unit).unwrap_or(default)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::RetryPolicy;

    #[rstest::rstest]
    #[case::defaults(json!({"limit": 5}), 1, 10, Some(310))]
    #[case::capped(json!({"limit": 7}), 6, 180, Some(360))]
    #[case::endless(json!({"limit": -1, "backoff": {"duration": "2s", "factor": 1}}), 9, 2, None)]
    #[case::bare_seconds(json!({"limit": 1, "backoff": {"duration": "3"}}), 1, 6, Some(6))]
    #[case::minutes(json!({"limit": 2, "backoff": {"duration": "10m", "factor": 1, "maxDuration": "1h"}}), 1, 600, Some(1_200))]
    #[case::huge(json!({"limit": i64::MAX}), u64::MAX, 180, Some(0))]
    fn back_offs_follow_the_policy(
        #[case] policy: serde_json::Value,
        #[case] failures: u64,
        #[case] wait: u64,
        #[case] remaining: Option<u64>,
    ) {
        let retry = crate::read::<RetryPolicy>(&policy).after(failures);
        assert_eq!((retry.wait_seconds, retry.remaining_seconds), (wait, remaining));
    }
}
