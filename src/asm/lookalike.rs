//! Characters that word processors and some keyboards put in place of an operator or a comma.

/// The ASCII character that this one was probably meant to be.
pub fn meant_by(character: char) -> Option<char> {
    Some(match character {
        '\u{2010}'..='\u{2015}' | '\u{2212}' | '\u{FF0D}' => '-',
        '\u{D7}' | '\u{B7}' | '\u{2217}' | '\u{22C5}' | '\u{FF0A}' => '*',
        '\u{F7}' | '\u{2215}' | '\u{2044}' | '\u{FF0F}' => '/',
        '\u{FF0B}' => '+',
        '\u{FF0C}' | '\u{3001}' | '\u{60C}' | '\u{201A}' => ',',
        _ => return None,
    })
}

/// The hint for a text that starts with such a character.
pub fn hint(text: &str) -> Option<String> {
    let written = text.chars().next()?;
    Some(format!(
        "`{written}` only looks like `{}`; retype it",
        meant_by(written)?
    ))
}
