//! The HTML report in a real browser. `.ci/run` installs one, and runs these.

use std::path::Path;

use serde_json::json;
use tempfile::tempdir;

use crate::reports::{HOSTILE, hostile_run};
use crate::rollcheck;
use crate::webdriver::{Browser, ENTER};

/// Alone in a directory, as an attachment would be.
fn open_alone(page: &Path, dir: &Path) -> (Browser, String) {
    std::fs::copy(page, dir.join("alone.html")).unwrap();
    let (browser, address) = (Browser::start(), format!("file://{}", dir.join("alone.html").display()));
    browser.requests();
    browser.post("/url", json!({"url": address}));
    (browser, address)
}

fn assert_quiet(browser: &Browser, address: &str) {
    assert_eq!(json!(browser.log("browser")), json!([]));
    let mut requests = browser.requests();
    requests.retain(|url| !url.starts_with("data:"));
    assert_eq!(requests, [address]);
}

#[test]
#[ignore = "needs Chromium"]
fn the_keyboard_leads_from_the_matrix_to_a_timeline_to_the_cited_event() {
    let dir = tempdir().unwrap();
    let run = "run health/missing-crd rollout/in-order selectors/two-steps --argocd 2.12.3 --argocd 3.4.3 --out out";
    rollcheck(dir.path()).args(run.split(' ')).assert().success();
    let (browser, address) = open_alone(&dir.path().join("out/index.html"), dir.path());
    let front = browser.text();
    for shown in [
        "From 2.12.3 to 3.4.3: 0 newly broken",
        "fixed: selectors/two-steps",
        "schemaless",
        "rollout/in-order",
    ] {
        assert!(front.contains(shown), "{shown} is not in {front}");
    }
    assert!(!front.contains("Timeline"));

    browser.tab_to("#text");
    browser.press("crd");
    assert!(browser.text().contains("1 of 3") && !browser.text().contains("rollout/in-order"));
    browser.tab_to("#fixtures td:last-child a");
    browser.press(ENTER);
    let page = browser.text();
    assert!(
        page.contains("Argo CD 3.4.3") && page.contains("Timeline") && !page.contains("What was tested"),
        "{page}"
    );
    let words = browser.evaluate("document.querySelector(':target .picture').textContent").to_string();
    assert!(words.contains("Step 2") && words.contains("should sync"), "{words}");

    browser.tab_to("a.flag");
    browser.press(ENTER);
    let violation = browser.evaluate("document.querySelector(':target').innerText").to_string();
    assert!(
        violation.contains("Violation 1: progress") && violation.contains("applicationset-controller.log"),
        "{violation}"
    );
    browser.tab_to(".cites a");
    let line = browser
        .evaluate("document.activeElement.innerText.slice(5)")
        .as_str()
        .unwrap()
        .parse::<usize>()
        .unwrap();
    browser.press(ENTER);
    let shown = browser.evaluate("JSON.parse(document.querySelector(':target pre').textContent)");
    let history =
        std::fs::read_to_string(dir.path().join("out/3.4.3-local/health/missing-crd/history.jsonl")).unwrap();
    assert_eq!(
        shown,
        serde_json::from_str::<serde_json::Value>(history.lines().nth(line - 1).unwrap()).unwrap()
    );
    assert_eq!(browser.evaluate("document.querySelector(':target').checkVisibility()"), true);

    let paper = |scheme: &str| {
        let features = json!({"features": [{"name": "prefers-color-scheme", "value": scheme}]});
        browser.post("/goog/cdp/execute", json!({"cmd": "Emulation.setEmulatedMedia", "params": features}));
        browser.evaluate("getComputedStyle(document.body).backgroundColor")
    };
    assert_ne!(paper("light"), paper("dark"));
    assert_quiet(&browser, &address);
}

#[test]
#[ignore = "needs Chromium"]
fn markup_in_names_and_messages_is_shown_as_text() {
    let dir = tempdir().unwrap();
    hostile_run(dir.path());
    let (browser, address) = open_alone(&dir.path().join("out/index.html"), dir.path());
    assert!(browser.text().contains(HOSTILE));
    browser.tab_to("#fixtures a");
    browser.press(ENTER);
    for part in ["h1", ".faults", ".violation", ".picture"] {
        let text = browser.evaluate(&format!("document.querySelector(':target {part}').textContent"));
        assert!(text.as_str().unwrap().contains(HOSTILE), "{part}: {text}");
    }
    assert_eq!(browser.evaluate("document.scripts.length"), 1);
    assert_quiet(&browser, &address);
}
