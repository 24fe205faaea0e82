//! One state of Argo CD's objects, as `explain` and the faults read it.
//!
//! A dump has no history to go by. So a fault is named only where the dump holds that fault's own evidence, and the
//! state is `unknown` where two causes would look alike.

mod app;
mod context;
mod finding;
mod objects;
mod resources;
mod seen;
mod set;
mod symptom;
mod trouble;

pub use app::{App, Branch, Deployment};
pub use context::{Context, Taken};
pub use finding::{Cause, Finding, Patience, State, Wait};
pub use objects::{Added, Dump, Id};
pub use resources::{LiveObject, Resources};
pub use seen::{NO_FINALIZERS, Seen};
pub use set::Set;
pub use symptom::{Loop, Overtaking, Symptom};
pub use trouble::{Ailment, Trouble};
