//! Debian's Chromium, headless, through its chromedriver.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use reqwest::Method;
use serde_json::{Value, json};

pub const TAB: &str = "\u{e004}";
pub const ENTER: &str = "\u{e007}";

pub struct Browser {
    driver: Child,
    address: String,
    runtime: tokio::runtime::Runtime,
}

impl Browser {
    pub fn start() -> Self {
        #[allow(deprecated, reason = "it is the one provider that is built, and plain HTTP never uses it")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let driver = Command::new("chromedriver").arg("--port=0").stdout(Stdio::piped()).spawn();
        let mut driver = driver.expect("install the packages chromium and chromium-driver");
        let mut lines = BufReader::new(driver.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
        let port = lines.find_map(|line| Some(line.split_once("successfully on port ")?.1.replace('.', "")));
        let address = format!("http://127.0.0.1:{}/session", port.unwrap());
        let mut browser = Self { driver, address, runtime: tokio::runtime::Runtime::new().unwrap() };
        // Chromium's own calls home resolve to nothing; a page's requests are logged all the same.
        let args = [
            "--headless",
            "--no-sandbox",
            "--disable-dev-shm-usage",
            "--host-resolver-rules=MAP * ~NOTFOUND",
        ];
        let wanted = json!({
            "goog:chromeOptions": {"args": args},
            "goog:loggingPrefs": {"browser": "ALL", "performance": "ALL"},
        });
        let session = browser.post("", json!({"capabilities": {"alwaysMatch": wanted}}));
        browser.address += &format!("/{}", session["sessionId"].as_str().unwrap());
        browser
    }

    fn call(&self, method: Method, path: &str, body: &Value) -> reqwest::Result<Value> {
        self.runtime.block_on(async {
            let client = reqwest::Client::builder().no_proxy().build()?;
            let request = client.request(method, format!("{}{path}", self.address)).body(body.to_string());
            let answer = request.send().await?.bytes().await?;
            Ok(serde_json::from_slice::<Value>(&answer).unwrap()["value"].take())
        })
    }

    pub fn post(&self, path: &str, body: Value) -> Value {
        let value = self.call(Method::POST, path, &body).unwrap();
        assert!(value.get("error").is_none(), "{path}: {value}");
        value
    }

    pub fn evaluate(&self, expression: &str) -> Value {
        self.post("/execute/sync", json!({"script": format!("return {expression}"), "args": []}))
    }

    /// What a reader sees.
    pub fn text(&self) -> String {
        self.evaluate("document.body.innerText").as_str().unwrap().to_owned()
    }

    pub fn press(&self, keys: &str) {
        let strokes =
            keys.chars().flat_map(|key| ["keyDown", "keyUp"].map(|kind| json!({"type": kind, "value": key})));
        self.post(
            "/actions",
            json!({"actions": [{"type": "key", "id": "keys", "actions": Vec::from_iter(strokes)}]}),
        );
    }

    pub fn tab_to(&self, selector: &str) {
        let is_there = |_: &usize| {
            self.press(TAB);
            self.evaluate(&format!("document.activeElement.matches({})", json!(selector))) == true
        };
        assert!((0..50).any(|count| is_there(&count)), "Tab never reaches {selector}");
    }

    pub fn log(&self, kind: &str) -> Vec<Value> {
        serde_json::from_value(self.post("/se/log", json!({"type": kind}))).unwrap()
    }

    pub fn requests(&self) -> Vec<String> {
        let events = self.log("performance").into_iter().map(|entry| {
            serde_json::from_str::<Value>(entry["message"].as_str().unwrap()).unwrap()["message"].take()
        });
        let requests = events.filter(|event| event["method"] == "Network.requestWillBeSent");
        requests.map(|event| event["params"]["request"]["url"].as_str().unwrap().to_owned()).collect()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = self.call(Method::DELETE, "", &json!({}));
        let _ = self.driver.kill();
        let _ = self.driver.wait();
    }
}
