//! The command as its users meet it, on real clusters.

mod authoring;
mod browser;
mod bundle;
mod edits;
mod explain;
mod explore;
mod faults;
mod fetch;
mod kept;
mod kind;
mod lifecycle;
mod output;
mod plan;
mod predictions;
mod pull_requests;
mod releases;
mod reports;
mod repositories;
mod secrets;
mod start;
mod values;
mod webdriver;
mod windows;

#[path = "../common/mod.rs"]
mod common;

use common::*;
