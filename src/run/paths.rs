//! Reads JSONPaths, and remembers those that never matched, since a condition on one tests nothing.

use std::collections::BTreeMap;

use jsonpath_rust::JsonPath;
use rollcheck_core::history::{Event, Probe, Want};
use rollcheck_core::spelling::is_slip;
use serde_json::Value;

/// By kind and path: a match in one object shows that the path is spelt right for the others.
#[derive(Debug, Default)]
pub struct Paths(BTreeMap<(String, String), Readings>);

#[derive(Debug)]
struct Readings {
    probe: Probe,
    has_matched: bool,
    /// Whether a condition on it, such as `{not: A}`, is met by no match without asking for `null`.
    is_met_idly: bool,
    slip: Option<String>,
}

impl Paths {
    /// The first match of the probe's path in `live`, or null.
    pub fn read(&mut self, probe: Probe, want: &Want, live: &Value) -> Value {
        let Probe::Field { object, path } = probe.clone() else { return Value::Null };
        let found = live.query(&path).ok().and_then(|matches| matches.first().copied());
        let slip = slip_in(&path, live);
        let unread = Readings { probe, has_matched: false, is_met_idly: false, slip: None };
        let readings = self.0.entry((object.kind, path)).or_insert(unread);
        readings.has_matched |= found.is_some();
        readings.is_met_idly |=
            matches!(want, Want::IsNot(_) | Want::Contains(_)) && want.is_met_by(&Value::Null);
        readings.slip = slip.or(readings.slip.take());
        found.cloned().unwrap_or_default()
    }

    pub fn never_matched(self) -> impl Iterator<Item = Event> {
        let unmatched = self.0.into_values().filter(|readings| !readings.has_matched);
        unmatched
            .filter(|readings| readings.is_met_idly || readings.slip.is_some())
            .map(|Readings { probe, slip, .. }| Event::NeverMatched { probe, slip })
    }
}

/// A key of `live` that a `.name` of the path only just misses.
fn slip_in(path: &str, live: &Value) -> Option<String> {
    path.match_indices('.').find_map(|(dot, _)| {
        let name = path[dot + 1..].split(['.', '[']).next()?;
        let parents = live.query(&path[..dot]).ok()?;
        let keys =
            Vec::from_iter(parents.into_iter().filter_map(Value::as_object).flat_map(|map| map.keys()));
        let is_missing = keys.iter().all(|key| *key != name);
        keys.into_iter().find(|key| is_missing && is_slip(name, key)).cloned()
    })
}

#[cfg(test)]
mod tests {
    use rollcheck_core::history::ObjectName;
    use rstest::rstest;
    use serde_json::json;

    use super::*;

    fn probe(path: &str) -> Probe {
        Probe::Field {
            object: ObjectName { kind: "ConfigMap".into(), name: "web".into() },
            path: path.into(),
        }
    }

    #[rstest]
    #[case::matches("$.data.version", Want::IsNot(json!("B")), None)]
    #[case::absent("$.data.added", Want::Is(Value::Null), None)]
    #[case::absent_or_false("$.data.added", Want::OneOf(vec![json!(false), Value::Null]), None)]
    #[case::absent_singular("$.data.source", Want::Is(Value::Null), None)]
    #[case::absent_sibling("$.data.shard2", Want::Is(Value::Null), None)]
    #[case::in_brackets("$.data['verison']", Want::Is(Value::Null), None)]
    #[case::unmet("$.data.added", Want::Is(json!("A")), None)]
    #[case::unwanted("$.data.added", Want::IsNot(json!("A")), Some(None))]
    #[case::misspelt("$.data.verison", Want::IsNot(json!("A")), Some(Some("version")))]
    #[case::misspelt_and_absent("$.data.verison", Want::Is(Value::Null), Some(Some("version")))]
    #[case::misspelt_parent("$.Data.version", Want::Is(Value::Null), Some(Some("data")))]
    fn a_path_is_reported_if_it_tests_nothing_or_is_misspelt(
        #[case] path: &str,
        #[case] want: Want,
        #[case] reported: Option<Option<&str>>,
    ) {
        let mut paths = Paths::default();
        paths.read(probe(path), &want, &json!({"data": {"version": "A", "sources": "", "shard1": ""}}));
        let event =
            reported.map(|slip| Event::NeverMatched { probe: probe(path), slip: slip.map(Into::into) });
        assert_eq!(paths.never_matched().next(), event);
    }

    #[test]
    fn one_match_in_a_run_is_enough() {
        let (mut paths, want) = (Paths::default(), Want::IsNot(json!(1)));
        assert_eq!(paths.read(probe("$.count"), &want, &json!({"count": 1})), json!(1));
        assert_eq!(paths.read(probe("$.count"), &want, &Value::Null), Value::Null);
        assert_eq!(paths.never_matched().count(), 0);
    }
}
