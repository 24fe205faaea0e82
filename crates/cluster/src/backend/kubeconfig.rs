//! A client for one kubeconfig.

use std::path::{Path, PathBuf};
use std::time::Duration;

use kube::config::{ExecAuthCluster, Kubeconfig, KubeconfigError};
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;

use super::objects::Place;
use super::{Error, proxy};
use crate::net::{self, causes};

/// Returns a client, with the context's namespace.
pub async fn connect(path: &Path, context: Option<&str>) -> Result<Place, Error> {
    open_read(Kubeconfig::read_from(path), path.to_owned(), context).await
}

/// The only reader of the ambient kubeconfig.
pub async fn connect_as_kubectl(context: Option<&str>) -> Result<Place, Error> {
    let path = std::env::var_os("KUBECONFIG").unwrap_or_else(|| "~/.kube/config".into());
    open_read(Kubeconfig::read(), path.into(), context).await
}

async fn open_read(
    read: Result<Kubeconfig, KubeconfigError>,
    path: PathBuf,
    context: Option<&str>,
) -> Result<Place, Error> {
    let unusable = |cause: String| Error::Kubeconfig { path: path.clone(), cause };
    open(read.map_err(|error| unusable(causes(&error)))?, context).await.map_err(unusable)
}

pub async fn open(kubeconfig: Kubeconfig, context: Option<&str>) -> Result<Place, String> {
    net::install_crypto();
    let config = config(&kubeconfig, context)?;
    let namespace = config.default_namespace.clone();
    Ok(Place { client: kube::Client::try_from(config).map_err(|error| causes(&error))?, namespace })
}

/// kube's own loader fails on values of `HTTPS_PROXY` and `NO_PROXY` that kubectl takes, even for a cluster on loopback.
fn config(kubeconfig: &Kubeconfig, context: Option<&str>) -> Result<kube::Config, String> {
    let name = context
        .or(kubeconfig.current_context.as_deref())
        .ok_or("it has no current context; give --context")?;
    let context =
        kubeconfig.contexts.iter().find(|named| named.name == name).and_then(|named| named.context.as_ref());
    let context = context.ok_or_else(|| {
        let names = Vec::from_iter(kubeconfig.contexts.iter().map(|named| named.name.as_str()));
        format!("it has no context `{name}`, only: {}", names.join(", "))
    })?;
    let cluster = kubeconfig
        .clusters
        .iter()
        .find(|named| named.name == context.cluster)
        .and_then(|named| named.cluster.as_ref());
    let cluster = cluster.ok_or_else(|| format!("it has no cluster `{}`", context.cluster))?;
    let user = kubeconfig.auth_infos.iter().find(|named| Some(&named.name) == context.user.as_ref());

    let server = cluster.server.as_deref().and_then(|url| url.parse().ok());
    let mut config = kube::Config::new(
        server.ok_or_else(|| format!("the cluster `{}` has no valid server", context.cluster))?,
    );
    let loaded = ExecAuthCluster::try_from(cluster).map_err(|error| causes(&error))?;
    let certificates =
        |pem: &[u8]| CertificateDer::pem_slice_iter(pem).flatten().map(|der| der.to_vec()).collect();
    config.root_cert = loaded.certificate_authority_data.as_deref().map(certificates);
    config.accept_invalid_certs = cluster.insecure_skip_tls_verify == Some(true);
    config.tls_server_name.clone_from(&cluster.tls_server_name);
    config.default_namespace = context.namespace.clone().unwrap_or(config.default_namespace);
    config.auth_info = user.and_then(|named| named.auth_info.clone()).unwrap_or_default();
    if let Some(exec) = config.auth_info.exec.as_mut().filter(|exec| exec.provide_cluster_info) {
        exec.cluster = Some(loaded);
    }
    config.proxy_url =
        proxy::to(&config.cluster_url, cluster.proxy_url.as_deref(), |name| std::env::var(name).ok())?;
    config.connect_timeout = Some(Duration::from_secs(10));
    Ok(config)
}
