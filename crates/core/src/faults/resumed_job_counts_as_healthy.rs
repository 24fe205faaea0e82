//! A Job that has been suspended counts as Healthy as soon as it is resumed.

use super::prelude::*;

/// When the sync went on, one of its Jobs had been resumed and was still running.
pub const HISTORY: InHistory = By(|case| {
    let cited = case.cited().filter_map(|event| match event {
        Event::Object(object) => Some(object.rv),
        Event::Application(view) => Some(view.rv),
        _ => None,
    });
    let went_on = cited.max().unwrap_or_default();
    let is_resumed = |key: &Key| case.whole.objects.life(key).is_some_and(|life| life.is_resumed_at(went_on));
    let results = case.all_syncs(case.app).iter().flat_map(|sync| &sync.sync_results);
    let mut jobs = results.flat_map(|result| &result.keys).filter(|key| key.kind() == "Job");
    [IN_PHASES, IN_WAVES, AWAITS_HOOKS].into_iter().any(|promise| case.breaks(promise))
        && jobs.any(is_resumed)
});

pub const DUMP: InDump = Never("A dump does not say whether a Job had finished when the sync went on.");

pub const SET: InSet = Never("A queue or a person can suspend any Job, which no manifest foretells.");

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_the_job_was_never_resumed() {
        for work in [Work::Pending, Work::Suspended] {
            near_miss(
                FaultId::ResumedJobCountsAsHealthy,
                "health-resumed-job.3.4.3",
                objects(|object| object.work = object.work.and(Some(work))),
            );
        }
    }
}
