//! HTTP and TLS set-up that every client shares.

/// Chooses rustls's cryptography. Call it before making any client; calling it again is harmless.
#[allow(deprecated, reason = "ring lacks post-quantum key exchange, but kube and rcgen already build it")]
pub fn install_crypto() {
    // This fails only if the embedding program has chosen already, and its choice serves as well.
    let _ = rustls::crypto::ring::default_provider().install_default();
}

/// A client that trusts the system's certificate authorities and gives up on a silent server.
pub fn http() -> reqwest::ClientBuilder {
    install_crypto();
    reqwest::Client::builder()
        .user_agent(concat!("rollcheck/", env!("CARGO_PKG_VERSION")))
        .connect_timeout(std::time::Duration::from_secs(20))
        .read_timeout(std::time::Duration::from_secs(60))
}

/// An error with its causes on one line, since HTTP clients keep the useful part innermost.
pub fn causes(error: &(dyn std::error::Error + 'static)) -> String {
    let mut line = error.to_string();
    for cause in std::iter::successors(error.source(), |error| error.source()) {
        let cause = cause.to_string();
        if !line.contains(&cause) {
            line = format!("{line}: {cause}");
        }
    }
    line
}
