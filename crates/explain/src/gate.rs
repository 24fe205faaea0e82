//! Decides when a watch may report that a change has gone through every step, in order.

use std::collections::{BTreeMap, HashMap, HashSet};

use indexmap::IndexSet;
use jiff::Timestamp;
use rollcheck_argocd::thresholds::{HANG_SECONDS, WORK_SECONDS};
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
    /// The commits with which each application has been seen in sync.
    in_sync: HashSet<(Id, String)>,
    /// What each application was first seen to be compared with.
    first_commits: HashMap<Id, Vec<String>>,
    /// The applications that have been seen with a new commit, or on their way to one.
    stirred: HashSet<Id>,
}

impl Gate {
    pub fn new(revision: Option<&str>) -> Self {
        Self { revision: revision.map(str::to_lowercase), ..Self::default() }
    }

    pub fn note(&mut self, app: &App, now: Timestamp) {
        let deployed = app.deployments.iter().flat_map(|deployment| &deployment.commits);
        let compared = Vec::from_iter(app.commits().filter(|_| app.view.is_compared()));
        for (branch, commit) in deployed.map(|(branch, commit)| (branch, &**commit)).chain(compared.clone()) {
            self.succession.entry((app.id.clone(), branch.clone())).or_default().insert(commit.to_owned());
        }
        let in_sync = compared.iter().filter(|_| app.view.sync == SyncStatus::Synced);
        self.in_sync.extend(in_sync.map(|(_, commit)| (app.id.clone(), (*commit).to_owned())));
        let view = &app.view;
        let has_moved = view.is_compared()
            && *self.first_commits.entry(app.id.clone()).or_insert_with(|| view.compared.commits.clone())
                != view.compared.commits;
        // Health also changes with no sync, as when a workload scales. A self-heal syncs only some resources.
        let after_sync = |moment: Timestamp| moment.duration_since(app.ended).as_secs();
        let is_rolling_out = view.sync == SyncStatus::Synced
            && view.health == Health::Progressing
            && !app.was_selective()
            && after_sync(app.last_activity) < HANG_SECONDS.cast_signed()
            && after_sync(now) < WORK_SECONDS.cast_signed();
        if has_moved || is_rolling_out || view.operation.as_ref().is_some_and(|request| !request.partial) {
            self.stirred.insert(app.id.clone());
        }
    }

    /// Takes "done" back from each rollout that has not earned it.
    pub fn judge(&self, answer: &mut Answer, dump: &Dump) {
        let members = dump.members();
        let apps_of = |rollout: &Rollout| rollout.own_applications(&members, dump);
        let Some(revision) = &self.revision else {
            let has_stirred =
                |rollout: &Rollout| apps_of(rollout).iter().any(|app| self.stirred.contains(&app.id));
            let has_seen_one = answer.rollouts.iter().any(has_stirred);
            for rollout in &mut answer.rollouts {
                if has_stirred(rollout) {
                    let is_current = |app: &App, deployment: &Deployment| {
                        deployment
                            .commits
                            .iter()
                            .map(|(_, commit)| commit)
                            .eq(app.commits().map(|(_, commit)| commit))
                    };
                    rollout.findings.extend(self.out_of_order(rollout, dump, &is_current));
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
        // What an application follows is in its spec, since one that has an error is compared with nothing.
        let uses_repository =
            |app: &App| app.branches.iter().any(|branch| wanted.contains_key(&branch.repository));
        let is_wanted = |branch: &Branch, commit: &str| {
            wanted.get(&branch.repository).is_some_and(|all| all.contains(commit))
        };
        let branches = HashSet::<Branch>::from_iter(self.branches_with(revision).map(Branch::likely));
        let has_followed_it =
            |app: &App| app.branches.iter().any(|branch| branches.contains(&branch.likely()));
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
                (wanted.is_empty() || uses_repository(app))
                    && !app.commits().any(|(branch, commit)| is_wanted(branch, commit))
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
            rollout.findings.extend(self.out_of_order(rollout, dump, &|_, deployment| {
                deployment.commits.iter().any(|(branch, commit)| is_wanted(branch, commit))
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

    /// By the applications' own histories, which also cover what happened before the watch or between two of its looks.
    fn out_of_order(
        &self,
        rollout: &Rollout,
        dump: &Dump,
        counts: &dyn Fn(&App, &Deployment) -> bool,
    ) -> Option<Finding> {
        let mut slowest: Option<(usize, &App, &Deployment)> = None;
        for (step, row) in (1..).zip(&rollout.steps).filter(|_| rollout.is_set && !rollout.is_unsafe()) {
            let apps = row.applications.iter().filter_map(|name| dump.apps.get(&rollout.id.beside(name)));
            let firsts = Vec::from_iter(apps.filter_map(|app| {
                Some((step, app, app.deployments.iter().find(|deployment| counts(app, deployment))?))
            }));
            if let Some(finding) = firsts.iter().find_map(|later| self.overtaking(slowest?, *later)) {
                return Some(finding);
            }
            slowest = slowest.into_iter().chain(firsts).max_by_key(|(.., deployment)| deployment.ended);
        }
        None
    }

    /// Each of the two is a step, an application, and its first sync of a commit that counts.
    fn overtaking(
        &self,
        (first, earlier, slow): (usize, &App, &Deployment),
        (step, later, fast): (usize, &App, &Deployment),
    ) -> Option<Finding> {
        // An application that joined later was not there to be waited for.
        if fast.began >= slow.ended || earlier.created > fast.began {
            return None;
        }
        let (earlier_name, later_name) = (&*earlier.id.name, &*later.id.name);
        if let Some((_, commit)) = fast.commits.iter().rfind(|commit| slow.commits.contains(commit)) {
            let overtaking = Overtaking { earlier: (first, earlier_name), later: (step, later_name), commit };
            return Some(overtaking.finding("had not finished with it"));
        }
        // The earlier one's first sync was of a later commit, which is in order only if this one did not concern it.
        let is_followed =
            |branch: &Branch| earlier.branches.iter().any(|own| own.likely() == branch.likely());
        let (_, commit) = fast.commits.iter().find(|(branch, commit)| {
            self.revision.is_some()
                && is_followed(branch)
                && !self.in_sync.contains(&(earlier.id.clone(), commit.clone()))
        })?;
        Some(shut(format!(
            "{later_name} (step {step}) got {commit:.7} before {earlier_name} (step {first}) had that or a later commit, and \
             the watch did not see whether it concerned {earlier_name}."
        )))
    }
}

fn shut(message: String) -> Finding {
    Finding::new(State::Unknown, message)
}
