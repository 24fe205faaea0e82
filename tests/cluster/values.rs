//! A value that a user keeps anywhere is in no output and no saved file, however their input is broken.
//!
//! `SEEDS=20 cargo test --test cli values::` tries more values than the one seed that CI does.

use std::collections::BTreeMap;
use std::fs;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use rand::distr::{Alphanumeric, SampleString};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use crate::plan::{rollcheck, write};
use crate::{Private, all_text};

const REPOSITORY: &str = "https://git.example.invalid/shop.git";
const CHART: (&str, &str) = ("Chart.yaml", "{apiVersion: v2, name: shop, version: 1.0.0}");

/// An application's files and what its source says beside the path, with `@@` wherever a value is planted.
struct Source {
    name: &'static str,
    files: &'static [(&'static str, &'static str)],
    options: &'static str,
    /// Words of the error that must survive.
    cause: &'static str,
}

const HELM: &str = "helm: {values: 'a: @@', valuesObject: {password: @@, db: {login: @@}}, parameters: [{name: key, value: @@}]}";

const SOUND: [Source; 2] = [
    Source {
        name: "chart",
        files: &[
            CHART,
            ("values.yaml", "token: @@"),
            (
                "templates/secret.yaml",
                "{apiVersion: v1, kind: Secret, metadata: {name: a}, stringData: {a: {{ .Values.token }} }}",
            ),
            (
                "templates/web.yaml",
                "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, annotations: {a: @@}}, spec: {selector: {matchLabels: {a: b}}, \
                 template: {metadata: {labels: {a: b}, annotations: {a: @@}}, spec: {containers: [{name: web, image: web, \
                 command: [run, @@], args: ['--key={{ .Values.key }}'], env: [{name: A, value: {{ .Values.password }} }, \
                 {name: B, value: 'postgres://me:@@@db/@@'}], readinessProbe: {httpGet: {port: 80, path: '/?key=@@'}}}]}}}}",
            ),
        ],
        options: HELM,
        cause: "",
    },
    Source {
        name: "overlay",
        files: &[
            (
                "kustomization.yaml",
                "{resources: [more.yaml], secretGenerator: [{name: a, literals: [a=@@], envs: [a.env]}], configMapGenerator: [{name: b, literals: [b=@@]}]}",
            ),
            ("a.env", "B=@@"),
            ("more.yaml", "{apiVersion: example.com/v1, kind: Widget, metadata: {name: c}, spec: {key: @@}}"),
        ],
        options: "",
        cause: "",
    },
];

const BROKEN: [Source; 10] = [
    Source {
        name: "no-kind",
        files: &[
            CHART,
            ("templates/a.yaml", "{Kind: Secret, apiVersion: v1, stringData: {a: {{ .Values.password }} }}"),
        ],
        options: HELM,
        cause: "'Kind' is missing",
    },
    Source {
        name: "refusing",
        files: &[
            CHART,
            ("templates/a.yaml", r#"{{ fail (printf "the password %s is too short" .Values.password) }}"#),
        ],
        options: HELM,
        cause: "shop/templates/a.yaml:1:3): the password … is too short",
    },
    Source {
        name: "map-as-key",
        files: &[CHART, ("templates/a.yaml", "kind: ConfigMap\ndata: { {{ toJson .Values.db }}: a}")],
        options: HELM,
        cause: "invalid map key",
    },
    Source {
        name: "alias",
        files: &[CHART, ("values.yaml", "password: *@@")],
        options: "",
        cause: "unknown anchor",
    },
    Source {
        name: "bad-values",
        files: &[CHART],
        options: r#"helm: {values: "a: @@\n b: @@: c"}"#,
        cause: "mapping values are not allowed",
    },
    Source {
        name: "bad-pattern",
        files: &[CHART, ("templates/a.yaml", r#"a: {{ mustRegexMatch (print .Values.password "(") "a" }}"#)],
        options: HELM,
        cause: "error calling mustRegexMatch",
    },
    Source {
        name: "literal",
        files: &[("kustomization.yaml", "secretGenerator: [{name: a, literals: [a=@@, @@]}]")],
        options: "",
        cause: "invalid literal source",
    },
    Source {
        name: "patch",
        files: &[("kustomization.yaml", "patches: [{patch: 'password: @@'}]")],
        options: "",
        cause: "unable to parse",
    },
    Source {
        name: "plain",
        files: &[("a.yaml", "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nstringData:\n  a: *@@")],
        options: "",
        cause: "a.yaml",
    },
    Source { name: "absent", files: &[], options: HELM, cause: "absent: app path does not exist" },
];

/// What a broken set has under `spec` and in its source, and the words of its error.
const BROKEN_SETS: [(&str, &str, &str); 4] = [
    (r#"templatePatch: "spec:\n  info:\n    a: @@\n   b: {{ .name }}","#, "", "did not find expected key"),
    (r#"templatePatch: "spec: {info: @@ {{ nosuch }} }","#, "", r#"function "nosuch" not defined"#),
    (
        "goTemplateOptions: [missingkey=error],",
        "helm: {values: 'a: @@ {{ .zone }}'}",
        r#"no entry for key "zone""#,
    ),
    ("", "targetRevision: '{{ .name | nothing }}'", r#"function "nothing" not defined"#),
];

struct Planter {
    random: StdRng,
    values: Vec<String>,
}

impl Planter {
    /// Passwords, as people choose them and as programs make them.
    fn plant(&mut self, text: &str) -> String {
        let mut pieces = text.split("@@");
        let first = pieces.next().unwrap().to_owned();
        pieces.fold(first, |done, piece| {
            let letters = format!("z{}", Alphanumeric.sample_string(&mut self.random, 11));
            let value = match self.random.random_range(0..3) {
                0 => letters.to_lowercase().replace(char::is_numeric, "q"),
                1 => format!("my-{}", letters.to_lowercase()),
                _ => letters,
            };
            self.values.push(value.clone());
            done + &value + piece
        })
    }

    fn assert_absent(&self, text: &str) {
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        for value in &self.values {
            let bytes = value.bytes().map(|byte| byte.to_string()).collect::<Vec<_>>().join(" ");
            // Within a longer text, base64 depends on the value's offset.
            let encoded = (0..3).map(|offset| BASE64_STANDARD.encode(&value[offset..offset + 9]));
            // YAML's errors cut a value to seven letters.
            for form in encoded.chain([value.trim_start_matches("my-")[..7].to_owned(), bytes]) {
                let found = text
                    .find(&form)
                    .map(|at| &text[text.floor_char_boundary(at.saturating_sub(300))..at + form.len()]);
                assert_eq!(found, None, "{value}");
            }
        }
    }
}

fn set(name: &str, element: &str, spec: &str, options: &str) -> String {
    format!(
        "{{apiVersion: argoproj.io/v1alpha1, kind: ApplicationSet, metadata: {{name: 'ID-{name}'}}, spec: {{goTemplate: true, {spec}
          generators: [{{list: {{elements: [{{name: {element}, password: @@}}]}}}}],
          strategy: {{type: RollingSync, rollingSync: {{steps: [{{matchExpressions: [{{key: a, operator: In, values: [b]}}]}}]}}}},
          template: {{metadata: {{name: 'ID-{name}', labels: {{a: b}}}}, spec: {{project: PROJECT, info: [{{name: a, value: '{{{{ .password }}}}'}}],
            destination: {{server: 'https://kubernetes.default.svc', namespace: ID}},
            source: {{repoURL: 'URL', path: '{{{{ .name }}}}', {options}}}}}}}}}}}\n"
    )
}

#[test]
fn no_planted_value_is_shown_or_saved_and_each_cause_is_named() {
    let private = Private::new();
    rollcheck(&private, "up").assert().success();
    for seed in 0..std::env::var("SEEDS").map_or(1, |count| count.parse().unwrap()) {
        try_seed(&private, seed);
    }
}

fn try_seed(private: &Private, seed: u64) {
    let (dir, home) = (private.dir.path(), format!("seed-{seed}"));
    let mut planter = Planter { random: StdRng::seed_from_u64(seed), values: Vec::new() };
    let (mut files, mut sets) = (BTreeMap::new(), Vec::new());
    for Source { name, files: texts, options, .. } in SOUND.iter().chain(&BROKEN) {
        files.extend(texts.iter().map(|(path, text)| (format!("{name}/{path}"), planter.plant(text))));
        sets.push(planter.plant(&set(name, name, "", options)));
    }
    for (number, (spec, options, _)) in BROKEN_SETS.iter().enumerate() {
        sets.push(planter.plant(&set(&format!("set{number}"), "chart", spec, options)));
    }
    let filled = |id, project, url: &str| {
        Vec::from_iter(sets.iter().map(|set| {
            set.replace("'ID-", &format!("'{id}-"))
                .replace(": ID}", &format!(": '{id}'}}"))
                .replace("PROJECT", project)
                .replace("'URL'", &format!("'{url}'"))
        }))
    };
    let url = planter.plant(&REPOSITORY.replace("://", "://me:@@@"));
    let unresolved =
        planter.plant(&set("whole", "{a: @@}", "", "")).replace("PROJECT", "default").replace("ID-", "");
    let input = [filled("shop", "default", &url), vec![unresolved]].concat().join("---\n");
    let as_texts = Vec::from_iter(files.iter().map(|(path, text)| (&**path, &**text)));
    write(&dir.join(&home).join("repo"), &as_texts);
    write(
        &dir.join(&home),
        &[("sets.yaml", &input), ("cut.yaml", &planter.plant("kind: ApplicationSet\npassword: [@@ @@: {"))],
    );

    let say = |words: &str| {
        let output =
            rollcheck(private, words).current_dir(dir.join(&home)).env("COLUMNS", "5000").output().unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    };
    let assert_causes = |said: &str| {
        let said = said.split_whitespace().collect::<Vec<_>>().join(" ");
        for cause in BROKEN.iter().map(|source| source.cause).chain(BROKEN_SETS.map(|(.., cause)| cause)) {
            assert!(said.contains(cause), "{cause}: {said}");
        }
    };
    let sources = format!("sets.yaml --checkout {REPOSITORY}=repo");
    let planned = say(&format!("plan {sources}"));
    assert_causes(&planned);
    assert!(planned.contains("--verbose-errors"), "{planned}");
    let whole = say(&format!("plan {sources} --verbose-errors"));
    assert!(planter.values.iter().filter(|value| whole.contains(*value)).count() >= 10, "{whole}");
    let mut said = planned + &say("plan cut.yaml") + &say(&format!("plan {sources} --json"));
    said += &say(&format!("plan {sources} --markdown --annotate --verbose-errors"));
    said += &say(&format!(
        "rehearse {sources} --scenario chart/first --scenario overlay/first --scenario literal/ --out out/rehearsal"
    ));
    for (name, verdict) in [("chart", "pass"), ("overlay", "pass"), ("literal", "violation")] {
        let result = format!("out/rehearsal/3.4.3-local/shop-{name}/first-rollout");
        said += &say(&format!("bundle {result} --out out/{name}"));
        let report = crate::read_json(dir.join(&home).join(format!("out/{name}/report.json")));
        assert_eq!(report["results"][0]["verdict"], verdict, "{said}");
    }

    // The same sets on real Argo CD give a history, logs and a dump that are full of its own words.
    let manifests = filled("${id}", "'${id}'", "${repo}")
        .into_iter()
        .map(|text| serde_yaml::from_str::<Value>(&text).unwrap());
    let failing = BROKEN
        .iter()
        .map(|source| (source.name.to_owned(), json!({"messages": {"contains": "ComparisonError"}})));
    let erring = (0..BROKEN_SETS.len()).map(|number| {
        (
            format!("ApplicationSet/${{id}}-set{number}"),
            json!({"$.status.conditions[?(@.type=='ErrorOccurred')].status": "True"}),
        )
    });
    let steps = [json!({"wait": serde_json::Map::from_iter(failing.chain(erring))})];
    let fixture = json!({"format": 1, "about": "Broken.", "basis": "intent", "files": files, "manifests": Vec::from_iter(manifests.skip(SOUND.len())), "steps": steps});
    write(&dir.join(&home), &[("broken.yaml", &serde_yaml::to_string(&fixture).unwrap())]);
    said += &say("run broken.yaml --snapshots --out out/run");
    let snapshots = dir.join(&home).join("out/run/3.4.3-local/broken/snapshots.jsonl");
    let lines = fs::read_to_string(&snapshots).unwrap_or_else(|_| panic!("{said}"));
    let dump = Value::from_iter(
        lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()["object"].take()),
    );
    fs::remove_file(snapshots).unwrap();
    write(&dir.join(&home), &[("dump.json", &dump.to_string())]);
    let explained = say("explain dump.json");
    assert_causes(&explained);
    said += &(explained + &say("explain dump.json --json --fixture out/explained.yaml"));

    planter.assert_absent(&said);
    planter.assert_absent(&all_text(&dir.join(&home).join("out")));
}
