//! When a sync window is active, in Argo CD's own dialect: robfig/cron's five fields, and Go's durations.

use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

use super::Window;

const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const DAYS: [&str; 7] = ["sun", "mon", "tue", "wed", "thu", "fri", "sat"];
/// The library looks five years ahead.
const DAYS_AHEAD: usize = 5 * 366;
/// Set beside a field's values if it was written as `*` or `?`.
const STAR: u64 = 1 << 63;

#[derive(Debug, Clone)]
pub struct Schedule {
    /// The minutes, hours, days of the month, months and days of the week, as bits.
    fields: [u64; 5],
    duration: SignedDuration,
    /// The window's `timeZone`, and any `CRON_TZ=` of its schedule. Argo CD applies one after the other.
    zones: Vec<TimeZone>,
}

impl Schedule {
    /// The error names the field at fault.
    pub fn of(window: &Window) -> Result<Self, &'static str> {
        let zone = |name: &str| {
            if name.is_empty() {
                Some(TimeZone::UTC)
            } else {
                TimeZone::get(name).ok().filter(|zone| zone.iana_name() == Some(name))
            }
        };
        let mut zones = vec![zone(&window.time_zone).ok_or("timeZone")?];
        let mut words = Vec::from_iter(window.schedule.split_whitespace());
        if let Some(name) = ["TZ=", "CRON_TZ="]
            .iter()
            .find_map(|prefix| window.schedule.split(' ').next()?.strip_prefix(prefix))
        {
            zones.push(zone(name).ok_or("schedule")?);
            words.remove(0);
        }
        let [minute, hour, day, month, weekday] = words[..] else { return Err("schedule") };
        let fields = || {
            Some([
                field(minute, 0, 59, &[])?,
                field(hour, 0, 23, &[])?,
                field(day, 1, 31, &[])?,
                field(month, 1, 12, &MONTHS)?,
                field(weekday, 0, 6, &DAYS)?,
            ])
        };
        Ok(Self {
            fields: fields().ok_or("schedule")?,
            duration: go_duration(&window.duration).ok_or("duration")?,
            zones,
        })
    }

    /// Argo CD takes the zone's offset at that moment for the whole window, so a change of daylight saving moves its end.
    fn offset(&self, at: Timestamp) -> SignedDuration {
        SignedDuration::from_secs(self.zones.iter().map(|zone| i64::from(zone.to_offset(at).seconds())).sum())
    }

    /// A date that never comes, such as 30 February, makes Argo CD take the window for always active.
    pub fn is_active(&self, at: Timestamp) -> Option<bool> {
        Some(
            self.next_start(at.checked_sub(self.duration).ok()?, self.offset(at))
                .is_none_or(|start| start <= at),
        )
    }

    /// The next moment at which it may begin or end.
    pub fn next_edge(&self, after: Timestamp) -> Option<Timestamp> {
        let offset = self.offset(after);
        let start = self.next_start(after, offset)?;
        let end = || {
            self.next_start(after.checked_sub(self.duration).ok()?, offset)?.checked_add(self.duration).ok()
        };
        let shifts = self.zones.iter().filter_map(|zone| Some(zone.following(after).next()?.timestamp()));
        shifts.chain(end()).chain([start]).min()
    }

    fn next_start(&self, after: Timestamp, offset: SignedDuration) -> Option<Timestamp> {
        let [minutes, hours, ..] = self.fields;
        let wall = TimeZone::UTC.to_datetime(after.checked_add(offset).ok()?);
        let days = std::iter::successors(Some(wall.date()), |day| day.tomorrow().ok()).take(DAYS_AHEAD);
        let start = days.filter(|day| self.has_day(*day)).find_map(|day| {
            let first = if day == wall.date() {
                i16::from(wall.hour()) * 60 + i16::from(wall.minute()) + 1
            } else {
                0
            };
            let mut times = (first..24 * 60).map(|minutes| ((minutes / 60) as i8, (minutes % 60) as i8));
            times
                .find(|(hour, minute)| has(hours, *hour) && has(minutes, *minute))
                .map(|(hour, minute)| day.at(hour, minute, 0, 0))
        })?;
        TimeZone::UTC.to_timestamp(start).ok()?.checked_sub(offset).ok()
    }

    /// If both kinds of day are restricted, either will do.
    fn has_day(&self, date: Date) -> bool {
        let [.., days, months, weekdays] = self.fields;
        let (by_month, by_week) =
            (has(days, date.day()), has(weekdays, date.weekday().to_sunday_zero_offset()));
        has(months, date.month())
            && if (days | weekdays) & STAR != 0 { by_month && by_week } else { by_month || by_week }
    }
}

fn has(bits: u64, value: i8) -> bool {
    bits >> value & 1 == 1
}

fn field(text: &str, min: usize, max: usize, names: &[&str]) -> Option<u64> {
    let number = |word: &str| {
        names
            .iter()
            .position(|name| name.eq_ignore_ascii_case(word))
            .map(|index| min + index)
            .or_else(|| word.parse().ok())
    };
    let range = |text: &str| {
        let (span, step) = text.split_once('/').map_or((text, None), |(span, step)| (span, Some(step)));
        let stride: usize = step.map_or(Some(1), |step| step.parse().ok()).filter(|stride| *stride > 0)?;
        let (first, last, star) = match span.split('-').collect::<Vec<_>>()[..] {
            ["*" | "?", ..] => (min, max, if stride == 1 { STAR } else { 0 }),
            [only] => (number(only)?, if step.is_some() { max } else { number(only)? }, 0),
            [first, last] => (number(first)?, number(last)?, 0),
            _ => return None,
        };
        (min <= first && first <= last && last <= max)
            .then(|| (first..=last).step_by(stride).fold(star, |bits, value| bits | 1 << value))
    };
    text.split(',').filter(|part| !part.is_empty()).try_fold(0, |bits, part| Some(bits | range(part)?))
}

fn go_duration(text: &str) -> Option<SignedDuration> {
    let (sign, mut rest) =
        text.strip_prefix('-').map_or((1.0, text.strip_prefix('+').unwrap_or(text)), |rest| (-1.0, rest));
    if rest == "0" {
        return Some(SignedDuration::ZERO);
    }
    let (is_digit, mut seconds) = (|letter: char| letter.is_ascii_digit() || letter == '.', None);
    while !rest.is_empty() {
        let (number, after) = rest.split_at(rest.find(|letter| !is_digit(letter))?);
        let (unit, after) = after.split_at(after.find(is_digit).unwrap_or(after.len()));
        let scale = match unit {
            "h" => 3600.0,
            "m" => 60.0,
            "s" => 1.0,
            "ms" => 1e-3,
            "us" | "µs" | "μs" => 1e-6,
            "ns" => 1e-9,
            _ => return None,
        };
        (seconds, rest) = (Some(seconds.unwrap_or(0.0) + number.parse::<f64>().ok()? * scale), after);
    }
    // Go counts nanoseconds in 64 bits.
    SignedDuration::try_from_secs_f64(sign * seconds.filter(|seconds| *seconds < i64::MAX as f64 / 1e9)?).ok()
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    fn read(schedule: &str, duration: &str, zone: &str) -> Result<Schedule, &'static str> {
        Schedule::of(&Window {
            schedule: schedule.into(),
            duration: duration.into(),
            time_zone: zone.into(),
            ..Window::default()
        })
    }

    #[rstest]
    fn a_schedule_of_another_dialect_is_refused(
        #[values(
            "@daily",
            "0 0 0 * * *",
            "0 0 * * 7",
            "0 0 L * *",
            "0 0 * * 1#2",
            "0 22-2 * * *",
            "*/0 * * * *",
            ""
        )]
        schedule: &str,
    ) {
        assert_eq!(read(schedule, "1h", "").err(), Some("schedule"));
    }

    #[rstest]
    #[case("1h30m", Some(5_400))]
    #[case("1.5h30s", Some(5_430))]
    #[case("30m1h", Some(5_400))]
    #[case(".5m", Some(30))]
    #[case("0", Some(0))]
    #[case("1d", None)]
    #[case("PT1H", None)]
    #[case("1h 30m", None)]
    #[case("1H", None)]
    #[case("60", None)]
    #[case("9999999h", None)]
    fn durations_are_go_s(#[case] text: &str, #[case] seconds: Option<i64>) {
        assert_eq!(go_duration(text).map(|duration| duration.as_secs()), seconds);
    }

    #[rstest]
    #[case::either_day("0 0 13 * fri", "24h", "", "2026-12-25T12:00Z", true)]
    #[case::a_step_is_no_star("0 0 */2 * mon", "24h", "", "2026-12-28T12:00Z", true)]
    #[case::a_star_needs_both("0 0 ? * mon", "24h", "", "2026-12-29T12:00Z", false)]
    #[case::from_a_start("5/20 * * * *", "1m", "", "2026-12-29T12:45:30Z", true)]
    #[case::never_is_always("0 0 30 2 *", "1h", "", "2026-12-29T12:00Z", true)]
    #[case::shortened_in_spring("0 0 * * *", "4h", "Europe/Berlin", "2026-03-29T02:30Z", false)]
    #[case::lengthened_in_autumn("0 0 * * *", "4h", "Europe/Berlin", "2026-10-25T02:30Z", true)]
    fn a_window_is_active(
        #[case] schedule: &str,
        #[case] duration: &str,
        #[case] zone: &str,
        #[case] at: &str,
        #[case] is_active: bool,
    ) {
        assert_eq!(read(schedule, duration, zone).unwrap().is_active(at.parse().unwrap()), Some(is_active));
    }
}
