//! Text in any encoding, as UTF-8.

use super::stream::BUFFER;
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
use std::io::{self, BufRead, BufReader, Chain, Cursor, Read};

/// How much text, from the first letter beyond ASCII, the detector studies.
const STUDIED_BYTES: u64 = 1 << 18;

type Rest<R> = DecodeReaderBytes<Chain<Cursor<Vec<u8>>, BufReader<R>>, Vec<u8>>;

/// ASCII is the same in every encoding, so the choice waits for the first other letter, however
/// far into the file that is.
pub(crate) struct Decoded<R> {
    ascii: Option<BufReader<R>>,
    rest: Option<Rest<R>>,
}

impl<R: Read> Decoded<R> {
    pub(crate) fn new(bytes: R) -> Self {
        Self { ascii: Some(BufReader::with_capacity(BUFFER, bytes)), rest: None }
    }
}

fn decode<R: Read>(mut bytes: BufReader<R>) -> io::Result<Rest<R>> {
    let mut start = Vec::new();
    let is_whole =
        (bytes.by_ref().take(STUDIED_BYTES).read_to_end(&mut start)? as u64) < STUDIED_BYTES;
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&start, is_whole);
    let encoding = detector.guess(None, Utf8Detection::Allow);
    let mut builder = DecodeReaderBytesBuilder::new();
    Ok(builder.encoding(Some(encoding)).bom_override(true).build(Cursor::new(start).chain(bytes)))
}

impl<R: Read> Read for Decoded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if let Some(bytes) = &mut self.ascii {
            let is_checked = !bytes.buffer().is_empty();
            if is_checked || bytes.fill_buf()?.is_ascii() {
                return bytes.read(buffer);
            }
            self.rest = self.ascii.take().map(decode).transpose()?;
        }
        self.rest.as_mut().map_or(Ok(0), |rest| rest.read(buffer))
    }
}
