//! Tells who made a write, from what changed in the object's `managedFields`.

use serde_json::Value;

/// Each manager's name and operation, with when it last wrote and how many fields it owns.
#[derive(Debug, Default)]
pub struct Managers(Vec<([String; 2], String, usize)>);

impl Managers {
    pub fn of(raw: &Value) -> Self {
        let entries = raw["metadata"]["managedFields"].as_array().into_iter().flatten();
        let entries = entries.filter(|entry| entry["subresource"] != "status");
        let read = |entry: &Value| {
            let who = ["manager", "operation"].map(|field| crate::read(&entry[field]));
            (who, crate::read(&entry["time"]), count_fields(&entry["fieldsV1"]))
        };
        Self(entries.map(read).collect())
    }

    /// `None` unless exactly one manager wrote. Times are whole seconds, so a second write in one second may not show.
    pub fn writer_since(&self, before: &Self) -> Option<String> {
        let mut writers = self.0.iter().filter(|(who, time, fields)| {
            !before.0.iter().any(|(earlier, then, had)| earlier == who && then == time && had >= fields)
        });
        let ([name, _], ..) = writers.next()?;
        writers.all(|([other, _], ..)| other == name).then(|| name.clone())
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
