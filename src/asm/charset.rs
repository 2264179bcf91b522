//! Sets of characters, stored as tables. A parser spends most of its time on finding the ends of
//! words, and a table makes that fast.

pub struct CharSet {
    /// False for every byte beyond ASCII.
    has_byte: [bool; 256],
    /// Decides for the characters beyond ASCII.
    has_non_ascii: fn(char) -> bool,
}

pub const BLANKS: CharSet = CharSet::beyond_ascii(char::is_whitespace).with(ASCII_BLANKS);
pub const NOT_BLANKS: CharSet = CharSet::beyond_ascii(|c| !c.is_whitespace())
    .with_range(0, 127)
    .without(ASCII_BLANKS);
/// What names and numbers are made of.
pub const WORD: CharSet = CharSet::beyond_ascii(char::is_alphanumeric)
    .with_range(b'0', b'9')
    .with_range(b'A', b'Z')
    .with_range(b'a', b'z')
    .with(b"_$");

const ASCII_BLANKS: &[u8] = b" \t\n\x0B\x0C\r";

impl CharSet {
    const fn beyond_ascii(has_non_ascii: fn(char) -> bool) -> Self {
        CharSet {
            has_byte: [false; 256],
            has_non_ascii,
        }
    }

    const fn with_range(mut self, mut first: u8, last: u8) -> Self {
        while first <= last {
            self.has_byte[first as usize] = true;
            first += 1;
        }
        self
    }

    pub const fn with(self, bytes: &[u8]) -> Self {
        self.set(bytes, true)
    }

    pub const fn without(self, bytes: &[u8]) -> Self {
        self.set(bytes, false)
    }

    const fn set(mut self, mut bytes: &[u8], is_member: bool) -> Self {
        while let [byte, rest @ ..] = bytes {
            self.has_byte[*byte as usize] = is_member;
            bytes = rest;
        }
        self
    }

    pub fn has(&self, c: char) -> bool {
        if c.is_ascii() {
            self.has_byte[c as usize]
        } else {
            (self.has_non_ascii)(c)
        }
    }

    /// Splits text before its first character that is not in the set.
    #[inline(always)]
    pub fn split<'a>(&self, text: &'a str) -> (&'a str, &'a str) {
        for (index, &byte) in text.as_bytes().iter().enumerate() {
            if !self.has_byte[usize::from(byte)] {
                return if byte.is_ascii() {
                    text.split_at(index)
                } else {
                    self.split_by_chars(text)
                };
            }
        }
        text.split_at(text.len())
    }

    #[cold]
    #[inline(never)]
    fn split_by_chars<'a>(&self, text: &'a str) -> (&'a str, &'a str) {
        text.split_at(text.find(|c| !self.has(c)).unwrap_or(text.len()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tables_agree_with_unicode() {
        for c in '\0'..='\u{3100}' {
            assert_eq!(BLANKS.has(c), c.is_whitespace());
            assert_eq!(NOT_BLANKS.has(c), !c.is_whitespace());
            assert_eq!(WORD.has(c), c.is_alphanumeric() || "_$".contains(c));
        }
        assert_eq!(WORD.split("vrednost_č\u{A0}1"), ("vrednost_č", "\u{A0}1"));
    }
}
