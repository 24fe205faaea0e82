//! The whole messages behind this command's quotations, which only `--verbose-errors` shows.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use rollcheck_core::quote::Withheld;

static WITHHELD: Mutex<Withheld> = Mutex::new(Withheld::new());
static IS_ASKED_FOR: AtomicBool = AtomicBool::new(false);

pub fn ask_for_all() {
    IS_ASKED_FOR.store(true, Ordering::Relaxed);
}

pub fn is_asked_for() -> bool {
    IS_ASKED_FOR.load(Ordering::Relaxed)
}

/// What may be shown of another program's message.
pub fn quote(message: &str) -> String {
    WITHHELD.lock().unwrap_or_else(PoisonError::into_inner).brief(message)
}

pub fn messages() -> Vec<String> {
    WITHHELD.lock().unwrap_or_else(PoisonError::into_inner).iter().map(|(whole, _)| whole.clone()).collect()
}
