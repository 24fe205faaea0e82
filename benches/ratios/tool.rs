//! Runs the built command, and reads what it cost from `/proc`.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use nix::sys::wait::{Id, WaitPidFlag, waitid};
use nix::unistd::Pid;
use serde_json::Value;

use crate::Outcome;

/// `/proc` counts in hundredths of a second on every Linux.
const TICKS: f64 = 100.0;

/// Works in a directory that stays, for a look at the histories.
pub struct Tool {
    pub dir: PathBuf,
}

pub struct Cost {
    pub seconds: f64,
    pub to_first_line: f64,
    pub own_cpu: f64,
    /// That of every process that it started.
    pub stack_cpu: f64,
    pub peak_mib: f64,
}

impl Tool {
    pub fn new() -> Outcome<Self> {
        let tool = Self { dir: Path::new(env!("CARGO_TARGET_TMPDIR")).join("ratios") };
        fs::create_dir_all(&tool.dir)?;
        if tool.output(&["doctor"])?.contains("Up until") {
            return Err("a kept cluster would be used in place of a new one; run `rollcheck down`".into());
        }
        Ok(tool)
    }

    /// Of the caller's options, only kind gets its images and manifest.
    fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_rollcheck"));
        let is_for_kind = |name: &str| name.ends_with("_IMAGE") || name.ends_with("_MANIFEST");
        for (name, _) in std::env::vars().filter(|(name, _)| name.starts_with("ROLLCHECK_")) {
            if name != "ROLLCHECK_CACHE" && !(is_for_kind(&name) && args.contains(&"--backend=kind")) {
                command.env_remove(name);
            }
        }
        command.args(args).current_dir(&self.dir);
        command
    }

    pub fn output(&self, args: &[&str]) -> Outcome<String> {
        succeed(&mut self.command(args))
    }

    /// A run that could not decide is no measure of anything. One of Argo CD's rare races only gets a remark.
    pub fn measure(&self, args: &[&str]) -> Outcome<Cost> {
        let began = Instant::now();
        let mut child = self.command(args).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let (pid, stdout) = (child.id(), child.stdout.take().ok_or("no output")?);
        let peak = std::thread::spawn(move || peak_mib(pid));
        let mut lines = BufReader::new(stdout).lines().map_while(Result::ok);
        let (first, to_first_line) = (lines.next(), began.elapsed().as_secs_f64());
        let last = lines.last().or(first).unwrap_or_default();

        // It has ended, and is not yet reaped, so its totals can still be read.
        waitid(Id::Pid(Pid::from_raw(pid.cast_signed())), WaitPidFlag::WEXITED | WaitPidFlag::WNOWAIT)?;
        let (seconds, stat) =
            (began.elapsed().as_secs_f64(), fs::read_to_string(format!("/proc/{pid}/stat"))?);
        let times = stat.split(' ').skip(13).take(4).map(str::parse).collect::<Result<Vec<f64>, _>>()?;
        let peak_mib = peak.join().map_err(|_| "cannot read its memory")?;
        let code = child.wait()?.code();
        if code == Some(1) && !last.contains("inconclusive") && !last.contains("error") {
            eprintln!("`rollcheck {}`: {last}", args.join(" "));
        } else if code != Some(0) {
            return Err(format!("`rollcheck {}` in {}: {last}", args.join(" "), self.dir.display()).into());
        }
        let cpu = |count: usize| times.iter().take(count).sum::<f64>() / TICKS;
        Ok(Cost { seconds, to_first_line, own_cpu: cpu(2), stack_cpu: cpu(4) - cpu(2), peak_mib })
    }

    pub fn first_result(&self, out: &str) -> Outcome<Value> {
        let report: Value = serde_json::from_slice(&fs::read(self.dir.join(out).join("report.json"))?)?;
        Ok(report["results"][0].clone())
    }
}

/// The kernel's high-water mark, as it last stood while the process lived.
fn peak_mib(pid: u32) -> f64 {
    let read = || {
        std::thread::park_timeout(Duration::from_millis(50));
        let status = fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
        status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse::<f64>().ok()
    };
    std::iter::from_fn(read).last().unwrap_or_default() / 1024.0
}

pub fn succeed(command: &mut Command) -> Outcome<String> {
    let program = command.get_program().display().to_string();
    let output = command.output().map_err(|error| format!("cannot run {program}: {error}"))?;
    let said = String::from_utf8([output.stdout, output.stderr].concat())?;
    if output.status.success() { Ok(said) } else { Err(format!("{program} failed: {said}").into()) }
}
