//! Turns bytes into text, for every format.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

/// How many words that aren't ASCII are shown to the detector, which is slow.
const WORDS: usize = 1000;

/// The text of a file as a browser would show it: UTF-8, UTF-16, or an older encoding such as Windows-1252 or Shift JIS.
///
/// It suits [graph files](crate::graph::Graph::from_toml) and [bone maps](crate::prepare::BoneMap::parse).
pub fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    encoding(bytes).decode(bytes).0
}

/// The same as a stream of UTF-8, for a file that may be large.
#[cfg(feature = "tables")]
pub(crate) fn stream(mut file: impl std::io::Read + std::io::Seek) -> std::io::Result<impl std::io::Read> {
    use std::io::Read;
    let mut start = Vec::new();
    (&mut file).take(1 << 24).read_to_end(&mut start)?;
    // The last letter may be cut in two.
    let whole = start.len().min((1 << 24) - 4);
    let end = (whole..start.len()).find(|&end| start[end] & 0xc0 != 0x80).unwrap_or(whole);
    file.rewind()?;
    let mut builder = encoding_rs_io::DecodeReaderBytesBuilder::new();
    Ok(builder.encoding(Some(encoding(&start[..end]))).bom_override(true).build(file))
}

/// For text with no byte-order mark.
fn encoding(bytes: &[u8]) -> &'static Encoding {
    match bytes {
        // Browsers don't read UTF-16 that has no mark, and stored tables may be in it.
        [1..=255, 0, 1..=255, 0, ..] => UTF_16LE,
        [0, 1..=255, 0, 1..=255, ..] => UTF_16BE,
        _ => {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            let words = bytes.split(|&byte| byte < b'0').filter(|word| !word.is_ascii());
            for piece in words.take(WORDS).flat_map(|word| [word, b" "]) {
                detector.feed(piece, false);
            }
            // A western country's domain settles close calls for Windows-1252.
            detector.guess(Some(b"de"), Utf8Detection::Allow)
        }
    }
}

#[cfg(test)]
mod tests {
    use encoding_rs::{SHIFT_JIS, UTF_8, WINDOWS_1251, WINDOWS_1252};

    use super::*;

    #[test]
    fn text_comes_back_from_the_encodings_that_people_save_in() {
        let western = ["Zoë", "Søren,3", "90°", "time (µs)", "1\u{a0}200,5", "épaule", "Müller;José;Åsa", "n°,x"];
        let others =
            [(SHIFT_JIS, "センター 左足首 右ひじ"), (WINDOWS_1251, "Левое бедро, правая рука"), (UTF_8, "é 頭")];
        for (encoding, text) in western.map(|text| (WINDOWS_1252, text)).into_iter().chain(others) {
            assert_eq!(decode_text(&encoding.encode(text).0), text, "{}", encoding.name());
        }
        for unit in [u16::to_le_bytes, u16::to_be_bytes] {
            for saved in ["\u{feff}id 頭", "id 頭"] {
                assert_eq!(decode_text(&Vec::from_iter(saved.encode_utf16().flat_map(unit))), "id 頭");
            }
        }
    }
}
