//! A step that edits a set ends only when Argo CD has acted on the edit.

use serde_json::{Value, json};

use crate::{read_json, rollcheck};

#[test]
fn an_edited_template_reaches_its_applications_before_the_next_step() {
    let dir = tempfile::tempdir().unwrap();
    let fixture = include_str!("../../fixtures/revision/target-edited-while-pending.yaml");
    let mut steps = vec![json!({"wait": {"{dev,prod}": {"applied": "A", "done": true}}})];
    // Each edit comes while the controller is busy with the one before.
    for name in (0..12).map(|count| format!("C{count}")) {
        let merge = json!({"spec": {"template": {"spec": {"source": {"targetRevision": name}}}}});
        steps.extend([
            json!({"commit": {"name": name, "files": {"{dev,prod}/config.yaml": {"stock": "ConfigMap"}}}}),
            json!({"patch": {"object": "ApplicationSet/${id}-web", "merge": merge}}),
            json!({"pause": "applicationset-controller"}),
            json!({"resume": "applicationset-controller"}),
        ]);
    }
    let head = fixture.split_once("\nsteps:").unwrap().0;
    std::fs::write(dir.path().join("edits.yaml"), format!("{head}\nsteps: {}\n", json!(steps))).unwrap();
    let output =
        rollcheck(dir.path()).args(["run", "edits.yaml", "--argocd=3.1.9", "--out=out"]).output().unwrap();

    let out = dir.path().join("out");
    let history = out.join(read_json(out.join("report.json"))["results"][0]["history"].as_str().unwrap());
    let (mut commit, mut targets, mut pauses) = (Value::Null, serde_json::Map::new(), 0);
    for line in std::fs::read_to_string(history).unwrap().lines() {
        let event: Value = serde_json::from_str(line).unwrap();
        if event["event"] == "commit" {
            commit = event["name"].clone();
        } else if event["event"] == "application" {
            targets.insert(event["name"].to_string(), event["sources"][0]["targetRevision"].clone());
        } else if event["act"] == "pause" {
            assert_eq!(Vec::from_iter(targets.values()), [&commit; 2]);
            pauses += 1;
        }
    }
    assert_eq!(pauses, 12, "{output:?}");
}
