use jiff::{SignedDuration, Timestamp};
use proptest::prelude::*;
use rstest::rstest;

use super::{seeded, strings};
use crate::history::{Application, Window};
use crate::reference::Access::{self, Open, Shut, Unsure};
use crate::reference::Initiator::{self, Automated, Overrunning, Person};

/// For two hours a day, from `hour` on.
fn daily(kind: &str, hour: u8) -> Window {
    Window {
        kind: kind.into(),
        schedule: format!("0 {hour} * * *"),
        duration: "2h".into(),
        applications: strings(&["*"]),
        ..Window::default()
    }
}

fn manual(window: Window) -> Window {
    Window { manual_sync: true, ..window }
}

fn overrun(window: Window) -> Window {
    Window { sync_overrun: true, ..window }
}

/// On a Wednesday in winter, in UTC.
fn at(time: &str) -> Timestamp {
    format!("2025-01-15T{time}Z").parse().unwrap()
}

fn shop() -> Application {
    Application {
        name: "shop-prod".into(),
        namespace: "retail".into(),
        clusters: strings(&["https://eu.example.com/api", "europe"]),
        ..Application::default()
    }
}

#[rstest]
#[case::no_windows(&[], Automated, Open)]
#[case::active_deny(&[daily("deny", 11)], Automated, Shut)]
#[case::idle_deny(&[daily("deny", 20)], Automated, Open)]
#[case::active_allow(&[daily("allow", 11)], Automated, Open)]
#[case::idle_allow(&[daily("allow", 20)], Automated, Shut)]
#[case::one_active_allow_is_enough(&[daily("allow", 20), daily("allow", 11)], Automated, Open)]
#[case::deny_beats_allow(&[daily("allow", 11), daily("deny", 11)], Automated, Shut)]
#[case::a_person_is_bound_too(&[daily("deny", 11)], Person, Shut)]
#[case::manual_sync_in_deny(&[manual(daily("deny", 11))], Person, Open)]
#[case::manual_sync_outside_allow(&[manual(daily("allow", 20))], Person, Open)]
#[case::manual_sync_is_for_people(&[manual(daily("deny", 11))], Automated, Shut)]
#[case::manual_sync_on_one_of_two(&[manual(daily("deny", 11)), daily("deny", 11)], Person, Unsure)]
#[case::no_overrun_by_default(&[daily("deny", 11)], Overrunning, Shut)]
#[case::overrun_into_deny(&[overrun(daily("deny", 11))], Overrunning, Open)]
#[case::overrun_out_of_allow(&[overrun(daily("allow", 9))], Overrunning, Open)]
#[case::overrun_starts_nothing(&[overrun(daily("deny", 11))], Automated, Shut)]
fn at_noon(#[case] windows: &[Window], #[case] initiator: Initiator, #[case] wanted: Access) {
    assert_eq!(access(windows, &shop(), initiator, at("12:00:00")), wanted);
}

#[rstest]
#[case("22:59:57", Open)]
#[case("22:59:59", Unsure)]
#[case("23:00:01.9", Unsure)]
#[case("23:00:03", Shut)]
#[case("00:59:57", Shut)]
#[case("00:59:58.1", Unsure)]
#[case("01:00:01", Unsure)]
#[case("01:00:03", Open)]
fn a_window_spans_midnight_and_its_edges_are_unsure(#[case] time: &str, #[case] wanted: Access) {
    assert_eq!(access(&[daily("deny", 23)], &shop(), Automated, at(time)), wanted);
}

#[rstest]
#[case::in_its_zone("deny", "30 20 * * *", "1h", "Asia/Tokyo", Shut)]
#[case::not_in_utc("deny", "30 11 * * *", "1h", "Asia/Tokyo", Open)]
#[case::wednesday("deny", "30 11 * * 3", "1h", "", Shut)]
#[case::weekend("deny", "30 11 * * 0,6", "1h", "", Open)]
#[case::day_of_month_or_of_week("deny", "30 11 1 * 3", "1h", "", Shut)]
#[case::mixed_units("deny", "0 10 * * *", "2h30m", "", Shut)]
#[case::overlapping_itself("deny", "* * * * *", "1h", "", Shut)]
#[case::unreadable_kind("block", "* * * * *", "1h", "", Unsure)]
#[case::unreadable_schedule("deny", "noon", "1h", "", Unsure)]
#[case::unreadable_duration("deny", "* * * * *", "long", "", Unsure)]
#[case::unreadable_zone("deny", "* * * * *", "1h", "Mars/Olympus", Unsure)]
fn a_schedule_at_noon(
    #[case] kind: &str,
    #[case] schedule: &str,
    #[case] duration: &str,
    #[case] zone: &str,
    #[case] wanted: Access,
) {
    let window = Window {
        schedule: schedule.into(),
        duration: duration.into(),
        time_zone: zone.into(),
        ..daily(kind, 0)
    };
    assert_eq!(access(&[window], &shop(), Automated, at("12:00:00")), wanted);
}

#[rstest]
#[case::name(&["*-prod"], &[], &[], false, Shut)]
#[case::part_of_a_name(&["shop"], &[], &[], false, Open)]
#[case::namespace(&[], &["other", "retail"], &[], false, Shut)]
#[case::cluster_name(&[], &[], &["europe"], false, Shut)]
#[case::cluster_url(&[], &[], &["https://eu.*"], false, Shut)]
#[case::no_selector(&[], &[], &[], false, Open)]
#[case::any_by_default(&["*-dev"], &["retail"], &[], false, Shut)]
#[case::and_with_a_miss(&["*-dev"], &["retail"], &[], true, Open)]
#[case::and_of_those_given(&["*-prod"], &["retail"], &[], true, Shut)]
fn an_active_deny_window_selects_by(
    #[case] applications: &[&str],
    #[case] namespaces: &[&str],
    #[case] clusters: &[&str],
    #[case] and_operator: bool,
    #[case] wanted: Access,
) {
    let window = Window {
        applications: strings(applications),
        namespaces: strings(namespaces),
        clusters: strings(clusters),
        and_operator,
        ..daily("deny", 11)
    };
    assert_eq!(access(&[window], &shop(), Automated, at("12:00:00")), wanted);
}

fn any_window() -> impl Strategy<Value = Window> {
    (prop::sample::select(vec!["allow", "deny"]), 8..14_u8, any::<bool>(), any::<bool>()).prop_map(
        |(kind, hour, manual_sync, sync_overrun)| Window { manual_sync, sync_overrun, ..daily(kind, hour) },
    )
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_daily_window_agrees_with_the_clock(hour in 0..24_u8, minute in 0..1440_i64) {
        let now = at("00:00:30") + SignedDuration::from_mins(minute);
        let is_active = (minute - i64::from(hour) * 60).rem_euclid(1440) < 120;
        let answers = ["deny", "allow"].map(|kind| access(&[daily(kind, hour)], &shop(), Automated, now));
        prop_assert_eq!(answers, if is_active { [Shut, Open] } else { [Open, Shut] });
    }

    #[test]
    fn order_is_irrelevant_and_an_active_deny_shuts_everyone_out(
        mut windows in prop::collection::vec(any_window(), 0..4),
        initiator in prop::sample::select(vec![Automated, Overrunning, Person]),
    ) {
        let ask = |windows: &[Window]| access(windows, &shop(), initiator, at("12:30:00"));
        let answer = ask(&windows);
        windows.reverse();
        prop_assert_eq!(ask(&windows), answer);
        windows.push(daily("deny", 12));
        prop_assert_ne!(ask(&windows), Open);
    }

    #[test]
    fn what_admits_automation_admits_everyone(windows in prop::collection::vec(any_window(), 0..4)) {
        let answers = [Automated, Overrunning, Person].map(|who| access(&windows, &shop(), who, at("12:30:00")));
        prop_assert!(answers[0] == Shut || answers == [Open; 3]);
    }
}

fn access(windows: &[Window], view: &Application, initiator: Initiator, at: jiff::Timestamp) -> Access {
    rollcheck_argocd::window::should_hold(windows, view.target(), initiator, at)
}
