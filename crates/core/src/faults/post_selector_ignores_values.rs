//! A post selector cannot see a generator's values when the set uses Go templates.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    let set = case.app.view.set.as_ref().and_then(|name| case.then.sets.get(name));
    case.read_existence() == Some(true)
        && set.is_some_and(|set| set.selector_keys.iter().any(|key| key.starts_with("values.")))
});

pub const DUMP: InDump = Never("A dump does not have the parameters that the selector was given.");

pub const SET: InSet = By(|set| {
    let selectors = set.spec.all_generators().into_iter().flat_map(|generator| &generator.selector);
    let mut keys = selectors.flat_map(|selector| {
        selector
            .match_labels
            .keys()
            .chain(selector.match_expressions.iter().map(|expression| &expression.key))
    });
    let is_nested = |key: &String| {
        ["values.", "metadata.labels.", "metadata.annotations."].iter().any(|prefix| key.starts_with(prefix))
    };
    (set.spec.go_template && keys.any(is_nested)).then_some(Exposure::Spec)
});

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_the_selector_has_a_plain_key() {
        near_miss(
            FaultId::PostSelectorIgnoresValues,
            "selectors-post-selector-on-values.2.12.3",
            sets(|set| set.selector_keys = vec!["env".into()]),
        );
    }
}
