//! Reaches the repo server's pod through the API server, as `kubectl port-forward` does.

use kube::ResourceExt;
use tokio::net::UnixListener;
use tokio::task::JoinSet;
use tokio_util::task::AbortOnDropHandle;

use super::{Pods, container, exec};
use crate::backend::Error;
use crate::backend::cleanup_guard::CleanupGuard;
use crate::backend::repo_server::RepoServer;

const DEFAULT_PORT: u16 = 8081;

pub struct Tunnel {
    pub server: RepoServer,
    _forwarding: AbortOnDropHandle<()>,
    /// The repo server asks for no login, so the near end is a socket that only this user can reach.
    _private: CleanupGuard,
}

impl Tunnel {
    pub async fn open(pods: &Pods) -> Result<Self, Error> {
        let pod = pods.one("repo-server")?;
        let container = container(&pod);
        let declared =
            container.ports.iter().flatten().next().and_then(|own| own.container_port.try_into().ok());
        let port = declared.unwrap_or(DEFAULT_PORT);
        let variable =
            exec(&pods.api, &pod, &["printenv", "ARGOCD_REPO_SERVER_DISABLE_TLS"], b"").await?.text;
        let words: Vec<String> = container.command.into_iter().chain(container.args).flatten().collect();
        let scheme = if super::is_switched_on("--disable-tls", &variable, &words) { "http" } else { "https" };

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
                if let Some(mut far) =
                    api.portforward(&name, &[port]).await.ok().and_then(|mut own| own.take_stream(port))
                {
                    connections
                        .spawn(async move { tokio::io::copy_bidirectional(&mut near, &mut far).await });
                }
            }
        });
        let server = RepoServer::new(&format!("{scheme}://localhost"), |client| client.unix_socket(socket))?;
        Ok(Self { server, _forwarding: AbortOnDropHandle::new(forwarding), _private: private })
    }
}
