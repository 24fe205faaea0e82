//! How `explain` gets to a cluster, and what it does with less than it would like.

use std::io::{BufRead, BufReader, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::process::{Command, Stdio};

use predicates::str::contains;
use serde_json::Value;

use super::Stage;
use crate::rollcheck;

const FIXTURE: &str = r#"
format: 1
about: An application whose Ingress has no address.
basis: intent
files:
  web/ingress.yaml: |
    apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata: {name: web}
    spec: {defaultBackend: {service: {name: web, port: {number: 80}}}}
manifests:
  - apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {name: "${id}-web"}
    spec:
      project: ${id}
      source: {repoURL: "${repo}", targetRevision: main, path: web}
      destination: {server: "https://kubernetes.default.svc", namespace: "${id}"}
      syncPolicy: {automated: {}}
steps: [{hold: web}, start, {wait: {web: {applied: A}}}, {expect: {web: {health: Healthy}}}]
"#;

/// An HTTP proxy that tunnels whatever is asked for to this address. Returns its URL.
fn proxy_to(address: String) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut client in listener.incoming().flatten() {
            BufReader::new(&client).lines().map_while(Result::ok).find(String::is_empty);
            client.write_all(b"HTTP/1.1 200 OK\r\n\r\n").unwrap();
            let server = TcpStream::connect(&address).unwrap();
            for (mut from, mut to) in
                [(client.try_clone().unwrap(), server.try_clone().unwrap()), (server, client)]
            {
                std::thread::spawn(move || {
                    std::io::copy(&mut from, &mut to).and_then(|_| to.shutdown(Shutdown::Write))
                });
            }
        }
    });
    url
}

#[test]
fn it_connects_as_kubectl_does_and_says_what_it_may_not_read() {
    let stage = Stage::with(FIXTURE);
    let dir = stage.private.dir.path();
    let has_looked = || contains("Ingress/web has no address");

    stage.paste(&format!("ln -s '{}' stand-ins/kubectl-rollcheck", env!("CARGO_BIN_EXE_rollcheck")));
    assert!(stage.paste("kubectl rollcheck explain").contains("Ingress/web has no address"));
    rollcheck(dir).arg("explain").env("KUBECONFIG", &stage.kubeconfig).assert().code(2);

    // No name under `invalid` resolves, so only the proxy leads to this server.
    let server = stage.paste("kubectl config view -o 'jsonpath={.clusters[0].cluster.server}'");
    let proxy = proxy_to(server.trim_start_matches("https://").to_owned());
    let edit = |file: &str, options: &str| {
        stage.paste(&format!(
            r#"kubectl config view --flatten >{file}; cluster=$(kubectl config view -o 'jsonpath={{.clusters[0].name}}')
               kubectl config set-cluster --kubeconfig={file} "$cluster" --server=https://cluster.invalid --tls-server-name=127.0.0.1 {options}"#
        ))
    };
    let explain = |file: &str| {
        let mut command = rollcheck(dir);
        command
            .args(["explain", "--context=rollcheck", "--kubeconfig", file])
            .env("NO_PROXY", ",other.invalid");
        command
    };
    edit("far", "");
    edit("written", &format!("--proxy-url={proxy}"));
    explain("far").env("HTTPS_PROXY", &proxy).assert().stdout(has_looked());
    explain("far").env("HTTPS_PROXY", &proxy).env("NO_PROXY", "*.invalid").assert().failure();
    explain("written").env("NO_PROXY", "*").assert().stdout(has_looked());

    // This stands in for a role that may read nothing but Argo CD's own kinds.
    let mut guard = Command::new("kubectl");
    guard.args([
        "proxy",
        "--port=0",
        "--kubeconfig",
        &stage.kubeconfig,
        "--reject-methods=POST,PUT,PATCH,DELETE",
    ]);
    let mut guard = guard
        .arg("--reject-paths=/(ingresses|pods|events|secrets|configmaps)")
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let greeting = BufReader::new(guard.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
    edit("reader", &format!("--server=http://{}", greeting.rsplit(' ').next().unwrap()));
    let answer = explain("reader").arg("--json").output().unwrap();
    guard.kill().and_then(|()| guard.wait()).unwrap();
    let answer: Value = serde_json::from_slice(&answer.stdout).unwrap();
    assert!(answer["notes"].to_string().contains("Ingress in"), "{answer}");
    assert!(answer["notes"].to_string().contains("your role does not allow it"), "{answer}");

    // The printed command gets what a dump lacks.
    let fetch = super::command_of(&answer["sets"][0]["blocking"][0]["fix"]);
    stage.paste(&format!(
        "kubectl get applications,appprojects -n argocd -o yaml >dump.yaml; {fetch} >more.yaml"
    ));
    let later = "--at=2100-01-01T00:00:00Z";
    rollcheck(dir).args(["explain", "dump.yaml", "more.yaml", later]).assert().code(1).stdout(has_looked());
}
