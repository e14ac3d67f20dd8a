//! Ways to damage a file. Most keep its structure, so that the damage gets past a parser's first checks.

use std::ops::Range;

use fastrand::Rng;
use serde_json::{Value, json};

const NUMBERS: &str = "0 1 -1 2 3 7 -0 0.5 1e-7 255 256 65536 14000 1e9 2147483648 4294967295 \
    18446744073709551615 99999999999999999999 1e19 3e38 -3e38 1e308 1e-44 1e-320 nan inf 1,5";
const MARKS: &str = "\"'\n\r\t ,;:#=-./\\()[]{}<>&%\0\x1bé\u{feff}\u{2212}\u{ff11}İ";
const INTEGERS: [i32; 10] = [0, 1, 2, 3, -1, 255, 65_536, 1 << 24, i32::MAX, i32::MIN];
const FLOATS: [f32; 11] = [f32::NAN, f32::INFINITY, f32::MAX, f32::MIN, 1e19, 1e9, 14e3, -1.0, 1e-7, 1e-20, 1e-42];

/// Mostly once or twice, as each fault may hide the next.
fn times(dice: &mut Rng) -> Range<u8> {
    0..dice.choice([1, 1, 1, 2, 2, 3, 5, 9]).unwrap()
}

/// Changes numbers of any width, and sometimes the length.
pub fn bytes(whole: &[u8], dice: &mut Rng) -> Vec<u8> {
    let mut bytes = whole.to_vec();
    for _ in times(dice) {
        let Some(at) = dice.choice(0..bytes.len().saturating_sub(4)) else { break };
        let (word, end) = (if dice.u8(..4) > 0 { at / 4 * 4 } else { at }, bytes.len().min(at + dice.usize(1..40)));
        match dice.u8(..20) {
            0 => bytes.truncate(at),
            1 => drop(bytes.drain(at..end)),
            2 => drop(bytes.splice(at..at, bytes[at..end].to_vec())),
            3..6 => bytes[at] = dice.u8(..),
            6..8 => bytes[at] ^= 1 << dice.u8(..8),
            8..10 => bytes[at] = bytes[at].wrapping_add_signed(dice.i8(-2..=2)),
            10 => bytes.copy_within(at..end, dice.usize(..=at)),
            11..15 => bytes[word..word + 4].copy_from_slice(&dice.choice(INTEGERS).unwrap().to_le_bytes()),
            _ => bytes[word..word + 4].copy_from_slice(&dice.choice(FLOATS).unwrap().to_le_bytes()),
        }
    }
    bytes
}

/// Changes numbers, names, lines and indented blocks. Now and then it changes the encoding, or raw bytes.
pub fn text(whole: impl AsRef<str>, dice: &mut Rng) -> Vec<u8> {
    let whole = whole.as_ref();
    let mut text = whole.to_owned();
    for _ in times(dice) {
        let (numbers, names): (Vec<_>, Vec<_>) = words(&text).partition(|it| text[it.clone()].parse::<f64>().is_ok());
        let mut any = |ranges: &[Range<usize>]| dice.choice(ranges).cloned().unwrap_or(0..0);
        let [number, like_number, name, like_name] = [&numbers, &numbers, &names, &names].map(|it| any(it));
        let [block, other] = [name.start, like_name.start].map(|at| block(&text, at));
        let (at, awkward) =
            (text.floor_char_boundary(dice.usize(..=text.len())), NUMBERS.split(' ').collect::<Vec<_>>());
        let (range, new) = match dice.u8(..20) {
            0..6 => (number, dice.choice(awkward).unwrap().to_owned()),
            6..8 => (number, text[like_number].to_owned()),
            8 => {
                // Counts and sizes that must agree go on agreeing.
                text = text.replace(&text[number], dice.choice(awkward).unwrap());
                continue;
            }
            9..12 => (name, text[like_name].to_owned()),
            12 => (if dice.bool() { name } else { number }, String::new()),
            13..15 => (block, String::new()),
            15 => (block.clone(), text[block].repeat(dice.usize(2..5))),
            16 => (other.start..other.start, text[block].to_owned()),
            17 if dice.bool() => (at..text.len(), String::new()),
            _ => (at..at, dice.choice(MARKS.chars().collect::<Vec<_>>()).unwrap().into()),
        };
        text.replace_range(range, &new);
    }
    match dice.u8(..24) {
        0 => bytes(text.as_bytes(), dice),
        1 => format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        _ => text.into_bytes(),
    }
}

fn words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let words = text.split(|letter: char| !letter.is_alphanumeric() && !"._-".contains(letter));
    let start = |word: &str| word.as_ptr().addr() - text.as_ptr().addr();
    words.filter(|word| !word.is_empty()).map(move |word| start(word)..start(word) + word.len())
}

/// The line at a place, with the lines that are indented under it and the one that closes them.
fn block(text: &str, at: usize) -> Range<usize> {
    let start = text[..at].rfind('\n').map_or(0, |end| end + 1);
    let indent = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let mut lines = text[start..].split_inclusive('\n').peekable();
    let first = lines.next().unwrap_or_default();
    let is_inside = |line: &&str| indent(line) > indent(first) || line.trim() == "{";
    let inside: usize = std::iter::from_fn(|| lines.next_if(is_inside)).map(str::len).sum();
    start..start + first.len() + inside + lines.next().filter(|_| inside > 0).map_or(0, str::len)
}

/// Changes, copies and removes values, and leaves the JSON well formed.
pub fn json(whole: &mut Value, dice: &mut Rng) {
    for _ in times(dice) {
        let places = places(whole, "");
        let Some(place) = dice.choice(&places) else { return };
        let key = place.rsplit('/').next();
        let alike: Vec<_> = places.iter().filter(|other| other.rsplit('/').next() == key).collect();
        let other = whole.pointer(dice.choice(alike).unwrap()).cloned().unwrap_or_default();
        let Some(value) = whole.pointer_mut(place) else { continue };
        match (dice.u8(..8), &mut *value) {
            (0..3, Value::Number(_)) => *value = dice.u8(..8).into(),
            (3, Value::Number(number)) => *value = (number.as_f64().unwrap() + f64::from(dice.i8(-4..=4))).into(),
            (4, Value::Number(_)) => *value = dice.choice(FLOATS).into(),
            (0..3, Value::Array(items)) if !items.is_empty() => items.push(dice.choice(&*items).unwrap().clone()),
            (3, Value::Array(items)) => dice.shuffle(items),
            (4, Value::Array(items)) => drop(items.pop()),
            (0..4, Value::Object(members)) => members.extend(other.as_object().cloned().unwrap_or_default()),
            (5, _) => *value = Value::Null,
            (6, _) => *value = dice.choice(awkward_values()).unwrap(),
            _ => *value = other,
        }
    }
}

pub fn awkward_values() -> Vec<Value> {
    let values = json!([null, -1, 0, 1, 2, 5, 5121, 0.5, u32::MAX, u64::MAX, 3e38, -1e300, "", "VEC4", [], [0], {}]);
    values.as_array().unwrap().clone()
}

/// The JSON pointer of every value in a tree.
pub fn places(value: &Value, at: &str) -> Vec<String> {
    let inside: Vec<(String, &Value)> = match value {
        Value::Array(items) => items.iter().enumerate().map(|(index, item)| (format!("{at}/{index}"), item)).collect(),
        Value::Object(members) => members.iter().map(|(key, member)| (format!("{at}/{key}"), member)).collect(),
        _ => Vec::new(),
    };
    inside.into_iter().flat_map(|(at, value)| places(value, &at).into_iter().chain([at])).collect()
}
