//! The writer's part. A header gives its array's length, so it is written again at the end or, where that
//! cannot be done, the rows wait in temporary files.

use crate::formats::Output;
use crate::formats::numpy::array::{MAGIC, tuple};
use std::fs::File;
use std::io::{self, BufReader, Seek, SeekFrom, Write};
use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

/// NumPy starts the data at a multiple of 64 bytes. This has room for any length.
const HEADER: usize = 128;

/// An array's header, but for its length.
#[derive(Clone, PartialEq)]
pub struct Shape {
    /// Its name in an archive; without one, it is the whole file.
    pub name: Option<String>,
    /// Its type, as NumPy writes it.
    pub item: &'static str,
    /// The items in a row, if there are several.
    pub cells: Option<u64>,
}

/// Consecutive rows of every array.
pub struct Part {
    pub rows: u64,
    pub arrays: Vec<Vec<u8>>,
}

pub struct FileWriter<'a> {
    output: &'a mut dyn Output,
    store: Store,
    rows: u64,
}

enum Store {
    /// The one array goes straight to the output, after a header at this position.
    InPlace(Shape, File, u64),
    Spools(Vec<(Shape, File)>),
}

impl<'a> FileWriter<'a> {
    pub fn new(output: &'a mut dyn Output, shapes: &[Shape]) -> io::Result<Self> {
        let store =
            if let ([shape @ Shape { name: None, .. }], Some(mut file)) = (shapes, output.rewritable()) {
                let store = Store::InPlace(shape.clone(), file.try_clone()?, file.stream_position()?);
                output.write_all(&header(shape, 0))?;
                store
            } else {
                let spools = shapes.iter().map(|shape| Ok((shape.clone(), tempfile::tempfile()?)));
                Store::Spools(spools.collect::<io::Result<_>>()?)
            };
        Ok(FileWriter { output, store, rows: 0 })
    }

    pub fn write(&mut self, part: Part) -> io::Result<()> {
        self.rows += part.rows;
        match &mut self.store {
            Store::InPlace(..) => self.output.write_all(&part.arrays[0]),
            Store::Spools(spools) => {
                spools.iter_mut().zip(part.arrays).try_for_each(|((_, spool), rows)| spool.write_all(&rows))
            }
        }
    }

    pub fn finish(mut self) -> io::Result<()> {
        let spools = match self.store {
            Store::InPlace(shape, mut file, start) => {
                file.seek(SeekFrom::Start(start))?;
                file.write_all(&header(&shape, self.rows))?;
                return file.seek(SeekFrom::End(0)).map(drop);
            }
            Store::Spools(spools) => spools,
        };
        if let [(shape @ Shape { name: None, .. }, spool)] = &spools[..] {
            write_array(shape, self.rows, spool, &mut self.output)?;
            return self.output.flush();
        }
        let mut archive = ZipWriter::new_stream(&mut self.output);
        let options =
            SimpleFileOptions::default().compression_method(CompressionMethod::Stored).large_file(true);
        for (shape, spool) in &spools {
            // A column's name must not become a path.
            let name = shape.name.as_deref().unwrap_or_default().replace(['/', '\\'], "_");
            archive.start_file(name + ".npy", options)?;
            write_array(shape, self.rows, spool, &mut archive)?;
        }
        archive.finish()?.flush()
    }
}

fn header(shape: &Shape, rows: u64) -> Vec<u8> {
    let lengths: Vec<u64> = [rows].into_iter().chain(shape.cells).collect();
    let text =
        format!("{{'descr': '{}', 'fortran_order': False, 'shape': {}, }}", shape.item, tuple(&lengths));
    // The magic, the version and the text's length come first, and a line end last.
    let length = HEADER - MAGIC.len() - 4;
    let text = format!("{text:0$}\n", length - 1);
    [MAGIC, &[1, 0], &(length as u16).to_le_bytes(), text.as_bytes()].concat()
}

fn write_array(shape: &Shape, rows: u64, mut spool: &File, output: &mut impl Write) -> io::Result<()> {
    output.write_all(&header(shape, rows))?;
    spool.rewind()?;
    io::copy(&mut BufReader::with_capacity(256 << 10, spool), output).map(drop)
}
