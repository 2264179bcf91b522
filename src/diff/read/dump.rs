//! Stage 1 for a memory dump: rows that have an address, and then bytes in hex.

use std::collections::BTreeMap;

use super::cells::hex_digits;

/// A byte of a dump, and its line. It is nothing where the dump has a mark such as `xx`.
pub type DumpedByte = (Option<u8>, usize);

/// The bytes at the wanted addresses.
pub fn read(text: &str, is_wanted: impl Fn(u32) -> bool) -> BTreeMap<u32, DumpedByte> {
    let mut bytes = BTreeMap::<u32, (usize, DumpedByte)>::new();
    for (line, text) in (1..).zip(text.lines()) {
        let (start, row) = row(text).unwrap_or_default();
        for (column, (address, byte)) in (start..=u32::MAX).zip(row).enumerate() {
            // A column of characters at the end of a row may look like more bytes. So of two rows
            // that reach an address, the one that starts nearer to it counts.
            if is_wanted(address) && bytes.get(&address).is_none_or(|known| column <= known.0) {
                bytes.insert(address, (column, (byte, line)));
            }
        }
    }
    BTreeMap::from_iter(
        bytes
            .into_iter()
            .map(|(address, (_, byte))| (address, byte)),
    )
}

fn row(text: &str) -> Option<(u32, Vec<Option<u8>>)> {
    let text = text.to_ascii_uppercase();
    let is_separator = |c: char| c.is_whitespace() || ":|,;[]'\"=".contains(c);
    let mut words = text.split(is_separator).filter(|word| !word.is_empty());
    let address = u32::from_str_radix(hex_digits(words.next()?)?, 16).ok()?;
    let mut words = Vec::from_iter(words);
    let joined;
    // Some loaders print each half-byte by itself.
    if words.len() >= 2 && words.iter().all(|word| word.len() == 1) {
        joined = words.concat();
        words = vec![&joined];
    }
    let mut bytes = Vec::new();
    for word in words {
        // `0x5` is a whole byte. A dash may part the two halves of a row, as in `4B-10`.
        let word = match word
            .strip_prefix("0X")
            .filter(|it| hex_digits(it).is_some())
        {
            Some(digits) => &format!("{digits:0>2}"),
            None if word.matches('-').count() == 1 && word.len() % 2 == 1 => &word.replace('-', ""),
            None => word,
        };
        let is_cell = |c: char| c.is_ascii_hexdigit() || "X-.?_*".contains(c);
        if word.len() % 2 == 1 || !word.chars().all(is_cell) {
            break;
        }
        for pair in word.as_bytes().chunks(2) {
            bytes.push(hex::decode(pair).ok().map(|byte| byte[0]));
        }
    }
    (!bytes.is_empty()).then_some((address, bytes))
}
