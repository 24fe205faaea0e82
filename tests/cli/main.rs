//! The command as its users meet it, wherever that needs no cluster.

mod authoring;
mod bundle;
mod check;
mod compare;
mod explain;
mod input;
mod known;
mod learn;
mod matrix;
mod news;
mod overwriting;
mod reports;
mod reproduce;
mod unfinished;

#[path = "../common/mod.rs"]
mod common;

use common::*;
