//! What a reviewer should know of a change: what it destroys, and what it does to the order.

use indexmap::IndexMap;
use rollcheck_argocd::CRD;

use super::objects::by_key;
use super::{Action, Fate, Pair};
use crate::contents::FETCH;
use crate::findings::{needed_by, source_error};
use crate::identity::Scopes;
use crate::set::Role;
use crate::unchecked::Unchecked;
use crate::{Code, Contents, Finding, Place, Plan, SetPlan, listed};

/// Deleting one of these takes data, or other objects, with it.
const PRECIOUS: [&str; 4] = ["PersistentVolumeClaim", "PersistentVolume", "Namespace", CRD];

pub fn all(pairs: &[Pair], base: &Plan, head: &Plan, scopes: &Scopes) -> Vec<Finding> {
    let mut findings = Vec::from_iter(
        pairs.iter().flat_map(|pair| [deletions(pair, head), takings(pair, head, scopes)].concat()),
    );
    findings.extend(steps(pairs));
    findings.extend(lost_projects(base, head));
    for set in head.sets.iter().filter(|set| set.role == Role::Set) {
        if set.twin_in(base).is_some_and(|old| old.strategy() != set.strategy()) {
            let message = format!(
                "the strategy of {} changes, and the new one holds for this rollout already",
                set.name()
            );
            let fix = "check its steps, or change the strategy in a commit of its own";
            findings.push(set.manifest.place("/spec/strategy").finding(Code::StrategyChanged, message, fix));
        }
    }
    for entry in &head.entries {
        let before = base
            .entries
            .iter()
            .filter(|old| old.manifest.home == entry.manifest.home)
            .flat_map(SetPlan::members);
        for (old, new) in before.zip(entry.members()) {
            if let (Contents::Rendered(_), Contents::Broken(cause)) = (&old.contents, &new.contents) {
                findings.push(source_error(entry.manifest.place(""), "this", cause));
            }
        }
    }
    findings
}

impl Pair<'_> {
    /// In the head's files if it is still there, and else in the file that had it.
    fn place(&self, head: &Plan) -> Option<Place> {
        let (set, member) = self.new.or(self.old)?;
        Some(match (self.new, set.twin_in(head)) {
            (_, Some(twin)) if twin.role == Role::Set => twin.manifest.place("/spec/generators"),
            (None, Some(twin)) => twin.place(""),
            _ => set.place_of(member),
        })
    }

    pub fn unchecked(&self) -> Option<Unchecked> {
        let (set, member) = self.new.or(self.old).filter(|_| !self.change.rendered)?;
        let mut sides = self
            .new
            .iter()
            .map(|side| (side.1, ""))
            .chain(self.old.iter().map(|side| (side.1, "at the base, ")));
        let gap = sides.find_map(|(member, when)| match (&member.contents, &member.reads.elsewhere) {
            (Contents::Unknown { cause, fix }, _) => Some((format!("{when}{cause}"), fix.clone())),
            (Contents::Broken(cause), _) => {
                Some((format!("{when}it does not render: {cause}"), "mend the source".to_owned()))
            }
            (_, Some(revision)) => {
                Some((format!("it follows {revision:?}, and not these files"), FETCH.to_owned()))
            }
            _ => None,
        });
        let (why, fix) = match self.old.and(self.new) {
            Some(_) => ("it renders no objects here, and a plugin may", "see what the plugin gives yourself"),
            None => ("its set or parent renders at only one of the revisions", "mend the set or the parent"),
        };
        Some(Unchecked::of((set, member), gap.unwrap_or((why.to_owned(), fix.to_owned()))))
    }
}

/// A project that leaves git while applications still name it.
fn lost_projects(base: &Plan, head: &Plan) -> Vec<Finding> {
    let is_kept =
        |name: &str| name == "default" || head.input.projects.iter().any(|project| project.name() == name);
    let lost = base.input.projects.iter().filter(|project| !is_kept(project.name()));
    // An application that did not render may declare it still.
    let is_certain = head.members().all(|member| {
        member.contents.is_rendered() || !member.reads.may_be_parent || member.reads.inputs.is_empty()
    });
    let findings = lost.filter(|_| is_certain).filter_map(|project| {
        let users =
            Vec::from_iter(head.in_order().filter(|(_, member)| member.view.project == project.name()));
        let (set, member) = users.first()?;
        let names = listed(users.iter().map(|(_, member)| &member.view.name));
        let message = format!("the project {} is removed, and {names} would still use it", project.name());
        Some(set.place_of(member).finding(
            Code::ProjectRefuses,
            message,
            "keep the project, or give them another",
        ))
    });
    findings.collect()
}

fn deletions(pair: &Pair, head: &Plan) -> Vec<Finding> {
    let (Some(place), Some((set, member))) = (pair.place(head), pair.old) else { return Vec::new() };
    let (change, name) = (&pair.change, &pair.change.application);
    let with = match (change.rendered, change.objects.pruned.is_empty()) {
        (_, false) => format!(", with {}", listed(&change.objects.pruned)),
        _ if !set.cascades_to(member) => ", and its resources stay".to_owned(),
        (true, _) if change.fate == Some(Fate::Deleted) => String::new(),
        _ => ", with its resources".to_owned(),
    };
    let fix = match set.role {
        _ if !set.cascades_to(member) => "delete its resources by hand, if they should go too",
        Role::Set => "if its resources should stay, set `preserveResourcesOnDeletion` in an earlier commit",
        _ => "if its resources should stay, take its finalizer off in an earlier commit",
    };
    let when = match change.fate {
        Some(Fate::Deleted) => Some(""),
        Some(Fate::AwaitsPrune) => Some(" once somebody prunes its parent"),
        _ => None,
    };
    let (verb, fix) = match set.role == Role::Set && !set.set.spec.sync_policy.deletes() {
        true => (
            "may be deleted along with its set",
            "if it should stay, give the set the finalizer `resources-finalizer.argocd.argoproj.io`, and any parent the sync \
             option `PrunePropagationPolicy=background`, in an earlier commit",
        ),
        false => ("is deleted", fix),
    };
    let removal = when.map(|when| {
        place.clone().finding(
            Code::DeletesApplication,
            format!("the application {name} {verb}{when}{with}"),
            fix,
        )
    });
    let is_precious = |title: &&String| PRECIOUS.iter().any(|kind| title.split('/').next() == Some(kind));
    let fix = "if it should stay, give it the sync option `Prune=false,Delete=false` in an earlier commit";
    let pruned = change.objects.pruned.iter().filter(is_precious).map(|title| {
        place.clone().finding(
            Code::DeletesData,
            format!("{title} of {name} is deleted, with all that it holds"),
            fix,
        )
    });
    let recreated = change.objects.recreated.iter().filter(is_precious).map(|title| {
        let message = format!("{title} of {name} is deleted and made anew, without what it holds");
        place.clone().finding(Code::DeletesData, message, "take the sync option `Force=true` off it")
    });
    removal.into_iter().chain(pruned).chain(recreated).collect()
}

/// What it deletes, and another application needs.
fn takings(pair: &Pair, head: &Plan, scopes: &Scopes) -> Vec<Finding> {
    let (Some(place), false) = (pair.place(head), pair.change.objects.pruned.is_empty()) else {
        return Vec::new();
    };
    let (before, after) = (by_key(pair.old, scopes), by_key(pair.new, scopes));
    let gone = before.iter().filter(|(key, object)| {
        !after.contains_key(*key) && pair.change.objects.pruned.contains(&object.title())
    });
    let findings = gone.filter_map(|((key, _), object)| {
        let others = head.members().filter(|other| other.view.name != pair.change.application);
        let names = Vec::from_iter(others.filter(|other| needed_by(other, key, object, scopes)).map(|other| &other.view.name));
        let message = format!("{} deletes {}, which {} still needs", pair.change.application, object.title(), listed(&names));
        let fix = "give it the sync option `Prune=false,Delete=false` in an earlier commit, and let one application declare it";
        (!names.is_empty()).then(|| place.clone().finding(Code::SharedObject, message, fix))
    });
    findings.collect()
}

fn steps(pairs: &[Pair]) -> Vec<Finding> {
    let mut moved = IndexMap::<Place, Vec<String>>::new();
    for pair in pairs.iter().filter(|pair| pair.change.action == Action::Update) {
        let Some(((old_set, old), (set, new))) = pair.old.zip(pair.new) else { continue };
        if set.role == Role::Set
            && old_set.strategy() == set.strategy()
            && old_set.step_of(old) != set.step_of(new)
        {
            let [from, to] = [old_set.step_of(old), set.step_of(new)]
                .map(|step| step.map_or("no step".to_owned(), |step| format!("step {}", step + 1)));
            moved
                .entry(set.manifest.place("/spec/generators"))
                .or_default()
                .push(format!("{} from {from} to {to}", new.view.name));
        }
    }
    let fix = "check the new order, which holds for this rollout already";
    moved
        .into_iter()
        .map(|(place, moves)| place.finding(Code::StepChanged, format!("this moves {}", listed(moves)), fix))
        .collect()
}
