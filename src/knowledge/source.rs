//! Where the knowledge files come from.

use flate2::read::GzDecoder;
use std::{borrow::Cow, io::Read};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum KnowledgeError {
    #[error(
        "{name} is not installed in this copy of fewgenes (knowledge/{file} is absent). \
         Choose another collection, or add your own gene sets as a GMT file."
    )]
    NotInstalled { name: String, file: String },
    #[error("Could not load knowledge/{file}: {cause}. Check the installation and try again.")]
    Unreadable { file: String, cause: String },
    #[error("There is no gene-set collection called \"{id}\". Choose one of: {known}.")]
    UnknownCollection { id: String, known: String },
    #[error("None of the files holds gene sets. Add a GMT file, or choose a bundled collection.")]
    NoOwnSets,
}

pub trait Source: Sync {
    /// The bytes of a file of `www/knowledge`, or `None` if it is not installed.
    fn load(&self, file: &str) -> Result<Option<Cow<'_, [u8]>>, KnowledgeError>;
}

/// The files compiled into the program.
#[cfg(feature = "cli")]
pub struct Bundled;

#[cfg(feature = "cli")]
impl Source for Bundled {
    fn load(&self, file: &str) -> Result<Option<Cow<'_, [u8]>>, KnowledgeError> {
        static FILES: include_dir::Dir =
            include_dir::include_dir!("$CARGO_MANIFEST_DIR/www/knowledge");
        Ok(FILES.get_file(file).map(|file| file.contents().into()))
    }
}

/// The text of one tab-separated file.
pub(super) struct Table {
    file: String,
    pub text: String,
}

impl Table {
    pub(crate) fn file_name(name: &str) -> String {
        format!("{name}.tsv.gz")
    }

    pub(crate) fn load(name: &str, source: &dyn Source) -> Result<Option<Self>, KnowledgeError> {
        let mut table = Self { file: Self::file_name(name), text: String::new() };
        let bytes = source.load(&table.file)?;
        let mut reader: Box<dyn Read> = match bytes.as_deref() {
            None => return Ok(None),
            // Some hosts answer a missing file with a web page.
            Some(page) if page.trim_ascii_start().starts_with(b"<") => return Ok(None),
            Some(packed @ [0x1f, 0x8b, ..]) => Box::new(GzDecoder::new(packed)),
            // Others tell the browser to unpack it.
            Some(unpacked) => Box::new(unpacked),
        };
        reader.read_to_string(&mut table.text).map_err(|cause| table.damaged(cause))?;
        Ok(Some(table))
    }

    /// Loads a table that every installation has.
    pub(crate) fn require(name: &str, source: &dyn Source) -> Result<Self, KnowledgeError> {
        Self::load(name, source)?.ok_or_else(|| KnowledgeError::Unreadable {
            file: Self::file_name(name),
            cause: "the file is absent".into(),
        })
    }

    pub(crate) fn damaged(&self, cause: impl ToString) -> KnowledgeError {
        KnowledgeError::Unreadable { file: self.file.clone(), cause: cause.to_string() }
    }

    /// The rows of a table of two columns.
    pub fn pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        let mut start = 0;
        memchr::memchr_iter(b'\n', self.text.as_bytes()).filter_map(move |end| {
            let line = &self.text[std::mem::replace(&mut start, end + 1)..end];
            let tab = line.bytes().position(|byte| byte == b'\t')?;
            Some((&line[..tab], &line[tab + 1..]))
        })
    }
}
