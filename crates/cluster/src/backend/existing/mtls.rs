//! Names a repo server that demands client certificates, which would otherwise show only as a closed connection.

use semver::Version;

use crate::backend::Error;
use crate::backend::installed::{Pods, command_line, exec};

const FLAG: &str = "--client-ca-path";
const VARIABLE: &str = "ARGOCD_REPO_SERVER_CLIENT_CA_PATH";
const DEFAULT_PATH: &str = "/app/config/reposerver/mtls/client-ca.crt";

/// From 3.5, the repo server demands them whenever the file of its authority exists.
pub async fn refuse(pods: &Pods, argocd: &Version) -> Result<(), Error> {
    if (argocd.major, argocd.minor) < (3, 5) {
        return Ok(());
    }
    let pod = pods.one("repo-server")?;
    let variable = exec(&pods.api, &pod, &["printenv", VARIABLE], b"").await?.text;
    let words = command_line(&pod);
    let path = authority(&words, &variable);
    match exec(&pods.api, &pod, &["test", "-e", path], b"").await?.exit {
        0 => Err(Error::Unsuitable(format!(
            "its repo server demands client certificates (mTLS), since {path} exists, and rollcheck has none with which \
             to ask it for renderings; use an installation without the Secret argocd-repo-server-mtls, or --backend kind"
        ))),
        _ => Ok(()),
    }
}

/// The flag overrides the variable, and an empty variable stands for the default.
fn authority<'a>(words: &'a [String], variable: &'a str) -> &'a str {
    let given = words.iter().enumerate().rev().find_map(|(index, word)| match word.strip_prefix(FLAG)? {
        "" => words.get(index + 1).map(String::as_str),
        rest => rest.strip_prefix('='),
    });
    given.or(Some(variable.trim()).filter(|path| !path.is_empty())).unwrap_or(DEFAULT_PATH)
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    #[rstest]
    #[case("server", "\n", "/app/config/reposerver/mtls/client-ca.crt")]
    #[case("server", "/a\n", "/a")]
    #[case("server --client-ca-path /b", "/a\n", "/b")]
    #[case("server --client-ca-path=", "/a\n", "")]
    fn finds_the_authority(#[case] line: &str, #[case] variable: &str, #[case] path: &str) {
        assert_eq!(super::authority(&Vec::from_iter(line.split(' ').map(String::from)), variable), path);
    }
}
