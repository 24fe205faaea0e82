//! Asks Argo CD's repo server what a source renders, with the gRPC call that its controller uses.

mod context;
mod message;

pub use context::request_context;
use prost::encoding::{self, DecodeContext};
use serde_json::Value;

use super::Error;
use crate::net::{self, causes};

const METHOD: &str = "repository.RepoServerService/GenerateManifest";
/// The size of gRPC's frame header: a flag for compression, and the message's length.
const FRAME_BYTES: usize = 5;
/// Cancelled, DeadlineExceeded, ResourceExhausted, Unimplemented, Unavailable and Unauthenticated: the call failed,
/// and nothing is known of the source.
const NO_ANSWER: [&str; 6] = ["1", "4", "8", "12", "14", "16"];
/// Internal: git failed. For a commit that is known to exist, that is no fault of the source either.
const GIT_FAILED: &str = "13";
const SHA_LETTERS: usize = 40;

/// Each object as JSON, or why the source does not render. That message can quote Helm's values.
pub type Rendered = Result<Vec<String>, String>;

#[derive(Clone)]
pub struct RepoServer {
    client: reqwest::Client,
    url: String,
}

impl RepoServer {
    /// `connect` may route the connection. The repo server makes up its own certificate, so none can be checked.
    pub fn new(
        url: &str,
        connect: impl FnOnce(reqwest::ClientBuilder) -> reqwest::ClientBuilder,
    ) -> Result<Self, Error> {
        let builder = net::http().no_proxy().http2_prior_knowledge().tls_certs_only([]);
        let client = connect(builder.tls_danger_accept_invalid_certs(true)).build().map_err(failed)?;
        Ok(Self { client, url: format!("{url}/{METHOD}") })
    }

    /// `request` is a `ManifestRequest`, as JSON.
    pub async fn render(&self, request: &Value) -> Result<Rendered, Error> {
        let message = message::manifest_request(request);
        let length = u32::try_from(message.len()).map_err(failed)?;
        let body = [&[0][..], &length.to_be_bytes(), &message].concat();
        let call =
            self.client.post(&self.url).header("content-type", "application/grpc").header("te", "trailers");
        let response =
            call.body(body).send().await.and_then(|response| response.error_for_status()).map_err(failed)?;
        // A call that fails sends no message, and so has its status among the headers.
        let header = |name| response.headers().get(name).and_then(|value| value.to_str().ok());
        let names_a_commit =
            request["revision"].as_str().is_some_and(|revision| revision.len() == SHA_LETTERS);
        match header("grpc-status") {
            Some(code) if NO_ANSWER.contains(&code) || code == GIT_FAILED && names_a_commit => {
                Err(Error::RepoServer(format!(
                    "gRPC status {code}: {}",
                    header("grpc-message").unwrap_or_default()
                )))
            }
            Some(_) => {
                Ok(Err(percent_encoding::percent_decode_str(header("grpc-message").unwrap_or_default())
                    .decode_utf8_lossy()
                    .into_owned()))
            }
            None => {
                let body = response.bytes().await.map_err(failed)?;
                let message =
                    body.get(FRAME_BYTES..).ok_or(Error::RepoServer("it sent no answer".to_owned()))?;
                manifests(message).map(Ok).map_err(failed)
            }
        }
    }
}

/// Field 1 of a `ManifestResponse`.
fn manifests(mut message: &[u8]) -> Result<Vec<String>, prost::DecodeError> {
    let mut manifests = Vec::new();
    while !message.is_empty() {
        match encoding::decode_key(&mut message)? {
            (1, wire) => encoding::string::merge_repeated(
                wire,
                &mut manifests,
                &mut message,
                DecodeContext::default(),
            )?,
            (tag, wire) => encoding::skip_field(wire, tag, &mut message, DecodeContext::default())?,
        }
    }
    Ok(manifests)
}

fn failed(cause: impl std::error::Error + 'static) -> Error {
    Error::RepoServer(causes(&cause))
}
