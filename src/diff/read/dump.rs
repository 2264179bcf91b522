//! Stage 1 for a memory dump: rows that have an address, and then bytes in hex.

use std::collections::BTreeMap;

use super::cells::hex_digits;

/// A byte of a dump, and its line. It is nothing where the dump has a mark such as `xx`.
pub type DumpedByte = (Option<u8>, usize);

/// The bytes at the wanted addresses.
pub fn read(text: &str, is_wanted: impl Fn(u32) -> bool) -> BTreeMap<u32, DumpedByte> {
    let rows: Vec<(u32, Vec<Option<u8>>, usize)> = (1..)
        .zip(text.lines())
        .filter_map(|(line, text)| {
            let (address, bytes) = row(text)?;
            Some((address, bytes, line))
        })
        .collect();
    // A column of characters at the end of a row may look like more bytes. The rows' addresses
    // show how many bytes a row really has.
    let mut strides = BTreeMap::<u32, usize>::new();
    for pair in rows.windows(2).filter(|pair| pair[1].0 > pair[0].0) {
        *strides.entry(pair[1].0 - pair[0].0).or_default() += 1;
    }
    let usual = strides
        .into_iter()
        .max_by_key(|&(_, count)| count)
        .filter(|&(_, count)| 2 * count >= rows.len());
    let width = usual.map_or(usize::MAX, |(stride, _)| stride as usize);
    let mut bytes = BTreeMap::new();
    for (address, row, line) in rows {
        bytes.extend(
            (address..=u32::MAX)
                .zip(row.into_iter().take(width))
                .filter(|&(address, _)| is_wanted(address))
                .map(|(address, byte)| (address, (byte, line))),
        );
    }
    bytes
}

fn row(text: &str) -> Option<(u32, Vec<Option<u8>>)> {
    let text = text.to_ascii_uppercase();
    let is_separator = |c: char| {
        c.is_whitespace() || matches!(c, ':' | '|' | ',' | ';' | '[' | ']' | '\'' | '"' | '=')
    };
    let mut words = text.split(is_separator).filter(|word| !word.is_empty());
    let address = u32::from_str_radix(hex_digits(words.next()?)?, 16).ok()?;
    let mut words = Vec::from_iter(words);
    let joined;
    // Some loaders print each half-byte by itself.
    if words.len() >= 4 && words.iter().all(|word| word.len() == 1) {
        joined = words.concat();
        words = vec![&joined];
    }
    let mut bytes = Vec::new();
    for word in words {
        let word = word
            .strip_prefix("0X")
            .filter(|rest| hex_digits(rest).is_some())
            .unwrap_or(word);
        let is_cell =
            |c: char| c.is_ascii_hexdigit() || matches!(c, 'X' | '-' | '.' | '?' | '_' | '*');
        if word.len() % 2 == 1 || !word.chars().all(is_cell) {
            break;
        }
        bytes.extend(
            (0..word.len())
                .step_by(2)
                .map(|at| hex::decode(&word[at..at + 2]).ok().map(|byte| byte[0])),
        );
    }
    (!bytes.is_empty()).then_some((address, bytes))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_bytes_may_stand_apart() {
        let bytes = Vec::from_iter(read("40 . . 0 3  1 D\n", |_| true).into_values());
        assert_eq!(bytes, [(None, 1), (Some(0x03), 1), (Some(0x1D), 1)]);
    }

    #[test]
    fn a_heading_and_a_column_of_characters_are_not_bytes() {
        let dump = "ADDR 0 1\n0x10: 41 42 AB\n0x12: xx 3d ..\n0x14: 00 01 ..\n";
        let bytes: Vec<_> = read(dump, |_| true)
            .into_iter()
            .map(|(address, (byte, _))| (address, byte))
            .collect();
        assert_eq!(
            bytes,
            [
                (0x10, Some(0x41)),
                (0x11, Some(0x42)),
                (0x12, None),
                (0x13, Some(0x3D)),
                (0x14, Some(0)),
                (0x15, Some(1))
            ]
        );
    }
}
