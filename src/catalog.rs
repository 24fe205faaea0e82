//! Finds fixtures, suites, faults and expectations: those in the binary, and the user's files.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use globset::GlobBuilder;
use include_dir::{Dir, include_dir};
use indexmap::IndexMap;
use rollcheck_core::argocd::digest_of_text;
use rollcheck_core::history::Header;
use rollcheck_core::spelling::did_you_mean;
use rollcheck_scenario::fixture::Fixture;
use rollcheck_scenario::register::{Fault, Register};
use rollcheck_scenario::suite::{Expectations, Suite};
pub use rollcheck_scenario::text::files_under;
use rollcheck_scenario::text::{self, read_text};
use rollcheck_scenario::yaml::{self, Document, MAX_FILE_BYTES};

static FIXTURES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/fixtures");
static SUITES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/suites");
static FAULTS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/faults");
static REGISTER: LazyLock<Result<Register, yaml::Error>> =
    LazyLock::new(|| Register::parse(embedded(&FAULTS).iter().map(|(id, text)| (id.as_str(), *text))));
const DEFAULT_SUITE: &str = "core";

/// Why fixtures, suites or expectations could not be loaded. Each is a mistake in the input.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A mistake in a file.
    #[error(transparent)]
    Invalid(#[from] yaml::Error),
    /// A file that cannot be read as text.
    #[error(transparent)]
    File(#[from] text::Error),
    /// A word that selects nothing, and advice.
    #[error("`{0}` is no suite, fixture or file; {1}")]
    Unknown(String, String),
    /// A directory without fixtures.
    #[error("{} holds no fixtures; name a .yaml file that has `steps`, or a directory of them", .0.display())]
    NoFixtures(PathBuf),
    /// A name that two selected fixtures share.
    #[error("two different fixtures are named `{0}`; rename one file, or run them apart")]
    SameName(String),
}

/// The fixtures that `words` name, each once, in the order given. An empty list selects `core`.
pub fn select(words: &[String]) -> Result<Vec<Fixture>, Error> {
    let default = [DEFAULT_SUITE.to_owned()];
    let suites = suites()?;
    let mut selected = IndexMap::<String, Fixture>::new();
    for word in if words.is_empty() { &default } else { words } {
        for fixture in resolve(word, &suites)? {
            if selected.get(&fixture.name).is_some_and(|earlier| earlier.source != fixture.source) {
                return Err(Error::SameName(fixture.name));
            }
            selected.insert(fixture.name.clone(), fixture);
        }
    }
    Ok(selected.into_values().collect())
}

/// The fixtures of `all`: every bundled one but those that take minutes and gigabytes.
pub fn catalogue() -> Result<Vec<Fixture>, Error> {
    bundled_fixtures(|name| !name.starts_with("scale/"))
}

/// Every bundled fixture, by name.
pub fn fixtures() -> Result<Vec<Fixture>, Error> {
    bundled_fixtures(|_| true)
}

/// The bundled fixture that a history is of. A file with the same name and text, as in a bundle, counts as it.
pub fn played_in(header: &Header) -> Option<Fixture> {
    let fixture = bundled_fixtures(|name| name == header.fixture).ok()?.pop()?;
    (header.origin.is_none() || header.digest == Some(digest_of_text(&fixture.source))).then_some(fixture)
}

/// Every bundled suite, by name.
pub fn suites() -> Result<Vec<Suite>, Error> {
    let suites = embedded(&SUITES).into_iter().map(|(name, text)| {
        Suite::read(&name, &Document::parse(&format!("suites/{name}.yaml"), text)?, |entry| {
            match bundled_names(&entry.word) {
                names if names.is_empty() => Err(entry.error(unknown(&entry.word, &[]).to_string())),
                names => Ok(names),
            }
        })
    });
    Ok(suites.collect::<Result<_, _>>()?)
}

pub fn register() -> Result<&'static Register, Error> {
    Ok(REGISTER.as_ref().map_err(Clone::clone)?)
}

/// `None` for an id from a report that a newer rollcheck wrote.
pub fn fault(id: &str) -> Option<&'static Fault> {
    register().ok()?.get(id)
}

/// The expectations in the user's `file`, or else those that follow from the register.
pub fn expectations(file: Option<&Path>) -> Result<Expectations, Error> {
    Ok(match file {
        Some(path) => Expectations::parse(&path.display().to_string(), &read(path)?)?,
        None => register()?.expectations(),
    })
}

fn resolve(word: &str, suites: &[Suite]) -> Result<Vec<Fixture>, Error> {
    if word == "all" {
        return catalogue();
    }
    let suite = suites.iter().find(|suite| suite.name == word);
    let names = suite.map_or_else(|| bundled_names(word), |suite| suite.fixtures.clone());
    let path = Path::new(word);
    if !names.is_empty() {
        let mut found = bundled_fixtures(|name| names.iter().any(|wanted| wanted == name))?;
        found.sort_by_key(|fixture| names.iter().position(|name| *name == fixture.name));
        Ok(found)
    } else if !path.exists() {
        Err(unknown(word, suites))
    } else if path.is_dir() {
        fixtures_at(path)
    } else {
        let document = Document::parse(word, &read(path)?)?;
        let is_suite = lists_fixtures(&document) && document.root.get("versions").is_none();
        if is_suite { own_suite(path, &document) } else { fixtures_at(path) }
    }
}

fn unknown(word: &str, suites: &[Suite]) -> Error {
    let suites = suites.iter().map(|suite| suite.name.clone());
    let names = suites.chain(embedded(&FIXTURES).into_iter().map(|(name, _)| name));
    let advice = did_you_mean(word, names).unwrap_or_else(|| "`rollcheck list` shows the names".to_owned());
    Error::Unknown(word.to_owned(), advice)
}

/// The names and texts of the YAML files under `directory`, by name.
fn embedded(directory: &Dir<'static>) -> Vec<(String, &'static str)> {
    let here = directory.files().filter_map(|file| {
        Some((file.path().to_str()?.strip_suffix(".yaml")?.to_owned(), file.contents_utf8()?))
    });
    let mut files: Vec<_> = here.chain(directory.dirs().flat_map(embedded)).collect();
    files.sort();
    files
}

fn bundled_names(pattern: &str) -> Vec<String> {
    let Ok(glob) = GlobBuilder::new(pattern).literal_separator(true).build() else { return Vec::new() };
    let Ok(glob) = globset::GlobSet::new([glob]) else { return Vec::new() };
    embedded(&FIXTURES).into_iter().map(|(name, _)| name).filter(|name| glob.is_match(name)).collect()
}

fn bundled_fixtures(is_wanted: impl Fn(&str) -> bool) -> Result<Vec<Fixture>, Error> {
    let wanted = embedded(&FIXTURES).into_iter().filter(|(name, _)| is_wanted(name));
    wanted.map(|(name, text)| Ok(Fixture::parse(&name, &format!("fixtures/{name}.yaml"), text)?)).collect()
}

/// Tells suites and expectations from fixtures.
fn lists_fixtures(document: &Document) -> bool {
    document.root.entries().is_ok_and(|keys| keys.contains_key("fixtures") && !keys.contains_key("steps"))
}

/// The fixtures of a user's suite: bundled ones by name, and files relative to the suite.
fn own_suite(path: &Path, document: &Document) -> Result<Vec<Fixture>, Error> {
    let mut fixtures = Vec::new();
    Suite::read(&fixture_name(path), document, |entry| {
        let (names, beside) = (bundled_names(&entry.word), path.with_file_name(&entry.word));
        let found = if !names.is_empty() {
            bundled_fixtures(|name| names.iter().any(|wanted| wanted == name))?
        } else if beside.exists() {
            fixtures_at(&beside)?
        } else {
            return Err(Error::from(entry.error(unknown(&entry.word, &[]).to_string())));
        };
        let names = found.iter().map(|fixture| fixture.name.clone()).collect();
        fixtures.extend(found);
        Ok(names)
    })?;
    Ok(fixtures)
}

/// The fixture in a file, or those under a directory.
fn fixtures_at(path: &Path) -> Result<Vec<Fixture>, Error> {
    let files = if path.is_dir() { files_under(path, &["yaml", "yml"])? } else { vec![path.to_owned()] };
    let mut fixtures = Vec::new();
    for file in files {
        let text = read(&file)?;
        if !lists_fixtures(&Document::parse(&file.display().to_string(), &text)?) {
            fixtures.push(own_fixture(&file, &text)?);
        }
    }
    if fixtures.is_empty() { Err(Error::NoFixtures(path.to_owned())) } else { Ok(fixtures) }
}

pub fn fixture_at(file: &Path) -> Result<Fixture, Error> {
    own_fixture(file, &read(file)?)
}

fn own_fixture(file: &Path, text: &str) -> Result<Fixture, Error> {
    let origin = file.display().to_string();
    let mut fixture = Fixture::parse(&fixture_name(file), &origin, text)?;
    fixture.path = Some(origin);
    Ok(fixture)
}

/// The path under the nearest `fixtures` directory, or else the file's stem.
fn fixture_name(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default();
    let directory = path.with_file_name(".").canonicalize().unwrap_or_default();
    let root = directory.ancestors().find(|ancestor| ancestor.ends_with("fixtures"));
    let area = root.and_then(|root| directory.strip_prefix(root).ok()).unwrap_or(Path::new(""));
    area.iter().chain([stem]).map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

pub fn read(path: &Path) -> Result<String, Error> {
    Ok(read_text(fs::File::open(path), path, MAX_FILE_BYTES)?)
}

#[cfg(test)]
mod tests;
