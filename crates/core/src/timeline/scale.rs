//! Places moments along an axis on which quiet stretches are short.
//!
//! A linear axis would not do: faults are in events milliseconds apart, and proving a standstill takes seconds.

use std::collections::BTreeSet;

use super::{MarkKind, Timeline};
use crate::trace::Moment;

/// Added to every gap, so that two events in the same millisecond are drawn apart.
const LEAST_MILLIS: f64 = 10.0;

#[derive(Debug, Clone)]
pub struct Scale {
    /// The moments at which something changes, each with its position on the axis, from 0 to 1.
    knots: Vec<(Moment, f64)>,
}

impl Scale {
    pub fn of(timeline: &Timeline) -> Self {
        let acts = timeline.marks.iter().filter(|mark| mark.kind != MarkKind::Nudge).map(|mark| mark.at);
        let mut moments: BTreeSet<Moment> = acts.chain([Moment::default(), timeline.end]).collect();
        for lane in timeline.lanes() {
            moments.extend(lane.allowed.changes().map(|(at, _)| at));
            moments.extend(lane.phase.changes().map(|(at, _)| at));
            moments.extend(lane.revision.changes().map(|(at, _)| at));
        }
        let (mut knots, mut length) = (Vec::<(Moment, f64)>::new(), 0.0);
        for at in moments {
            length += knots
                .last()
                .map_or(0.0, |(last, _)| (at.t.saturating_sub(last.t) as f64 + LEAST_MILLIS).sqrt());
            knots.push((at, length));
        }
        Self { knots: knots.into_iter().map(|(at, place)| (at, place / length.max(1.0))).collect() }
    }

    pub fn place(&self, at: Moment) -> f64 {
        self.between(self.knots.partition_point(|(knot, _)| knot.line <= at.line), at.t)
    }

    pub fn place_of_millis(&self, millis: u64) -> f64 {
        self.between(self.knots.partition_point(|(knot, _)| knot.t < millis), millis)
    }

    /// The last line whose state shows at `place`.
    pub fn line_at(&self, place: f64) -> usize {
        self.knots[..self.knots.partition_point(|(_, knot_place)| *knot_place <= place)]
            .last()
            .map_or(0, |(at, _)| at.line)
    }

    fn between(&self, next: usize, millis: u64) -> f64 {
        match (next.checked_sub(1).and_then(|index| self.knots.get(index)), self.knots.get(next)) {
            (Some((from, start)), Some((until, end))) => {
                let share =
                    millis.saturating_sub(from.t) as f64 / until.t.saturating_sub(from.t).max(1) as f64;
                start + (end - start) * share.min(1.0)
            }
            (Some((_, start)), None) => *start,
            (None, _) => 0.0,
        }
    }
}
