//! Reads what a student types. Case, blanks and carets do not matter.

/// A Text record or a Modification record. Both start with an address and a length.
#[derive(Clone, Debug, PartialEq)]
pub struct RecordParts {
    pub address: u32,
    pub length: u32,
    /// The object code, or the sign and the name.
    pub rest: String,
}

pub struct RecordShape {
    letter: char,
    pub name_of_rest: &'static str,
    pub example: &'static str,
}

pub static TEXT_RECORD: RecordShape = RecordShape {
    letter: 'T',
    name_of_rest: "object code",
    example: "T^003A01^02^3A2C",
};

pub static MODIFICATION_RECORD: RecordShape = RecordShape {
    letter: 'M',
    name_of_rest: "sign or name",
    example: "M^000007^05^+RDREC",
};

const ADDRESS_END: usize = 6;
const LENGTH_END: usize = 8;

fn is_separator(c: char) -> bool {
    c.is_whitespace() || c == '^'
}

/// The digits of a number in upper case, or `None` if it is not in hex.
pub fn hex_digits(typed: &str) -> Option<String> {
    let joined = typed.to_uppercase().replace(is_separator, "");
    let digits = joined.strip_prefix("0X").unwrap_or(&joined);
    let digits = digits.strip_suffix('H').unwrap_or(digits);
    let is_hex = !digits.is_empty() && digits.bytes().all(|it| it.is_ascii_hexdigit());
    is_hex.then(|| digits.to_owned())
}

/// Addresses with commas, blanks or arrows between them.
pub fn addresses(typed: &str) -> Option<Vec<u32>> {
    let mut addresses = Vec::new();
    for word in typed.split(|c| is_separator(c) || ",;->→".contains(c)) {
        if !word.is_empty() {
            addresses.push(u32::from_str_radix(&hex_digits(word)?, 16).ok()?);
        }
    }
    Some(addresses)
}

impl RecordShape {
    pub fn spell(&self, record: &RecordParts) -> String {
        let RecordParts {
            address,
            length,
            rest,
        } = record;
        let text = format!("{}^{address:06X}^{length:02X}^{rest}", self.letter);
        text.trim_end_matches('^').to_owned()
    }

    /// The records of an answer, or `None` if one does not have the book's columns.
    pub fn read(&self, typed: &str) -> Option<Vec<RecordParts>> {
        let typed = typed.to_uppercase();
        if ["NONE", "NO", "-"].contains(&typed.trim().trim_end_matches('.')) {
            return Some(Vec::new());
        }
        // The words of each record, without its letter.
        let mut records: Vec<Vec<&str>> = Vec::new();
        let mut follows_sign = false;
        for word in typed.split(|c| is_separator(c) || ",;".contains(c)) {
            match word.strip_prefix(self.letter) {
                _ if word.is_empty() => continue,
                // `MAIN` is a name, and so is `M1` after a sign.
                Some(rest) if !follows_sign && !rest.starts_with(char::is_alphabetic) => {
                    records.push(vec![rest])
                }
                _ => records.last_mut()?.push(word),
            }
            follows_sign = word.ends_with(['+', '-']);
        }
        records.first()?;
        records.iter().map(|words| columns_of(words)).collect()
    }
}

fn columns_of(words: &[&str]) -> Option<RecordParts> {
    let mut text = String::new();
    for word in words {
        text += word;
        // A column with too few digits would shift the others, and they would seem wrong too.
        if text.len() < LENGTH_END && ![0, ADDRESS_END].contains(&text.len()) {
            return None;
        }
    }
    let (head, rest) = text.split_at_checked(LENGTH_END)?;
    if !head.bytes().all(|it| it.is_ascii_hexdigit()) {
        return None;
    }
    Some(RecordParts {
        address: u32::from_str_radix(&head[..ADDRESS_END], 16).ok()?,
        length: u32::from_str_radix(&head[ADDRESS_END..], 16).ok()?,
        rest: rest.to_owned(),
    })
}
