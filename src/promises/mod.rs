//! What Argo CD promises, and how each promise's fixture is shown to fail without it. The list is in `tests/promises`.
//!
//! Everything is read from the working directory, so a new fixture or promise needs no new build.

mod page;
mod proof;

use std::fs;
use std::path::Path;

use rollcheck_scenario::fixture::Fixture;
use serde::Deserialize;

use crate::catalog;
use crate::controller::mutants::MUTANTS;
use crate::run::Job;

/// One page of Argo CD's docs, with the branches of the code that carries it out.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Topic {
    title: String,
    link: String,
    promises: Vec<Promise>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Promise {
    says: String,
    fixture: Option<String>,
    variant: Option<String>,
    /// Texts of the fixture's file, and what replaces each, so that Argo CD rightly does something else.
    #[serde(default)]
    swap: indexmap::IndexMap<String, String>,
    /// The wrong controller to play the fixture with, if no edit of it can express the fault.
    mutant: Option<String>,
    /// Why it has no fixture.
    none: Option<String>,
}

/// By the name of each one's file.
fn topics() -> Vec<(String, Topic)> {
    let files = catalog::files_under(Path::new("tests/promises"), &["yaml"]).unwrap();
    let read = |path: &Path| {
        let topic = serde_yaml::from_str(&fs::read_to_string(path).unwrap());
        let topic = topic.unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        (path.file_stem().unwrap().to_string_lossy().into_owned(), topic)
    };
    files.iter().map(|path| read(path)).collect()
}

impl Promise {
    /// The run in which the promise is broken.
    fn broken(&self) -> Result<Option<Job>, String> {
        let Some(name) = &self.fixture else {
            return self
                .none
                .as_ref()
                .map(|_| None)
                .ok_or("it needs `fixture`, or `none` with a reason".into());
        };
        if self.swap.is_empty() == self.mutant.is_none() {
            return Err("it needs one of `swap` and `mutant`".into());
        }
        let path = format!("fixtures/{name}.yaml");
        let mut text = fs::read_to_string(&path).map_err(|error| format!("{path}: {error}"))?;
        for (old, new) in &self.swap {
            // An edit of what the fixture claims would make it fail whatever Argo CD does.
            let claims = |text: &str| {
                let lines =
                    text.lines().filter(|line| line.contains("- expect:") || line.contains("- wait:"));
                Vec::from_iter(lines.map(str::to_owned))
            };
            let swapped = text.replace(old, new);
            if swapped == text || claims(&swapped) != claims(&text) {
                return Err(format!("`{old}` must be in {path}, and in no `wait` or `expect`"));
            }
            text = swapped;
        }
        let fixture = Fixture::parse(name, &path, &text).map_err(|error| error.to_string())?;
        if !fixture.variants().contains(&self.variant) {
            return Err(format!("`variant` must be one of {:?}", fixture.variants()));
        }
        let find = |name: &String| {
            let mutant = MUTANTS.iter().find(|mutant| mutant.behaviour.name == name);
            mutant.map(|mutant| mutant.behaviour).ok_or(format!("there is no mutant {name}"))
        };
        let behaviour = self.mutant.as_ref().map(find).transpose()?;
        Ok(Some(Job { fixture: fixture.into(), variant: self.variant.clone(), attempt: 1, behaviour }))
    }
}

#[test]
fn every_promise_can_be_broken_or_says_why_not() {
    let promises = topics().into_iter().flat_map(|(_, topic)| topic.promises);
    let flaws = promises.filter_map(|promise| Some(format!("{}: {}", promise.says, promise.broken().err()?)));
    assert_eq!(Vec::from_iter(flaws), [""; 0]);
}

#[test]
fn the_suite_upstream_has_each_fixture_that_restates_an_upstream_test() {
    let names = |word: &str, is_wanted: fn(&Fixture) -> bool| {
        let fixtures = catalog::select(&[word.to_owned()]).unwrap().into_iter().filter(is_wanted);
        std::collections::BTreeSet::from_iter(fixtures.map(|fixture| fixture.name))
    };
    assert_eq!(names("upstream", |_| true), names("all", |fixture| fixture.source.contains("/test/e2e/")));
}
