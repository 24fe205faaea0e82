//! `rollcheck.yaml`: what a repository's `plan` needs, so that nobody has to type it.

use std::path::{Component, Path, PathBuf};

use rollcheck_cluster::tools::Wanted;
use rollcheck_scenario::yaml::{Content, Document, Node, Problem};

use super::{Intent, files};
use crate::{Code, Error, Finding};

const NAME: &str = "rollcheck.yaml";
const FORMAT: i32 = 1;

/// It cannot allow a fetch or a host, since a pull request can change it.
#[derive(Debug, Default)]
pub struct Config {
    dir: PathBuf,
    origin: Option<String>,
    /// Empty if there is no such file.
    pub text: String,
    pub files: Vec<PathBuf>,
    pub clusters: Vec<PathBuf>,
    pub parameters: Option<PathBuf>,
    pub intent: Intent,
    pub argocd: Vec<Wanted>,
    ignore: Vec<Ignored>,
}

#[derive(Debug)]
struct Ignored {
    code: Code,
    fault: Option<String>,
    /// A file, or a directory of them.
    file: Option<PathBuf>,
}

impl Ignored {
    fn matches(&self, finding: &Finding) -> bool {
        let is_within = |wanted: &PathBuf| {
            let [file, wanted] =
                [Path::new(&finding.place.file), wanted].map(|path| path.canonicalize().ok());
            file.zip(wanted).is_some_and(|(file, wanted)| file.starts_with(wanted))
        };
        finding.code == self.code
            && (self.fault.is_none() || self.fault == finding.fault)
            && self.file.as_ref().is_none_or(is_within)
    }
}

impl Config {
    /// From the one directory that is given, or else from `here`.
    pub fn find(paths: &[PathBuf], here: &Path) -> Result<Self, Error> {
        match paths {
            [only] if only.join(NAME).is_file() => Self::read(only),
            _ => Self::read(here),
        }
    }

    /// Empty if the directory has none.
    fn read(dir: &Path) -> Result<Self, Error> {
        let path = dir.join(NAME);
        if !path.is_file() {
            return Ok(Self::default());
        }
        let (origin, text) = files::read(path.strip_prefix(".").unwrap_or(&path))?;
        let document = Document::parse(&origin, &text)?;
        let (mut config, sentences) = document.read(FORMAT, |root| {
            let [_, files, clusters, parameters, intent, argocd, ignore] =
                root.fields(["format", "files", "clusters", "parameters", "intent", "argocd", "ignore"])?;
            let within = |node: &Node| inside(dir, node);
            let version =
                |node: &Node| node.text()?.parse().map_err(|_| node.expected("a version such as \"3.4.3\""));
            let sentence = |node: &Node| Ok((node.text()?, node.line));
            let config = Self {
                dir: dir.to_owned(),
                origin: Some(origin.clone()),
                text: text.replace('\r', ""),
                files: files.items().iter().map(within).collect::<Result<_, _>>()?,
                clusters: clusters.items().iter().map(within).collect::<Result<_, _>>()?,
                parameters: parameters.read(within)?,
                intent: Intent::default(),
                argocd: argocd.items().iter().map(version).collect::<Result<_, _>>()?,
                ignore: ignore.items().iter().map(|node| ignored(dir, node)).collect::<Result<_, _>>()?,
            };
            Ok((config, intent.items().iter().map(sentence).collect::<Result<Vec<_>, Problem>>()?))
        })?;
        sentences.iter().try_for_each(|(sentence, line)| config.intent.read(sentence, &origin, *line))?;
        Ok(config)
    }

    pub fn origin(&self) -> &str {
        self.origin.as_deref().unwrap_or(NAME)
    }

    pub fn ignores(&self, finding: &Finding) -> bool {
        self.ignore.iter().any(|rule| rule.matches(finding))
    }

    /// Whether its `files` stand for these paths.
    pub fn replaces(&self, paths: &[PathBuf]) -> bool {
        let is_own = |path: &PathBuf| path.canonicalize().ok() == self.dir.canonicalize().ok();
        !self.files.is_empty() && paths.iter().all(is_own)
    }
}

fn inside(dir: &Path, node: &Node) -> Result<PathBuf, Problem> {
    let path = PathBuf::from(node.text()?);
    if !path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
        return Err(node.problem(format!("a path here must lie within the directory of {NAME}")));
    }
    Ok(if dir == Path::new(".") && path != Path::new("-") { path } else { dir.join(path) })
}

fn ignored(dir: &Path, node: &Node) -> Result<Ignored, Problem> {
    let code = |node: &Node| {
        let (word, known) = (node.text()?, Vec::from_iter(Code::ALL.iter().map(Code::to_string)));
        let found = Code::ALL.iter().find(|code| code.to_string() == word).copied();
        found.ok_or_else(|| node.unknown("finding", &word, &Vec::from_iter(known.iter().map(String::as_str))))
    };
    if let Content::Scalar(_) = node.content {
        return Ok(Ignored { code: code(node)?, fault: None, file: None });
    }
    let [wanted, fault, file] = node.fields(["code", "fault", "file"])?;
    Ok(Ignored {
        code: code(wanted.required()?)?,
        fault: fault.read(Node::text)?,
        file: file.read(|node| inside(dir, node))?,
    })
}
