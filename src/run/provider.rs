//! Plays the storage and the load balancer that `local` lacks: binds claims and gives addresses, as the scenario decides.

use std::collections::HashMap;
use std::time::Duration;

use rollcheck_core::history::{Fate, Key, Object, Work};
use rollcheck_core::trace::Trace;
use serde_json::{Value, json};
use tokio::time::sleep;

use super::objects::Objects;
use super::{Error, if_found};
use crate::record::Journal;

/// Reserved for documentation, so it leads nowhere.
const ADDRESS: &str = "192.0.2.1";
/// Lets events pile up, since each pass looks at every object.
const PACE: Duration = Duration::from_millis(100);

/// Runs until it is dropped, or until the cluster refuses a write. It goes by the history, so that the many scenarios
/// with none of these objects pay for no watch of them.
pub async fn drive(journal: &Journal, objects: &Objects) -> Error {
    let (mut changes, mut written) = (journal.subscribe(), HashMap::new());
    loop {
        let _ = changes.changed().await;
        let due = due(&journal.state().trace);
        for (key, version) in due {
            if written.insert(key.clone(), version.clone()).as_ref() == Some(&version) {
                continue;
            }
            if let Err(cause) = if_found(objects.built_in(&key).merge_status(&version.1).await) {
                return Error::refused(format!("set the status of {key}"))(cause);
            }
        }
        sleep(PACE).await;
    }
}

/// Each object that needs another status, with its resource version and that status.
fn due(trace: &Trace) -> Vec<(Key, (u64, Value))> {
    let unfinished =
        trace.objects.all_live().filter(|object| object.work.is_some_and(|work| work != Work::Ready));
    let ours =
        unfinished.filter(|object| object.key.is_provided() && object.key.namespace() == trace.header.id);
    let next = |object: &Object| {
        Some((object.key.clone(), (object.rv, next_status(object, trace.objects.fate(&object.key))?)))
    };
    ours.filter_map(next).collect()
}

/// `fate` is `None` if no step has named the object.
fn next_status(object: &Object, fate: Option<Fate>) -> Option<Value> {
    let default = if object.work == Some(Work::Pending) { Fate::Release } else { Fate::Hold };
    let is_claim = object.key.kind() == "PersistentVolumeClaim";
    match (fate.unwrap_or(default), is_claim) {
        _ if object.deleting => None,
        (Fate::Release, true) => Some(json!({"phase": "Bound"})),
        (Fate::Release, false) => Some(json!({"loadBalancer": {"ingress": [{"ip": ADDRESS}]}})),
        (Fate::Fail, true) if object.work != Some(Work::Failed) => Some(json!({"phase": "Lost"})),
        (Fate::Hold | Fate::Fail, _) => None,
    }
}
