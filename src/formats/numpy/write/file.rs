//! The writer's part. A header gives its array's length, so the rows wait in temporary files until the end.

use crate::formats::numpy::array::{MAGIC, tuple};
use std::fs::File;
use std::io::{self, BufReader, Seek, Write};
use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

/// NumPy starts the data at a multiple of this.
const ALIGNMENT: usize = 64;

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

pub struct FileWriter<W> {
    output: W,
    spools: Vec<(Shape, File)>,
    rows: u64,
}

impl<W: Write> FileWriter<W> {
    pub fn new(output: W, shapes: &[Shape]) -> io::Result<Self> {
        let spools = shapes.iter().map(|shape| Ok((shape.clone(), tempfile::tempfile()?)));
        Ok(FileWriter { output, spools: spools.collect::<io::Result<_>>()?, rows: 0 })
    }

    pub fn write(&mut self, part: Part) -> io::Result<()> {
        self.rows += part.rows;
        self.spools.iter_mut().zip(part.arrays).try_for_each(|((_, spool), rows)| spool.write_all(&rows))
    }

    pub fn finish(mut self) -> io::Result<()> {
        if let [(shape @ Shape { name: None, .. }, spool)] = &self.spools[..] {
            write_array(shape, self.rows, spool, &mut self.output)?;
            return self.output.flush();
        }
        let mut archive = ZipWriter::new_stream(&mut self.output);
        let options =
            SimpleFileOptions::default().compression_method(CompressionMethod::Stored).large_file(true);
        for (shape, spool) in &self.spools {
            // A column's name must not become a path.
            let name = shape.name.as_deref().unwrap_or_default().replace(['/', '\\'], "_");
            archive.start_file(name + ".npy", options)?;
            write_array(shape, self.rows, spool, &mut archive)?;
        }
        archive.finish()?.flush()
    }
}

fn write_array(shape: &Shape, rows: u64, mut spool: &File, output: &mut impl Write) -> io::Result<()> {
    let lengths: Vec<u64> = [rows].into_iter().chain(shape.cells).collect();
    let text =
        format!("{{'descr': '{}', 'fortran_order': False, 'shape': {}, }}", shape.item, tuple(&lengths));
    // The magic, the version and the text's length come first, and a line end last.
    let before = MAGIC.len() + 4;
    let length = (before + text.len() + 1).next_multiple_of(ALIGNMENT) - before;
    let text = format!("{text:0$}\n", length - 1);
    output.write_all(&[MAGIC, &[1, 0], &(length as u16).to_le_bytes(), text.as_bytes()].concat())?;
    spool.rewind()?;
    io::copy(&mut BufReader::with_capacity(256 << 10, spool), output).map(drop)
}
