//! The renderer against a real repo server.

use rollcheck_cluster::backend::{self, Request};
use rollcheck_cluster::git::Git;
use rollcheck_cluster::progress::Progress;
use rollcheck_core::argocd;
use rollcheck_core::history::Rendering;
use serde_json::{Value, json};

use super::Renderer;

/// Each tool names a ConfigMap after its input, so the name shows that the input arrived.
const FILES: [(&str, &str); 9] = [
    ("chart/Chart.yaml", "{apiVersion: v2, name: chart, version: 1.0.0}"),
    ("chart/values.yaml", "name: default"),
    ("chart/name.txt", "from-a-file"),
    (
        "chart/templates/config.yaml",
        "{{ if .Capabilities.APIVersions.Has \"argoproj.io/v1alpha1/Application\" }}\n\
         {apiVersion: v1, kind: ConfigMap, metadata: {name: \"{{ tpl .Values.name . }}\"}}\n{{ end }}",
    ),
    ("values/shared.yaml", "name: shared"),
    ("overlay/kustomization.yaml", "resources: [web.yaml]"),
    (
        "overlay/web.yaml",
        "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 1}}",
    ),
    (
        "jsonnet/main.jsonnet",
        "function(name) {apiVersion: 'v1', kind: 'ConfigMap', metadata: {name: name + std.extVar('end')}}",
    ),
    (
        "plain/deep/secret.yaml",
        "{apiVersion: v1, kind: Secret, metadata: {name: deep}, stringData: {key: hunter22}}",
    ),
];

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs a cluster"]
async fn on_a_cluster_every_part_of_a_source_reaches_the_repo_server_and_no_content_comes_back() {
    let cluster = backend::start(&Request::default(), &Progress::silent()).await.unwrap();
    let repository = cluster.facts().repositories.join("rc-render");
    let mut git = Git::init(&repository.dir).await.unwrap();
    let mut commits = rollcheck_core::trace::Commits::new(&repository.url);
    for (name, files) in [("A", &FILES[..]), ("B", &[("values/shared.yaml", "name: changed")])] {
        let files = files.iter().map(|(path, text)| ((*path).to_owned(), (*text).to_owned())).collect();
        let sha = git.prepare(name, "main", &files, &[]).await.unwrap();
        git.publish(sha.clone(), "main", &[]).await.unwrap();
        commits.push(rollcheck_core::trace::Commit { name: name.to_owned(), sha, ..Default::default() });
    }
    let renderer = Renderer::new(cluster.clone());
    let render = async |mut sources: Value, known: usize| -> Rendering {
        for source in sources.as_array_mut().unwrap().iter_mut().filter(|source| source["repoURL"].is_null())
        {
            source["repoURL"] = json!(repository.url);
        }
        let spec = json!({"project": "default", "destination": {"namespace": "web"}, "sources": sources});
        let app: argocd::Application = argocd::read(&json!({"metadata": {"name": "app"}, "spec": spec}));
        renderer.render(&(&app).into(), &app.spec, &commits, known).await.unwrap()
    };

    let helm = |helm: Value| json!([{"path": "chart", "helm": helm}]);
    let kustomize = |kustomize: Value| json!([{"path": "overlay", "kustomize": kustomize}]);
    let shared = |revision: &str| {
        let chart = json!({"path": "chart", "targetRevision": revision, "helm": {"valueFiles": ["$own/values/shared.yaml"]}});
        json!([chart, {"ref": "own", "targetRevision": revision}])
    };
    let rename = r#"[{"op": "replace", "path": "/metadata/name", "value": "patched"}]"#;
    let patch = |kind: &str| json!({"patches": [{"target": {"kind": kind, "name": "web"}, "patch": rename}]});
    let variables = json!({"tlas": [{"name": "name", "value": "'a'", "code": true}], "extVars": [{"name": "end", "value": "-b"}]});
    for (sources, known, name) in [
        (helm(json!({"parameters": [{"name": "name", "value": "set"}]})), 1, "set"),
        (helm(json!({"values": "name: '{{ .Release.Name }}'", "releaseName": "release"})), 1, "release"),
        (helm(json!({"valuesObject": {"name": "{{ .Release.Namespace }}"}})), 1, "web"),
        (helm(json!({"fileParameters": [{"name": "name", "path": "name.txt"}]})), 1, "from-a-file"),
        (helm(json!({"valueFiles": ["absent.yaml"], "ignoreMissingValueFiles": true})), 1, "default"),
        (shared("main"), 1, "shared"),
        (shared("main"), 2, "changed"),
        (shared("A"), 2, "shared"),
        (kustomize(json!({"namePrefix": "a-", "nameSuffix": "-z"})), 1, "a-web-z"),
        (kustomize(patch("Deployment")), 1, "patched"),
        (kustomize(patch("Service")), 1, "web"),
        (json!([{"path": "jsonnet", "directory": {"jsonnet": variables}}]), 1, "a-b"),
        (json!([{"path": "plain", "directory": {"recurse": true}}]), 1, "deep"),
    ] {
        let rendering = render(sources.clone(), known).await;
        assert_eq!(Vec::from_iter(rendering.objects.iter().map(|object| &object.name)), [name], "{sources}");
        assert!(!json!(rendering).to_string().contains("hunter22"));
    }

    let mut digests = Vec::new();
    for options in [
        json!({}),
        json!({"replicas": [{"name": "web", "count": 1}]}),
        json!({"replicas": [{"name": "web", "count": "1"}]}),
    ] {
        digests.push(render(kustomize(options), 2).await.digest);
    }
    assert!(digests.iter().all(|digest| *digest == digests[0]));
    assert_ne!(render(kustomize(json!({"commonLabels": {"a": "b"}})), 2).await.digest, digests[0]);
    assert!(render(json!([{"path": "absent"}]), 1).await.failed && render(shared("B"), 1).await.failed);
    // Had the repo server been asked, it would have failed.
    assert!(!render(json!([{"repoURL": "file:///elsewhere", "path": "web"}]), 1).await.failed);
    cluster.stop().await;
}
