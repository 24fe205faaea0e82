//! Stands between a controller and an API server, and can hold back the watch events of chosen resources.
//!
//! Reads and writes pass at once, so the controller acts on a cache that is behind, as it may on a busy cluster.

use std::net::Ipv4Addr;
use std::sync::Arc;

use futures::StreamExt;
use http_body_util::{BodyStream, StreamBody};
use hyper::body::{Body, Bytes, Incoming};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Request, Response, Uri};
use hyper_util::rt::TokioIo;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio::task::JoinSet;
use tokio_rustls::TlsAcceptor;
use tokio_util::task::AbortOnDropHandle;

use super::credentials::Credentials;
use crate::backend::Error;
use crate::net::{self, causes};

/// The resources whose watch events are held back.
pub type Gate = watch::Sender<Vec<String>>;

/// Serves until it is dropped. It has no credentials of its own: the API server checks those of each request.
pub struct Relay {
    pub port: u16,
    _server: AbortOnDropHandle<()>,
}

struct Route {
    tls: TlsAcceptor,
    client: reqwest::Client,
    upstream: u16,
    gate: Gate,
}

impl Relay {
    pub async fn start(upstream: u16, credentials: &Credentials, gate: &Gate) -> Result<Self, Error> {
        let route =
            Route::new(upstream, credentials, gate).map_err(|error| Error::Credentials(causes(&*error)))?;
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await;
        let bound = listener.and_then(|listener| Ok((listener.local_addr()?.port(), listener)));
        let ((port, listener), route) =
            (bound.map_err(Error::io("listen for a controller"))?, Arc::new(route));
        let server = tokio::spawn(async move {
            let mut connections = JoinSet::new();
            loop {
                tokio::select! {
                    accepted = listener.accept() => if let Ok((stream, _)) = accepted {
                        connections.spawn(route.clone().serve(stream));
                    },
                    Some(_) = connections.join_next() => {}
                }
            }
        });
        Ok(Self { port, _server: AbortOnDropHandle::new(server) })
    }
}

impl Route {
    fn new(
        upstream: u16,
        credentials: &Credentials,
        gate: &Gate,
    ) -> Result<Self, Box<dyn std::error::Error>> {
        net::install_crypto();
        let certificate = CertificateDer::from_pem_slice(credentials.certificate.as_bytes())?;
        let trusted = reqwest::Certificate::from_der(&certificate)?;
        let client =
            reqwest::Client::builder().no_proxy().http1_only().redirect(reqwest::redirect::Policy::none());
        let key = PrivateKeyDer::from_pem_slice(credentials.key.as_bytes())?;
        let provider = rustls::crypto::CryptoProvider::get_default().ok_or("no cryptography is installed")?;
        let tls = rustls::ServerConfig::builder_with_provider(provider.clone())
            .with_safe_default_protocol_versions()?;
        let tls = tls.with_no_client_auth().with_single_cert(vec![certificate], key)?;
        Ok(Self {
            tls: Arc::new(tls).into(),
            client: client.tls_certs_only([trusted]).build()?,
            upstream,
            gate: gate.clone(),
        })
    }

    /// An error closes the connection, which is what the controller would see of the API server itself.
    async fn serve(self: Arc<Self>, stream: TcpStream) {
        let _ = stream.set_nodelay(true);
        if let Ok(stream) = self.tls.accept(stream).await {
            let service = service_fn(|request| self.clone().forward(request));
            let _ = http1::Builder::new().serve_connection(TokioIo::new(stream), service).await;
        }
    }

    async fn forward(
        self: Arc<Self>,
        request: Request<Incoming>,
    ) -> reqwest::Result<Response<impl Body<Data = Bytes, Error = reqwest::Error>>> {
        let (head, body) = request.into_parts();
        let path = head.uri.path_and_query().map_or("/", |path| path.as_str());
        let request = self.client.request(
            head.method,
            format!("https://127.0.0.1:{}/{}", self.upstream, path.trim_start_matches('/')),
        );
        let response = request.headers(head.headers).body(reqwest::Body::wrap(body)).send().await?;
        let (watched, gate) = (watched_resource(&head.uri), self.gate.subscribe());
        let pass = move |frame| {
            let (watched, mut gate) = (watched.clone(), gate.clone());
            async move {
                let _ = gate.wait_for(|held| watched.as_ref().is_none_or(|kind| !held.contains(kind))).await;
                frame
            }
        };
        Ok(Response::<reqwest::Body>::from(response)
            .map(|body| StreamBody::new(BodyStream::new(body).then(pass))))
    }
}

fn watched_resource(uri: &Uri) -> Option<String> {
    let is_watch = uri.query()?.split('&').any(|pair| pair == "watch=true");
    uri.path().rsplit('/').next().filter(|_| is_watch).map(str::to_owned)
}
