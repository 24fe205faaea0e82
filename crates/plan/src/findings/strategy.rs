//! Mistakes in `strategy` that show without any application.

use rollcheck_core::history::text;

use crate::{Code, Finding, SetPlan, Severity};

pub const STEPS: &str = "/spec/strategy/rollingSync/steps";

pub fn mistakes(set: &SetPlan) -> Vec<Finding> {
    let mut findings = Vec::from_iter(no_rollout(set));
    let is_known =
        |order: &&str| ["", "AllAtOnce", "Reverse"].iter().any(|known| known.eq_ignore_ascii_case(order));
    if let Some(order) = set.strategy().deletion_order.as_deref().filter(|order| !is_known(order)) {
        let (place, message) = (
            set.manifest.place("/spec/strategy/deletionOrder"),
            format!("Argo CD would ignore `deletionOrder: {order}`"),
        );
        findings.push(place.finding(Code::IgnoredField, message, "write `Reverse` or `AllAtOnce`"));
    }
    for (index, spec) in set.specs.iter().enumerate() {
        findings.extend(max_update(set, index));
        for (number, expression) in spec.match_expressions.iter().enumerate() {
            if !matches!(expression.operator.as_str(), "In" | "NotIn") {
                let place =
                    set.manifest.place(&format!("{STEPS}/{index}/matchExpressions/{number}/operator"));
                let message = format!(
                    "step {} has the operator `{}`, so it selects only applications that lack the label",
                    index + 1,
                    expression.operator
                );
                findings.push(place.finding(
                    Code::InvalidOperator,
                    message,
                    "write `In` or `NotIn`; steps know no other",
                ));
            }
        }
    }
    findings
}

fn no_rollout(set: &SetPlan) -> Option<Finding> {
    let (strategy, name) = (set.strategy(), set.name());
    let has_steps = !strategy.rolling_sync.steps.is_empty();
    let place = set.manifest.place("/spec/strategy/type");
    match (strategy.r#type.as_deref(), has_steps) {
        (Some("RollingSync"), true) => None,
        (Some("RollingSync"), false) => Some(place.finding(
            Code::NoRollout,
            format!("{name} is a RollingSync with no steps"),
            "add `rollingSync.steps`",
        )),
        (kind, true) => {
            let message = format!(
                "{name} has steps, but its strategy's type is {}, so they count for nothing",
                kind.unwrap_or("not set")
            );
            let severity = if kind == Some("AllAtOnce") { Severity::Warning } else { Severity::Error };
            Some(place.finding(Code::NoRollout, message, "write `type: RollingSync`").at(severity))
        }
        (_, false) => {
            let message = format!("{name} has no RollingSync, so its applications change in no order");
            Some(
                place
                    .finding(Code::NoRollout, message, "if order matters, add `strategy`")
                    .at(Severity::Info),
            )
        }
    }
}

fn max_update(set: &SetPlan, step: usize) -> Option<Finding> {
    let (written, limit) = (set.max_update(step), set.misread_limit(step)?);
    let place = set.manifest.place(&format!("{STEPS}/{step}/maxUpdate"));
    let (what, fix) = match (written.as_str(), text(written).parse::<usize>()) {
        (Some(_), Ok(count)) => (
            format!("text that is no percentage, so Argo CD falls back to {limit}"),
            format!("write {count} without quotes"),
        ),
        (Some(_), _) => (
            format!("text that is no percentage, so Argo CD falls back to {limit}"),
            "write a count, or a share such as 25%".to_owned(),
        ),
        (None, _) => (
            "no count of applications".to_owned(),
            "write a whole number from 0, or a share such as 25%".to_owned(),
        ),
    };
    let message = format!("`maxUpdate: {written}` in step {} is {what}", step + 1);
    let is_as_meant = text(written) == limit.to_string();
    Some(place.finding(Code::InvalidMaxUpdate, message, fix).at(if is_as_meant {
        Severity::Warning
    } else {
        Severity::Error
    }))
}

pub fn automated(set: &SetPlan) -> Option<Finding> {
    (!set.steps.is_empty() && set.members().any(|member| member.view.automated)).then(|| {
        let message = format!(
            "RollingSync switches `automated` off in the applications of {}, and `selfHeal` with it",
            set.name()
        );
        let fix = "count on the rollout alone to sync; keep `automated.prune`, which it still reads";
        set.manifest.place("/spec/template/spec/syncPolicy/automated").finding(
            Code::AutomatedOff,
            message,
            fix,
        )
    })
}
