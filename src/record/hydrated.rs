//! Finds the commits that Argo CD's source hydrator has pushed to the run's repositories.

use std::collections::{BTreeMap, BTreeSet};

use rollcheck_argocd::{HYDRATOR_METADATA, HydratorMetadata};
use rollcheck_cluster::git::Git;
use rollcheck_core::history::{Event, GitRefs, HYDRATED_ONTO};
use rollcheck_core::trace::Commit;

use super::Error;
use super::renderings::Renderings;

impl Renderings {
    /// Records them as commits of the run. Call it before recording anything that one of them may have caused.
    pub async fn add_hydrated(&mut self) -> Result<(), Error> {
        let id = self.journal.state().trace.header.id.clone();
        let commits = (1..=self.commits.head()).filter_map(|number| self.commits.get(number));
        for repo in BTreeSet::from_iter(commits.map(|commit| commit.refs.repo.clone())) {
            let refs = GitRefs { repo, ..GitRefs::default() };
            let git = Git::open(&self.renderer.directory(&refs.repository(&id)).await);
            for (branch, sha) in git.unknown_commits(|sha| self.commits.has(sha)).await? {
                let dry = git.file(&sha, HYDRATOR_METADATA).await.and_then(|text| text.parse().ok());
                let HydratorMetadata { dry_sha } = rollcheck_argocd::read(&dry.unwrap_or_default());
                // The hydrator starts a branch with an empty commit.
                let dry = self.commits.named(&dry_sha).unwrap_or("empty");
                let name = format!("{dry}{HYDRATED_ONTO}{branch}");
                let refs = GitRefs { branch: Some(branch), ..refs.clone() };
                let (written, removed) = git.changes(&sha).await?;
                let digest = |(path, blob): (String, String)| (path, self.renderer.digest(&blob));
                let files = BTreeMap::from_iter(written.into_iter().map(digest));
                let commit =
                    Commit { name: name.clone(), sha: sha.clone(), refs: refs.clone(), paths: Vec::new() };
                self.add_commit(commit).await?;
                self.journal.log(Event::Commit { name, sha, files, removed, refs });
            }
        }
        Ok(())
    }
}
