//! Asks the `docker` command, which is also what kind drives.

use std::process::Stdio;

use tokio::process::Command;

use crate::backend::Error;
use crate::progress::Progress;

pub async fn server_version() -> Result<String, Error> {
    docker(&["version", "--format", "{{.Server.Version}}"]).await.map_err(Error::Docker)
}

pub async fn image_id(image: &str) -> Result<String, String> {
    docker(&["image", "inspect", "--format", "{{.Id}}", "--", image]).await
}

/// Pulls an image unless it is here already, and returns its id.
pub async fn provide(image: &str, progress: &Progress) -> Result<String, Error> {
    if let Ok(id) = image_id(image).await {
        return Ok(id);
    }
    let _activity = progress.begin(&format!("Pulling {image}"));
    let pulled = async {
        docker(&["pull", "--quiet", "--", image]).await?;
        image_id(image).await
    };
    pulled.await.map_err(|cause| Error::Image { image: image.to_owned(), cause })
}

/// Saves only the daemon's own platform, if Docker is new enough to hold several.
pub async fn save(images: &[&str], archive: &str) -> Result<(), String> {
    let daemon =
        docker(&["version", "--format", "{{.Server.APIVersion}} --platform={{.Server.Os}}/{{.Server.Arch}}"])
            .await?;
    let (api, platform) = daemon.split_once(' ').unwrap_or_default();
    let is_new =
        api.strip_prefix("1.").and_then(|minor| minor.parse::<u32>().ok()).is_none_or(|minor| minor >= 48);
    let can_choose = is_new && docker(&["save", "--help"]).await?.contains("--platform");
    docker(
        &[&["save", "--output", archive], can_choose.then_some(platform).as_slice(), &["--"], images]
            .concat(),
    )
    .await
    .map(drop)
}

pub async fn docker(args: &[&str]) -> Result<String, String> {
    output(Command::new("docker").args(args)).await
}

/// What a command printed; if it failed, what it complained of.
pub async fn output(command: &mut Command) -> Result<String, String> {
    let program = command.as_std().get_program().display().to_string();
    let output = command.stdin(Stdio::null()).kill_on_drop(true).output().await;
    let output = output.map_err(|error| format!("cannot run `{program}`: {error}"))?;
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim().to_owned();
    if output.status.success() { Ok(text(&output.stdout)) } else { Err(text(&output.stderr)) }
}

/// Says where an image is to be had, without pulling it.
pub async fn look_for(image: &str) -> Result<String, Error> {
    if image_id(image).await.is_ok() {
        return Ok(format!("{image}: on this machine"));
    }
    let listed = docker(&["manifest", "inspect", "--", image]).await;
    listed
        .map(|_| format!("{image}: in its registry"))
        .map_err(|cause| Error::Image { image: image.to_owned(), cause })
}
