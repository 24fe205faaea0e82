//! What the tests in `cli` and in `cluster` share.

#![allow(dead_code, reason = "each of the two uses a part")]

pub mod bundle;

use std::path::{Path, PathBuf};

use serde_json::Value;

/// The command with none of the caller's settings, apart from where its cache is.
pub fn command(dir: &Path) -> std::process::Command {
    through(&[], dir)
}

/// The same, started by a program that then becomes it.
pub fn through(starter: &[&str], dir: &Path) -> std::process::Command {
    let words = [starter, &[env!("CARGO_BIN_EXE_rollcheck")]].concat();
    let mut command = unconfigured(words[0], dir);
    command.args(&words[1..]);
    command
}

pub fn unconfigured(program: impl AsRef<std::ffi::OsStr>, dir: &Path) -> std::process::Command {
    let mut command = std::process::Command::new(program);
    command.env_remove("COLUMNS");
    for (name, _) in
        std::env::vars().filter(|(name, _)| name.starts_with("ROLLCHECK_") && name != "ROLLCHECK_CACHE")
    {
        command.env_remove(name);
    }
    command.current_dir(dir);
    command
}

pub fn rollcheck(dir: &Path) -> assert_cmd::Command {
    command(dir).into()
}

/// A place whose clusters nobody else sees, and which sees nobody else's. Only the cache's tools are shared.
pub struct Private {
    pub dir: tempfile::TempDir,
}

impl Private {
    pub fn new() -> Self {
        let cache = std::env::var_os("ROLLCHECK_CACHE").map(PathBuf::from);
        let tools = std::path::absolute(
            cache.unwrap_or_else(|| dirs::cache_dir().unwrap().join("rollcheck")).join("tools"),
        )
        .unwrap();
        let private = Self { dir: tempfile::tempdir().unwrap() };
        for dir in [&tools, &private.temporary(), &private.dir.path().join("cache")] {
            std::fs::create_dir_all(dir).unwrap();
        }
        std::os::unix::fs::symlink(tools, private.dir.path().join("cache/tools")).unwrap();
        private
    }

    pub fn temporary(&self) -> PathBuf {
        self.dir.path().join("tmp")
    }

    pub fn command(&self) -> std::process::Command {
        self.through(&[])
    }

    pub fn through(&self, starter: &[&str]) -> std::process::Command {
        let mut command = through(starter, self.dir.path());
        command.env("ROLLCHECK_CACHE", self.dir.path().join("cache")).env("TMPDIR", self.temporary());
        command
    }
}

impl Drop for Private {
    fn drop(&mut self) {
        let _ = self.command().arg("down").output();
    }
}

/// Writes a shell script that stands in for a program, and returns a `PATH` on which it comes first.
pub fn path_with(dir: &Path, program: &str, script: &str) -> String {
    let bin = dir.join("stand-ins");
    std::fs::create_dir_all(&bin).unwrap();
    // Written by a child: a file that this process has open for writing is busy in whatever another test forks.
    let mut install = assert_cmd::Command::new("install");
    install
        .arg("/dev/stdin")
        .arg(bin.join(program))
        .write_stdin(format!("#!/bin/sh\n{script}\n"))
        .assert()
        .success();
    format!("{}:{}", bin.display(), std::env::var("PATH").unwrap())
}

pub fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples/format-1").join(name)
}

/// Makes the output of a run from a sample history, with one text in it replaced.
pub fn leg(dir: &Path, out: &str, history: &str, (from, to): (&str, &str)) {
    std::fs::write(
        dir.join("edited.jsonl"),
        std::fs::read_to_string(sample(history)).unwrap().replace(from, to),
    )
    .unwrap();
    rollcheck(dir).args(["check", "edited.jsonl", "--out", out]).output().unwrap();
}

pub fn all_text(path: &Path) -> String {
    match std::fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| all_text(&entry.unwrap().path())).collect(),
        Err(_) => std::fs::read_to_string(path).unwrap(),
    }
}

pub fn read_json(path: impl AsRef<Path>) -> Value {
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

pub fn printed(command: &mut assert_cmd::Command, code: i32) -> Value {
    serde_json::from_slice(&command.assert().code(code).get_output().stdout).unwrap()
}

pub fn script(name: &str) -> assert_cmd::Command {
    let mut script =
        assert_cmd::Command::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("scripts").join(name));
    script.env("ROLLCHECK", env!("CARGO_BIN_EXE_rollcheck"));
    script
}

/// The text as a reader sees it, with a tab before each cell.
pub fn rendered(path: &Path) -> String {
    use pulldown_cmark::{Event, Options, Parser, Tag};
    let markdown = std::fs::read_to_string(path).unwrap();
    let parts = Parser::new_ext(&markdown, Options::ENABLE_TABLES).map(|event| match event {
        Event::Text(text) => text.into_string(),
        Event::Start(Tag::TableCell) => "\t".to_owned(),
        Event::Html(html) | Event::InlineHtml(html) if html.contains("script") => panic!("{html}"),
        _ => String::new(),
    });
    parts.collect()
}
