//! Mistakes in `strategy` that show without any application.

use rollcheck_argocd::{SetStrategy, text};

use crate::{Code, Finding, SetPlan, Severity};

pub const STEPS: &str = "/spec/strategy/rollingSync/steps";

pub fn mistakes(set: &SetPlan) -> Vec<Finding> {
    let mut findings = Vec::from_iter(no_rollout(set));
    let is_known = |order: &&str| {
        order.is_empty() || SetStrategy::DELETION_ORDERS.iter().any(|known| known.eq_ignore_ascii_case(order))
    };
    if let Some(order) = set.strategy().deletion_order.as_deref().filter(|order| !is_known(order)) {
        let place = set.manifest.place("/spec/strategy/deletionOrder");
        let message = format!("Argo CD would ignore `deletionOrder: {order}`");
        findings.push(place.finding(Code::IgnoredField, message, "write `Reverse` or `AllAtOnce`"));
    }
    for (index, spec) in set.specs.iter().enumerate() {
        findings.extend(max_update(set, index));
        for (number, expression) in spec.match_expressions.iter().enumerate() {
            if !SetStrategy::OPERATORS.contains(&expression.operator.as_str()) {
                let place =
                    set.manifest.place(&format!("{STEPS}/{index}/matchExpressions/{number}/operator"));
                let message = format!(
                    "step {} has the operator `{}`, so it selects only applications that lack the label",
                    index + 1,
                    expression.operator
                );
                let fix = "write `In` or `NotIn`; steps know no other";
                findings.push(place.finding(Code::InvalidOperator, message, fix));
            }
        }
    }
    findings
}

fn no_rollout(set: &SetPlan) -> Option<Finding> {
    let (strategy, name) = (set.strategy(), set.name());
    let has_steps = strategy.rolling_sync.as_ref().is_some_and(|rolling| !rolling.steps.is_empty());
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
    let what = match written.is_string() {
        true => format!("text that is no percentage, so Argo CD falls back to {limit}"),
        false => "no count of applications".to_owned(),
    };
    let fix = match written.as_str().map(str::parse::<usize>) {
        Some(Ok(count)) => &format!("write {count} without quotes"),
        Some(Err(_)) => "write a count, or a share such as 25%",
        None => "write a whole number from 0, or a share such as 25%",
    };
    let message = format!("`maxUpdate: {written}` in step {} is {what}", step + 1);
    let is_as_meant = text(written) == limit.to_string();
    let severity = if is_as_meant { Severity::Warning } else { Severity::Error };
    Some(place.finding(Code::InvalidMaxUpdate, message, fix).at(severity))
}

pub fn automated(set: &SetPlan) -> Option<Finding> {
    (!set.steps.is_empty() && set.members().any(|member| member.view.automated)).then(|| {
        let message = format!(
            "RollingSync switches `automated` off in the applications of {}, and `selfHeal` with it; it reads only `prune` there",
            set.name()
        );
        let fix = "count on the rollout alone to sync, and repair drift by hand";
        set.place("/syncPolicy/automated").finding(Code::AutomatedOff, message, fix)
    })
}

pub fn create_only(set: &SetPlan) -> Option<Finding> {
    let policy = &set.set.spec.sync_policy;
    (!set.steps.is_empty() && !policy.updates()).then(|| {
        let message = format!(
            "{} has `applicationsSync: {}`, so its rollout cannot sync an application that exists",
            set.name(),
            policy.applications_sync
        );
        let place = set.manifest.place("/spec/syncPolicy/applicationsSync");
        place.finding(Code::CreateOnly, message, "write `create-update` or `sync`")
    })
}
