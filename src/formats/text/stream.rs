//! From an input, or a member of a zip archive, to a stream of text.

use super::decoding::Decoded;
use crate::formats::error::{Fault, Problem};
use crate::formats::input::Input;
use crate::formats::limits::{Limit, MOST_BYTES, MOST_FILES, MOST_HELD_BYTES, MOST_LINE_BYTES};
use crate::progress::Watcher;
use flate2::bufread::MultiGzDecoder;
use sha2::{Digest, Sha256};
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub(crate) const BUFFER: usize = 1 << 16;

/// A whole file in memory, cheap to share.
#[derive(Clone)]
pub struct Held(Arc<Vec<u8>>);

impl From<Vec<u8>> for Held {
    fn from(bytes: Vec<u8>) -> Self {
        Self(Arc::new(bytes))
    }
}

impl AsRef<[u8]> for Held {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

pub(crate) type Archive = zip::ZipArchive<Cursor<Held>>;

pub fn damaged(cause: impl ToString) -> Problem {
    Problem::Damaged(cause.to_string())
}

#[derive(Clone)]
enum Origin<'a> {
    Input(&'a dyn Input),
    Member(Archive, usize),
}

#[derive(Clone)]
pub struct Stream<'a> {
    origin: Origin<'a>,
    size: u64,
    watcher: &'a dyn Watcher,
    state: Arc<State>,
}

/// What the copies of a stream share.
#[derive(Default)]
struct State {
    /// Stored bytes read since the stream was last opened.
    consumed: AtomicU64,
    hash: Mutex<Hash>,
    fetched: Mutex<Option<Held>>,
}

/// The SHA-256 of as much of an input as any pass has read.
#[derive(Default)]
struct Hash {
    sha: Sha256,
    length: u64,
    is_whole: bool,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<'a> Stream<'a> {
    pub(crate) fn new(input: &'a dyn Input, watcher: &'a dyn Watcher) -> Result<Self, Limit> {
        let size = Some(input.size()).filter(|&size| size <= MOST_BYTES).ok_or(Limit::Bytes)?;
        Ok(Self { origin: Origin::Input(input), size, watcher, state: Arc::default() })
    }

    /// The files of an archive in order of name, without those that an operating system hides there.
    pub(crate) fn members(&self, archive: &Archive) -> Result<Vec<(String, Self)>, Problem> {
        if archive.len() > 2 * MOST_FILES {
            return Err(Limit::Files.into());
        }
        let (mut members, mut archive) = (Vec::new(), archive.clone());
        for index in 0..archive.len() {
            let origin = Origin::Member(archive.clone(), index);
            let file = archive.by_index_raw(index).map_err(damaged)?;
            let name = file.name().map_err(damaged)?.into_owned();
            let hidden = name.split('/').any(|part| part.starts_with('.') || part == "__MACOSX");
            if !file.is_dir() && !hidden {
                let (size, state) = (file.size(), Arc::default());
                members.push((name, Self { origin, size, watcher: self.watcher, state }));
            }
        }
        if members.iter().map(|(_, member)| u128::from(member.size)).sum::<u128>()
            > MOST_BYTES.into()
        {
            return Err(Limit::Bytes.into());
        }
        members.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(members)
    }

    pub fn size(&self) -> u64 {
        self.size
    }

    /// Brings the stored bytes into memory, where any thread can read them until [`Self::release`].
    pub fn fetch(&self) -> io::Result<()> {
        if let Origin::Input(input) = self.origin {
            let mut bytes = Vec::with_capacity(self.size as usize);
            input.open()?.take(MOST_BYTES).read_to_end(&mut bytes)?;
            *lock(&self.state.fetched) = Some(bytes.into());
        }
        Ok(())
    }

    pub(crate) fn release(&self) {
        *lock(&self.state.fetched) = None;
    }

    /// The SHA-256 of an input. It takes a pass of its own only if none has reached the end.
    pub(crate) fn digest(&self) -> Result<String, Fault> {
        if !lock(&self.state.hash).is_whole {
            self.stored(|stored| Ok(io::copy(stored, &mut io::sink())?))?;
        }
        let digest = lock(&self.state.hash).sha.clone().finalize();
        Ok(digest.iter().map(|byte| format!("{byte:02x}")).collect())
    }

    /// The share of the file that the latest pass has read.
    pub(crate) fn share_read(&self) -> f64 {
        self.state.consumed.load(Relaxed) as f64 / self.size.max(1) as f64
    }

    pub(crate) fn stored<T>(
        &self,
        read: impl FnOnce(&mut dyn BufRead) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let unreadable = |error: io::Error| Problem::Unreadable(error.to_string());
        let mut members;
        let fetched = lock(&self.state.fetched).clone();
        let inner: Box<dyn Read> = match (&self.origin, fetched) {
            (_, Some(bytes)) => Box::new(Cursor::new(bytes)),
            (Origin::Input(input), _) => input.open().map_err(unreadable)?,
            (Origin::Member(archive, index), _) => {
                members = archive.clone();
                Box::new(members.by_index(*index).map_err(|error| unreadable(error.into()))?)
            }
        };
        let metered = Metered { inner, position: 0, stream: self, is_stored: true };
        let mut reader = BufReader::with_capacity(BUFFER, metered);
        reader.fill_buf().map_err(|error| error.downcast().unwrap_or_else(unreadable))?;
        read(&mut reader)
    }

    pub(crate) fn unpacked<T>(
        &self,
        read: impl FnOnce(&mut dyn Read) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        self.stored(|stored| {
            if !stored.fill_buf()?.starts_with(&[0x1f, 0x8b]) {
                return read(stored);
            }
            let inner = MultiGzDecoder::new(stored);
            read(&mut Metered { inner, position: 0, stream: self, is_stored: false })
        })
    }

    /// The first bytes, unpacked.
    pub fn start(&self) -> Result<Vec<u8>, Fault> {
        self.at_most(1024)
    }

    pub(crate) fn hold(&self) -> Result<Held, Fault> {
        if self.size <= MOST_HELD_BYTES {
            let bytes = self.at_most(MOST_HELD_BYTES)?;
            if (bytes.len() as u64) < MOST_HELD_BYTES {
                return Ok(bytes.into());
            }
        }
        Err(Limit::Held.into())
    }

    fn at_most(&self, most: u64) -> Result<Vec<u8>, Fault> {
        let mut bytes = Vec::with_capacity(self.size.min(most) as usize);
        self.unpacked(|unpacked| Ok(unpacked.take(most).read_to_end(&mut bytes)?))?;
        Ok(bytes)
    }

    /// As UTF-8, with every line ended by a line feed.
    pub fn text<T>(&self, read: impl FnOnce(Text) -> Result<T, Fault>) -> Result<T, Fault> {
        self.unpacked(|unpacked| {
            read(Text { inner: &mut Decoded::new(unpacked), last: b'\n', in_record: 0 })
        })
    }

    /// Visits each line that is not blank, with its number.
    pub fn lines(
        &self,
        mut visit: impl FnMut(u64, &str) -> Result<ControlFlow<()>, Fault>,
    ) -> Result<(), Fault> {
        self.text(|text| {
            let (mut reader, mut line) = (BufReader::with_capacity(BUFFER, text), String::new());
            for number in 1.. {
                line.clear();
                reader.get_mut().start_record();
                if reader.read_line(&mut line).map_err(|error| Problem::from(error).at(number))?
                    == 0
                    || !line.trim().is_empty()
                        && visit(number, line.trim_end_matches('\n'))?.is_break()
                {
                    break;
                }
            }
            Ok(())
        })
    }
}

/// Counts bytes, and stops at the limit or when the user cancels.
struct Metered<'a, R> {
    inner: R,
    position: u64,
    stream: &'a Stream<'a>,
    /// As opposed to unpacked. Stored bytes show the progress, and an input's are hashed.
    is_stored: bool,
}

impl<R: Read> Read for Metered<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Stream { origin, watcher, state, .. } = self.stream;
        watcher.check().map_err(|cancelled| io::Error::other(Problem::from(cancelled)))?;
        let (start, read) = (self.position, self.inner.read(buffer)?);
        self.position += read as u64;
        if self.position > MOST_BYTES {
            return Err(io::Error::other(Problem::from(Limit::Bytes)));
        } else if self.is_stored {
            state.consumed.store(self.position, Relaxed);
        }
        if self.is_stored && matches!(origin, Origin::Input(_)) {
            // Only the bytes that no earlier pass has reached.
            let mut hash = lock(&state.hash);
            let known = (hash.length - start).min(read as u64) as usize;
            hash.sha.update(&buffer[known..read]);
            hash.length = hash.length.max(self.position);
            hash.is_whole |= read == 0 && !buffer.is_empty();
        }
        Ok(read)
    }
}

/// Turns every kind of line end into a line feed, so that line numbers are those an editor shows.
pub struct Text<'a> {
    inner: &'a mut dyn Read,
    last: u8,
    in_record: usize,
}

impl Text<'_> {
    /// Restarts the count that keeps one endless row from filling the memory.
    pub(crate) fn start_record(&mut self) {
        self.in_record = 0;
    }

    /// Returns how many bytes are left.
    fn unify(&mut self, bytes: &mut [u8]) -> usize {
        let mut start = usize::from(self.last == b'\r' && bytes[0] == b'\n');
        let mut kept = 0;
        self.last = bytes[bytes.len() - 1];
        while start < bytes.len() {
            let found = memchr::memchr(b'\r', &bytes[start..]).map(|place| start + place);
            let end = found.map_or(bytes.len(), |place| place + 1);
            if kept < start {
                bytes.copy_within(start..end, kept);
            }
            kept += end - start;
            start = end + usize::from(bytes.get(end) == Some(&b'\n'));
            if found.is_some() {
                bytes[kept - 1] = b'\n';
            }
        }
        kept
    }
}

impl Read for Text<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let mut read = self.inner.read(buffer)?;
            if read == 0 {
                if buffer.is_empty() || matches!(self.last, b'\r' | b'\n') {
                    return Ok(0);
                }
                (buffer[0], read) = (b'\n', 1);
            }
            self.in_record += read;
            if self.in_record > MOST_LINE_BYTES {
                return Err(io::Error::other(Problem::from(Limit::Line)));
            }
            let kept = self.unify(&mut buffer[..read]);
            if kept > 0 {
                return Ok(kept);
            }
        }
    }
}
