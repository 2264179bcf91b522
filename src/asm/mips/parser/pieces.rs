//! Splits a line into pieces for the macro processor. A piece is a string, a character constant, a
//! word, or any other single character.

use super::operand::NAME;
use crate::asm::syntax::{before, escaped_string};

/// The length of the piece that `text` starts with.
fn piece_length(text: &str) -> usize {
    let word = |text: &str| NAME.split(text).0.len();
    match text.as_bytes() {
        [b'"', ..] => escaped_string(text).map_or(text.len(), |(rest, _)| before(text, rest).len()),
        [b'\'', b'\\', _, b'\'', ..] => 4,
        [b'\'', _, b'\'', ..] => 3,
        [b'%' | b'\\', ..] => 1 + word(&text[1..]),
        _ => word(text).max(text.chars().next().map_or(0, char::len_utf8)),
    }
}

/// A line's pieces, up to its comment.
pub fn pieces(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (first, rest) = text.split_at(piece_length(text));
        text = rest;
        (!first.is_empty() && first != "#").then_some(first)
    })
}

/// The arguments of a call or a prototype, which may be in parentheses, and the text after them.
pub fn arguments(input: &str) -> (Vec<&str>, &str) {
    let end = pieces(input)
        .take_while(|piece| *piece != ";")
        .last()
        .map_or(0, |last| before(input, last).len() + last.len());
    let text = input[..end].trim();
    let text = text
        .strip_prefix('(')
        .and_then(|inner| inner.strip_suffix(')'))
        .unwrap_or(text);
    let has_commas = pieces(text).any(|piece| piece == ",");
    let is_separator = |piece: &&str| {
        if has_commas {
            *piece == ","
        } else {
            piece.trim().is_empty()
        }
    };
    let mut list = Vec::new();
    let mut start = 0;
    for separator in pieces(text)
        .filter(is_separator)
        .chain([&text[text.len()..]])
    {
        let at = before(text, separator).len();
        let argument = text[start..at].trim();
        if !argument.is_empty() {
            list.push(argument);
        }
        start = at + separator.len();
    }
    (list, &input[end..])
}
