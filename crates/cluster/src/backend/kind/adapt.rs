//! Fits Argo CD's install manifest to a test cluster.

use rollcheck_argocd::{BEYOND_ANY_RUN, REFRESH_GRACE};
use serde_json::{Value, json};

use crate::backend::error::Problem;
use crate::backend::manifest::Manifest;
use crate::backend::{Error, Request};

/// They have no part in a rollout.
const LEFT_OUT: [&str; 2] = ["argocd-dex-server", "argocd-notifications-controller"];

#[derive(Debug)]
pub struct Installation {
    /// Everything but the workloads: CRDs, accounts and settings.
    pub setup: Vec<Value>,
    pub workloads: Vec<Value>,
    /// Argo CD's image, as opposed to Redis's.
    pub image: String,
}

pub fn installation(manifest: Manifest, request: &Request) -> Result<Installation, Error> {
    let is_workload =
        |object: &Value| object.pointer("/spec/template/spec/containers").is_some_and(Value::is_array);
    let (mut workloads, mut setup): (Vec<_>, Vec<_>) = manifest.objects.into_iter().partition(is_workload);
    workloads.retain(|workload| !LEFT_OUT.iter().any(|name| workload["metadata"]["name"] == *name));
    let controller =
        workloads.iter().find(|workload| workload["metadata"]["name"] == "argocd-application-controller");
    let upstream = controller
        .and_then(|workload| workload["spec"]["template"]["spec"]["containers"][0]["image"].as_str());
    let upstream = upstream
        .ok_or(Error::Manifest { location: manifest.location, problem: Problem::NoController })?
        .to_owned();
    let image = request.argocd_image.clone().unwrap_or_else(|| upstream.clone());

    for workload in &mut workloads {
        for list in ["initContainers", "containers"] {
            let containers =
                workload.pointer_mut(&format!("/spec/template/spec/{list}")).and_then(Value::as_array_mut);
            for container in containers.into_iter().flatten().filter(|container| container.is_object()) {
                if container["image"] == *upstream {
                    container["image"] = json!(image);
                } else if let Some(redis) =
                    request.redis_image.as_ref().filter(|_| container["name"] == "redis")
                {
                    container["image"] = json!(redis);
                }
                container["imagePullPolicy"] = json!("IfNotPresent");
                // No key of `argocd-cmd-params-cm` sets this.
                if container["name"] == "argocd-applicationset-controller" {
                    let others = container["env"]
                        .as_array()
                        .into_iter()
                        .flatten()
                        .filter(|variable| variable["name"] != REFRESH_GRACE);
                    container["env"] =
                        others.cloned().chain([json!({"name": REFRESH_GRACE, "value": "0"})]).collect();
                }
                // Upstream's probes would leave a ready server unused for up to 30 s.
                if let Some(probe) = container.get_mut("readinessProbe").filter(|probe| probe.is_object()) {
                    (probe["initialDelaySeconds"], probe["periodSeconds"]) = (json!(0), json!(2));
                    (probe["timeoutSeconds"], probe["failureThreshold"]) = (json!(5), json!(15));
                }
            }
        }
    }
    for map in setup.iter_mut().filter(|object| object["kind"] == "ConfigMap") {
        for (key, value) in settings(map["metadata"]["name"].as_str().unwrap_or_default()) {
            if !map["data"].is_object() {
                map["data"] = json!({});
            }
            map["data"][key] = json!(value);
        }
    }
    Ok(Installation { setup, workloads, image })
}

fn settings(config_map: &str) -> &'static [(&'static str, &'static str)] {
    match config_map {
        "argocd-cm" => &[("timeout.reconciliation", BEYOND_ANY_RUN), ("timeout.reconciliation.jitter", "0s")],
        "argocd-cmd-params-cm" => &[
            ("applicationsetcontroller.enable.progressive.syncs", "true"),
            ("applicationsetcontroller.requeue.after", BEYOND_ANY_RUN),
            // Argo CD ignores a longer one.
            ("controller.app.state.cache.expiration", "10h"),
        ],
        _ => &[],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn manifest(workloads: &[(&str, &str, &str)]) -> Manifest {
        let workload = |(name, container, image): &(&str, &str, &str)| {
            let pod =
                json!({"containers": [{"name": container, "image": image, "imagePullPolicy": "Always"}]});
            json!({"kind": "Deployment", "metadata": {"name": name}, "spec": {"template": {"spec": pod}}})
        };
        let params = json!({"kind": "ConfigMap", "metadata": {"name": "argocd-cmd-params-cm"}});
        Manifest {
            location: "install.yaml".into(),
            objects: workloads.iter().map(workload).chain([params]).collect(),
        }
    }

    fn images(request: &Request) -> Vec<Value> {
        let all = [
            ("argocd-application-controller", "main", "argo:1"),
            ("argocd-redis", "redis", "redis:1"),
            ("argocd-dex-server", "dex", "dex:1"),
        ];
        let fitted = installation(manifest(&all), request).unwrap();
        assert_eq!(fitted.setup[0]["data"]["applicationsetcontroller.enable.progressive.syncs"], "true");
        fitted
            .workloads
            .iter()
            .map(|workload| workload["spec"]["template"]["spec"]["containers"][0]["image"].clone())
            .collect()
    }

    #[test]
    fn images_are_the_manifest_s_unless_overridden() {
        assert_eq!(images(&Request::default()), ["argo:1", "redis:1"]);
        let with_images = Request {
            argocd_image: Some("a:2".into()),
            redis_image: Some("r:2".into()),
            ..Request::default()
        };
        assert_eq!(images(&with_images), ["a:2", "r:2"]);
    }

    #[test]
    fn a_manifest_of_kinds_alone_is_refused_by_name() {
        let error = installation(manifest(&[]), &Request::default()).unwrap_err();
        assert!(error.is_bad_input() && error.to_string().contains("install.yaml"), "{error}");
    }
}
