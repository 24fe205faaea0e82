//! Makes a user's set safe to hand to Argo CD's generators, and reads its applications back as the user's.

use rollcheck_argocd::repository::{identity, without_query};
use rollcheck_argocd::text;
use serde_json::{Map, Value, json};

use super::Repositories;
use crate::input::OUTSIDE;
use crate::{Cluster, Code, Finding, Manifest, Parameters};
use rollcheck_scenario::yaml::each_text;

const IN_CLUSTER: &str = rollcheck_argocd::IN_CLUSTER[1];
/// Argo CD renders no set whose project is absent or templated, so the real project goes in this annotation.
const PROJECT: &str = "rollcheck.dev/project";
/// The git generator's keys to keep. Argo CD's CLI ignores case, so another key could be a second `repoURL`.
const GIT_KEYS: [&str; 5] = ["directories", "files", "pathParamPrefix", "values", "template"];

pub struct Rewriter<'a> {
    pub clusters: &'a [Cluster],
    pub repositories: &'a Repositories,
    pub parameters: &'a Parameters,
    /// See [`reads_addresses`].
    pub keeps_addresses: bool,
}

/// The checkouts and parameters that the user must still supply for a set.
type Lacks = Vec<Finding>;

impl Rewriter<'_> {
    pub fn stand_ins(&self) -> impl Iterator<Item = Value> {
        (0..)
            .zip(self.clusters)
            .map(move |(index, cluster)| cluster.stand_in(&format!("{index:04}"), &self.server(index)))
    }

    /// The address that stands in for one of the user's clusters: the test cluster's, made unique by a query.
    fn server(&self, index: usize) -> String {
        match &self.clusters[index].server {
            server if server == IN_CLUSTER || self.keeps_addresses => server.clone(),
            _ => format!("{IN_CLUSTER}?stand-in={index:04}"),
        }
    }

    pub fn set(&self, set: &Manifest) -> Result<Value, Lacks> {
        let (spec, mut lacks) = (&set.json["spec"], Vec::new());
        let mut safe = json!({"template": template(&spec["template"], true)});
        for key in ["goTemplate", "goTemplateOptions", "applyNestedSelectors", "templatePatch"] {
            safe[key] = spec[key].clone();
        }
        // Without this, each application gets the finalizer that deletes its resources.
        safe["syncPolicy"] =
            json!({"preserveResourcesOnDeletion": spec["syncPolicy"]["preserveResourcesOnDeletion"] == true});
        safe["generators"] = self.generators(set, "/spec", &mut lacks);
        // A merge may join a list to the clusters by their addresses.
        each_text(&mut safe["generators"], &mut |text| {
            if let Some(index) = self.clusters.iter().position(|cluster| cluster.server == *text) {
                *text = self.server(index);
            }
        });
        let safe = json!({
            "apiVersion": "argoproj.io/v1alpha1",
            "kind": "ApplicationSet",
            "metadata": {"name": "plan"},
            "spec": safe,
        });
        if lacks.is_empty() { Ok(safe) } else { Err(lacks) }
    }

    fn generators(&self, set: &Manifest, holder: &str, lacks: &mut Lacks) -> Value {
        let list = format!("{holder}/generators");
        let generators = set.json.pointer(&list).and_then(Value::as_array).into_iter().flatten().enumerate();
        let each = generators.map(|(index, generator)| {
            let kinds = generator.as_object().into_iter().flatten().filter(|(_, body)| body.is_object());
            let safe = kinds.filter_map(|(kind, body)| {
                self.generator(set, kind, body, &format!("{list}/{index}/{kind}"), lacks)
            });
            Value::Object(safe.map(|(kind, body)| (kind.to_owned(), body)).collect())
        });
        each.collect()
    }

    fn generator<'k>(
        &self,
        set: &Manifest,
        kind: &'k str,
        body: &Value,
        at: &str,
        lacks: &mut Lacks,
    ) -> Option<(&'k str, Value)> {
        let (kind, mut safe) = match kind {
            "selector" | "list" | "clusters" => (kind, body.clone()),
            "matrix" => (kind, json!({"generators": self.generators(set, at, lacks)})),
            "merge" => {
                (kind, json!({"generators": self.generators(set, at, lacks), "mergeKeys": body["mergeKeys"]}))
            }
            "git" => (kind, self.git(set, body, at).map_err(|lack| lacks.push(*lack)).ok()?),
            _ => ("list", self.supplied(set, kind, body, at)?.map_err(|lack| lacks.push(*lack)).ok()?),
        };
        if body["template"].is_object() {
            safe["template"] = template(&body["template"], false);
        }
        Some((kind, safe))
    }

    fn git(&self, set: &Manifest, body: &Value, at: &str) -> Result<Value, Box<Finding>> {
        let url = without_query(body["repoURL"].as_str().unwrap_or_default());
        // A templated URL gets the checkouts' base as a prefix, so that it can only render to a local path.
        let is_templated = url.contains("{{") && !self.repositories.identities.is_empty();
        let local = if is_templated {
            Some(format!("{}/{url}", self.repositories.base))
        } else {
            self.repositories.local(url)
        };
        let local = local.ok_or_else(|| {
            let message =
                format!("the git generator of {} reads {url}, which rollcheck never contacts", set.name());
            let named = if url.contains("{{") || identity(url).is_empty() { "URL" } else { url };
            let fix = format!("give a local copy with --checkout {named}=DIR");
            Box::new(set.place(&format!("{at}/repoURL")).finding(Code::NeedsCheckout, message, fix))
        })?;
        let kept = GIT_KEYS.iter().filter_map(|key| Some((key.to_string(), body.get(key)?.clone())));
        let mut safe = Value::Object(kept.collect());
        (safe["repoURL"], safe["revision"]) = (json!(local), json!("HEAD"));
        Ok(safe)
    }

    /// A list generator of the parameters that the user supplied for `kind`. `None` if `kind` is no generator.
    fn supplied(
        &self,
        set: &Manifest,
        kind: &str,
        body: &Value,
        at: &str,
    ) -> Option<Result<Value, Box<Finding>>> {
        let (_, service, example) = OUTSIDE.iter().find(|(name, ..)| *name == kind)?;
        let Some(supplied) = self.parameters.of(set.name(), kind) else {
            let message = format!(
                "the {kind} generator of {} asks {service}, which rollcheck never contacts",
                set.name()
            );
            let fix = format!(
                "give what it would produce with --parameters FILE, as in `{{format: 1, {kind}: [{example}]}}`"
            );
            return Some(Err(Box::new(set.place(at).finding(Code::NeedsParameters, message, fix))));
        };
        let is_go = set.json["spec"]["goTemplate"] == true;
        let element = |parameters: &Value| {
            let mut element = if is_go {
                parameters.as_object().cloned().unwrap_or_default()
            } else {
                flattened(parameters, "")
            };
            if kind == "plugin" && is_go {
                element.entry("generator").or_insert_with(|| json!({"input": body["input"]}));
            }
            if body["values"].is_object() {
                let mut values = body["values"].clone();
                let known = flattened(&Value::Object(element.clone()), "");
                each_text(&mut values, &mut |text| *text = filled(text, &known));
                element.entry("values").or_insert(values);
            }
            element
        };
        Some(Ok(json!({"elements": Vec::from_iter(supplied.iter().map(element))})))
    }

    /// Puts the user's project and addresses back. Returns a digest of the logins that it had.
    pub fn restore(&self, application: &mut Value, set: &Manifest) -> String {
        if let Some(labels) = application.pointer_mut("/metadata/labels").and_then(Value::as_object_mut) {
            labels.retain(|key, _| !key.starts_with("rollcheck.dev/"));
        }
        let annotations = application.pointer_mut("/metadata/annotations").and_then(Value::as_object_mut);
        // A `templatePatch` may have taken all annotations away.
        let written =
            set.json.pointer("/spec/template/spec/project").filter(|project| !text(project).contains("{{"));
        let project =
            annotations.and_then(|annotations| annotations.remove(PROJECT)).or_else(|| written.cloned());
        if let Some((project, field)) = project.zip(application.pointer_mut("/spec/project")) {
            *field = project;
        }
        each_text(application, &mut |text| *text = self.with_real_addresses(text));
        // A checkout's files can give URLs too.
        let logins = crate::input::take_logins(application);
        for field in steering_fields(application) {
            if let Some(value) = application.pointer_mut(&field) {
                each_text(value, &mut hide_collection);
            }
        }
        logins + &set.logins
    }

    pub fn with_real_addresses(&self, text: &str) -> String {
        let mut text = text.replace(&format!("{}/", self.repositories.base), "");
        if text.contains("?stand-in=") {
            for (index, cluster) in self.clusters.iter().enumerate() {
                text = text.replace(&self.server(index), &cluster.server);
            }
        }
        text
    }
}

/// Whether a set would render differently with other addresses. Its clusters then keep theirs, as mere text: no
/// application is made for them, and their Secrets have no credentials and a proxy that does not exist.
pub fn reads_addresses(set: &Manifest) -> bool {
    let spec = set.json["spec"].to_string();
    tags(&spec).any(|tag| tag.contains(".server") && tag != ".server")
        || spec.contains(r#""server"]"#) && spec.contains(r#""git":"#)
}

/// What stands between each `{{` and `}}` of a template.
pub fn tags(template: &str) -> impl Iterator<Item = &str> {
    template.split("{{").skip(1).filter_map(|rest| Some(rest.split_once("}}")?.0.trim()))
}

/// The pointers of the fields that name an application, its sources and its destination. Findings show these.
pub fn steering_fields(application: &Value) -> Vec<String> {
    let more = (0..application["spec"]["sources"].as_array().map_or(0, Vec::len))
        .map(|index| format!("sources/{index}"));
    let of_sources = more.chain(["source".to_owned()]).flat_map(|source| {
        ["path", "repoURL", "targetRevision", "chart"].map(|field| format!("/spec/{source}/{field}"))
    });
    let fields = ["/metadata/name", "/metadata/labels", "/spec/project", "/spec/destination"];
    fields.map(String::from).into_iter().chain(of_sources).collect()
}

/// A template that names a whole map or list writes all of its values, as `map[password:…]` or as JSON.
fn hide_collection(text: &mut String) {
    if let Some(start) =
        text.find('[').into_iter().chain(text.find("{\"")).min().filter(|_| !text.contains("://["))
    {
        text.replace_range(start.., "[…]");
    }
}

fn template(original: &Value, is_main: bool) -> Value {
    let map = |part: &Value| Value::Object(part.as_object().cloned().unwrap_or_default());
    let (mut metadata, mut spec) = (map(&original["metadata"]), map(&original["spec"]));
    let project = spec["project"].as_str().unwrap_or_default().to_owned();
    if is_main || !project.is_empty() {
        spec["project"] = json!("default");
    }
    if !project.is_empty() {
        metadata["annotations"] = map(&metadata["annotations"]);
        metadata["annotations"][PROJECT] = json!(project);
    }
    json!({"metadata": metadata, "spec": spec})
}

/// Without Go templates, parameters are texts with dotted names.
fn flattened(value: &Value, prefix: &str) -> Map<String, Value> {
    let entries = value.as_object().into_iter().flatten().flat_map(|(key, value)| match value {
        Value::Object(_) => flattened(value, &format!("{prefix}{key}.")),
        _ => Map::from_iter([(format!("{prefix}{key}"), json!(text(value)))]),
    });
    entries.collect()
}

/// An outside generator templates its `values` with its other parameters. A tag that is more than a name stays as it is.
fn filled(template: &str, known: &Map<String, Value>) -> String {
    let mut pieces = template.split("{{");
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |done, piece| {
        let value = piece
            .split_once("}}")
            .and_then(|(tag, rest)| Some(text(known.get(tag.trim().trim_start_matches('.'))?) + rest));
        done + &value.unwrap_or_else(|| format!("{{{{{piece}"))
    })
}
