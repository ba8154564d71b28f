//! Gets at an input's content, through any compression and text encoding.

mod gzip;

use super::bytes::{Bytes, CHUNK};
use super::input::{Origin, widen_pipe};
use super::mapped::Mapped;
use crate::formats::{Format, numpy};
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::fs::File;
use std::io::{self, BufReader, Seek};

pub enum Content {
    /// UTF-8, more or less. It is `live` if its writer may be waiting for answers.
    Text {
        bytes: Bytes,
        live: bool,
    },
    Parquet(File),
    Npy(Bytes),
    Npz(File),
}

const UNREADABLE: [(&[u8], &str); 3] = [
    (b"PK\x03\x04", "a zip archive or an Excel workbook"),
    (b"\xfd7zX", "an xz archive"),
    (b"BZh9", "a bzip2 archive"),
];

/// The widest window that zstd has, as `--long=31` uses. Only a file that asks for it gets the memory.
const ZSTD_WINDOW_LOG: u32 = if usize::BITS == 64 { 31 } else { 30 };

pub fn open(origin: Origin, from: Option<Format>) -> io::Result<Content> {
    let (mut bytes, mut file) = match origin {
        Origin::Path(path) => {
            let file = File::open(path)?;
            match Mapped::new(&file) {
                Some(map) => (Bytes::mapped(map), Some(file)),
                None => {
                    widen_pipe(&file);
                    (Bytes::read(file), None)
                }
            }
        }
        Origin::Stream(reader) => (Bytes::read(reader), None),
        Origin::Positions { .. } => unreachable!("positions have no content"),
    };
    let live = file.is_none();
    // An archive can be made to contain itself, so the layers are limited.
    for _ in 0..4 {
        while bytes.window().len() < numpy::MAGIC.len() && bytes.grow()? {}
        let buffered = |bytes| BufReader::with_capacity(CHUNK, bytes);
        bytes = match bytes.window() {
            [0x1f, 0x8b, ..] => bytes.decoded("gzip", |bytes| Ok(gzip::Members::new(buffered(bytes))))?,
            // A frame, or a skippable one.
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
                bytes.decoded("zstd", |bytes| {
                    let mut decoder = zstd::Decoder::with_buffer(buffered(bytes))?;
                    decoder.window_log_max(ZSTD_WINDOW_LOG)?;
                    Ok(decoder)
                })?
            }
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => bytes.decoded("UTF-16", |bytes| {
                DecodeReaderBytesBuilder::new().strip_bom(true).build_with_buffer(bytes, vec![0; CHUNK])
            })?,
            start if from.map_or(start.starts_with(b"PAR1"), |from| from == Format::Parquet) => {
                return file.map_or_else(|| spool(bytes), Ok).map(Content::Parquet);
            }
            start if from.map_or(start.starts_with(numpy::MAGIC), |from| from == Format::Npy) => {
                return Ok(Content::Npy(bytes));
            }
            start if start.starts_with(b"PK\x03\x04") || from == Some(Format::Npz) => {
                let mut file = file.map_or_else(|| spool(bytes), Ok)?;
                if numpy::is_npz(&mut file)? {
                    return Ok(Content::Npz(file));
                }
                return Err(io::Error::other(format!(
                    "this is {}; unpack it, or save it as CSV",
                    UNREADABLE[0].1
                )));
            }
            start => {
                if let Some((_, kind)) = UNREADABLE.iter().find(|(magic, _)| start.starts_with(magic)) {
                    return Err(io::Error::other(format!("this is {kind}; unpack it, or save it as CSV")));
                }
                if start.starts_with(b"\xef\xbb\xbf") {
                    bytes.skip(3);
                }
                return Ok(Content::Text { bytes, live });
            }
        };
        file = None;
    }
    Err(io::Error::other("too many layers of compression"))
}

/// Parquet is read from its end, so a stream must be saved first.
fn spool(mut bytes: Bytes) -> io::Result<File> {
    let mut file = tempfile::tempfile()?;
    io::copy(&mut bytes, &mut file)?;
    file.rewind()?;
    Ok(file)
}
