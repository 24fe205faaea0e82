//! Checks the steps against the user's stated intent.

use std::collections::BTreeSet;

use crate::input::{Selector, Statement};
use crate::set::Role;
use crate::{Code, Finding, Member, SetPlan, Wish, listed};

pub fn unmet(statement: &Statement, sets: &[SetPlan]) -> Vec<Finding> {
    let finding = |(why, fix): (String, &str)| {
        statement.place.clone().finding(
            Code::Intent,
            format!("`{}` does not hold: {why}", statement.sentence),
            fix,
        )
    };
    let selectors = match &statement.wish {
        Wish::Before(first, second) => vec![first, second],
        Wish::Manual(who) => vec![who],
        Wish::AtMost { of, .. } => Vec::from_iter(of),
    };
    let is_absent = |selector: &&&Selector| sets.iter().all(|set| selector.select(set).is_empty());
    if let Some(absent) = selectors.iter().find(is_absent) {
        return vec![finding((
            format!("`{}` selects no application", absent.0),
            "name a label's value, KEY=VALUE, or an application",
        ))];
    }
    let is_concerned = |set: &&SetPlan| {
        selectors.iter().all(|selector| !selector.select(set).is_empty())
            // One application alone has no order, and is never too many.
            && (set.role != Role::Lone || matches!(statement.wish, Wish::Manual(_)))
    };
    let concerned = Vec::from_iter(sets.iter().filter(is_concerned));
    if concerned.is_empty() && matches!(statement.wish, Wish::AtMost { .. }) {
        return vec![finding((
            "no set has them, so nothing holds any back".to_owned(),
            "generate them from one set",
        ))];
    }
    if concerned.is_empty() {
        return vec![finding((
            "no one set has them, and nothing orders two sets".to_owned(),
            "generate them from one set",
        ))];
    }
    // With `with_near`, a word also takes its near matches, unless another word of the sentence has those.
    let take = |selector: &Selector, set, with_near: bool| -> Vec<&Member> {
        let others = Vec::from_iter(selectors.iter().flat_map(|selector| selector.select(set)));
        let near = selector
            .near(set)
            .into_iter()
            .filter(|member| with_near && !others.iter().any(|other| std::ptr::eq(*other, *member)));
        selector.select(set).into_iter().chain(near).collect()
    };
    let breach = |set, with_near: bool| match &statement.wish {
        Wish::Before(first, second) => {
            out_of_order(set, &take(first, set, with_near), &take(second, set, with_near))
        }
        Wish::Manual(who) => unattended(set, &take(who, set, with_near)),
        Wish::AtMost { count, of, unit } => crowded(
            set,
            &of.as_ref().map_or_else(|| SetPlan::members(set).collect(), |of| take(of, set, with_near)),
            *count,
            unit,
        ),
    };
    let selections = |set: &SetPlan| {
        let each = selectors.iter().map(|selector| {
            format!(
                "; `{}` takes {}",
                selector.0,
                listed(selector.select(set).iter().map(|member| &member.view.name))
            )
        });
        String::from_iter(each)
    };
    let judge = |set| match (breach(set, false), breach(set, true)) {
        (Some((why, fix)), _) => finding((why + &selections(set), fix)),
        (None, Some((why, _))) => finding((
            format!("with its near matches, {why}{}", selections(set)),
            "change the steps, or say exactly which you mean with KEY=VALUE",
        )),
        (None, None) => statement.place.clone().finding(
            Code::IntentHolds,
            format!("`{}` holds in {}{}", statement.sentence, set.name(), selections(set)),
            "nothing, if those are the ones that you mean",
        ),
    };
    concerned.into_iter().map(judge).collect()
}

/// Why a wish does not hold, and the fix. `None` if it holds.
type Breach = Option<(String, &'static str)>;

fn position(set: &SetPlan, member: &Member) -> String {
    let step = set.step_of(member).map_or_else(|| "no step".to_owned(), |step| format!("step {}", step + 1));
    format!("{} is in {step}", member.view.name)
}

fn out_of_order(set: &SetPlan, first: &[&Member], second: &[&Member]) -> Breach {
    if set.steps.is_empty() {
        return Some((
            format!("{} has no RollingSync", set.name()),
            "add a RollingSync with a step for each",
        ));
    }
    // An application in no step breaks the order on either side: nothing waits for it, and nothing holds it back.
    let last = first.iter().max_by_key(|member| set.step_of(member).unwrap_or(usize::MAX))?;
    let earliest = second.iter().min_by_key(|member| set.step_of(member))?;
    let holds = set.step_of(last).is_some_and(|step| Some(step) < set.step_of(earliest));
    (!holds).then(|| {
        (
            format!("{}, and {}", position(set, last), position(set, earliest)),
            "change the steps or the labels",
        )
    })
}

fn syncs_by_itself(set: &SetPlan, member: &Member) -> bool {
    if set.specs.is_empty() {
        member.view.automated
    } else {
        set.step_of(member).is_some_and(|step| !set.is_manual(step))
    }
}

fn unattended(set: &SetPlan, members: &[&Member]) -> Breach {
    let loose: Vec<_> = members
        .iter()
        .filter(|member| syncs_by_itself(set, member))
        .map(|member| position(set, member))
        .collect();
    let fix = if set.specs.is_empty() {
        "take `automated` out"
    } else {
        "give that step `maxUpdate: 0`, with no quotes"
    };
    (!loose.is_empty()).then(|| (format!("{}, and syncs with nobody asking", listed(loose)), fix))
}

/// Counts distinct values where the unit is a label's key or `clusters`, and else applications.
fn crowded(set: &SetPlan, members: &[&Member], most: usize, unit: &str) -> Breach {
    let singular = unit.strip_suffix('s').unwrap_or(unit);
    let identity = |member: &Member| {
        let cluster = member.view.clusters.first().filter(|_| singular == "cluster");
        member.view.labels.get(singular).or(cluster).unwrap_or(&member.view.name).clone()
    };
    let at_once = |step: Option<usize>| {
        let syncing =
            members.iter().filter(|member| set.step_of(member) == step && syncs_by_itself(set, member));
        let count = syncing.map(|member| identity(member)).collect::<BTreeSet<_>>().len();
        step.map_or(count, |step| count.min(set.steps[step].limit))
    };
    let step = (0..set.steps.len()).map(Some).chain([None]).find(|step| at_once(*step) > most)?;
    let which =
        step.map_or_else(|| set.name().to_owned(), |step| format!("step {} of {}", step + 1, set.name()));
    Some((format!("{which} updates {} {unit} at once", at_once(step)), "lower that step's `maxUpdate`"))
}
