//! The text of booleans, numbers and times. Arrow prints the same, but only in a crate that is slow to build.

use arrow_array::temporal_conversions::{as_date, as_datetime, as_duration, as_time};
use arrow_array::{Array, cast::AsArray, types::*};
use arrow_data::decimal::{DecimalNativeType, write_decimal};
use arrow_schema::{DataType, TimeUnit::*};
use chrono::SecondsFormat;
use std::fmt::{self, Write};
use std::io;

/// Appends the text of an array's value at an index. It fails only for a time that is out of range.
pub type Spell<'a> = Box<dyn Fn(usize, &mut String) -> fmt::Result + 'a>;

pub fn speller(array: &dyn Array) -> io::Result<Spell<'_>> {
    Ok(match array.data_type() {
        DataType::Null => Box::new(|_, _| Ok(())),
        DataType::Boolean => {
            let values = array.as_boolean();
            Box::new(|row, text| text.write_str(if values.value(row) { "true" } else { "false" }))
        }
        DataType::Int8 => integers::<Int8Type>(array),
        DataType::Int16 => integers::<Int16Type>(array),
        DataType::Int32 => integers::<Int32Type>(array),
        DataType::Int64 => integers::<Int64Type>(array),
        DataType::UInt8 => integers::<UInt8Type>(array),
        DataType::UInt16 => integers::<UInt16Type>(array),
        DataType::UInt32 => integers::<UInt32Type>(array),
        DataType::UInt64 => integers::<UInt64Type>(array),
        DataType::Float16 => each::<Float16Type>(array, |value, text| write!(text, "{value}")),
        DataType::Float32 => floats::<Float32Type>(array),
        DataType::Float64 => floats::<Float64Type>(array),
        DataType::Decimal32(_, scale) => decimals::<Decimal32Type>(array, *scale),
        DataType::Decimal64(_, scale) => decimals::<Decimal64Type>(array, *scale),
        DataType::Decimal128(_, scale) => decimals::<Decimal128Type>(array, *scale),
        DataType::Decimal256(_, scale) => decimals::<Decimal256Type>(array, *scale),
        DataType::Date32 => {
            each::<Date32Type>(array, |days, text| iso(as_date::<Date32Type>(days.into()), text))
        }
        DataType::Date64 => local_moments::<Date64Type>(array),
        DataType::Time32(Second) => times::<Time32SecondType>(array),
        DataType::Time32(Millisecond) => times::<Time32MillisecondType>(array),
        DataType::Time64(Microsecond) => times::<Time64MicrosecondType>(array),
        DataType::Time64(Nanosecond) => times::<Time64NanosecondType>(array),
        DataType::Timestamp(Second, _) => timestamps::<TimestampSecondType>(array),
        DataType::Timestamp(Millisecond, _) => timestamps::<TimestampMillisecondType>(array),
        DataType::Timestamp(Microsecond, _) => timestamps::<TimestampMicrosecondType>(array),
        DataType::Timestamp(Nanosecond, _) => timestamps::<TimestampNanosecondType>(array),
        DataType::Duration(Second) => durations::<DurationSecondType>(array),
        DataType::Duration(Millisecond) => durations::<DurationMillisecondType>(array),
        DataType::Duration(Microsecond) => durations::<DurationMicrosecondType>(array),
        DataType::Duration(Nanosecond) => durations::<DurationNanosecondType>(array),
        kind => return Err(io::Error::other(format!("values of the type {kind} cannot be written as text"))),
    })
}

fn each<T: ArrowPrimitiveType>(
    array: &dyn Array,
    spell: impl Fn(T::Native, &mut String) -> fmt::Result + 'static,
) -> Spell<'_> {
    let values = array.as_primitive::<T>().values();
    Box::new(move |row, text| spell(values[row], text))
}

fn integers<T: ArrowPrimitiveType<Native: itoa::Integer>>(array: &dyn Array) -> Spell<'_> {
    each::<T>(array, |value, text| text.write_str(itoa::Buffer::new().format(value)))
}

fn floats<T: ArrowPrimitiveType<Native: ryu::Float>>(array: &dyn Array) -> Spell<'_> {
    each::<T>(array, |value, text| text.write_str(ryu::Buffer::new().format(value)))
}

fn decimals<T: DecimalType<Native: DecimalNativeType>>(array: &dyn Array, scale: i8) -> Spell<'_> {
    each::<T>(array, move |value, text| write_decimal(text, value, scale))
}

fn times<T: ArrowPrimitiveType<Native: Into<i64>>>(array: &dyn Array) -> Spell<'_> {
    each::<T>(array, |value, text| iso(as_time::<T>(value.into()), text))
}

fn local_moments<T: ArrowPrimitiveType<Native = i64>>(array: &dyn Array) -> Spell<'_> {
    each::<T>(array, |value, text| iso(as_datetime::<T>(value), text))
}

/// Those with a time zone are written in UTC.
fn timestamps<T: ArrowTimestampType>(array: &dyn Array) -> Spell<'_> {
    if array.as_primitive::<T>().timezone().is_none() {
        return local_moments::<T>(array);
    }
    each::<T>(array, |value, text| {
        let moment = as_datetime::<T>(value).ok_or(fmt::Error)?.and_utc();
        text.write_str(&moment.to_rfc3339_opts(SecondsFormat::AutoSi, true))
    })
}

fn durations<T: ArrowPrimitiveType<Native = i64>>(array: &dyn Array) -> Spell<'_> {
    each::<T>(array, |value, text| write!(text, "{}", as_duration::<T>(value).ok_or(fmt::Error)?))
}

/// chrono's `Debug` is ISO 8601, where its `Display` has a space for the `T`.
fn iso(time: Option<impl fmt::Debug>, text: &mut String) -> fmt::Result {
    write!(text, "{:?}", time.ok_or(fmt::Error)?)
}
