//! `--fetch`: brings remote charts and repositories into the cache, so that a sealed Argo CD can render them.

mod tools;
mod vendor;

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::convert::Infallible;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rollcheck_cluster::progress::Progress;
use rollcheck_cluster::tools::{Cache, Toolset};
use rollcheck_cluster::worktree::Listing;
use sha2::{Digest, Sha256};

use crate::once::Once;
use crate::repository::{Remote, Snapshot};
use crate::{Contents, Error};

/// The name under which a single file is kept.
const FILE: &str = "fetched.yaml";

pub struct Fetcher {
    helm: PathBuf,
    /// Holds what cannot change, from one plan to the next.
    cache: PathBuf,
    /// Holds the rest, and the copies in which remote parts have been put in place.
    scratch: tempfile::TempDir,
    /// The hosts that may be contacted. `None` for all.
    hosts: RefCell<Option<BTreeSet<String>>>,
    fetched: Once<Result<Rc<Snapshot>, Contents>>,
    quote: fn(&str) -> String,
}

impl Fetcher {
    /// With `hosts`, no others are contacted but those that [`Self::trust`] adds.
    pub async fn new(hosts: Option<&[String]>, quote: fn(&str) -> String) -> Result<Self, Error> {
        let cache = Cache::from_env().map_err(|cause| Error::Cluster(cause.into()))?;
        let tools = cache.provide(&Toolset::kubernetes(), &Progress::to_stderr()).await;
        let (helm, dir) =
            (tools.map_err(|cause| Error::Cluster(cause.into()))?.join("helm"), cache.path("fetched"));
        // What was fetched with a login is for this user alone.
        let prepare = || {
            std::os::unix::fs::DirBuilderExt::mode(&mut std::fs::DirBuilder::new(), 0o700)
                .recursive(true)
                .create(&dir)?;
            let cache = dir.canonicalize()?;
            Ok((tempfile::Builder::new().prefix(".plan-").tempdir_in(&cache)?, cache))
        };
        let (scratch, cache) = prepare().map_err(|cause| Error::Unwritable(dir.clone(), cause))?;
        let hosts = RefCell::new(hosts.map(|hosts| hosts.iter().map(|host| host.to_lowercase()).collect()));
        Ok(Self { helm, cache, scratch, hosts, fetched: Once::default(), quote })
    }

    /// For what the base revision names.
    pub fn trust(&self, remote: &Remote) {
        self.hosts.borrow_mut().iter_mut().for_each(|hosts| hosts.extend(remote.host()));
    }

    /// Its files, or what that makes of an application that needs them. A chart lies at the root.
    pub async fn get(&self, remote: &Remote) -> Result<Rc<Snapshot>, Contents> {
        let host = remote.host().ok_or_else(|| {
            let cause = format!("{remote} is reached through neither HTTPS nor SSH");
            Contents::unknown(cause, "give a copy with --checkout URL=DIR")
        })?;
        let name = host.rsplit_once(':').map_or(&*host, |(name, _)| name);
        if self.hosts.borrow().as_ref().is_some_and(|hosts| !hosts.contains(&host) && !hosts.contains(name)) {
            let cause = format!("the base revision does not name the host {host}");
            return Err(Contents::unknown(cause, format!("if you trust it, add --allow-host {host}")));
        }
        let key = digest(&format!("{remote:?}"));
        let Ok(fetched) = self
            .fetched
            .get(key.clone(), async { Ok::<_, Infallible>(Box::pin(self.bring(remote, &key)).await) })
            .await;
        fetched
    }

    async fn bring(&self, remote: &Remote, key: &str) -> Result<Rc<Snapshot>, Contents> {
        let dir = if remote.is_fixed() { &self.cache } else { self.scratch.path() }.join(key);
        if !dir.is_dir() {
            let work = self.scratch.path().join(format!("{key}.work"));
            let files = tools::fetch(remote, &self.helm, &work).await.map_err(|failure| {
                let cause = format!("{remote} cannot be fetched: {}", (self.quote)(&failure.message));
                match failure.is_absent {
                    true => Contents::Broken(cause),
                    false => Contents::unknown(
                        cause,
                        "see that `helm` and `git` reach it from here, with your login",
                    ),
                }
            })?;
            // This fails if another plan has put it there meanwhile, and that copy is as good.
            let _ = std::fs::rename(files, &dir);
        }
        listed(dir).map(Rc::new)
    }
}

fn digest(text: &str) -> String {
    Sha256::digest(text).iter().take(16).map(|byte| format!("{byte:02x}")).collect()
}

fn unwritable(cause: std::io::Error) -> Contents {
    Contents::unknown(format!("the cache cannot hold what it needs: {cause}"), "make room in the cache")
}

/// Every file counts, since a repository may track what its `.gitignore` matches.
fn listed(dir: PathBuf) -> Result<Snapshot, Contents> {
    fn walk(dir: &Path, prefix: &str, listing: &mut Listing) -> std::io::Result<()> {
        let mut entries = std::fs::read_dir(dir)?.peekable();
        // An export has an empty directory only for a submodule.
        if entries.peek().is_none() && !prefix.is_empty() {
            listing.hollow.insert(prefix.trim_end_matches('/').to_owned(), String::new());
        }
        for entry in entries {
            let entry = entry?;
            let path = format!("{prefix}{}", entry.file_name().to_string_lossy());
            match entry.file_type()?.is_dir() {
                true => walk(&entry.path(), &format!("{path}/"), listing)?,
                false => listing.files.extend([path]),
            }
        }
        Ok(())
    }
    let mut listing = Listing::default();
    walk(&dir, "", &mut listing).map_err(unwritable)?;
    let address = format!("fetched.invalid/{}", digest(&dir.to_string_lossy()));
    let mut snapshot = Snapshot::new(dir, listing);
    snapshot.address = address;
    Ok(snapshot)
}
