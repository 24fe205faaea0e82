//! Mistakes that show in what the applications deploy, and that can stall a rollout.

use std::cmp::Ordering;
use std::collections::HashMap;

use indexmap::{IndexMap, IndexSet};
use rollcheck_argocd::{Declared, Effect, Level, Release, SyncPhase};
use rollcheck_core::spelling::did_you_mean;
use semver::Version;

use crate::set::Refusal;
use crate::{Code, Contents, Finding, Member, Place, Plan, SetPlan, Settings, Severity, listed};

pub fn mistakes(set: &SetPlan, plan: &Plan, crds: &Crds, versions: &[Version]) -> Vec<Finding> {
    [
        sources(set),
        crd_order(set, crds),
        options(set, versions),
        health_checks(set, &plan.input.settings),
        refusals(set),
    ]
    .concat()
}

/// Each key that `key_of` gives, with the names of the applications that have it.
fn grouped<'a, T: std::hash::Hash + Eq>(
    set: &'a SetPlan,
    key_of: impl Fn(&'a Member) -> Vec<T>,
) -> impl Iterator<Item = (T, String)> {
    let mut groups = IndexMap::<T, IndexSet<&str>>::new();
    for member in set.members() {
        for key in key_of(member) {
            groups.entry(key).or_default().insert(&member.view.name);
        }
    }
    groups.into_iter().map(|(key, names)| (key, listed(names)))
}

fn sources(set: &SetPlan) -> Vec<Finding> {
    let groups = grouped(set, |member| match &member.contents {
        Contents::Broken(cause) => vec![(cause, set.place_of(member))],
        _ => Vec::new(),
    });
    groups.map(|((cause, place), names)| source_error(place, &names, cause)).collect()
}

pub fn source_error(place: Place, names: &str, cause: &str) -> Finding {
    let fix = "mend the path, the file or the chart that this names";
    place.finding(Code::SourceError, format!("{names} cannot be rendered: {cause}"), fix)
}

fn refusals(set: &SetPlan) -> Vec<Finding> {
    let groups = grouped(set, |member| {
        Vec::from_iter(member.refusals.iter().map(|refusal| (&member.view.project, refusal)))
    });
    let findings = groups.map(|((project, Refusal { what, list, place }), names)| {
        let message = format!("the project {project} does not admit {what}, which {names} would use");
        let fix = format!("change the project's `{list}`, or the application");
        place.clone().finding(Code::ProjectRefuses, message, fix)
    });
    findings.collect()
}

/// Whether a kind is needed before its CRD comes, so that the first rollout cannot end.
pub fn has_a_late_crd(set: &SetPlan, plan: &Plan) -> bool {
    crd_order(set, &crds(plan.members())).iter().any(|finding| finding.severity == Severity::Error)
}

/// The CRDs that a set's applications have, by cluster, group and kind.
pub type Crds<'a> = HashMap<(Option<&'a String>, (&'a str, &'a str)), Vec<(&'a Member, &'a Declared)>>;

pub fn crds<'a>(members: impl Iterator<Item = &'a Member>) -> Crds<'a> {
    let mut crds = Crds::new();
    for member in members {
        for (crd, (kind, _)) in member.contents.objects().iter().filter_map(|crd| Some((crd, crd.defines()?)))
        {
            crds.entry((member.view.clusters.first(), kind)).or_default().push((member, crd));
        }
    }
    crds
}

fn crd_order(set: &SetPlan, everywhere: &Crds) -> Vec<Finding> {
    let installed = crds(set.members());
    let step_of = |member: &Member| set.step_of(member).map(|index| index + 1);
    let sync_order = |object: &Declared| {
        (object.marks.phases().first().copied().unwrap_or(SyncPhase::Sync), object.marks.wave)
    };
    let unit = if set.is_parent() { "wave" } else { "step" };
    let too_early = |member: &Member, object: &Declared| {
        let key = (member.view.clusters.first(), object.group_and_kind());
        let all = installed.get(&key).filter(|own| {
            everywhere.get(&key).map(Vec::len) == Some(own.len()) && !object.marks.phases().is_empty()
        })?;
        let (installer, crd) = all
            .iter()
            .min_by_key(|(other, crd)| (step_of(other), !std::ptr::eq(*other, member), sync_order(crd)))?;
        let kind = &object.head.kind;
        if std::ptr::eq(*installer, member) {
            let words = format!(
                "{kind} is used in an earlier phase or wave than its CRD, which has wave {}",
                crd.marks.wave
            );
            return (sync_order(crd) > sync_order(object)).then_some((Severity::Error, words));
        }
        let (used, comes) = (step_of(member)?, step_of(installer)?);
        let words =
            format!("{kind} is used in {unit} {used}, and its CRD comes with {}", installer.view.name);
        match comes.cmp(&used) {
            Ordering::Greater => Some((Severity::Error, format!("{words} in {unit} {comes}"))),
            Ordering::Equal => Some((Severity::Warning, format!("{words} in the same {unit}"))),
            Ordering::Less => None,
        }
    };
    let groups = grouped(set, |member| {
        member.contents.objects().iter().filter_map(|object| too_early(member, object)).collect()
    });
    let findings = groups.map(|((severity, words), names)| {
        let place = if set.specs.is_empty() {
            set.place("/source")
        } else {
            set.manifest.place(super::strategy::STEPS)
        };
        let message = format!("{words}, so {names} cannot sync on a cluster that lacks it");
        place.finding(Code::CrdOrder, message, format!("install the CRD in an earlier {unit}")).at(severity)
    });
    findings.collect()
}

fn options(set: &SetPlan, versions: &[Version]) -> Vec<Finding> {
    let groups = grouped(set, |member| {
        let of_application = member.view.sync_options.iter().map(|option| (option.as_str(), None));
        let of_objects =
            member.contents.objects().iter().flat_map(|object| {
                object.head.metadata.sync_options().map(move |option| (option, Some(object)))
            });
        let idle = of_application.chain(of_objects).filter_map(|(option, object)| {
            let mut effects =
                versions.iter().map(|version| member.options(object, Release::of(version)).effect_of(option));
            let effect = effects.find(|effect| *effect != Effect::Counts && !option.is_empty())?;
            Some((option, object.map(Declared::title), effect))
        });
        idle.collect()
    });
    let findings = groups.map(|((option, object, effect), names)| {
        let (level, other) = match object {
            Some(_) => (Level::Resource, "the application's `syncOptions`"),
            None => (Level::Application, "each resource's `argocd.argoproj.io/sync-options` annotation"),
        };
        let on = object.map(|title| format!(" on {title}")).unwrap_or_default();
        let mut message = format!("the sync option `{option}`{on} does nothing in {names}");
        let fix = match effect {
            Effect::Since(Release(major, minor)) => {
                message += &format!(" before Argo CD {major}.{minor}");
                let instead = if level == Level::Application {
                    format!("move it to {other}")
                } else {
                    "do without it".to_owned()
                };
                format!("upgrade Argo CD, or {instead}")
            }
            Effect::OnTheOtherLevel => format!("move it to {other}"),
            _ if option == "Prune=true" => {
                "remove it; a rollout prunes if `syncPolicy.automated.prune` is true".to_owned()
            }
            _ => did_you_mean(option, level.options()).unwrap_or_else(|| "remove it".to_owned()),
        };
        set.place("/syncPolicy/syncOptions").finding(Code::NoEffect, message, fix)
    });
    findings.collect()
}

fn health_checks(set: &SetPlan, settings: &Settings) -> Vec<Finding> {
    let kinds = IndexSet::<_>::from_iter(
        set.members().flat_map(|member| member.contents.objects()).map(Declared::group_and_kind),
    );
    let hopeless = kinds.into_iter().filter_map(|(group, kind)| {
        let (_, place) = settings.health_check(group, kind).filter(|(lua, _)| is_never_healthy(lua))?;
        let stops = format!("the rollout of {} stops at the first application that has one", set.name());
        let message = format!("the health check of {kind} never gives Healthy, so {stops}");
        let fix = "return the status `Healthy` once the resource is ready";
        Some(place.finding(Code::NeverHealthy, message, fix))
    });
    hopeless.collect()
}

/// A check that copies its status from the object may give any status.
pub fn is_never_healthy(lua: &str) -> bool {
    !lua.contains("Healthy")
        && !lua.replace(' ', "").contains("status=obj")
        && !lua.contains("obj.status.health")
}
