//! What a user says that a rollout is meant to do, in short sentences.

use crate::finding::Place;
use crate::{Member, SetPlan};
use rollcheck_scenario::yaml::{Document, Error};

const FORMAT: i32 = 1;
const NUMBERS: [&str; 10] = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
const FORMS: &str = "write `A before B`, `A is manual` or `at most N [A] applications at a time`";

#[derive(Debug, Clone, Default)]
pub struct Intent(pub Vec<Statement>);

#[derive(Debug, Clone)]
pub struct Statement {
    pub sentence: String,
    pub wish: Wish,
    pub place: Place,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Wish {
    Before(Selector, Selector),
    Manual(Selector),
    AtMost { count: usize, of: Option<Selector>, unit: String },
}

/// A label's value, `key=value`, or a name.
#[derive(Debug, Clone, PartialEq)]
pub struct Selector(pub String);

impl Intent {
    pub fn read_file(&mut self, origin: &str, text: &str) -> Result<(), Error> {
        let document = Document::parse(origin, text)?;
        let sentences = document.read(FORMAT, |root| {
            let [_, intent] = root.fields(["format", "intent"])?;
            let each = intent
                .required()?
                .items()
                .iter()
                .map(|node| Ok((node.text()?, document.locate(node.problem("")).line)));
            each.collect::<Result<Vec<_>, _>>()
        })?;
        sentences.into_iter().try_for_each(|(sentence, line)| self.read(&sentence, origin, line))
    }

    pub fn read(&mut self, sentence: &str, origin: &str, line: usize) -> Result<(), Error> {
        let words: Vec<&str> = sentence.trim().trim_end_matches('.').split_whitespace().collect();
        let cause = format!("`{sentence}` is no intent that rollcheck knows; {FORMS}");
        let wishes = wishes(&words).ok_or(Error::new(origin, line, cause))?;
        let place = Place { file: origin.to_owned(), line };
        self.0.extend(wishes.into_iter().map(|wish| Statement {
            sentence: words.join(" "),
            wish,
            place: place.clone(),
        }));
        Ok(())
    }
}

fn wishes(words: &[&str]) -> Option<Vec<Wish>> {
    let selector = |word: &&str| Selector((*word).to_owned());
    match words {
        [who, "is" | "are", "manual"] => Some(vec![Wish::Manual(selector(who))]),
        ["at" | "At", "most", count, what @ .., "at", "a", "time"] if what.len() <= 2 => {
            let spelt = NUMBERS.iter().position(|number| number == count).map(|index| index + 1);
            let (unit, of) = what.split_last().unwrap_or((&"applications", &[]));
            Some(vec![Wish::AtMost {
                count: spelt.or(count.parse().ok())?,
                of: of.first().map(selector),
                unit: (*unit).to_owned(),
            }])
        }
        [_, _, _, ..]
            if words.len() % 2 == 1 && words.iter().skip(1).step_by(2).all(|word| *word == "before") =>
        {
            let chain: Vec<_> = words.iter().step_by(2).map(selector).collect();
            // Every pair, since `a before b before c` must still order a and c in a set that has no b.
            let pairs = chain
                .iter()
                .enumerate()
                .flat_map(|(index, first)| chain[index + 1..].iter().map(move |second| (first, second)));
            Some(pairs.map(|(first, second)| Wish::Before(first.clone(), second.clone())).collect())
        }
        _ => None,
    }
}

impl Selector {
    /// The applications that a bare word leaves out although a label has it between dashes, as `eu-prod` has `prod`.
    pub fn near<'a>(&self, set: &'a SetPlan) -> Vec<&'a Member> {
        let taken = std::collections::HashSet::<&String>::from_iter(
            self.select(set).into_iter().map(|member| &member.view.name),
        );
        let has_it = |text: &String| {
            text.to_lowercase().replace(['_', '.'], "-").split('-').any(|part| part == self.0.to_lowercase())
        };
        set.members()
            .filter(|member| !taken.contains(&member.view.name) && member.view.labels.values().any(has_it))
            .collect()
    }

    /// A bare word matches a label's value, or a dash-separated part of the name. Names count so that a wrong
    /// label, such as dev on a prod application, cannot hide an application from the intent.
    pub fn select<'a>(&self, set: &'a SetPlan) -> Vec<&'a Member> {
        let (word, glob) = (&self.0, globset::Glob::new(&self.0).ok().map(|glob| glob.compile_matcher()));
        let selects = |member: &&Member| match word.split_once('=') {
            Some((key, value)) => member.view.labels.get(key).is_some_and(|label| label == value),
            None => {
                let (name, labels) = (&member.view.name, || member.view.labels.values());
                let has_it = |text: &String| format!("-{text}-").contains(&format!("-{word}-"));
                // `pre-prod` is a stage of its own, and no kind of `prod`.
                let is_another = |label: &String| label != name && label.ends_with(&format!("-{word}"));
                labels().any(|label| label == word)
                    || has_it(name) && !labels().any(is_another)
                    || glob.as_ref().is_some_and(|glob| glob.is_match(name))
            }
        };
        set.members().filter(selects).collect()
    }
}
