//! What will stick, by what the applications deploy.

use std::collections::HashMap;

use indexmap::IndexMap;
use rollcheck_core::history::SyncPhase;
use serde_json::Value;

use crate::contents::{defined_by, kind_of, marks, title};
use crate::{Code, Contents, Finding, Member, Plan, SetPlan, Settings, Severity, listed};
use rollcheck_scenario::yaml::did_you_mean;

/// Each sync option with the values that do something. Any other value is its default.
const OPTIONS: [&str; 21] = [
    "Prune=false",
    "Prune=confirm",
    "Delete=false",
    "Delete=confirm",
    "Validate=false",
    "SkipDryRunOnMissingResource=true",
    "CreateNamespace=true",
    "PruneLast=true",
    "ApplyOutOfSyncOnly=true",
    "Replace=true",
    "Force=true",
    "ServerSideApply=true",
    "ServerSideApply=false",
    "FailOnSharedResource=true",
    "RespectIgnoreDifferences=true",
    "PrunePropagationPolicy=foreground",
    "PrunePropagationPolicy=background",
    "PrunePropagationPolicy=orphan",
    "ClientSideApplyMigration=false",
    "DisableClientSideApplyMigration=true",
    "Replace=false",
];

pub fn mistakes(set: &SetPlan, plan: &Plan, settings: &Settings) -> Vec<Finding> {
    [sources(set), crd_order(set, plan), options(set), health_checks(set, settings), refusals(set)].concat()
}

/// Groups the applications of which `say` says the same.
fn grouped<'a, T: std::hash::Hash + Eq>(
    set: &'a SetPlan,
    say: impl Fn(&'a Member) -> Vec<T>,
) -> impl Iterator<Item = (T, String)> {
    let mut groups = IndexMap::<T, indexmap::IndexSet<&str>>::new();
    for member in set.members() {
        for said in say(member) {
            groups.entry(said).or_default().insert(&member.view.name);
        }
    }
    groups.into_iter().map(|(said, names)| (said, listed(names)))
}

fn sources(set: &SetPlan) -> Vec<Finding> {
    let say = |member: &Member| match &member.contents {
        Contents::Rendered(_) => Vec::new(),
        Contents::Broken(cause) => vec![(true, cause.clone())],
        Contents::Unknown(cause) => vec![(false, cause.clone())],
    };
    let finding = |((is_broken, cause), names): ((bool, String), String)| match is_broken {
        true => set.place("/source").finding(
            Code::SourceError,
            format!("{names} cannot be rendered: {cause}"),
            "mend the path, the file or the chart that this names",
        ),
        false => {
            let message = format!("what {names} would deploy is not checked, since {cause}");
            set.place("/source").finding(
                Code::NotRendered,
                message,
                "give a copy with --checkout URL=DIR, or vendor what it needs",
            )
        }
    };
    grouped(set, say).map(finding).collect()
}

fn refusals(set: &SetPlan) -> Vec<Finding> {
    let say = |member: &Member| {
        Vec::from_iter(
            member
                .refusals
                .iter()
                .map(|(what, list, place)| (member.view.project.clone(), what.clone(), *list, place.clone())),
        )
    };
    let finding =
        |((project, what, list, place), names): ((String, String, &str, crate::finding::Place), String)| {
            place.finding(
                Code::ProjectRefuses,
                format!("the project {project} does not admit {what}, which {names} would use"),
                format!("change the project's `{list}`, or the application"),
            )
        };
    grouped(set, say).map(finding).collect()
}

/// Whether a kind is needed before its CRD comes, so that the first rollout cannot end.
pub fn has_a_late_crd(set: &SetPlan, plan: &Plan) -> bool {
    crd_order(set, plan).iter().any(|own| own.severity == Severity::Error)
}

fn crd_order(set: &SetPlan, plan: &Plan) -> Vec<Finding> {
    // When something is applied: its step, and then its phase and wave within its application.
    let when = |step: usize, object: &Value| {
        (step, marks(object).phases().first().copied().unwrap_or(SyncPhase::Sync), marks(object).wave)
    };
    let steps = HashMap::<&String, usize>::from_iter(
        (1..)
            .zip(&set.steps)
            .flat_map(|(number, step)| step.applications.iter().map(move |name| (name, number))),
    );
    let step_of = |member: &Member| steps.get(&member.view.name).copied().unwrap_or(0);
    let mut installers = HashMap::<_, Vec<_>>::new();
    for (member, crd) in
        set.members().flat_map(|member| member.contents.objects().iter().map(move |object| (member, object)))
    {
        defined_by(crd).into_iter().for_each(|kind| {
            installers
                .entry((member.view.clusters.first(), kind))
                .or_default()
                .push((when(step_of(member), crd), member))
        });
    }
    let is_installed_elsewhere = |member: &Member, kind: (&str, &str)| {
        let mut others =
            plan.sets.iter().filter(|other| !std::ptr::eq(*other, set)).flat_map(SetPlan::members);
        others.any(|own| {
            own.view.clusters.first() == member.view.clusters.first()
                && own.contents.objects().iter().any(|crd| defined_by(crd) == Some(kind))
        })
    };
    let unit = if set.is_parent() { "wave" } else { "step" };
    let say = |member: &Member| {
        let early = member
            .contents
            .objects()
            .iter()
            .filter(|object| !marks(object).phases().is_empty())
            .filter_map(|object| {
                let (kind, used) = (kind_of(object), when(step_of(member), object));
                let all = installers.get(&(member.view.clusters.first(), kind))?;
                let (installed, installer) =
                    all.iter().min_by_key(|(at, own)| (at.0, !std::ptr::eq(*own, member), *at))?;
                let (name, by) = (kind.1, &installer.view.name);
                let said = match installed.0.cmp(&used.0) {
                    _ if std::ptr::eq(*installer, member) && *installed > used => (
                        Severity::Error,
                        format!(
                            "{name} is used in an earlier phase or wave than its CRD, which has wave {}",
                            installed.2
                        ),
                    ),
                    _ if std::ptr::eq(*installer, member) || used.0 == 0 || installed.0 == 0 => return None,
                    std::cmp::Ordering::Greater => (
                        Severity::Error,
                        format!(
                            "{name} is used in {unit} {}, and its CRD comes with {by} in {unit} {}",
                            used.0, installed.0
                        ),
                    ),
                    std::cmp::Ordering::Equal => (
                        Severity::Warning,
                        format!(
                            "{name} is used in {unit} {}, and its CRD comes with {by} in the same {unit}",
                            used.0
                        ),
                    ),
                    std::cmp::Ordering::Less => return None,
                };
                (!is_installed_elsewhere(member, kind)).then_some(said)
            });
        Vec::from_iter(early)
    };
    let finding = |((severity, words), names): ((Severity, String), String)| {
        let place =
            if set.is_parent() { set.place("/source") } else { set.manifest.place(super::strategy::STEPS) };
        place
            .finding(
                Code::CrdOrder,
                format!("{words}, so {names} cannot sync on a cluster that lacks it"),
                format!("install the CRD in an earlier {unit}"),
            )
            .at(severity)
    };
    grouped(set, say).map(finding).collect()
}

fn options(set: &SetPlan) -> Vec<Finding> {
    let say = |member: &Member| {
        let on_objects = member.contents.objects().iter().flat_map(|object| {
            let written = object["metadata"]["annotations"]["argocd.argoproj.io/sync-options"]
                .as_str()
                .unwrap_or_default();
            written.split(',').map(move |option| (option.trim().to_owned(), format!(" on {}", title(object))))
        });
        let all =
            member.view.sync_options.iter().map(|option| (option.clone(), String::new())).chain(on_objects);
        // People often spell out that an option is off, and that misleads nobody.
        let is_spelt_out = |option: &str| {
            option == "Validate=true"
                || option.strip_suffix("=false").is_some_and(|key| OPTIONS.contains(&&*format!("{key}=true")))
        };
        Vec::from_iter(all.filter(|(option, _)| {
            !option.is_empty() && !OPTIONS.contains(&option.as_str()) && !is_spelt_out(option)
        }))
    };
    let finding = |((option, on), names): ((String, String), String)| {
        let fix = match option.as_str() {
            "Prune=true" => {
                Some("remove it; a rollout prunes if `syncPolicy.automated.prune` is true".to_owned())
            }
            other => did_you_mean(other, OPTIONS),
        };
        set.place("/syncPolicy/syncOptions").finding(
            Code::NoEffect,
            format!("the sync option `{option}`{on} does nothing in {names}"),
            fix.unwrap_or_else(|| "remove it".to_owned()),
        )
    };
    grouped(set, say).map(finding).collect()
}

fn health_checks(set: &SetPlan, settings: &Settings) -> Vec<Finding> {
    let kinds =
        indexmap::IndexSet::<_>::from_iter(set.members().flat_map(|own| own.contents.objects()).map(kind_of));
    let hopeless = kinds.into_iter().filter_map(|(group, kind)| {
        let (_, place) = settings.health_check(group, kind).filter(|(lua, _)| is_never_healthy(lua))?;
        let message = format!("the health check of {kind} never gives Healthy, so the rollout of {} stops at the first application that has one", set.name());
        Some(place.finding(Code::NeverHealthy, message, "return the status `Healthy` once the resource is ready"))
    });
    hopeless.collect()
}

/// A check that passes on a status from the object can give any.
pub fn is_never_healthy(lua: &str) -> bool {
    !lua.contains("Healthy")
        && !lua.replace(' ', "").contains("status=obj")
        && !lua.contains("obj.status.health")
}
