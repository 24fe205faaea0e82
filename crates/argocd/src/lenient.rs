//! Reads objects of any release, and manifests with mistakes: a field that is absent or of the wrong type is empty.

use std::collections::BTreeMap;

use serde::de::Visitor;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

/// Use this, and not `serde_json::from_str`: a parser of text cannot go on after a field of the wrong type.
pub fn read<T: Lenient>(json: &Value) -> T {
    T::attempt(json).unwrap_or_default()
}

/// A value as people would write it: strings without quotes.
pub fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

pub trait Lenient: Default {
    /// `None` if the value is of the wrong type.
    fn attempt<'de, D: Deserializer<'de>>(json: D) -> Option<Self>;
}

/// Declares structs whose fields are public, lenient, and in camel case in JSON.
macro_rules! objects {
    ($($(#[$meta:meta])* $name:ident { $($(#[$field_meta:meta])* $field:ident: $type:ty),* $(,)? })*) => {$(
        #[derive(Debug, Clone, Default, PartialEq, serde::Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        $(#[$meta])*
        pub struct $name {
            $($(#[$field_meta])* #[serde(deserialize_with = "crate::lenient::or_empty")] pub $field: $type,)*
        }

        impl crate::lenient::Lenient for $name {
            fn attempt<'de, D: serde::Deserializer<'de>>(json: D) -> Option<Self> {
                serde::Deserialize::deserialize(crate::lenient::MapOnly(json)).ok()
            }
        }
    )*};
}

macro_rules! scalars {
    ($($name:ty),*) => {$(
        impl crate::lenient::Lenient for $name {
            fn attempt<'de, D: serde::Deserializer<'de>>(json: D) -> Option<Self> {
                serde::Deserialize::deserialize(json).ok()
            }
        }
    )*};
}
pub(crate) use {objects, scalars};

scalars!(bool, i64, u64, f64, String, Value, jiff::Timestamp);

pub fn or_empty<'de, D: Deserializer<'de>, T: Lenient>(json: D) -> Result<T, D::Error> {
    Ok(T::attempt(json).unwrap_or_default())
}

#[derive(Deserialize)]
#[serde(transparent, bound = "T: Lenient")]
struct Item<T>(#[serde(deserialize_with = "or_empty")] T);

impl<T: Lenient> Lenient for Option<T> {
    fn attempt<'de, D: Deserializer<'de>>(json: D) -> Option<Self> {
        Some(T::attempt(json))
    }
}

impl<T: Lenient> Lenient for Vec<T> {
    fn attempt<'de, D: Deserializer<'de>>(json: D) -> Option<Self> {
        Some(Vec::<Item<T>>::deserialize(json).ok()?.into_iter().map(|item| item.0).collect())
    }
}

impl<T: Lenient> Lenient for BTreeMap<String, T> {
    fn attempt<'de, D: Deserializer<'de>>(json: D) -> Option<Self> {
        let entries = BTreeMap::<String, Item<T>>::deserialize(json).ok()?;
        Some(entries.into_iter().map(|(key, item)| (key, item.0)).collect())
    }
}

/// Without this, serde would also fill a struct from a list, field by field.
pub struct MapOnly<D>(pub D);

impl<'de, D: Deserializer<'de>> Deserializer<'de> for MapOnly<D> {
    type Error = D::Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.0.deserialize_map(visitor)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit unit_struct
        newtype_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}
