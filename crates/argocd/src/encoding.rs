//! The one place where the bytes of a user's file become text.

use std::borrow::Cow;

/// UTF-8, or UTF-16 if a byte-order mark says so, as in what PowerShell saves. The mark is dropped.
///
/// For bytes that are neither, the error has the text with U+FFFD in their place.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Cow<'_, str>> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if is_malformed { Err(text) } else { Ok(text) }
}

/// For a reader that finds damage itself, and can say on which line.
pub fn decode_lossy(bytes: &[u8]) -> Cow<'_, str> {
    decode(bytes).unwrap_or_else(|text| text)
}
