//! What the command writes: results, errors and logs.

use std::io::{ErrorKind, Write};
use std::sync::OnceLock;

use annotate_snippets::{AnnotationKind, Group, Renderer, Snippet};
use rollcheck_scenario::yaml;
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::error::Error;

static FAILURE: OnceLock<ErrorKind> = OnceLock::new();

/// Unlike `println!`, this does not panic, so a run still cleans up. A reader may close the pipe, as `head` does.
pub fn print(text: impl std::fmt::Display) {
    if let Err(cause) = writeln!(std::io::stdout(), "{text}")
        && cause.kind() != ErrorKind::BrokenPipe
    {
        FAILURE.get_or_init(|| cause.kind());
    }
}

/// Fails if anything that was printed has been lost.
pub fn finish() -> Result<(), Error> {
    FAILURE.get().map_or(Ok(()), |kind| {
        Err(crate::report::Error::Replace("standard output".into(), (*kind).into()).into())
    })
}

/// Who reads standard output.
#[derive(Clone, Copy, PartialEq)]
pub enum Reader {
    Person,
    Program,
    /// Whoever can see a pull request.
    Public,
}

/// Prints the messages that were quoted in part, if the user asked for them, and otherwise says how to ask.
pub fn print_withheld(reader: Reader) {
    let messages = crate::withheld::messages();
    let text = match crate::withheld::is_asked_for() {
        _ if messages.is_empty() => return,
        _ if reader == Reader::Public => {
            "`…` stands for what may be your values. To see them, use --verbose-errors without --markdown or --annotate.".to_owned()
        }
        false => "`…` stands for what may be your values. --verbose-errors shows the whole messages.".to_owned(),
        true => format!("The whole messages, which may hold your values:\n\n{}", crate::report::plain(&messages.join("\n\n"))),
    };
    if reader == Reader::Person {
        print(format!("\n{text}"));
    } else {
        let _ = writeln!(std::io::stderr(), "{text}");
    }
}

pub fn print_error(error: &Error) {
    let line = error.mistake_in_a_file().and_then(show_line).unwrap_or_default();
    let error = crate::report::plain(&error.to_string());
    let _ =
        write!(std::io::stderr(), "{} {error}\n{line}", console::style("error:").for_stderr().red().bold());
}

/// Underlines the word that the message quotes, or else the whole line.
fn show_line(mistake: &yaml::Error) -> Option<String> {
    // Control characters in the user's file must not reach the terminal.
    let text = mistake.text.as_ref()?.replace(char::is_control, " ");
    let quoted = mistake.cause.split('`').nth(1).filter(|word| text.contains(word));
    let marked = Some(quoted.unwrap_or(text.trim())).filter(|text| !text.is_empty())?;
    let start = text.find(marked)?;
    let snippet = Snippet::source(&text)
        .line_start(mistake.line)
        .annotation(AnnotationKind::Primary.span(start..start + marked.len()));
    Some(
        Renderer::plain().render(&[Group::with_level(annotate_snippets::Level::ERROR).element(snippet)])
            + "\n",
    )
}

pub fn start_logging(verbose: u8) {
    // Targets match by prefix, so "rollcheck" covers every crate of the workspace.
    let by_flag = || match verbose {
        0 => Targets::new(),
        1 => Targets::new().with_target("rollcheck", Level::INFO),
        _ => Targets::new().with_target("rollcheck", Level::DEBUG),
    };
    let by_variable = std::env::var("RUST_LOG")
        .ok()
        .filter(|filter| !filter.is_empty())
        .and_then(|filter| filter.parse().ok());
    let lines = tracing_subscriber::fmt::layer().with_writer(std::io::stderr);
    let _ = tracing_subscriber::registry()
        .with(lines.with_filter(by_variable.unwrap_or_else(by_flag)))
        .try_init();
}
