//! A timeline in a few lines of plain characters.

use std::collections::BTreeSet;

use console::{Alignment, measure_text_width, pad_str};
use rollcheck_core::check::{Violation, moment_of, seconds};
use rollcheck_core::history::History;
use rollcheck_core::timeline::{Lane, MarkKind, Phase, Scale, Timeline};
use rollcheck_core::trace::Moment;

const LANES: usize = 8;
const NAME_COLUMNS: usize = 24;
const FAULT: char = '!';

#[derive(Debug, Clone, PartialEq)]
pub struct Sketch {
    timeline: Timeline,
    left_out: usize,
    /// When each violation happened, and the application that it names.
    faults: Vec<(Option<String>, Moment)>,
}

impl Sketch {
    pub fn of(history: &History, violations: &[Violation]) -> Self {
        let whole = Timeline::of(history);
        let timeline = whole.digest(violations, LANES);
        let fault =
            |violation: &Violation| Some((violation.application.clone(), moment_of(violation, history)?));
        Self {
            left_out: whole.lanes().count() - timeline.lanes().count(),
            faults: violations.iter().filter_map(fault).collect(),
            timeline,
        }
    }

    /// No line is wider than `width`.
    pub fn lines(&self, width: usize) -> Vec<String> {
        let lanes = self.timeline.groups.iter().flat_map(|group| {
            let step = group.step.map_or_else(|| "-".to_owned(), |step| step.to_string());
            group.lanes.iter().map(move |lane| {
                (
                    format!(
                        "{step} {}",
                        tail(&lane.name, NAME_COLUMNS.min(width / 3).saturating_sub(step.len() + 1))
                    ),
                    lane,
                )
            })
        });
        let lanes: Vec<_> = lanes.collect();
        let longest = lanes.iter().map(|(name, _)| measure_text_width(name)).max().unwrap_or(0);
        let margin = longest.clamp("commit".len(), NAME_COLUMNS).min(width / 3);
        // One column separates the names from the lanes, and one is for a violation at the very end.
        let axis =
            Axis { scale: Scale::of(&self.timeline), columns: width.saturating_sub(margin + 2).max(1) };
        let row = |name: &str, cells: Vec<char>| {
            let line =
                format!("{} {}", pad_str(name, margin, Alignment::Left, Some("~")), String::from_iter(cells));
            line.trim_end().to_owned()
        };

        let mut commits = vec![' '; axis.columns + 1];
        for mark in self.timeline.marks.iter().filter(|mark| mark.kind == MarkKind::Commit) {
            commits[axis.column(mark.at)] = initial(&mark.label);
        }
        let mut lines = vec![row("commit", commits)];
        lines.extend(lanes.iter().map(|(name, lane)| row(name, self.cells(lane, &axis))));
        lines.extend(textwrap::wrap(&self.legend(), width).iter().map(|line| line.replace('\u{a0}', " ")));
        lines
    }

    fn cells(&self, lane: &Lane, axis: &Axis) -> Vec<char> {
        let mut cells = vec![' '; axis.columns + 1];
        for (from, until, phase) in lane.phase.spans(self.timeline.end) {
            cells[axis.column(from)..=axis.column(until).max(axis.column(from))].fill(glyph(*phase));
        }
        let mut taken = BTreeSet::new();
        for (at, revision, column) in
            lane.revision.changes().map(|(at, revision)| (at, revision, axis.column(at)))
        {
            if let Some(revision) = revision.filter(|_| at <= self.timeline.end) {
                cells[column] = initial(revision);
                taken.insert(column);
            }
        }
        // A violation that belongs to no lane is marked on every lane.
        let is_drawn = |name: &String| self.timeline.lanes().any(|lane| lane.name == *name);
        let is_own = |name: &Option<String>| {
            name.as_ref().is_none_or(|name| *name == lane.name || !is_drawn(name) && self.left_out == 0)
        };
        for (_, at) in self.faults.iter().filter(|(name, _)| is_own(name)) {
            let column = axis.column(*at);
            cells[column + usize::from(taken.contains(&column))] = FAULT;
        }
        cells
    }

    fn legend(&self) -> String {
        let phases =
            self.timeline.lanes().flat_map(|lane| lane.phase.changes().filter_map(|(_, phase)| phase));
        let keys = BTreeSet::from_iter(phases).into_iter().map(|phase| format!("{} {phase}", glyph(*phase)));
        let applied = self.timeline.lanes().find_map(|lane| lane.revision.changes().next()?.1);
        let others = [
            applied.map(|name| format!("{} applied", initial(name))),
            Some(format!("{FAULT} violation")),
            Some(format!("({} in all)", seconds(self.timeline.end.t))),
            (self.left_out > 0).then(|| format!("({} more applications)", self.left_out)),
        ];
        // A key stays on one line with its meaning.
        let keys = keys.chain(others.into_iter().flatten()).map(|key| key.replace(' ', "\u{a0}"));
        keys.collect::<Vec<_>>().join("  ")
    }
}

struct Axis {
    scale: Scale,
    columns: usize,
}

impl Axis {
    fn column(&self, at: Moment) -> usize {
        ((self.scale.place(at) * self.columns as f64) as usize).min(self.columns - 1)
    }
}

/// Keeps the end of a long name, which is where names tend to differ.
fn tail(name: &str, most: usize) -> String {
    match name.chars().count().checked_sub(most) {
        None | Some(0) => name.to_owned(),
        Some(excess) => std::iter::once('~').chain(name.chars().skip(excess + 1)).collect(),
    }
}

fn initial(name: &str) -> char {
    name.chars().next().filter(char::is_ascii_alphanumeric).unwrap_or('*')
}

fn glyph(phase: Phase) -> char {
    match phase {
        Phase::Done => '=',
        Phase::Failed => 'x',
        Phase::Syncing => '>',
        Phase::Unready => '~',
        Phase::Deleting => '-',
        Phase::Due => '?',
        Phase::Shut => '#',
        Phase::Waiting => '.',
    }
}
