use base64::Engine;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use rstest::rstest;

use super::{brief, safe};

/// Messages of the real programs, with `VALUE` where they repeat the user's input, and what each should become.
const LEAKS: [(&str, &str); 16] = [
    (
        r#"rpc error: code = Unknown desc = failed to unmarshal manifest: Object 'Kind' is missing in '{"stringData":{"password":"VALUE"}}'"#,
        "failed to unmarshal manifest: Object 'Kind' is missing in '…'",
    ),
    (
        "`kustomize build <path to cached source>/db` failed exit status 1: Error: loading KV pairs: literal sources [a=VALUE VALUE]: invalid literal source VALUE, expected key=value",
        "kustomize build failed exit status 1: Error: loading KV pairs: literal sources […]: invalid literal source …, expected key=value",
    ),
    (
        "`helm template . --set password=VALUE` failed exit status 1: Error: execution error at (shop/templates/db.yaml:12:3): the password VALUE is too short\n\nUse --debug flag to render out invalid YAML",
        "helm template failed exit status 1: Error: execution error at (shop/templates/db.yaml:12:3): the password … is too short",
    ),
    (
        r#"Error: template: shop/templates/db.yaml:4:18: executing "shop/templates/db.yaml" at <.Values.db.login>: wrong type for value; expected string; got map[string]interface {}: map[k:VALUE]"#,
        r#"Error: template: shop/templates/db.yaml:4:18: executing "shop/templates/db.yaml" at <.Values.db.login>: wrong type for value; expected string; got map[string]interface {}: map[…]"#,
    ),
    (
        r#"failed parsing --set data: key "VALUE" has no value"#,
        r#"failed parsing --set data: key "…" has no value"#,
    ),
    ("yaml: line 1204: unknown anchor 'VALUE' referenced", "yaml: line 1204: unknown anchor '…' referenced"),
    ("line 3: cannot unmarshal !!str `VALUE` into int", "line 3: cannot unmarshal !!str `…` into int"),
    (
        "failed to parse template pw: VALUE\nhost: {{ nosuch }}: template: base:2: function \"nosuch\" not defined",
        r#"failed to parse template: line 2: function "nosuch" not defined"#,
    ),
    (
        r#"error while converting template to json "password: VALUE\n host: x": yaml: line 5: did not find expected key"#,
        r#"error while converting template to json "…": yaml: line 5: did not find expected key"#,
    ),
    (
        r#"Deployment.apps "web" is invalid: [spec.template.spec.containers[0].env[1].valueFrom: Invalid value: "VALUE": may not be specified, spec.selector: Required value]"#,
        r#"Deployment.apps "web" is invalid: [spec.template.spec.containers[0].env[1].valueFrom: Invalid value: "…": may not be specified, spec.selector: Required value]"#,
    ),
    (
        "application repo https://me:VALUE@git.example.com/ops/shop?token=VALUE is not permitted in project 'ops'",
        "application repo https://git.example.com/ops/shop is not permitted in project 'ops'",
    ),
    (
        r#"Post "https://hooks.example.com/services/VALUE": dial tcp 10.0.0.1:443: i/o timeout"#,
        r#"Post "https://hooks.example.com/…": dial tcp 10.0.0.1:443: i/o timeout"#,
    ),
    ("cannot parse postgres://shop:VALUE@db:5432", "cannot parse postgres://db:5432"),
    ("error reading JSON: {Raw:[70 65 75 69] VALUE}", "error reading JSON: {…}"),
    ("failed to apply: password: VALUE", "failed to apply: password: …"),
    ("failed to apply DB_URL=VALUE", "failed to apply …=…"),
];

#[test]
fn a_value_is_left_out_and_the_cause_stays() {
    let values = [
        "hunter2",
        "swordfish",
        "482913",
        "my-secret-password",
        "wJalrXUtnFEMI/K7MDENG/bPxRfiCY",
        "p@ss+w0rd",
    ];
    for (message, wanted) in LEAKS {
        for value in values {
            // With these signs as they are, nothing shows where a URL's login ends, and all of it is left out.
            let in_url = value.replace('/', "%2F").replace('@', "%40");
            let value = if message.contains("://") { &in_url } else { value };
            assert_eq!(brief(&message.replace("VALUE", value)), wanted, "{value}");
        }
    }
}

#[test]
fn no_part_of_a_generated_value_is_shown_whatever_it_holds() {
    let mut random = StdRng::seed_from_u64(1);
    for _ in 0..100 {
        let mut piece = || {
            let letters = base64::prelude::BASE64_URL_SAFE_NO_PAD.encode(random.random::<[u8; 6]>());
            (
                letters,
                ["", " ", "\"", "'", "]", "}", "`", "\n", "\\", "[", ",", "=", "é"]
                    [random.random_range(0..13)],
            )
        };
        let pieces = [piece(), piece(), piece()];
        let value = String::from_iter(pieces.iter().flat_map(|(letters, sign)| [letters, *sign]));
        for (message, _) in LEAKS {
            let quoted = safe(&message.replace("VALUE", &value));
            assert!(pieces.iter().all(|(letters, _)| !quoted.contains(letters)), "{value:?}: {quoted}");
        }
    }
}

#[rstest]
#[case("charts/hunter2: app path does not exist")]
#[case("Error: open ./charts/web/values-eu.yaml: no such file or directory")]
#[case("waiting for healthy state of apps/Deployment/shop-eu1 and 2 more resources")]
#[case(r#"no matches for kind "Widget" in version "shop.example.com/v1""#)]
#[case(r#"widgets.shop.example.com "eu1" not found. Retrying attempt #3 at 11:40AM."#)]
#[case("ConfigMap/shared is part of applications argocd/eu1 and eu2")]
#[case("metadata.annotations: Too long: may not be more than 262144 bytes")]
#[case(r#"pods "eu1" is forbidden: exceeded quota: eu1, requested: limits.cpu=2, used: limits.cpu=500m"#)]
#[case(r#"admission webhook "validate.kyverno.svc" denied the request: the label team is required"#)]
#[case(r#"spec.restartPolicy: Unsupported value: "…": supported values: "Always", "OnFailure""#)]
#[case("found in Chart.yaml, but missing in charts/ directory: memcached")]
#[case("yaml: line 2: did not find expected ',' or '}'")]
#[case("rpc error: code = Unavailable desc = connection refused")]
#[case("can't evaluate field zone in type string")]
fn names_and_causes_stay(#[case] message: &str) {
    assert_eq!(safe(message), message);
}

#[test]
fn a_log_line_keeps_its_form() {
    let json = r#"{"application":"rc-abc123-web","level":"info","msg":"failed: {\"a\":\"hunter2\"}","time":"2027-01-01T03:00:00Z"}"#;
    assert_eq!(safe(json), json.replace(r#"\"a\":\"hunter2\""#, "…"));
    let text = r#"time="2027-01-01T03:00:00Z" level=info msg="key \"hunter2\" failed" application=argocd/rc-abc123-web"#;
    assert_eq!(safe(text), text.replace("hunter2", "…"));
}

#[test]
fn a_long_message_keeps_its_last_cause() {
    let quoted = brief(&format!("{}no such file", "error: [ ".repeat(20_000)));
    assert!(quoted.ends_with("no such file") && quoted.len() < 500);
}
