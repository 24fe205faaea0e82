//! A cluster that does not start.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use rollcheck_cluster::backend::Request;
use rollcheck_cluster::progress::Progress;
use rollcheck_cluster::tools::{Cache, Toolset};

use crate::{Private, read_json};

const WRAPPER: &str = r#"#!/usr/bin/env bash
if [ "$1" = version ]; then echo "argocd: v3.5.1+unknown"; exit; fi
if [ "$ARGOCD_BINARY_NAME" = argocd-repo-server ]; then
    [ "$1" != --help ] || { echo "  --client-ca-path string"; exit; }
    [[ " $* " = *" --client-ca-path= "* ]] || { echo "--client-ca-path cannot be used when --disable-tls is enabled"; exit 1; }
    [[ $(helm version --short) = v4.* ]] || { echo "this is not Helm 4"; exit 1; }
    for word; do shift; [ "$word" = --client-ca-path= ] || set -- "$@" "$word"; done
    programs=$(mktemp -d)
    echo '#!/bin/sh
        case " $* " in *" checkout "*) said=$(HELPER HEAD) && [ -z "$said" ] || exit 1; esac
        PATH=${PATH#*:} exec git "$@"' >"$programs/git"
    chmod +x "$programs/git"
    PATH=$programs:$PATH
fi
exec REAL "$@"
"#;

/// Real Argo CD 3.4.3, behind a script that reports 3.5.1. As in 3.5, its repo server checks its flags, wants Helm 4,
/// and runs `helper` for each commit.
pub fn like_3_5(helper: &str) -> String {
    let (cache, toolset) = (Cache::from_env().unwrap(), Toolset::argocd(&Request::default().argocd));
    let real = tokio::runtime::Runtime::new().unwrap().block_on(cache.provide(&toolset, &Progress::silent()));
    WRAPPER.replace("HELPER", helper).replace("REAL", real.unwrap().join("argocd").to_str().unwrap())
}

#[test]
fn a_repo_server_that_cannot_render_is_reported_once_under_its_own_version_with_its_logs() {
    let private = Private::new();
    let dir = private.dir.path();
    fs::write(dir.join("argocd"), like_3_5("absent-helper.sh")).unwrap();
    fs::set_permissions(dir.join("argocd"), fs::Permissions::from_mode(0o700)).unwrap();
    let fails = |args: &[&str]| {
        let output = private.command().args(args).arg("--argocd-binary=argocd").output().unwrap();
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(3), "{said}");
        assert_eq!(
            said.matches("Argo CD 3.5.1 did not start: repo-server cannot render").count(),
            1,
            "{said}"
        );
        assert!(said.split_once("From its log:").unwrap().1.contains("absent-helper.sh"), "{said}");
        assert!(!said.contains("3.4.3"), "{said}");
        let logs = said.lines().find_map(|line| line.trim().strip_prefix("The logs are in ")).unwrap();
        assert!(
            fs::read_to_string(dir.join(logs).join("repo-server.log")).unwrap().contains("absent-helper.sh")
        );
        dir.join(logs)
    };

    assert!(fails(&["run", "core", "--out=out"]).starts_with(dir.join("out")));
    let results = read_json(dir.join("out/report.json"))["results"].as_array().unwrap().clone();
    assert!(results.len() > 1);
    assert!(results.iter().all(|result| result["argocd"] == "3.5.1" && result["verdict"] == "error"));
    assert_eq!(fs::read_to_string(dir.join("out/summary.md")).unwrap().matches("did not start").count(), 1);
    assert!(fails(&["up"]).starts_with(dir.join("cache")));
}
