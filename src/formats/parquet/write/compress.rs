//! Pages as zstd frames. zstd spends most of its time in the search for repeats, and unrelated boards have
//! none that are worth finding, so their pages get little but its Huffman coding.

use memchr::memmem;
use std::{cell::RefCell, io};
use zstd::bulk::Compressor;
use zstd::zstd_safe::{CParameter, ParamSwitch};

/// zstd's levels. A negative one looks for a repeat only once in so many bytes.
const SEARCHING: i32 = 1;
const SKIMMING: i32 = -1000;
/// The bytes of a page on which both are tried.
const SAMPLE: usize = 2 << 10;

pub fn compress(page: &[u8]) -> io::Result<Vec<u8>> {
    at_level(page, if lacks_repeats(page)? { SKIMMING } else { SEARCHING })
}

fn lacks_repeats(page: &[u8]) -> io::Result<bool> {
    if page.len() < 4 * SAMPLE {
        return Ok(false);
    }
    let (front, back) = page.split_at(page.len() / 2);
    // Whole values may repeat from further off than the sample reaches.
    if memmem::find(front, &back[..64]).is_some() {
        return Ok(false);
    }
    let searched = at_level(&back[..SAMPLE], SEARCHING)?.len();
    Ok(at_level(&back[..SAMPLE], SKIMMING)?.len() <= searched + searched / 5)
}

fn at_level(bytes: &[u8], level: i32) -> io::Result<Vec<u8>> {
    thread_local! {
        static COMPRESSOR: RefCell<Compressor<'static>> = RefCell::default();
    }
    COMPRESSOR.with_borrow_mut(|compressor| {
        compressor.set_compression_level(level)?;
        // Negative levels would leave it out.
        compressor.set_parameter(CParameter::LiteralCompressionMode(ParamSwitch::Enable))?;
        // The frame may be kept until its row group is full.
        compressor.compress(bytes).map(|frame| frame.as_slice().into())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_pages_without_repeats_skip_the_search() {
        let mut rng = fastrand::Rng::with_seed(6);
        let mut board = || [81, 0, 0, 0].into_iter().chain((0..81).map(|_| rng.u8(b'1'..=b'9'))).collect();
        let unrelated: Vec<u8> = (0..1000).flat_map(|_| -> Vec<u8> { board() }).collect();
        assert!(lacks_repeats(&unrelated).unwrap());
        assert!(compress(&unrelated).unwrap().len() < unrelated.len() / 2);

        let cycle = unrelated[..85 * 200].repeat(5);
        let mut alike = unrelated.clone();
        alike.chunks_mut(85).for_each(|board| board[..50].copy_from_slice(&unrelated[..50]));
        for page in [cycle, alike] {
            assert!(!lacks_repeats(&page).unwrap());
        }
    }
}
