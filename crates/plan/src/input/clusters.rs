//! A user's clusters: names, addresses and labels, and never their credentials.

use std::collections::BTreeMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use rollcheck_argocd::{self as argocd, IN_CLUSTER, SECRET_TYPE};
use serde_json::{Value, json};

use crate::names::is_label;
use rollcheck_scenario::yaml::{Content, Node, Problem};

/// A cluster `config` whose proxy cannot exist, so that Argo CD never reaches the address.
const UNREACHABLE: &str = r#"{"proxyUrl": "http://127.0.0.1:0"}"#;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Cluster {
    pub name: String,
    pub server: String,
    project: String,
    namespaces: Vec<String>,
    labels: BTreeMap<String, String>,
    annotations: BTreeMap<String, String>,
}

impl Cluster {
    pub(super) fn from_list(list: &Node) -> Result<Vec<Self>, Problem> {
        let read = |item: &Node| {
            if let Some(name) = item.as_str() {
                return Ok(Self::named(name.to_owned(), None));
            }
            let [name, server, labels, annotations] =
                item.fields(["name", "server", "labels", "annotations"])?;
            Ok(Self {
                labels: read_labels(labels.optional())?,
                annotations: texts(annotations.optional())?,
                ..Self::named(name.required()?.text()?, server.read(Node::text)?)
            })
        };
        list.items().iter().map(read).collect()
    }

    fn named(name: String, server: Option<String>) -> Self {
        let unstated =
            if name == IN_CLUSTER[0] { IN_CLUSTER[1].to_owned() } else { format!("https://{name}.invalid") };
        Self { name, server: argocd::without_login(server.unwrap_or(unstated)), ..Self::default() }
    }

    /// `None` for a Secret of another sort, or one that is encrypted.
    pub(super) fn from_secret(secret: &Node) -> Result<Option<Self>, Problem> {
        if secret_type(secret) != Some("cluster") {
            return Ok(None);
        }
        let field = |name| secret_field(secret, name);
        let server =
            field("server")?.ok_or_else(|| secret.problem("this cluster Secret has no `server`; add it"))?;
        let mut annotations = texts(secret.find("metadata.annotations"))?;
        // This annotation repeats the whole Secret, credentials included.
        annotations.remove("kubectl.kubernetes.io/last-applied-configuration");
        let namespaces = field("namespaces")?.unwrap_or_default();
        Ok(Some(Self {
            project: field("project")?.unwrap_or_default(),
            namespaces: namespaces
                .split(',')
                .map(str::trim)
                .filter(|name| !name.is_empty())
                .map(str::to_owned)
                .collect(),
            labels: read_labels(secret.find("metadata.labels"))?,
            annotations,
            ..Self::named(field("name")?.unwrap_or_default(), Some(server))
        }))
    }

    pub fn model(&self) -> argocd::Cluster {
        let Self { name, server, project, namespaces, .. } = self.clone();
        argocd::Cluster { name, server, project, namespaces }
    }

    /// A Secret that generators take for this cluster's, with another address.
    pub fn stand_in(&self, secret: &str, server: &str) -> Value {
        let mut labels = self.labels.clone();
        labels.insert(SECRET_TYPE.to_owned(), "cluster".to_owned());
        json!({
            "apiVersion": "v1",
            "kind": "Secret",
            "metadata": {"name": secret, "labels": labels, "annotations": self.annotations},
            "stringData": {"name": self.name, "server": server, "project": self.project, "config": UNREACHABLE},
        })
    }
}

/// `None` also for a Secret that is encrypted.
pub(super) fn secret_type(secret: &Node) -> Option<&str> {
    secret.find("metadata.labels")?.get(SECRET_TYPE)?.as_str().filter(|_| secret.get("sops").is_none())
}

pub(super) fn secret_field(secret: &Node, name: &str) -> Result<Option<String>, Problem> {
    if let Some(plain) = secret.find(&format!("stringData.{name}")) {
        return plain.text().map(Some);
    }
    let Some(encoded) = secret.find(&format!("data.{name}")) else { return Ok(None) };
    let bytes = BASE64_STANDARD.decode(encoded.text()?.split_whitespace().collect::<String>());
    let text = bytes.ok().and_then(|bytes| String::from_utf8(bytes).ok());
    text.map(Some)
        .ok_or_else(|| encoded.problem(format!("`data.{name}` is not base64; is it meant for `stringData`?")))
}

fn read_labels(map: Option<&Node>) -> Result<BTreeMap<String, String>, Problem> {
    let labels = texts(map)?;
    match labels.iter().find(|(key, value)| !is_label(key, value)).zip(map) {
        Some(((key, _), map)) => {
            let fix = "in its key and its value, use only letters, digits, `-`, `_` and `.`";
            Err(map.problem(format!("the label `{key}` is not valid; {fix}")))
        }
        None => Ok(labels),
    }
}

fn texts(map: Option<&Node>) -> Result<BTreeMap<String, String>, Problem> {
    let text = |value: &Node| match &value.content {
        Content::Scalar(Value::Null) => Ok(String::new()),
        Content::Scalar(Value::Bool(_)) => {
            Err(value.problem("YAML reads this as a boolean; put it in quotes"))
        }
        _ => value.text(),
    };
    let entries = map.map(Node::entries).transpose()?.into_iter().flatten();
    entries.map(|(key, value)| Ok((key.clone(), text(value)?))).collect()
}
