//! Limits what a file may expand to.

use std::cell::Cell;

use super::{Node, Problem};

const MAX_VALUES: usize = 200_000;
const MAX_TEXT_BYTES: usize = 16 << 20;

/// Counts what a file expands to, since a few aliases, variables or braces can stand for gigabytes.
#[derive(Debug, Default)]
pub struct Budget {
    values: Cell<usize>,
    bytes: Cell<usize>,
    /// Raises the limits, since a listing from kubectl is one document, far larger than any that people write.
    pub(super) is_foreign: bool,
    /// Added to both limits.
    extra: usize,
}

impl Budget {
    pub(super) fn new(is_foreign: bool) -> Self {
        Self { is_foreign, ..Self::default() }
    }

    /// Objects that are not kept may be as many as the text holds. A value in a dump takes over 8 bytes.
    pub(super) fn for_stream(bytes: usize) -> Self {
        Self { extra: bytes, ..Self::new(true) }
    }

    /// Counts one more value with `bytes` of text, to be blamed on `node`.
    pub fn spend(&self, node: &Node, bytes: usize) -> Result<(), Problem> {
        self.values.update(|values| values + 1);
        self.bytes.update(|total| total + bytes);
        let [values, bytes] =
            [MAX_VALUES, MAX_TEXT_BYTES].map(|limit| if self.is_foreign { 5 * limit } else { limit });
        let (values, bytes) = (values + self.extra / 8, bytes + self.extra);
        if self.values.get() <= values && self.bytes.get() <= bytes {
            return Ok(());
        }
        let mebibytes = bytes >> 20;
        Err(node.problem(format!(
            "the file expands to over {values} values or {mebibytes} MiB of text; repeat less"
        )))
    }
}
