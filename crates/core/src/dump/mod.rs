//! One state of Argo CD's objects, as `explain` and the faults read it.
//!
//! A dump has no history to go by. So a fault is named only where the dump holds that fault's own evidence, and the
//! state is `unknown` where two causes would look alike.

mod context;
mod finding;
mod objects;
mod seen;
mod symptom;

pub use context::Context;
pub use finding::{Cause, Finding, State};
pub use objects::{Added, App, Dump, Id, Set};
pub use seen::{NO_FINALIZERS, Seen};
pub use symptom::{Loop, Overtaking, Symptom};
