//! The largest input that is read. A browser gives WebAssembly 4 GB, and a run needs copies.

pub(crate) const MOST_VALUES: usize = 150_000_000;
pub(crate) const MOST_FEATURES: usize = 1_000_000;
pub(crate) const MOST_SAMPLES: usize = 50_000;
/// Of one file, or of all the files of one archive, once unpacked.
pub(crate) const MOST_BYTES: u64 = 4_000_000_000;
/// An archive or a workbook is held in memory while it is read.
pub(crate) const MOST_HELD_BYTES: u64 = 500_000_000;
pub(crate) const MOST_WORKBOOK_BYTES: u64 = 1_000_000_000;
pub(crate) const MOST_LINE_BYTES: usize = 30_000_000;
/// Names, labels and gene sets kept from one file.
const MOST_TEXT_BYTES: usize = 300_000_000;
pub(crate) const MOST_FILES: usize = 5_000;

/// A limit that some input is past.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Limit {
    #[error("it holds more than {} million values. Keep fewer samples or genes", MOST_VALUES / 1_000_000)]
    Values,
    #[error("it holds more than {MOST_FEATURES} features. Summarise them to genes first")]
    Features,
    #[error(
        "there is not enough free memory. Close other tabs and programs, or keep fewer samples or genes"
    )]
    Memory,
    #[error("it holds more than {MOST_SAMPLES} samples. Keep fewer samples")]
    Samples,
    #[error("it is over {} GB unpacked. Keep fewer samples or genes", MOST_BYTES / 1_000_000_000)]
    Bytes,
    #[error("it is an archive or workbook of over {} MB. Use plain or gzip text", MOST_HELD_BYTES / 1_000_000)]
    Held,
    #[error("it is a workbook of over {} MB unpacked. Save the sheet as CSV", MOST_WORKBOOK_BYTES / 1_000_000)]
    Workbook,
    #[error("a row is over {} MB long. Check that this is a table, with no stray quote", MOST_LINE_BYTES / 1_000_000)]
    Line,
    #[error("its names and labels take over {} MB. Keep only the columns that you need", MOST_TEXT_BYTES / 1_000_000)]
    Text,
    #[error("there are more than {MOST_FILES} files. Merge them into one table")]
    Files,
}

pub(crate) fn check_shape(features: usize, samples: usize) -> Result<(), Limit> {
    if features > MOST_FEATURES {
        Err(Limit::Features)
    } else if samples > MOST_SAMPLES {
        Err(Limit::Samples)
    } else if features.saturating_mul(samples) > MOST_VALUES {
        Err(Limit::Values)
    } else {
        Ok(())
    }
}

/// Counts the text kept from one file.
#[derive(Default)]
pub(crate) struct TextBudget(usize);

impl TextBudget {
    /// Counts what was kept from another piece of the file.
    pub(crate) fn absorb(&mut self, other: &Self) -> Result<(), Limit> {
        self.0 += other.0;
        if self.0 > MOST_TEXT_BYTES { Err(Limit::Text) } else { Ok(()) }
    }

    pub(crate) fn keep(&mut self, text: &str) -> Result<String, Limit> {
        const STRING_OVERHEAD: usize = 32;
        self.absorb(&Self(text.len() + STRING_OVERHEAD)).map(|()| text.to_owned())
    }
}
