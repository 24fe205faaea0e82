//! `rollcheck new` and `rollcheck schema`.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use rollcheck_scenario::{fixture, register, suite};

use super::print;
use crate::error::Error;
use crate::report;

const STARTER: &str = include_str!("starter.yaml");

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum Schema {
    Fixture,
    Suite,
    Expectations,
    Fault,
}

impl Schema {
    fn json(self) -> serde_json::Value {
        match self {
            Self::Fixture => fixture::schema(),
            Self::Suite => suite::suite_schema(),
            Self::Expectations => suite::expectations_schema(),
            Self::Fault => register::schema(),
        }
    }
}

#[derive(Debug, clap::Args)]
pub struct NewArgs {
    /// The file to write; `.yaml` is added if it has no such ending
    #[arg(default_value = "fixture.yaml")]
    file: PathBuf,
}

#[derive(Debug, clap::Args)]
pub struct SchemaArgs {
    /// The kind of file
    #[arg(value_enum, default_value = "fixture")]
    kind: Schema,
}

pub fn new(args: &NewArgs) -> Result<(), Error> {
    let is_yaml = args.file.extension().is_some_and(|ending| ending == "yaml" || ending == "yml");
    let path = if is_yaml { args.file.clone() } else { args.file.with_added_extension("yaml") };
    let write = || {
        path.parent().map(fs::create_dir_all).transpose()?;
        File::create_new(&path)?.write_all(STARTER.as_bytes())
    };
    let name = path.to_string_lossy();
    write().map_err(|cause| match cause.kind() {
        ErrorKind::AlreadyExists => Error::usage(format!("{name} exists; name another file")),
        _ => report::Error::Replace(path.clone(), cause).into(),
    })?;
    print(format!(
        "Wrote {name}. Play it with: rollcheck run {}",
        shlex::try_quote(&name).unwrap_or_default()
    ));
    Ok(())
}

pub fn schema(args: &SchemaArgs) -> Result<(), Error> {
    print(format!("{:#}", args.kind.json()));
    Ok(())
}

#[cfg(test)]
mod tests;
