//! A real rollout that has gone wrong: its dump, and a fixture that goes wrong in the same way.

mod reproduction;

pub use reproduction::reproduction;
use rollcheck_core::explain::Dump;
use serde_json::Value;

use crate::yaml::{Error, Part};

/// Some 25,000 applications with a hundred resources each.
pub const MAX_DUMP_BYTES: usize = 1 << 30;

/// Adds the objects of YAML or JSON, as kubectl and `argocd` print them.
pub fn read(origin: &str, text: &str, dump: &mut Dump) -> Result<(), Error> {
    let mut add = |mut object: Value| {
        // The items of an `ApplicationList`, and what `argocd app list` prints, have no kind.
        let spec = &object["spec"];
        let kinds =
            [("template", "ApplicationSet"), ("destination", "Application"), ("sourceRepos", "AppProject")];
        if let Some((_, kind)) =
            kinds.iter().find(|(field, _)| object["kind"].is_null() && !spec[field].is_null())
        {
            object["kind"] = (*kind).into();
        }
        if object["metadata"]["name"].is_string() && object["kind"] != "Secret" {
            dump.add(&object);
        }
    };
    // Several JSON values in a row are no YAML.
    let values = serde_json::Deserializer::from_str(text.trim_start_matches('\u{feff}'))
        .into_iter::<&serde_json::value::RawValue>();
    let texts = Result::<Vec<_>, _>::from_iter(values.map(|value| value.map(|own| own.get())))
        .ok()
        .filter(|all| all.len() > 1);
    let parts = texts.unwrap_or_else(|| vec![text]).into_iter().flat_map(Part::all);
    // An export holds Argo CD's Secrets, which are not even parsed.
    parts
        .filter(|part| part.kind() != Some("Secret"))
        .try_for_each(|part| part.each_object(origin, |node| add(node.into_json())))
}
