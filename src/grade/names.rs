//! The forms in which the names of people and of files are compared.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

/// What may stand between a student's name and the rest of a file's name.
pub const SEPARATORS: [char; 9] = ['_', '-', ' ', '.', ',', '(', ')', '+', '&'];

/// The same for every case and every Unicode form of a text.
pub fn folded(text: &str) -> String {
    text.trim().to_uppercase().to_lowercase().nfkc().collect()
}

/// The words of a name, with the first name first: "Roe, Kim" gives "kim" and "roe".
pub fn words(name: &str) -> Vec<String> {
    let name = match name.split_once(',') {
        Some((last, first)) => format!("{first} {last}"),
        None => name.to_owned(),
    };
    let mut words = Vec::from_iter(
        name.split(|c: char| c.is_whitespace() || matches!(c, '_' | '-'))
            .map(letters),
    );
    words.retain(|word| !word.is_empty());
    words
}

/// A text without the blanks and signs that sites take out of the names of files.
pub fn letters(text: &str) -> String {
    folded(text).replace(
        |c: char| c.is_whitespace() || c.is_ascii_punctuation() || c == '\u{2019}',
        "",
    )
}

pub fn without_accents(text: &str) -> String {
    text.nfd()
        .filter(|&c| !unicode_normalization::char::is_combining_mark(c))
        .collect()
}

/// Where the words of a file's name are. `kroe2Final.obj` has `kroe`, `2`, `Final` and `obj`.
pub fn word_ranges(name: &str) -> Vec<Range<usize>> {
    let mut words = Vec::<Range<usize>>::new();
    let mut previous = ' ';
    for (at, c) in name.char_indices() {
        let end = at + c.len_utf8();
        let goes_on = !SEPARATORS.contains(&previous)
            && previous.is_numeric() == c.is_numeric()
            && !(previous.is_lowercase() && c.is_uppercase());
        match words.last_mut() {
            _ if SEPARATORS.contains(&c) => {}
            Some(word) if goes_on => word.end = end,
            _ => words.push(at..end),
        }
        previous = c;
    }
    words
}
