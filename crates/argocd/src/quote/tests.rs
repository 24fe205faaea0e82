use base64::Engine;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use rstest::rstest;

use super::{brief, safe};

/// Messages of the real programs, with `VALUE` where they repeat the user's input, and what each should become.
const LEAKS: [(&str, &str); 20] = [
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
    (
        "invalid webhook https://hooks.example.com/services/VALUE",
        "invalid webhook https://hooks.example.com/…",
    ),
    (
        "the password for the server VALUE has the wrong type VALUE",
        "the password for the server … has the wrong type …",
    ),
    (r#"template: gotpl:1: function "VALUE" not defined"#, r#"template: …: function "…" not defined"#),
    (
        "- at '/db/login': 'VALUE' does not match pattern '^a+$'",
        "- at '/db/login': '…' does not match pattern '…'",
    ),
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
#[case(
    "denied the request: [eu1-limits] container <eu1> has no resource limits\n[eu1-owner] you must provide labels: {\"eu1\"}"
)]
#[case("ValidatingAdmissionPolicy 'eu1.example.com' with binding 'eu1' denied request")]
#[case(
    r#"violates PodSecurity "restricted:latest": must set securityContext.allowPrivilegeEscalation=false"#
)]
#[case(r#"no endpoints available for service "eu1""#)]
#[case(r#"clusterroles.rbac.authorization.k8s.io "eu1:migrate" already exists"#)]
#[case(
    "updates to statefulset spec for fields other than 'replicas', 'template' and 'ordinals' are forbidden"
)]
#[case(r#"spec.containers[0].volumeMounts[0].name: Not found: "eu1""#)]
#[case("spec.ports[0].nodePort: Invalid value: 30080: provided port is already allocated")]
#[case(r#"strict decoding error: unknown field "spec.containers[0].imagePolicy""#)]
#[case(
    r#"typed patch object (eu1/eu2; apps/v1, Kind=Deployment): .spec.env[name="EU1"].value: expected string"#
)]
#[case("Object argocd/eu1 is already owned by another ApplicationSet controller eu2")]
#[case("error fetching secret argocd/eu1: ssh: handshake failed: knownhosts: key is unknown")]
#[case("- at '': missing property 'eu1'\n- at '/eu1/eu2': got string, want integer")]
#[case("\n- eu1.eu2: Invalid type. Expected: integer\n- eu1: Additional property eu2 is not allowed")]
#[case("postgresql.auth.existingSecret must be set")]
#[case(r#"parse error at (shop/templates/a.yaml:1): function "eu1" not defined"#)]
#[case("chart requires kubeVersion: <1.20.0-0 which is incompatible with Kubernetes v1.34.3")]
#[case("replace operation does not apply: doc is missing path: /spec/containers/0/env/3: missing value")]
#[case("configmap eu1 illegally repeats the key `DB_PASS`")]
#[case("RUNTIME ERROR: Field does not exist: eu1\n ./eu1/a.jsonnet:1:34-44 object")]
#[case("repository https://git.example.com/eu1/eu2 not found")]
fn names_and_causes_stay(#[case] message: &str) {
    assert_eq!(safe(message), message);
}

#[rstest]
#[case(
    "policies \n\neu1:\n  eu2: 'validation error: Label ''eu3'' is required. rule eu2 failed\n    at path /metadata/labels/eu3/'\n",
    "policies eu1: eu2: validation error: Label 'eu3' is required. rule eu2 failed at path /metadata/labels/eu3/"
)]
#[case(
    r#"id resid.ResId{Gvk:resid.Gvk{Group:"", Version:"v1", Kind:"Secret", isClusterScoped:false}, Name:"eu1", Namespace:""} does not exist"#,
    "id Secret/eu1 does not exist"
)]
#[case(
    "`git fetch origin --tags` failed: terminal prompts disabled",
    "git fetch failed: terminal prompts disabled"
)]
#[case(
    r#"SSH agent: "SSH agent requested but SSH_AUTH_SOCK not-specified""#,
    "SSH agent: SSH agent requested but SSH_AUTH_SOCK not-specified"
)]
#[case(
    "0/3 nodes are available: 1 node(s) had untolerated taint",
    "0/3 nodes are available: 1 nodes had untolerated taint"
)]
#[case(
    "error reading applicationset from file /tmp/a/.set-6.json: error unmarshalling appset: json: bad",
    "json: bad"
)]
fn a_cause_within_quotes_or_brackets_comes_through(#[case] message: &str, #[case] wanted: &str) {
    assert_eq!(brief(message), wanted);
}

#[test]
fn a_password_that_looks_like_a_port_and_a_path_is_left_out() {
    assert_eq!(brief("cannot parse https://me:1234/5?x@host/y"), "cannot parse …");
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
