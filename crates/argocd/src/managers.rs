//! Tells who made a write, from what changed in the object's `managedFields`.

use serde_json::Value;

#[derive(Debug, Default)]
pub struct Managers(Vec<Entry>);

/// One entry of `managedFields`. A manager has one for each operation, such as Apply or Update.
#[derive(Debug)]
struct Entry {
    manager: String,
    operation: String,
    time: String,
    field_count: usize,
}

impl Managers {
    pub fn of(raw: &Value) -> Self {
        let entries = raw["metadata"]["managedFields"].as_array().into_iter().flatten();
        let read = |entry: &Value| {
            let [manager, operation, time] =
                ["manager", "operation", "time"].map(|field| crate::read(&entry[field]));
            Entry { manager, operation, time, field_count: count_fields(&entry["fieldsV1"]) }
        };
        Self(entries.filter(|entry| entry["subresource"] != "status").map(read).collect())
    }

    /// `None` unless exactly one manager wrote. Times are whole seconds, so a second write in one second may not show.
    pub fn writer_since(&self, before: &Self) -> Option<String> {
        let is_unchanged = |now: &Entry, then: &Entry| {
            (&now.manager, &now.operation, &now.time) == (&then.manager, &then.operation, &then.time)
                && now.field_count <= then.field_count
        };
        let mut written = self.0.iter().filter(|now| !before.0.iter().any(|then| is_unchanged(now, then)));
        let writer = &written.next()?.manager;
        written.all(|other| other.manager == *writer).then(|| writer.clone())
    }
}

fn count_fields(fields: &Value) -> usize {
    fields.as_object().into_iter().flatten().map(|(_, inner)| 1 + count_fields(inner)).sum()
}

#[cfg(test)]
mod tests {
    use rstest::rstest;
    use serde_json::json;

    use super::Managers;

    fn managers(entries: &[(&str, &str, usize)]) -> Managers {
        let entries = entries.iter().map(|(manager, time, fields)| {
            let fields =
                serde_json::Map::from_iter((0..*fields).map(|field| (format!("f:{field}"), json!({}))));
            json!({"manager": manager, "operation": "Update", "time": time, "fieldsV1": fields})
        });
        let status = json!({"manager": "kubelet", "subresource": "status", "time": "9"});
        Managers::of(&json!({"metadata": {"managedFields": Vec::from_iter(entries.chain([status]))}}))
    }

    #[rstest]
    #[case::a_later_time(&[("argocd", "2", 3)], Some("argocd"))]
    #[case::a_field_taken_over(&[("argocd", "1", 2), ("hpa", "1", 1)], Some("hpa"))]
    #[case::no_trace(&[("argocd", "1", 3)], None)]
    #[case::two_at_once(&[("argocd", "2", 3), ("hpa", "2", 1)], None)]
    fn the_writer_is_the_one_whose_entry_grew(
        #[case] after: &[(&str, &str, usize)],
        #[case] writer: Option<&str>,
    ) {
        assert_eq!(managers(after).writer_since(&managers(&[("argocd", "1", 3)])).as_deref(), writer);
    }
}
