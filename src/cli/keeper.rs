//! The hidden command that owns a kept cluster, and how it is started.
//!
//! The keeper stops if its standard input closes before the starting process has written a byte to confirm it.

use std::io::Read;
use std::process::Stdio;

use rollcheck_cluster::backend::{Request, kept};
use rollcheck_cluster::progress::Progress;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::process::Command;
use tokio_util::sync::CancellationToken;

use super::{print, signals};
use crate::error::Error;

pub fn keep(request: &str) -> Result<(), Error> {
    let request: Request = serde_json::from_str(request).map_err(|_| Error::usage("use `rollcheck up`"))?;
    crate::runtime()?.block_on(async {
        let progress = Progress::to_stderr();
        let stop = signals::interrupt(&progress)?;
        let abandon = stop.clone();
        std::thread::spawn(move || std::io::stdin().read_exact(&mut [0]).inspect_err(|_| abandon.cancel()));
        Ok(kept::keep(&request, &progress, &stop, || print("ready")).await?)
    })
}

/// Returns once the cluster is ready, having passed on what the keeper said meanwhile.
pub async fn spawn(
    request: &Request,
    progress: &Progress,
    interrupt: &CancellationToken,
) -> Result<(), Error> {
    let request =
        serde_json::to_string(request).map_err(|_| Error::usage("a kept cluster's paths must be UTF-8"))?;
    let mut command = Command::new(std::env::current_exe().map_err(Error::system)?);
    command.args(["keep", &request]).env_remove("CLICOLOR_FORCE").process_group(0);
    let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = piped.spawn().map_err(Error::system)?;
    let (Some(mut stdin), Some(stdout), Some(stderr)) =
        (child.stdin.take(), child.stdout.take(), child.stderr.take())
    else {
        return Err(Error::system(std::io::ErrorKind::BrokenPipe.into()));
    };
    let (mut answers, mut remarks) = (BufReader::new(stdout).lines(), BufReader::new(stderr).lines());
    let mut _activity = None;
    loop {
        tokio::select! {
            biased;
            () = interrupt.cancelled() => break,
            Ok(Some(remark)) = remarks.next_line() => match remark.strip_prefix("error: ") {
                Some(first) => {
                    let mut message = first.to_owned();
                    while let Ok(Some(more)) = remarks.next_line().await {
                        message = format!("{message}\n{more}");
                    }
                    let is_bad_input = child.wait().await.is_ok_and(|status| status.code() == Some(2));
                    return Err(if is_bad_input { Error::usage(message) } else { Error::keeper(message) });
                }
                None => _activity = Some(progress.begin(&remark)),
            },
            answer = answers.next_line() => match answer {
                Ok(Some(_)) => return stdin.write_all(b"\n").await.map_err(Error::system),
                _ => break,
            },
        }
    }
    drop(stdin);
    let _ = child.wait().await;
    Err(Error::keeper("stopped before the cluster was ready"))
}
