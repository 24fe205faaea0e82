//! A cluster that outlives one command. A keeper process owns it, and others use it through a socket.

mod client;
mod keeper;
mod protocol;
mod register;

pub use client::{Reservation, attach, reserve};
pub use keeper::keep;
pub use register::{Entry, entries, find};
