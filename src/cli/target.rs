//! The options that say which Argo CD to test, and where.

use std::path::{Path, PathBuf};

use rollcheck_cluster::backend::{self, Backend, Request};
use rollcheck_cluster::progress::Progress;
use rollcheck_cluster::tools::Wanted;
use semver::Version;

use crate::error::Error;

/// Stands for each `--argocd` in turn.
pub const VERSION: &str = "{version}";

#[derive(Debug, Clone, clap::Args)]
#[command(next_help_heading = "Cluster")]
pub struct Target {
    /// Where Argo CD runs
    #[arg(long, value_enum, env = "ROLLCHECK_BACKEND", default_value = "local")]
    backend: Backend,

    /// The Argo CD release to test: 3.5.1, 3.4 for its newest patch, or latest. Repeat it to test several
    #[arg(long, value_name = "VERSION", env = "ROLLCHECK_ARGOCD", value_delimiter = ',')]
    #[arg(default_values_t = [Wanted::Exact(Request::default().argocd)])]
    pub argocd: Vec<Wanted>,

    /// local: test your own build of Argo CD
    #[arg(long, value_name = "PATH", env = "ROLLCHECK_ARGOCD_BINARY")]
    pub argocd_binary: Option<PathBuf>,

    /// local, kind: Argo CD's install.yaml; {version} stands for each --argocd
    #[arg(long, value_name = "FILE|URL", env = "ROLLCHECK_INSTALL_MANIFEST")]
    install_manifest: Option<String>,

    /// kind: in place of kindest/node
    #[arg(long, value_name = "IMAGE", env = "ROLLCHECK_NODE_IMAGE")]
    node_image: Option<String>,

    /// kind: in place of quay.io/argoproj/argocd; {version} stands for each --argocd
    #[arg(long, value_name = "IMAGE", env = "ROLLCHECK_ARGOCD_IMAGE")]
    argocd_image: Option<String>,

    /// kind: in place of redis
    #[arg(long, value_name = "IMAGE", env = "ROLLCHECK_REDIS_IMAGE")]
    redis_image: Option<String>,

    /// existing: the kubeconfig to use; the ambient one is never read
    #[arg(long, value_name = "FILE", env = "ROLLCHECK_KUBECONFIG")]
    kubeconfig: Option<PathBuf>,

    /// existing: the context to use
    #[arg(long, value_name = "NAME", env = "ROLLCHECK_CONTEXT")]
    context: Option<String>,

    /// existing: where Argo CD is, if rollcheck cannot find out
    #[arg(long, value_name = "NAME", env = "ROLLCHECK_ARGOCD_NAMESPACE")]
    argocd_namespace: Option<String>,
}

impl Target {
    /// One for each Argo CD version. Paths are absolute, so that a kept cluster is recognised from anywhere.
    pub fn requests(&self) -> Result<Vec<Request>, Error> {
        self.check_backend()?;
        let versions = resolve(&self.argocd)?;
        if versions.len() > 1 {
            self.check_several()?;
        }
        let request = |version: &Version| {
            let filled = |text: &Option<String>| Some(text.as_ref()?.replace(VERSION, &version.to_string()));
            let located = |text: String| match text.contains("://") {
                true => text,
                false => absolute(Path::new(&text)).to_string_lossy().into_owned(),
            };
            Request {
                backend: self.backend,
                argocd: version.clone(),
                argocd_binary: self.argocd_binary.as_deref().map(absolute),
                install_manifest: filled(&self.install_manifest).map(located),
                node_image: self.node_image.clone(),
                argocd_image: filled(&self.argocd_image),
                redis_image: self.redis_image.clone(),
                kubeconfig: self.kubeconfig.as_deref().map(absolute),
                context: self.context.clone(),
                namespace: self.argocd_namespace.clone(),
                ..Request::default()
            }
        };
        Ok(versions.iter().map(request).collect())
    }

    /// Rejects another backend's options: ignoring them would mislead the user about what was tested.
    fn check_backend(&self) -> Result<(), Error> {
        use Backend::{Existing, Kind, Local};
        let given: [(_, _, &[Backend]); 8] = [
            ("--argocd-binary", self.argocd_binary.is_some(), &[Local]),
            ("--install-manifest", self.install_manifest.is_some(), &[Local, Kind]),
            ("--node-image", self.node_image.is_some(), &[Kind]),
            ("--argocd-image", self.argocd_image.is_some(), &[Kind]),
            ("--redis-image", self.redis_image.is_some(), &[Kind]),
            ("--kubeconfig", self.kubeconfig.is_some(), &[Existing]),
            ("--context", self.context.is_some(), &[Existing]),
            ("--argocd-namespace", self.argocd_namespace.is_some(), &[Existing]),
        ];
        if let Some((option, _, backends)) =
            given.iter().find(|(_, is_given, backends)| *is_given && !backends.contains(&self.backend))
        {
            let backends: Vec<_> = backends.iter().map(Backend::to_string).collect();
            return Err(Error::usage(format!(
                "{option} is for --backend {}, and the backend is {}",
                backends.join(" or "),
                self.backend
            )));
        }
        if self.backend == Existing && (self.kubeconfig.is_none() || self.context.is_none()) {
            return Err(Error::usage(
                "--backend existing needs both --kubeconfig and --context: rollcheck never picks a cluster for you",
            ));
        }
        Ok(())
    }

    fn check_several(&self) -> Result<(), Error> {
        if self.backend == Backend::Existing || self.argocd_binary.is_some() {
            return Err(Error::usage(
                "an existing cluster or an --argocd-binary has one version; give one --argocd, or none",
            ));
        }
        let options =
            [("--install-manifest", &self.install_manifest), ("--argocd-image", &self.argocd_image)];
        match options.iter().find(|(_, text)| text.as_ref().is_some_and(|text| !text.contains(VERSION))) {
            Some((option, _)) => Err(Error::usage(format!(
                "{option} belongs to one version; give one --argocd, or put {VERSION} in it"
            ))),
            None => Ok(()),
        }
    }
}

/// Each version once. Only one that is not exact needs the network.
pub fn resolve(wanted: &[Wanted]) -> Result<indexmap::IndexSet<Version>, Error> {
    let one = |wanted: &Wanted| {
        if let Wanted::Exact(version) = wanted {
            return Ok(version.clone());
        }
        let progress = Progress::to_stderr();
        let ask =
            || Ok(crate::runtime()?.block_on(wanted.resolve(&progress)).map_err(backend::Error::from)?);
        // A thread of its own, since a test that calls rollcheck may be inside another runtime.
        let found: Result<Version, Error> = std::thread::scope(|scope| {
            scope.spawn(ask).join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        });
        found.inspect(|version| progress.say(&format!("Argo CD {wanted} is {version}.")))
    };
    wanted.iter().map(one).collect()
}

pub fn version(text: &str) -> Result<Version, String> {
    rollcheck_argocd::parse_version(text).ok_or_else(|| "give a whole version, such as 3.4.3".to_owned())
}

/// A path that cannot be made absolute fails later, with its cause.
pub fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}
