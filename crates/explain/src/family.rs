//! Which rollouts a parent or a set deploys, at any depth.

use std::collections::{BTreeSet, HashMap};

use rollcheck_core::dump::{Dump, Finding, State};

use crate::Rollout;

/// For each rollout, the places of those below it.
pub fn descendants(rollouts: &[Rollout], dump: &Dump) -> Vec<BTreeSet<usize>> {
    let places = rollouts.iter().enumerate().map(|(place, rollout)| ((&rollout.id, rollout.is_set), place));
    let (places, members) = (HashMap::<_, _>::from_iter(places), dump.members());
    let children = Vec::from_iter(rollouts.iter().map(|rollout| {
        let apps = rollout.own_applications(&members, dump);
        let sets = apps.iter().flat_map(|app| app.sets()).filter_map(|key| dump.child_set(key));
        let ids = apps.iter().map(|app| (&app.id, false)).chain(sets.map(|set| (&set.id, true)));
        Vec::from_iter(ids.filter_map(|id| places.get(&id).copied()))
    }));
    let below = |top: usize| {
        let (mut found, mut open) = (BTreeSet::new(), vec![top]);
        while let Some(place) = open.pop() {
            open.extend(children[place].iter().filter(|child| **child != top && found.insert(**child)));
        }
        found
    };
    (0..rollouts.len()).map(below).collect()
}

/// No rollout is done while one below it is not.
pub fn inherit(rollouts: &mut [Rollout], descendants: &[BTreeSet<usize>]) {
    let states = Vec::from_iter(rollouts.iter().map(|rollout| (rollout.state(), rollout.id.name.clone())));
    for (rollout, below) in rollouts.iter_mut().zip(descendants) {
        let gravest = below.iter().map(|place| &states[*place]).min();
        if let Some((state, name)) =
            gravest.filter(|(state, _)| *state < State::Done && rollout.state() == State::Done)
        {
            rollout
                .findings
                .insert(0, Finding::new(*state, format!("It deploys {name}, which is not done.")));
        }
    }
}
