//! A client for one named kubeconfig. The ambient one is never read.

use std::net::IpAddr;
use std::path::Path;
use std::time::Duration;

use kube::config::{KubeConfigOptions, Kubeconfig};

use super::Error;
use super::objects::Place;
use crate::net::{self, causes};

/// Returns a client, with the context's namespace.
pub async fn connect(path: &Path, context: Option<&str>) -> Result<Place, Error> {
    let unusable = |cause: String| Error::Kubeconfig { path: path.to_owned(), cause };
    let kubeconfig = Kubeconfig::read_from(path).map_err(|error| unusable(causes(&error)))?;
    let names: Vec<&str> = kubeconfig.contexts.iter().map(|context| context.name.as_str()).collect();
    if let Some(absent) = context.filter(|wanted| !names.contains(wanted)) {
        return Err(unusable(format!("it has no context `{absent}`, only: {}", names.join(", "))));
    }
    open(kubeconfig, context).await.map_err(unusable)
}

pub async fn open(kubeconfig: Kubeconfig, context: Option<&str>) -> Result<Place, String> {
    net::install_crypto();
    let options = KubeConfigOptions { context: context.map(str::to_owned), ..Default::default() };
    let config = kube::Config::from_custom_kubeconfig(kubeconfig, &options).await;
    let mut config = config.map_err(|error| causes(&error))?;
    config.connect_timeout = Some(Duration::from_secs(10));
    // kube would send even loopback traffic to the user's HTTPS_PROXY.
    if config
        .cluster_url
        .host()
        .and_then(|host| host.parse().ok())
        .is_some_and(|host: IpAddr| host.is_loopback())
    {
        config.proxy_url = None;
    }
    let namespace = config.default_namespace.clone();
    Ok(Place { client: kube::Client::try_from(config).map_err(|error| causes(&error))?, namespace })
}
