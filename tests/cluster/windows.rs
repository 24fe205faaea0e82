//! `plan` reads sync windows as real Argo CD does.

use std::fs;

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use crate::Private;
use crate::plan::{rollcheck, set};

const ZONES: [&str; 7] = [
    "",
    "UTC",
    "Europe/Berlin",
    "America/St_Johns",
    "Asia/Kathmandu",
    "Australia/Lord_Howe",
    "Pacific/Kiritimati",
];
/// Argo CD calls a window that it cannot read inactive. Either of these makes any that it can read active.
const AGES: &str = "50000h";
const NEVER: &str = "0 0 30 2 *";

fn window(schedule: &str, duration: &str, zone: &str) -> Value {
    json!({"kind": "deny", "schedule": schedule, "duration": duration, "timeZone": zone, "applications": ["*"]})
}

fn field(random: &mut StdRng, (min, max): (u8, u8), names: &[&str]) -> String {
    let [one, other] = [(); 2].map(|()| random.random_range(min..=max));
    let (low, high, step) = (one.min(other), one.max(other), random.random_range(1..=max / 2));
    let name = |value: u8| names.get(usize::from(value - min)).map_or(value.to_string(), ToString::to_string);
    match random.random_range(0..10) {
        0 => format!("{low}-{high}"),
        1 => format!("*/{step}"),
        2 => format!("{low}/{step}"),
        3 => format!("{low}-{high}/{step}"),
        4 => format!("{},{}", name(one), name(other)),
        5 => format!("{}-{}", name(low), name(high)),
        6 => "?".to_owned(),
        _ => "*".to_owned(),
    }
}

fn fields(random: &mut StdRng) -> [String; 5] {
    let months = ["jan", "FEB", "Mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
    [
        field(random, (0, 59), &[]),
        field(random, (0, 23), &[]),
        field(random, (1, 31), &[]),
        field(random, (1, 12), &months),
        field(random, (0, 6), &["sun", "MON", "Tue", "wed", "thu", "fri", "sat"]),
    ]
}

fn generated(random: &mut StdRng) -> Vec<Value> {
    let mut windows = Vec::new();
    for _ in 0..200 {
        let duration = ["1m", "10m", "1h30m", "2.5h", "30h"].choose(random).unwrap();
        let prefix = ["", "", "", "CRON_TZ=Asia/Tokyo ", "TZ=UTC "].choose(random).unwrap();
        let schedule = format!("{prefix}{}", fields(random).join(" "));
        windows.push(window(&schedule, duration, ZONES.choose(random).unwrap()));

        let mut words = fields(random);
        let odd = "0 7 13 24 32 60 L 5L 15W 1#2 H 5-1 */0 1,,2 , -1 +1 01 1-2-3 *-5 1/2/3 */+2 mon jan monday 1.5 @daily";
        words[random.random_range(0..5)] = Vec::from_iter(odd.split(' ')).choose(random).unwrap().to_string();
        let words =
            &[&words[..], &["*".to_owned()]].concat()[..*[4, 5, 5, 5, 5, 5, 6].choose(random).unwrap()];
        windows.push(window(&words.join(" "), AGES, ""));

        let parts = [
            "1h", "30m", "1.5h", ".5m", "1.s", "9ms", "1µs", "0", "1d", "1H", "h", ".", " ", "-", "+",
            "9999999h",
        ];
        let duration =
            String::from_iter((0..random.random_range(1..=2)).map(|_| *parts.choose(random).unwrap()));
        windows.push(window(NEVER, &duration, ""));
    }
    windows
}

/// A zone in the TZif format, whose offset changes once.
fn zone(at: i64, offsets: [i32; 2]) -> Vec<u8> {
    let counts = [0, 0, 0, 1, 2, 4].map(u32::to_be_bytes).concat();
    let types = offsets.map(|offset| [&offset.to_be_bytes()[..], &[0, 0]].concat()).concat();
    [&b"TZif"[..], &[0; 16], &counts, &i32::try_from(at).unwrap().to_be_bytes(), &[1], &types, b"ZZZ\0"]
        .concat()
}

/// Neither program's clock can be set, so both get zones whose clocks change within hours of now.
fn around_a_change(private: &Private) -> Vec<Value> {
    let (now, dir) = (jiff::Timestamp::now().as_second(), private.dir.path().join("zones/Test"));
    fs::create_dir_all(&dir).unwrap();
    let mut windows = Vec::new();
    for (season, offsets) in [("Spring", [3600, 7200]), ("Autumn", [7200, 3600])] {
        for (when, minutes) in [("Earlier", -150), ("Just", -20), ("Soon", 20)] {
            fs::write(dir.join(format!("{season}{when}")), zone(now + 60 * minutes, offsets)).unwrap();
            let each =
                (0..24).flat_map(|hour| ["1h", "4h"].map(|duration| (format!("0 {hour} * * *"), duration)));
            windows.extend(
                each.map(|(start, duration)| window(&start, duration, &format!("Test/{season}{when}"))),
            );
        }
    }
    windows
}

/// Returns how many windows are active, inactive and unreadable.
fn compare(private: &Private, directions: &str, windows: &[Value], zones: Option<&str>) -> [usize; 3] {
    let project = json!({
        "apiVersion": "argoproj.io/v1alpha1", "kind": "AppProject",
        "metadata": {"name": "windows"}, "spec": {"syncWindows": windows},
    });
    fs::write(private.dir.path().join("project.json"), project.to_string()).unwrap();
    let zones = zones.map(|zone| private.dir.path().join(zone));
    let variables = || zones.iter().flat_map(|dir| [("ZONEINFO", dir), ("TZDIR", dir)]);
    let run = |ending: &str, args: &str| {
        let line = directions.lines().find_map(|line| line.strip_suffix(ending)).unwrap();
        let words = shlex::split(&format!("{line} {args}")).unwrap();
        let mut command = assert_cmd::Command::from(crate::unconfigured(&words[0], private.dir.path()));
        String::from_utf8(
            command.args(&words[1..]).envs(variables()).assert().success().get_output().stdout.clone(),
        )
        .unwrap()
    };
    run(" get applications", "apply --server-side --filename project.json");
    let real = || {
        let table = run(" app list", "proj windows list windows");
        Vec::from_iter(table.lines().skip(1).map(|row| row.split_whitespace().nth(1) == Some("Active")))
    };

    let before = real();
    let output = rollcheck(private, "plan project.json --json")
        .arg(set("shop.yaml"))
        .envs(variables())
        .output()
        .unwrap();
    let (plan, after) = (serde_json::from_slice::<Value>(&output.stdout).unwrap(), real());
    let project =
        plan["projects"].as_array().unwrap().iter().find(|project| project["name"] == "windows").unwrap();
    let (mut counts, mut differing) = ([0; 3], Vec::new());
    // A window may have begun or ended meanwhile.
    for index in (0..windows.len()).filter(|index| before[*index] == after[*index]) {
        let open = project["windows"][index]["open"].as_bool();
        counts[open.map_or(2, usize::from)] += 1;
        let is_told_apart = windows[index]["duration"] == AGES || windows[index]["schedule"] == NEVER;
        if open != if is_told_apart { before[index].then_some(false) } else { Some(!before[index]) } {
            differing.push(format!("{}: open is {open:?}", windows[index]));
        }
    }
    assert!(differing.is_empty(), "{differing:#?}");
    counts
}

#[test]
fn generated_windows_are_read_as_argo_cd_reads_them() {
    let private = Private::new();
    let directions =
        String::from_utf8(rollcheck(&private, "up").assert().success().get_output().stdout.clone()).unwrap();
    let counts = compare(&private, &directions, &generated(&mut StdRng::seed_from_u64(1)), None);
    assert!(counts.iter().all(|count| *count >= 30), "{counts:?}");
    let [active, inactive, unreadable] =
        compare(&private, &directions, &around_a_change(&private), Some("zones"));
    assert!(active >= 15 && inactive >= 200 && unreadable == 0, "{active}, {inactive}, {unreadable}");
}
