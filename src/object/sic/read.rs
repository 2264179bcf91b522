//! One line of a SIC object file, with or without separators and padding.

use nom::bytes::complete::{take_while, take_while_m_n, take_while1};
use nom::character::complete::one_of;
use nom::combinator::{all_consuming, map_opt, opt, rest};
use nom::multi::many1;
use nom::sequence::{preceded, terminated};
use nom::{IResult, Parser};

use super::NAME_WIDTH;
use crate::isa::{Field, PerSegment, Segment, Target};
use crate::object::read::{Reading, hex, malformed, text_record};
use crate::object::{Binding, Definition, Record, Referent, RelocationName};
use crate::source::Span;

type ParsedColumn<'a, T> = IResult<&'a str, T, ()>;

/// Reads what follows a record's letter.
pub fn read(letter: char, body: &str, span: Span) -> Reading {
    let (record, kind, layout) = match letter {
        'T' if is_numeric(body) => return text(body),
        'H' => (
            header(body),
            "Header",
            "H, a name of 6 characters, a start address of 6 hex digits, and a length of 6 hex \
             digits",
        ),
        'D' => (
            define(body, span),
            "Define",
            "D, then names of 6 characters, each with an address of 6 hex digits",
        ),
        'R' => (refer(body), "Refer", "R, then names of 6 characters"),
        'M' => (
            modify(body),
            "Modification",
            "M, an address of 6 hex digits, a length from 01 to 06, and an optional +NAME or -NAME",
        ),
        'E' => (
            end(body),
            "End",
            "E and an optional address of 6 hex digits",
        ),
        _ => return Reading::Other,
    };
    match record {
        Some(record) => Reading::Sound(record),
        None if is_numeric(body) || body.starts_with(['^', '|']) => malformed(kind, layout),
        None => Reading::Other,
    }
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || matches!(c, '^' | '|' | '.' | ',')
}

fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '$')
}

/// Some assemblers pad a name with dashes.
fn is_name(text: &str) -> bool {
    !text.starts_with('-') && text.trim_end_matches('-').chars().all(is_name_char)
}

fn fields(body: &str) -> Vec<&str> {
    body.split(is_separator)
        .filter(|field| !field.is_empty())
        .collect()
}

/// Tells `T001000...` from a title such as `Text records`.
fn is_numeric(body: &str) -> bool {
    let head = body.trim_start_matches(is_separator);
    let digits = head.bytes().take_while(u8::is_ascii_hexdigit).count();
    head.starts_with(|c: char| c.is_ascii_digit())
        && (digits >= 4 || body.starts_with(is_separator))
}

fn separators(input: &str) -> ParsedColumn<'_, &str> {
    take_while(is_separator).parse(input)
}

/// A column of `width` hex digits, or fewer if a separator ends it.
fn column<'a>(width: usize) -> impl Parser<&'a str, Output = u32, Error = ()> {
    preceded(
        separators,
        map_opt(
            take_while_m_n(1, width, |c: char| c.is_ascii_hexdigit()),
            hex,
        ),
    )
}

fn header(body: &str) -> Option<Record> {
    let body = body.trim_end_matches(is_separator);
    let (name, start, length) = separated_header(body).or_else(|| joined_header(body))?;
    let name = name.trim_matches(is_separator);
    if name.contains(|c: char| c.is_whitespace() || c.is_control() || c == '^') {
        return None;
    }
    Some(Record::Header {
        name: name.into(),
        target: Target::XE,
        start,
        lengths: PerSegment([length, 0, 0, 0]),
    })
}

/// The name, start and length of a header with a separator before its length.
fn separated_header(body: &str) -> Option<(&str, u32, u32)> {
    let (front, length) = body.rsplit_once(is_separator)?;
    let front = front.trim_end_matches(is_separator);
    let (name, start) = match front.rsplit_once(is_separator) {
        Some((name, start)) if start.len() <= 8 => (name, start),
        _ => front.split_at_checked(front.len().checked_sub(6)?)?,
    };
    Some((name, hex(start)?, hex(length)?))
}

/// The name, start and length of a header that ends in twelve digits.
fn joined_header(body: &str) -> Option<(&str, u32, u32)> {
    let (name, numbers) = body.split_at_checked(body.len().checked_sub(12)?)?;
    let (start, length) = numbers.split_at_checked(6)?;
    Some((name, hex(start)?, hex(length)?))
}

fn text(body: &str) -> Reading {
    let Ok((code, (address, length))) = (column(6), column(2)).parse(body) else {
        return malformed(
            "Text",
            "T, an address of 6 hex digits, a length of 2 hex digits, and the object code",
        );
    };
    let mut later_fields = code.split(is_separator).filter(|it| !it.is_empty()).skip(1);
    let may_have_mask = later_fields.all(|field| field.len() % 2 == 0);
    let code = code.replace(is_separator, "");
    let declared = length as usize;
    let at = Segment::Text.at(address);
    // Three digits more than the length says are a relocation mask, unless the separators show
    // that they belong to the instructions.
    if declared > 0
        && may_have_mask
        && code.len() == 2 * declared + 3
        && let Some((digits, code)) = code.split_at_checked(3)
        && let Some(mask) = hex(digits)
    {
        return text_record(at, declared, Some(mask as u16), code);
    }
    text_record(at, declared, None, &code)
}

fn define(body: &str, span: Span) -> Option<Record> {
    let pairs = definitions_in_columns(body)
        .or_else(|| separated_definitions(body))
        .or_else(|| joined_definitions(body))?;
    let mut definitions = Vec::with_capacity(pairs.len());
    for (name, offset) in pairs {
        definitions.push(Definition {
            name: name.into(),
            at: Segment::Text.at(offset),
            binding: Binding::Strong,
            span,
        });
    }
    Some(Record::Define(definitions))
}

/// The book's columns come first, because the blanks that pad a name are no separators there.
fn definitions_in_columns(body: &str) -> Option<Vec<(&str, u32)>> {
    let (mut pairs, mut rest) = (Vec::new(), body.trim_end());
    while !rest.is_empty() {
        let (name, address);
        (name, rest) = rest.split_at_checked(NAME_WIDTH)?;
        (address, rest) = rest.split_at_checked(6)?;
        let name = name.trim_end();
        if !name.starts_with(is_name_char) || name.starts_with(char::is_numeric) || !is_name(name) {
            return None;
        }
        pairs.push((name, hex(address)?));
    }
    Some(pairs)
}

fn separated_definitions(body: &str) -> Option<Vec<(&str, u32)>> {
    let mut pairs = Vec::new();
    for columns in fields(body).chunks(2) {
        let &[name, address] = columns else {
            return None;
        };
        if !is_name(name) || address.len() > 6 || !address.starts_with(char::is_numeric) {
            return None;
        }
        pairs.push((name, hex(address)?));
    }
    Some(pairs)
}

fn joined_definitions(body: &str) -> Option<Vec<(&str, u32)>> {
    let mut pairs = all_consuming(many1(terminated(joined_definition, separators)));
    Some(pairs.parse(body.trim_start_matches(is_separator)).ok()?.1)
}

/// A name and its address with perhaps nothing between them. The address is the last six digits
/// before the next name, since a name cannot start with a digit but may end with one.
fn joined_definition(input: &str) -> ParsedColumn<'_, (&str, u32)> {
    // The book's columns are tried first, then names that were not padded or not cut.
    for length in std::iter::once(NAME_WIDTH).chain(1..=4 * NAME_WIDTH) {
        if let Some((name, tail)) = input.split_at_checked(length)
            && is_name(name)
            && let Some((digits, tail)) = tail.trim_start_matches(is_separator).split_at_checked(6)
            && digits.starts_with(char::is_numeric)
            && !tail.starts_with(char::is_numeric)
            && let Some(address) = hex(digits)
        {
            return Ok((tail, (name, address)));
        }
    }
    Err(nom::Err::Error(()))
}

/// Names that run together stay joined here; see [`super::separate_references`].
fn refer(body: &str) -> Option<Record> {
    let fields = fields(body);
    // A caption such as `Relocatable object program` is also a row of words.
    let is_column = |column: &[u8]| !column.trim_ascii_end().contains(&b' ');
    let is_prose = body.starts_with(char::is_lowercase)
        && fields.iter().any(|word| word.len() > NAME_WIDTH)
        && !body.as_bytes().chunks(NAME_WIDTH).all(is_column);
    if is_prose || !fields.iter().all(|field| is_name(field)) {
        return None;
    }
    let mut names = Vec::with_capacity(fields.len());
    if let Some(first) = fields.first()
        && first.starts_with(char::is_numeric)
    {
        let mut numbered = all_consuming(many1(terminated(numbered_name, separators)));
        for (number, name) in numbered.parse(body).ok()?.1 {
            names.push((Some(number), name.into()));
        }
    } else {
        for name in fields {
            names.push((None, name.into()));
        }
    }
    Some(Record::Refer(names))
}

fn numbered_name(input: &str) -> ParsedColumn<'_, (u8, &str)> {
    let (input, (number, _)) = (column(2), separators).parse(input)?;
    let (_, run) = take_while1(is_name_char).parse(input)?;
    let next_number = format!("{:02X}", number + 1);
    // The name ends where the next number starts, as RDREC does in `02RDREC03WRREC`.
    let mut length = run.len();
    for at in 1..=NAME_WIDTH {
        if let Some(tail) = run.get(at..)
            && let Some(next_name) = tail.strip_prefix(&next_number)
            && !next_name.is_empty()
        {
            length = at;
        }
    }
    if run.len() == NAME_WIDTH + 2 && run.ends_with(&next_number) {
        length = NAME_WIDTH;
    }
    Ok((&input[length..], (number as u8, &input[..length])))
}

fn modify(body: &str) -> Option<Record> {
    let sign = preceded(separators, opt(one_of("+-")));
    let (_, (address, length, sign, name)) = (column(6), column(2), sign, rest).parse(body).ok()?;
    let name = match name.trim_matches(is_separator) {
        "" => RelocationName::Bare,
        name if name.starts_with(char::is_numeric) => {
            RelocationName::Number(hex(name)?.try_into().ok()?)
        }
        name if is_name(name) => RelocationName::Given(Referent::Symbol(name.into())),
        _ => return None,
    };
    if !(1..=6).contains(&length) {
        return None;
    }
    Some(Record::Modify {
        at: Segment::Text.at(address),
        field: Field::HalfBytes(length as u8),
        negative: sign == Some('-'),
        name,
        addend: 0,
    })
}

fn end(body: &str) -> Option<Record> {
    match body.trim_matches(is_separator) {
        "" => Some(Record::End(None)),
        address if address.starts_with(char::is_numeric) || body.starts_with(is_separator) => {
            Some(Record::End(Some(Segment::Text.at(hex(address)?))))
        }
        _ => None,
    }
}
