//! Starts etcd, the Kubernetes API server and the controllers that workloads and deletion need.

use std::path::Path;

use super::credentials::Credentials;
use super::port;
use super::supervisor::Supervisor;
use crate::backend::Error;
use crate::net::causes;

pub const CONTROLLER_MANAGER: &str = "kube-controller-manager";

// etcd wants HOST:PORT even for a socket, and takes it as a file name in its working directory. A relative
// name also stays within the length limit of socket paths, wherever the private directory is.
const ETCD_CLIENTS: &str = "etcd-clients:0";
const ETCD_PEERS: &str = "etcd-peers:0";

/// Returns a client of the ready API server, and leaves its kubeconfig in the private directory.
pub async fn start_api(supervisor: &Supervisor, tools: &Path) -> Result<kube::Client, Error> {
    start_etcd(supervisor, tools).await?;
    let credentials = Credentials::create(supervisor)?;
    let command = |port| {
        let mut command = supervisor.command(tools.join("kube-apiserver"));
        command
            .arg(format!("--secure-port={port}"))
            .arg(format!("--etcd-servers=unix://{ETCD_CLIENTS}"))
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
                // No controller makes the accounts that this would demand of every pod.
                "--disable-admission-plugins=ServiceAccount",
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
    let (port, client) = supervisor.serve("kube-apiserver", command, ready).await?;
    supervisor.write("kubeconfig", &credentials.kubeconfig(port))?;
    Ok(client)
}

/// Start it after the CRDs: its garbage collector looks for new kinds only every 30 s.
pub fn start_controllers(supervisor: &Supervisor, tools: &Path) -> Result<(), Error> {
    let mut command = supervisor.command(tools.join(CONTROLLER_MANAGER));
    command.args([
        "--kubeconfig=kubeconfig",
        "--controllers=garbagecollector,namespace,deployment,replicaset,job",
        "--leader-elect=false",
        "--secure-port=0",
        "--kube-api-qps=500",
        "--kube-api-burst=1000",
    ]);
    supervisor.start(CONTROLLER_MANAGER, command)
}

async fn start_etcd(supervisor: &Supervisor, tools: &Path) -> Result<(), Error> {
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
