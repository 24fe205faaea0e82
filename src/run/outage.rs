//! Takes the run's repositories out of Argo CD's reach, and brings them back.

use rollcheck_core::history::{Event, Purpose};

use super::Error;
use super::play::Player;

impl Player<'_> {
    /// Argo CD finds out that git is down when it next looks. It is told that git is up, in place of its periodic resync.
    pub async fn set_git(&mut self, reachable: bool) -> Result<(), Error> {
        // The recorder goes on reading the repositories, so it must not look while they move.
        let renderings = self.watches.renderings.lock().await;
        let mut place = self.renderer.place.write().await;
        self.journal.log(Event::Git { reachable });
        place.is_away = !reachable;
        for (name, git) in &mut self.repositories {
            let dir = self.cluster.facts().repositories.join(&place.of(name)).dir;
            git.move_to(&dir).map_err(|cause| Error::Directory(dir, cause))?;
        }
        drop((place, renderings));
        if reachable { self.barrier(Purpose::Announce).await } else { Ok(()) }
    }
}
