//! Finds out how long someone else's ApplicationSet controller waits before each step.

use rollcheck_argocd::Controller;

use crate::backend::Error;
use crate::backend::installed::{Pods, command_line, exec};

const FLAG: &str = "--refresh-grace-period-seconds";

pub async fn seconds(pods: &Pods) -> Result<u64, Error> {
    let pod = pods.one(&Controller::ApplicationSet.to_string())?;
    let command = ["env", "ARGOCD_BINARY_NAME=argocd-applicationset-controller", "argocd", "--help"];
    let help = exec(&pods.api, &pod, &command, b"").await?.text;
    Ok(read(&help, &command_line(&pod).join(" ")))
}

/// The help shows the pod's environment as the flag's default, and shows no default of 0.
fn read(help: &str, command: &str) -> u64 {
    let number = |text: &str| {
        text.trim_start_matches(['=', ' '])
            .split(|letter: char| !letter.is_ascii_digit())
            .next()?
            .parse()
            .ok()
    };
    let default = || number(help.lines().find(|line| line.contains(FLAG))?.rsplit_once("(default")?.1);
    command.rsplit_once(FLAG).and_then(|(_, rest)| number(rest)).or_else(default).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    #[rstest::rstest]
    #[case::absent("  --debug  (default 7)", "", 0)]
    #[case::by_default("  --refresh-grace-period-seconds int  Waits (default 30)", "", 30)]
    #[case::off("  --refresh-grace-period-seconds int  Waits", "", 0)]
    #[case::given(
        "  --refresh-grace-period-seconds int  Waits (default 30)",
        "x --refresh-grace-period-seconds 5 --y",
        5
    )]
    fn the_flag_overrides_the_default(#[case] help: &str, #[case] command: &str, #[case] seconds: u64) {
        assert_eq!(super::read(help, command), seconds);
    }
}
