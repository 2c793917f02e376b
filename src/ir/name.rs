//! Names and strings, and their escapes in the text.

use std::borrow::Cow;

/// A name without its sigil or quotes.
pub type Name = std::sync::Arc<str>;

/// In a [`Name`], a byte that is not UTF-8 is kept as this private-use character plus its value.
pub(super) const RAW_BYTES: u32 = 0x10_FF00;

/// The bytes that the text between two quotes stands for.
pub fn unescape_bytes(text: &str) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(text.len());
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('\\') {
        bytes.extend(before.bytes());
        let digits = after.get(..2).filter(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()));
        let code = digits.and_then(|digits| u8::from_str_radix(digits, 16).ok());
        bytes.push(code.unwrap_or(b'\\'));
        rest = if code.is_some() { &after[2..] } else { after.strip_prefix('\\').unwrap_or(after) };
    }
    bytes.extend(rest.bytes());
    bytes
}

/// What a name or string stands for, whether or not it is in quotes.
pub fn unquote(text: &str) -> Cow<'_, str> {
    let inner = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(text);
    if !inner.contains('\\') {
        return inner.into();
    }
    let mut name = String::new();
    for chunk in unescape_bytes(inner).utf8_chunks() {
        name.push_str(chunk.valid());
        name.extend(chunk.invalid().iter().filter_map(|&byte| char::from_u32(RAW_BYTES + u32::from(byte))));
    }
    name.into()
}

pub(super) fn is_plain(character: char) -> bool {
    character.is_ascii_alphanumeric() || "-._$".contains(character)
}

/// The names with this sigil in a piece of IR text.
pub(super) fn mentions(text: &str, sigil: char) -> impl Iterator<Item = Name> {
    text.split(sigil).skip(1).map(|rest| {
        let end = match rest.strip_prefix('"') {
            Some(inner) => inner.find('"').map(|quote| quote + 2),
            None => rest.find(|character| !is_plain(character)),
        };
        unquote(&rest[..end.unwrap_or(rest.len())]).into()
    })
}
