//! Says what is going on: live lines on a terminal, plain lines anywhere else.

use std::io::Write;
use std::time::Duration;

use indicatif::{MultiProgress, ProgressBar, ProgressDrawTarget};

/// A handle on standard error, shared by everything that runs side by side.
#[derive(Debug, Clone)]
pub struct Progress {
    bars: MultiProgress,
    quiet: bool,
}

impl Progress {
    pub fn to_stderr() -> Self {
        Self { bars: MultiProgress::new(), quiet: false }
    }

    pub fn silent() -> Self {
        Self { bars: MultiProgress::with_draw_target(ProgressDrawTarget::hidden()), quiet: true }
    }

    /// Takes the live lines away while `print` writes.
    pub fn suspend(&self, print: impl FnOnce()) {
        self.bars.suspend(print);
    }

    /// Prints a permanent line, unlike a spinner's.
    pub fn say(&self, line: &str) {
        if !self.quiet {
            // Errors are ignored, since a kept cluster's process outlives whoever reads its standard error.
            let _ = self.bars.suspend(|| writeln!(std::io::stderr(), "{line}"));
        }
    }

    /// Shows a spinner until the result is dropped. Without a terminal, prints one plain line.
    pub fn begin(&self, label: &str) -> Activity {
        if self.bars.is_hidden() {
            self.say(label);
        }
        let bar = self.bars.add(ProgressBar::new_spinner().with_message(label.to_owned()));
        if !self.bars.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(120));
        }
        Activity { bar, label: label.to_owned() }
    }
}

#[derive(Debug)]
pub struct Activity {
    bar: ProgressBar,
    label: String,
}

impl Activity {
    /// Shown on a terminal only.
    pub fn detail(&self, detail: &str) {
        self.bar.set_message(format!("{}: {detail}", self.label));
    }
}

impl Drop for Activity {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
