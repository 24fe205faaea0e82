//! Each violation with the events that it cites, and what the controllers logged then.

use std::path::Path;

use maud::{Markup, html};
use rollcheck_core::check::{Violation, seconds};
use rollcheck_core::history::History;
use rollcheck_core::timeline::describe;

use super::{file_link, web_link};
use crate::report::logs::Logs;

/// A stalled step can give 500 violations that all say the same thing.
pub const SHOWN: usize = 10;
/// An application with hundreds of resources makes a long event.
const EVENT_CHARS: usize = 8_000;

/// `path` is the history's path, relative to `dir`.
pub fn of(violations: &[Violation], history: &History, id: &str, dir: &Path, path: &Path) -> Markup {
    if violations.is_empty() {
        return html! {};
    }
    let logs = Logs::read(dir.join(path).parent().unwrap_or(dir), history);
    html! {
        @for (number, violation) in (1..).zip(violations).take(SHOWN) {
            @let anchor = format!("{id}-v{number}");
            @let cited: Vec<_> = violation.lines.iter().filter_map(|line| Some((line, history.record(*line)?))).collect();
            article .violation id=(anchor) tabindex="-1" {
                h2 { "Violation " (number) ": " (violation.rule) }
                dl {
                    dt { "Happened" } dd { (violation.message) }
                    dt { "Should" } dd { (violation.should) }
                    dt { "Basis" }
                    dd { (violation.basis) ": " (web_link(violation.source.as_deref().unwrap_or("stated by the fixture"))) }
                    dt { "Evidence" }
                    dd .cites {
                        @for (line, _) in &cited { a href={ "#" (anchor) "-line" (line) } { "line " (line) } " " }
                        a href={ "#" (anchor) "-logs" } { "logs" }
                    }
                }
                @for (line, record) in &cited {
                    .event id={ (anchor) "-line" (line) } tabindex="-1" {
                        p { strong { "Line " (line) ", at " (seconds(record.t)) ": " } (describe(&history.header, &record.event)) }
                        details {
                            summary { "The event as recorded" }
                            pre { (format!("{:.EVENT_CHARS$}", serde_json::to_string_pretty(record).unwrap_or_default())) }
                        }
                    }
                }
                .event id={ (anchor) "-logs" } tabindex="-1" {
                    @let excerpts = logs.around(violation);
                    @if excerpts.is_empty() { p { "No saved log has a line of this run from around then." } }
                    @for excerpt in excerpts {
                        p { strong { "Around then, each different line once, in " (file_link(&path.with_file_name(&excerpt.file))) } }
                        pre .log tabindex="0" { @for (number, text) in excerpt.lines { (format!("{number:>6}  {text}\n")) } }
                    }
                }
            }
        }
    }
}
