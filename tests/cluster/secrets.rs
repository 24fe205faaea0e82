//! What a run saves can be attached to a public report.

use std::fs;

use crate::{Private, all_text};

/// Argo CD quotes the rejected ConfigMap's key, as it quotes a rejected Secret in some versions.
const LEAKY: &str = r#"
format: 1
about: Secrets, and a message that repeats one.
basis: intent
files:
  web/key.yaml: |
    {apiVersion: v1, kind: Secret, metadata: {name: key}, stringData: {password: open sesame}}
  web/echo.yaml: |
    {apiVersion: v1, kind: ConfigMap, metadata: {name: echo}, data: {open sesame: x}}
  other/values.yaml: "token: s3cr3t-t0k3n"
manifests:
  - {apiVersion: v1, kind: Secret, metadata: {name: direct}, data: {password: aHVudGVyMjI=}}
  - apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {name: "${id}-web"}
    spec:
      project: ${id}
      source: {repoURL: "${repo}", path: web}
      destination: {server: "https://kubernetes.default.svc", namespace: "${id}"}
steps:
  - wait: {web: {compared: A}}
  - argocd: {args: [app, sync, "${id}-web"]}
  - expect: {web: {messages: {contains: open sesame}}, Secret/key: {exists: true}}
"#;

#[test]
fn no_secret_value_and_no_credential_is_saved_or_printed() {
    let private = Private::new();
    let run = |args: &[&str]| assert_cmd::Command::from(private.command()).args(args).assert().success();
    fs::write(private.dir.path().join("leaky.yaml"), LEAKY).unwrap();
    run(&["up"]);
    let said = String::from_utf8(run(&["run", "leaky.yaml"]).get_output().stdout.clone()).unwrap();

    let clusters = fs::read_dir(private.temporary()).unwrap().map(|entry| entry.unwrap().path());
    let cluster = clusters.into_iter().find(|dir| dir.join("tokens.csv").exists()).unwrap();
    let [tokens, valkey, live] =
        ["tokens.csv", "valkey.conf", "logs"].map(|name| all_text(&cluster.join(name)));
    assert!(live.contains("open sesame"), "the scenario leaks nothing that could be hidden");
    let credentials = [tokens.split(',').next().unwrap(), valkey.split_whitespace().last().unwrap()];
    let values = ["open sesame", "b3BlbiBzZXNhbWU", "hunter22", "aHVudGVyMjI", "s3cr3t-t0k3n"];
    let saved = said + &all_text(&private.dir.path().join("rollcheck-out"));
    for secret in credentials.into_iter().chain(values) {
        assert!(!saved.contains(secret), "{secret} was saved");
    }
}
