//! Files that are not text, and what to do about each kind.

use crate::formats::error::Problem;

/// `start` is the first bytes of a file, unpacked.
pub(crate) fn refuse(start: &[u8]) -> Result<(), Problem> {
    const EXPORT: &str = "Export the values as CSV or tab-separated text.";
    const UNPACK: &str = "Unpack it first; gzip and zip are read as they are.";
    const AGAIN: &str = "If this was a download, it failed: fetch the file again.";
    const KNOWN: [(&[u8], &str, &str); 16] = [
        (b"%PDF", "a PDF document", EXPORT),
        (b"\x89PNG", "a picture", EXPORT),
        (b"\x89HDF", "an HDF5 file", EXPORT),
        (b"RDX", "an R data file", EXPORT),
        (b"X\n\0", "an R data file", EXPORT),
        (b"PAR1", "a Parquet file", EXPORT),
        (b"[CEL]", "a raw array scan", "Summarise the scans into one table first, as RMA does."),
        (b"{\"", "JSON", EXPORT),
        (b"{\n", "JSON", EXPORT),
        (b"[{", "JSON", EXPORT),
        (b"BZh", "a bzip2 archive", UNPACK),
        (b"\xfd7zXZ", "an xz archive", UNPACK),
        (b"\x1f\x8b", "compressed twice", UNPACK),
        (b"<!DOCTYPE", "a web page", AGAIN),
        (b"<!doctype", "a web page", AGAIN),
        (b"<html", "a web page", AGAIN),
    ];
    if let Some((_, what, remedy)) = KNOWN.iter().find(|(magic, ..)| start.starts_with(magic)) {
        Err(Problem::NotText(what, remedy))
    } else if start.get(257..262) == Some(b"ustar") {
        Err(Problem::NotText("a tar archive", UNPACK))
    } else if encoding_rs::Encoding::for_bom(start).is_none() && start.iter().any(|&byte| byte < 9)
    {
        Err(Problem::NotText("binary data", "Export the values as CSV, in UTF-8."))
    } else {
        Ok(())
    }
}
