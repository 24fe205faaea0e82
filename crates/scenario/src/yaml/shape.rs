//! Describes a file's maps as types, which give both the keys that its reader accepts and its JSON Schema.

#![allow(dead_code, reason = "these types are described, and never built")]

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

/// Defines structs whose fields are spelt as in the file, each with its `KEYS` in order.
macro_rules! shapes {
    ($($(#[$meta:meta])* $name:ident { $($(#[$doc:meta])* $key:ident: $shape:ty,)* })*) => {$(
        #[derive(schemars::JsonSchema)]
        $(#[$meta])*
        #[schemars(deny_unknown_fields)]
        #[allow(non_snake_case, dead_code)]
        pub struct $name { $($(#[$doc])* $key: $shape,)* }

        #[allow(dead_code)]
        impl $name {
            pub const KEYS: [&str; [$(stringify!($key)),*].len()] = [$(stringify!($key)),*];
        }
    )*};
}
pub(crate) use shapes;

#[derive(JsonSchema)]
#[schemars(untagged, inline)]
pub enum Either<One, Other> {
    One(One),
    Other(Other),
}

pub type OneOrMany<Item> = Either<Vec<Item>, Item>;
/// Either will do, since the readers accept `"3"` for a number and `3` for text.
pub type Text = Either<String, i32>;

pub fn schema<File: JsonSchema>(title: &str) -> Value {
    let mut schema = SchemaSettings::draft07().into_generator().into_root_schema_for::<File>().to_value();
    schema["title"] = json!(title);
    schema["properties"]["format"] = json!({"enum": [1, "1"]});
    schema["patternProperties"] = json!({"^x-": {"description": "Ignored: a place for anchors."}});
    schema
}
