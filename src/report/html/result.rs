//! One result's page: its verdict, its timeline, and the evidence.

use std::path::Path;

use maud::{Markup, html};
use rollcheck_core::check::seconds;
use rollcheck_core::history::{Controller, History};
use rollcheck_core::timeline::Timeline;

use super::front::{sign, tone};
use super::picture::{Picture, legend};
use super::{evidence, file_link, web_link};
use crate::report::matrix::{cell, tested};
use crate::report::{Outcome, open_history};

/// A set whose claim flips without end would otherwise fill the page.
const STORY_ROWS: usize = 300;

pub fn page(result: &Outcome, id: &str, dir: &Path) -> Markup {
    let history = result.history.as_ref().map(|path| (path, open_history(&dir.join(path))));
    let facts = tested(&[result]).into_iter().filter(|(_, value)| !value.is_empty());
    html! {
        section .result id=(id) tabindex="-1" {
            nav { a href="#matrix" { "← All fixtures" } }
            h1 { (result.subject.title()) }
            p .lead { span class={ "badge " (tone(result)) } { (sign(result)) " " (cell(&[result])) } }
            p .faint { @for (name, value) in facts { (name) " " (value) " · " } (result.seconds) " s" }
            @if let Some((_, Ok(history))) = &history {
                p { (history.header.about) }
                @for link in history.header.links.iter().filter(|link| !result.reports.contains(link)) {
                    p .faint { "See " (web_link(link)) }
                }
            }
            @for sentence in result.why().iter().chain(&result.differences) { p .notice { (sentence) } }
            @if !result.violations.is_empty() {
                ol .faults { @for (index, violation) in result.violations.iter().enumerate().take(evidence::SHOWN) {
                    li { a href={ "#" (id) "-v" (index + 1) } { strong { (violation.rule) } } ": " (violation.message) }
                } }
                @if result.violations.len() > evidence::SHOWN {
                    p { "report.json has " (result.violations.len() - evidence::SHOWN) " more." }
                }
            }
            @for note in &result.notes { p { strong { "Note: " } (note) } }
            @for fault in result.faults() { p { "The fault " strong { (fault.id) } ": " (fault.title) ". " (fault.about) " Its standing is " (fault.standing_in_words()) } }
            @for link in &result.reports {
                p { (if result.expected { "Known from " } else { "Reported in " }) (web_link(link)) }
            }
            @if let Some(advice) = &result.workaround { p { "Workaround: " (advice) } }
            @if !result.nudged.is_empty() { p { (result.nudged.join(", ")) " " (crate::report::outcome::NUDGED) "." } }
            @match &history {
                None => {},
                Some((_, Err(error))) => p .notice { "There is no timeline: " (error) },
                Some((path, Ok(history))) => {
                    (timelines(result, history, id))
                    (evidence::of(&result.violations, history, id, dir, path))
                    (files(dir, path))
                },
            }
        }
    }
}

fn timelines(result: &Outcome, history: &History, id: &str) -> Markup {
    let whole = Timeline::of(history);
    let picture = Picture::new(&whole, history, &result.violations, Some(id));
    html! {
        h2 { "Timeline" }
        .scroll tabindex="0" role="group" aria-label="Timeline" { (picture.overview()) }
        (legend())
        @if let Some(cases) = result.judged_in_words() { p .judged { "Cases judged: " (cases) "." } }
        details { summary { "The timeline as a table" } (story(&picture.digest)) }
        @if picture.is_abridged() { @for group in &whole.groups {
            details {
                summary { (group.title) ": all " (group.lanes.len()) " applications" }
                .scroll tabindex="0" role="group" aria-label=(group.title) { (picture.group(group)) }
            }
        } }
    }
}

fn story(timeline: &Timeline) -> Markup {
    let mut rows: Vec<_> = timeline.marks.iter().map(|mark| (mark.at, "", mark.words())).collect();
    for lane in timeline.lanes() {
        for (name, track) in lane.tracks() {
            let said = |(at, word): (_, Option<&String>)| {
                (at, &*lane.name, format!("{name}: {}", word.map_or("none", |word| word)))
            };
            rows.extend(track.changes().map(said));
        }
    }
    rows.sort_by_key(|(at, ..)| *at);
    let rows: Vec<_> = rows.chunk_by(|one, other| (one.0, one.1) == (other.0, other.1)).collect();
    html! {
        table {
            thead { tr { @for name in ["Time", "History line", "Application", "What"] { th scope="col" { (name) } } } }
            tbody { @for row in rows.iter().take(STORY_ROWS) { @if let [(at, name, _), ..] = row {
                tr {
                    td { (seconds(at.t)) } td { (at.line) } td { (name) }
                    td { (row.iter().map(|(.., what)| what.as_str()).collect::<Vec<_>>().join("; ")) }
                }
            } } }
        }
        @if rows.len() > STORY_ROWS { p { "The history has " (rows.len() - STORY_ROWS) " more." } }
    }
}

fn files(dir: &Path, history: &Path) -> Markup {
    let logs = Controller::BOTH.map(|controller| history.with_file_name(format!("{controller}.log")));
    let word = history.to_string_lossy();
    html! {
        h2 { "Files" }
        p { (file_link(history)) @for log in logs.iter().filter(|log| dir.join(log).is_file()) { " · " (file_link(log)) } }
        p { "To pack this result for a bug report, run in this report's directory:" }
        pre { "rollcheck bundle " (shlex::try_quote(&word).unwrap_or_default()) " --out repro" }
    }
}
