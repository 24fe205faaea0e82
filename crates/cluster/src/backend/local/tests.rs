//! The local backend against the real programs.

use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::time::Duration;

use nix::sys::signal::kill;
use nix::unistd::Pid;
use procfs::net::TcpState;
use procfs::process::FDTarget;
use serde_json::json;

use super::*;
use crate::backend::objects::{ARGOCD_API, Place};
use crate::backend::{Repository, Request, trial};
use crate::progress::Progress;

/// One story, since each cluster costs seconds to start.
#[tokio::test]
#[ignore = "needs a cluster"]
async fn on_a_cluster_from_start_to_stop() {
    let request = Request::default();
    let cluster = start(&request, &Progress::silent()).await.unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(cluster.facts().argocd, request.argocd);
    let marks = cluster.mark_logs().await;

    syncs_only_once_resumed(&cluster).await;
    runs_the_cli(&cluster).await;
    listens_only_on_loopback(&cluster);
    renders_only_its_own_repositories(&cluster).await;
    answers_no_stranger(&cluster);
    reports_a_crash_until_restarted(&cluster).await;
    saves_logs(&cluster, &marks).await;
    leaves_nothing(&cluster).await;
}

#[tokio::test]
async fn a_missing_binary_is_bad_input() {
    let request = Request { argocd_binary: Some("no/such/argocd".into()), ..Request::default() };
    let error = start(&request, &Progress::silent()).await.err().unwrap();
    assert!(error.is_bad_input() && error.to_string().contains("no/such/argocd"), "{error}");
}

async fn syncs_only_once_resumed(cluster: &Local) {
    let repository = cluster.facts.repositories.join("demo");
    std::fs::create_dir(&repository.dir).unwrap();
    let kustomization = "configMapGenerator: [{name: demo, options: {disableNameSuffixHash: true}}]";
    std::fs::write(repository.dir.join("kustomization.yaml"), kustomization).unwrap();
    for args in ["init", "add .", "-c user.name=t -c user.email=t@example.invalid commit -m demo"] {
        let git =
            cluster.supervisor.command("git").current_dir(&repository.dir).args(args.split(' ')).output();
        assert!(git.unwrap().status.success());
    }

    cluster.pause(Controller::Application).await.unwrap();
    let spec = json!({
        "project": "default",
        "source": {"repoURL": repository.url, "path": "."},
        "destination": {"server": "https://kubernetes.default.svc", "namespace": NAMESPACE},
        "syncPolicy": {"automated": {}},
    });
    let application =
        json!({"apiVersion": ARGOCD_API, "kind": "Application", "metadata": {"name": "demo"}, "spec": spec});
    Place::of_argocd(&cluster.client).create(application).await.unwrap();
    tokio::time::sleep(Duration::from_millis(300)).await;
    let untouched =
        Place::of_argocd(&cluster.client).api(ARGOCD_API, "Application").get("demo").await.unwrap();
    assert!(untouched.data["status"].is_null());

    cluster.resume(Controller::Application).await.unwrap();
    let config_maps = Place::of_argocd(&cluster.client).api("v1", "ConfigMap");
    let applied = async || config_maps.get("demo").await.map_err(|error| error.to_string());
    cluster.supervisor.until("application-controller", "syncing", applied).await.unwrap();
}

async fn runs_the_cli(cluster: &Local) {
    let listed = cluster.argocd(&["app", "list", "-o", "name"].map(String::from)).await.unwrap();
    assert_eq!((listed.exit, listed.text.trim()), (0, "argocd/demo"));
    let refused = cluster.argocd(&["app", "get", "absent"].map(String::from)).await.unwrap();
    assert_ne!(refused.exit, 0, "{}", refused.text);
}

fn listens_only_on_loopback(cluster: &Local) {
    let sockets = [procfs::net::tcp().unwrap(), procfs::net::tcp6().unwrap_or_default()].concat();
    let mut listening = std::collections::BTreeSet::new();
    for file in std::fs::read_dir(cluster.supervisor.path("pids")).unwrap().flatten() {
        let process = procfs::process::Process::new(pid(&file.path()).as_raw()).unwrap();
        let held = Vec::from_iter(process.fd().unwrap().flatten().map(|open| open.target));
        for socket in sockets.iter().filter(|socket| socket.state == TcpState::Listen) {
            if held.contains(&FDTarget::Socket(socket.inode)) {
                assert!(socket.local_address.ip().is_loopback(), "{file:?}: {}", socket.local_address);
                listening.insert(file.file_name().into_string().unwrap());
            }
        }
    }
    assert_eq!(Vec::from_iter(listening), ["argocd-server", "kube-apiserver", "repo-server", "valkey"]);
}

async fn renders_only_its_own_repositories(cluster: &Local) {
    let elsewhere = tempfile::tempdir().unwrap();
    for (parent, renders) in [
        (cluster.facts.repositories.dir.clone(), true),
        (cluster.supervisor.path("repositories"), false),
        (cluster.supervisor.path("home"), false),
        (elsewhere.path().to_owned(), false),
    ] {
        let dir = parent.join("private");
        let repository = Repository { url: format!("file://{}", dir.display()), dir };
        trial::make_empty(&repository).await.unwrap();
        let source = json!({"repoURL": repository.url, "path": "."});
        let request =
            json!({"repo": {"repo": repository.url}, "revision": "main", "applicationSource": source});
        let answer = cluster.render(&request).await.unwrap();
        assert_eq!(answer.is_ok(), renders, "{}: {answer:?}", repository.url);
    }
}

fn answers_no_stranger(cluster: &Local) {
    // A gRPC server speaks first.
    let greeting = |host: &str, user: u32| {
        let script = format!("head -c 1 </dev/tcp/{host}/{}", cluster.argocd.repo_server_port);
        let output =
            std::process::Command::new("bash").args(["-c", &script]).current_dir("/").uid(user).output();
        output.map(|output| (output.status.success(), output.stdout.len())).unwrap()
    };
    let user = doorman::own_user().unwrap();
    assert_eq!(greeting("127.0.0.1", user), (true, 1));
    // Only root can be someone else. An IPv6 socket is not in the table of owners, and so counts as a stranger's.
    let stranger = if user == 0 { greeting("127.0.0.1", 65534) } else { greeting("::ffff:127.0.0.1", user) };
    assert_eq!(stranger, (true, 0));
}

async fn reports_a_crash_until_restarted(cluster: &Local) {
    let controller = Controller::ApplicationSet;
    assert!(cluster.breakdown().await.is_none());
    // A Go program answers SIGABRT as it does a panic: with a stack dump and exit status 2.
    for (signal, crashed, says) in
        [(Signal::SIGABRT, Some(controller), "SIGABRT: abort"), (Signal::SIGKILL, None, "SIGKILL")]
    {
        kill(pid(&cluster.supervisor.path(&format!("pids/{controller}"))), signal).unwrap();
        cluster.supervisor.failure().await;
        let breakdown = cluster.breakdown().await.unwrap();
        assert_eq!(breakdown.crashed, crashed);
        assert!(breakdown.detail.contains(says), "{}", breakdown.detail);
        cluster.restart(controller).await.unwrap();
        assert!(cluster.breakdown().await.is_none());
    }

    cluster.pause(Controller::Application).await.unwrap();
    cluster.restart(Controller::Application).await.unwrap();
    readiness::prove(&cluster.supervisor, &Place::of_argocd(&cluster.client), &cluster.facts.repositories)
        .await
        .unwrap();
}

async fn saves_logs(cluster: &Local, marks: &LogMarks) {
    let dir = tempfile::tempdir().unwrap();
    cluster.save_logs(marks, dir.path()).await.unwrap();
    assert!(std::fs::read_to_string(dir.path().join("application-controller.log")).unwrap().contains("demo"));
    assert!(dir.path().join("argocd-server.log").exists());
}

async fn leaves_nothing(cluster: &Local) {
    let files = std::fs::read_dir(cluster.supervisor.path("pids")).unwrap();
    let pids: Vec<_> = files.map(|file| pid(&file.unwrap().path())).collect();
    assert_eq!(pids.len(), 8);
    cluster.pause(Controller::ApplicationSet).await.unwrap();

    cluster.stop().await;
    cluster.stop().await;

    assert!(pids.iter().all(|pid| !PathBuf::from(format!("/proc/{pid}")).exists()));
    assert!(!cluster.supervisor.path("").exists());
    assert!(matches!(cluster.restart(Controller::Application).await, Err(Error::Stopped)));
}

fn pid(file: &Path) -> Pid {
    Pid::from_raw(std::fs::read_to_string(file).unwrap().parse().unwrap())
}
