//! Mismatches between the steps' selectors and the applications' labels.

use std::collections::BTreeSet;

use rollcheck_core::reference::step_selects;
use rollcheck_core::spelling::did_you_mean;

use super::strategy::STEPS;
use crate::{Code, Finding, Member, SetPlan, listed};

pub fn mistakes(set: &SetPlan) -> Vec<Finding> {
    let (mut findings, place) = (Vec::new(), |pointer: String| set.manifest.place(&pointer));
    if !set.unmatched.is_empty() {
        let (count, names) = (set.unmatched.len(), listed(&set.unmatched));
        let who = if count == 1 {
            "1 application matches".to_owned()
        } else {
            format!("{count} applications match")
        };
        let message = format!("{who} no step of {}, and will never sync by themselves: {names}", set.name());
        let fix = "give them labels that a step selects; if they are meant to wait, give them a step with `maxUpdate: 0`";
        findings.push(place(STEPS.to_owned()).finding(Code::Unmatched, message, fix));
    }
    findings.extend(near_misses(set));
    for (index, spec) in set.specs.iter().enumerate() {
        let (at, step) = (place(format!("{STEPS}/{index}")), format!("step {} of {}", index + 1, set.name()));
        let is_taken =
            |member: &&Member| step_selects(spec, &member.view) && set.step_of(member) != Some(index);
        let taken: Vec<&str> =
            set.members().filter(is_taken).map(|member| member.view.name.as_str()).collect();
        if !taken.is_empty() {
            let message = format!("{step} also selects what an earlier step has: {}", listed(taken));
            findings.push(at.finding(Code::SeveralSteps, message, "narrow one of the two, as with `NotIn`"));
        } else if set.steps[index].applications.is_empty() {
            let message = format!("{step} selects no application, so it holds nothing back");
            findings.push(at.finding(Code::EmptyStep, message, "check its labels, or remove it"));
        }
    }
    findings
}

/// Finds likely typos: a label key or value that only steps use, beside a similar one that only applications have.
fn near_misses(set: &SetPlan) -> Vec<Finding> {
    let labels: BTreeSet<(&String, &String)> = set.members().flat_map(|member| &member.view.labels).collect();
    let expressions = || {
        set.specs.iter().enumerate().flat_map(|(step, spec)| {
            spec.match_expressions
                .iter()
                .enumerate()
                .map(move |(index, expression)| (step, index, expression))
        })
    };
    let mut findings = Vec::new();
    for (step, index, expression) in expressions() {
        let (key, at) = (&expression.key, format!("{STEPS}/{step}/matchExpressions/{index}"));
        let mut report = |pointer: String, wanted: &str, had: &str, what: String| {
            let message = format!(
                "{what} is spelt two ways: step {} has `{wanted}`, and the applications have `{had}`",
                step + 1
            );
            let fix = format!("write `{had}` here, or `{wanted}` there");
            findings.push(set.manifest.place(&pointer).finding(Code::NearMiss, message, fix));
        };
        if labels.iter().all(|(label, _)| *label != key) {
            let is_meant = |(label, value): &&(&String, &String)| {
                is_like(key, label) || expression.values.contains(value)
            };
            if let Some((label, _)) =
                labels.iter().filter(is_meant).min_by_key(|(label, _)| !is_like(key, label))
            {
                report(format!("{at}/key"), key, label, "a label's key".to_owned());
            }
            continue;
        }
        let is_listed = |value: &String| {
            expressions().any(|(.., other)| other.key == *key && other.values.contains(value))
        };
        let strays = || labels.iter().filter(|(label, value)| *label == key && !is_listed(value));
        for (number, wanted) in
            expression.values.iter().enumerate().filter(|(_, value)| !labels.contains(&(key, value)))
        {
            if let Some((_, had)) = strays().find(|(_, had)| is_like(wanted, had)) {
                report(format!("{at}/values/{number}"), wanted, had, format!("the label `{key}`"));
            }
        }
    }
    findings
}

/// Whether one word is a typo or a short form of the other, as `prod` is of `production`.
fn is_like(one: &str, other: &str) -> bool {
    let (one, other) = (one.to_lowercase(), other.to_lowercase());
    let (short, long) = if one.len() <= other.len() { (&one, &other) } else { (&other, &one) };
    // Numbered rings differ by one character, and are meant to.
    let digits = |word: &str| word.matches(char::is_numeric).collect::<String>();
    let is_short_form = short.len() >= 3 && long.starts_with(short.as_str());
    digits(short) == digits(long)
        && (is_short_form || short == long || short.len() >= 3 && did_you_mean(long, [short]).is_some())
}
