//! Templates that do not give the applications that they were meant to.

use indexmap::IndexMap;
use rollcheck_argocd::repository::without_query;
use rollcheck_argocd::text;
use serde_json::Value;

use crate::names::{is_label, is_name};
use crate::render::{steering_fields, tags};
use crate::{Code, Finding, Member, Plan, SetPlan, Severity, listed};

pub const GIVE_CLUSTERS: &str =
    "give your cluster Secrets, or a list of names and labels, with --clusters FILE";
const TEMPLATE: &str = "/spec/template";
const ENABLE_GO: &str = "add `goTemplate: true` under `spec`";
const GO_WORDS: [&str; 12] =
    ["if", "else", "end", "range", "with", "index", "printf", "default", "dig", "nil", "true", "false"];

/// The pointer and text of each field that must have no `{{` left once rendered. Helm values may keep theirs.
fn steering(application: &Value) -> Vec<(String, String)> {
    let written = |field: String| Some((field.clone(), text(application.pointer(&field)?)));
    steering_fields(application).into_iter().filter_map(written).collect()
}

fn is_go(tag: &str) -> bool {
    tag.starts_with(['.', '$', '-', '(', '"', '`', '\\'])
        || tag.contains([' ', '|'])
        || GO_WORDS.contains(&tag)
}

pub fn syntax(set: &SetPlan) -> Vec<Finding> {
    let (spec, name) = (&set.set.spec, set.name());
    let is_enabled = spec.go_template;
    // With Go templates, a bare word is a function's name, and only rendering shows whether there is one.
    let is_wrong = |tag: &str| {
        is_go(tag) != is_enabled
            && (set.rendered.is_none()
                || !is_enabled && set.members().all(|member| unresolved(member).is_some()))
    };
    let fields = steering(set.manifest.json.pointer(TEMPLATE).unwrap_or(&Value::Null));
    let mut all = fields.iter().flat_map(|(field, written)| tags(written).map(move |tag| (field, tag)));
    let wrong = all.find(|(_, tag)| is_wrong(tag)).map(|(field, tag)| {
        let written = format!("`{{{{{tag}}}}}`");
        let (message, fix) = if is_enabled {
            (
                format!("{name} has `goTemplate: true`, and {written} is the other syntax"),
                format!("write `{{{{.{tag}}}}}`"),
            )
        } else {
            let message = format!(
                "{written} is Go template syntax, which {name} does not enable, so it stays as it is written"
            );
            (message, ENABLE_GO.to_owned())
        };
        set.manifest.place(&format!("{TEMPLATE}{field}")).finding(Code::TemplateSyntax, message, fix)
    });
    let is_go_patch =
        spec.template_patch.as_deref().is_some_and(|patch| tags(patch).any(is_go)) && !is_enabled;
    let patch = is_go_patch.then(|| {
        let message = "`templatePatch` has Go template syntax, which this set does not enable";
        set.manifest.place("/spec/templatePatch").finding(Code::TemplateSyntax, message, ENABLE_GO)
    });
    wrong.into_iter().chain(patch).collect()
}

fn unresolved(member: &Member) -> Option<(String, String)> {
    steering(&member.json)
        .into_iter()
        .find(|(_, written)| ["{{", "<no value>", "map["].iter().any(|sign| written.contains(sign)))
}

pub fn is_resolved(set: &SetPlan) -> bool {
    set.members().all(|member| {
        !member.view.name.contains("{{") && !member.view.labels.values().any(|value| value.contains("{{"))
    })
}

/// What the API server would refuse in its name or labels.
pub fn invalid(member: &Member) -> Option<(&'static str, String)> {
    let name = &member.view.name;
    if !is_name(name) {
        return Some(("/metadata/name", format!("`{name}` cannot name an application")));
    }
    let (key, _) = member.view.labels.iter().find(|(key, value)| !is_label(key, value))?;
    Some((
        "/metadata/labels",
        format!("the label `{key}` of {name} has a key or a value that no label may have"),
    ))
}

/// Why a set has no applications, or fewer than it may have.
fn emptiness(set: &SetPlan, plan: &Plan) -> Option<Finding> {
    let (name, place, is_empty) =
        (set.name(), set.manifest.place("/spec/generators"), set.members().next().is_none());
    if !set.asks_for_clusters() {
        let fix = "check its generators' selectors and paths against --checkout";
        return is_empty
            .then(|| place.finding(Code::NoApplications, format!("{name} generates no applications"), fix));
    }
    if plan.input.has_fleet {
        let fix = "nothing, if it is switched off; else check its selectors against the clusters";
        let note = place.finding(
            Code::NoApplications,
            format!("{name} selects no cluster, or nothing for one"),
            fix,
        );
        return is_empty.then(|| note.at(Severity::Info));
    }
    let has_any = plan.sets.iter().any(|other| other.asks_for_clusters() && other.members().next().is_some());
    let what = match is_empty {
        true => "generates no applications without clusters",
        false => "was planned with no cluster but Argo CD's own",
    };
    let severity = if has_any { Severity::Warning } else { Severity::Error };
    Some(place.finding(Code::NeedsClusters, format!("{name} {what}"), GIVE_CLUSTERS).at(severity))
}

pub fn results(set: &SetPlan, plan: &Plan) -> Vec<Finding> {
    let mut findings = Vec::from_iter(emptiness(set, plan));
    if !syntax(set).is_empty() {
        return findings;
    }
    let place = |field: &str| set.manifest.place(&format!("{TEMPLATE}{field}"));
    if let Some((member, (field, written))) =
        set.members().find_map(|member| Some((member, unresolved(member)?)))
    {
        let message =
            format!("a parameter has no value, so {} gets `{}`", member.view.name, without_query(&written));
        let fix = "check its spelling against what the generators give; \
                   for an outside generator, give its `values` in --parameters";
        findings.push(place(&field).finding(Code::UnresolvedParameter, message, fix));
    } else if let Some((field, message)) = set.members().find_map(invalid) {
        let fix = "a name takes lower-case letters, digits, `-` and `.`, \
                   and a label at most 63 of these, capitals and `_`";
        findings.push(place(field).finding(Code::InvalidName, message, fix));
    }
    findings
}

pub fn duplicates(sets: &[SetPlan]) -> Vec<Finding> {
    let mut owners = IndexMap::<_, Vec<&SetPlan>>::new();
    for set in sets {
        for member in set.rendered.iter().flatten() {
            owners.entry((&set.set.metadata.namespace, &member.view.name)).or_default().push(set);
        }
    }
    let shared = owners.into_iter().filter(|(_, sets)| sets.len() > 1).filter_map(|((_, name), sets)| {
        let (names, last) =
            (indexmap::IndexSet::<&str>::from_iter(sets.iter().map(|set| set.name())), sets.last()?);
        let times = if sets.len() == 2 { "twice".to_owned() } else { format!("{} times", sets.len()) };
        let message = format!("`{name}` is generated {times}, by {}, and only one can exist", listed(names));
        let fix = "put what tells them apart, such as the cluster's name, into the name";
        let finding =
            last.manifest.place("/spec/template/metadata/name").finding(Code::DuplicateName, message, fix);
        // Two sets may be meant for two Argo CDs, as overlays are.
        let is_in_one = sets.array_windows().any(|[one, other]| std::ptr::eq(*one, *other));
        Some(if is_in_one { finding } else { finding.at(Severity::Warning) })
    });
    shared.collect()
}
