//! The kind and existing backends. These need Docker, so they run only with `--ignored`, as `.ci/run` does.
//!
//! `ROLLCHECK_NODE_IMAGE` and the like choose the images and the manifest.

use std::collections::BTreeSet;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use kube::api::{ApiResource, DynamicObject, GroupVersionKind};
use kube::config::Kubeconfig;
use kube::{Api, ResourceExt};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use predicates::str::contains;
use serde_json::json;
use tempfile::tempdir;

use crate::{Private, read_json, rollcheck};

fn on_kind(mut command: Command) -> Command {
    let is_wanted = |name: &str| name.ends_with("_IMAGE") || name.ends_with("_INSTALL_MANIFEST");
    command.envs(std::env::vars().filter(|(name, _)| is_wanted(name))).env("ROLLCHECK_BACKEND", "kind");
    command
}

fn containers(cluster: &str) -> usize {
    let listed =
        Command::new("docker").args(["ps", "-aq", "--filter", &format!("name={cluster}")]).output().unwrap();
    listed.stdout.lines().count()
}

#[test]
#[ignore = "needs Docker"]
fn ctrl_c_while_a_cluster_starts_leaves_nothing() {
    let private = Private::new();
    let mut run =
        on_kind(private.command()).arg("run").stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut said = BufReader::new(run.stderr.take().unwrap()).lines().map(Result::unwrap);
    let name =
        said.find_map(|line| Some(line.strip_prefix("Creating the kind cluster ")?.to_owned())).unwrap();
    while containers(&name) == 0 {
        assert!(run.try_wait().unwrap().is_none(), "the cluster was never made");
    }
    kill(Pid::from_raw(run.id().try_into().unwrap()), Signal::SIGINT).unwrap();
    assert_eq!(run.wait().unwrap().code(), Some(3));
    assert_eq!((containers(&name), fs::read_dir(private.temporary()).unwrap().count()), (0, 0));
}

#[test]
#[ignore = "needs Docker"]
fn a_missing_image_or_manifest_is_named() {
    let private = Private::new();
    let run =
        |option: &str| assert_cmd::Command::from(on_kind(private.command())).args(["run", option]).assert();
    // Not a valid name, so that no registry is asked.
    run("--redis-image=No Such Image").code(3).stdout(contains("cannot get the image No Such Image"));
    run("--install-manifest=absent.yaml").code(2).stderr(contains("absent.yaml"));
}

/// Takes down the cluster unless it was up before.
struct Up(bool);

impl Drop for Up {
    fn drop(&mut self) {
        if self.0 {
            rollcheck(Path::new(".")).args(["down", "--backend=kind", "--argocd=3.4.3"]).assert().success();
        }
    }
}

#[tokio::test]
#[ignore = "needs Docker"]
async fn an_existing_cluster_is_left_as_it_was_found() {
    let dir = tempdir().unwrap();
    let up = on_kind(crate::command(dir.path())).arg("up").output().unwrap();
    assert!(up.status.success(), "{up:?}");
    let _up = Up(!up.stderr.is_empty());
    let said = String::from_utf8(up.stdout).unwrap();
    let path = said.split_whitespace().find_map(|word| word.strip_prefix("--kubeconfig=")).unwrap();
    let kubeconfig = Kubeconfig::read_from(path).unwrap();
    let context = kubeconfig.current_context.clone().unwrap();
    let mut config = kube::Config::from_custom_kubeconfig(kubeconfig, &Default::default()).await.unwrap();
    config.proxy_url = None;
    let client = kube::Client::try_from(config).unwrap();

    let resource = |group, version, kind| ApiResource::from_gvk(&GroupVersionKind::gvk(group, version, kind));
    let of_argocd = |kind| resource("argoproj.io", "v1alpha1", kind);
    let spec = json!({"project": "none", "destination": {"name": "in-cluster"}, "source": {"repoURL": "file:///none"}});
    let theirs = DynamicObject::new("theirs", &of_argocd("Application")).data(json!({"spec": spec}));
    let applications =
        Api::<DynamicObject>::namespaced_with(client.clone(), "argocd", &of_argocd("Application"));
    applications.create(&Default::default(), &theirs).await.unwrap();
    let listing = async || {
        let mut listing = BTreeSet::new();
        let built_in = ["Namespace", "Pod", "ConfigMap", "Secret"].map(|kind| resource("", "v1", kind));
        for resource in
            ["Application", "ApplicationSet", "AppProject"].map(of_argocd).into_iter().chain(built_in)
        {
            let listed =
                Api::<DynamicObject>::all_with(client.clone(), &resource).list(&Default::default()).await;
            listing.extend(
                listed
                    .unwrap()
                    .iter()
                    .map(|item| (item.name_any(), item.uid(), item.data["spec"].to_string())),
            );
        }
        listing
    };
    let before = listing().await;

    let intruder = include_str!("../../fixtures/health/missing-crd.yaml")
        .replace("\nsteps:\n", "\nsteps:\n  - delete: Application/theirs\n");
    fs::write(dir.path().join("intruder.yaml"), intruder).unwrap();
    let selection =
        ["health/missing-crd", "intruder.yaml", "prune/cli-prune-false", "revision/changed-while-pending"];
    let mut run = rollcheck(dir.path());
    run.args(["run", "--backend=existing", "--kubeconfig", path, "--context", &context]).args(selection);
    run.assert()
        .code(3)
        .stdout(contains("Application/theirs is not the run's own"))
        .stdout(contains("--allow-disruption"));

    let report = read_json(dir.path().join("rollcheck-out/report.json"));
    let verdicts: Vec<_> =
        report["results"].as_array().unwrap().iter().map(|result| &result["verdict"]).collect();
    assert_eq!(verdicts, ["violation", "error", "pass", "skipped"]);
    // One in ten of these ends while Argo CD is still making its applications.
    let mut hasty = rollcheck(dir.path());
    hasty.args(["run", "--backend=existing", "--kubeconfig", path, "--context", &context]);
    hasty.args(["intruder.yaml", "--repeat=20", "--jobs=2", "--out=hasty"]).assert().code(3);
    let after = listing().await;
    // What an earlier test left may have gone meanwhile.
    assert_eq!(Vec::from_iter(after.difference(&before).map(|(name, ..)| name)), [""; 0]);
    assert!(before.difference(&after).all(|(name, ..)| name != "theirs" && !name.starts_with("argocd")));
    applications.delete("theirs", &Default::default()).await.unwrap();
}
