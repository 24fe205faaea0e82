//! Lets a controller's cache fall behind, and catch up again.

use futures::future::try_join_all;
use rollcheck_core::history::{Controller, Event};

use super::Error;
use super::play::Player;

impl Player<'_> {
    pub async fn lag(&self, controller: Controller, kind: &str) -> Result<(), Error> {
        self.journal.log(Event::Lag { controller, kind: kind.to_owned(), behind: true });
        let lags = self.journal.state().trace.lags.clone();
        let kinds = lags.iter().filter(|(lagging, _)| *lagging == controller);
        let resources = try_join_all(kinds.map(|(_, kind)| self.objects.plural(kind))).await?;
        Ok(self.cluster.lag(controller, resources).await?)
    }

    pub async fn end_lags(&self) -> Result<(), Error> {
        let lags = self.journal.state().trace.lags.clone();
        for (controller, kind) in lags {
            self.journal.log(Event::Lag { controller, kind, behind: false });
            self.cluster.lag(controller, Vec::new()).await?;
        }
        Ok(())
    }

    /// Whether the controller would answer a refresh, which is an annotation on an object of its own kind.
    pub fn hears(&self, controller: Controller) -> bool {
        let kind = match controller {
            Controller::Application => "Application",
            Controller::ApplicationSet => "ApplicationSet",
        };
        !self.paused.contains(&controller)
            && !self.journal.state().trace.lags.contains(&(controller, kind.to_owned()))
    }
}
