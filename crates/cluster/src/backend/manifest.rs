//! Reads Argo CD's install manifest from a file or a URL.

use std::path::Path;

use rollcheck_argocd::encoding::decode;
use rollcheck_argocd::repository::without_secrets;
use semver::Version;
use serde::Deserialize;
use serde_json::Value;
use tokio::io::AsyncReadExt;

use super::error::{LIMIT_MIB, Problem};
use super::{Error, Request};
use crate::net::{self, causes};
use crate::tools::{Cache, Releases};

const LIMIT: usize = LIMIT_MIB << 20;

const REQUIRED_CRDS: [&str; 3] =
    ["applications.argoproj.io", "applicationsets.argoproj.io", "appprojects.argoproj.io"];

/// The objects of a manifest that defines at least Argo CD's three kinds.
#[derive(Debug, Clone)]
pub struct Manifest {
    pub location: String,
    pub objects: Vec<Value>,
}

impl Manifest {
    pub async fn read(location: &str) -> Result<Self, Error> {
        let is_url = location.starts_with("https://") || location.starts_with("http://");
        let bytes = if is_url {
            download(location).await.map_err(|error| causes(&error.without_url()))
        } else {
            read_file(location).await.map_err(|error| error.to_string())
        };
        bytes
            .map_err(Problem::Unreadable)
            .and_then(|bytes| Self::parse(location, &bytes))
            .map_err(|problem| Error::Manifest { location: without_secrets(location), problem })
    }

    pub async fn upstream(version: &Version, cache: &Cache) -> Result<Self, Error> {
        let copy = cache.path(&file_name(version));
        if let Some(url) = Releases::from_env().mirrored_manifest(version)
            && let Ok(manifest) = Self::cached(&url, &copy).await
        {
            return Ok(manifest);
        }
        Self::cached(&upstream_url(version), &copy).await
    }

    /// A release's manifest, if it can be had. With a mirror, no other host is asked.
    pub async fn of_release(version: &Version, cache: &Cache) -> Option<Self> {
        let url = Releases::from_env().mirrored_manifest(version).unwrap_or_else(|| upstream_url(version));
        Self::cached(&url, &cache.path(&file_name(version))).await.ok()
    }

    /// The manifest that the request names, or else the cached one. Upstream's is never downloaded here.
    pub async fn at_hand(request: &Request) -> Result<Option<Self>, Error> {
        if let Some(location) = &request.install_manifest {
            return Self::read(location).await.map(Some);
        }
        let copy = Cache::from_env()?.path(&file_name(&request.argocd));
        Ok(Self::read(&copy.to_string_lossy()).await.ok())
    }

    pub fn into_crds(mut self) -> Vec<Value> {
        self.objects.retain(is_argocd_crd);
        self.objects
    }

    /// A release's manifest never changes, so a copy that reads well is not fetched again.
    async fn cached(url: &str, copy: &Path) -> Result<Self, Error> {
        if let Some(manifest) = std::fs::read(copy).ok().and_then(|bytes| Self::parse(url, &bytes).ok()) {
            return Ok(manifest);
        }
        let unusable = |problem| Error::Manifest { location: without_secrets(url), problem };
        let bytes = download(url)
            .await
            .map_err(|error| unusable(Problem::NotFetched(causes(&error.without_url()))))?;
        let manifest = Self::parse(url, &bytes).map_err(unusable)?;
        let keep = || {
            let dir = copy.parent().unwrap_or(copy);
            std::fs::create_dir_all(dir)?;
            let draft = tempfile::NamedTempFile::new_in(dir)?;
            std::fs::write(&draft, &bytes)?;
            std::io::Result::Ok(draft.persist(copy)?)
        };
        keep().map_err(Error::io(format!("write {}", copy.display())))?;
        Ok(manifest)
    }

    pub fn crds(&self) -> impl Iterator<Item = &Value> {
        self.objects.iter().filter(|object| is_argocd_crd(object))
    }

    fn parse(location: &str, bytes: &[u8]) -> Result<Self, Problem> {
        if bytes.len() > LIMIT {
            return Err(Problem::TooLarge);
        }
        let text = decode(bytes).map_err(|_| Problem::Yaml("it is neither UTF-8 nor UTF-16".to_owned()))?;
        let mut objects = Vec::new();
        for document in serde_yaml::Deserializer::from_str(&text) {
            let mut object =
                Value::deserialize(document).map_err(|error| Problem::Yaml(error.to_string()))?;
            match object.get_mut("items") {
                Some(Value::Array(items)) => objects.append(items),
                _ => objects.push(object),
            }
        }
        objects.retain(Value::is_object);
        let manifest = Self { location: without_secrets(location), objects };
        let defines = |name: &str| manifest.crds().any(|crd| crd["metadata"]["name"] == name);
        match REQUIRED_CRDS.into_iter().find(|name| !defines(name)) {
            Some(missing) => Err(Problem::MissingCrd(missing)),
            None => Ok(manifest),
        }
    }
}

fn is_argocd_crd(object: &Value) -> bool {
    object["kind"] == "CustomResourceDefinition"
        && REQUIRED_CRDS.iter().any(|name| object["metadata"]["name"] == *name)
}

fn file_name(version: &Version) -> String {
    format!("argocd-{version}.yaml")
}

pub fn upstream_url(version: &Version) -> String {
    format!("https://raw.githubusercontent.com/argoproj/argo-cd/v{version}/manifests/install.yaml")
}

async fn read_file(path: &str) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    tokio::fs::File::open(path).await?.take(LIMIT as u64 + 1).read_to_end(&mut bytes).await?;
    Ok(bytes)
}

async fn download(url: &str) -> reqwest::Result<Vec<u8>> {
    let mut response = net::http().build()?.get(url).send().await?.error_for_status()?;
    let mut bytes = Vec::new();
    while bytes.len() <= LIMIT
        && let Some(chunk) = response.chunk().await?
    {
        bytes.extend_from_slice(&chunk);
    }
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use rstest::rstest;
    use tokio::io::AsyncWriteExt;

    use super::*;

    fn crds() -> [String; 3] {
        REQUIRED_CRDS.map(|name| format!("{{kind: CustomResourceDefinition, metadata: {{name: {name}}}}}\n"))
    }

    fn plain() -> String {
        format!("kind: Service\n---\n{}", crds().join("---\n"))
    }

    async fn serve(status: &str, body: &str) -> String {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}/install.yaml", listener.local_addr().unwrap());
        let response = format!("HTTP/1.1 {status}\r\ncontent-length: {}\r\n\r\n{body}", body.len());
        tokio::spawn(async move {
            let (mut stream, _) = listener.accept().await.unwrap();
            assert!(stream.read(&mut [0; 4096]).await.unwrap() > 0);
            stream.write_all(response.as_bytes()).await.unwrap();
        });
        url
    }

    #[rstest]
    #[case::plain(plain())]
    #[case::saved_on_windows(format!("\u{feff}{}", plain().replace('\n', "\r\n")))]
    #[case::empty_documents(format!("---\n# nothing\n---\n{}---\n", plain()))]
    #[case::list(format!("kind: List\nitems:\n- {}", crds().join("- ")))]
    fn finds_the_three_kinds(#[case] text: String) {
        assert_eq!(Manifest::parse("", text.as_bytes()).unwrap().crds().count(), 3);
    }

    #[rstest]
    #[case::empty(String::new(), "does not define applications.argoproj.io")]
    #[case::web_page("<html>Sign in</html>".into(), "does not define")]
    #[case::one_missing(crds()[..2].join("---\n"), "does not define appprojects.argoproj.io")]
    #[case::broken("kind: [\n".into(), "not valid YAML")]
    #[case::huge(" ".repeat(LIMIT + 1), "larger than 16 MiB")]
    fn refuses(#[case] text: String, #[case] why: &str) {
        let problem = Manifest::parse("", text.as_bytes()).unwrap_err().to_string();
        assert!(problem.contains(why), "{problem}");
    }

    #[tokio::test]
    async fn downloads_a_url() {
        let manifest = Manifest::read(&serve("200 OK", &plain()).await).await.unwrap();
        assert_eq!(manifest.crds().count(), 3);
    }

    #[tokio::test]
    async fn an_error_shows_no_token_of_a_url() {
        let url = serve("404 Not Found", "").await.replace("://", "://me:hunter2@") + "?token=hunter2";
        let error = Manifest::read(&url).await.unwrap_err().to_string();
        assert!(error.contains("/install.yaml") && !error.contains("hunter2"), "{error}");
    }

    #[tokio::test]
    async fn a_release_s_manifest_is_downloaded_once_and_only_if_it_reads() {
        let dir = tempfile::tempdir().unwrap();
        let copy = dir.path().join("new/install.yaml");
        for (status, says) in [("404 Not Found", "--install-manifest"), ("200 OK", "does not define")] {
            let error = Manifest::cached(&serve(status, "Sign in").await, &copy).await.unwrap_err();
            assert!(error.to_string().contains(says) && !copy.exists(), "{error}");
        }
        // The server answers one request only.
        let url = serve("200 OK", &plain()).await;
        for _ in 0..2 {
            assert_eq!(Manifest::cached(&url, &copy).await.unwrap().objects.len(), 4);
        }
    }

    #[tokio::test]
    async fn a_missing_manifest_is_bad_input_and_is_named() {
        for location in [serve("404 Not Found", "").await, "no/such/install.yaml".into()] {
            let error = Manifest::read(&location).await.unwrap_err();
            assert!(error.is_bad_input() && error.to_string().contains(&location), "{error}");
        }
    }
}
