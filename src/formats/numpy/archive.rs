//! The members of an `.npz` file, which are read side by side.

use flate2::{CrcReader, read::DeflateDecoder};
use std::io::{self, Read, Seek, SeekFrom};
use std::{fs::File, sync::Arc};
use zip::{CompressionMethod, ZipArchive};

type Reader = Box<dyn Read + Send>;

/// Whether a zip archive holds arrays and nothing else.
pub fn is_npz(file: &mut File) -> io::Result<bool> {
    let archive = open(file)?;
    let are_arrays = archive.file_names().all(|name| name.is_ok_and(|name| name.ends_with(".npy")));
    let is_npz = are_arrays && !archive.is_empty();
    file.rewind().map(|()| is_npz)
}

fn open(file: &File) -> io::Result<ZipArchive<&File>> {
    ZipArchive::new(file)
        .map_err(|error| io::Error::other(format!("damaged or truncated zip archive: {error}")))
}

/// Each array's name and content. The zip crate unpacks one member at a time, so it only finds them.
pub fn members(file: File) -> io::Result<Vec<(String, Reader)>> {
    let file = Arc::new(file);
    let mut archive = open(&file)?;
    let count = archive.len();
    let member = |index| {
        let member = archive.by_index(index)?;
        let name = member.name()?;
        let name = name.strip_suffix(".npy").unwrap_or(&name).to_owned();
        let position = member.data_start().ok_or(io::ErrorKind::InvalidData)?;
        let stored = Cursor { file: file.clone(), position }.take(member.compressed_size());
        let content: Reader = match member.compression() {
            CompressionMethod::Stored => Box::new(stored),
            CompressionMethod::Deflated => Box::new(DeflateDecoder::new(stored)),
            other => return Err(io::Error::other(format!("{name:?} is compressed with {other}"))),
        };
        Ok((name, Box::new(Checked { content: CrcReader::new(content), sum: member.crc32() }) as Reader))
    };
    (0..count).map(member).collect()
}

/// One of several places in a file at which one thread reads.
struct Cursor {
    file: Arc<File>,
    position: u64,
}

impl Read for Cursor {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        self.file.seek(SeekFrom::Start(self.position))?;
        self.file.read(into).inspect(|&length| self.position += length as u64)
    }
}

struct Checked {
    content: CrcReader<Reader>,
    sum: u32,
}

impl Read for Checked {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        match self.content.read(into)? {
            0 if !into.is_empty() && self.content.crc().sum() != self.sum => {
                Err(io::Error::other("damaged zip archive: a checksum is wrong"))
            }
            length => Ok(length),
        }
    }
}
