//! Hides a set's RollingSync from Argo CD by moving it into an annotation, so that the reference can drive the set.

use rollcheck_argocd::{AnyObject, TAKEN_OVER, read};
use rollcheck_cluster::backend::RUN_LABEL;
use serde_json::{Value, json};

/// Without a strategy, Argo CD would honour `automated`, so that goes too. Any other manifest stays as it is.
pub fn take_over(mut set: Value, id: &str) -> Value {
    let is_rolling = set["kind"] == "ApplicationSet" && set["spec"]["strategy"]["type"] == "RollingSync";
    if !is_rolling {
        return set;
    }
    let automated = set.pointer("/spec/template/spec/syncPolicy/automated");
    let note = json!({"strategy": set["spec"]["strategy"], "automated": automated});
    let mut template = json!({"metadata": {"labels": {RUN_LABEL: id}}});
    if automated.is_some() {
        template["spec"] = json!({"syncPolicy": {"automated": null}});
    }
    let annotations = json!({TAKEN_OVER: note.to_string()});
    let patch =
        json!({"metadata": {"annotations": annotations}, "spec": {"strategy": null, "template": template}});
    json_patch::merge(&mut set, &patch);
    set
}

/// Rewrites `patch`, which is meant for the set as the fixture wrote it, into a merge patch for the taken-over set.
pub fn translate(patch: &Value, live: &Value, id: &str) -> Value {
    let mut wanted = live.clone();
    let AnyObject { metadata, .. } = read(live);
    if let Some(note) = metadata.annotation(TAKEN_OVER).and_then(|note| note.parse::<Value>().ok()) {
        let template = json!({"spec": {"syncPolicy": {"automated": note["automated"]}}});
        let template = if note["automated"].is_null() { json!({}) } else { template };
        let spec = json!({"strategy": note["strategy"], "template": template});
        json_patch::merge(
            &mut wanted,
            &json!({"metadata": {"annotations": {TAKEN_OVER: null}}, "spec": spec}),
        );
    }
    json_patch::merge(&mut wanted, patch);
    difference(live, &take_over(wanted, id))
}

/// The merge patch that turns `from` into `to`.
fn difference(from: &Value, to: &Value) -> Value {
    let (Some(old), Some(new)) = (from.as_object(), to.as_object()) else { return to.clone() };
    let changed = old.keys().chain(new.keys()).filter(|key| from[key] != to[key]);
    changed.map(|key| (key.clone(), difference(&from[key], &to[key]))).collect()
}

#[cfg(test)]
mod tests {
    use rollcheck_argocd::ApplicationSet;
    use rollcheck_core::history::Set;

    use super::*;

    fn written() -> Value {
        let strategy = json!({"type": "RollingSync", "rollingSync": {"steps": [{"maxUpdate": 1}]}});
        let template =
            json!({"metadata": {"name": "n"}, "spec": {"syncPolicy": {"automated": {"prune": true}}}});
        json!({"kind": "ApplicationSet", "metadata": {"name": "s"}, "spec": {"strategy": strategy, "template": template}})
    }

    fn patched(patch: &Value) -> Value {
        let mut live = take_over(written(), "id");
        let translated = translate(patch, &live, "id");
        json_patch::merge(&mut live, &translated);
        live
    }

    #[test]
    fn argo_cd_sees_no_strategy_and_the_recorder_sees_the_same_one() {
        let taken = take_over(written(), "id");
        assert_eq!(
            (&taken["spec"]["strategy"], &taken["spec"]["template"]["spec"]["syncPolicy"]),
            (&Value::Null, &json!({}))
        );
        let recorded = |set: &Value| Set::from(&read::<ApplicationSet>(set));
        assert_eq!(recorded(&taken), recorded(&written()));
    }

    #[test]
    fn a_patch_has_the_effect_that_it_would_have_had() {
        let patch = json!({"spec": {"strategy": {"rollingSync": {"steps": [{}, {}]}}, "template": {"spec": {"project": "p"}}}});
        let mut direct = written();
        json_patch::merge(&mut direct, &patch);
        assert_eq!(patched(&patch), take_over(direct, "id"));
    }

    #[test]
    fn a_set_that_stops_rolling_is_given_back() {
        let live = patched(&json!({"spec": {"strategy": {"type": "AllAtOnce"}}}));
        assert_eq!(live["spec"]["template"]["spec"], written()["spec"]["template"]["spec"]);
        assert!(read::<ApplicationSet>(&live).takeover().is_none());
    }
}
