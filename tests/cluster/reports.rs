//! Markup in what a user wrote stays text in every report.

use serde_json::json;
use std::fs;
use std::path::Path;
use tempfile::tempdir;

use crate::rendered;
use crate::{read_json, rollcheck};

pub const HOSTILE: &str = r#"<script>"a" 'b' ]]> | &amp; `c`"#;

/// Plays a fixture that has markup in its name, its description, a step and a violation.
pub fn hostile_run(dir: &Path) {
    let source = json!({"repoURL": "${repo}", "path": "web"});
    let destination = json!({"server": "https://kubernetes.default.svc", "namespace": "${id}"});
    let fixture = json!({
        "format": 1,
        "about": HOSTILE,
        "basis": "intent",
        "files": {"web/config.yaml": {"stock": "ConfigMap"}},
        "manifests": [{
            "apiVersion": "argoproj.io/v1alpha1",
            "kind": "Application",
            "metadata": {"name": "${id}-web"},
            "spec": {"project": "${id}", "source": source, "destination": destination, "info": [{"name": "a", "value": HOSTILE}]},
        }],
        "steps": [{"wait": {"web": {"compared": "A"}}}, {"expect": {"Application/${id}-web": {"$.spec.info[0].value": "```"}}}],
    });
    let name = format!("{HOSTILE}.yaml");
    fs::write(dir.join(&name), fixture.to_string()).unwrap();
    rollcheck(dir).args(["run", &name, "--out", "out"]).assert().code(1);
}

#[test]
fn markup_in_names_and_messages_stays_text() {
    let dir = tempdir().unwrap();
    hostile_run(dir.path());
    let read = |name: &str| fs::read_to_string(dir.path().join(name)).unwrap();

    let junit = read("out/junit.xml");
    let junit = roxmltree::Document::parse(&junit).unwrap();
    let element = |name: &str| junit.descendants().find(|node| node.has_tag_name(name)).unwrap();
    assert_eq!(element("testcase").attribute("name"), Some(HOSTILE));
    assert!(element("failure").attribute("message").unwrap().contains(HOSTILE));
    assert!(element("failure").text().unwrap().contains(HOSTILE));

    let summary = rendered(&dir.path().join("out/summary.md"));
    assert!(
        summary.contains(&format!("\t{HOSTILE}\texpect")) && summary.contains(&format!("is {HOSTILE}")),
        "{summary}"
    );
    assert_eq!(read("out/index.html").matches("<script>").count(), 1);

    let history = read_json(dir.path().join("out/report.json"))["results"][0]["history"].take();
    let history = Path::new("out").join(history.as_str().unwrap());
    rollcheck(dir.path()).arg("bundle").arg(history).assert().success();
    assert!(rendered(&dir.path().join("rollcheck-bundle/issue.md")).contains(&format!("is {HOSTILE}")));
    let picture = read("rollcheck-bundle/timeline.svg");
    let picture = roxmltree::Document::parse(&picture).unwrap();
    assert!(picture.descendants().any(|node| node.text().is_some_and(|text| text.contains(HOSTILE))));
}
