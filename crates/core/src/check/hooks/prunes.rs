//! Whether a sync pruned its waves in reverse.

use crate::check::findings::Findings;
use crate::check::violation::{Promise, SYNC_WAVES, seconds};
use crate::history::{Basis, ResultCode, Rule};
use crate::trace::{ApplicationHistory, AppliedWrite, Operation, Trace};

const IN_REVERSE: Promise = Promise {
    id: "pruned-in-reverse",
    rule: Rule::Waves,
    basis: Basis::Documented,
    source: SYNC_WAVES,
    should: "A sync prunes the resources of higher waves first.",
};

const LAST: &str = "PruneLast=true";

pub fn check(trace: &Trace, app: &ApplicationHistory, operation: &Operation, findings: &mut Findings) {
    if operation.request.options.iter().any(|option| option == LAST) {
        return;
    }
    let mut prunes = operation.listed_writes(&trace.objects);
    prunes.retain(|AppliedWrite { key, write, sync_result }| {
        write.deletes
            && !write.marks.has(LAST)
            && sync_result.keys_with(ResultCode::Pruned).any(|pruned| pruned == *key)
    });
    let name = trace.name_of(app);
    for (first, next) in prunes.iter().zip(prunes.iter().skip(1)) {
        let [wave, next_wave] = [first, next].map(|prune| prune.write.marks.wave);
        // A retry may find more to prune than the attempt before.
        if wave == next_wave || operation.attempt_at(first.write.rv) != operation.attempt_at(next.write.rv) {
            continue;
        }
        let violation = (wave < next_wave).then(|| {
            let message = format!(
                "{name} pruned {} (wave {wave}) at {}, before {} (wave {next_wave})",
                first.key,
                seconds(first.write.at.t),
                next.key,
            );
            IN_REVERSE.broken(Some(name), message, &[first.write.at, next.write.at])
        });
        findings.judge(Rule::Waves, violation);
    }
}
