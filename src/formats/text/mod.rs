//! From bytes to the cells of a text file, and from a cell to a number.

pub(super) mod binary;
pub(super) mod cells;
pub(super) mod decoding;
pub(super) mod delimited;
pub(super) mod record;
mod short_number;
pub(super) mod stream;
