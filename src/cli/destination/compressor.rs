//! Compresses a stream on the workers. Each block is a gzip member or a zstd frame, and those concatenate.

use crate::pipeline::Crew;
use crate::sharing::handoff::{self, Receiver};
use libdeflater::CompressionLvl;
use std::io::{self, Write};
use std::{collections::VecDeque, mem, sync::Arc};

/// A few milliseconds' work, and long enough that starting afresh costs little room.
const BLOCK: usize = 512 << 10;

#[derive(Clone, Copy)]
pub enum Compression {
    Gzip,
    Zstd,
}

impl Compression {
    /// Solving outruns compression, so the quickest levels are used.
    fn pack(self, block: &[u8]) -> io::Result<Vec<u8>> {
        match self {
            Compression::Gzip => {
                let mut compressor =
                    libdeflater::Compressor::new(CompressionLvl::new(1).expect("1 is a level"));
                let mut member = vec![0; compressor.gzip_compress_bound(block.len())];
                let length = compressor.gzip_compress(block, &mut member).map_err(io::Error::other)?;
                member.truncate(length);
                Ok(member)
            }
            Compression::Zstd => {
                let mut compressor = zstd::bulk::Compressor::new(1)?;
                compressor.include_checksum(true)?;
                compressor.compress(block)
            }
        }
    }
}

pub struct Compressor<W> {
    compression: Compression,
    output: W,
    crew: Arc<Crew>,
    /// The block that is being filled.
    block: Vec<u8>,
    /// Those before it that are still to be written.
    packing: VecDeque<Receiver<io::Result<Vec<u8>>>>,
    is_empty: bool,
}

impl<W: Write> Compressor<W> {
    pub fn new(compression: Compression, output: W, crew: Arc<Crew>) -> Self {
        Compressor { compression, output, crew, block: Vec::new(), packing: VecDeque::new(), is_empty: true }
    }

    pub fn finish(mut self) -> io::Result<W> {
        if self.is_empty {
            // A file of no bytes is neither gzip nor zstd.
            self.output.write_all(&self.compression.pack(&[])?)?;
        }
        self.flush().map(|()| self.output)
    }

    fn share_block(&mut self) {
        let block = mem::replace(&mut self.block, Vec::with_capacity(BLOCK));
        let compression = self.compression;
        let (sender, receiver) = handoff::channel();
        self.crew.share(move || _ = sender.send(compression.pack(&block)));
        self.packing.push_back(receiver);
    }

    /// Writes the blocks that are ready, and waits for more until at most so many are `left`.
    fn write_blocks(&mut self, left: usize) -> io::Result<()> {
        while let Some(oldest) = self.packing.front()
            && (self.packing.len() > left || oldest.is_ready())
        {
            let packed = oldest.receive().ok_or_else(|| io::Error::other("a worker stopped unexpectedly"));
            self.packing.pop_front();
            self.output.write_all(&packed??)?;
        }
        Ok(())
    }
}

impl<W: Write> Write for Compressor<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_blocks(2 * self.crew.workers() + 2)?;
        let taken = bytes.len().min(BLOCK - self.block.len());
        self.block.extend_from_slice(&bytes[..taken]);
        self.is_empty &= taken == 0;
        if self.block.len() == BLOCK {
            self.share_block();
        }
        Ok(taken)
    }

    /// The last block is packed here, so that a short output never waits for a worker.
    fn flush(&mut self) -> io::Result<()> {
        let last = if self.block.is_empty() { Vec::new() } else { self.compression.pack(&self.block)? };
        self.block.clear();
        self.write_blocks(0)?;
        self.output.write_all(&last)?;
        self.output.flush()
    }
}
