//! `index.html`: one file that holds the matrix and every timeline, and loads nothing.
//!
//! The address's fragment chooses the view, so links, the keyboard and the back button work with no script.

mod evidence;
mod front;
mod picture;
mod result;

use std::path::Path;

use maud::{DOCTYPE, Markup, PreEscaped, html};
pub use picture::standalone;

use super::{Outcome, Report};

const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";

impl Report {
    /// The fragment that opens one of its results.
    pub(super) fn address_of(&self, result: &Outcome) -> Option<String> {
        self.results.element_offset(result).map(|index| format!("#{}", anchor(index)))
    }

    pub(super) fn html(&self) -> String {
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy" content=(POLICY);
                    link rel="icon" href="data:,";
                    title { "rollcheck: " (self.totals()) }
                    style { (PreEscaped(include_str!("page.css"))) (PreEscaped(picture::STYLE)) }
                }
                body {
                    svg .patterns aria-hidden="true" { (picture::patterns()) }
                    main {
                        (front::page(self))
                        @for (index, outcome) in self.results.iter().enumerate() {
                            (result::page(outcome, &anchor(index), &self.dir))
                        }
                    }
                    script { (PreEscaped(include_str!("filters.js"))) }
                }
            }
        };
        page.into_string()
    }
}

fn anchor(index: usize) -> String {
    format!("r{}", index + 1)
}

/// A report or a history may have been edited, so only the web's own schemes become links.
fn web_link(address: &str) -> Markup {
    let is_web = address.starts_with("https://") || address.starts_with("http://");
    html! { @if is_web { a href=(address) rel="noreferrer" { (address) } } @else { (address) } }
}

fn file_link(path: &Path) -> Markup {
    let parts = path
        .iter()
        .map(|part| url::form_urlencoded::byte_serialize(part.as_encoded_bytes()).collect::<String>());
    let address =
        parts.fold(".".to_owned(), |address, part| format!("{address}/{}", part.replace('+', "%20")));
    html! { a href=(address) { (path.file_name().unwrap_or_default().display()) } }
}
