//! A sync skips a hook or a resource, or runs one at the wrong time.

use crate::faults::prelude::*;

/// The writes that the violation cites, with their lines.
pub fn written<'a>(case: &Case<'a>) -> impl Iterator<Item = (usize, &'a Object)> {
    case.violation.lines.iter().filter_map(|line| match &case.history.record(*line)?.event {
        Event::Object(object) => Some((*line, object)),
        _ => None,
    })
}
