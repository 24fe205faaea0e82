//! Tells a chart's random values from a change, by two renderings of each revision.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use rollcheck_argocd::Declared;
use serde_json::Value;

use crate::Member;
use crate::repository::Snapshot;

/// Parts of the names of Helm's functions that give another result each time.
const RANDOM: &str =
    "rand uuidv4 now genCA genPrivateKey genSelfSigned genSigned htpasswd bcrypt encryptAES shuffle keys";

/// The base twice, and then the head twice.
type Four<'a, T> = [&'a T; 4];

pub fn may_be_random(member: &Member, snapshots: &[Snapshot]) -> bool {
    let has_a_function = |text: &str| {
        let mut tags = crate::render::tags(text);
        tags.any(|tag| RANDOM.split(' ').any(|name| tag.contains(name)))
    };
    !member.reads.remotes.is_empty()
        || has_a_function(&member.json["spec"].to_string())
        || member.reads.within(snapshots).any(|(snapshot, reach)| {
            let mut files = reach.among(&snapshot.listing.files).into_iter();
            files.any(|file| {
                file.ends_with(".tgz") || snapshot.text(file).is_some_and(|text| has_a_function(&text))
            })
        })
}

/// The head's objects, with the base's values wherever they differ by chance alone.
pub fn without([old, old_again, new, new_again]: Four<[Declared]>) -> Vec<Declared> {
    if old.len() != old_again.len() || new.len() != new_again.len() {
        return new.to_vec();
    }
    let each = new.iter().zip(new_again).map(|(object, again)| {
        let is_twin = |(one, other): &(&Declared, &Declared)| {
            one.group_and_kind() == object.group_and_kind()
                && one.head.metadata.namespace == object.head.metadata.namespace
                && is_chance([one, other, object, again].map(Declared::name))
        };
        let Some((one, other)) = old.iter().zip(old_again).find(is_twin) else { return object.clone() };
        Declared::new(calm([&one.json, &other.json, &object.json, &again.json], object.head.kind == "Secret"))
    });
    each.collect()
}

fn calm(values: Four<Value>, is_secret: bool) -> Value {
    let [old, old_again, new, new_again] = values;
    match new {
        Value::Object(fields) => {
            let each =
                fields.keys().map(|key| (key.clone(), calm(values.map(|value| &value[key]), is_secret)));
            Value::Object(each.collect())
        }
        Value::Array(items) => {
            (0..items.len()).map(|index| calm(values.map(|value| &value[index]), is_secret)).collect()
        }
        _ if old.is_null() || old == old_again && new == new_again => new.clone(),
        _ => {
            let texts = values.map(rollcheck_argocd::text);
            let decode = |text: &String| String::from_utf8(BASE64_STANDARD.decode(text).ok()?).ok();
            let decoded = texts.iter().map(decode).collect::<Option<Vec<_>>>().filter(|_| is_secret);
            let texts =
                decoded.and_then(|decoded| decoded.try_into().ok()).unwrap_or(texts).map(without_keys);
            if is_chance(texts.each_ref().map(String::as_str)) { old.clone() } else { new.clone() }
        }
    }
}

/// A generated key or certificate has no fixed number of lines.
fn without_keys(text: String) -> String {
    let outside =
        text.split("-----BEGIN").map(|part| part.split_once("-----END").map_or(part, |(_, rest)| rest));
    outside.collect()
}

/// Word by word, so that a random password does not hide a new host in the same text.
fn is_chance(texts: Four<str>) -> bool {
    let [old, old_again, new, new_again] = texts;
    // A clock's value differs only if a second ends between the two.
    if old == new || old_again == new_again {
        return true;
    }
    let words = texts.map(|text| {
        Vec::from_iter(text.split(|letter: char| !letter.is_alphanumeric() && !"+/=".contains(letter)))
    });
    let has_a_shape = words[0].len() == words[1].len() && words[2].len() == words[3].len();
    let [old, old_again, new, new_again] =
        if has_a_shape { words } else { texts.map(|text| text.lines().collect()) };
    let is_random = |index: usize| {
        let [old, old_again, new, new_again] =
            [&old, &old_again, &new, &new_again].map(|words| words.get(index).copied().unwrap_or_default());
        old != old_again && new != new_again && fixed_parts(old, old_again) == fixed_parts(new, new_again)
    };
    old.len() == new.len()
        && (0..old.len()).any(is_random)
        && (0..old.len()).all(|index| old[index] == new[index] || is_random(index))
}

/// The parts of a path or an assignment that two renderings share at their start and at their end. Base64 has those
/// signs too, so they do not part words.
fn fixed_parts<'a>(one: &'a str, other: &'a str) -> Vec<&'a str> {
    let [one, other] = [one, other].map(|word| word.split(['/', '=']));
    let is_fixed = |(one, other): &(&str, &str)| one == other;
    let start = one.clone().zip(other.clone()).take_while(is_fixed);
    let end = one.rev().zip(other.rev()).take_while(is_fixed);
    start.chain(end).map(|(part, _)| part).filter(|part| !part.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    #[rstest]
    #[case::random(["a1", "b2", "c3", "d4"], true)]
    #[case::random_in_a_url(["db://u:a1@one", "db://u:b2@one", "db://u:c3@one", "db://u:d4@one"], true)]
    #[case::a_new_host_beside_it(["db://u:a1@one", "db://u:b2@one", "db://u:c3@two", "db://u:d4@two"], false)]
    #[case::a_new_path_before_it(["h/dev/a1", "h/dev/b2", "h/prod/c3", "h/prod/d4"], false)]
    #[case::a_new_path_after_it(["a1/dev", "b2/dev", "c3/prod", "d4/prod"], false)]
    #[case::base64(["a/1+==", "b2c/==", "/c3d==", "d4/e=="], true)]
    #[case::now_fixed(["a1", "b2", "mine", "mine"], false)]
    #[case::now_random(["mine", "mine", "c3", "d4"], false)]
    #[case::a_second_ends(["10:00:01", "10:00:02", "10:00:02", "10:00:02"], true)]
    #[case::changed(["one", "one", "two", "two"], false)]
    fn only_what_varies_at_both_revisions_is_chance(#[case] texts: [&str; 4], #[case] is_chance: bool) {
        assert_eq!(super::is_chance(texts), is_chance);
    }
}
