//! Which application of one revision is which of the other.

use std::collections::{HashMap, HashSet};

use crate::set::Role;
use crate::{Plan, SetPlan};

/// Gives each set and application a key that its twin has too. Where a name comes twice, as it does in a repository for
/// several Argo CDs, the file that it all starts from tells them apart.
pub fn name_twins(mut plans: [&mut Plan; 2]) {
    let own = |set: &SetPlan| format!("{:?} {}", set.role, set.name());
    let mut repeated = HashSet::new();
    for plan in &plans {
        let mut seen = HashSet::new();
        let names = plan.sets.iter().map(own).chain(plan.members().map(|member| member.view.name.clone()));
        repeated.extend(names.filter(|name| !seen.insert(name.clone())));
    }
    for plan in &mut plans {
        let mut counts = HashMap::<String, usize>::new();
        let mut key = |name: String, home: &str| {
            let key = if repeated.contains(&name) { format!("{name} {home}") } else { name };
            let count = counts.entry(key.clone()).or_default();
            *count += 1;
            format!("{key} {count}")
        };
        for set in &mut plan.sets {
            let home = format!("{} {}", set.manifest.home, set.set.metadata.namespace);
            set.key = key(own(set), &home);
            let home = if set.role == Role::Lone { home } else { format!("{home} {}", set.name()) };
            set.stand_in.iter_mut().for_each(|member| member.key = set.key.clone());
            set.members_mut().for_each(|member| member.key = key(member.view.name.clone(), &home));
        }
    }
}

impl SetPlan {
    pub fn is_twin(&self, other: &Self) -> bool {
        self.key == other.key
    }

    pub fn twin_in<'a>(&self, plan: &'a Plan) -> Option<&'a Self> {
        plan.sets.iter().find(|other| self.is_twin(other))
    }
}
