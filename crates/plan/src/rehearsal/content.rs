//! Takes a user's values out of an object, and leaves it as valid or as invalid as it was.

use indexmap::IndexSet;
use serde_json::{Value, json};

/// Valid both as a name and as base64, so it fits wherever a value stood.
const STAND_IN: &str = "xxxx";
/// A longer text keeps its length, since size alone can make the API server refuse an object.
const LONG_BYTES: usize = 1024;
/// Any larger number may be a PIN. This one is still too large for a port.
const LARGEST: u64 = 65_536;
/// The first number that is too large for a count or a user's id.
const OVERFLOW: u64 = 1 << 31;

/// The fields whose text is a name or one of Kubernetes' own words.
const NAMING: &str = "accessModes action add apiGroup apiGroups apiVersion cidr claimName conditionType containerName \
    divisor dnsPolicy drop effect except fieldPath fsGroupChangePolicy generateName hostIP hostname hostnames \
    imagePullPolicy ip key kind completionMode localhostProfile matchLabelKeys maxSurge maxUnavailable medium \
    mismatchLabelKeys mountPath devicePath mountPropagation name namespace namespaces nameservers searches driver \
    nodeAffinityPolicy nodeTaintsPolicy operator path podReplacementPolicy policyTypes port preemptionPolicy prefix \
    procMount protocol recursiveReadOnly resource resourceClaimName resourceClaimTemplateName resourceName \
    resourceNames resources restartPolicy scheme secretName server signerName sizeLimit status storageClassName \
    subPath subPathExpr subdomain supplementalGroupsPolicy terminationMessagePath terminationMessagePolicy \
    topologyKey type verbs volumeMode whenUnsatisfiable \
    cachingMode certificateChainPath credentialBundlePath diskURI finalizers initiatorName iqn keyPath keyType managedBy \
    pullPolicy registry request seLinuxChangePolicy stopSignal succeededIndexes targetContainerName volumeName \
    completionTime creationTimestamp lastProbeTime lastTransitionTime lastUpdateTime startTime";
/// Fields that hold only labels or quantities.
const KEPT_WHOLE: &str =
    "labels limits matchExpressions matchFields matchLabels nodeSelector overhead requests";
/// Fields that hold only the user's own values, whatever their keys are called.
const FREE: &str = "args binaryData command data options stringData value volumeAttributes";

fn is_among(key: &str, fields: &str) -> bool {
    fields.split_whitespace().any(|field| field == key)
}

/// For an object of one of Kubernetes' own kinds.
pub fn blank(object: &mut Value) {
    let Some(fields) = object.as_object_mut() else { return };
    for (key, value) in fields {
        match key.as_str() {
            "httpGet" if value["path"].is_string() => {
                value["path"] = json!("/");
                blank(value);
            }
            "annotations" => {
                // Kubernetes' own annotations would refuse a stand-in, and no sync depends on them.
                if let Some(annotations) = value.as_object_mut() {
                    annotations.retain(|key, value| !value.is_string() || !key.contains("kubernetes.io/"));
                }
                blank_all(value);
            }
            key if is_among(key, KEPT_WHOLE) => {}
            key if is_among(key, FREE) => blank_all(value),
            key => blank_field(value, is_among(key, NAMING)),
        }
    }
}

fn blank_field(value: &mut Value, is_name: bool) {
    match value {
        Value::Object(_) => blank(value),
        Value::Array(items) => items.iter_mut().for_each(|item| blank_field(item, is_name)),
        Value::Number(number) => match number.as_u64() {
            Some(OVERFLOW..) => *value = json!(OVERFLOW),
            Some(LARGEST..) => *value = json!(LARGEST),
            _ => {}
        },
        Value::String(_) if !is_name => blank_all(value),
        _ => {}
    }
}

/// Keeps the types, since a number where text belongs is a mistake that a sync fails on.
fn blank_all(value: &mut Value) {
    match value {
        Value::Object(fields) => fields.values_mut().for_each(blank_all),
        Value::Array(items) => items.iter_mut().for_each(blank_all),
        Value::String(text) if text.len() > LONG_BYTES => {
            *text = STAND_IN.repeat(length_in_json(text) / STAND_IN.len())
        }
        Value::String(text) if !text.is_empty() => STAND_IN.clone_into(text),
        Value::Number(_) => *value = json!(1),
        _ => {}
    }
}

/// A sync copies the object into an annotation as Go's JSON, and there the size is limited.
fn length_in_json(text: &str) -> usize {
    let escapes = text.matches(['<', '>', '&']).count() * "u003c".len();
    json!(text).to_string().len() - 2 + escapes
}

/// For the `spec` of a custom resource, which only the health check `lua` reads. What the check spells out itself stays,
/// and texts that were equal stay equal.
pub fn blank_for_check(value: &mut Value, lua: &str, is_read: bool, seen: &mut IndexSet<String>) {
    match value {
        Value::Object(fields) => {
            fields.iter_mut().for_each(|(key, field)| blank_for_check(field, lua, lua.contains(key), seen));
        }
        Value::Array(items) => items.iter_mut().for_each(|item| blank_for_check(item, lua, is_read, seen)),
        Value::String(text) if !text.is_empty() && !lua.split(['"', '\'']).any(|literal| literal == text) => {
            *text = format!("{STAND_IN}{}", seen.insert_full(text.clone()).0);
        }
        Value::Number(_) if !is_read => *value = json!(1),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn content_goes_and_shape_stays() {
        let object = |text: &str, number: u32, path: &str| {
            let container = json!({
                "name": "web", "image": text, "args": [text], "command": [text], "password": text,
                "env": [{"name": "A", "value": text}, {"name": "B", "value": number}],
                "ports": [{"containerPort": 80, "protocol": "UDP"}], "resources": {"limits": {"cpu": "1"}},
                "livenessProbe": {"httpGet": {"path": path, "httpHeaders": [{"name": "Token", "value": text}]}},
            });
            json!({"kind": "Pod", "data": {"name": text}, "spec": {"restartPolicy": "Never", "containers": [container]}})
        };
        let mut blanked = object("hunter2", 4711, "/?key=hunter2");
        blank(&mut blanked);
        assert_eq!(blanked, object(STAND_IN, 1, "/"));
    }

    #[test]
    fn what_kubernetes_validates_stays() {
        let pod = json!({
            "containers": [{"lifecycle": {"stopSignal": "SIGINT"}, "env": [{"valueFrom": {"fileKeyRef": {"volumeName": "env"}}}]}],
            "volumes": [{"image": {"pullPolicy": "Always"}}],
            "securityContext": {"seLinuxChangePolicy": "Recursive", "runAsUser": OVERFLOW},
        });
        let job = json!({"spec": {
            "managedBy": "kueue.x-k8s.io/multikueue", "successPolicy": {"rules": [{"succeededIndexes": "0-2"}]},
            "template": {"metadata": {"creationTimestamp": "2024-01-01T00:00:00Z"}, "spec": pod},
        }});
        let mut blanked = job.clone();
        blank(&mut blanked);
        assert_eq!(blanked, job);
    }

    #[test]
    fn an_annotation_that_is_no_text_stays_a_mistake() {
        let apparmor = "container.apparmor.security.beta.kubernetes.io/web";
        let mut metadata =
            json!({"annotations": {"scrape": true, "port": 9090, "key": "hunter2", apparmor: "unconfined"}});
        blank(&mut metadata);
        assert_eq!(metadata, json!({"annotations": {"scrape": true, "port": 1, "key": STAND_IN}}));
    }

    #[test]
    fn a_text_that_escapes_make_too_long_stays_too_long() {
        let mut map = json!({"data": {"dashboard": "\"a\"\n<b>c".repeat(20_000)}});
        blank(&mut map);
        assert_eq!(map["data"]["dashboard"].as_str().unwrap().len(), 21 * 20_000);
    }

    #[test]
    fn a_health_check_reads_what_it_did_before() {
        let lua =
            r#"if obj.spec.mode == "ready" and obj.spec.size > 2 and obj.spec.from == obj.spec.to then"#;
        let mut spec =
            json!({"mode": "ready", "size": 3, "from": "a1", "to": "a1", "key": "hunter2", "pin": 4711});
        blank_for_check(&mut spec, lua, false, &mut IndexSet::new());
        assert_eq!(
            spec,
            json!({"mode": "ready", "size": 3, "from": "xxxx0", "to": "xxxx0", "key": "xxxx1", "pin": 1})
        );
    }
}
