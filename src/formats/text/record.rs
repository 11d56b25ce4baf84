//! The cells of one row, in one piece of text.
//!
//! The csv crate's record would do, but it is filled a byte at a time, which took a third of the time
//! of reading a table. Here a line with no quotes is copied whole and searched 64 bytes at a time.

use super::short_number;
use wide::u8x16;

#[derive(Clone)]
pub struct Record {
    /// Each cell is followed by one byte that is no part of it.
    text: String,
    /// Where each cell starts, and where the next would.
    starts: Vec<usize>,
}

impl Default for Record {
    fn default() -> Self {
        Self { text: String::new(), starts: vec![0] }
    }
}

impl Record {
    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn as_slice(&self) -> &str {
        &self.text
    }

    #[inline]
    pub fn get(&self, cell: usize) -> Option<&str> {
        let end = self.starts.get(cell + 1)? - 1;
        Some(&self.text[self.starts[cell]..end])
    }

    /// The cell's value if it is a [`short_number`], and the row goes on for eight bytes from it.
    #[inline]
    pub(crate) fn short_number(&self, cell: usize, mark: u8) -> Option<f32> {
        let &[start, next] = self.starts.get(cell..)?.first_chunk()?;
        let bytes = self.text.as_bytes().get(start..)?.first_chunk()?;
        short_number::parse(next - start - 1, u64::from_le_bytes(*bytes), mark)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.starts.windows(2).map(|starts| &self.text[starts[0]..starts[1] - 1])
    }

    pub fn clear(&mut self) {
        self.text.clear();
        self.starts.truncate(1);
    }

    #[inline]
    pub(crate) fn push_field(&mut self, cell: &str) {
        self.text.push_str(cell);
        self.text.push('\t');
        self.starts.push(self.text.len());
    }

    /// Adds each piece of a line, which has no line end, between the ASCII separators.
    pub(crate) fn push_split(&mut self, line: &str, separator: u8) {
        let (blocks, rest) = line.as_bytes().as_chunks::<64>();
        let mut last = [0; 64];
        last[..rest.len()].copy_from_slice(rest);
        for (block, start) in blocks.iter().chain([&last]).zip((self.text.len()..).step_by(64)) {
            let mut found = block.as_chunks::<16>().0.iter().rev().fold(0, |found, &bytes| {
                let matches = u8x16::from(bytes).simd_eq(u8x16::splat(separator));
                found << 16 | u64::from(matches.to_bitmask())
            });
            self.starts.extend((0..found.count_ones()).map(|_| {
                let place = found.trailing_zeros() as usize;
                found &= found - 1;
                start + place + 1
            }));
        }
        self.push_field(line);
    }
}

impl<T: AsRef<str>> Extend<T> for Record {
    fn extend<I: IntoIterator<Item = T>>(&mut self, cells: I) {
        cells.into_iter().for_each(|cell| self.push_field(cell.as_ref()));
    }
}
