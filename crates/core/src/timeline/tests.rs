use super::*;
use crate::history::History;
use crate::judge;

fn sample(name: &str) -> History {
    let path = format!("{}/../../tests/samples/format-1/history-{name}.jsonl", env!("CARGO_MANIFEST_DIR"));
    History::parse(&std::fs::read(path).unwrap()).unwrap()
}

fn lane<'a>(timeline: &'a Timeline, name: &str) -> &'a Lane {
    timeline.lanes().find(|lane| lane.name == name).unwrap()
}

#[test]
fn in_a_rollout_that_passes_no_lane_applies_while_it_must_wait() {
    let timeline = Timeline::of(&sample("in-order"));
    let steps: Vec<_> = timeline.groups.iter().map(|group| (group.step, &*group.lanes[0].name)).collect();
    assert_eq!(steps, [(Some(1), "dev"), (Some(2), "staging"), (Some(3), "prod")]);
    for lane in timeline.lanes() {
        assert!(lane.revision.changes().count() > 0);
        for (at, _) in lane.revision.changes() {
            assert!(!matches!(lane.allowed.at_line(at.line), Some(Allowance::AwaitsStep(_))), "{lane:?}");
        }
        assert_eq!(lane.phase.at_line(timeline.end.line), Some(&Phase::Done));
    }
    assert!(
        lane(&timeline, "prod")
            .allowed
            .changes()
            .any(|(_, allowance)| allowance == Some(&Allowance::AwaitsStep(2)))
    );
}

#[test]
fn a_stall_shows_as_a_lane_that_should_sync_where_the_checker_cites_it() {
    let history = sample("stalled");
    let (timeline, violation) = (Timeline::of(&history), judge(&history).violations.remove(0));
    let (stalled, line) = (lane(&timeline, &violation.application.unwrap()), violation.lines.last().unwrap());
    assert_eq!(stalled.allowed.at_line(*line), Some(&Allowance::Due));
    assert_eq!(stalled.revision.at_line(*line), None);
    assert_eq!(lane(&timeline, "dev").allowed.at_line(*line), Some(&Allowance::Done));
    assert!(timeline.marks.iter().any(|mark| mark.kind == MarkKind::Nudge));
}

#[test]
fn the_scale_keeps_the_order_of_events() {
    let history = sample("in-order");
    let scale = Scale::of(&Timeline::of(&history));
    let places =
        history.records.iter().map(|(line, record)| scale.place(Moment { line: *line, t: record.t }));
    let places: Vec<f64> = places.collect();
    assert!(places.is_sorted() && places[0] >= 0.0 && places.last() == Some(&1.0), "{places:?}");
}

#[test]
fn a_digest_keeps_the_lane_at_fault() {
    let history = sample("stalled");
    let (mut timeline, violations) = (Timeline::of(&history), judge(&history).violations);
    for group in &mut timeline.groups {
        let copies = (0..50).map(|number| Lane { name: format!("copy-{number}"), ..group.lanes[0].clone() });
        let copies: Vec<_> = copies.filter(|_| group.step == Some(2)).collect();
        group.lanes.splice(..0, copies.clone());
        group.lanes.extend(copies.into_iter().map(|lane| Lane { name: lane.name + "b", ..lane }));
    }
    let digest = timeline.digest(&violations, 4);
    assert!(digest.lanes().count() <= 4);
    assert!(digest.lanes().any(|lane| Some(&lane.name) == violations[0].application.as_ref()));
    assert!(digest.lanes().any(|lane| lane.name == "dev"));
}
