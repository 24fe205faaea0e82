//! Releases that conda-forge lacks, and builds of one's own.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::Path;

use predicates::str::contains;
use tempfile::tempdir;

use crate::{Private, read_json, rollcheck};

/// Serves the files under `dir`, and no index.
fn serve(dir: &Path) -> String {
    let (listener, dir) = (TcpListener::bind("127.0.0.1:0").unwrap(), dir.to_owned());
    let url = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let head = Vec::from_iter(
                BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()),
            );
            let file = fs::read_to_string(dir.join(&head[0].split(' ').nth(1).unwrap()[1..]));
            let (status, body) = file.map_or(("404 Not Found", String::new()), |body| ("200 OK", body));
            let _ = write!(
                stream,
                "HTTP/1.1 {status}\r\nconnection: close\r\ncontent-length: {}\r\n\r\n{body}",
                body.len()
            );
        }
    });
    url
}

#[test]
fn a_mirrored_release_starts_with_its_own_flags_helper_and_helm_and_is_held_to_its_fixes() {
    let (private, mirror) = (Private::new(), tempdir().unwrap());
    let dir = private.dir.path();
    let wrapper = crate::start::like_3_5("git-verify-wrapper.sh");
    // The made-up release must stay out of the cache that other runs share.
    let shared = fs::read_link(dir.join("cache/tools")).unwrap();
    fs::remove_file(dir.join("cache/tools")).unwrap();
    fs::create_dir(dir.join("cache/tools")).unwrap();
    for entry in fs::read_dir(shared).unwrap().flatten().filter(|entry| entry.path().is_dir()) {
        let name = entry.file_name().into_string().unwrap();
        if name.starts_with("kubernetes-") {
            std::os::unix::fs::symlink(entry.path(), dir.join("cache/tools").join(name)).unwrap();
        }
    }
    let release = mirror.path().join("v3.5.1");
    fs::create_dir(&release).unwrap();
    fs::write(release.join("argocd-linux-amd64"), wrapper).unwrap();
    let sum = std::process::Command::new("sha256sum")
        .arg("argocd-linux-amd64")
        .current_dir(&release)
        .output()
        .unwrap();
    fs::write(release.join("cli_checksums.txt"), sum.stdout).unwrap();

    let mut run = assert_cmd::Command::from(private.command());
    run.env("ROLLCHECK_RELEASES_URL", serve(mirror.path()));
    let run = run.args(["run", "hooks/skip", "rollout/idle-while-waiting", "--argocd=3.5.1"]).assert();
    run.code(1).stdout(contains("`automated-spins-status` should be fixed in 3.5.1, and still shows"));
    let first = &read_json(dir.join("rollcheck-out/report.json"))["results"][0];
    assert_eq!((&first["argocd"], &first["verdict"]), (&"3.5.1".into(), &"pass".into()));
}

#[test]
fn git_bisect_is_told_to_skip_a_build_that_does_not_start() {
    let dir = tempdir().unwrap();
    rollcheck(dir.path())
        .args(["bisect", "hooks/skip", "--argocd-binary=/bin/false", "--repeat=1"])
        .assert()
        .code(125);
}
