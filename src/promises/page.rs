//! Writes `docs/promises.md` from the list.

use std::fmt::Write;
use std::fs;

use super::{Promise, topics};

const PATH: &str = "docs/promises.md";
/// The page is written by hand down to this line.
const MARK: &str = "<!-- The rest is made from tests/promises. -->\n";

fn row(promise: &Promise) -> String {
    let Some(fixture) = &promise.fixture else {
        return format!("| {} | None: {} |", promise.says, promise.none.as_deref().unwrap_or_default());
    };
    let variant = promise.variant.as_ref().map(|variant| format!(" ({variant})")).unwrap_or_default();
    format!("| {} | `{fixture}{variant}` |", promise.says)
}

#[test]
fn the_page_of_promises_is_current() {
    let page = fs::read_to_string(PATH).unwrap();
    let mut current = format!("{}{MARK}", page.split_once(MARK).unwrap().0);
    for (_, topic) in topics() {
        write!(current, "\n## [{}]({})\n\n| Promise | Fixture |\n|---|---|\n", topic.title, topic.link)
            .unwrap();
        topic.promises.iter().for_each(|promise| writeln!(current, "{}", row(promise)).unwrap());
    }
    if std::env::var("INSTA_UPDATE").as_deref() == Ok("always") {
        return fs::write(PATH, current).unwrap();
    }
    assert!(page == current, "update {PATH} with `INSTA_UPDATE=always cargo test --lib promises`");
}
