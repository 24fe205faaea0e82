//! Argo CD's commit server, which pushes what the source hydrator renders.

use std::fs::{self, DirBuilder};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use super::argocd::{Argocd, listen_on};
use super::bounds::{Bounds, Launch};
use super::files::Reach;
use super::supervisor::Supervisor;
use super::{doorman, port};
use crate::backend::Error;

pub const COMPONENT: &str = "commit-server";

// Argo CD has no option for either path. Each clone has a random name, and is removed after its push. The socket hands
// out git credentials, which a `file://` repository never asks for, so clusters may take it from each other.
const CLONES: &str = "/tmp/_commit-service";
const SOCKET: &str = "/tmp/commit-server-ask-pass.sock";

/// Returns its port. It has no login, so it is confined as the repo server is, but may write to the repositories.
pub async fn start(argocd: &Argocd, supervisor: &Supervisor, repositories: &Path) -> Result<u16, Error> {
    make_private(Path::new(CLONES)).map_err(Error::io(format!("make {CLONES} for the commit server")))?;
    let home = supervisor.path(COMPONENT);
    fs::create_dir_all(&home).map_err(Error::io("make the commit server's directory"))?;
    let launch = |port| {
        let mut command = argocd.component(supervisor, "argocd-commit-server");
        command.args(listen_on(port)).current_dir(&home).env("HOME", &home).env("TMPDIR", &home);
        command.env_remove("KUBECONFIG");
        let confined = |readable: &Vec<PathBuf>| {
            Bounds::Confined(Reach {
                readable: readable.clone(),
                writable: vec![home.clone(), repositories.to_owned(), CLONES.into()],
                sockets: Path::new(SOCKET).parent().map(Path::to_owned),
            })
        };
        Launch { command, bounds: argocd.readable.as_ref().map(confined).unwrap_or_default() }
    };
    let (port, ()) = supervisor.serve(COMPONENT, launch, port::accepts).await?;
    // It would outlast the cluster, and keep another user's commit server from starting.
    let _ = fs::remove_file(SOCKET);
    Ok(port)
}

/// The clones hold the scenario's manifests, so no other user may own the directory or look into it.
fn make_private(dir: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(dir)?;
    let found = fs::symlink_metadata(dir)?;
    if !found.is_dir() || found.uid() != doorman::own_user()? {
        return Err(io::Error::other("it is a link, or another user's; have it removed"));
    }
    fs::set_permissions(dir, fs::Permissions::from_mode(0o700))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_clones_go_only_into_a_directory_that_others_cannot_read() {
        let parent = tempfile::tempdir().unwrap();
        let (open, link) = (parent.path().join("open"), parent.path().join("link"));
        DirBuilder::new().mode(0o755).create(&open).unwrap();
        std::os::unix::fs::symlink(&open, &link).unwrap();
        assert!(make_private(&link).is_err());
        make_private(&open).unwrap();
        assert_eq!(fs::metadata(&open).unwrap().mode() & 0o777, 0o700);
    }
}
