//! A user's clusters: names, addresses and labels, and never their credentials.

use std::collections::BTreeMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use crate::names::is_label;
use rollcheck_scenario::yaml::without_logins;
use rollcheck_scenario::yaml::{Content, Node, Problem};

pub const TYPE_LABEL: &str = "argocd.argoproj.io/secret-type";
pub const IN_CLUSTER: &str = rollcheck_core::history::IN_CLUSTER[1];
const NO_WAY_THERE: &str = r#"{"proxyUrl": "http://127.0.0.1:0"}"#;

#[derive(Debug, Clone, PartialEq)]
pub struct Cluster {
    pub name: String,
    pub server: String,
    project: Option<String>,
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
            if name == "in-cluster" { IN_CLUSTER.to_owned() } else { format!("https://{name}.invalid") };
        let mut server = json!(server.unwrap_or(unstated));
        without_logins(&mut server);
        let server = rollcheck_core::history::text(&server);
        Self { name, server, project: None, labels: BTreeMap::new(), annotations: BTreeMap::new() }
    }

    /// `None` for a Secret of another sort, or one that is encrypted.
    pub(super) fn from_secret(secret: &Node) -> Result<Option<Self>, Problem> {
        let labels = secret.find("metadata.labels");
        if labels.and_then(|labels| labels.get(TYPE_LABEL)).and_then(Node::as_str) != Some("cluster")
            || secret.get("sops").is_some()
        {
            return Ok(None);
        }
        let field = |name: &str| match (
            secret.find(&format!("stringData.{name}")),
            secret.find(&format!("data.{name}")),
        ) {
            (Some(plain), _) => plain.text().map(Some),
            (None, Some(encoded)) => {
                let bytes = BASE64_STANDARD.decode(encoded.text()?.split_whitespace().collect::<String>());
                let text = bytes.ok().and_then(|bytes| String::from_utf8(bytes).ok());
                text.map(Some).ok_or_else(|| {
                    encoded.problem(format!("`data.{name}` is not base64; is it meant for `stringData`?"))
                })
            }
            (None, None) => Ok(None),
        };
        let server =
            field("server")?.ok_or_else(|| secret.problem("this cluster Secret has no `server`; add it"))?;
        let mut annotations = texts(secret.find("metadata.annotations"))?;
        // This annotation repeats the whole Secret, credentials included.
        annotations.remove("kubectl.kubernetes.io/last-applied-configuration");
        Ok(Some(Self {
            project: field("project")?,
            labels: read_labels(labels)?,
            annotations,
            ..Self::named(field("name")?.unwrap_or_default(), Some(server))
        }))
    }

    /// A Secret that generators take for this cluster's, with another address.
    pub fn stand_in(&self, secret: &str, server: &str) -> Value {
        let mut labels = self.labels.clone();
        labels.insert(TYPE_LABEL.to_owned(), "cluster".to_owned());
        json!({
            "apiVersion": "v1",
            "kind": "Secret",
            "metadata": {"name": secret, "labels": labels, "annotations": self.annotations},
            "stringData": {"name": self.name, "server": server, "project": self.project.as_deref().unwrap_or_default(), "config": NO_WAY_THERE},
        })
    }
}

fn read_labels(map: Option<&Node>) -> Result<BTreeMap<String, String>, Problem> {
    let labels = texts(map)?;
    match labels.iter().find(|(key, value)| !is_label(key, value)).zip(map) {
        Some(((key, _), map)) => Err(
            map.problem(format!("the label `{key}` is not valid; in its key and its value, use only letters, digits, `-`, `_` and `.`"))
        ),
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
