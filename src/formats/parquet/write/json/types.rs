//! The type that holds all of some JSON values exactly.

use crate::formats::jsonl::objects::{entries, unquoted};
use crate::formats::parquet::write::schema::{list, optional, text};
use jiter::Jiter;
use parquet::basic::{IntType, LogicalType, Repetition, Type as Physical};
use parquet::errors::ParquetError;
use parquet::schema::types::{self, TypePtr};
use std::{collections::HashMap, io, sync::Arc};

/// Values that are nested deeper stay JSON, since Parquet's readers limit a schema's depth.
const DEEPEST: usize = 16;

#[derive(Clone, Default, PartialEq)]
pub enum Type {
    /// Only nulls so far; in the end, text.
    #[default]
    Unknown,
    Bool,
    Number(Fits),
    Text,
    List(Box<Type>),
    Object(Object),
    /// Anything, as it was written.
    Json,
}

/// Which of Parquet's numbers can hold some values.
#[derive(Clone, Copy, PartialEq)]
pub struct Fits {
    pub signed: bool,
    pub unsigned: bool,
    pub double: bool,
}

#[derive(Clone, Default, PartialEq)]
pub struct Object {
    pub fields: Vec<(String, Type)>,
    pub numbers: HashMap<String, usize>,
}

impl Fits {
    fn number(json: &str) -> Fits {
        Fits {
            signed: json.parse::<i64>().is_ok(),
            unsigned: json.parse::<u64>().is_ok(),
            double: double(json).is_some(),
        }
    }
}

/// A number, unless it is whole and a double might round it, or it is beyond a double's range.
pub fn double(json: &str) -> Option<f64> {
    let number: f64 = json.parse().ok()?;
    let digits = json.trim_start_matches('-');
    let kept = if digits.bytes().all(|byte| byte.is_ascii_digit()) {
        number.abs() < (1u64 << f64::MANTISSA_DIGITS) as f64
    } else {
        number.is_finite() || matches!(digits, "NaN" | "Infinity")
    };
    kept.then_some(number)
}

/// Visits each item of an array, still as JSON.
pub fn items(array: &str, mut visit: impl FnMut(&str) -> io::Result<()>) -> io::Result<()> {
    let bad = |error: jiter::JiterError| io::Error::other(error.to_string());
    let mut reader = Jiter::new(array.as_bytes()).with_allow_inf_nan();
    let mut next = reader.next_array().map_err(bad)?;
    while let Some(item) = next {
        let start = reader.current_index();
        reader.known_skip(item).map_err(bad)?;
        visit(&array[start..reader.current_index()])?;
        next = reader.array_step().map_err(bad)?;
    }
    Ok(())
}

impl Object {
    pub fn field(&mut self, key: &str) -> &mut Type {
        let number = self.numbers.get(key).copied().unwrap_or_else(|| {
            self.numbers.insert(key.to_owned(), self.fields.len());
            self.fields.push((key.to_owned(), Type::Unknown));
            self.fields.len() - 1
        });
        &mut self.fields[number].1
    }
}

impl Type {
    /// Widens the type to hold a value too.
    pub fn admit(&mut self, json: &str, depth: usize) {
        let first = json.as_bytes()[0];
        if *self == Type::Unknown {
            *self = match first {
                b'n' => return,
                b't' | b'f' => Type::Bool,
                b'"' => Type::Text,
                b'[' | b'{' if depth == DEEPEST => Type::Json,
                b'[' => Type::List(Box::default()),
                b'{' => Type::Object(Object::default()),
                _ => Type::Number(Fits::number(json)),
            };
        }
        let holds = match (&mut *self, first) {
            (_, b'n') | (Type::Bool, b't' | b'f') => true,
            (Type::Text, b'"') => unquoted(json).is_some(),
            (Type::List(item), b'[') => items(json, |json| {
                item.admit(json, depth + 1);
                Ok(())
            })
            .is_ok(),
            (Type::Object(object), b'{') => entries(json.as_bytes(), |key, json| {
                object.field(key).admit(json, depth + 1);
                Ok(())
            })
            .is_ok(),
            (Type::Number(fits), _) => {
                let new = Fits::number(json);
                fits.signed &= new.signed;
                fits.unsigned &= new.unsigned;
                fits.double &= new.double;
                fits.signed || fits.unsigned || fits.double
            }
            _ => false,
        };
        if !holds {
            *self = Type::Json;
        }
    }

    /// Replaces the types that Parquet lacks.
    pub fn settle(&mut self) {
        match self {
            Type::Unknown => *self = Type::Text,
            Type::Object(object) if object.fields.is_empty() => *self = Type::Json,
            Type::Object(object) => object.fields.iter_mut().for_each(|(_, field)| field.settle()),
            Type::List(item) => item.settle(),
            _ => {}
        }
    }

    pub fn parquet(&self, name: &str) -> Result<TypePtr, ParquetError> {
        let group = |name, repetition, logical, fields| {
            let builder = types::Type::group_type_builder(name).with_repetition(repetition);
            builder.with_logical_type(logical).with_fields(fields).build().map(Arc::new)
        };
        match self {
            Type::Bool => optional(name, Physical::BOOLEAN, None),
            Type::Number(Fits { signed: true, .. }) => optional(name, Physical::INT64, None),
            Type::Number(Fits { unsigned: true, .. }) => {
                let unsigned = LogicalType::Integer(IntType { bit_width: 64, is_signed: false });
                optional(name, Physical::INT64, Some(unsigned))
            }
            Type::Number(_) => optional(name, Physical::DOUBLE, None),
            Type::Unknown | Type::Text => text(name),
            Type::Json => optional(name, Physical::BYTE_ARRAY, Some(LogicalType::Json)),
            Type::List(item) => list(name, item.parquet("element")?),
            Type::Object(object) => {
                let fields = object.fields.iter().map(|(key, field)| field.parquet(key));
                group(name, Repetition::OPTIONAL, None, fields.collect::<Result<_, _>>()?)
            }
        }
    }
}
