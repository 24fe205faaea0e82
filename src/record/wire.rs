//! Lists and watch events as the API server sends them, with each object left unread.

use serde::Deserialize;
use serde_json::value::RawValue;

#[derive(Deserialize)]
pub struct List {
    pub metadata: Identity,
    pub items: Option<Vec<Box<RawValue>>>,
}

#[derive(Deserialize)]
pub struct WatchEvent<'a> {
    pub r#type: &'a str,
    #[serde(borrow)]
    pub object: &'a RawValue,
}

/// Enough of an object to tell which run it belongs to.
#[derive(Deserialize)]
pub struct MetadataOnly {
    pub metadata: Identity,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Identity {
    pub name: Option<String>,
    pub namespace: Option<String>,
    #[serde(default)]
    pub resource_version: String,
}

pub fn parse<'a, T: Deserialize<'a>>(json: &'a [u8]) -> kube::Result<T> {
    serde_json::from_slice(json).map_err(kube::Error::SerdeError)
}
