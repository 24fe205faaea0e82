//! Users' repository URLs, and the local ones that take their place.

use std::collections::BTreeSet;

use serde_json::Value;

/// The repositories that have a checkout. Each is at `{base}/{identity}.git`.
#[derive(Debug, Clone, Default)]
pub struct Repositories {
    pub base: String,
    pub identities: BTreeSet<String>,
}

impl Repositories {
    pub fn local(&self, url: &str) -> Option<String> {
        let identity = identity(url);
        self.identities.contains(&identity).then(|| format!("{}/{identity}.git", self.base))
    }
}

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

pub fn each_text(value: &mut Value, edit: &mut impl FnMut(&mut String)) {
    match value {
        Value::String(text) => edit(text),
        Value::Array(items) => items.iter_mut().for_each(|item| each_text(item, edit)),
        Value::Object(entries) => entries.values_mut().for_each(|value| each_text(value, edit)),
        _ => {}
    }
}

/// Strips `user:password@` from every URL. A URL may be a template, or inside Helm values, so no parser will do.
pub fn without_logins(value: &mut Value) {
    each_text(value, &mut |text| {
        // A chart's registry is written with no scheme.
        if let Some((login, address)) = text.rsplit_once('@')
            && login.contains(':')
            && !login.contains('/')
            && address.contains('/')
            && !text.contains(char::is_whitespace)
            && !text.contains(['"', '{', ','])
        {
            *text = address.to_owned();
        }
        let pieces = text.split("://").enumerate().map(|(index, piece)| {
            let mut authority = piece.split(['/', '\n']).next().unwrap_or_default();
            // What follows a colon and is no port is a password, which may have a slash in it.
            if authority
                .split_once(':')
                .is_some_and(|(_, after)| !after.contains(['@', '{']) && after.parse::<u16>().is_err())
            {
                authority = piece
                    .split_whitespace()
                    .next()
                    .filter(|word| piece.starts_with(word))
                    .unwrap_or(authority);
            }
            let login = authority.rfind('@').filter(|at| {
                index > 0 && (authority[..*at].contains("{{") || !authority[..*at].contains(' '))
            });
            login.map_or(piece, |at| &piece[at + 1..])
        });
        *text = pieces.collect::<Vec<_>>().join("://");
    });
}
