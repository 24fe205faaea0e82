//! Writes that a sync's own options rule out.

use crate::check::accounting::{Cause, Ledger};
use crate::check::findings::Findings;
use crate::check::violation::{Promise, SYNC_OPTIONS, seconds};
use crate::history::{Basis, Rule};

pub const ONLY_OUT_OF_SYNC: Promise = Promise {
    id: "applies-only-out-of-sync",
    rule: Rule::Unasked,
    basis: Basis::Documented,
    source: SYNC_OPTIONS,
    should: "With ApplyOutOfSyncOnly, a sync leaves alone the resources that are in sync.",
};

pub const NOT_SHARED: Promise = Promise {
    id: "leaves-shared-resources",
    should: "With FailOnSharedResource, a sync does not apply another application's resource.",
    ..ONLY_OUT_OF_SYNC
};

pub fn check_writes(ledger: &Ledger, findings: &mut Findings) {
    let trace = ledger.trace;
    for entries in ledger.entries.chunk_by(|one, other| one.key == other.key) {
        for (index, entry) in entries.iter().enumerate().skip(1) {
            let (key, write, before) = (entry.key, entry.write, entries[index - 1].write);
            let Cause::Sync(app, operation, result) = entry.cause else { continue };
            // Argo CD is sure to know the object as it was only if a whole round lies between the two writes.
            let is_known =
                || trace.rounds.iter().any(|(began, ended)| before.at < *began && *ended < operation.at);
            if operation.request.options.is_empty()
                || write.deletes
                || before.deletes
                || write.marks.hook.is_some()
                || !is_known()
            {
                continue;
            }
            let last_sync = entries[..index].iter().rev().find_map(|earlier| match earlier.cause {
                Cause::Sync(writer, _, result) => Some((writer, result.output.as_ref()?.declares(key)?)),
                _ => None,
            });
            let Some((writer, manifest)) = last_sync else { continue };
            let has = |option: &str| operation.request.options.iter().any(|written| written == option);
            let (promise, fault) = if has("FailOnSharedResource=true") && !std::ptr::eq(writer, app) {
                let is_still_its_own = writer.exists
                    && writer.output.as_ref().is_some_and(|output| output.declares(key).is_some());
                (NOT_SHARED, is_still_its_own.then(|| format!("it belongs to {}", trace.name_of(writer))))
            } else if has("ApplyOutOfSyncOnly=true") && std::ptr::eq(writer, app) {
                let is_unchanged =
                    result.output.as_ref().and_then(|output| output.declares(key)) == Some(manifest);
                let is_in_sync =
                    is_unchanged && operation.differing.iter().all(|(_, differing)| differing != key);
                (ONLY_OUT_OF_SYNC, is_in_sync.then(|| "it was in sync".to_owned()))
            } else {
                continue;
            };
            let name = trace.name_of(app);
            let violation = fault.map(|why| {
                let message = format!("{name} applied {key} at {}, though {why}", seconds(write.at.t));
                promise.broken(Some(name), message, &[operation.at, write.at])
            });
            findings.judge(Rule::Unasked, violation);
        }
    }
}
