//! Decodes the text formats that are older than UTF-8's rule.

use std::borrow::Cow;

use encoding_rs::{Encoding, WINDOWS_1252};

use super::format;

/// Unicode if it is that. Otherwise the encoding that an XML declaration names, or else Windows-1252.
pub(super) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    match format::decode_text(bytes) {
        (text, replaced) if !replaced || Encoding::for_bom(bytes).is_some() => text,
        (text, _) => {
            let declaration = text.strip_prefix("<?xml").and_then(|rest| rest.split_once("?>"));
            let label = declaration.and_then(|(it, _)| it.split_once("encoding")?.1.split(['"', '\'']).nth(1));
            let named = label.and_then(|label| Encoding::for_label(label.as_bytes())).map(Encoding::output_encoding);
            named.filter(|&it| it != encoding_rs::UTF_8).unwrap_or(WINDOWS_1252).decode_without_bom_handling(bytes).0
        }
    }
}
