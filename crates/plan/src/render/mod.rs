//! Has real Argo CD render a user's sets and sources, on a local cluster that can reach nothing of theirs.

mod expand;
mod generate;
mod live;
mod obstacles;
mod publish;
mod repositories;
mod rewrite;
mod tree;
mod trials;

pub use expand::Expanded;
pub use live::Live;
pub use obstacles::value_file;
pub use repositories::Repositories;
pub use rewrite::{Rewriter, steering_fields, tags};
use rollcheck_cluster::backend::Rendered;
use semver::Version;
use serde_json::Value;
pub use tree::{BASE, HEAD, Tree, Workshop};
pub use trials::{Answer, Trial};

use crate::Error;
use crate::repository::Snapshot;

/// How many questions Argo CD is asked at once.
pub const AT_ONCE: usize = 4;

/// A set's applications, or Argo CD's message of why it has none. That message can quote a user's values.
pub type Generated = Result<Vec<Value>, String>;

/// All that `plan` asks of Argo CD. The tests answer from recordings of [`Live`].
pub trait Renderer {
    fn version(&self) -> Version;
    /// Lets Argo CD read these files. `side` keeps those of two revisions apart.
    async fn publish(&self, side: &str, snapshots: &[&Snapshot]) -> Result<Repositories, Error>;
    /// Replaces the cluster Secrets that generators see.
    async fn set_clusters(&self, secrets: Vec<Value>) -> Result<(), Error>;
    /// Runs the generators and the template of an ApplicationSet.
    async fn generate(&self, set: Value) -> Result<Generated, Error>;
    /// Has the repo server answer a `ManifestRequest`, to which the cluster's version and kinds are added.
    async fn render(&self, request: Value) -> Result<Rendered, Error>;
    /// Has the API server say whether it would take an object.
    async fn try_out(&self, trial: &Trial<'_>) -> Result<Answer, Error>;
}
