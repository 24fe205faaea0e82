//! Prints how rollcheck's speed compares with a baseline from the same run. `docs/performance.md` has the method.
//!
//! `cargo bench -- start stall` runs only those groups.

mod dumps;
mod plans;
mod runs;
mod scale;
mod tool;

use tool::Tool;

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;
type Group = fn(&Tool) -> Outcome;

const GROUPS: [(&str, Group); 7] = [
    ("start", runs::start),
    ("stall", runs::stall_and_overhead),
    ("jobs", runs::jobs),
    ("scale", scale::applications),
    ("events", scale::events),
    ("explain", dumps::explain),
    ("plan", plans::plan),
];

fn main() -> Outcome {
    let args: Vec<String> = std::env::args().skip(1).collect();
    // `cargo test --all-targets` runs this too, without that flag.
    if !args.iter().any(|arg| arg == "--bench") {
        return Ok(());
    }
    let chosen: Vec<_> = args.iter().filter(|arg| !arg.starts_with('-')).collect();
    if let Some(unknown) = chosen.iter().find(|word| GROUPS.iter().all(|(name, _)| name != *word)) {
        return Err(format!("`{unknown}` is none of {:?}", GROUPS.map(|(name, _)| name)).into());
    }
    println!("| Measure | Figure | Baseline | Ratio | Target | |\n|---|---|---|---|---|---|");
    let (tool, mut failures) = (Tool::new()?, Vec::new());
    for (name, group) in GROUPS {
        if chosen.is_empty() || chosen.iter().any(|word| *word == name) {
            failures.extend(group(&tool).err().map(|error| format!("{name}: {error}")));
        }
    }
    if failures.is_empty() { Ok(()) } else { Err(failures.join("; ").into()) }
}

fn row(measure: &str, figure: f64, baseline: f64, unit: &str, target: f64) {
    let ratio = figure / baseline;
    let met = if ratio <= target { "met" } else { "missed" };
    println!("| {measure} | {figure:.2} {unit} | {baseline:.2} {unit} | {ratio:.3} | {target} | {met} |");
}

/// Takes turns, so that a slow spell of the machine falls on all alike, and returns each one's median.
fn medians<const N: usize>(rounds: usize, mut round: impl FnMut() -> Outcome<[f64; N]>) -> Outcome<[f64; N]> {
    let samples = (0..rounds).map(|_| round()).collect::<Outcome<Vec<_>>>()?;
    Ok(std::array::from_fn(|index| {
        let mut seconds: Vec<f64> = samples.iter().map(|sample| sample[index]).collect();
        seconds.sort_by(f64::total_cmp);
        seconds[rounds / 2]
    }))
}
