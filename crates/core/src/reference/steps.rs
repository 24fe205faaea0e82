//! Sorts a set's applications into its steps, and resolves each step's `maxUpdate`.

use std::collections::BTreeMap;

use crate::history::{Application, Expression, StepSpec};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Plan {
    pub steps: Vec<Step>,
    /// The applications that no step selects. Only a person may sync them.
    pub unmatched: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Step {
    pub applications: Vec<String>,
    /// How many may be in flight at once; 0 is a manual gate.
    pub limit: usize,
}

impl Plan {
    pub fn new<'a>(specs: &[StepSpec], applications: impl IntoIterator<Item = &'a Application>) -> Self {
        let mut plan = Self { steps: vec![Step::default(); specs.len()], unmatched: Vec::new() };
        for application in applications {
            match specs.iter().position(|spec| step_selects(spec, application)) {
                Some(first) => plan.steps[first].applications.push(application.name.clone()),
                None => plan.unmatched.push(application.name.clone()),
            }
        }
        for (step, spec) in plan.steps.iter_mut().zip(specs) {
            step.limit = limit(spec.max_update.as_deref(), step.applications.len());
        }
        plan
    }
}

pub fn step_selects(spec: &StepSpec, application: &Application) -> bool {
    spec.match_expressions.iter().all(|expression| holds(expression, &application.labels))
}

fn holds(expression: &Expression, labels: &BTreeMap<String, String>) -> bool {
    let listed = expression.lists(labels);
    match expression.operator.as_str() {
        "In" => listed,
        "NotIn" => !listed,
        // Argo CD only logs an unknown operator, and gets to that only if the application has the label.
        _ => !labels.contains_key(&expression.key),
    }
}

/// Argo CD's docs give an unreadable `maxUpdate` no meaning, so it sets no limit.
pub fn limit(max_update: Option<&str>, size: usize) -> usize {
    let Some(text) = max_update else { return size };
    match text.strip_suffix('%').map(str::parse::<usize>) {
        Some(Ok(0)) => 0,
        Some(Ok(percent)) => (size.saturating_mul(percent) / 100).max(1),
        Some(Err(_)) => size,
        None => text.parse().unwrap_or(size),
    }
}
