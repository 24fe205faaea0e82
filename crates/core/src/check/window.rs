//! `window`: nothing is applied while a sync window forbids it.

use super::accounting::{Cause, Ledger};
use super::findings::Findings;
use super::violation::{Promise, seconds};
use crate::history::{Basis, Rule, SyncStatus};
use crate::reference::{Access, Initiator};
use crate::trace::{ApplicationHistory, Trace};

const RESPECTED: Promise = Promise {
    id: "windows-respected",
    rule: Rule::Window,
    basis: Basis::Documented,
    source: "https://argo-cd.readthedocs.io/en/stable/user-guide/sync_windows/",
    should: "Nothing is applied while a sync window forbids it.",
};

pub fn check(ledger: &Ledger, findings: &mut Findings) {
    let trace = ledger.trace;
    for entry in &ledger.entries {
        let writers = match entry.cause {
            Cause::Sync(app, operation, _) => vec![(app, Some(operation))],
            // A write that belongs to no sync still bypasses the window, so judge it for each owner.
            Cause::Unknown if !entry.write.deletes => {
                entry.owners.iter().map(|owner| (*owner, None)).collect()
            }
            _ => continue,
        };
        for (app, operation) in writers {
            let (at, name) = (entry.write.at, trace.name_of(app));
            let then = app.settings_until(entry.write.rv).last();
            if then
                .is_none_or(|then| trace.projects.windows(&then.view, entry.write.made_by).next().is_none())
            {
                continue;
            }
            let initiator =
                operation.map_or(Initiator::Automated, |operation| trace.initiator(app, operation));
            match trace.access_then(app, initiator, entry.seen()) {
                Access::Open => findings.judge(Rule::Window, None),
                Access::Unsure => {}
                Access::Shut => {
                    let message = format!(
                        "{} of {name} was written at {}, while its project's windows forbade a sync",
                        entry.key,
                        seconds(at.t)
                    );
                    findings.judge(Rule::Window, Some(RESPECTED.broken(Some(name), message, &[at])));
                }
            }
        }
    }
}

/// An application that a shut window keeps OutOfSync at a standstill is a case in which the rule held.
pub fn count_held(trace: &Trace, findings: &mut Findings) {
    let is_held = |app: &&ApplicationHistory| {
        app.view.sync == SyncStatus::OutOfSync
            && trace.access(app, Initiator::Automated, trace.now) == Access::Shut
    };
    findings.count(Rule::Window, trace.live_applications().filter(is_held).count());
}
