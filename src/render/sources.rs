//! The manifests of an application whose sources all have checkouts.

use futures::{StreamExt, TryStreamExt, stream};
use rollcheck_core::argocd::sources_of;
use rollcheck_scenario::plan::{Member, Repositories, without_query};
use rollcheck_scenario::rehearsal::Rendered;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{AT_ONCE, Renderer, complaint};
use crate::run::Error;

/// The fields that decide how a source renders. `plugin` is left out, since it would run the user's commands.
const RENDERING: [&str; 5] = ["path", "ref", "helm", "kustomize", "directory"];

impl Renderer {
    pub async fn manifests(
        &self,
        members: &[&Member],
        repositories: &Repositories,
    ) -> Result<Vec<Rendered>, Error> {
        stream::iter(members.iter().map(|member| self.manifests_of(member, repositories)))
            .buffered(AT_ONCE)
            .try_collect()
            .await
    }

    async fn manifests_of(&self, member: &Member, repositories: &Repositories) -> Result<Rendered, Error> {
        let sources = sources_of(&member.json["spec"]).iter().map(|source| local(source, repositories));
        let sources = match sources.collect::<Result<Vec<_>, _>>() {
            Ok(sources) if sources.is_empty() => return Ok(Err("it has no source".to_owned())),
            Ok(sources) => sources,
            Err(cause) => return Ok(Err(cause)),
        };
        // The application keeps its real name, since Helm uses that as the release name. Nothing syncs it.
        let name = &member.view.name;
        let destination = json!({"name": "in-cluster", "namespace": member.view.namespace});
        let (mut spec, mut args) =
            (json!({"project": "default", "destination": destination}), vec!["app", "manifests", name]);
        // Only with a revision does the CLI give hooks too.
        if let [only] = &sources[..] {
            spec["source"] = only.clone();
            args.push("--revision=HEAD");
        } else {
            spec["sources"] = json!(sources);
            args.extend(["--revisions=HEAD", "--source-positions=1"]);
        }
        self.create(json!({"apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": {"name": name}, "spec": spec})).await?;
        let output = self.argocd(&args).await?;
        let removed =
            self.place.api("argoproj.io/v1alpha1", "Application").delete(name, &Default::default()).await;
        removed.map_err(Error::refused(format!("delete {name}")))?;
        if output.exit != 0 {
            let cause = complaint(&output).replace(&format!("{}/", repositories.base), "");
            return Ok(Err(format!("Argo CD cannot render it offline: {cause}")));
        }
        let documents =
            serde_yaml::Deserializer::from_str(&output.text).map_while(|own| Value::deserialize(own).ok());
        Ok(Ok(documents.filter(|document| document["kind"].is_string()).collect()))
    }
}

fn local(source: &Value, repositories: &Repositories) -> Result<Value, String> {
    let url = without_query(source["repoURL"].as_str().unwrap_or_default());
    let local = repositories.local(url).ok_or_else(|| format!("{url} has no --checkout"))?;
    if source["plugin"].is_object() {
        return Err("it is rendered by a plugin".to_owned());
    }
    let mut safe = Value::Object(
        RENDERING.iter().filter_map(|key| Some((key.to_string(), source.get(key)?.clone()))).collect(),
    );
    (safe["repoURL"], safe["targetRevision"]) = (json!(local), json!("HEAD"));
    if source["chart"].is_string() {
        safe["path"] = source["chart"].clone();
    }
    Ok(safe)
}
