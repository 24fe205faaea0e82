//! A user's directories as repositories that the local Argo CD can read.

use std::path::Path;

use rollcheck_argocd::repository::identity;
use rollcheck_cluster::git::Git;

use super::Repositories;
use crate::Error;
use crate::repository::Snapshot;

/// `base` is the URL of `home`.
pub async fn copy_all(snapshots: &[&Snapshot], home: &Path, base: String) -> Result<Repositories, Error> {
    let mut repositories = Repositories { base, ..Repositories::default() };
    for snapshot in snapshots {
        let copy = home.join(format!("{}.git", identity(&snapshot.address)));
        let unwritable = |cause| Error::Unwritable(copy.clone(), cause);
        std::fs::create_dir_all(copy.parent().unwrap_or(home)).map_err(unwritable)?;
        Git::init(&copy).await?.snapshot(&snapshot.dir, snapshot.listing.files.iter()).await?;
        for url in snapshot.urls.iter().chain([&snapshot.address]) {
            repositories.identities.insert(identity(url));
            // A generator's templated URL is appended to `base` unchanged, so the user's spelling needs a link too.
            let spelt = url.trim_end_matches('/').trim_end_matches(".git").trim_start_matches('/');
            for name in [&identity(url), spelt].into_iter().filter(|name| !name.contains("..")) {
                let alias = home.join(format!("{name}.git"));
                if !alias.exists() {
                    std::fs::create_dir_all(alias.parent().unwrap_or(home)).map_err(unwritable)?;
                    std::os::unix::fs::symlink(&copy, &alias).map_err(unwritable)?;
                }
            }
        }
    }
    Ok(repositories)
}
