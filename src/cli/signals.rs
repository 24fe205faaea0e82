//! Ctrl-C, SIGTERM and a terminal that closes.

use rollcheck_cluster::progress::Progress;
use tokio::signal::unix::{SignalKind, signal};
use tokio_util::sync::CancellationToken;

use crate::error::Error;
use crate::report::Status;

/// The first signal cancels the token, so that the run can clean up. A second ends the process at once.
pub fn interrupt(progress: &Progress) -> Result<CancellationToken, Error> {
    let token = CancellationToken::new();
    let listen = |kind| signal(kind).map_err(Error::system);
    let (mut interrupts, mut terminations) =
        (listen(SignalKind::interrupt())?, listen(SignalKind::terminate())?);
    // If SIGHUP is ignored, as under `nohup`, the user wants the run to outlive the terminal.
    #[cfg(target_os = "linux")]
    if procfs::process::Process::myself()
        .and_then(|process| process.status())
        .is_ok_and(|status| status.sigign & 1 == 0)
    {
        let (mut hangups, token) = (listen(SignalKind::hangup())?, token.clone());
        // A closing terminal sends SIGHUP twice, so it never counts as a second signal.
        tokio::spawn(async move { hangups.recv().await.inspect(|()| token.cancel()) });
    }
    let (interrupt, progress) = (token.clone(), progress.clone());
    tokio::spawn(async move {
        loop {
            tokio::select! {
                _ = interrupts.recv() => {}
                _ = terminations.recv() => {}
            }
            if interrupt.is_cancelled() {
                std::process::exit(Status::Undecided as i32);
            }
            progress.say("interrupted: stopping");
            interrupt.cancel();
        }
    });
    Ok(token)
}
