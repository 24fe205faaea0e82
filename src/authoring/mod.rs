//! Help with writing files: a fixture to start from, and JSON Schemas for editors.

use serde_json::Value;

use crate::yaml::{Document, Error};

pub const STARTER: &str = include_str!("starter.yaml");

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
pub enum Schema {
    Fixture,
    Suite,
    Expectations,
}

impl Schema {
    pub fn json(self) -> Result<Value, Error> {
        let text = match self {
            Self::Fixture => include_str!("fixture.schema.yaml"),
            Self::Suite => include_str!("suite.schema.yaml"),
            Self::Expectations => include_str!("expectations.schema.yaml"),
        };
        Ok(Document::parse("the schema", text)?.root.to_json())
    }
}

#[cfg(test)]
mod tests;
