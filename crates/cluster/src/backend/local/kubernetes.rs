//! Starts etcd, the Kubernetes API server and the controllers that workloads and deletion need.

use std::path::Path;

use serde_json::json;

use super::credentials::Credentials;
use super::port;
use super::supervisor::Supervisor;
use crate::backend::Error;
use crate::backend::objects::Place;
use crate::net::causes;

pub const CONTROLLER_MANAGER: &str = "kube-controller-manager";

/// Those that Argo CD's health checks, hooks and deletions depend on.
const CONTROLLERS: &str = "garbagecollector,namespace,deployment,replicaset,statefulset,daemonset,job,cronjob,\
                           ttl-after-finished,pvc-protection";

/// The kinds that Argo CD reads a status of, and whose controllers are not among those.
pub const IDLE_KINDS: [&str; 2] = ["HorizontalPodAutoscaler", "PodDisruptionBudget"];

/// Starts the names of the second cluster's components and files.
pub const REMOTE: &str = "remote-";

// etcd wants HOST:PORT even for a socket, and takes it as a file name in its working directory. A relative
// name also stays within the length limit of socket paths, wherever the private directory is.
const ETCD_CLIENTS: &str = "etcd-clients:0";
const ETCD_PEERS: &str = "etcd-peers:0";

/// Returns the port and a client of the ready API server, and leaves its kubeconfig in the private directory.
///
/// `cluster` is empty, or [`REMOTE`]. Both keep their objects in one etcd, so that their resource versions can be compared.
pub async fn start_api(
    supervisor: &Supervisor,
    tools: &Path,
    credentials: &Credentials,
    cluster: &str,
) -> Result<(u16, kube::Client), Error> {
    let command = |port| {
        let mut command = supervisor.command(tools.join("kube-apiserver"));
        command
            .arg(format!("--secure-port={port}"))
            .arg(format!("--etcd-servers=unix://{ETCD_CLIENTS}"))
            .arg(format!("--etcd-prefix=/{cluster}registry"))
            .args([
                "--bind-address=127.0.0.1",
                "--advertise-address=127.0.0.1",
                "--endpoint-reconciler-type=none",
                "--service-cluster-ip-range=10.96.0.0/16",
                "--tls-cert-file=serving.crt",
                "--tls-private-key-file=serving.key",
                "--token-auth-file=tokens.csv",
                "--anonymous-auth=false",
                "--service-account-issuer=https://kubernetes.default.svc",
                "--service-account-key-file=accounts.pub",
                "--service-account-signing-key-file=accounts.key",
                // No controller makes the accounts that the first demands of every pod, or lifts the second's taint.
                "--disable-admission-plugins=ServiceAccount,TaintNodesByCondition",
                "--enable-priority-and-fairness=false",
                "--profiling=false",
            ]);
        command
    };
    let ready = async |port| {
        port::accepts(port).await?;
        let client = credentials.client(port).await.map_err(|error| error.to_string())?;
        let request = kube::core::Request::new("").get("readyz", &Default::default());
        let request = request.map_err(|error| causes(&error))?;
        client.request_text(request).await.map_err(|error| causes(&error))?;
        Ok(client)
    };
    let (port, client) = supervisor.serve(&format!("{cluster}kube-apiserver"), command, ready).await?;
    supervisor.write(&format!("{cluster}kubeconfig"), &credentials.kubeconfig(port))?;
    // A DaemonSet needs a node to make a pod for. No kubelet stands behind this one.
    let node = json!({"name": "rollcheck", "labels": {"kubernetes.io/os": "linux"}});
    Place::of_argocd(&client).create(json!({"apiVersion": "v1", "kind": "Node", "metadata": node})).await?;
    Ok((port, client))
}

/// Start it after the CRDs: its garbage collector looks for new kinds only every 30 s.
pub fn start_controllers(supervisor: &Supervisor, tools: &Path, cluster: &str) -> Result<(), Error> {
    let mut command = supervisor.command(tools.join(CONTROLLER_MANAGER));
    command.args([
        &format!("--kubeconfig={cluster}kubeconfig"),
        &format!("--controllers={CONTROLLERS}"),
        "--leader-elect=false",
        "--secure-port=0",
        "--kube-api-qps=500",
        "--kube-api-burst=1000",
    ]);
    supervisor.start(&format!("{cluster}{CONTROLLER_MANAGER}"), command)
}

pub async fn start_etcd(supervisor: &Supervisor, tools: &Path) -> Result<(), Error> {
    let mut command = supervisor.command(tools.join("etcd"));
    command
        .args(["--name=local", "--data-dir=etcd", "--unsafe-no-fsync", "--logger=zap"])
        .args(["--heartbeat-interval=20", "--election-timeout=100", "--enable-grpc-gateway=false"])
        .arg(format!("--listen-client-urls=unix://{ETCD_CLIENTS}"))
        .arg(format!("--advertise-client-urls=unix://{ETCD_CLIENTS}"))
        .arg(format!("--listen-peer-urls=unix://{ETCD_PEERS}"))
        .arg(format!("--initial-advertise-peer-urls=unix://{ETCD_PEERS}"))
        .arg(format!("--initial-cluster=local=unix://{ETCD_PEERS}"));
    if cfg!(target_arch = "aarch64") {
        command.env("ETCD_UNSUPPORTED_ARCH", "arm64");
    }
    supervisor.start("etcd", command)?;
    // The socket appears once etcd listens; a client that connects then is served as soon as it can be.
    let listening =
        async || std::fs::metadata(supervisor.path(ETCD_CLIENTS)).map_err(|error| error.to_string());
    supervisor.until("etcd", "listening", listening).await.map(drop)
}
