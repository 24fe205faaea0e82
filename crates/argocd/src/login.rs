//! Takes logins out of URLs.

/// Strips `user:password@` from every URL in a text. A URL may be a template, or inside Helm values, so no parser
/// will do.
pub fn without_login(text: impl AsRef<str>) -> String {
    let text = text.as_ref();
    let mut pieces = registry_after_login(text).unwrap_or(text).split("://");
    let first = pieces.next();
    Vec::from_iter(first.into_iter().chain(pieces.map(after_login))).join("://")
}

/// A chart's registry is written with no scheme, as in `me:password@host/charts`.
fn registry_after_login(text: &str) -> Option<&str> {
    let (login, address) = text.rsplit_once('@')?;
    let is_one_word = !text.contains(char::is_whitespace) && !text.contains(['"', '{', ',']);
    (is_one_word && login.contains(':') && !login.contains('/') && address.contains('/')).then_some(address)
}

/// `rest` is what follows a scheme.
fn after_login(rest: &str) -> &str {
    let mut authority = rest.split(['/', '\n']).next().unwrap_or_default();
    // What follows a colon and is no port is a password, which may have a slash in it.
    let is_password = |after: &str| !after.contains(['@', '{']) && after.parse::<u16>().is_err();
    if authority.split_once(':').is_some_and(|(_, after)| is_password(after)) && !authority.starts_with('[') {
        authority = rest.split_whitespace().next().filter(|word| rest.starts_with(word)).unwrap_or(authority);
    }
    let login = authority.rsplit_once('@').map(|(login, _)| login);
    login
        .filter(|login| login.contains("{{") || !login.contains(' '))
        .map_or(rest, |login| &rest[login.len() + 1..])
}
