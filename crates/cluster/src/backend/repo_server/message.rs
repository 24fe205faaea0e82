//! Encodes a `ManifestRequest`, given as JSON, as a protocol buffer. Argo CD keeps these field numbers across releases,
//! and a release ignores those that it does not know.

use prost::encoding::{bool, bytes, int32, int64, string};
use serde_json::{Value, json};

use self::Type::{Inline, IntOrString, Json, Map, Message, Scalar};

/// Each field's name in JSON, its number and its type. A list in JSON is a repeated field.
type Fields = &'static [(&'static str, u32, Type)];

enum Type {
    /// A string or a boolean.
    Scalar,
    Message(Fields),
    /// A nested message whose fields are flattened into its parent's in JSON.
    Inline(Fields),
    Map(&'static Type),
    /// Kubernetes' `RawExtension`.
    Json,
    IntOrString,
}

#[rustfmt::skip]
const REQUEST: Fields = &[
    ("repo", 1, REPOSITORY), ("revision", 2, Scalar), ("noCache", 3, Scalar),
    ("appName", 5, Scalar), ("namespace", 8, Scalar),
    ("applicationSource", 10, Message(SOURCE)), ("kustomizeOptions", 13, Message(&[("buildOptions", 1, Scalar)])),
    ("kubeVersion", 14, Scalar), ("apiVersions", 15, Scalar), ("enabledSourceTypes", 20, Map(&Scalar)),
    ("helmOptions", 21, Message(&[("valuesFileSchemes", 1, Scalar)])), ("hasMultipleSources", 22, Scalar),
    ("refSources", 23, Map(&Message(&[("repo", 1, REPOSITORY), ("targetRevision", 2, Scalar)]))),
    ("projectSourceRepos", 24, Scalar), ("projectName", 25, Scalar),
];
const REPOSITORY: Type = Message(&[("repo", 1, Scalar)]);
#[rustfmt::skip]
const SOURCE: Fields = &[
    ("repoURL", 1, Scalar), ("path", 2, Scalar), ("targetRevision", 4, Scalar), ("helm", 7, Message(HELM)),
    ("kustomize", 8, Message(KUSTOMIZE)), ("directory", 10, Message(DIRECTORY)), ("plugin", 11, Message(PLUGIN)),
    ("chart", 12, Scalar), ("ref", 13, Scalar), ("name", 14, Scalar),
    ("tagPrefix", 15, Scalar),
];
#[rustfmt::skip]
const HELM: Fields = &[
    ("valueFiles", 1, Scalar),
    ("parameters", 2, Message(&[("name", 1, Scalar), ("value", 2, Scalar), ("forceString", 3, Scalar)])),
    ("releaseName", 3, Scalar), ("values", 4, Scalar),
    ("fileParameters", 5, Message(&[("name", 1, Scalar), ("path", 2, Scalar)])), ("version", 6, Scalar),
    ("passCredentials", 7, Scalar), ("ignoreMissingValueFiles", 8, Scalar), ("skipCrds", 9, Scalar),
    ("valuesObject", 10, Json), ("namespace", 11, Scalar), ("kubeVersion", 12, Scalar), ("apiVersions", 13, Scalar),
    ("skipTests", 14, Scalar), ("skipSchemaValidation", 15, Scalar),
];
#[rustfmt::skip]
const KUSTOMIZE: Fields = &[
    ("namePrefix", 1, Scalar), ("nameSuffix", 2, Scalar), ("images", 3, Scalar), ("commonLabels", 4, Map(&Scalar)),
    ("version", 5, Scalar), ("commonAnnotations", 6, Map(&Scalar)), ("forceCommonLabels", 7, Scalar),
    ("forceCommonAnnotations", 8, Scalar), ("namespace", 9, Scalar), ("commonAnnotationsEnvsubst", 10, Scalar),
    ("replicas", 11, Message(&[("name", 1, Scalar), ("count", 2, IntOrString)])), ("patches", 12, Message(PATCH)),
    ("components", 13, Scalar), ("labelWithoutSelector", 14, Scalar), ("kubeVersion", 15, Scalar),
    ("apiVersions", 16, Scalar), ("ignoreMissingComponents", 17, Scalar), ("labelIncludeTemplates", 18, Scalar),
];
const PATCH: Fields = &[
    ("path", 1, Scalar),
    ("patch", 2, Scalar),
    ("target", 3, Message(SELECTOR)),
    ("options", 4, Map(&Scalar)),
];
const SELECTOR: Fields = &[
    ("", 1, Inline(&[("", 1, Inline(GROUP_VERSION_KIND)), ("name", 2, Scalar), ("namespace", 3, Scalar)])),
    ("annotationSelector", 2, Scalar),
    ("labelSelector", 3, Scalar),
];
const GROUP_VERSION_KIND: Fields = &[("group", 1, Scalar), ("version", 2, Scalar), ("kind", 3, Scalar)];
const DIRECTORY: Fields = &[
    ("recurse", 1, Scalar),
    (
        "jsonnet",
        2,
        Message(&[("extVars", 1, JSONNET_VARIABLE), ("tlas", 2, JSONNET_VARIABLE), ("libs", 3, Scalar)]),
    ),
    ("exclude", 3, Scalar),
    ("include", 4, Scalar),
    ("disableExtensionFilter", 5, Scalar),
];
const JSONNET_VARIABLE: Type = Message(&[("name", 1, Scalar), ("value", 2, Scalar), ("code", 3, Scalar)]);
const PLUGIN: Fields = &[
    ("name", 1, Scalar),
    ("env", 2, Message(&[("name", 1, Scalar), ("value", 2, Scalar)])),
    ("parameters", 3, Message(PLUGIN_PARAMETER)),
];
const PLUGIN_PARAMETER: Fields = &[
    ("name", 1, Scalar),
    ("", 3, Inline(&[("map", 1, Map(&Scalar))])),
    ("", 4, Inline(&[("array", 1, Scalar)])),
    ("string", 5, Scalar),
];

pub fn manifest_request(request: &Value) -> Vec<u8> {
    message(REQUEST, request)
}

fn message(fields: Fields, value: &Value) -> Vec<u8> {
    let mut encoded = Vec::new();
    for (name, tag, field_type) in fields {
        match (field_type, &value[name]) {
            (Inline(inner), _) => {
                let inner = message(inner, value);
                if !inner.is_empty() {
                    bytes::encode(*tag, &inner, &mut encoded);
                }
            }
            (_, Value::Null) => {}
            (_, Value::Array(items)) => {
                items.iter().for_each(|item| field(*tag, field_type, item, &mut encoded))
            }
            (_, single) => field(*tag, field_type, single, &mut encoded),
        }
    }
    encoded
}

fn field(tag: u32, field_type: &Type, value: &Value, encoded: &mut Vec<u8>) {
    let mut inner = Vec::new();
    match (field_type, value) {
        (Scalar, Value::Bool(flag)) => return bool::encode(tag, flag, encoded),
        (Scalar, other) => return string::encode(tag, &rollcheck_argocd::text(other), encoded),
        (Message(fields) | Inline(fields), _) => inner = message(fields, value),
        (Map(values), _) => {
            for (key, value) in value.as_object().into_iter().flatten() {
                inner.clear();
                string::encode(1, key, &mut inner);
                field(2, values, value, &mut inner);
                bytes::encode(tag, &inner, encoded);
            }
            return;
        }
        (Json, _) => field(1, &Scalar, &json!(value.to_string()), &mut inner),
        (IntOrString, Value::String(text)) => {
            int64::encode(1, &1, &mut inner);
            string::encode(3, text, &mut inner);
        }
        (IntOrString, _) => int32::encode(
            2,
            &value.as_i64().and_then(|number| number.try_into().ok()).unwrap_or(0),
            &mut inner,
        ),
    }
    bytes::encode(tag, &inner, encoded);
}
