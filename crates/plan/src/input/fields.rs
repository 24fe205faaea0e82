//! Finds the fields that the API server would drop or refuse, and takes them out as it would.

use std::collections::BTreeMap;

use rollcheck_argocd::text;
use rollcheck_core::spelling::did_you_mean;
use semver::Version;
use serde_json::{Map, Value, json};

use crate::{Code, Finding, Input, Manifest, Severity};
use rollcheck_scenario::yaml::{Document, Error};

const KEEPS_UNKNOWN: &str = "x-kubernetes-preserve-unknown-fields";

/// OpenAPI schemas by kind.
type ByKind = Map<String, Value>;

#[derive(Debug)]
pub struct Schemas {
    /// The fields that bear on a rollout, from `fields.yaml`.
    fallback: ByKind,
    /// `None` where a version's CRDs are not at hand.
    upstream: BTreeMap<Version, Option<ByKind>>,
}

struct Walk<'a> {
    manifest: &'a Manifest,
    fallback: &'a Value,
    /// The Argo CD version whose schema is being walked. `None` for rollcheck's own schema.
    version: Option<&'a Version>,
    findings: Vec<Finding>,
}

impl Schemas {
    pub fn new() -> Result<Self, Error> {
        let kinds = Document::parse("fields.yaml", include_str!("fields.yaml"))?.root.to_json();
        let fallback =
            kinds.as_object().into_iter().flatten().map(|(kind, shape)| (kind.clone(), open_api(shape)));
        Ok(Self { fallback: fallback.collect(), upstream: BTreeMap::new() })
    }

    pub fn add(&mut self, version: &Version, crds: Option<Vec<Value>>) {
        let schema = |mut crd: Value| {
            let schema = crd.pointer_mut("/spec/versions/0/schema/openAPIV3Schema")?.take();
            Some((text(&crd["spec"]["names"]["kind"]), schema))
        };
        self.upstream.insert(version.clone(), crds.map(|crds| crds.into_iter().filter_map(schema).collect()));
    }

    /// Checks each set and project of the input.
    pub fn prune(&self, input: &mut Input) -> Vec<Finding> {
        let found =
            input.sets.iter_mut().chain(&mut input.projects).flat_map(|manifest| self.check(manifest));
        let mut findings = Vec::from_iter(found);
        findings.extend(input.sets.iter().chain(&input.projects).take(1).flat_map(|first| self.gaps(first)));
        findings
    }

    /// Leaves a set or a project as the newest version would store it.
    pub fn check(&self, manifest: &mut Manifest) -> Vec<Finding> {
        let (kind, mut kept, mut findings) = (manifest.kind().to_owned(), manifest.json.clone(), Vec::new());
        let Some(fallback) = self.fallback.get(&kind) else { return findings };
        for (version, upstream) in &self.upstream {
            let upstream = upstream.as_ref().and_then(|schemas| schemas.get(&kind));
            let mut walk =
                Walk { manifest, fallback, version: upstream.map(|_| version), findings: Vec::new() };
            kept = manifest.json.clone();
            walk.fits(&mut kept, upstream.unwrap_or(fallback), Some(fallback), "");
            findings.append(&mut walk.findings);
        }
        manifest.json = kept;
        findings
    }

    /// A note for each version whose CRDs are not at hand.
    pub fn gaps(&self, first: &Manifest) -> Vec<Finding> {
        let unchecked = self.upstream.iter().filter(|(_, schemas)| schemas.is_none());
        let notes = unchecked.map(|(version, _)| {
            let message = format!(
                "the check for unknown fields was partial, since the CRDs of {version} are not at hand"
            );
            let fix = "give that release's install.yaml with --install-manifest, as a file or a URL";
            first.place("").finding(Code::PartialCheck, message, fix)
        });
        notes.collect()
    }
}

fn open_api(shape: &Value) -> Value {
    match shape {
        Value::Object(fields) => {
            let properties = Map::from_iter(fields.iter().map(|(key, field)| (key.clone(), open_api(field))));
            json!({"type": "object", "properties": properties})
        }
        Value::Array(items) => json!({"type": "array", "items": items.first().map(open_api)}),
        _ if shape == "texts" => json!({"type": "object", "additionalProperties": {"type": "string"}}),
        _ if shape == "any" => json!({}),
        _ => json!({"type": shape}),
    }
}

impl Walk<'_> {
    /// `fallback` is the same place in rollcheck's schema. Returns whether the value can stay.
    fn fits(&mut self, value: &mut Value, schema: &Value, fallback: Option<&Value>, at: &str) -> bool {
        // The CRD leaves nested generators unchecked, and Argo CD then ignores what it does not know.
        let schema = fallback
            .filter(|_| schema[KEEPS_UNKNOWN] == true && at.contains("/generators/"))
            .unwrap_or(schema);
        self.check_required(value, schema, at);
        match (schema["type"].as_str(), &mut *value) {
            // The API server silently drops a null field. A null item of a list is removed here.
            (_, Value::Null) => return !at.ends_with(char::is_numeric),
            (None, _) | (Some("string"), Value::String(_)) | (Some("boolean"), Value::Bool(_)) => {}
            (Some("integer" | "number"), Value::Number(_)) => {}
            (Some("array"), Value::Array(items)) => {
                let (mut index, fallback) = (0.., fallback.and_then(|fallback| fallback.get("items")));
                items.retain_mut(|item| {
                    self.fits(
                        item,
                        &schema["items"],
                        fallback,
                        &format!("{at}/{}", index.next().unwrap_or(0)),
                    )
                });
            }
            (Some("object"), Value::Object(fields)) if at != "/status" => fields.retain(|key, field| {
                let inner = format!("{at}/{}", key.replace('~', "~0").replace('/', "~1"));
                let known = fallback.and_then(|fallback| fallback["properties"].get(key));
                match schema["properties"].get(key).or_else(|| schema.get("additionalProperties")) {
                    Some(schema) => self.fits(field, schema, known, &inner),
                    None if !schema["properties"].is_object() => true,
                    None => {
                        self.ignored(key, &inner, schema, known.is_some());
                        false
                    }
                }
            }),
            (Some("object"), Value::Object(_)) => {}
            (Some(wanted), _) => return self.mistyped(value, wanted, at),
        }
        true
    }

    fn check_required(&mut self, value: &Value, schema: &Value, at: &str) {
        let required = schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
        for key in required.filter(|key| value.is_object() && value[key].is_null() && at != "/status") {
            let message =
                format!("the API server refuses a manifest without `{}`", dotted(&format!("{at}/{key}")));
            self.findings.push(self.manifest.place(at).finding(Code::MissingField, message, "add it"));
        }
    }

    fn mistyped(&mut self, value: &mut Value, wanted: &str, at: &str) -> bool {
        let found = match value {
            Value::Bool(_) => "a boolean",
            Value::Number(_) => "a number",
            Value::String(_) => "text",
            Value::Array(_) => "a list",
            _ => "a map",
        };
        let is_unquoted = wanted == "string" && (value.is_boolean() || value.is_number());
        let fix = match wanted {
            _ if is_unquoted => "put it in quotes; Kubernetes also reads yes, no, on and off as booleans",
            "string" => "write text; a value that starts with `{{` needs quotes",
            "array" => "write a list",
            "object" => "write a map of `key: value`",
            _ => "write it without quotes; only `templatePatch` can template such a field",
        };
        let message =
            format!("`{}` is {found}, and the API server refuses anything but the type {wanted}", dotted(at));
        self.findings.push(self.manifest.place(at).finding(Code::WrongType, message, fix));
        // Treat it as quoted, so that the rest of the set can still be planned.
        if is_unquoted {
            *value = json!(text(value));
        }
        is_unquoted
    }

    fn ignored(&mut self, key: &str, at: &str, parent: &Value, is_in_newer_release: bool) {
        let (place, path) = (self.manifest.place(at), dotted(at));
        if let Some(version) = self.version.filter(|_| is_in_newer_release) {
            let message = format!("Argo CD {version} has no `{path}`, and would ignore it");
            return self.findings.push(
                place
                    .finding(Code::IgnoredField, message, "upgrade Argo CD, or do without it")
                    .at(Severity::Warning),
            );
        }
        let siblings = parent["properties"].as_object().into_iter().flat_map(Map::keys);
        let exact = siblings.clone().find(|sibling| sibling.eq_ignore_ascii_case(key));
        let advice = did_you_mean(key, exact)
            .or_else(|| home(self.fallback, key, &path).map(|home| format!("move it to `{home}`")));
        let advice = advice.or_else(|| did_you_mean(key, siblings));
        // A newer Argo CD may know the field, so it is an error only if it looks like a slip or is under `strategy`.
        let is_error = advice.is_some() || at.starts_with("/spec/strategy");
        let message = format!("Argo CD would ignore `{path}`");
        let finding = place.finding(
            Code::IgnoredField,
            message,
            advice.unwrap_or_else(|| "remove it, or check its spelling".to_owned()),
        );
        self.findings.push(finding.at(if is_error { Severity::Error } else { Severity::Warning }));
    }
}

fn dotted(pointer: &str) -> String {
    let part = |part: &str| match part.parse::<usize>() {
        Ok(index) => format!("[{index}]"),
        Err(_) => format!(".{}", part.replace("~1", "/").replace("~0", "~")),
    };
    pointer.split('/').skip(1).map(part).collect::<String>().trim_start_matches('.').to_owned()
}

/// The nearest place where a field of this name belongs.
fn home(schema: &Value, key: &str, from: &str) -> Option<String> {
    fn search(schema: &Value, key: &str, path: &str, homes: &mut Vec<String>) {
        if let Some(items) = schema.get("items") {
            search(items, key, &format!("{path}[]"), homes);
        }
        for (name, inner) in schema["properties"].as_object().into_iter().flatten() {
            let path = if path.is_empty() { name.clone() } else { format!("{path}.{name}") };
            homes.extend((name == key).then(|| path.clone()));
            search(inner, key, &path, homes);
        }
    }
    let mut homes = Vec::new();
    search(schema, key, "", &mut homes);
    let parts = |path: &str| {
        path.split('.').map(|part| part.split('[').next().unwrap_or_default().to_owned()).collect::<Vec<_>>()
    };
    let distance = |home: &String| {
        let (home, from) = (parts(home), parts(from));
        home.len() + from.len() - 2 * home.iter().zip(&from).take_while(|(one, other)| one == other).count()
    };
    // Farther than this, a word such as `name` is another field that happens to be called the same.
    let is_near = |home: &String| distance(home) <= 6;
    homes.into_iter().filter(is_near).min_by_key(distance)
}
