//! Chooses the proxy for a cluster, as kubectl does.

use std::net::IpAddr;

use hyper::Uri;
use hyper_util::client::proxy::matcher::Matcher;

/// `written` is the kubeconfig's `proxy-url`, which holds whatever the environment says.
pub fn to(
    server: &Uri,
    written: Option<&str>,
    variable: impl Fn(&str) -> Option<String>,
) -> Result<Option<Uri>, String> {
    let read = |name: &str| {
        [name, &name.to_lowercase()].into_iter().filter_map(&variable).find(|value| !value.is_empty())
    };
    let is_tls = server.scheme_str() != Some("http");
    let ambient = read(if is_tls { "HTTPS_PROXY" } else { "HTTP_PROXY" });
    let ambient = ambient.filter(|_| !is_exempt(server, is_tls, &read("NO_PROXY").unwrap_or_default()));
    let Some(url) = written.filter(|url| !url.is_empty()).or(ambient.as_deref()) else { return Ok(None) };
    let url = if url.contains("://") { url.to_owned() } else { format!("http://{url}") };
    // The URL may hold a login, so it is not quoted.
    url.parse().map(Some).map_err(|_| "its proxy-url, or else HTTPS_PROXY, is no URL".to_owned())
}

fn is_exempt(server: &Uri, is_tls: bool, no_proxy: &str) -> bool {
    let host = server.host().unwrap_or_default().trim_matches(['[', ']']);
    let port = format!(":{}", server.port_u16().unwrap_or(if is_tls { 443 } else { 80 }));
    // Go also takes `*.example.com` and `example.com:6443`.
    let entries = no_proxy.split(',').map(|entry| entry.trim().trim_end_matches(&port));
    let entries = Vec::from_iter(
        entries.map(|entry| entry.strip_prefix("*.").unwrap_or(entry)).filter(|entry| !entry.is_empty()),
    );
    host == "localhost"
        || host.parse().is_ok_and(|address: IpAddr| address.is_loopback())
        || entries.contains(&"*")
        || Matcher::builder().all("http://proxy").no(entries.join(",")).build().intercept(server).is_none()
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    #[rstest]
    #[case::ambient("https://k8s.example.com", None, "", Some("http://ambient:3128/"))]
    #[case::a_stray_comma("https://k8s.example.com", None, ",other.org,", Some("http://ambient:3128/"))]
    #[case::a_domain("https://k8s.example.com", None, ",.example.com", None)]
    #[case::a_wildcard("https://k8s.example.com", None, "*.example.com", None)]
    #[case::everything("https://10.1.2.3", None, "*", None)]
    #[case::a_network("https://10.1.2.3:6443", None, "10.0.0.0/8", None)]
    #[case::its_port("https://k8s.example.com:6443", None, "k8s.example.com:6443", None)]
    #[case::another_port(
        "https://k8s.example.com",
        None,
        "k8s.example.com:6443",
        Some("http://ambient:3128/")
    )]
    #[case::loopback("https://127.0.0.1:6443", None, "", None)]
    #[case::localhost("https://localhost:6443", None, "", None)]
    #[case::no_tls("http://k8s.example.com", None, "", None)]
    #[case::written(
        "https://127.0.0.1:6443",
        Some("socks5://written:1080"),
        "*",
        Some("socks5://written:1080/")
    )]
    fn the_proxy_is_kubectl_s(
        #[case] server: &str,
        #[case] written: Option<&str>,
        #[case] no_proxy: &str,
        #[case] wanted: Option<&str>,
    ) {
        let variable = |name: &str| match name {
            "https_proxy" => Some("ambient:3128".to_owned()),
            "NO_PROXY" => Some(no_proxy.to_owned()),
            _ => None,
        };
        let proxy = super::to(&server.parse().unwrap(), written, variable).unwrap();
        assert_eq!(proxy.map(|url| url.to_string()).as_deref(), wanted);
    }
}
