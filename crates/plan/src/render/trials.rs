//! Asks the local API server whether it would take an object, and leaves nothing there that could act.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use kube::api::{DeleteParams, Patch, PatchParams, PostParams};
use kube::core::{Request, Status};
use rollcheck_argocd::{CRD, Message, Method, digest, text};
use rollcheck_cluster::backend;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::Error;
use crate::names::is_name;
use crate::once::Once;

const NAMESPACE: &str = "default";
const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";
const MANAGER: &str = "argocd-controller";
const CRDS: &str = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
/// Once stored, these would call a host, or bear on other objects. Only their creation is tried.
const NEVER_STORED: &str = "MutatingWebhookConfiguration ValidatingWebhookConfiguration ValidatingAdmissionPolicy \
    ValidatingAdmissionPolicyBinding MutatingAdmissionPolicy MutatingAdmissionPolicyBinding APIService ResourceQuota \
    LimitRange Namespace Node FlowSchema PriorityLevelConfiguration ServiceCIDR CustomResourceDefinition";
/// How much of a `generateName` is kept.
const GENERATED_FROM: usize = 58;
const ESTABLISHED_WITHIN: Duration = Duration::from_secs(60);

#[derive(Debug, Serialize)]
pub struct Trial<'a> {
    pub object: &'a Value,
    /// What the cluster has of it, if a sync would change that in place.
    pub before: Option<&'a Value>,
    pub method: Method,
    /// The definition of its kind, if that is a custom one.
    pub crd: Option<&'a Value>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Answer {
    Accepted,
    /// The message can quote the object's values.
    Refused {
        message: String,
        field: String,
        is_change: bool,
    },
    /// This API server lacks the kind, or will not say.
    Unknown,
}

pub struct Trials {
    client: kube::Client,
    id: String,
    /// The kinds of each API version, with their plurals and whether they have a namespace.
    kinds: Once<Rc<Vec<(String, String, bool)>>>,
    /// The group that each CRD has here, if it could be installed.
    groups: Once<Option<String>>,
    count: Cell<usize>,
    /// The collection and the name of all that is stored.
    stored: RefCell<Vec<(String, String)>>,
}

/// `Err` is the API server's refusal.
type Reply = Result<String, Box<Status>>;

impl Trials {
    pub fn new(client: kube::Client, id: &str) -> Self {
        let (kinds, groups, count, stored) = Default::default();
        Self { client, id: id.to_owned(), kinds, groups, count, stored }
    }

    pub async fn run(&self, trial: &Trial<'_>) -> Result<Answer, Error> {
        let Some((api, collection, is_namespaced)) = self.address(trial).await? else {
            return Ok(Answer::Unknown);
        };
        let here = |object: &Value, name: Option<&str>| {
            let mut object = object.clone();
            object["apiVersion"] = json!(api);
            if let Some(metadata) = object["metadata"].as_object_mut() {
                metadata.retain(|key, _| {
                    !["namespace", "resourceVersion", "uid", "managedFields"].contains(&key.as_str())
                });
                metadata.extend(is_namespaced.then(|| ("namespace".to_owned(), json!(NAMESPACE))));
                // The API server would make up another name each time, and put it in its answer.
                if let Some(start) =
                    metadata.remove("generateName").filter(|_| !metadata.contains_key("name"))
                {
                    let start = String::from_iter(text(&start).chars().take(GENERATED_FROM));
                    metadata.insert("name".to_owned(), json!(start + "xxxxx"));
                }
                metadata.extend(name.map(|name| ("name".to_owned(), json!(name))));
            }
            object
        };
        let created =
            self.write(&collection, with_copy(here(trial.object, None), trial), trial.method, true).await?;
        let answer = judge(created, false);
        let may_store = !NEVER_STORED.split_whitespace().any(|kind| trial.object["kind"] == kind);
        let Some(before) = trial.before.filter(|_| answer == Answer::Accepted && may_store) else {
            return Ok(answer);
        };

        let name = self.new_name();
        let [old, new] = [before, trial.object].map(|object| idle(here(object, Some(&name))));
        self.stored.borrow_mut().push((collection.clone(), name.clone()));
        if self.write(&collection, old.clone(), trial.method, false).await?.is_err() {
            return Ok(answer);
        }
        let request = Request::new(&collection);
        if old["kind"] == "PersistentVolumeClaim" {
            // Only a claim that is bound may grow.
            let bound =
                json!({"status": {"phase": "Bound", "capacity": old["spec"]["resources"]["requests"]}});
            let _ = self
                .send(request.patch_subresource(
                    "status",
                    &name,
                    &PatchParams::default(),
                    &Patch::Merge(bound),
                ))
                .await?;
        }
        let changed = match trial.method {
            Method::ServerSide => self.write(&collection, new, trial.method, true).await?,
            _ => {
                self.send(request.patch(
                    &name,
                    &PatchParams::default().dry_run(),
                    &Patch::Merge(difference(&old, &new)),
                ))
                .await?
            }
        };
        self.remove(&collection, &name).await?;
        Ok(match judge(changed, true) {
            // kubectl merges more finely than this patch does, so only what is said of the change itself counts.
            Answer::Refused { message, .. }
                if trial.method != Method::ServerSide && !Message::RefusedChange.is_in(&message) =>
            {
                answer
            }
            Answer::Refused { message, field, is_change } => Answer::Refused {
                message: message.replace(&name, &text(&before["metadata"]["name"])),
                field,
                is_change,
            },
            _ => answer,
        })
    }

    pub async fn clear(&self) -> Result<(), Error> {
        let stored = self.stored.borrow().clone();
        for (collection, name) in stored {
            self.remove(&collection, &name).await?;
        }
        Ok(())
    }

    fn new_name(&self) -> String {
        format!("{}-{}", self.id, self.count.replace(self.count.get() + 1))
    }

    async fn remove(&self, collection: &str, name: &str) -> Result<(), Error> {
        let _ = self
            .send(Request::new(collection).delete(name, &DeleteParams::background().grace_period(0)))
            .await?;
        self.stored.borrow_mut().retain(|(_, stored)| stored != name);
        Ok(())
    }

    async fn send(
        &self,
        request: Result<http::Request<Vec<u8>>, kube::core::request::Error>,
    ) -> Result<Reply, Error> {
        let reply = match request {
            Ok(request) => self.client.request_text(request).await,
            Err(error) => Err(kube::Error::BuildRequest(error)),
        };
        match reply {
            Ok(text) => Ok(Ok(text)),
            Err(kube::Error::Api(status)) => Ok(Err(status)),
            Err(error) => Err(backend::Error::kubernetes("try an object")(error).into()),
        }
    }

    async fn write(
        &self,
        collection: &str,
        object: Value,
        method: Method,
        dry_run: bool,
    ) -> Result<Reply, Error> {
        let (request, name) = (Request::new(collection), text(&object["metadata"]["name"]));
        let fits_a_path =
            object["metadata"]["name"].is_string() && is_name(&name.to_lowercase().replace([':', '_'], "-"));
        self.send(match method == Method::ServerSide && fits_a_path {
            true => request.patch(
                &name,
                &PatchParams { dry_run, ..PatchParams::apply(MANAGER).force() },
                &Patch::Apply(object),
            ),
            false => {
                request.create(&PostParams { dry_run, field_manager: None }, object.to_string().into_bytes())
            }
        })
        .await
    }

    /// The object's API version here, its collection's path, and whether it has a namespace.
    async fn address(&self, trial: &Trial<'_>) -> Result<Option<(String, String, bool)>, Error> {
        let (mut api, kind) = (text(&trial.object["apiVersion"]), text(&trial.object["kind"]));
        if api.matches('/').count() > 1 || !api.split('/').all(is_name) {
            return Ok(None);
        }
        let found = if let Some(crd) = trial.crd {
            let Some(group) = self.groups.get(digest([&crd["spec"]]), self.install(crd)).await? else {
                return Ok(None);
            };
            api = format!("{group}/{}", api.rsplit('/').next().unwrap_or_default());
            Some((text(&crd["spec"]["names"]["plural"]), crd["spec"]["scope"] != "Cluster"))
        } else {
            let kinds = self.kinds.get(api.clone(), self.discover(&api)).await?;
            let found = kinds.iter().find(|(known, plural, _)| *known == kind && !plural.contains('/'));
            found.map(|(_, plural, is_namespaced)| (plural.clone(), *is_namespaced))
        };
        Ok(found.map(|(plural, is_namespaced)| {
            let root = if api.contains('/') { "apis" } else { "api" };
            let within = if is_namespaced { format!("/namespaces/{NAMESPACE}") } else { String::new() };
            let collection = format!("/{root}/{api}{within}/{plural}");
            (api, collection, is_namespaced)
        }))
    }

    async fn discover(&self, api: &str) -> Result<Rc<Vec<(String, String, bool)>>, Error> {
        let (root, version) = api
            .split_once('/')
            .map_or(("/api".to_owned(), api), |(group, version)| (format!("/apis/{group}"), version));
        let reply = self.send(Request::new(root).get(version, &Default::default())).await?;
        let listed: Value = serde_json::from_str(&reply.unwrap_or_default()).unwrap_or_default();
        let each = listed["resources"].as_array().into_iter().flatten();
        Ok(Rc::new(
            each.map(|kind| (text(&kind["kind"]), text(&kind["name"]), kind["namespaced"] == true)).collect(),
        ))
    }

    /// In a group of its own, so that it meets no other, and without the webhook that would convert its objects.
    async fn install(&self, crd: &Value) -> Result<Option<String>, Error> {
        let (group, mut spec) = (format!("{}.rollcheck.dev", self.new_name()), crd["spec"].clone());
        let name = format!("{}.{group}", text(&spec["names"]["plural"]));
        (spec["group"], spec["conversion"]) = (json!(group), json!({"strategy": "None"}));
        let own = json!({"apiVersion": "apiextensions.k8s.io/v1", "kind": CRD, "metadata": {"name": name}, "spec": spec});
        if !is_name(&name) {
            return Ok(None);
        }
        self.stored.borrow_mut().push((CRDS.to_owned(), name.clone()));
        if self.write(CRDS, own, Method::Replace, false).await?.is_err() {
            return Ok(None);
        }
        let api = kube::Api::all(self.client.clone());
        let established =
            kube::runtime::wait::await_condition(api, &name, kube::runtime::conditions::is_crd_established());
        let waited = tokio::time::timeout(ESTABLISHED_WITHIN, established).await;
        Ok(waited.is_ok_and(|result| result.is_ok()).then_some(group))
    }
}

/// A client-side apply keeps a copy of the object in an annotation, where its size is limited.
fn with_copy(mut object: Value, trial: &Trial) -> Value {
    let metadata = &object["metadata"];
    let has_room =
        metadata.is_object() && (metadata["annotations"].is_object() || metadata["annotations"].is_null());
    if trial.method == Method::ClientSide && has_room {
        let mut copied = trial.object.clone();
        copied["metadata"]["annotations"].as_object_mut().map(|annotations| annotations.remove(LAST_APPLIED));
        let as_in_go =
            copied.to_string().replace('<', "\\u003c").replace('>', "\\u003e").replace('&', "\\u0026");
        object["metadata"]["annotations"][LAST_APPLIED] = json!(as_in_go);
    }
    object
}

/// A stored object makes no pods, and can be deleted at once.
fn idle(mut object: Value) -> Value {
    let count = match object["kind"].as_str() {
        Some("Deployment" | "ReplicaSet" | "StatefulSet" | "ReplicationController") => Some("replicas"),
        Some("Job") => Some("parallelism"),
        _ => None,
    };
    if let Some((spec, count)) = object.get_mut("spec").and_then(Value::as_object_mut).zip(count) {
        spec.insert(count.to_owned(), json!(0));
    }
    if let Some(metadata) = object["metadata"].as_object_mut() {
        metadata.retain(|key, _| key != "finalizers" && key != "ownerReferences");
    }
    object
}

/// The merge patch that leads from one to the other.
fn difference(old: &Value, new: &Value) -> Value {
    let (Some(before), Some(after)) = (old.as_object(), new.as_object()) else { return new.clone() };
    let gone = before.keys().filter(|key| !after.contains_key(*key)).map(|key| (key.clone(), Value::Null));
    let changed = after.iter().filter(|(key, value)| old[*key] != **value);
    Value::Object(
        changed.map(|(key, value)| (key.clone(), difference(&old[key], value))).chain(gone).collect(),
    )
}

fn judge(reply: Reply, is_change: bool) -> Answer {
    let Err(status) = reply else { return Answer::Accepted };
    let causes = status.details.as_ref().map_or(&[][..], |details| &details.causes);
    let own = Vec::from_iter(causes.iter().filter(|cause| !Message::RefusedBySetUp.is_in(&cause.message)));
    // Go names a field that it cannot decode after the type around it, as in `DeploymentSpec.spec.replicas`.
    let undecoded = status
        .message
        .split_once("struct field ")
        .and_then(|(_, rest)| rest.split_once('.')?.1.split(' ').next());
    let refused = |message: String| Answer::Refused {
        message,
        field: own.first().map(|cause| &*cause.field).or(undecoded).unwrap_or_default().to_owned(),
        is_change,
    };
    match status.code {
        422 if own.len() == causes.len() => refused(status.message.clone()),
        422 if !own.is_empty() => refused(
            Vec::from_iter(own.iter().map(|cause| format!("{}: {}", cause.field, cause.message))).join(", "),
        ),
        400 | 413 => refused(status.message.clone()),
        500 if Message::AgainstSchema.is_in(&status.message) => refused(status.message.clone()),
        // The object itself has passed by the time that its name is found taken, or something that it names missing.
        403 | 409 | 422 => Answer::Accepted,
        _ => Answer::Unknown,
    }
}
