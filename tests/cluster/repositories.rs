//! `plan` and `rehearse` in a GitOps repository, with real Argo CD.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use predicates::prelude::*;
use predicates::str::contains;
use serde_json::json;

use crate::plan::{codes, rollcheck, set, write};
use crate::{Private, printed};

/// Its group is under k8s.io, as the Gateway API's is, and must not be taken for one of Kubernetes' own.
const CRD: &str = "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: widgets.example.k8s.io, annotations: {api-approved.kubernetes.io: unapproved}}\n\
                   spec: {group: example.k8s.io, scope: Namespaced, names: {kind: Widget, plural: widgets}, \
                   versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}";
const WIDGET: &str = "{apiVersion: example.k8s.io/v1, kind: Widget, metadata: {name: it}}";

fn object(kind: &str, content: &str) -> String {
    format!("{{apiVersion: v1, kind: {kind}, metadata: {{name: it}}, {content}}}")
}

pub fn git(dir: &Path, words: &str) {
    let mut git = std::process::Command::new("git");
    git.args(["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]);
    assert!(git.args(words.split(' ')).current_dir(dir).output().unwrap().status.success(), "git {words}");
}

/// A kept cluster with its directions, and in `repo` a committed repository that rolls out.
struct Repository(Private, String);

impl Repository {
    fn new() -> Self {
        let private = Private::new();
        let directions = rollcheck(&private, "up").assert().success().get_output().stdout.clone();
        let repository = Self(private, String::from_utf8(directions).unwrap());
        let shop = fs::read_to_string(set("shop.yaml")).unwrap().replace("maxUpdate: 0", "");
        let project = "  sourceRepos: ['*']\n  destinations: [{server: '*', namespace: shop}]\n  \
                       clusterResourceWhitelist: [{group: '*', kind: '*'}]\n";
        let shop = shop
            .replace("prod.example", "dev.example")
            .replace("automated: {prune: true}", "syncOptions: []");
        repository.write(&[
            ("shop.yaml", &format!("{}{project}", shop.split("  syncWindows:").next().unwrap())),
            ("dev/crd.yaml", CRD),
            ("dev/secret.yaml", &object("Secret", "stringData: {password: first-secret}")),
            ("prod/widget.yaml", WIDGET),
            (
                "prod/claim.yaml",
                &object(
                    "PersistentVolumeClaim",
                    "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}",
                ),
            ),
            ("notes.yaml", "{{ no manifest"),
        ]);
        for words in
            ["init", "remote add origin git@git.example.invalid:shop.git", "add .", "commit -m first"]
        {
            git(&repository.dir(), words);
        }
        repository
    }

    fn dir(&self) -> std::path::PathBuf {
        self.0.dir.path().join("repo")
    }

    fn write(&self, files: &[(&str, &str)]) {
        write(&self.dir(), files);
    }

    fn edit(&self, from: &str, to: &str) {
        let text = fs::read_to_string(self.dir().join("shop.yaml")).unwrap();
        assert!(text.contains(from), "{from}");
        self.write(&[("shop.yaml", &text.replace(from, to))]);
    }

    fn switch(&self, progressive_syncs: &str) {
        let data =
            format!("data: {{applicationsetcontroller.enable.progressive.syncs: '{progressive_syncs}'}}");
        let text = format!("kind: ConfigMap\nmetadata: {{name: argocd-cmd-params-cm}}\n{data}");
        self.write(&[(".argocd/PARAMS.YML", &text)]);
    }

    fn reset(&self) {
        git(&self.dir(), "reset --hard");
        git(&self.dir(), "clean -fd");
    }
}

#[test]
fn what_plan_says_will_stick_does_stick_and_its_twin_rolls_out() {
    let repository = Repository::new();
    let rehearse = |code| {
        let all = printed(&mut rollcheck(&repository.0, "rehearse repo --json --scenario first"), code);
        repository.reset();
        (codes(&all, "error"), all["results"][0].clone())
    };
    let (errors, result) = rehearse(0);
    assert_eq!((errors.len(), &result["verdict"]), (0, &json!("pass")), "{result}");

    let sticks = |code: &str, quoted: &str| {
        let (errors, result) = rehearse(1);
        assert_eq!((errors, &result["verdict"]), (vec![code.to_owned()], &json!("violation")), "{result}");
        assert!(result["violations"].to_string().contains(quoted), "{result}");
    };
    git(&repository.dir(), "rm -r dev");
    sticks("source-error", "app path does not exist");
    repository.edit("namespace: shop}]", "namespace: other}]");
    sticks("project-refuses", "allowed destinations");
    git(&repository.dir(), "mv dev/crd.yaml prod/");
    git(&repository.dir(), "mv prod/widget.yaml dev/");
    sticks("crd-order", "Widget");

    // Argo CD's manifests turn the setting into this flag's default, so the real program without the flag is what it gives.
    let real = repository.1.split_whitespace().find(|word| word.ends_with("/bin/argocd")).unwrap();
    let without_flag =
        r#"for word; do shift; [ "$word" = --enable-progressive-syncs ] || set -- "$@" "$word"; done"#;
    let wrapper = repository.0.dir.path().join("argocd");
    fs::write(&wrapper, format!("#!/bin/sh\n{without_flag}\nexec {real} \"$@\"\n")).unwrap();
    fs::set_permissions(&wrapper, fs::Permissions::from_mode(0o755)).unwrap();
    repository.switch("false");
    let all = printed(
        &mut rollcheck(&repository.0, "rehearse repo --json --scenario first --argocd-binary argocd"),
        1,
    );
    assert_eq!(codes(&all, "error"), ["progressive-syncs-off"]);
    let violation = &all["results"][0]["violations"][0];
    assert_eq!(
        (&violation["rule"], &violation["application"]),
        (&json!("progress"), &json!("shop-dev")),
        "{all}"
    );
}

#[test]
fn a_custom_kind_under_k8s_io_is_not_taken_to_have_a_namespace() {
    let repository = Repository::new();
    repository.edit("  sourceRepos:", "  namespaceResourceBlacklist: [{group: '*', kind: '*Class'}, {group: '*', kind: Role}]\n  sourceRepos:");
    let errors = |api: &str, kind: &str, code| {
        let object = format!("{{apiVersion: {api}, kind: {kind}, metadata: {{name: it}}}}");
        repository.write(&[("dev/more.yaml", &object)]);
        codes(&printed(&mut rollcheck(&repository.0, "plan repo --json"), code), "error")
    };
    assert_eq!(errors("snapshot.storage.k8s.io/v1", "VolumeSnapshotClass", 0), [""; 0]);
    assert_eq!(errors("rbac.authorization.k8s.io/v1", "Role", 1), ["project-refuses"]);
}

#[test]
fn settings_options_parents_and_a_change_are_planned() {
    let repository = Repository::new();
    let plan =
        |more: &str, code| printed(&mut rollcheck(&repository.0, &format!("plan repo --json{more}")), code);
    repository.switch("false");
    assert_eq!(codes(&plan("", 1), "error"), ["progressive-syncs-off"]);
    repository.switch("true");
    let same = plan(" --since=HEAD", 0);
    assert_eq!((codes(&same, "warning").len(), &same["changes"]), (0, &json!([])), "{same}");
    repository.edit("syncOptions: []", "syncOptions: [Prune=true]");
    assert_eq!(codes(&plan("", 0), "warning"), ["no-effect"]);

    repository.edit("syncOptions: [Prune=true]", "automated: {prune: true}");
    repository.write(&[("dev/secret.yaml", &object("Secret", "stringData: {password: second-secret}"))]);
    git(&repository.dir(), "rm prod/claim.yaml");
    let changed = plan(" --since=HEAD", 0);
    let changes = &changed["changes"];
    assert_eq!((&changes[0]["step"], &changes[0]["changed"]), (&json!(1), &json!(["Secret/it"])));
    assert_eq!(
        (&changes[1]["step"], &changes[1]["pruned"]),
        (&json!(2), &json!(["PersistentVolumeClaim/it"]))
    );
    assert!(codes(&changed, "warning").contains(&"deletes-data".to_owned()), "{changed}");
    let comment = rollcheck(&repository.0, "plan repo --since=HEAD --markdown --annotate").assert();
    comment
        .stdout(contains("PersistentVolumeClaim/it").and(contains("second").not()))
        .stderr(contains("::warning file="));
    rollcheck(&repository.0, "plan repo --since=nowhere").assert().code(2).stderr(contains("nowhere"));

    let application = |name: &str, path: &str, wave: u8| {
        let metadata =
            json!({"name": name, "annotations": {"argocd.argoproj.io/sync-wave": wave.to_string()}});
        let source = json!({"repoURL": "https://git.example.invalid/shop.git", "path": path});
        let spec = json!({"project": "default", "source": source, "destination": {"name": "in-cluster"}});
        json!({"apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": metadata, "spec": spec}).to_string()
    };
    git(&repository.dir(), "rm -f shop.yaml");
    repository.write(&[
        ("root.yaml", &application("root", "children", 0)),
        ("children/a.yaml", &application("web", "prod", 2)),
        ("children/b.yaml", &application("operator", "dev", 1)),
    ]);
    let parent = plan("", 0);
    let waves = &parent["sets"][0]["steps"];
    assert_eq!(
        [&waves[0]["applications"], &waves[1]["applications"]],
        [&json!(["operator"]), &json!(["web"])]
    );
    assert_eq!(parent["findings"][0]["fault"], "waves-ignore-child-health", "{parent}");
}
