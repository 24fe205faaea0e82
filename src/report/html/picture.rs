//! A timeline as SVG. Every state has a word and a texture, so colour adds nothing of its own.

use std::collections::BTreeMap;

use maud::{Markup, PreEscaped, html};
use rollcheck_core::check::{Violation, moment_of, seconds};
use rollcheck_core::history::History;
use rollcheck_core::timeline::{Group, Lane, Mark, MarkKind, Phase, Scale, Timeline};
use rollcheck_core::trace::Moment;

pub const STYLE: &str = include_str!("picture.css");

const LANES: usize = 12;
const WIDTH: i64 = 1160;
const LEFT: i64 = 100;
const RIGHT: i64 = 1140;
const ROW: i64 = 18;
const CHART: i64 = 64;
/// The width of one letter, in pixels. No letter of the font is much wider.
const LETTER: i64 = 7;
const MARK_ROWS: usize = 6;

const TONES: [(&str, &str); 5] = [
    ("good", "done, healthy"),
    ("busy", "under way"),
    ("wait", "waiting, out of sync"),
    ("due", "should sync"),
    ("bad", "failed, shut"),
];

pub struct Picture<'a> {
    whole: &'a Timeline,
    pub digest: Timeline,
    scale: Scale,
    /// Each violation with its number in the report, and when it happened.
    faults: Vec<(usize, &'a Violation, Moment)>,
    /// The anchor of the page that has the evidence.
    page: Option<&'a str>,
}

/// Draws from the top down.
#[derive(Default)]
struct Sheet {
    y: i64,
    drawn: String,
}

impl Sheet {
    fn add(&mut self, height: i64, draw: impl FnOnce(i64) -> Markup) {
        self.drawn += &draw(self.y).into_string();
        self.y += height;
    }
}

/// A file of its own, with its styles in it.
pub fn standalone(history: &History, violations: &[Violation]) -> String {
    let whole = Timeline::of(history);
    let head = html! { style { (PreEscaped(STYLE)) } (patterns()) };
    let picture = Picture::new(&whole, history, violations, None);
    let svg = picture.frame(&head, |sheet| picture.steps(sheet)).into_string();
    svg.replace(|letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}'), " ") + "\n"
}

pub fn patterns() -> Markup {
    let strokes = [("busy", "M-1 1l2-2M0 8l8-8M7 9l2-2"), ("bad", "M0 0l8 8M0 8l8-8"), ("due", "M4 0v8")];
    html! { defs { @for (tone, path) in strokes {
        pattern id=(tone) width="8" height="8" patternUnits="userSpaceOnUse" {
            rect width="8" height="8" {} path d=(path) {}
        }
    } } }
}

pub fn legend() -> Markup {
    html! {
        p .legend {
            @for (tone, words) in TONES {
                span {
                    svg .picture width="28" height="14" aria-hidden="true" { rect class=(tone) width="28" height="14" {} }
                    " " (words)
                }
            }
        }
        p .faint {
            "In each lane, “reference” is what a correct rollout allows, “revision” the commit that is applied, and "
            "“set's claim” what the ApplicationSet's status says. A nudge asks Argo CD to reconcile, as its periodic "
            "resync would. Quiet stretches are drawn shorter."
        }
    }
}

impl<'a> Picture<'a> {
    pub fn new(
        whole: &'a Timeline,
        history: &History,
        violations: &'a [Violation],
        page: Option<&'a str>,
    ) -> Self {
        let faults = (1..)
            .zip(violations)
            .filter_map(|(number, violation)| Some((number, violation, moment_of(violation, history)?)));
        Self {
            digest: whole.digest(violations, LANES),
            scale: Scale::of(whole),
            faults: faults.collect(),
            whole,
            page,
        }
    }

    pub fn is_abridged(&self) -> bool {
        self.digest.lanes().count() < self.whole.lanes().count()
    }

    pub fn overview(&self) -> Markup {
        self.frame(&html! {}, |sheet| self.steps(sheet))
    }

    pub fn group(&self, group: &Group) -> Markup {
        self.frame(&html! {}, |sheet| group.lanes.iter().for_each(|lane| self.lane(sheet, lane)))
    }

    fn x(&self, at: Moment) -> i64 {
        across(self.scale.place(at))
    }

    fn frame(&self, head: &Markup, fill: impl FnOnce(&mut Sheet)) -> Markup {
        let mut sheet = Sheet { y: 4, ..Sheet::default() };
        let acts = self.marks(&mut sheet);
        self.axis(&mut sheet);
        fill(&mut sheet);
        self.axis(&mut sheet);
        html! {
            svg .picture xmlns="http://www.w3.org/2000/svg" viewBox={ "0 0 " (WIDTH) " " (sheet.y) } {
                (head)
                rect .paper width=(WIDTH) height=(sheet.y) {}
                @for (x, y) in acts { path .act d={ "M" (x) " " (y) "V" (sheet.y - ROW) } {} }
                (PreEscaped(&sheet.drawn))
            }
        }
    }

    fn steps(&self, sheet: &mut Sheet) {
        for (all, shown) in self.whole.groups.iter().zip(&self.digest.groups) {
            let is_abridged = shown.lanes.len() < all.lanes.len();
            sheet.add(ROW + 8, |y| html! {
                rect .band y=(y + 2) width=(WIDTH) height=(ROW + 2) {}
                text .title x="6" y=(y + 16) {
                    (all.title)
                    @if is_abridged { ": " (all.lanes.len()) " applications, " (shown.lanes.len()) " of them in full" }
                }
            });
            if is_abridged {
                sheet.add(CHART + 6, |y| self.count(all, y));
            }
            shown.lanes.iter().for_each(|lane| self.lane(sheet, lane));
        }
        let has_lane = |violation: &Violation| {
            self.whole.lanes().any(|lane| Some(&lane.name) == violation.application.as_ref())
        };
        for fault in self.faults.iter().filter(|(_, violation, _)| !has_lane(violation)) {
            sheet.add(ROW + 4, |y| self.flag(fault, y, y + ROW));
        }
    }

    /// Draws the scenario's actions and the nudges. Returns the point where each action's vertical line begins.
    fn marks(&self, sheet: &mut Sheet) -> Vec<(i64, i64)> {
        let (nudges, acts): (Vec<_>, Vec<_>) =
            self.whole.marks.iter().partition(|mark| mark.kind == MarkKind::Nudge);
        let (mut rows, mut starts) = (Vec::<Vec<(i64, i64)>>::new(), Vec::new());
        // One step can act on many objects, so those marks share a label. Commits get room for their labels first.
        let is_more = |one: &&Mark, next: &&Mark| {
            let shared = |mark: &Mark| mark.label.rsplit_once(['/', ' ']).map(|(start, _)| start.to_owned());
            next.kind == MarkKind::Other
                && shared(one) == shared(next)
                && one.label != next.label
                && next.at.t < one.at.t.saturating_add(1000)
        };
        let mut runs: Vec<_> = acts.chunk_by(is_more).collect();
        runs.sort_by_key(|run| run[0].kind != MarkKind::Commit);
        for (mark, more) in runs.into_iter().map(|run| (run[0], run.len() - 1)) {
            let is_commit = mark.kind == MarkKind::Commit;
            let label = if more == 0 { mark.words() } else { format!("{} and {more} more", mark.words()) };
            let (x, short) = (self.x(mark.at), shortened(&label, 48));
            let width = letters(&short) * LETTER + 8;
            let is_flipped = x + width > WIDTH;
            let room = if is_flipped { (x - width, x) } else { (x, x + width) };
            let is_free =
                |taken: &Vec<(i64, i64)>| taken.iter().all(|other| other.1 <= room.0 || room.1 <= other.0);
            let row = rows.iter().position(is_free).unwrap_or(rows.len());
            // An action with no room for its label still gets its line, and its row in the table.
            if row < MARK_ROWS {
                rows.resize(rows.len().max(row + 1), Vec::new());
                rows[row].push(room);
                sheet.add(0, |y| html! {
                    text .halo .title[is_commit] .end[is_flipped] x=(if is_flipped { x - 4 } else { x + 4 })
                        y=(y + 12 + 15 * row as i64) {
                        title { (label) ", at " (seconds(mark.at.t)) } (short)
                    }
                });
            }
            starts.push((x, sheet.y + 15 * row.min(MARK_ROWS) as i64));
        }
        sheet.add(15 * rows.len() as i64 + 2, |y| caption("scenario", y));
        sheet.add(ROW, |y| html! {
            (caption("nudges", y))
            path .nudge d=(nudges.iter().map(|mark| format!("M{} {}l-4 -7h8z", self.x(mark.at), y + 13)).collect::<String>()) {}
        });
        starts
    }

    fn axis(&self, sheet: &mut Sheet) {
        let (end, mut free) = (self.whole.end.t, 0);
        let stride =
            (0..).map(|power| 1000 * 10_u64.pow(power)).find(|stride| end / stride < 400).unwrap_or(end);
        let ticks = (0..=end / stride)
            .map(|count| (count * stride / 1000, across(self.scale.place_of_millis(count * stride))));
        let ticks: Vec<_> = ticks.filter(|(_, x)| (*x >= free).then(|| free = x + 48).is_some()).collect();
        sheet.add(ROW + 2, |y| html! {
            path .axis d={ "M" (LEFT) " " (y + 2) "H" (RIGHT) @for (_, x) in &ticks { "M" (x) " " (y + 2) "v4" } } {}
            @for (second, x) in &ticks { text .faint .halo .middle x=(x) y=(y + 17) { (second) " s" } }
        });
    }

    fn lane(&self, sheet: &mut Sheet, lane: &Lane) {
        let tracks = lane.tracks();
        let faults =
            self.faults.iter().filter(|(_, violation, _)| violation.application.as_ref() == Some(&lane.name));
        let faults: Vec<_> = faults.collect();
        let heading = ROW * faults.len().max(1) as i64;
        let (top, bottom) = (sheet.y, sheet.y + heading + ROW * tracks.len() as i64);
        sheet.add(heading, |y| html! { text .title .halo x="6" y=(y + 13) { title { (lane.name) } (shortened(&lane.name, 70)) } });
        for (name, track) in tracks {
            // Spans too short to see, as when a claim flips in a loop, share a pixel.
            let mut last = None;
            let spans = track.spans(self.whole.end).filter(|(from, until, _)| {
                self.x(*from) < self.x(*until) || last.replace(self.x(*from)) != Some(self.x(*from))
            });
            sheet.add(ROW, |y| html! {
                (caption(name, y))
                @for (from, until, word) in spans {
                    @let (x, width) = (self.x(from), (self.x(until) - self.x(from)).max(1));
                    rect class=(if name == "revision" { "plain" } else { tone(word) }) x=(x) y=(y + 1) width=(width) height=(ROW - 3) {
                        title { (word) ", from " (seconds(from.t)) }
                    }
                    @if width >= (letters(word).min(4) * LETTER + 3) {
                        text .word x=(x + 3) y=(y + 13) { (shortened(word, ((width - 3) / LETTER) as usize)) }
                    }
                }
            });
        }
        for (row, fault) in (0..).zip(faults) {
            sheet.add(0, |_| self.flag(fault, top + ROW * row, bottom));
        }
        sheet.y += 6;
    }

    fn flag(&self, (number, violation, at): &(usize, &Violation, Moment), y: i64, bottom: i64) -> Markup {
        let label = format!("✗ violation {number}: {}", violation.rule);
        let (x, width) = (self.x(*at), letters(&label) * LETTER + 10);
        let left = if x + width > WIDTH { x - width + 1 } else { x - 1 };
        let flag = html! {
            title { (violation.message) }
            path d={ "M" (x) " " (y) "V" (bottom) } {}
            rect x=(left) y=(y) width=(width) height=(ROW - 1) {}
            text x=(left + 5) y=(y + 13) { (label) }
        };
        match self.page.filter(|_| *number <= super::evidence::SHOWN) {
            Some(page) => html! { a .flag href={ "#" (page) "-v" (number) } { (flag) } },
            None => html! { g .flag { (flag) } },
        }
    }

    /// How many of a step's applications are in each state, stacked.
    fn count(&self, group: &Group, y: i64) -> Markup {
        let counts_at = |x: i64| {
            let line = self.scale.line_at((x - LEFT) as f64 / (RIGHT - LEFT) as f64);
            let mut counts = BTreeMap::<Phase, i64>::new();
            group
                .lanes
                .iter()
                .filter_map(|lane| lane.phase.at_line(line))
                .for_each(|word| *counts.entry(*word).or_default() += 1);
            (x, counts)
        };
        let columns: Vec<_> = (LEFT..RIGHT).step_by(2).map(counts_at).collect();
        let (all, mut areas) = (group.lanes.len() as i64, BTreeMap::<Phase, String>::new());
        let mut labels = Vec::new();
        for run in columns.chunk_by(|one, other| one.1 == other.1) {
            let ((x, counts), width, mut below) = (&run[0], 2 * run.len() as i64, 0);
            for (phase, count) in counts {
                let [bottom, top] = [below, below + count].map(|count| y + CHART - CHART * count / all);
                *areas.entry(*phase).or_default() +=
                    &format!("M{x} {top}h{width}V{}h-{width}z", bottom.max(top + 1));
                let label = format!("{count} {phase}");
                if bottom - top >= ROW - 3 && width > letters(&label) * LETTER {
                    labels.push((x + 3, (top + bottom) / 2 + 4, label));
                }
                below += count;
            }
        }
        html! {
            (caption(&format!("all {all}"), y))
            @for (phase, area) in areas { path class={ "area " (tone(&phase.to_string())) } d=(area) { title { (phase) } } }
            @for (x, y, label) in labels { text .word x=(x) y=(y) { (label) } }
        }
    }
}

fn across(place: f64) -> i64 {
    LEFT + (place * (RIGHT - LEFT) as f64).round() as i64
}

fn caption(name: &str, y: i64) -> Markup {
    html! { text .faint .end x=(LEFT - 8) y=(y + 13) { (name) } }
}

fn letters(text: &str) -> i64 {
    console::measure_text_width(text) as i64
}

fn shortened(text: &str, most: usize) -> String {
    console::truncate_str(text, most, "…").into_owned()
}

fn tone(word: &str) -> &'static str {
    match word {
        "done" | "Synced" | "Healthy" => "good",
        "should sync" => "due",
        "in flight" | "Progressing" | "Pending" | "deleting" | "not yet healthy" => "busy",
        _ if word.starts_with("syncing") => "busy",
        _ if word == "Degraded" || word.ends_with("failed") || word.ends_with("shut") => "bad",
        _ => "wait",
    }
}
