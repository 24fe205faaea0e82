//! Decides when a watch may report that a change has gone through every step, in order.

use std::collections::{BTreeMap, HashMap, HashSet};

use indexmap::IndexSet;
use rollcheck_core::dump::{App, Branch, Deployment, Dump, Finding, Id, Overtaking, State};
use rollcheck_core::history::{Health, SyncStatus};
use rollcheck_core::spelling::listed;

use crate::{Answer, Rollout};

#[derive(Default)]
pub struct Gate {
    /// The commit to wait for, or its start. Without one, any rollout will do.
    revision: Option<String>,
    /// The commits that each application has had from each branch, oldest first.
    succession: HashMap<(Id, Branch), IndexSet<String>>,
    /// What each application was first seen to be compared with.
    first_commits: HashMap<Id, Vec<String>>,
    /// The applications that have been seen with a new commit, or on their way to one.
    stirred: HashSet<Id>,
}

impl Gate {
    pub fn new(revision: Option<&str>) -> Self {
        Self { revision: revision.map(str::to_lowercase), ..Self::default() }
    }

    pub fn note(&mut self, app: &App) {
        let deployed = app.deployments.iter().flat_map(|deployment| deployment.commits.iter().cloned());
        let compared = commits(app).into_iter().filter(|_| app.view.is_compared());
        for (branch, commit) in deployed.chain(compared) {
            self.succession.entry((app.id.clone(), branch)).or_default().insert(commit);
        }
        let view = &app.view;
        let has_moved = view.is_compared()
            && *self.first_commits.entry(app.id.clone()).or_insert_with(|| view.compared.commits.clone())
                != view.compared.commits;
        let is_rolling_out = view.sync == SyncStatus::Synced && view.health == Health::Progressing;
        if has_moved || is_rolling_out || view.operation.is_some() {
            self.stirred.insert(app.id.clone());
        }
    }

    /// Takes "done" back from each rollout that has not earned it.
    pub fn judge(&self, answer: &mut Answer, dump: &Dump) {
        let members = dump.members();
        let apps_of = |rollout: &Rollout| -> Vec<&App> {
            let own = dump.apps.get(&rollout.id).filter(|_| !rollout.is_set);
            let children =
                own.iter().flat_map(|parent| &parent.children).filter_map(|(_, key)| dump.child(key));
            let generated =
                members.get(&rollout.id).filter(|_| rollout.is_set).into_iter().flatten().copied();
            generated.chain(own).chain(children).collect()
        };
        let Some(revision) = &self.revision else {
            let has_stirred =
                |rollout: &Rollout| apps_of(rollout).iter().any(|app| self.stirred.contains(&app.id));
            let has_seen_one = answer.rollouts.iter().any(has_stirred);
            for rollout in &mut answer.rollouts {
                if has_stirred(rollout) {
                    let is_current = |app: &App, deployment: &Deployment| {
                        deployment.commits.iter().map(|(_, commit)| commit).eq(&app.view.compared.commits)
                    };
                    rollout.findings.extend(out_of_order(rollout, dump, &is_current));
                } else if !has_seen_one && rollout.state() == State::Done {
                    rollout.findings.push(
                        shut("No rollout has been seen, so this may be the change before yours.".to_owned())
                            .advise("Have Argo CD refresh, and name your commit with --revision."),
                    );
                }
            }
            return;
        };

        let wanted = self.wanted(revision);
        let uses_repository =
            |app: &App| commits(app).iter().any(|(branch, _)| wanted.contains_key(&branch.repository));
        let is_wanted = |(branch, commit): &(Branch, String)| {
            wanted.get(&branch.repository).is_some_and(|all| all.contains(&**commit))
        };
        let branches = HashSet::<&Branch>::from_iter(self.branches_with(revision));
        let has_followed_it = |app: &App| commits(app).iter().any(|(branch, _)| branches.contains(branch));
        if !wanted.is_empty() {
            let others =
                answer.rollouts.extract_if(.., |rollout| !apps_of(rollout).into_iter().any(has_followed_it));
            let others = Vec::from_iter(others.map(|rollout| rollout.id.name));
            answer.notes.extend((!others.is_empty()).then(|| {
                format!(
                    "These do not follow the branch of {revision:.7}, and are left out: {}.",
                    listed(&others)
                )
            }));
        }
        for rollout in &mut answer.rollouts {
            let lacks_it = |app: &&App| {
                (wanted.is_empty() || uses_repository(app)) && !commits(app).iter().any(is_wanted)
            };
            let lacking =
                Vec::from_iter(apps_of(rollout).into_iter().filter(lacks_it).map(|app| &app.id.name));
            if wanted.is_empty() || !lacking.is_empty() {
                let message = format!(
                    "Argo CD has not compared {} with {revision:.7}, or with a commit that is seen to follow it.",
                    if lacking.is_empty() { "anything".to_owned() } else { listed(lacking) }
                );
                let finding = shut(message)
                    .advise("Check that the commit is on their branch, and have Argo CD refresh them.");
                // Until then, whatever else holds the rollout says more.
                rollout.findings.extend((rollout.state() == State::Done).then_some(finding));
            }
            rollout.findings.extend(out_of_order(rollout, dump, &|_, deployment| {
                deployment.commits.iter().any(is_wanted)
            }));
        }
    }

    fn branches_with<'a>(&'a self, revision: &'a str) -> impl Iterator<Item = &'a Branch> {
        let with_it = self
            .succession
            .iter()
            .filter(move |(_, commits)| commits.iter().any(|commit| commit.starts_with(revision)));
        with_it.map(|((_, branch), _)| branch)
    }

    /// By repository, the commit and those that an application got after it. One that any had before it is a rollback.
    fn wanted(&self, revision: &str) -> BTreeMap<String, HashSet<&str>> {
        let (mut wanted, mut earlier) = (BTreeMap::<String, HashSet<&str>>::new(), HashSet::new());
        for ((_, branch), commits) in &self.succession {
            let Some(place) = commits.iter().position(|commit| commit.starts_with(revision)) else {
                continue;
            };
            earlier.extend(commits.iter().take(place).map(String::as_str));
            wanted
                .entry(branch.repository.clone())
                .or_default()
                .extend(commits.iter().skip(place).map(String::as_str));
        }
        wanted.values_mut().for_each(|commits| commits.retain(|commit| !earlier.contains(commit)));
        wanted
    }
}

/// With a hydrator, people know the commit that it was made from.
fn commits(app: &App) -> Vec<(Branch, String)> {
    app.commits().map(|(branch, commit)| (branch, commit.to_owned())).chain(app.dry_commit.clone()).collect()
}

fn shut(message: String) -> Finding {
    Finding::new(State::Unknown, message)
}

/// By the applications' own histories, which also cover what happened before the watch or between two of its looks.
fn out_of_order(
    rollout: &Rollout,
    dump: &Dump,
    counts: &dyn Fn(&App, &Deployment) -> bool,
) -> Option<Finding> {
    let mut slowest: Option<(usize, &str, &Deployment)> = None;
    for (step, row) in (1..).zip(&rollout.steps).filter(|_| rollout.is_set && !rollout.is_unsafe()) {
        let apps = row.applications.iter().filter_map(|name| dump.apps.get(&rollout.id.beside(name)));
        let firsts = Vec::from_iter(apps.filter_map(|app| {
            Some((app, app.deployments.iter().find(|deployment| counts(app, deployment))?))
        }));
        // An application that joined later, or whose first sync was of a later commit, was not there to be waited for.
        let overtaking = slowest.and_then(|(first, earlier, slow)| {
            let is_new =
                |began| dump.apps.get(&rollout.id.beside(earlier)).is_some_and(|app| app.created > began);
            let shares_a_commit =
                |other: &Deployment| other.commits.iter().any(|commit| slow.commits.contains(commit));
            let (later, _) = firsts
                .iter()
                .find(|(_, own)| own.began < slow.ended && !is_new(own.began) && shares_a_commit(own))?;
            let commit = slow.commits.first().map_or("", |(_, commit)| commit);
            Some(
                Overtaking { earlier: (first, earlier), later: (step, &later.id.name), commit }
                    .finding("had not finished with it"),
            )
        });
        if overtaking.is_some() {
            return overtaking;
        }
        let own = firsts.iter().map(|(app, deployment)| (step, &*app.id.name, *deployment));
        slowest = slowest.into_iter().chain(own).max_by_key(|(.., deployment)| deployment.ended);
    }
    None
}
