//! Findings, on applications written out by hand. `snapshots` has those that Argo CD rendered.

mod recording;
mod snapshots;

use std::sync::LazyLock;

use rollcheck_argocd::repository::identity;
use rollcheck_scenario::suite::Expectations;
use rstest::rstest;
use serde_json::{Value, json};

use rollcheck_scenario::register::Register;
use rollcheck_scenario::yaml::without_logins;
use semver::Version;

use super::*;
use crate::input::Selector;
use crate::render::{Repositories, Rewriter};

const SET: &str = r#"apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: web}
spec:
  goTemplate: true
  generators: [{list: {elements: [{env: dev}, {env: prod}]}}]
  strategy:
    type: RollingSync
    rollingSync:
      steps:
        - matchExpressions: [{key: env, operator: In, values: [dev]}]
        - matchExpressions: [{key: env, operator: In, values: [prod]}]
          maxUpdate: 50%
  template:
    metadata: {name: "{{.name}}", labels: {env: "{{.env}}"}}
    spec: {project: shop, syncPolicy: {}}
---
kind: AppProject
metadata: {name: shop}
spec:
  syncWindows: [{kind: deny, schedule: "0 22 * * *", duration: 8h, applications: ["p*"]}]
"#;
const NOW: &str = "2026-01-05T23:00:00Z";
const APPLICATIONS: &str = "d1=dev p1=prod p2=prod p3=prod p4=prod";

/// `applications` is `NAME=ENV` for each.
fn plan(text: &str, applications: &str, wishes: &[&str], version: &str) -> Plan {
    let (mut input, mut intent, mut schemas) = (Input::default(), Intent::default(), Schemas::new().unwrap());
    let versions = [version.parse().unwrap()];
    input.read("web.yaml", text).unwrap();
    wishes.iter().for_each(|wish| intent.read(wish, "--intent", 1).unwrap());
    schemas.add(&versions[0], None);
    let findings = schemas.prune(&mut input);
    let set = input.sets.remove(0);
    let rendered = applications.split_whitespace().filter_map(|pair| pair.split_once('=')).map(|(name, env)| {
        json!({"metadata": {"name": name, "labels": {"env": env}}, "spec": set.json["spec"]["template"]["spec"]})
    });
    let sets = vec![SetPlan::new(set.clone(), Some(rendered.collect()), &[])];
    let (revision, expanded) = (
        revision::Revision { input, findings, parameters: Default::default() },
        render::Expanded { sets, ..Default::default() },
    );
    let mut plan = Plan::new(revision, expanded, intent, NOW.parse().unwrap());
    plan.members_mut().for_each(|member| member.contents = Contents::Rendered([].into()));
    plan.examine(&standards(&versions), &[]);
    plan
}

fn standards(versions: &[Version]) -> Standards<'_> {
    static REGISTER: LazyLock<Register> = LazyLock::new(|| {
        let files = Vec::from_iter(yaml_files("../../faults"));
        Register::parse(files.iter().map(|(id, text)| (id.as_str(), text.as_str()))).unwrap()
    });
    static EXPECTATIONS: LazyLock<Expectations> = LazyLock::new(|| REGISTER.expectations());
    let (now, quote) = (NOW.parse().unwrap(), rollcheck_core::quote::brief);
    Standards { versions, register: &REGISTER, expectations: &EXPECTATIONS, now, quote }
}

/// The stem and the text of each YAML file in a directory.
fn yaml_files(directory: &str) -> impl Iterator<Item = (String, String)> {
    let paths = rollcheck_scenario::text::files_under(directory.as_ref(), &["yaml"]).unwrap().into_iter();
    paths
        .map(|path| (path.file_stem().unwrap().display().to_string(), std::fs::read_to_string(path).unwrap()))
}

/// Each as `severity code line`, but for those that any set gets.
fn said(plan: &Plan) -> Vec<String> {
    let particular = plan.findings.iter().filter(|finding| {
        !matches!(
            finding.code,
            Code::KnownFault | Code::PartialCheck | Code::CommonFaults | Code::IntentHolds
        )
    });
    particular
        .map(|finding| format!("{} {} {}", finding.severity, finding.code, finding.place.line))
        .collect()
}

#[test]
fn a_correct_set_has_no_finding_of_its_own() {
    let plan = plan(SET, APPLICATIONS, &["dev before prod", "at most two sites at a time"], "3.4.3");
    assert_eq!(said(&plan), [""; 0]);
    let set = &plan.to_json()["sets"][0];
    assert_eq!(
        set["steps"][1],
        json!({"applications": ["p1", "p2", "p3", "p4"], "max_update": 2, "manual": false})
    );
    let window = ["open", "next_open", "next_shut"].map(|key| &set["windows"][0][key]);
    assert_eq!(json!(window), json!([false, "2026-01-06T06:00:00Z", "2026-01-06T22:00:00Z"]));
    assert_eq!(set["windows"][0]["applications"].as_array().unwrap().len(), 4);
}

#[rstest]
#[case(
    "values: [prod]",
    "values: [production]",
    "error unmatched 10, warning near-miss 12, warning empty-step 12"
)]
#[case(
    "key: env, operator: In, values: [dev]",
    "key: tier, operator: In, values: [dev]",
    "error unmatched 10, warning near-miss 11, warning empty-step 11"
)]
#[case("values: [prod]", "values: [prod, dev]", "warning several-steps 12")]
#[case("In, values: [dev]", "Exists", "error invalid-operator 11, error unmatched 10, warning empty-step 11")]
#[case("50%", "'1'", "warning invalid-max-update 13")]
#[case("50%", "'0'", "error invalid-max-update 13")]
#[case("50%", "-1", "error invalid-max-update 13")]
#[case("50%", "half", "error invalid-max-update 13")]
#[case("maxUpdate", "maxUpdates", "error ignored-field 13")]
#[case("          maxUpdate", "      maxUpdate", "error ignored-field 13")]
#[case("syncPolicy: {}", "automated: {}", "error ignored-field 16")]
#[case("syncPolicy: {}", "somethingNew: {}", "warning ignored-field 16")]
#[case("syncPolicy: {}", "syncPolicy: {automated: {prune: yes}}", "warning automated-off 16")]
#[case("syncPolicy: {}", "syncPolicy: {automated: {enabled: false}}", "")]
#[case("values: [dev]", "values: [dev, no]", "error wrong-type 11")]
#[case("values: [dev]", "values: [dev, 'no', \"on\", !!str yes]", "")]
#[case("type: RollingSync", "type: rollingsync", "error no-rollout 8")]
#[case("type: RollingSync", "type: RollingSync\n    deletionOrder: Reversed", "error ignored-field 9")]
#[case("syncPolicy: {}", "sources: [{path: 'apps/<no value>'}]", "error unresolved-parameter 16")]
#[case("syncPolicy: {}", "source: {path: 'map[basename:a]'}", "error unresolved-parameter 16")]
#[case("duration: 8h", "duration: 1d", "error invalid-window 21")]
#[case("0 22 * * *", "* 22 * * *", "warning wide-window 21")]
#[case("applications:", "namespaces: [a], applications:", "warning wide-window 21")]
#[case("applications:", "andOperator: true, namespaces: [a], applications:", "")]
fn a_mistake_is_found_on_its_line(#[case] old: &str, #[case] new: &str, #[case] wanted: &str) {
    assert_eq!(said(&plan(&SET.replace(old, new), APPLICATIONS, &[], "3.4.3")).join(", "), wanted);
}

#[rstest]
#[case("", "error no-applications 6")]
#[case("d1=dev p1=prod p1=prod", "error duplicate-name 15")]
#[case("d1=dev P_1=prod", "error invalid-name 15")]
#[case("d1=dev p-{{x}}=prod", "error unresolved-parameter 15")]
fn what_was_rendered_is_examined(#[case] applications: &str, #[case] wanted: &str) {
    assert_eq!(said(&plan(SET, applications, &[], "3.4.3")).join(", "), wanted);
}

#[test]
fn go_syntax_is_blamed_only_where_it_stayed_unrendered() {
    let plain = SET.replace("goTemplate: true", "goTemplate: false");
    assert_eq!(said(&plan(&plain, "{{.name}}=dev", &[], "3.4.3")), ["error template-syntax 15"]);
    assert_eq!(said(&plan(&plain.replace("{{.", "{{my "), APPLICATIONS, &[], "3.4.3")), [""; 0]);
}

#[test]
fn a_chain_holds_across_a_stage_that_one_set_lacks_and_pre_prod_is_not_prod() {
    let mut intent = Intent::default();
    intent.read("a before b before c", "", 1).unwrap();
    assert_eq!(intent.0[1].wish, Wish::Before(Selector("a".into()), Selector("c".into())));
    let text = SET.replace("values: [dev]", "values: [pre-prod]");
    assert_eq!(
        said(&plan(&text, "w-pre-prod=pre-prod w-prod=prod", &["pre-prod before prod"], "3.4.3")),
        [""; 0]
    );
}

#[rstest]
#[case("https://me:a/b+c@host/a", "https://host/a")]
#[case("https://{{ .token }}@host/a", "https://host/a")]
#[case("url: https://host:8080/a@b\nmail: a@b", "url: https://host:8080/a@b\nmail: a@b")]
#[case("git@host:a/b.git", "git@host:a/b.git")]
#[case("me:hunter2@host/charts", "host/charts")]
#[case("web:1.2@sha256:abc", "web:1.2@sha256:abc")]
fn logins_are_taken_out_of_urls(#[case] url: &str, #[case] wanted: &str) {
    let mut url = json!(url);
    without_logins(&mut url);
    assert_eq!(url, wanted);
}

#[test]
fn a_misplaced_field_is_told_its_place_and_a_misspelt_one_its_spelling() {
    let fix = |old, new| plan(&SET.replace(old, new), APPLICATIONS, &[], "3.4.3").findings.remove(0).fix;
    assert_eq!(
        fix("          maxUpdate", "      maxUpdate"),
        "move it to `spec.strategy.rollingSync.steps[].maxUpdate`"
    );
    assert_eq!(fix("goTemplate", "gotemplate"), "did you mean `goTemplate`?");
}

#[test]
fn a_version_s_crd_decides_which_fields_it_knows() {
    let (mut input, mut schemas) = (Input::default(), Schemas::new().unwrap());
    input
        .read("", "{kind: ApplicationSet, metadata: {name: a}, spec: {goTemplate: true, future: 1}}")
        .unwrap();
    let spec =
        json!({"type": "object", "required": ["template"], "properties": {"future": {"type": "integer"}}});
    let schema = json!({"openAPIV3Schema": {"type": "object", "properties": {"kind": {}, "metadata": {}, "spec": spec}}});
    let crd = json!({"spec": {"names": {"kind": "ApplicationSet"}, "versions": [{"schema": schema}]}});
    schemas.add(&Version::new(2, 0, 0), Some(vec![crd]));
    let messages: Vec<_> = schemas.prune(&mut input).into_iter().map(|finding| finding.message).collect();
    assert_eq!(
        messages,
        [
            "the API server refuses a manifest without `spec.template`",
            "Argo CD 2.0.0 has no `spec.goTemplate`, and would ignore it"
        ]
    );
    assert_eq!(input.sets[0].json["spec"], json!({"future": 1}));
}

#[rstest]
#[case("50%", "prod before dev", false)]
#[case("50%", "env=dev before p*", true)]
#[case("50%", "p1 before p2", false)]
#[case("50%", "dev before staging before prod", false)]
#[case("50%", "prod is manual", false)]
#[case("0", "prod is manual", true)]
#[case("'0'", "prod is manual", false)]
#[case("50%", "at most 1 application at a time", false)]
#[case("50%", "at most 1 dev application at a time", true)]
#[case("50%", "at most one env at a time", true)]
#[case("100%", "at most 3 at a time", false)]
fn a_set_is_held_to_the_intent(#[case] max_update: &str, #[case] wish: &str, #[case] holds: bool) {
    let plan = plan(&SET.replace("50%", max_update), APPLICATIONS, &[wish], "3.4.3");
    assert_eq!(plan.findings.iter().all(|finding| finding.code != Code::Intent), holds, "{:?}", said(&plan));
}

#[test]
fn known_faults_depend_on_the_version_and_on_the_set() {
    let fixtures = |text: &str, version| {
        Vec::from_iter(
            plan(text, APPLICATIONS, &[], version).findings.into_iter().filter_map(|finding| finding.fault),
        )
    };
    let overlapping = SET.replace("values: [prod]", "values: [prod, dev]");
    assert!(fixtures(&overlapping, "2.12.3").contains(&"overlapping-steps-deadlock".to_owned()));
    assert!(!fixtures(&overlapping, "3.4.3").contains(&"overlapping-steps-deadlock".to_owned()));
    assert!(!fixtures(SET, "2.12.3").contains(&"overlapping-steps-deadlock".to_owned()));
}

#[rstest]
#[case::crlf(|text: &str| text.replace('\n', "\r\n"))]
#[case::marks_of_joined_files(|text: &str| format!("\u{feff}{}", text.replace("---\n", "---\n\u{feff}")))]
#[case::directive_and_ends(|text: &str| format!("%YAML 1.1\n---\n{}...\n", text.replace("---", "...\n--- # project")))]
#[case::empty_documents(|text: &str| format!("---\n# Source: a\n---\n{text}---\n---"))]
#[case::among_others(|text: &str| format!("kind: Job\na: 1\na: !x 2\n---\n{text}---\nreplicas: 2\n"))]
#[case::anchors(|text: &str| text.replacen("{key: env, operator: In,", "{<<: &in {key: env, operator: In},", 1).replace("{key: env, operator: In,", "{<<: *in,"))]
#[case::twice(|text: &str| format!("{text}---\n{text}"))]
#[case::list(|text: &str| {
    let items: Vec<Value> = text.split("---").map(|part| serde_yaml::from_str(part).unwrap()).collect();
    format!("{:#}", json!({"apiVersion": "v1", "items": items, "kind": "List"})).replace("  ", "\t")
})]
fn however_it_is_saved_it_reads_the_same(#[case] save: fn(&str) -> String) {
    let read = |text: &str| {
        let mut input = Input::default();
        input.read("", text).unwrap();
        Vec::from_iter(input.sets.into_iter().chain(input.projects).map(|manifest| manifest.json))
    };
    assert_eq!(read(&save(SET)), read(SET));
}

#[test]
fn files_of_format_1_open_whole() {
    let mut intent = Intent::default();
    intent.read_file("", include_str!("../../../../tests/samples/sets/format-1/intent.yaml")).unwrap();
    assert_eq!(Vec::from_iter(intent.0.iter().map(|statement| statement.place.line)), [3, 3, 3, 4, 5]);
    let parameters =
        Parameters::parse("", include_str!("../../../../tests/samples/sets/format-1/parameters.yaml"))
            .unwrap();
    assert_eq!(
        [parameters.of("web", "plugin"), parameters.of("db", "plugin")].map(|given| given.unwrap().len()),
        [2, 1]
    );
    let clusters =
        Cluster::read_all("", include_str!("../../../../tests/samples/sets/format-1/clusters.yaml")).unwrap();
    assert_eq!(
        Vec::from_iter(clusters.iter().map(|cluster| &cluster.server)),
        ["https://dev.invalid", "https://prod.example.com"]
    );
    assert_eq!(clusters[1].stand_in("", "")["metadata"]["labels"]["ring"], "2");
    assert_eq!(Cluster::read_all("", "- dev").unwrap()[0].name, "dev");
}

#[test]
fn nothing_that_argo_cd_is_given_holds_a_host_or_a_credential() {
    let secret = "{kind: Secret, metadata: {labels: {argocd.argoproj.io/secret-type: cluster}, annotations: \
                  {kubectl.kubernetes.io/last-applied-configuration: hunter2}}, \
                  data: {server: aHR0cHM6Ly9ob3N0Lms4cw==}, stringData: {config: hunter2}}";
    let generators = "[{matrix: {generators: [{git: {repoURL: 'https://me:hunter2@host.git/a', repourl: 'https://host.git'}}, \
                      {plugin: {configMapRef: {name: host.plugin}}}]}}, {SCMProvider: {gitea: {api: 'https://host.scm'}}}]";
    let mut input = Input::default();
    input.read("", &format!("{secret}\n---\n{{kind: ApplicationSet, metadata: {{name: a}}, spec: {{generators: {generators}}}}}")).unwrap();
    let repositories =
        Repositories { base: "file:///base".into(), identities: [identity("git@HOST.git:a.git")].into() };
    let parameters = Parameters::parse("", "{format: 1, plugin: [{a: {b: 1}}]}").unwrap();
    let rewriter = Rewriter {
        clusters: &input.clusters,
        repositories: &repositories,
        parameters: &parameters,
        keeps_addresses: false,
    };
    let given =
        json!([rewriter.set(&input.sets[0]).unwrap(), Vec::from_iter(rewriter.stand_ins())]).to_string();
    assert!(given.contains("file:///base/host.git/a.git") && given.contains(r#"{"a.b":"1"}"#), "{given}");
    assert!(
        !given.contains("//host") && !given.contains("hunter2") && !given.contains("host.plugin"),
        "{given}"
    );
}

#[rstest]
#[case::a_near_match_breaks_it("d=dev e=eu-prod p=prod", "dev before prod", false)]
#[case::said_exactly("d=dev e=eu-prod p=prod", "dev before env=prod", true)]
#[case::named_by_the_other_word("e=eu-prod p=prod", "eu-prod before prod", true)]
fn an_intent_does_not_hold_by_leaving_a_near_match_out(
    #[case] applications: &str,
    #[case] wish: &str,
    #[case] holds: bool,
) {
    let plan = plan(&SET.replace("values: [dev]", "values: [dev, eu-prod]"), applications, &[wish], "3.4.3");
    assert_eq!(
        plan.findings.iter().all(|finding| finding.code != Code::Intent),
        holds,
        "{:?}",
        plan.findings
    );
}

#[rstest]
#[case("kind: ConfigMap\nmetadata: {name: argocd-cmd-params-cm}\ndata: {a: b}", true)]
#[case("argo-cd:\n  configs:\n    params:\n      server.insecure: true", true)]
#[case("configs:\n  params:\n    applicationsetcontroller.enable.progressive.syncs: true", false)]
#[case("configs:\n  params: {a: b}\napplicationSet:\n  extraArgs: [--enable-progressive-syncs]", false)]
#[case("kind: ConfigMap\nmetadata: {name: argocd-cm}\ndata: {a: b}", false)]
fn settings_that_leave_progressive_syncs_off_are_an_error(#[case] settings: &str, #[case] is_off: bool) {
    let plan = plan(&format!("{SET}---\n{settings}\n"), APPLICATIONS, &[], "3.4.3");
    assert_eq!(plan.findings.iter().any(|finding| finding.code == Code::ProgressiveSyncsOff), is_off);
}
