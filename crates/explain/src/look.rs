//! Reads from a live cluster what its Applications do not say: Argo CD's version, and the resources that hold a rollout.

use std::collections::BTreeSet;

use futures::future::join_all;
use kube::api::{ApiResource, DynamicObject, GroupVersionKind, ListParams};
use kube::{Api, discovery};
use rollcheck_core::dump::{App, Dump, Resources};
use rollcheck_core::history::Key;
use rollcheck_core::spelling::listed;
use serde_json::{Value, json};

use crate::live::to_json;
use crate::{Error, Live, Question};

/// A bad commit can hold thousands of applications, all for one cause.
const MOST_APPLICATIONS: usize = 20;
const CONTROLLER: &str = "app.kubernetes.io/name=argocd-applicationset-controller";

impl Live {
    /// Puts what it finds in place of the dump's resources, and returns a sentence for each thing that it could not read.
    pub(crate) async fn look(&self, dump: &mut Dump, question: Question<'_>) -> Result<Vec<String>, Error> {
        let mut notes = Vec::new();
        if question.argocd.or(dump.version()).is_none() {
            self.read_version(dump).await;
        }
        dump.resources = Resources::of_its_cluster();
        let answer = question.answer(std::slice::from_ref(dump))?;
        if question.argocd.or(dump.version()).is_none() && !answer.has_ended() {
            notes.push("Argo CD's version could not be read from its controller's Deployment; give it with --argocd.".to_owned());
        }
        let mut lacking = Vec::<(&App, &[Key])>::new();
        for rollout in &answer.rollouts {
            for finding in rollout.findings.iter().filter(|finding| !finding.lacks.is_empty()) {
                let name = finding.application.as_deref().unwrap_or_default();
                let app = dump
                    .apps
                    .get(&rollout.id.beside(name))
                    .or_else(|| dump.apps.values().find(|app| app.id.name == name));
                lacking.extend(app.map(|app| (app, &finding.lacks[..])));
            }
        }
        let (mut here, elsewhere): (Vec<_>, Vec<_>) =
            lacking.into_iter().partition(|(app, _)| app.is_in_cluster());
        let beyond = here.split_off(here.len().min(MOST_APPLICATIONS));
        for (apps, why) in
            [(elsewhere, "they are on another cluster"), (beyond, "those of other applications came first")]
        {
            let names = BTreeSet::from_iter(apps.iter().map(|(app, _)| &app.id.name));
            notes.extend(
                (!names.is_empty())
                    .then(|| format!("The resources of {} were not read, since {why}.", listed(names))),
            );
        }

        // Even the metadata of these can hold a copy of their content.
        let keys = here.iter().flat_map(|(_, keys)| *keys);
        let (private, keys): (Vec<&Key>, Vec<&Key>) =
            keys.partition(|key| matches!(key.kind(), "ConfigMap" | "Secret"));
        let private = BTreeSet::from_iter(private.iter().map(ToString::to_string));
        notes.extend(
            (!private.is_empty())
                .then(|| format!("rollcheck reads no ConfigMap or Secret, so not {}.", listed(&private))),
        );
        let mut subjects = BTreeSet::from_iter(
            keys.iter().map(|key| Key::new(key.group(), key.kind(), key.namespace(), "")),
        );
        for key in keys.iter().filter(|key| !key.namespace().is_empty()) {
            subjects.extend(
                ["Pod", "PersistentVolumeClaim", "Event"].map(|kind| Key::new("", kind, key.namespace(), "")),
            );
        }
        for (subject, listed) in
            subjects.iter().zip(join_all(subjects.iter().map(|subject| self.list(subject))).await)
        {
            match listed {
                Ok(objects) => objects.iter().for_each(|object| _ = dump.add(object)),
                Err(cause) => {
                    let why = match cause {
                        kube::Error::Api(status) if status.code == 403 => "your role does not allow it",
                        _ => "the cluster did not give it",
                    };
                    notes.push(format!(
                        "The list of each {} in {:?} was not read, since {why}.",
                        subject.kind(),
                        subject.namespace()
                    ));
                }
            }
        }
        Ok(notes)
    }

    async fn read_version(&self, dump: &mut Dump) {
        let resource = ApiResource::from_gvk(&GroupVersionKind::gvk("apps", "v1", "Deployment"));
        let homes = BTreeSet::from_iter(dump.projects().map(|project| project.namespace.clone()));
        for home in homes {
            let api = Api::<DynamicObject>::namespaced_with(self.client.clone(), &home, &resource);
            for found in api.list(&ListParams::default().labels(CONTROLLER)).await.into_iter().flatten() {
                dump.add(&to_json("Deployment", &found));
            }
        }
    }

    /// `subject` is a key with no name. Argo CD's own kinds are in the dump already.
    async fn list(&self, subject: &Key) -> kube::Result<Vec<Value>> {
        let is_own = rollcheck_argocd::KINDS.iter().any(|kind| subject.is_argocd(kind));
        let served = discovery::group(&self.client, subject.group()).await?.resources_by_stability();
        let Some((resource, capabilities)) =
            served.into_iter().find(|(resource, _)| resource.kind == subject.kind() && !is_own)
        else {
            return Ok(Vec::new());
        };
        let api = match capabilities.scope {
            discovery::Scope::Cluster => Api::<DynamicObject>::all_with(self.client.clone(), &resource),
            discovery::Scope::Namespaced => {
                Api::namespaced_with(self.client.clone(), subject.namespace(), &resource)
            }
        };
        let wanted =
            ListParams::default().fields(if subject.kind() == "Event" { "type=Warning" } else { "" });
        let typed = |object: DynamicObject| {
            let mut json = to_json(&resource.kind, &object);
            json["apiVersion"] = json!(resource.api_version);
            json
        };
        Ok(api.list(&wanted).await?.into_iter().map(typed).collect())
    }
}
