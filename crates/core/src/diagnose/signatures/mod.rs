//! One signature for each fault in `faults/`, in files by the kind of harm.
//!
//! A signature states positive evidence of its fault's mechanism, and never reads the history's header. No two may fit
//! one case, and none may be the leftover of the others.

mod deletions;
mod hangs;
mod hooks;
mod limits;
mod loops;
mod order;
mod readings;
mod stalls;
mod syncs;
mod writes;

use super::case::Case;

pub struct Signature {
    pub fault: &'static str,
    pub fits: fn(&Case) -> bool,
}

const fn signature(fault: &'static str, fits: fn(&Case) -> bool) -> Signature {
    Signature { fault, fits }
}

pub fn all() -> impl Iterator<Item = &'static Signature> {
    let groups = [
        order::ALL,
        limits::ALL,
        stalls::ALL,
        loops::ALL,
        hooks::ALL,
        syncs::ALL,
        hangs::ALL,
        deletions::ALL,
        writes::ALL,
        readings::ALL,
    ];
    groups.into_iter().flatten()
}
