//! A plan as text, Markdown, annotations and JSON.

mod json;
mod pull_request;
mod summary;
mod text;
