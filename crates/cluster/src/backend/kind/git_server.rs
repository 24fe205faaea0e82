//! Serves the scenarios' repositories on kind's network, from the Argo CD image, which has git.

use std::os::unix::fs::MetadataExt;

use testcontainers::core::{AccessMode, Mount, WaitFor};
use testcontainers::runners::AsyncRunner;
use testcontainers::{GenericImage, ImageExt};

use super::leftovers::LABEL;
use super::node::Node;
use crate::backend::{Error, Repository};
use crate::git::{DAEMON, DAEMON_READY};
use crate::net::causes;

pub async fn start(node: &Node, image_id: &str) -> Result<Repository, Error> {
    let dir = node.dir.join("repositories");
    let made = std::fs::create_dir(&dir).and_then(|()| dir.metadata());
    let owner = made.map_err(Error::io(format!("make {}", dir.display())))?;
    let mount = Mount::bind_mount(dir.to_string_lossy(), "/git").with_access_mode(AccessMode::ReadOnly);
    // testcontainers wants a name and a tag, and an id such as `sha256:abc` can pass for those.
    let (algorithm, digest) = image_id.split_once(':').unwrap_or_default();
    let request = GenericImage::new(algorithm, digest)
        .with_entrypoint("git")
        .with_wait_for(WaitFor::message_on_stderr(DAEMON_READY))
        .with_cmd(DAEMON)
        .with_user(format!("{}:{}", owner.uid(), owner.gid()))
        .with_mount(mount)
        .with_network("kind")
        .with_container_name(format!("{}-git", node.name))
        .with_label(LABEL, &node.name)
        .with_host_config_modifier(|host| host.publish_all_ports = Some(false));
    let started = async {
        // The node's cleanup guard removes the container by its label, which works even after SIGKILL.
        std::mem::ManuallyDrop::new(request.start().await?).get_bridge_ip_address().await
    };
    let address = started
        .await
        .map_err(|error| Error::Command { action: "start the git server".into(), output: causes(&error) })?;
    Ok(Repository { dir, url: format!("git://{address}") })
}
