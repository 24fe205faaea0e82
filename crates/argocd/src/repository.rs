//! Which repository a URL names, and what a revision of it is.

/// A key that is the same for a repository's HTTPS and SSH URLs, and is safe as a relative path.
pub fn identity(url: &str) -> String {
    let url = url.trim().to_lowercase();
    let (has_scheme, rest) = url.split_once("://").map_or((false, &*url), |(_, rest)| (true, rest));
    let (authority, path) = rest.split_once('/').unwrap_or((rest, ""));
    let host = authority.rsplit('@').next().unwrap_or_default();
    // Without a scheme, what follows a colon is the path's start, and with one it is a port.
    let (host, start) =
        host.split_once(':').map_or((host, ""), |(host, after)| (host, if has_scheme { "" } else { after }));
    let path = path.trim_end_matches('/');
    let parts =
        [host, start].into_iter().chain(path.split('/')).filter(|part| !part.trim_matches('.').is_empty());
    let joined = parts.collect::<Vec<_>>().join("/");
    let plain = |letter: char| letter.is_ascii_alphanumeric() || "-_./".contains(letter);
    joined.strip_suffix(".git").unwrap_or(&joined).replace(|letter| !plain(letter), "_")
}

/// A query in a repository's URL may hold an access token.
pub fn without_query(url: &str) -> &str {
    url.split('?').next().unwrap_or(url)
}

/// A URL's login and its query may each hold a token.
pub fn without_secrets(url: &str) -> String {
    without_query(&crate::without_login(url)).to_owned()
}

/// As against a chart's version or an image's digest.
pub fn is_commit(revision: &str) -> bool {
    revision.len() >= 40 && revision.chars().all(|digit| digit.is_ascii_hexdigit())
}

/// A commit or a digest as people quote it, and a version whole.
pub fn short(revision: &str) -> &str {
    let hash = revision.trim_start_matches("sha256:");
    if is_commit(hash) { &hash[..7] } else { revision }
}
