//! Each application's views, and what its set said of it, line by line. A trace keeps only the latest.

use std::collections::HashMap;
use std::ops::Range;

use crate::history::{Application, Claim, Event, History};

type Series<'a, T> = HashMap<&'a str, Vec<(usize, T)>>;

#[derive(Default)]
pub struct Past<'a> {
    claims: Series<'a, Option<&'a Claim>>,
    views: Series<'a, &'a Application>,
}

/// A change of what a set says of an application.
#[derive(Clone, Copy)]
pub struct Transition<'a> {
    pub line: usize,
    pub from: Option<&'a Claim>,
    pub to: Option<&'a Claim>,
}

impl<'a> Past<'a> {
    pub fn of(history: &'a History) -> Self {
        let mut past = Self::default();
        for (line, record) in &history.records {
            match &record.event {
                Event::Claim { application, status } => {
                    past.claims.entry(application).or_default().push((*line, status.as_ref()));
                }
                Event::Application(view) => past.views.entry(&view.name).or_default().push((*line, view)),
                _ => {}
            }
        }
        past
    }

    /// The claim at the first of `lines`, and each later one among them.
    pub fn claims(&self, name: &str, lines: Range<usize>) -> Vec<&'a Claim> {
        during(&self.claims, name, lines).iter().filter_map(|(_, claim)| *claim).collect()
    }

    /// The view at the first of `lines`, and each later one among them.
    pub fn views(&self, name: &str, lines: Range<usize>) -> Vec<&'a Application> {
        during(&self.views, name, lines).iter().map(|(_, view)| *view).collect()
    }

    pub fn view_at(&self, name: &str, line: usize) -> Option<&'a Application> {
        self.views(name, line..line + 1).pop()
    }

    /// The changes of claim after the first of `lines`.
    pub fn transitions(&self, name: &str, lines: Range<usize>) -> Vec<Transition<'a>> {
        let pairs = during(&self.claims, name, lines).array_windows();
        pairs.map(|[(_, from), (line, to)]| Transition { line: *line, from: *from, to: *to }).collect()
    }

    /// If the set calls the application Pending at `line`, the line at which it began to.
    pub fn pending_since(&self, name: &str, line: usize) -> Option<usize> {
        let (since, claim) = during(&self.claims, name, line..line + 1).last()?;
        (*claim == Some(&Claim::Pending)).then_some(*since)
    }
}

fn during<'s, T>(series: &'s Series<T>, name: &str, lines: Range<usize>) -> &'s [(usize, T)] {
    let all = series.get(name).map_or(&[][..], Vec::as_slice);
    let until = &all[..all.partition_point(|(line, _)| *line < lines.end)];
    &until[until.partition_point(|(line, _)| *line <= lines.start).saturating_sub(1)..]
}
