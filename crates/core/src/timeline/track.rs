//! One value over time.

use crate::trace::Moment;

#[derive(Debug, Clone, PartialEq)]
pub struct Track<T>(Vec<(Moment, Option<T>)>);

impl<T> Default for Track<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: PartialEq> Track<T> {
    pub(super) fn set(&mut self, at: Moment, value: Option<T>) {
        if self.0.last().and_then(|(_, last)| last.as_ref()) != value.as_ref() {
            self.0.push((at, value));
        }
    }

    pub(super) fn map<U>(&self, convert: impl Fn(&T) -> U) -> Track<U> {
        Track(self.changes().map(|(at, value)| (at, value.map(&convert))).collect())
    }

    pub fn changes(&self) -> impl Iterator<Item = (Moment, Option<&T>)> {
        self.0.iter().map(|(at, value)| (*at, value.as_ref()))
    }

    /// Each value, from when and until when.
    pub fn spans(&self, end: Moment) -> impl Iterator<Item = (Moment, Moment, &T)> {
        let ends = self.0.iter().skip(1).map(|(at, _)| *at).chain([end]);
        self.changes().zip(ends).filter_map(|((from, value), until)| Some((from, until, value?)))
    }

    pub fn at_line(&self, line: usize) -> Option<&T> {
        self.0[..self.0.partition_point(|(at, _)| at.line <= line)].last()?.1.as_ref()
    }
}
