//! A [`Renderer`] that gives the answers which real Argo CD once gave.

use std::cell::RefCell;
use std::collections::BTreeMap;

use rollcheck_argocd::repository::identity;
use rollcheck_cluster::backend::Rendered;
use rollcheck_core::argocd::digest_of_text;
use semver::Version;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::Error;
use crate::render::{Answer, Generated, Live, Renderer, Repositories, Trial};
use crate::repository::Snapshot;

/// Stands for the address of the checkouts, which differs from run to run.
const BASE: &str = "file:///checkouts";
pub const HOW_TO_RECORD: &str = "record again with `RECORD=1 cargo test --lib snapshots`";

#[derive(Serialize, Deserialize)]
pub struct Recording {
    pub argocd: Version,
    /// A digest of the case's files.
    pub files: String,
    /// By a digest of the question.
    pub answers: RefCell<BTreeMap<String, Value>>,
}

pub struct Player<'a> {
    pub recording: Recording,
    /// If it is given, it answers, and its answers are recorded.
    pub live: Option<&'a Live>,
    pub state: RefCell<State>,
}

/// What an answer depends on, beside the question and the files.
#[derive(Default)]
pub struct State {
    clusters: Vec<Value>,
    live_base: String,
}

impl Player<'_> {
    async fn answer<T: Serialize + DeserializeOwned>(
        &self,
        question: Value,
        ask: impl AsyncFn(&Live, Value) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let (key, live_base) = {
            let state = self.state.borrow();
            (digest_of_text(&json!([state.clusters, question]).to_string()), state.live_base.clone())
        };
        let replaced =
            |value: Value, old, new| serde_json::from_str(&value.to_string().replace(old, new)).unwrap();
        if let Some(live) = self.live {
            let answer = ask(live, replaced(question.clone(), BASE, &live_base)).await?;
            self.recording
                .answers
                .borrow_mut()
                .insert(key.clone(), replaced(json!(answer), &live_base, BASE));
        }
        let answer = self.recording.answers.borrow().get(&key).cloned();
        let answer = answer.unwrap_or_else(|| panic!("Argo CD was never asked {question}; {HOW_TO_RECORD}"));
        Ok(serde_json::from_value(answer).unwrap())
    }
}

impl Renderer for Player<'_> {
    fn version(&self) -> Version {
        self.recording.argocd.clone()
    }

    async fn publish(&self, side: &str, snapshots: &[&Snapshot]) -> Result<Repositories, Error> {
        if let Some(live) = self.live {
            // One cluster serves every case.
            let published = live.publish(&format!("{}/{side}", self.recording.files), snapshots).await?;
            self.state.borrow_mut().live_base =
                published.base.strip_suffix(&format!("/{side}")).unwrap().to_owned();
        }
        let urls = snapshots.iter().flat_map(|snapshot| snapshot.urls.iter().chain([&snapshot.address]));
        Ok(Repositories {
            base: format!("{BASE}/{side}"),
            identities: urls.map(|url| identity(url)).collect(),
        })
    }

    async fn try_out(&self, trial: &Trial<'_>) -> Result<Answer, Error> {
        self.answer(json!(trial), async |live, _| live.try_out(trial).await).await
    }

    async fn set_clusters(&self, secrets: Vec<Value>) -> Result<(), Error> {
        self.state.borrow_mut().clusters.clone_from(&secrets);
        let Some(live) = self.live else { return Ok(()) };
        live.set_clusters(secrets).await
    }

    async fn generate(&self, set: Value) -> Result<Generated, Error> {
        self.answer(set, async |live, set| live.generate(set).await).await
    }

    async fn render(&self, request: Value) -> Result<Rendered, Error> {
        self.answer(request, async |live, request| live.render(request).await).await
    }
}
