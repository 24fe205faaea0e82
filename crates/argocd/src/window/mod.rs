//! Whether a project's sync windows admit a sync at a given moment.

mod schedule;

use jiff::{SignedDuration, Timestamp};
pub use schedule::Schedule;

use crate::lenient::objects;
use crate::{Release, glob};

objects! {
    #[derive(serde::Serialize)]
    Window {
        kind: String,
        schedule: String,
        duration: String,
        time_zone: String,
        applications: Vec<String>,
        namespaces: Vec<String>,
        clusters: Vec<String>,
        and_operator: bool,
        manual_sync: bool,
        sync_overrun: bool,
    }
}

/// An application, as a window's selectors see it.
#[derive(Debug, Clone, Copy)]
pub struct Target<'a> {
    pub name: &'a str,
    /// The destination's namespace.
    pub namespace: &'a str,
    /// The destination cluster's name and URL, as far as they are known.
    pub clusters: &'a [String],
}

/// Clocks differ and events arrive late, so nothing this close to a window's edge is judged.
const EDGE: SignedDuration = SignedDuration::from_secs(2);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Open,
    Shut,
    /// Near an edge, or a case on which the docs are silent.
    Unsure,
}

impl Access {
    /// What can be said when either of two answers may be the true one.
    pub fn either(self, other: Self) -> Self {
        if self == other { self } else { Self::Unsure }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Initiator {
    /// Auto-sync or a rollout.
    Automated,
    /// An automated sync that began while it was allowed.
    Overrunning,
    Person,
}

/// By the docs: a window that names the cluster holds the application, whichever name of it either uses.
pub fn should_hold(windows: &[Window], target: Target, initiator: Initiator, at: Timestamp) -> Access {
    let Some(windows) = read(windows.iter().filter(|window| window.selects(target))) else {
        return Access::Unsure;
    };
    let around = |offset| {
        at.checked_add(offset)
            .ok()
            .and_then(|at| access_at(&windows, initiator, at))
            .unwrap_or(Access::Unsure)
    };
    around(-EDGE).either(around(SignedDuration::ZERO)).either(around(EDGE))
}

/// By what Argo CD does: it matches only the name or URL that is `written` in the application's destination.
/// Before 3.0 it also looks up the URL of a cluster that is given by name: see [`crate::Destination::seen_by_windows`].
pub fn does_hold(
    windows: &[Window],
    target: Target,
    written: &[String],
    initiator: Initiator,
    at: Timestamp,
) -> Access {
    should_hold(windows, Target { clusters: written, ..target }, initiator, at)
}

/// `None` if one cannot be read.
fn read<'a>(windows: impl Iterator<Item = &'a Window>) -> Option<Vec<(&'a Window, Schedule)>> {
    windows.map(|window| Some((window, Schedule::of(window).ok()?))).collect()
}

/// The access at one instant, with no allowance for [`EDGE`]. `None` if a window cannot be read.
fn access_at(windows: &[(&Window, Schedule)], initiator: Initiator, at: Timestamp) -> Option<Access> {
    let (mut denying, mut closed, mut allowed) = (Vec::new(), Vec::new(), false);
    for (window, schedule) in windows {
        match (window.kind.as_str(), schedule.is_active(at)?) {
            ("deny", true) => denying.push(window),
            ("deny", false) => {}
            ("allow", true) => allowed = true,
            ("allow", false) => closed.push(window),
            _ => return None,
        }
    }
    if denying.is_empty() && (allowed || closed.is_empty()) {
        return Some(Access::Open);
    }
    let blocking = if denying.is_empty() { closed } else { denying };
    let count = |waives: fn(&Window) -> bool| blocking.iter().filter(|window| waives(window)).count();
    Some(match initiator {
        Initiator::Overrunning if count(|window| window.sync_overrun) == blocking.len() => Access::Open,
        Initiator::Automated | Initiator::Overrunning => Access::Shut,
        Initiator::Person => match count(|window| window.manual_sync) {
            // The sync may have begun while it was allowed, and then it may overrun too.
            0 if count(|window| window.sync_overrun) < blocking.len() => Access::Shut,
            all if all == blocking.len() => Access::Open,
            _ => Access::Unsure,
        },
    })
}

impl Window {
    pub fn selects(&self, target: Target) -> bool {
        let any_of = |patterns: &[String], values: &[&str]| {
            let matches =
                |pattern: &String| pattern == "*" || values.iter().any(|value| glob::matches(pattern, value));
            (!patterns.is_empty()).then(|| patterns.iter().any(matches))
        };
        let answers = [
            any_of(&self.applications, &[target.name]),
            any_of(&self.namespaces, &[target.namespace]),
            any_of(&self.clusters, &Vec::from_iter(target.clusters.iter().map(String::as_str))),
        ];
        answers.contains(&Some(true)) && !(self.and_operator && answers.contains(&Some(false)))
    }

    /// The first release that knows all the fields that it sets. `None` if every release does.
    pub fn oldest_release(&self) -> Option<Release> {
        self.sync_overrun.then_some(Release(3, 5)).or(self.and_operator.then_some(Release(3, 0)))
    }

    /// The first field that Argo CD cannot read.
    pub fn unreadable_field(&self) -> Option<&'static str> {
        if matches!(&*self.kind, "allow" | "deny") { Schedule::of(self).err() } else { Some("kind") }
    }
}

/// Whether a rollout may sync now, and when the windows next open and shut, looking [`EDGES_AHEAD`] edges ahead.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Outlook {
    pub is_open: bool,
    pub opens: Option<Timestamp>,
    pub shuts: Option<Timestamp>,
}

/// How many window starts and ends to search: over a week's worth for a window that starts every minute.
const EDGES_AHEAD: usize = 12_000;

/// `None` if a window cannot be read.
pub fn outlook(windows: &[&Window], now: Timestamp) -> Option<Outlook> {
    let windows = &read(windows.iter().copied())?;
    let is_open = |at| access_at(windows, Initiator::Automated, at).map(|access| access == Access::Open);
    let next_edge =
        |after: &Timestamp| windows.iter().filter_map(|(_, schedule)| schedule.next_edge(*after)).min();
    let now = Timestamp::from_second(now.as_second()).ok()?;
    let open = is_open(now)?;
    let mut edges = std::iter::successors(next_edge(&now), next_edge).take(EDGES_AHEAD);
    let [first, second] = [!open, open].map(|wanted| edges.find(|edge| is_open(*edge) == Some(wanted)));
    Some(Outlook {
        is_open: open,
        opens: if open { second } else { first },
        shuts: if open { first } else { second },
    })
}
