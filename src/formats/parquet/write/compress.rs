//! Pages as zstd frames (RFC 8878).
//!
//! The library spends most of its time in the search for repeats, and unrelated boards have none that
//! are worth finding. Its stable interface cannot skip the search and keep the Huffman coding, so frames
//! with only that are made here.

use memchr::memmem;
use std::{cell::RefCell, cmp::Reverse, collections::BinaryHeap, io};
use zstd::bulk::Compressor;

/// The bytes of values on which both ways are tried, and the fewest for which that pays.
const SAMPLE: usize = 2 << 10;
const FEWEST: usize = 4 * SAMPLE;
/// The format's limits.
const BLOCK: usize = 128 << 10;
const LONGEST_CODE: u32 = 11;
/// Every ASCII byte has a code, so that the sample need not have them all.
const SYMBOLS: usize = 128;

/// Compresses a page, which is its levels and then its values.
pub fn compress(levels: &[u8], values: &[u8]) -> io::Result<Vec<u8>> {
    match code_for(levels, values)? {
        Some(code) => Ok(code.frame(levels, values)),
        None => searched(&[levels, values].concat()),
    }
}

fn searched(bytes: &[u8]) -> io::Result<Vec<u8>> {
    thread_local! {
        static COMPRESSOR: RefCell<Compressor<'static>> = RefCell::default();
    }
    COMPRESSOR.with_borrow_mut(|compressor| {
        compressor.set_compression_level(1)?;
        // The frame may be kept until its row group is full.
        compressor.compress(bytes).map(|frame| frame.as_slice().into())
    })
}

/// A code for the values, unless a search would make the page much smaller.
fn code_for(levels: &[u8], values: &[u8]) -> io::Result<Option<Code>> {
    if values.len() < FEWEST || levels.len() > values.len() / 64 || !values.is_ascii() {
        return Ok(None);
    }
    // Whole values may repeat from further off than the sample reaches.
    if memmem::find(&values[1..], &values[..64]).is_some() {
        return Ok(None);
    }
    let sample = &values[values.len() / 2..][..SAMPLE];
    let Some(code) = Code::new(sample) else { return Ok(None) };
    let bytes = sample.iter().map(|&byte| usize::from(code.lengths[usize::from(byte)])).sum::<usize>() / 8;
    let shortest = searched(sample)?.len();
    Ok((bytes <= shortest + shortest / 5).then_some(code))
}

/// A Huffman code. The tables have a place for every byte, which saves a check of bounds.
struct Code {
    lengths: [u8; 256],
    words: [u16; 256],
}

impl Code {
    /// Gives `None` for a sample of many symbols: decoders want some codes of the greatest length.
    fn new(sample: &[u8]) -> Option<Code> {
        let mut counts = [0u32; SYMBOLS];
        sample.iter().for_each(|&byte| counts[usize::from(byte)] += 1);
        if counts.iter().filter(|&&count| count > 0).count() > SYMBOLS / 2 {
            return None;
        }
        // Each symbol starts with one slot of the decoder's table. Whichever gains most for each new slot
        // doubles its share, and loses a bit, until the table is full.
        let share = |length: u8| 1usize << (LONGEST_CODE - u32::from(length));
        let mut lengths = [LONGEST_CODE as u8; 256];
        let mut free = (1 << LONGEST_CODE) - SYMBOLS;
        let mut gains: BinaryHeap<_> = counts.iter().map(|count| count << LONGEST_CODE).zip(0..).collect();
        while free > 0 {
            let (gain, symbol): (u32, usize) = gains.pop().expect("the smallest share always fits");
            if share(lengths[symbol]) <= free {
                free -= share(lengths[symbol]);
                lengths[symbol] -= 1;
                gains.push((gain / 2, symbol));
            }
        }
        let mut symbols: [usize; SYMBOLS] = std::array::from_fn(|symbol| symbol);
        symbols.sort_by_key(|&symbol| Reverse(lengths[symbol]));
        let mut words = [0; 256];
        let mut slot = 0;
        for symbol in symbols {
            words[symbol] = (slot / share(lengths[symbol])) as u16;
            slot += share(lengths[symbol]);
        }
        Some(Code { lengths, words })
    }

    fn frame(&self, levels: &[u8], values: &[u8]) -> Vec<u8> {
        const RAW: usize = 0;
        const COMPRESSED: usize = 2;
        // The magic number, and a single segment whose size takes four bytes.
        let mut frame = vec![0x28, 0xB5, 0x2F, 0xFD, 0xA0];
        frame.extend(((levels.len() + values.len()) as u32).to_le_bytes());
        let mut add = |kind: usize, content: &[u8], is_last: bool| {
            frame.extend(&(content.len() << 3 | kind << 1 | usize::from(is_last)).to_le_bytes()[..3]);
            frame.extend_from_slice(content);
        };
        levels.chunks(BLOCK).for_each(|block| add(RAW, block, false));
        let mut room = vec![0; 128 + values.len().min(BLOCK) * LONGEST_CODE as usize / 8];
        let mut blocks = values.chunks(BLOCK).peekable();
        while let Some(block) = blocks.next() {
            let is_last = blocks.peek().is_none();
            match self.block(block, &mut room) {
                Some(coded) => add(COMPRESSED, coded, is_last),
                None => add(RAW, block, is_last),
            }
        }
        frame.shrink_to_fit();
        frame
    }

    /// A block of literals alone, if that is shorter than the bytes.
    ///
    /// ```text
    /// header | weights | sizes of three streams | four streams | 0 sequences
    ///   5       1 + 64            6                                  1
    /// ```
    fn block<'a>(&self, bytes: &[u8], room: &'a mut [u8]) -> Option<&'a [u8]> {
        const WEIGHTS: usize = 6;
        const SIZES: usize = WEIGHTS + SYMBOLS / 2;
        let mut end = SIZES + 6;
        if bytes.len() <= end {
            return None;
        }
        // The last symbol's weight is implied.
        room[WEIGHTS - 1] = 127 + (SYMBOLS - 1) as u8;
        let weight =
            |symbol| if symbol < SYMBOLS - 1 { LONGEST_CODE as u8 + 1 - self.lengths[symbol] } else { 0 };
        for (pair, byte) in room[WEIGHTS..SIZES].iter_mut().enumerate() {
            *byte = weight(2 * pair) << 4 | weight(2 * pair + 1);
        }
        for (stream, quarter) in bytes.chunks(bytes.len().div_ceil(4)).enumerate() {
            let size = self.stream(quarter, &mut room[end..]);
            if stream < 3 {
                room[SIZES + 2 * stream..][..2].copy_from_slice(&(size as u16).to_le_bytes());
            }
            end += size;
        }
        // Coded literals in four streams, and their sizes after and before decoding in 18 bits each.
        let header = 0b1110 | (bytes.len() as u64) << 4 | (end as u64 - 5) << 22;
        room[..5].copy_from_slice(&header.to_le_bytes()[..5]);
        room[end] = 0;
        Some(&room[..=end]).filter(|block| block.len() < bytes.len())
    }

    /// Codes the bytes from last to first, ends with a set bit, and gives the size.
    fn stream(&self, bytes: &[u8], room: &mut [u8]) -> usize {
        let join = |(word, length): (u64, u32), &byte: &u8| {
            let more = self.lengths[usize::from(byte)];
            (word << more | u64::from(self.words[usize::from(byte)]), length + u32::from(more))
        };
        let (mut pending, mut bits, mut size) = (0u64, 0u32, 0);
        let mut put = |(word, length): (u64, u32)| {
            pending |= word << bits;
            bits += length;
            room[size..size + 8].copy_from_slice(&pending.to_le_bytes());
            size += bits as usize / 8;
            pending >>= bits & !7;
            bits &= 7;
        };
        // Five codes and the bits left over fit one word.
        let (first, fives) = bytes.as_rchunks::<5>();
        fives.iter().rev().for_each(|five| put(five.iter().fold((0, 0), join)));
        put(first.iter().fold((1, 1), join));
        size + usize::from(bits > 0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn boards(count: usize, rng: &mut fastrand::Rng) -> Vec<u8> {
        let mut board = || [81, 0, 0, 0].into_iter().chain((0..81).map(|_| rng.u8(b'1'..=b'9'))).collect();
        (0..count).flat_map(|_| -> Vec<u8> { board() }).collect()
    }

    #[test]
    fn the_library_reads_every_frame_whatever_the_sample_was() {
        let mut rng = fastrand::Rng::with_seed(5);
        let edges = [1, 76, 77, 78, 79, 300, BLOCK - 1, BLOCK, BLOCK + 1, BLOCK + 200, 2 * BLOCK + 999];
        for (round, length) in edges.into_iter().chain((0..150).map(|step| 80 + step * 37)).enumerate() {
            let alphabet: Vec<u8> = (0..1 + round % 64).map(|_| rng.u8(..128)).collect();
            let skewed = |rng: &mut fastrand::Rng| {
                let most = rng.usize(..alphabet.len());
                alphabet[rng.usize(..=most)]
            };
            let code = Code::new(&(0..SAMPLE).map(|_| skewed(&mut rng)).collect::<Vec<_>>()).unwrap();
            let levels: Vec<u8> = (0..rng.usize(..9)).map(|_| rng.u8(..)).collect();
            for strays in [0, 5, 100] {
                let byte = |_| if rng.u8(..100) < strays { rng.u8(..128) } else { skewed(&mut rng) };
                let values: Vec<u8> = (0..length).map(byte).collect();
                let page = [&levels[..], &values].concat();
                assert!(zstd::bulk::decompress(&code.frame(&levels, &values), page.len()).unwrap() == page);
            }
        }
    }

    #[test]
    fn only_pages_without_repeats_skip_the_search() {
        let mut rng = fastrand::Rng::with_seed(6);
        let unrelated = boards(1000, &mut rng);
        assert!(code_for(&[], &unrelated).unwrap().is_some());
        assert!(compress(&[], &unrelated).unwrap().len() < unrelated.len() / 2);

        let cycle = unrelated[..85 * 200].repeat(5);
        let mut alike = unrelated.clone();
        alike.chunks_mut(85).for_each(|board| board[..50].copy_from_slice(&unrelated[..50]));
        let accented = [&unrelated, "é".as_bytes()].concat();
        for values in [cycle, alike, accented] {
            assert!(code_for(&[], &values).unwrap().is_none());
        }
    }
}
