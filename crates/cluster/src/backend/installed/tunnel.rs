//! Reaches the repo server's pod through the API server, as `kubectl port-forward` does.

use k8s_openapi::api::core::v1::Pod;
use kube::ResourceExt;
use tokio::net::UnixListener;
use tokio::task::JoinSet;
use tokio_util::task::AbortOnDropHandle;

use super::{Pods, container};
use crate::backend::Error;
use crate::backend::cleanup_guard::CleanupGuard;
use crate::backend::repo_server::RepoServer;

const DEFAULT_PORT: u16 = 8081;

pub struct Tunnel {
    pub server: RepoServer,
    /// The name of the pod at the far end.
    pub pod: String,
    _forwarding: AbortOnDropHandle<()>,
    /// The repo server asks for no login, so the near end is a socket that only this user can reach.
    _private: CleanupGuard,
}

impl Tunnel {
    pub async fn open(pods: &Pods, pod: &Pod) -> Result<Self, Error> {
        let ports = container(pod).ports.unwrap_or_default();
        let declared = ports.iter().find(|port| port.name.as_deref() != Some("metrics"));
        let port = declared.and_then(|port| port.container_port.try_into().ok()).unwrap_or(DEFAULT_PORT);
        let is_plain = pods.has_switch(pod, "--disable-tls", "ARGOCD_REPO_SERVER_DISABLE_TLS").await?;
        let scheme = if is_plain { "http" } else { "https" };

        let private = CleanupGuard::new().map_err(Error::io("make a private directory"))?;
        let socket = private.dir().join("repo-server");
        let listener =
            UnixListener::bind(&socket).map_err(Error::io(format!("listen on {}", socket.display())))?;
        let (api, name) = (pods.api.clone(), pod.name_any());
        // Try once now, since a refusal would later show only as a closed connection.
        api.portforward(&name, &[port])
            .await
            .map_err(Error::kubernetes("forward a port to the repo-server"))?
            .abort();
        let forwarding = tokio::spawn(async move {
            let mut connections = JoinSet::new();
            while let Ok((mut near, _)) = listener.accept().await {
                if let Some(mut far) = api
                    .portforward(&name, &[port])
                    .await
                    .ok()
                    .and_then(|mut forwarder| forwarder.take_stream(port))
                {
                    connections
                        .spawn(async move { tokio::io::copy_bidirectional(&mut near, &mut far).await });
                }
            }
        });
        let server = RepoServer::new(&format!("{scheme}://localhost"), |client| client.unix_socket(socket))?;
        Ok(Self {
            server,
            pod: pod.name_any(),
            _forwarding: AbortOnDropHandle::new(forwarding),
            _private: private,
        })
    }
}
