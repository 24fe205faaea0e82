//! Makes a user's names and texts fit for a fixture.

use std::collections::BTreeSet;

use serde_json::Value;

/// Makes `name` a DNS label of at most `most` characters that is not in `taken`, and adds it there.
pub fn unique(name: &str, most: usize, taken: &mut BTreeSet<String>) -> String {
    let plain = name.to_ascii_lowercase().replace(|letter: char| !letter.is_ascii_alphanumeric(), "-");
    let plain = Some(plain.trim_matches('-')).filter(|plain| !plain.is_empty()).unwrap_or("x");
    // Long names tend to differ at their ends.
    let cut = |room: usize| match plain.len() <= room {
        true => plain.to_owned(),
        false => format!("{}-{}", &plain[..room / 3], &plain[plain.len() - (room - room / 3 - 1)..]),
    };
    let numbered =
        (2..).map(|number: usize| format!("{}-{number}", cut(most - 1 - number.to_string().len())));
    let mut candidates = std::iter::once(cut(most)).chain(numbered);
    candidates.find(|candidate| taken.insert(candidate.clone())).unwrap_or_default()
}

/// Escapes `${`, so that a user's text is not taken for a placeholder.
pub fn literal(mut value: Value) -> Value {
    rollcheck_scenario::yaml::each_text(&mut value, &mut |text| *text = text.replace("${", "$${"));
    value
}
