//! `explain` on large dumps.

use std::fs;

use serde_json::Value;

use crate::tool::Tool;
use crate::{Outcome, medians, row};

/// One set with two applications, which is stuck.
const DUMP: &str = include_str!("../../tests/samples/dumps/missing-crd.yaml");

pub fn explain(tool: &Tool) -> Outcome {
    let (head, items) = DUMP.split_once("items:\n").ok_or("the sample is no List")?;
    let items = items.trim_end().strip_suffix("kind: List").ok_or("the sample is no List")?;
    let copies =
        |sets: usize| String::from_iter((0..sets).map(|set| items.replace("shop", &format!("shop{set}"))));
    // Objects of other kinds are parsed and dropped.
    let unread = copies(5000).replace("kind: App", "kind: Not");
    for (name, text) in
        [("small.yaml", copies(500)), ("large.yaml", copies(5000)), ("unread.yaml", unread + items)]
    {
        fs::write(tool.dir.join(name), format!("{head}items:\n{text}kind: List\n"))?;
    }
    let [small, large, parsed, small_mib, large_mib] = medians(3, || {
        let explain = |name: &str| tool.measure(&["explain", "--json", name]);
        let (small, large) = (explain("small.yaml")?, explain("large.yaml")?);
        Ok([small.seconds, large.seconds, explain("unread.yaml")?.seconds, small.peak_mib, large.peak_mib])
    })?;
    row("`explain` on 10,000 applications against parsing", large, parsed, "s", 2.0);
    row("`explain` on 10,000 applications against 1,000", large, small, "s", 12.0);
    row("Its peak memory, likewise", large_mib, small_mib, "MiB", 12.0);
    resources(tool)
}

/// One application, all of whose resources are OutOfSync and in its last sync's results.
fn resources(tool: &Tool) -> Outcome {
    let mut list: Value = serde_yaml::from_str(DUMP).map_err(|error| error.to_string())?;
    for count in [500, 5000] {
        let status = &mut list["items"][1]["status"];
        for path in ["/resources", "/operationState/syncResult/resources"] {
            let all = status.pointer_mut(path).ok_or("the sample has no resources")?;
            let copy = |number: usize| {
                let mut resource = all[1].clone();
                resource["name"] = format!("widget-{number}").into();
                resource
            };
            *all = (0..count).map(copy).collect();
        }
        fs::write(tool.dir.join(format!("{count}.json")), list.to_string())?;
    }
    let explain = |name: &str| tool.measure(&["explain", "--json", name]);
    let [few, many] = medians(3, || Ok([explain("500.json")?.seconds, explain("5000.json")?.seconds]))?;
    row("`explain` on an application of 5,000 resources against 500", many, few, "s", 12.0);
    Ok(())
}
