//! Gets at an input's content, through any compression, archive and text encoding.

mod archive;
mod gzip;

pub use archive::Members;

use super::bytes::{Bytes, CHUNK};
use super::input::{Origin, widen_pipe};
use super::mapped::Mapped;
use crate::formats::{Format, numpy};
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::fs::File;
use std::io::{self, BufReader, Seek};
use std::ops::Range;

pub enum Content {
    /// UTF-8, more or less. It is `live` if its writer may be waiting for answers.
    Text {
        bytes: Bytes,
        live: bool,
    },
    Parquet(File),
    Npy(Bytes),
    Npz(File),
    /// A folder or an archive.
    Several(Members),
    Positions(u64),
}

/// Where a tar archive's first header says what it is.
const TAR_MAGIC: Range<usize> = 257..262;
/// The most memory that an xz stream may ask for, in KiB: that of zstd's widest window.
const XZ_MEMORY: u32 = 2 << 20;

/// The widest window that zstd has, as `--long=31` uses. Only a file that asks for it gets the memory.
const ZSTD_WINDOW_LOG: u32 = if usize::BITS == 64 { 31 } else { 30 };

pub fn open(origin: Origin, from: Option<Format>) -> io::Result<Content> {
    let is_member = matches!(origin, Origin::Member(_));
    let (mut bytes, mut file) = match origin {
        Origin::Path(path) if path.is_dir() => return Ok(Content::Several(archive::folder(path))),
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
        Origin::Member(bytes) => (bytes, None),
        Origin::Positions { count } => return Ok(Content::Positions(count)),
    };
    let live = file.is_none() && !is_member;
    // An archive can be made to contain itself, so the layers are limited.
    for _ in 0..4 {
        // A tar archive starts with a name and then zeros, and text that waits for an answer has a line end.
        let may_be_tar = |start: &[u8]| {
            start.len() < TAR_MAGIC.end
                && start[0].is_ascii_graphic()
                && !start.contains(&b'\n')
                && start.contains(&0)
        };
        while (bytes.window().len() < numpy::MAGIC.len() || may_be_tar(bytes.window())) && bytes.grow()? {}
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
            [0xfd, b'7', b'z', b'X', ..] => bytes.decoded("xz", |bytes| {
                Ok(lzma_rust2::XzReader::new_mem_limit(buffered(bytes), true, XZ_MEMORY))
            })?,
            start if start.get(TAR_MAGIC) == Some(b"ustar") && start[..TAR_MAGIC.start].contains(&0) => {
                return archive::tar(bytes).map(Content::Several);
            }
            [b'B', b'Z', b'h', b'1'..=b'9', ..] => {
                bytes.decoded("bzip2", |bytes| Ok(bzip2::bufread::MultiBzDecoder::new(buffered(bytes))))?
            }
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => {
                let mut file = file.map_or_else(|| spool(bytes), Ok)?;
                // A damaged zip says so when it is read as an archive.
                return match numpy::is_npz(&mut file) {
                    Ok(true) => Ok(Content::Npz(file)),
                    _ => archive::zip(file).map(Content::Several),
                };
            }
            _ if from == Some(Format::Npz) => return Err(io::Error::other("this is not a zip of arrays")),
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => bytes.decoded("UTF-16", |bytes| {
                DecodeReaderBytesBuilder::new().strip_bom(true).build_with_buffer(bytes, vec![0; CHUNK])
            })?,
            start if from.map_or(start.starts_with(b"PAR1"), |from| from == Format::Parquet) => {
                return file.map_or_else(|| spool(bytes), Ok).map(Content::Parquet);
            }
            start if from.map_or(start.starts_with(numpy::MAGIC), |from| from == Format::Npy) => {
                return Ok(Content::Npy(bytes));
            }
            start => {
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

/// Parquet and zip are read from the end, so a stream must be saved first.
fn spool(mut bytes: Bytes) -> io::Result<File> {
    let mut file = tempfile::tempfile()?;
    io::copy(&mut bytes, &mut file)?;
    file.rewind()?;
    Ok(file)
}
