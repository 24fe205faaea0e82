//! Cuts a generated scenario down for as long as it still shows its fault.

use rollcheck_core::reference::step_selects;

use super::scenario::{GeneratedScenario, Move, Policy};

/// Returns the smallest scenario found, and whether it is minimal: no single further cut still shows the fault.
///
/// `applications` is a guess at those the fault needs. `shows` plays a scenario once, or gives `None` if time is up.
pub async fn shrink(
    generated: GeneratedScenario,
    applications: &[String],
    mut shows: impl AsyncFnMut(&GeneratedScenario) -> Option<bool>,
) -> (GeneratedScenario, bool) {
    let mut best = generated;
    let is_minimal = cut(&mut best, applications, &mut shows).await.is_some();
    (best, is_minimal)
}

async fn cut(
    best: &mut GeneratedScenario,
    applications: &[String],
    shows: &mut impl AsyncFnMut(&GeneratedScenario) -> Option<bool>,
) -> Option<()> {
    let mut guess = best.clone();
    guess.apps.retain(|app| applications.contains(&app.name.to_string()));
    let mut is_steady = None;
    for start in guess.tidied().filter(|guess| guess != best).into_iter().chain([best.clone()]) {
        let (first, second) = (shows(&start).await?, shows(&start).await?);
        if first || second {
            (*best, is_steady) = (start, Some(first && second));
            break;
        }
    }
    let is_steady = is_steady?;
    let (mut refused, mut index, mut has_cut) = (Vec::new(), 0, false);
    loop {
        let Some(candidate) = cuts(best).into_iter().nth(index) else {
            // One cut can make room for another that was refused before it.
            if !std::mem::take(&mut has_cut) {
                return Some(());
            }
            index = 0;
            continue;
        };
        // A steady fault must show in both of two runs, lest it be cut down to a race. A race need show in only one.
        let is_kept = !refused.contains(&candidate)
            && match shows(&candidate).await? {
                first if first == is_steady => shows(&candidate).await?,
                first => first,
            };
        if is_kept {
            (*best, has_cut) = (candidate, true);
        } else {
            refused.push(candidate);
            index += 1;
        }
    }
}

/// Each scenario that is one cut simpler, with the cuts that save the most time first.
pub fn cuts(generated: &GeneratedScenario) -> Vec<GeneratedScenario> {
    let mut cuts = Vec::new();
    let mut offer = |change: &dyn Fn(&mut GeneratedScenario)| {
        let mut cut = generated.clone();
        change(&mut cut);
        cuts.extend(cut.tidied().filter(|cut| cut != generated && !cuts.contains(cut)));
    };
    offer(&|cut| cut.moves.retain(|next| !next.is_disruptive()));
    offer(&|cut| cut.apps.iter_mut().for_each(|app| app.is_remote = false));
    offer(&|cut| {
        cut.stages.retain(|stage| generated.apps.iter().any(|app| step_selects(&stage.spec(), &app.view())));
    });
    offer(&|cut| {
        cut.policy = Policy::Plain;
        cut.stages.iter_mut().for_each(|stage| (stage.limit, stage.tier) = (None, None));
        cut.apps.iter_mut().for_each(|app| app.tier = None);
    });
    offer(&|cut| cut.apps.iter_mut().for_each(|app| (app.hook, app.has_workload) = (None, false)));
    // Drop everything from a `settle` onwards.
    let settles = (0..generated.moves.len()).filter(|index| generated.moves[*index] == Move::Settle);
    settles.for_each(|index| offer(&|cut| cut.moves.truncate(index)));
    for index in (0..generated.apps.len()).rev() {
        offer(&|cut| {
            cut.apps.remove(index);
        });
    }
    for index in (0..generated.moves.len()).rev() {
        offer(&|cut| drop(cut.moves.remove(index)));
    }
    for index in (0..generated.stages.len()).rev() {
        offer(&|cut| drop(cut.stages.remove(index)));
        offer(&|cut| cut.stages[index].limit = None);
        offer(&|cut| cut.stages[index].tier = None);
    }
    offer(&|cut| cut.policy = Policy::Plain);
    offer(&|cut| cut.apps.iter_mut().for_each(|app| app.tier = None));
    for index in 0..generated.apps.len() {
        offer(&|cut| cut.apps[index].hook = None);
        offer(&|cut| cut.apps[index].extra = None);
        offer(&|cut| cut.apps[index].has_workload = false);
    }
    for (index, next) in generated.moves.iter().enumerate() {
        simpler(next).into_iter().for_each(|simpler| offer(&|cut| cut.moves[index] = simpler.clone()));
    }
    cuts
}

fn simpler(next: &Move) -> Vec<Move> {
    match next.clone() {
        Move::Commit { touched, drops_extras, is_announced: false } => {
            vec![Move::Commit { touched, drops_extras, is_announced: true }]
        }
        Move::Refresh(names) => (0..names.len())
            .map(|index| Move::Refresh([&names[..index], &names[index + 1..]].concat()))
            .collect(),
        Move::Shut { .. } => vec![Move::Shut { by_allow_window: false, manual_sync: false, only: None }],
        _ => Vec::new(),
    }
}
