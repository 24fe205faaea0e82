//! What a fault is given to recognise itself in a history, and the questions that several faults ask of it.

pub mod case;
pub mod damage;
pub mod deletions;
pub mod hangs;
pub mod limits;
pub mod loops;
pub mod order;
pub mod past;
pub mod readings;
pub mod stalls;
pub mod syncs;
