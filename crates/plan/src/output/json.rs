//! A plan as `--json` prints it.

use rollcheck_argocd::window::{Window, outlook};
use serde_json::{Value, json};

use crate::set::Role;
use crate::{Plan, SetPlan};

impl Plan {
    pub fn to_json(&self) -> Value {
        let when = |windows: &[Window]| {
            let outlook = outlook(&Vec::from_iter(windows), self.at);
            json!({
                "open": outlook.map(|outlook| outlook.is_open),
                "next_open": outlook.and_then(|outlook| outlook.opens),
                "next_shut": outlook.and_then(|outlook| outlook.shuts),
            })
        };
        let with = |mut object: Value, key: &str, value: Value| {
            object[key] = value;
            object
        };
        let set = |set: &SetPlan| {
            let steps = set.steps.iter().enumerate();
            let steps = steps.map(|(index, step)| {
                let manual = set.is_manual(index);
                json!({"applications": step.applications, "max_update": step.limit, "manual": manual})
            });
            let windows = set.by_windows().into_iter().map(|(names, windows)| {
                with(with(when(windows), "applications", json!(names)), "windows", json!(windows))
            });
            json!({
                "name": set.name(), "kind": set.manifest.kind(),
                "steps": Vec::from_iter(steps),
                "unmatched": set.unmatched,
                "applications": Vec::from_iter(set.members().map(|member| &member.view.name)),
                "windows": Vec::from_iter(windows),
            })
        };
        let projects = self.projects().into_iter().map(|project| {
            let windows = project.spec.sync_windows.into_iter();
            let windows =
                windows.map(|window| with(when(std::slice::from_ref(&window)), "window", json!(window)));
            json!({"name": project.metadata.name, "windows": Vec::from_iter(windows)})
        });
        let (lone, sets): (Vec<_>, Vec<_>) = self.sets.iter().partition(|set| set.role == Role::Lone);
        let mut plan = json!({
            "format": 1,
            "verdict": self.verdict().0,
            "not_checked": self.unchecked,
            "fetch_would_add": self.fetchable(),
            "not_rendered": self.unrendered(),
            "rendered_by": self.renderer,
            "sets": Vec::from_iter(sets.into_iter().map(set)),
            "applications": Vec::from_iter(lone.into_iter().map(SetPlan::name)),
            "projects": Vec::from_iter(projects),
            "findings": self.findings,
        });
        if let Some(changes) = &self.changes {
            plan["changes"] = json!(changes);
        }
        plan
    }
}
