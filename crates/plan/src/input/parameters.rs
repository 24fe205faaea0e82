//! What generators that ask an outside service would have produced, as the user supplies it.

use std::collections::BTreeMap;

use serde_json::Value;

use rollcheck_scenario::yaml::{Document, Error, Node};

const FORMAT: i32 = 1;

/// The generators that ask an outside service: each one's name, the service, and example parameters.
pub const OUTSIDE: [(&str, &str, &str); 4] = [
    ("scmProvider", "an SCM provider", "{organization: org, repository: web, branch: main, url: URL}"),
    ("pullRequest", "an SCM provider", "{number: \"1\", branch: fix, branch_slug: fix, head_sha: abc}"),
    ("clusterDecisionResource", "a resource on the hub cluster", "{name: dev, server: URL}"),
    ("plugin", "a plugin's service", "{NAME: VALUE}"),
];

/// By `GENERATOR` or `SET/GENERATOR`.
#[derive(Debug, Default)]
pub struct Parameters(BTreeMap<String, Vec<Value>>);

impl Parameters {
    pub fn parse(origin: &str, text: &str) -> Result<Self, Error> {
        let document = Document::parse(origin, text).map_err(Error::without_values)?;
        let read = document.read(FORMAT, |root| {
            let mut all = BTreeMap::new();
            for (key, sets) in root.entries()?.iter().filter(|(key, _)| *key != "format") {
                let (generator, known) =
                    (key.rsplit('/').next().unwrap_or_default(), OUTSIDE.map(|(name, ..)| name));
                if !known.contains(&generator) {
                    return Err(sets.unknown("generator", generator, &known));
                }
                let read = |set: &Node| {
                    let mut json = set.entries().map(|_| set.to_json())?;
                    rollcheck_scenario::yaml::without_logins(&mut json);
                    Ok(json)
                };
                all.insert(key.clone(), sets.items().iter().map(read).collect::<Result<_, _>>()?);
            }
            Ok(Self(all))
        });
        read.map_err(Error::without_values)
    }

    pub fn of(&self, set: &str, generator: &str) -> Option<&[Value]> {
        self.0.get(&format!("{set}/{generator}")).or_else(|| self.0.get(generator)).map(Vec::as_slice)
    }
}
