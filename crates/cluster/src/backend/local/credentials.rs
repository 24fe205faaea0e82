//! Fresh secrets for one cluster, and the kubeconfig that uses them.

use k8s_openapi::ByteString;
use kube::config::Kubeconfig;
use rand::distr::{Alphanumeric, SampleString};
use serde_json::json;

use super::NAMESPACE;
use super::supervisor::Supervisor;
use crate::backend::{Error, kubeconfig};
use crate::net::causes;

/// A random secret that is kept out of saved logs.
pub fn secret(supervisor: &Supervisor) -> String {
    let secret = Alphanumeric.sample_string(&mut rand::rng(), 40);
    supervisor.logs.hide(&secret);
    secret
}

/// What a client needs to trust the API server and to be its administrator.
#[derive(Clone)]
pub struct Credentials {
    pub certificate: String,
    /// The key of the certificate, with which a relay answers for the API server.
    pub key: String,
    token: String,
}

impl Credentials {
    /// Also writes the API server's side of them into the private directory.
    pub fn create(supervisor: &Supervisor) -> Result<Self, Error> {
        let serving = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).map_err(failed)?;
        let accounts = rcgen::KeyPair::generate().map_err(failed)?;
        let credentials = Self {
            certificate: serving.cert.pem(),
            key: serving.signing_key.serialize_pem(),
            token: secret(supervisor),
        };
        supervisor.write("serving.crt", &credentials.certificate)?;
        supervisor.write("serving.key", &credentials.key)?;
        supervisor.write("accounts.key", &accounts.serialize_pem())?;
        supervisor.write("accounts.pub", &accounts.public_key_pem())?;
        supervisor.write("tokens.csv", &format!("{},admin,admin,system:masters\n", credentials.token))?;
        Ok(credentials)
    }

    /// Argo CD takes its namespace from the context.
    pub fn kubeconfig(&self, port: u16) -> String {
        json!({
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": "rollcheck",
            "contexts": [{
                "name": "rollcheck",
                "context": {"cluster": "rollcheck", "user": "admin", "namespace": NAMESPACE},
            }],
            "clusters": [{
                "name": "rollcheck",
                "cluster": {
                    "server": format!("https://127.0.0.1:{port}"),
                    "certificate-authority-data": ByteString(self.certificate.clone().into_bytes()),
                },
            }],
            "users": [{"name": "admin", "user": {"token": self.token}}],
        })
        .to_string()
    }

    /// The `config` of an Argo CD cluster Secret.
    pub fn cluster_config(&self) -> String {
        let authority = ByteString(self.certificate.clone().into_bytes());
        json!({"bearerToken": self.token, "tlsClientConfig": {"caData": authority}}).to_string()
    }

    pub async fn client(&self, port: u16) -> Result<kube::Client, Error> {
        let config = Kubeconfig::from_yaml(&self.kubeconfig(port)).map_err(failed)?;
        Ok(kubeconfig::open(config, None).await.map_err(Error::Credentials)?.client)
    }
}

fn failed(error: impl std::error::Error + 'static) -> Error {
    Error::Credentials(causes(&error))
}
