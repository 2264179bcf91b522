//! Stage 1 for a memory dump: rows that have an address, and then bytes in hex.

use std::collections::BTreeMap;

use super::cells::hex_digits;

/// A byte of a dump, and its line. It is nothing where the dump has a mark such as `xx`.
pub type DumpedByte = (Option<u8>, usize);

struct DumpRow<'a> {
    line: usize,
    address: u32,
    /// The number of characters before the first word: from the address, and from the line's start.
    gaps: [usize; 2],
    words: Vec<&'a str>,
}

/// The bytes at the wanted addresses.
pub fn read(text: &str, is_wanted: impl Fn(u32) -> bool) -> BTreeMap<u32, DumpedByte> {
    let text = text.to_ascii_uppercase();
    let mut rows = Vec::from_iter((1..).zip(text.lines()).filter_map(row));
    // `A: 5` shows a register, unless each byte has a row of its own.
    if rows.iter().all(|row| row.address != 9) {
        rows.retain(|row| !(0xA..=0xF).contains(&row.address) || row.words[0].len() > 1);
    }
    let usual_gaps = [0, 1].map(|kind| {
        let mut gaps = Vec::from_iter(rows.iter().map(|row| row.gaps[kind]));
        gaps.sort();
        gaps.get(gaps.len().saturating_sub(1) / 2)
            .copied()
            .unwrap_or(0)
    });
    // Some loaders print each half-byte by itself, and others each byte with no leading zero.
    let is_in_halves = |row: &DumpRow| row.words.iter().all(|word| word.len() == 1);
    let has_bytes = |row: &DumpRow| row.words.iter().filter(|word| word.len() == 2).count() > 3;
    let is_long = |row: &DumpRow| is_in_halves(row) && row.words.len() > 16;
    let has_half_bytes = rows.iter().any(is_long) || !rows.iter().any(has_bytes);
    let mut bytes = BTreeMap::<u32, (usize, DumpedByte)>::new();
    for row in &rows {
        let own = match has_half_bytes && is_in_halves(row) && row.words.len() > 1 {
            true => bytes_in(&[&row.words.concat()]),
            false => bytes_in(&row.words),
        };
        // A dump that starts in the middle of a row may leave the bytes before it blank.
        let has_blank_bytes = row.words[0].len() == 2 && row.address % 16 == 0;
        let [first, second] = [0, 1].map(|it| row.gaps[it].saturating_sub(usual_gaps[it]));
        let blank = if has_blank_bytes {
            first.min(second) / 3
        } else {
            0
        };
        let addresses = (row.address..=u32::MAX).skip(blank);
        for (column, (address, byte)) in addresses.zip(own).enumerate() {
            // A column of characters at the end of a row may look like more bytes. So of two rows
            // that reach an address, the one that starts nearer to it counts.
            if is_wanted(address) && bytes.get(&address).is_none_or(|known| column <= known.0) {
                bytes.insert(address, (column, (byte, row.line)));
            }
        }
    }
    BTreeMap::from_iter(
        bytes
            .into_iter()
            .map(|(address, (_, byte))| (address, byte)),
    )
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || ":|,;[]'\"=│".contains(c)
}

fn row((line, text): (usize, &str)) -> Option<DumpRow<'_>> {
    // The first row may follow a prompt, such as `sicsim>`.
    let prompt = text
        .split_once('>')
        .filter(|(before, _)| !before.contains(char::is_numeric));
    let text = prompt.map_or(text, |(_, after)| after);
    let (address, rest) = text
        .trim_start_matches(is_separator)
        .split_once(is_separator)?;
    let bytes = rest.trim_start_matches(is_separator);
    let row = DumpRow {
        line,
        address: u32::from_str_radix(hex_digits(address)?, 16).ok()?,
        gaps: [rest.len() - bytes.len(), text.len() - bytes.len()],
        words: Vec::from_iter(rest.split(is_separator).filter(|word| !word.is_empty())),
    };
    (!row.words.is_empty()).then_some(row)
}

fn bytes_in(words: &[&str]) -> Vec<Option<u8>> {
    let mut bytes = Vec::new();
    for &word in words {
        // `0x5` is a whole byte. A dash may part the two halves of a row, as in `4B-10`.
        let word = match hex_digits(word).filter(|it| !it.starts_with('-')) {
            Some(digits) => format!("{digits:0>2}"),
            None if word.matches('-').count() == 1 && word.len() % 2 == 1 => word.replace('-', ""),
            None => word.to_owned(),
        };
        let is_cell = |c: char| c.is_ascii_hexdigit() || "X-.?_*".contains(c);
        if word.len() % 2 == 1 || !word.chars().all(is_cell) {
            break;
        }
        for pair in word.as_bytes().chunks(2) {
            bytes.push(hex::decode(pair).ok().map(|byte| byte[0]));
        }
    }
    bytes
}
