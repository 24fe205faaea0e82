//! Mistakes are named before any cluster starts.

use std::fs;

use predicates::prelude::PredicateBooleanExt;
use predicates::str::contains;
use rstest::rstest;
use tempfile::tempdir;

use crate::rollcheck;

const IN_ORDER: &str = include_str!("../../fixtures/rollout/in-order.yaml");

#[test]
fn list_shows_suites_and_fixtures() {
    let dir = tempdir().unwrap();
    rollcheck(dir.path())
        .arg("list")
        .assert()
        .success()
        .stdout(contains("core").and(contains("health/missing-crd")));
}

#[rstest]
#[case::misspelt_fixture(&["run", "health/missing-cdr"], "health/missing-crd")]
#[case::no_version(&["run", "--argocd", "3.x"], "such as 3.4.3")]
#[case::no_jobs(&["run", "--jobs", "0"], "--jobs")]
#[case::absent_binary(&["run", "--argocd-binary", "no/argocd"], "no/argocd")]
#[case::absent_manifest(&["run", "--install-manifest", "no/install.yaml"], "no/install.yaml")]
fn bad_usage_exits_2(#[case] args: &[&str], #[case] named: &str) {
    let dir = tempdir().unwrap();
    rollcheck(dir.path()).args(args).assert().code(2).stderr(contains(named));
}

#[test]
fn a_mistake_in_a_fixture_gets_file_line_and_cause() {
    let dir = tempdir().unwrap();
    let text = IN_ORDER.replace("- release: dev", "- relase: dev");
    let line = text.lines().position(|line| line.contains("relase")).unwrap() + 1;
    fs::write(dir.path().join("mine.yaml"), text).unwrap();
    let says = contains(format!("mine.yaml:{line}")).and(contains("release")).and(contains("Starting").not());
    rollcheck(dir.path()).args(["run", "mine.yaml"]).assert().code(2).stderr(says);
}

#[rstest]
#[case::size("#".repeat(2 << 20), "larger than 1 MiB")]
#[case::nesting("[".repeat(1 << 20), "nest")]
#[case::indentation((0..1000).map(|depth| format!("{}a:\n", " ".repeat(depth))).collect(), "nest")]
#[case::aliases((1..60).fold("k: &a0 x\n".to_owned(), |text, n| format!("{text}k{n}: &a{n} [*a{0}, *a{0}]\n", n - 1)), "expand")]
#[case::applications(IN_ORDER.replace("{env: dev}, ", &"{env: dev}, ".repeat(3000)), "3002 applications")]
fn what_is_over_a_limit_is_refused_within_256_mib(#[case] text: String, #[case] says: &str) {
    let dir = tempdir().unwrap();
    fs::write(dir.path().join("big.yaml"), text).unwrap();
    let capped = crate::through(&["sh", "-c", r#"ulimit -v 262144 && exec "$@""#, "sh"], dir.path());
    assert_cmd::Command::from(capped).args(["run", "big.yaml"]).assert().code(2).stderr(contains(says));
}

#[test]
fn a_search_is_of_one_version() {
    let dir = tempfile::tempdir().unwrap();
    let refusal = rollcheck(dir.path()).args(["explore", "--argocd=2.12.3,3.4.3"]).assert().code(2);
    refusal.stderr(predicates::str::contains("one version"));
}

#[test]
fn a_missing_docker_is_named() {
    let dir = tempdir().unwrap();
    for command in ["doctor", "run"] {
        let mut rollcheck = rollcheck(dir.path());
        rollcheck.env("PATH", "/no/such/directory").args([
            command,
            "--backend=kind",
            "--install-manifest=absent.yaml",
        ]);
        rollcheck.assert().code(3).stdout(contains("the kind backend needs Docker"));
    }
}

#[test]
fn options_of_another_backend_and_unnamed_clusters_are_refused() {
    let dir = tempdir().unwrap();
    fs::write(dir.path().join("config"), "contexts: [{name: staging, context: {cluster: c, user: u}}]")
        .unwrap();
    for (args, says) in [
        ("--backend=existing", "needs both --kubeconfig and --context"),
        ("--kubeconfig=config --context=staging", "--kubeconfig is for --backend existing"),
        ("--argocd-image=mine", "--argocd-image is for --backend kind"),
        ("--backend=existing --kubeconfig=absent --context=staging", "absent"),
        ("--backend=existing --kubeconfig=config --context=prod", "no context `prod`, only: staging"),
        ("--argocd=2.12.3,3.4.3 --install-manifest=install.yaml", "put {version} in it"),
    ] {
        let mut run = rollcheck(dir.path());
        run.env("KUBECONFIG", "config")
            .arg("run")
            .args(args.split(' '))
            .assert()
            .code(2)
            .stderr(contains(says));
    }
}

#[test]
fn a_fault_that_is_said_to_be_fixed_must_be_played() {
    let dir = tempdir().unwrap();
    let run = rollcheck(dir.path()).args(["run", "hooks/skip", "--fixed=missing-crd-blocks-step"]).assert();
    run.code(2).stderr(contains("health/missing-crd"));
}

#[rstest]
fn a_dump_that_powershell_saved_gives_the_same_answer(
    #[values(u16::to_le_bytes, u16::to_be_bytes)] to_bytes: fn(u16) -> [u8; 2],
) {
    let dump = include_str!("../samples/dumps/missing-crd.yaml");
    let wide = format!("\u{feff}{}", dump.replace('\n', "\r\n")).encode_utf16().flat_map(to_bytes).collect();
    let [plain, wide] = [dump.into(), wide].map(|bytes: Vec<u8>| {
        crate::printed(rollcheck(".".as_ref()).args(["explain", "-", "--json"]).write_stdin(bytes), 1)
    });
    assert_eq!(plain, wide);
}
