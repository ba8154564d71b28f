//! The text inside a list or an object, and who said it.

use crate::notation::scan::{Passage, Speaker};
use jiter::JsonValue;

/// The keys that name a message's speaker, and the names of an assistant.
const SPEAKER_KEYS: [&str; 2] = ["role", "from"];
const ASSISTANTS: [&str; 5] = ["assistant", "gpt", "model", "ai", "bot"];

pub fn passages(value: &JsonValue) -> Vec<Passage> {
    let mut passages = Vec::new();
    add(value, Speaker::Nobody, &mut passages);
    passages
}

fn add(value: &JsonValue, speaker: Speaker, passages: &mut Vec<Passage>) {
    match value {
        JsonValue::Object(entries) => {
            let named = entries.iter().find_map(|(key, value)| match value {
                JsonValue::Str(name) if SPEAKER_KEYS.contains(&&**key) => Some(name.to_lowercase()),
                _ => None,
            });
            let speaker = match named {
                Some(name) if ASSISTANTS.contains(&name.as_str()) => Speaker::Assistant,
                Some(_) => Speaker::Other,
                None => speaker,
            };
            entries.iter().for_each(|(_, value)| add(value, speaker, passages));
        }
        JsonValue::Array(items) if items.iter().any(|item| matches!(item, JsonValue::Object(_))) => {
            items.iter().for_each(|item| add(item, speaker, passages));
        }
        _ => passages.push(Passage { speaker, text: text(value).into_bytes() }),
    }
}

/// A list of cells is a line, and any other has a line for each item.
fn text(value: &JsonValue) -> String {
    match value {
        JsonValue::Str(text) => text.to_string(),
        JsonValue::Int(number) => number.to_string(),
        JsonValue::Float(number) => number.to_string(),
        JsonValue::Null => ".".into(),
        JsonValue::Array(items) => {
            let items: Vec<String> = items.iter().map(text).collect();
            items.join(if items.iter().all(|item| item.len() <= 3) { " " } else { "\n" })
        }
        _ => "other".into(),
    }
}
