//! `plan --fetch`, against a Helm repository, an OCI registry and a git server on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};

use crate::plan::{codes, rollcheck, write};
use crate::repositories::git;
use crate::{Private, path_with, printed};

const OWN: &str = "https://git.example.invalid/shop.git";
/// `me:hunter2`, which every path with `/private/` in it needs.
const LOGIN: &str = "bWU6aHVudGVyMg==";
const OCI_MANIFEST: &str = "application/vnd.oci.image.manifest.v1+json";

/// Serves the files of `root` over HTTPS, and `root/base` as a git repository. Returns its host and a count of calls.
fn serve(root: PathBuf, key: &rcgen::CertifiedKey<rcgen::KeyPair>) -> (String, Arc<AtomicUsize>) {
    let secret = rustls::pki_types::PrivatePkcs8KeyDer::from(key.signing_key.serialize_der());
    rollcheck_cluster::net::install_crypto();
    let config = rustls::ServerConfig::builder_with_provider(Arc::clone(
        rustls::crypto::CryptoProvider::get_default().unwrap(),
    ));
    let config = config.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
    let config = Arc::new(config.with_single_cert(vec![key.cert.der().clone()], secret.into()).unwrap());
    let (listener, calls) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::new(AtomicUsize::new(0)));
    let (host, counter) = (listener.local_addr().unwrap().to_string(), Arc::clone(&calls));
    std::thread::spawn(move || {
        for socket in listener.incoming().flatten() {
            counter.fetch_add(1, Ordering::SeqCst);
            let connection = rustls::ServerConnection::new(Arc::clone(&config)).unwrap();
            let _ = answer(&root, &mut BufReader::new(rustls::StreamOwned::new(connection, socket)));
        }
    });
    (host, calls)
}

fn answer(root: &Path, stream: &mut BufReader<impl Read + Write>) -> std::io::Result<()> {
    let head =
        Vec::from_iter(stream.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()));
    let length = head.iter().find_map(|line| line.strip_prefix("Content-Length: ")?.parse().ok());
    let mut body = vec![0; length.unwrap_or(0)];
    stream.read_exact(&mut body)?;
    let upload = |more: &[&str]| {
        let mut command = assert_cmd::Command::new("git");
        command.args(["upload-pack", "--stateless-rpc"]).args(more).arg(root.join("base"));
        command.write_stdin(body.clone()).output().unwrap().stdout
    };
    let path = head.first().and_then(|line| line.split(' ').nth(1)).unwrap_or("/");
    if path.contains("/private/") && !head.contains(&format!("Authorization: Basic {LOGIN}")) {
        let refusal = "HTTP/1.1 401 Unauthorized\r\nConnection: close\r\nWWW-Authenticate: Basic realm=\"test\"\r\nContent-Length: 0\r\n\r\n";
        stream.get_mut().write_all(refusal.as_bytes())?;
        return stream.get_mut().flush();
    }
    let of_git = |kind: &str| format!("application/x-git-upload-pack-{kind}");
    let (kind, content) = match path.replace("/private/", "/") {
        path if path.contains("/info/refs") => (
            of_git("advertisement"),
            [&b"001e# service=git-upload-pack\n0000"[..], &upload(&["--advertise-refs"])].concat(),
        ),
        path if path.ends_with("/git-upload-pack") => (of_git("result"), upload(&[])),
        path => (OCI_MANIFEST.to_owned(), std::fs::read(root.join(&path[1..]))?),
    };
    let fields = format!("Content-Type: {kind}\r\nContent-Length: {}", content.len());
    stream.get_mut().write_all(
        &[format!("HTTP/1.1 200 OK\r\nConnection: close\r\n{fields}\r\n\r\n").as_bytes(), &content].concat(),
    )?;
    stream.get_mut().flush()
}

fn map(name: &str, value: &str) -> String {
    format!("{{apiVersion: v1, kind: ConfigMap, metadata: {{name: {name}}}, data: {{value: '{value}'}}}}")
}

/// Lays a packed chart out as an OCI registry serves it.
fn push(root: &Path, version: &str) {
    let store = |place: &str, kind: &str, content: &[u8]| {
        let sum = assert_cmd::Command::new("sha256sum").write_stdin(content).output().unwrap().stdout;
        let (dir, digest) =
            (root.join("v2/db").join(place), format!("sha256:{}", String::from_utf8_lossy(&sum[..64])));
        std::fs::create_dir_all(&dir).unwrap();
        std::fs::write(dir.join(&digest), content).unwrap();
        json!({"mediaType": kind, "digest": digest, "size": content.len()})
    };
    let config = json!({"apiVersion": "v2", "name": "db", "version": version}).to_string();
    let packed = std::fs::read(root.join(format!("{version}.tgz"))).unwrap();
    let manifest = json!({
        "schemaVersion": 2,
        "config": store("blobs", "application/vnd.cncf.helm.config.v1+json", config.as_bytes()),
        "layers": [store("blobs", "application/vnd.cncf.helm.chart.content.v1.tar+gzip", &packed)],
    });
    store("manifests", OCI_MANIFEST, manifest.to_string().as_bytes());
    write(root, &[(&format!("v2/db/manifests/{version}"), &manifest.to_string())]);
}

fn publish(root: &Path) {
    for version in ["1.0.0", "2.0.0"] {
        let chart = format!("{{apiVersion: v2, name: db, version: {version}}}");
        write(
            root,
            &[("db/Chart.yaml", &chart), ("db/templates/map.yaml", &map("db", "{{ .Chart.Version }}"))],
        );
        assert_cmd::Command::new("tar")
            .args(["czf", &format!("{version}.tgz"), "db"])
            .current_dir(root)
            .assert()
            .success();
        push(root, version);
    }
    let entries = ["1.0.0", "2.0.0"]
        .map(|version| json!({"name": "db", "version": version, "urls": [format!("{version}.tgz")]}));
    write(root, &[("index.yaml", &json!({"apiVersion": "v1", "entries": {"db": entries}}).to_string())]);
    std::fs::create_dir(root.join("base")).unwrap();
    git(&root.join("base"), "init");
    for version in ["1.0.0", "2.0.0"] {
        write(
            root,
            &[
                ("base/web/kustomization.yaml", "resources: [map.yaml]"),
                ("base/web/map.yaml", &map("web", version)),
            ],
        );
        ["add .", "commit -m it", &format!("tag {version}")]
            .iter()
            .for_each(|words| git(&root.join("base"), words));
    }
}

fn application((name, source): (&str, Value)) -> String {
    let spec = json!({"project": "default", "source": source, "destination": {"name": "in-cluster", "namespace": name}});
    json!({"apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": {"name": name}, "spec": spec}).to_string()
}

/// A chart, a dependency, another repository and a remote base, all at `version`.
fn lay(repo: &Path, host: &str, version: &str) {
    let sources = [
        ("base", json!({"repoURL": OWN, "path": "overlay"})),
        ("chart", json!({"repoURL": format!("https://{host}"), "chart": "db", "targetRevision": version})),
        ("dependency", json!({"repoURL": OWN, "path": "wrapper"})),
        (
            "other",
            json!({"repoURL": format!("https://{host}/team/base.git"), "path": "web", "targetRevision": version}),
        ),
    ];
    let applications = sources.map(application);
    let dependency = json!({"name": "db", "version": version, "repository": format!("https://{host}")});
    let wrapper =
        json!({"apiVersion": "v2", "name": "wrapper", "version": "1.0.0", "dependencies": [dependency]});
    let overlay = format!("resources: ['https://{host}/team/base.git//web?ref={version}']");
    let files = [
        ("apps.yaml", &*applications.join("\n---\n")),
        ("wrapper/Chart.yaml", &wrapper.to_string()),
        ("overlay/kustomization.yaml", &overlay),
    ];
    write(repo, &files);
}

#[test]
fn only_what_is_asked_for_is_fetched_and_only_from_hosts_that_the_base_names() {
    let (private, key) =
        (Private::new(), rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap());
    let [root, repo, trusted] = ["served", "repo", "trusted.pem"].map(|name| private.dir.path().join(name));
    std::fs::write(&trusted, key.cert.pem()).unwrap();
    publish(&root);
    let [(host, calls), (stranger, strange_calls)] = [(); 2].map(|()| serve(root.clone(), &key));
    lay(&repo, &host, "1.0.0");
    write(&repo, &[("rollcheck.yaml", include_str!("../samples/sets/format-1/rollcheck.yaml"))]);
    ["init", &format!("remote add origin {OWN}"), "add .", "commit -m first"]
        .iter()
        .for_each(|words| git(&repo, words));
    rollcheck(&private, "up").assert().success();
    let plan = |more: &str, code| {
        let mut command = rollcheck(&private, &format!("plan --since=HEAD --json --strict{more}"));
        command.current_dir(&repo).env("SSL_CERT_FILE", &trusted).env("GIT_SSL_CAINFO", &trusted);
        printed(command.env("no_proxy", "127.0.0.1"), code)
    };
    let changed = |plan: &Value| {
        Value::from_iter(plan["changes"].as_array().unwrap().iter().map(|change| change["changed"].clone()))
    };
    let all = json!([["ConfigMap/web"], ["ConfigMap/db"], ["ConfigMap/db"], ["ConfigMap/web"]]);

    lay(&repo, &host, "2.0.0");
    let offline = plan("", 3);
    assert_eq!(
        (changed(&offline), &offline["fetch_would_add"]),
        (json!([[], [], [], []]), &json!(4)),
        "{offline}"
    );
    assert_eq!(calls.load(Ordering::SeqCst), 0);
    let fetched = plan(" --fetch --diff", 0);
    assert_eq!(changed(&fetched), all, "{fetched}");
    assert!(
        fetched["changes"][1]["diffs"][0]["lines"].as_str().unwrap().contains("+  value: 2.0.0"),
        "{fetched}"
    );

    lay(&repo, &host, "3.0.0");
    assert_eq!(codes(&plan(" --fetch", 1), "error"), ["source-error"; 4]);

    lay(&repo, &stranger, "2.0.0");
    let refused = plan(" --fetch", 3);
    assert!(
        refused["not_checked"][0]["fix"].as_str().unwrap().ends_with(&format!("--allow-host {stranger}")),
        "{refused}"
    );
    assert_eq!(strange_calls.load(Ordering::SeqCst), 0);
    assert_eq!(changed(&plan(&format!(" --fetch --allow-host={stranger}"), 0)), all);
}

#[test]
fn the_user_s_own_logins_and_ssh_are_used() {
    let (private, key) =
        (Private::new(), rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap());
    let (home, root) = (private.dir.path(), private.dir.path().join("served"));
    publish(&root);
    let (host, _) = serve(root.clone(), &key);
    let sources = [
        ("git", json!({"repoURL": format!("https://{host}/private/base.git"), "path": "web"})),
        (
            "helm",
            json!({"repoURL": format!("https://{host}/private"), "chart": "db", "targetRevision": "1.0.0"}),
        ),
        ("oci", json!({"repoURL": format!("{host}/private"), "chart": "db", "targetRevision": "2.0.0"})),
        ("ssh", json!({"repoURL": "git@git.example.invalid:base.git", "path": "web"})),
    ];
    let applications = sources.map(application).join("\n---\n");
    write(home, &[("apps.yaml", &applications), ("trusted.pem", &key.cert.pem())]);
    rollcheck(&private, "up").assert().success();
    let unchecked = |ssh: &str, code| {
        let mut command = rollcheck(&private, "plan apps.yaml --fetch --json --strict");
        command.env("HOME", home).env("XDG_CONFIG_HOME", home).env("PATH", path_with(home, "ssh", ssh));
        command.env("GIT_SSH_VARIANT", "simple").env_remove("GIT_SSH_COMMAND").env("no_proxy", "127.0.0.1");
        let trusted = home.join("trusted.pem");
        let plan = printed(command.env("SSL_CERT_FILE", &trusted).env("GIT_SSL_CAINFO", &trusted), code);
        assert!(!plan.to_string().contains("hunter2"), "{plan}");
        plan["not_checked"].as_array().unwrap().len()
    };
    assert_eq!(unchecked("exit 255", 3), 4);

    let repository = json!({"name": "ours", "url": format!("https://{host}/private"), "username": "me", "password": "hunter2"});
    let logins = [
        (".gitconfig", "[credential]\nhelper = store\n"),
        (".git-credentials", &format!("https://me:hunter2@{host}\n")),
        ("helm/repositories.yaml", &json!({"repositories": [repository]}).to_string()),
        ("helm/registry/config.json", &json!({"auths": {&host: {"auth": LOGIN}}}).to_string()),
    ];
    write(home, &logins);
    assert_eq!(unchecked(&format!("exec git upload-pack {}/base", root.display()), 0), 0);
}
