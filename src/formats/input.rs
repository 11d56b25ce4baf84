//! Where bytes come from.

use std::io::{self, Read};

/// A file that can be read from its start any number of times.
///
/// It is opened only on the thread that asked for the files to be read.
pub trait Input: Sync {
    /// The name that messages use.
    fn name(&self) -> &str;

    /// With the folders that tell it from the other files. They say which cohort it belongs to.
    fn path(&self) -> &str {
        self.name()
    }

    /// Whether it came with the rest of its folder, and so may be of no use.
    fn is_from_folder(&self) -> bool {
        false
    }

    /// In bytes, as stored.
    fn size(&self) -> u64;

    fn open(&self) -> io::Result<Box<dyn Read + '_>>;
}

/// A file held in memory.
pub struct Bytes {
    name: String,
    bytes: Vec<u8>,
}

impl Bytes {
    pub fn new(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { name: name.into(), bytes: bytes.into() }
    }
}

impl Input for Bytes {
    fn name(&self) -> &str {
        &self.name
    }

    fn size(&self) -> u64 {
        self.bytes.len() as u64
    }

    fn open(&self) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(self.bytes.as_slice()))
    }
}
