//! What a ComparisonError means, and what mends it.

use rollcheck_argocd::Message;

/// The cause, to follow the application's name, and the advice.
pub fn why_not_compared(message: &str) -> (&'static str, &'static str) {
    let says = |wanted: Message| wanted.is_in(message);
    match () {
        _ if says(Message::OutsideItsNamespaces) => (
            "has a resource where Argo CD may not act",
            "Move the resource, or widen `namespaces` or `clusterResources` in the cluster's Secret",
        ),
        _ if says(Message::ConversionFailed) => (
            "cannot read its cluster, where a CRD's conversion webhook fails",
            "Get that webhook's service running, or take the conversion out of the CRD",
        ),
        _ if says(Message::OfLiveState) && says(Message::MayPass) => {
            ("cannot reach its cluster", "Mend the way to it, which `argocd cluster list` tests")
        }
        _ if says(Message::OfLiveState) => (
            "cannot read its cluster",
            "Mend Argo CD's login or rights there, as `argocd cluster add --upsert` does",
        ),
        _ if says(Message::FieldNotInSchema) => (
            "has a field that Argo CD's schema lacks",
            "For one of Kubernetes' own kinds, upgrade Argo CD, or give the application the compare option \
            ServerSideDiff=true and no `managedFieldsManagers`. For a custom resource, update its CRD first. For a \
            misspelt field, mend the manifest. Do one of those",
        ),
        _ if says(Message::UnmergeableList) => (
            "has a list with a repeated key",
            "Take the repeated item, such as a variable or a port, out of its list in git and in the cluster",
        ),
        _ if says(Message::OfDiff) => (
            "renders, but cannot be compared with its live objects",
            "Mend the manifest or the live object that it names",
        ),
        _ if says(Message::UnknownHostKey) => (
            "does not trust the SSH key of its repository's host",
            "Check the host's keys against those that its owner publishes, add them with `argocd cert add-ssh --batch \
            --upsert`",
        ),
        _ if says(Message::UntrustedCertificate) => (
            "does not trust the certificate of its repository's host",
            "Renew that certificate, or add its authority with `argocd cert add-tls`",
        ),
        _ if says(Message::MayPass) => (
            "cannot reach its source",
            "Mend the repo server or the way to the repository, which `argocd repo list` tests",
        ),
        _ if says(Message::LoginRefused) || says(Message::RepositoryNotFound) => (
            "is not let into its repository",
            "Mend its URL, or give a login with `argocd repo add --upsert`",
        ),
        _ if says(Message::UnknownRevision) => {
            ("follows a revision that does not exist", "Push it, or mend `targetRevision`")
        }
        _ if says(Message::PathNotFound) => {
            ("has a path that its revision lacks", "Push that directory, or mend `path`")
        }
        _ => ("cannot be compared with its source", "Mend what it names"),
    }
}

#[cfg(test)]
mod tests {
    use rollcheck_argocd::quote::brief;
    use rstest::rstest;

    #[rstest]
    #[case("failed to list refs: ssh: handshake failed: knownhosts: key mismatch", "SSH key")]
    #[case("tls: failed to verify certificate: x509: certificate signed by unknown authority", "certificate")]
    #[case("Failed to load live state: x509: certificate signed by unknown authority", "its cluster")]
    #[case("failed to calculate diff: .status.terminating: field not declared in schema", "schema lacks")]
    #[case("Failed to compare desired state to live state: something new", "its live objects")]
    #[case(r#"Failed to load live state: namespace "a" for Deployment "b" is not managed"#, "may not act")]
    #[case(
        "Error: template: web/templates/a.yaml:8:2: at <.Values.maxUnavailable>: nil pointer",
        "compared with its source"
    )]
    #[case(
        "Failed to load live state: dial tcp 10.0.0.1:6443: connect: no route to host",
        "cannot reach its cluster"
    )]
    #[case(
        "Failed to load live state: conversion webhook for a.io/v1 failed: connection refused",
        "conversion webhook"
    )]
    fn a_cause_is_known_from_its_quotation(#[case] message: &str, #[case] words: &str) {
        let (cause, _) = super::why_not_compared(&brief(message));
        assert!(cause.contains(words), "{}: {cause}", brief(message));
    }
}
