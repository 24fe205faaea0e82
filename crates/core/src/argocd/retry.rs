//! Reads a retry policy.

use jiff::SignedDuration;
use serde_json::Value;

use crate::history::{Retry, text};

/// The back-offs of further retries are not added up: a policy with that many outlasts any run.
const MOST_RETRIES: u64 = 1_000;

/// What `policy` has in store for a sync that has failed `failures` times.
pub fn retry(policy: &Value, failures: u64) -> Retry {
    let backoff = &policy["backoff"];
    let (first, longest) = (seconds(&backoff["duration"], 5.0), seconds(&backoff["maxDuration"], 180.0));
    let factor = backoff["factor"].as_f64().unwrap_or(2.0);
    let wait = |failures: u64| {
        let wait = first * factor.powf(failures as f64);
        if longest > 0.0 { wait.min(longest) } else { wait }.ceil() as u64
    };
    let limit = policy["limit"].as_i64().unwrap_or(0);
    let last = u64::try_from(limit).ok().map(|limit| limit.min(failures.saturating_add(MOST_RETRIES)));
    Retry {
        wait_seconds: wait(failures),
        remaining_seconds: last.map(|last| (failures..=last).map(wait).fold(0, u64::saturating_add)),
        refreshes: policy["refresh"] == true,
    }
}

/// A bare number is in seconds.
fn seconds(duration: &Value, default: f64) -> f64 {
    let duration = text(duration);
    let with_unit = || duration.parse::<SignedDuration>().ok().map(|own| own.as_secs_f64());
    duration.parse().ok().or_else(with_unit).unwrap_or(default)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::retry;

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
        let retry = retry(&policy, failures);
        assert_eq!((retry.wait_seconds, retry.remaining_seconds), (wait, remaining));
    }
}
