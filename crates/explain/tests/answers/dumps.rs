//! The real dumps in `tests/dumps`.
//!
//! `NAME.json.gz` is a `List` with two more fields: `argocd`, the version, and `taken`, the time. `NAME.jsonl.gz` is a
//! watch, with each change of an object on a line. Both are cut from the `snapshots.jsonl` of `rollcheck run --snapshots`.
//! A fault's dump has the fault's id as its name.

use std::io::Read;
use std::path::Path;
use std::sync::LazyLock;

use jiff::{SignedDuration, Timestamp};
use rollcheck_core::faults::FaultId;
use rollcheck_explain::{Answer, Question, State, Taken, Terminal, Watch};
use rollcheck_scenario::register::Register;
use serde_json::{Value, json};

const DUMPS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/dumps");
pub const UNWRAPPED: Terminal =
    Terminal { wrapped: |text, first, _| format!("{first}{text}"), plain: str::to_owned };
static REGISTER: LazyLock<Register> = LazyLock::new(|| {
    let read = |id: String| {
        let path = format!("{}/../../faults/{id}.yaml", env!("CARGO_MANIFEST_DIR"));
        (std::fs::read_to_string(path).unwrap(), id)
    };
    let files = Vec::from_iter(FaultId::ALL.iter().map(ToString::to_string).map(read));
    Register::parse(files.iter().map(|(text, id)| (&**id, &**text))).unwrap()
});

pub fn unpack(file: &str) -> Option<String> {
    let (file, mut text) = (std::fs::File::open(Path::new(DUMPS).join(file)).ok()?, String::new());
    flate2::read::GzDecoder::new(file).read_to_string(&mut text).unwrap();
    Some(text)
}

pub fn list(name: &str) -> Value {
    unpack(&format!("{name}.json.gz"))
        .unwrap_or_else(|| panic!("there is no dump named {name}"))
        .parse()
        .unwrap()
}

pub fn question(argocd: Option<&str>, taken: Taken) -> Question<'static> {
    let argocd = argocd.map(|version| &*Box::leak(Box::new(version.parse().unwrap())));
    Question { register: &REGISTER, argocd, set: None, taken }
}

pub fn taken(list: &Value) -> Timestamp {
    list["taken"].as_str().unwrap().parse().unwrap()
}

/// The same dump, said to have been taken this much later.
pub fn later(mut list: Value, seconds: i64) -> Value {
    list["taken"] = json!(taken(&list) + SignedDuration::from_secs(seconds));
    list
}

pub fn ask_about(
    texts: &[String],
    question: Question<'static>,
) -> Result<Answer<'static>, rollcheck_explain::Error> {
    let mut dumps = Vec::new();
    texts.iter().try_for_each(|text| rollcheck_explain::read("dump", text, &mut dumps))?;
    question.answer(&dumps)
}

pub fn ask(list: &Value) -> Answer<'static> {
    ask_about(&[list.to_string()], question(list["argocd"].as_str(), Taken::At(taken(list)))).unwrap()
}

fn replay(changes: &str, argocd: &str) -> Answer<'static> {
    let changes = Vec::from_iter(changes.lines().map(|line| line.parse::<Value>().unwrap()));
    let time = |change: &Value| change["at"].as_str().unwrap().parse().unwrap();
    let mut watch = Watch::new(time(&changes[0]), None);
    changes.iter().for_each(|change| watch.put(&change["object"], time(change)));
    watch.answer(question(Some(argocd), Taken::At(time(changes.last().unwrap())))).unwrap()
}

pub fn answer(name: &str) -> Answer<'static> {
    let argocd = if name.starts_with("out-of-sync") { "3.1.9" } else { "3.4.3" };
    unpack(&format!("{name}.jsonl.gz")).map_or_else(|| ask(&list(name)), |changes| replay(&changes, argocd))
}

pub fn names() -> impl Iterator<Item = String> {
    let files =
        std::fs::read_dir(DUMPS).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    files.map(|file| file.split_once('.').unwrap().0.to_owned())
}

pub fn items(list: &mut Value) -> &mut Vec<Value> {
    list["items"].as_array_mut().unwrap()
}

/// The first object of this kind whose name has this ending.
pub fn item<'a>(list: &'a mut Value, kind: &str, ending: &str) -> &'a mut Value {
    let is_it = |item: &&mut Value| {
        item["kind"] == kind && item["metadata"]["name"].as_str().unwrap().ends_with(ending)
    };
    items(list).iter_mut().find(is_it).unwrap()
}

#[track_caller]
pub fn assert_says(list: &Value, state: State, words: &str) {
    let answer = ask(list);
    let text = answer.to_text(UNWRAPPED);
    let gravest = answer.rollouts.iter().map(|rollout| rollout.state()).min();
    assert!(gravest == Some(state) && text.contains(words), "{text}");
}

/// Replaces text throughout an object.
pub fn replace(object: &mut Value, from: &str, to: &str) {
    *object = object.to_string().replace(from, to).parse().unwrap();
}

/// A dump with one of its set's applications, as a plain one, and the project.
pub fn plain(name: &str, ending: &str, edit: impl FnOnce(&mut Value)) -> Value {
    let mut list = list(name);
    let (project, mut app) =
        (item(&mut list, "AppProject", "").take(), item(&mut list, "Application", ending).take());
    app["metadata"]["ownerReferences"] = Value::Null;
    edit(&mut app);
    list["items"] = json!([project, app]);
    list
}
