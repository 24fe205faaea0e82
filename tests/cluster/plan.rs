//! `plan` and `rehearse`, with real Argo CD.

use std::fs;
use std::net::TcpListener;
use std::path::{Path, PathBuf};

use predicates::str::contains;
use serde_json::{Value, json};

use crate::{Private, printed, read_json};

pub fn set(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples/sets").join(name)
}

pub fn write(dir: &Path, files: &[(&str, &str)]) {
    for (path, text) in files {
        fs::create_dir_all(dir.join(path).parent().unwrap()).unwrap();
        fs::write(dir.join(path), text).unwrap();
    }
}

pub fn rollcheck(private: &Private, words: &str) -> assert_cmd::Command {
    let mut command = assert_cmd::Command::from(private.command());
    command.args(words.split(' '));
    command
}

pub fn codes(plan: &Value, severity: &str) -> Vec<String> {
    let findings =
        plan["findings"].as_array().unwrap().iter().filter(|finding| finding["severity"] == severity);
    findings.map(|finding| finding["code"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn argo_cd_renders_a_set_from_clusters_and_a_checkout() {
    let private = Private::new();
    let window = "{kind: deny, schedule: '0 0 * * *', duration: 1h, clusters: ['https://prod.example.com']}";
    let project =
        format!("{{kind: AppProject, metadata: {{name: prod}}, spec: {{syncWindows: [{window}]}}}}");
    write(
        private.dir.path(),
        &[
            ("repo/apps/dns/a", ""),
            ("repo/apps/log/a", ""),
            ("repo/apps/tmp/a", ""),
            ("repo/.gitignore", "tmp"),
            ("more/project.yml", &project),
            ("more/chart.yaml", "{{ broken"),
        ],
    );
    rollcheck(&private, "up").assert().success();
    let fleet = fs::read_to_string(set("fleet.yaml")).unwrap();
    let plan = |words: &str, text: &str, code| printed(rollcheck(&private, words).write_stdin(text), code);
    let whole = format!(
        "plan - more --json --checkout https://git.example.invalid/ops/fleet=repo --clusters {}",
        set("format-1/clusters.yaml").display()
    );

    let planned = plan(&whole, &fleet, 0);
    let steps = json!([
        {"applications": ["dns-dev", "log-dev"], "max_update": 2, "manual": false},
        {"applications": ["dns-prod", "log-prod"], "max_update": 1, "manual": false},
    ]);
    assert_eq!(planned["sets"][0]["steps"], steps);
    let elsewhere = fleet.replace(".path.path }}", ".path.path }}/absent");
    assert_ne!(elsewhere, fleet);
    assert!(codes(&plan(&whole, &elsewhere, 0), "info").contains(&"not-rendered".to_owned()));
    assert_eq!(planned["sets"][0]["windows"][0]["applications"], json!(["dns-prod", "log-prod"]));

    let by_address = fleet
        .replace(r#"dig "ring" "early" ."#, r#"contains "example.com" .server | ternary "late" "early""#);
    assert_eq!(plan(&whole, &by_address, 0)["sets"][0]["steps"], steps);
    let failed = plan(&whole, &fleet.replace("dig ", "nosuch "), 1)["findings"][0].take();
    assert!(failed["message"].as_str().unwrap().ends_with(r#"function "nosuch" not defined"#), "{failed}");
    assert_eq!(codes(&plan("plan - --json", &fleet, 1), "error"), ["needs-checkout"]);
    // The last plan's clusters must not have stayed.
    assert_eq!(
        codes(&plan(whole.split(" --clusters").next().unwrap(), &fleet, 1), "error"),
        ["needs-clusters"]
    );
    assert_eq!(
        codes(&plan(&whole, &fleet.replace(".path.basename }}-", ".pth }}-"), 1), "error"),
        ["render-failed"]
    );
    assert_eq!(
        codes(&plan(&whole, &fleet.replace(".name", "name"), 1), "error"),
        ["render-failed", "template-syntax"]
    );
    rollcheck(&private, "plan -")
        .write_stdin("kind: ApplicationSet\nspec: [")
        .assert()
        .code(2)
        .stderr(contains("standard input:"));
    rollcheck(&private, "plan repo").assert().code(2).stderr(contains("no ApplicationSet"));
}

#[test]
fn a_rehearsal_gives_verdicts_and_ordinary_fixtures() {
    let private = Private::new();
    let mut rehearse = rollcheck(&private, "rehearse --json --save saved --out out");
    rehearse.arg(set("shop.yaml")).args(["--intent", "prod is manual", "--intent", "prod before dev"]);
    let all = printed(&mut rehearse, 1);
    assert_eq!(codes(&all, "error"), ["intent"]);
    assert!(all["replaced"]["shop"].to_string().contains("https://prod.example.invalid"));

    let results = read_json(private.dir.path().join("out/report.json"))["results"].take();
    let results = results.as_array().unwrap();
    let unexpected = results.iter().filter(|result| {
        result["expected"] == false || !["pass", "violation"].contains(&result["verdict"].as_str().unwrap())
    });
    let unexpected: Vec<_> = unexpected
        .map(|result| json!([result["fixture"], result["violations"][0]["rule"], result["reason"]]))
        .collect();
    assert_eq!(unexpected, [json!(["shop/intent-2", "expect", null])]);
    assert_eq!(results.len(), 10);
    rollcheck(&private, "run saved/shop/manual-gates.yaml").assert().success().stdout(contains("1 pass"));
}

#[test]
fn a_checkout_s_missing_crd_and_kept_resource_show() {
    let private = Private::new();
    let object = |api: &str, kind: &str, option: &str| {
        format!(
            "{{apiVersion: {api}, kind: {kind}, metadata: {{name: it, annotations: {{argocd.argoproj.io/sync-options: {option}}}}}}}"
        )
    };
    let pod = "{metadata: {labels: {a: b}}, spec: {priorityClassName: high, containers: [{name: a, image: registry.invalid/a}]}}";
    let web = format!(
        "{{apiVersion: apps/v1, kind: Deployment, metadata: {{name: web, namespace: shop}}, spec: {{selector: {{matchLabels: {{a: b}}}}, template: {pod}}}}}"
    );
    let crd = "kind: CustomResourceDefinition\nspec: {group: example.com, scope: Namespaced, names: {kind: Widget, plural: widgets}, \
               versions: [{name: v1, served: true, storage: true}]}";
    write(
        private.dir.path(),
        &[
            ("repo/dev/web.yaml", &web),
            ("repo/dev/widget.yaml", &object("example.com/v1", "Widget", "SkipDryRunOnMissingResource=true")),
            ("repo/dev/claim.yaml", &object("v1", "PersistentVolumeClaim", "Prune=false")),
            ("repo/prod/web.yaml", &web),
            ("crd.yaml", crd),
            ("shop.yaml", &fs::read_to_string(set("shop.yaml")).unwrap().replace("maxUpdate: 0", "")),
        ],
    );
    rollcheck(&private, "up").assert().success();
    let verdicts = |more: &str| {
        let words = format!(
            "rehearse shop.yaml --json --checkout https://git.example.invalid/shop.git=repo --scenario first {more}"
        );
        let results = printed(&mut rollcheck(&private, &words), 1)["results"].take();
        Vec::from_iter(
            results
                .as_array()
                .unwrap()
                .iter()
                .map(|result| format!("{} {}", result["verdict"], result["violations"][0]["message"])),
        )
    };
    let without = verdicts("--strict");
    assert!(
        without[0].starts_with("\"violation") && without[0].contains("whose kind may be missing"),
        "{without:?}"
    );
    let with = verdicts("--scenario prune crd.yaml");
    assert!(with[0].starts_with("\"pass") && with[1].contains("must not be pruned"), "{with:?}");
}

#[test]
fn no_host_that_a_user_names_is_contacted_and_no_credential_is_kept() {
    let (private, listener) = (Private::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    listener.set_nonblocking(true).unwrap();
    let host = listener.local_addr().unwrap();
    let generators = json!([{"matrix": {"generators": [
        {"matrix": {"generators": [
            {"scmProvider": {"gitea": {"owner": "o", "api": format!("http://{host}")}}},
            {"git": {"repoURL": "{{.url}}", "revision": "main", "directories": [{"path": "apps/*"}]}},
        ]}},
        {"clusters": {"selector": {"matchLabels": {"far": "true"}}}},
    ]}}]);
    let template = json!({
        "metadata": {"name": "{{.path.basename}}", "annotations": {"at": "{{upper .server}}"}},
        "spec": {
            "project": "default",
            "source": {"repoURL": format!("http://me:hunter22@{host}/{{{{.repository}}}}.git"), "path": "{{.path.path}}"},
            "destination": {"server": "{{.server}}", "namespace": "a"},
        },
    });
    let strategy = json!({"type": "RollingSync", "rollingSync": {"steps": [{}]}});
    let spec =
        json!({"goTemplate": true, "generators": generators, "strategy": strategy, "template": template});
    let set = json!({"apiVersion": "argoproj.io/v1alpha1", "kind": "ApplicationSet", "metadata": {"name": "far"}, "spec": spec});
    let cluster = json!({
        "kind": "Secret",
        "metadata": {"name": "far", "labels": {"argocd.argoproj.io/secret-type": "cluster", "far": "true"}},
        "stringData": {"name": "far", "server": format!("https://{host}"), "config": r#"{"bearerToken": "hunter22"}"#},
    });
    let child = json!({
        "apiVersion": "argoproj.io/v1alpha1",
        "kind": "Application",
        "metadata": {"name": "child", "namespace": "argocd"},
        "spec": {"project": "default", "source": {"repoURL": format!("http://{host}/c.git"), "path": "."}, "destination": {"server": format!("https://{host}")}},
    });
    write(
        private.dir.path(),
        &[
            ("set.json", &set.to_string()),
            ("clusters.json", &cluster.to_string()),
            (
                "parameters.yaml",
                &format!("{{format: 1, scmProvider: [{{repository: repo, url: 'http://{host}/repo.git'}}]}}"),
            ),
            ("repo/.gitmodules", &format!("[submodule \"a\"]\npath = a\nurl = http://{host}/a.git")),
            (
                "repo/apps/chart/Chart.yaml",
                &format!(
                    "{{apiVersion: v2, name: a, version: 1.0.0, dependencies: [{{name: b, version: 1.0.0, repository: 'http://{host}/charts'}}]}}"
                ),
            ),
            (
                "repo/apps/git-base/kustomization.yaml",
                &format!("resources: ['http://{host}/o/base.git//dir?ref=v1']"),
            ),
            ("repo/apps/web-base/kustomization.yaml", &format!("resources: ['http://{host}/base.yaml']")),
            ("repo/apps/parent/child.json", &child.to_string()),
            (
                "repo/apps/parent/key.yaml",
                "{apiVersion: v1, kind: Secret, metadata: {name: key}, stringData: {key: hunter22}}",
            ),
            ("repo/apps/sound-chart/Chart.yaml", "{apiVersion: v2, name: a, version: 1.0.0}"),
            (
                "repo/apps/sound-chart/templates/a.yaml",
                "{apiVersion: v1, kind: ServiceAccount, metadata: {name: a}}",
            ),
        ],
    );
    let words = format!(
        "rehearse set.json --json --clusters clusters.json --parameters parameters.yaml --checkout http://{host}/repo.git=repo --scenario first"
    );
    let all = printed(&mut rollcheck(&private, &words), 0);
    assert_eq!(all["results"][0]["verdict"], "pass");
    let replaced: Vec<&str> =
        all["replaced"]["far"].as_array().unwrap().iter().filter_map(Value::as_str).collect();
    for words in [
        "of chart: a stand-in",
        "of git-base: a stand-in",
        "of web-base: a stand-in",
        "of parent, sound-chart: the checkout's",
    ] {
        assert!(replaced.iter().any(|line| line.contains(words)), "{words} is not in {replaced:#?}");
    }
    assert_eq!(
        replaced.iter().filter(|line| line.contains("cannot render it offline")).count(),
        3,
        "{replaced:#?}"
    );
    assert_eq!(listener.accept().map(drop).unwrap_err().kind(), std::io::ErrorKind::WouldBlock);
    assert!(
        !(all.to_string() + &crate::all_text(&private.dir.path().join("rollcheck-out"))).contains("hunter22")
    );
}

#[test]
fn a_set_s_own_hook_is_held_and_what_follows_is_the_set_s_own() {
    let private = Private::new();
    let hook = "{apiVersion: v1, kind: Pod, metadata: {name: seed, annotations: {argocd.argoproj.io/hook: PostSync}}, \
                spec: {restartPolicy: Never, containers: [{name: seed, image: registry.invalid/seed}]}}";
    let shop = fs::read_to_string(set("shop.yaml")).unwrap().replace("maxUpdate: 0", "");
    write(private.dir.path(), &[("repo/dev/seed.yaml", hook), ("repo/prod/notes", ""), ("shop.yaml", &shop)]);
    let words = "rehearse shop.yaml --json --checkout https://git.example.invalid/shop.git=repo --scenario own-post-sync-held";
    let all = printed(&mut rollcheck(&private, words), 1);
    let exposed = all["exposed"].to_string();
    assert!(exposed.contains("running-hook-counts-as-done, through its own Pod/seed of shop-dev"), "{all}");
}
