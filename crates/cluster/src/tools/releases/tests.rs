//! The real installer, against a mirror on loopback that misbehaves.

use rstest::rstest;
use sha2::{Digest, Sha256};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpListener;

use super::*;
use crate::progress::Progress;
use crate::tools::Cache;

const PROGRAM: &str = "a program";

fn answer(head: &str, body: &str) -> String {
    format!("HTTP/1.1 {head}\r\nconnection: close\r\ncontent-length: {}\r\n\r\n{body}", body.len())
}

/// Has 3.5.1, and gives `program` as the answer for its program and `index` as that for its top.
async fn mirror(program: String, index: String) -> Releases {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let mirror = Some(format!("http://{}", listener.local_addr().unwrap()));
    let sum = String::from_iter(Sha256::digest(PROGRAM).iter().map(|byte| format!("{byte:02x}")));
    let checksums = format!("00  {0}.exe\r\n{sum}  {0}\r\n", asset_name());
    tokio::spawn(async move {
        while let Ok((mut stream, _)) = listener.accept().await {
            let mut lines = BufReader::new(&mut stream).lines();
            let request = lines.next_line().await.unwrap().unwrap();
            while lines.next_line().await.unwrap().is_some_and(|line| !line.is_empty()) {}
            let reply = match request.split(' ').nth(1).unwrap() {
                "/" => index.clone(),
                "/v3.5.1/cli_checksums.txt" => answer("200 OK", &checksums),
                path if path.starts_with("/v3.5.1/argocd-") => program.clone(),
                _ => answer("404 Not Found", ""),
            };
            let _ = stream.write_all(reply.as_bytes()).await;
        }
    });
    Releases { mirror }
}

#[rstest]
#[case::missing_release("3.5.2", answer("200 OK", PROGRAM), "has no v3.5.2/cli_checksums.txt", true)]
#[case::missing_program("3.5.1", answer("404 Not Found", ""), "has no v3.5.1/argocd-", true)]
#[case::wrong_checksum("3.5.1", answer("200 OK", "another"), "does not have the checksum", false)]
#[case::cut("3.5.1", answer("200 OK", PROGRAM).replace(PROGRAM, "a pro"), "cut short", false)]
#[case::limited(
    "3.5.1",
    answer("429 Too Many Requests\r\nretry-after: 60", ""),
    "rate limit; try again in 60 s",
    false
)]
#[case::limited_by_github(
    "3.5.1",
    answer("403 Forbidden\r\nx-ratelimit-remaining: 0", ""),
    "rate limit",
    false
)]
#[tokio::test]
async fn a_failed_download_says_why_and_leaves_the_cache_sound(
    #[case] version: &str,
    #[case] program: String,
    #[case] says: &str,
    #[case] is_bad_input: bool,
) {
    let dir = tempfile::tempdir().unwrap();
    let (cache, quiet) = (Cache::at(dir.path()), Progress::silent());
    let broken = Toolset::release(&version.parse().unwrap(), mirror(program, String::new()).await);
    let error = cache.provide(&broken, &quiet).await.unwrap_err();
    assert!(error.to_string().contains(says) && !cache.has(&broken), "{error}");
    assert_eq!(error.is_bad_input(), is_bad_input);

    let sound =
        Toolset::release(&Version::new(3, 5, 1), mirror(answer("200 OK", PROGRAM), String::new()).await);
    let bin = cache.provide(&sound, &quiet).await.unwrap();
    assert_eq!(std::fs::read_to_string(bin.join("argocd")).unwrap(), PROGRAM);
    assert_eq!(Vec::from_iter(cache.releases()), [Version::new(3, 5, 1)]);
}

#[tokio::test]
async fn a_mirror_s_releases_are_those_in_its_index() {
    let index = answer("200 OK", r#"<a href="v3.4.10/">v3.4.10/</a> v3.6.0-rc1/ v3.5.0/"#);
    let listed = mirror(String::new(), index).await.list().await.unwrap();
    assert_eq!(Vec::from_iter(listed.iter().map(Version::to_string)), ["3.4.10", "3.5.0"]);
    let error = mirror(String::new(), answer("404 Not Found", "")).await.list().await.unwrap_err();
    assert!(error.to_string().contains("no index"), "{error}");
}

#[test]
fn only_release_tags_count_among_git_s_refs() {
    let refs = "003f0 refs/heads/v9.0.0\n003f0 refs/tags/v3.5.1\n003f0 refs/tags/v3.5.1^{}\n003f0 refs/tags/v3.6.0-rc1\n";
    assert_eq!(Vec::from_iter(versions_after("refs/tags/v", refs)), [Version::new(3, 5, 1)]);
}
