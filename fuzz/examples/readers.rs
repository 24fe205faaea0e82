//! Feeds libFuzzer's input to every reader, and what they accept to the checker. Any panic is a fault.

#![no_main]

use rollcheck_core::history;
use rollcheck_scenario::{fixture, suite};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(history) = history::History::parse(bytes) {
        rollcheck_core::judge(&history);
    } else if let Ok(text) = str::from_utf8(bytes) {
        let _ = fixture::Fixture::parse("fuzz", "fuzz.yaml", text);
        let _ = suite::Expectations::parse("fuzz.yaml", text);
    }
});
