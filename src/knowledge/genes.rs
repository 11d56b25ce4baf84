//! Every gene's Entrez ID and official symbol, each found by the other.

use super::source::{KnowledgeError, Table};
use hashbrown::HashTable;
use rustc_hash::FxHasher;
use std::borrow::Cow;
use std::hash::Hasher;
use std::ops::Range;

pub(crate) struct Genes {
    text: String,
    /// Each Entrez ID in order, and where the text has its symbol.
    rows: Vec<(u32, Range<u32>)>,
    by_symbol: HashTable<u32>,
}

fn hash_ignoring_case(symbol: &str) -> u64 {
    let mut hasher = FxHasher::default();
    symbol.bytes().for_each(|byte| hasher.write_u8(byte | 0x20));
    hasher.finish()
}

impl Genes {
    /// Nearly every study waits for this table, so it is short. A row gives the gap from the last
    /// Entrez ID, and leaves out a symbol that is only `LOC` and the ID.
    pub(super) fn new(table: Table) -> Result<Self, KnowledgeError> {
        let count = memchr::memchr_iter(b'\n', table.text.as_bytes()).count();
        let (mut rows, mut by_symbol) =
            (Vec::with_capacity(count), HashTable::with_capacity(count));
        let (mut entrez, mut line) = (0u32, 0);
        for (gap, symbol) in table.pairs() {
            let next = gap.parse().ok().and_then(|gap| entrez.checked_add(gap));
            entrez = next.ok_or_else(|| table.damaged("a line is not a gene"))?;
            let start = line + gap.len() as u32 + 1;
            line = start + symbol.len() as u32 + 1;
            if !symbol.is_empty() {
                let never_grows = |_: &u32| unreachable!("there is room for every line");
                by_symbol.insert_unique(hash_ignoring_case(symbol), rows.len() as u32, never_grows);
            }
            rows.push((entrez, start..line - 1));
        }
        Ok(Self { text: table.text, rows, by_symbol })
    }

    fn row(&self, at: usize) -> (u32, Cow<'_, str>) {
        let (entrez, place) = &self.rows[at];
        match self.text.get(place.start as usize..place.end as usize).unwrap_or_default() {
            "" => (*entrez, format!("LOC{entrez}").into()),
            symbol => (*entrez, symbol.into()),
        }
    }

    fn place(&self, entrez: u32) -> Option<usize> {
        self.rows.binary_search_by_key(&entrez, |row| row.0).ok()
    }

    pub(super) fn symbols(&self) -> impl Iterator<Item = Cow<'_, str>> {
        (0..self.rows.len()).map(|at| self.row(at).1)
    }

    pub(super) fn symbol(&self, entrez: u32) -> Option<Cow<'_, str>> {
        Some(self.row(self.place(entrez)?).1)
    }

    /// The genes with this symbol, in any case. A few symbols have two.
    pub(crate) fn named(&self, symbol: &str) -> impl Iterator<Item = u32> {
        let listed = self.by_symbol.iter_hash(hash_ignoring_case(symbol)).map(|&at| at as usize);
        let number = symbol.split_at_checked(3).filter(|it| it.0.eq_ignore_ascii_case("LOC"));
        let locus = number.and_then(|(_, number)| self.place(number.parse().ok()?));
        let rows = listed.chain(locus).map(|at| self.row(at));
        rows.filter(move |(_, own)| own.eq_ignore_ascii_case(symbol)).map(|(entrez, _)| entrez)
    }
}
