//! The frame of every file that the program writes for itself: its kind, version and checksum.

use super::version_1;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::{RawValue, to_raw_value};
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;
use std::io::{self, Read};

/// Raise it, with a migration, whenever an older program would misread a file.
const VERSION: u64 = 2;
/// Well above a study of the largest cohort that can be opened, at the usual repeats.
const MOST_BYTES: usize = 200_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FileKind {
    #[serde(rename = "fewgenes-model")]
    Model,
    #[serde(rename = "fewgenes-study")]
    Study,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FileError {
    #[error("{file} is not a {}. Choose the {} that an analysis saved.", .wanted.words(), .wanted.file_name())]
    Foreign { file: String, wanted: FileKind },
    #[error("{file} is a {}, not a {}. Choose the {} that the analysis saved.", .found.words(), .wanted.words(), .wanted.file_name())]
    OtherKind { file: String, found: FileKind, wanted: FileKind },
    #[error(
        "{file} has format version {version}, and this fewgenes reads up to version {VERSION}. Update fewgenes to open it."
    )]
    Newer { file: String, version: u64 },
    #[error("{file} is over {} MB, which is more than a model or a saved study can be. Choose another file, or run the analysis again with fewer repeats.", MOST_BYTES / 1_000_000)]
    TooLarge { file: String },
    #[error(
        "{file} is damaged: {cause}. Use the file as it was first saved, or run the analysis again."
    )]
    Damaged { file: String, cause: String },
}

impl FileError {
    pub(super) fn inconsistent(file: &str, part: &str) -> Self {
        Self::Damaged { file: file.into(), cause: format!("its {part} do not fit the rest") }
    }
}

#[derive(Serialize, Deserialize)]
struct Envelope<T> {
    format: FileKind,
    version: u64,
    checksum: String,
    content: T,
}

impl FileKind {
    /// Tells from a file's first bytes, so that a file that was cut short is still recognised.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        let head = String::from_utf8_lossy(&bytes[..bytes.len().min(200)]);
        let marks = [("\"fewgenes-model\"", Self::Model), ("\"fewgenes-study\"", Self::Study)];
        marks.into_iter().find(|(mark, _)| head.contains(mark)).map(|(_, kind)| kind)
    }

    /// Refuses a file by its size, before any of it is read.
    pub fn check_size(file: &str, bytes: u64) -> Result<(), FileError> {
        if bytes > MOST_BYTES as u64 {
            Err(FileError::TooLarge { file: file.into() })
        } else {
            Ok(())
        }
    }

    /// Stops just past the limit, for a source whose size is not known beforehand.
    pub fn read_bytes(source: impl Read) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        source.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// A plan whose predictions alone would pass the limit is refused before it runs. This catches
    /// whatever else might.
    pub fn why_not_to_save(content: &str) -> Option<String> {
        (content.len() > MOST_BYTES && Self::of(content.as_bytes()).is_some()).then(|| {
            let most = MOST_BYTES / 1_000_000;
            format!(
                "It is over {most} MB, and could not be opened again. Use fewer repeats or genes."
            )
        })
    }

    pub fn file_name(self) -> &'static str {
        match self {
            Self::Model => "model.json",
            Self::Study => "study.json",
        }
    }

    fn words(self) -> &'static str {
        match self {
            Self::Model => "model file",
            Self::Study => "saved study",
        }
    }

    pub(super) fn write(self, content: &impl Serialize) -> String {
        let text = to_raw_value(content).expect("every key is text");
        let (format, version, checksum) = (self, VERSION, checksum_of(&text));
        if self == Self::Model {
            let envelope = Envelope { format, version, checksum, content };
            return serde_json::to_string_pretty(&envelope).expect("every key is text") + "\n";
        }
        // A study can be 200 MB, so its text is framed where it lies.
        let frame = Envelope { format, version, checksum, content: () };
        let frame = serde_json::to_string(&frame).expect("every key is text");
        let mut json = String::from(Box::<str>::from(text));
        json.reserve_exact(frame.len());
        json.insert_str(0, frame.trim_end_matches("null}"));
        json + "}\n"
    }

    pub(super) fn read<T: DeserializeOwned>(
        self,
        file: &str,
        bytes: &[u8],
    ) -> Result<T, FileError> {
        let damaged = |cause: String| FileError::Damaged { file: file.into(), cause };
        let foreign = || FileError::Foreign { file: file.into(), wanted: self };
        Self::check_size(file, bytes.len() as u64)?;
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let mut json: Value =
            serde_json::from_slice(bytes).map_err(|error| match Self::of(bytes) {
                Some(_) => damaged(error.to_string()),
                None => foreign(),
            })?;
        let found = Self::deserialize(&json["format"]).map_err(|_| foreign())?;
        if found != self {
            return Err(FileError::OtherKind { file: file.into(), found, wanted: self });
        }
        if let Some(version) = json["version"].as_u64().filter(|&version| version > VERSION) {
            return Err(FileError::Newer { file: file.into(), version });
        }
        let checksum = checksum(&json["content"]);
        if json["checksum"] != checksum {
            return Err(damaged("it was changed after it was saved".into()));
        }
        if json["version"] == 1 {
            version_1::upgrade(self, &mut json["content"], &checksum)
                .map_err(|error| damaged(error.to_string()))?;
        }
        let envelope =
            Envelope::<T>::deserialize(json).map_err(|error| damaged(error.to_string()))?;
        Ok(envelope.content)
    }
}

/// Of the content as it will be read back, where an `f32` has become its shortest decimal. It
/// depends on the values alone, not on spacing, the order of keys or how a number is spelt.
pub fn checksum(content: &impl Serialize) -> String {
    checksum_of(&to_raw_value(content).expect("every key is text"))
}

fn checksum_of(text: &RawValue) -> String {
    // Walking the text one level at a time takes a tenth of the memory of a tree of values.
    fn feed(hash: &mut Sha256, value: &RawValue) -> serde_json::Result<()> {
        let text = value.get();
        if text.starts_with('[') {
            let items: Vec<&RawValue> = serde_json::from_str(text)?;
            hash.update(format!("[{}", items.len()));
            return items.into_iter().try_for_each(|item| feed(hash, item));
        } else if text.starts_with('{') {
            let fields: BTreeMap<String, &RawValue> = serde_json::from_str(text)?;
            hash.update(format!("{{{}", fields.len()));
            for (key, field) in fields {
                hash.update(key);
                feed(hash, field)?;
            }
        } else if let Ok(number) = text.parse::<f64>() {
            hash.update((number + 0.0).to_le_bytes());
        } else {
            hash.update(text);
        }
        Ok(())
    }
    let mut hash = Sha256::new();
    feed(&mut hash, text).expect("a raw value is sound JSON");
    hash.finalize()[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}
