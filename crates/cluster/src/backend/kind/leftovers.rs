//! Removes a kind cluster's containers: when its owner ends, or in a later run if the cleanup guard was killed too.

use std::path::Path;

use tokio::process::Command;

use super::docker;
use crate::backend::{Error, claim};
use crate::progress::Progress;
use crate::tools::Cache;

/// On the git server's container; its value is the cluster's name.
pub const LABEL: &str = "rollcheck.dev/cluster";
pub const CLAIMS: &str = "kind";

/// Takes the cluster's name as `$1`. Docker may finish making a container after the command that asked was killed,
/// so the script ends only after two empty listings in a row.
pub const REMOVE_CONTAINERS: &str = r#"
calm=0
for _ in 1 2 3 4 5 6 7 8 9 10; do
    found=$(for label in io.x-k8s.kind.cluster rollcheck.dev/cluster; do docker ps -aq --filter "label=$label=$1" || exit; done) || exit
    if [ -n "$found" ]; then calm=0; docker rm -fv $found; elif [ "$calm" = 1 ]; then exit 0; else calm=1; sleep 1; fi
done
exit 1"#;

/// Removes the clusters that this cache's rollchecks made and no longer own. Any other is left alone.
pub async fn remove_leftovers(progress: &Progress) -> Result<(), Error> {
    for found in claim::survey(&Cache::from_env()?.path(CLAIMS)).iter().filter(|found| !found.has_owner()) {
        let dir = Path::new(&found.contents);
        let _activity = dir
            .exists()
            .then(|| progress.begin(&format!("Removing {}, which a killed run left", found.name)));
        let mut removal = Command::new("/bin/sh");
        let removed = docker::output(removal.args(["-c", REMOVE_CONTAINERS, "sh", &found.name])).await;
        removed.map_err(|output| Error::Command {
            action: format!("remove the kind cluster {}", found.name),
            output,
        })?;
        if dir.file_name().is_some_and(|name| name.to_string_lossy().starts_with("rollcheck-")) {
            let _ = std::fs::remove_dir_all(dir);
        }
        let _ = std::fs::remove_file(&found.path);
    }
    Ok(())
}
