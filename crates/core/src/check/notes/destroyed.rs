//! What an application deleted within the rules, and people may yet miss.

use crate::check::collateral::{Act, Destruction, contents};
use crate::check::containers::Containers;
use crate::trace::{Author, Trace};

pub fn of(trace: &Trace) -> Vec<String> {
    let containers = Containers::of(trace);
    let lives = trace.objects.lives().filter(|(key, _)| key.api() != crate::argocd::GROUP);
    let writes = lives.flat_map(|(key, life)| life.writes.iter().map(move |write| (key, write)));
    let deletions = writes.filter(|(key, write)| {
        write.deletes
            && write.author == Author::Other
            && !write.has_expired
            && !containers.have_lost(key, write)
    });
    let mut notes = Vec::from_iter(
        deletions.filter_map(|(key, write)| note(trace, &Destruction::of(trace, key, write)?)),
    );
    notes.dedup();
    notes
}

fn note(trace: &Trace, Destruction { app, act, key, write }: &Destruction) -> Option<String> {
    let name = trace.name_of(app);
    let deed = match act {
        Act::Prune(_) => format!("{name} pruned {key}"),
        Act::Deletion => format!("The deletion of {name} took {key} with it"),
        Act::Replacement(_) => format!("{name} deleted {key} to make it anew"),
    };
    let stranger = contents(trace, key, write).find(|(content, _)| trace.owners(content).next().is_none());
    let is_back = trace.objects.writes(key).iter().any(|later| later.rv > write.rv && !later.deletes);
    let loss = match act {
        _ if let Some((content, _)) = stranger => {
            format!("and so destroyed {content}, which no application made")
        }
        _ if key.kind() == "PersistentVolumeClaim" => "and a volume's data can go with its claim".to_owned(),
        Act::Deletion if write.marks.has("Prune=false") => {
            "since Prune=false does not protect from that".to_owned()
        }
        Act::Prune(_) | Act::Deletion if is_back && write.marks.hook.is_none() => {
            "and it was then made anew".to_owned()
        }
        _ => return None,
    };
    Some(format!("{deed}, {loss}."))
}
