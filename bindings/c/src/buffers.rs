//! Pointers and lengths from C, checked as far as they can be, and made into slices.

use crate::boards::Digits;
use crate::status::{Result, Status};
use ninefold::Size;
use std::mem::MaybeUninit;
use std::ops::Range;
use std::slice;

/// A buffer's name in the header, its start and its length.
pub type Raw<P> = (&'static str, P, usize);

/// A buffer of the caller's, which may never have been written. It is empty if it is not wanted.
pub type Output<'a, T> = &'a mut [MaybeUninit<T>];

/// Cuts an output into parts of `length`, and then gives empty ones for ever.
pub fn parts<T>(output: &mut [T], length: usize) -> impl Iterator<Item = &mut [T]> {
    output.chunks_mut(length).chain(std::iter::repeat_with(Default::default))
}

/// No function takes more.
const MOST_BUFFERS: usize = 3;

/// The addresses of one call's buffers so far. Its inputs must come before its outputs.
#[derive(Default)]
pub struct Buffers {
    spans: [(&'static str, Range<usize>); MOST_BUFFERS],
    count: usize,
}

impl Buffers {
    /// # Safety
    /// Unless it is null, `start` must point to `length` elements that do not change during `'a`.
    pub unsafe fn input<'a, T>(&mut self, (name, start, length): Raw<*const T>) -> Result<&'a [T]> {
        if length == 0 {
            return Ok(&[]);
        }
        self.add(name, span(name, start, length)?);
        // SAFETY: `span` has checked the pointer and the length, and the caller vouches for the memory.
        Ok(unsafe { slice::from_raw_parts(start, length) })
    }

    /// An input of whole boards.
    ///
    /// # Safety
    /// As for [`Buffers::input`].
    pub unsafe fn boards<'a>(
        &mut self,
        (name, start, length): Raw<*const u8>,
        size: Size,
    ) -> Result<Digits<'a>> {
        whole_boards(name, length, size)?;
        // SAFETY: the caller's promise is the same.
        Ok(Digits { size, cells: unsafe { self.input((name, start, length)) }? })
    }

    /// The `needed` elements at the start of an output.
    ///
    /// # Safety
    /// Unless it is null, `start` must point to room for `length` elements, which nothing uses during `'a`
    /// but, by mistake, this call's other buffers.
    pub unsafe fn output<'a, T>(
        &mut self,
        (name, start, length): Raw<*mut T>,
        needed: usize,
    ) -> Result<Output<'a, T>> {
        if length < needed {
            return Err(
                Status::BadLength.because(format_args!("{name} has room for {length}, and needs {needed}"))
            );
        }
        if needed == 0 {
            return Ok(&mut []);
        }
        let own = span(name, start, needed)?;
        if let Some((other, _)) =
            self.spans.iter().find(|(_, span)| span.start < own.end && own.start < span.end)
        {
            return Err(Status::BadPointer.because(format_args!("{name} overlaps {other}")));
        }
        self.add(name, own);
        // SAFETY: the pointer and the length are checked, no other slice of this call overlaps it, and the
        // caller vouches for the memory.
        Ok(unsafe { slice::from_raw_parts_mut(start.cast(), needed) })
    }

    /// The same for an output that may be null with no length.
    ///
    /// # Safety
    /// As for [`Buffers::output`].
    pub unsafe fn optional<'a, T>(
        &mut self,
        (name, start, length): Raw<*mut T>,
        needed: usize,
    ) -> Result<Output<'a, T>> {
        let needed = if start.is_null() && length == 0 { 0 } else { needed };
        // SAFETY: the caller's promise is the same.
        unsafe { self.output((name, start, length), needed) }
    }

    fn add(&mut self, name: &'static str, span: Range<usize>) {
        self.spans[self.count] = (name, span);
        self.count += 1;
    }
}

/// Refuses a length that is not that of some boards.
pub fn whole_boards(name: &str, length: usize, size: Size) -> Result {
    let cells = size.cells();
    if length.is_multiple_of(cells) {
        return Ok(());
    }
    Err(Status::BadLength
        .because(format_args!("{name} has {length} cells, and each {size} board has {cells}")))
}

/// The addresses of some elements, if a slice could have them.
fn span<T>(name: &str, start: *const T, length: usize) -> Result<Range<usize>> {
    if start.is_null() {
        return Err(Status::BadPointer.because(format_args!("{name} is null")));
    }
    if !start.is_aligned() {
        return Err(Status::BadPointer.because(format_args!("{name} is not aligned for its type")));
    }
    let bytes = length.checked_mul(size_of::<T>()).filter(|&bytes| isize::try_from(bytes).is_ok());
    match bytes.and_then(|bytes| start.addr().checked_add(bytes)) {
        Some(end) => Ok(start.addr()..end),
        None => Err(Status::BadLength.because(format_args!("{name} cannot have a length of {length}"))),
    }
}

/// A copy of a struct of settings, or the defaults for a null pointer.
///
/// # Safety
/// Unless it is null, `settings` must point to a `T`.
pub unsafe fn or_default<T: Copy + Default>(settings: *const T) -> T {
    // SAFETY: it is not null, and the caller vouches for the rest.
    if settings.is_null() { T::default() } else { unsafe { settings.read_unaligned() } }
}
