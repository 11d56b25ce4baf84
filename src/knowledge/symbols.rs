//! Tells gene symbols from other names.

use super::source::{KnowledgeError, Source, Table};
use rustc_hash::FxHashSet;

/// Every official symbol, in upper case.
pub fn official_symbols(source: &dyn Source) -> Result<FxHashSet<String>, KnowledgeError> {
    let table = Table::require("symbols", source)?;
    Ok(table.pairs().map(|(_, symbol)| symbol.to_ascii_uppercase()).collect())
}
