//! Literals (the book's LITTAB). Each is an anonymous symbol that the next pool defines.

use foldhash::HashMap;
use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::character::complete::one_of;
use nom::combinator::{opt, peek, value};
use nom::sequence::{preceded, terminated};

use super::constant::{float, lettered, quoted};
use super::data::padded;
use super::encoding::SicEncoding;
use super::front::SicAssembler;
use super::operand::name;
use crate::asm::ItemKind;
use crate::asm::symbols::{Formula, SymbolId};
use crate::asm::syntax::{Parsed, before, fail, no_match};
use crate::isa::Endian;
use crate::source::{Code, Line, Span};

/// The literals that have no address yet, in order of first use.
#[derive(Default)]
pub struct Pool {
    entries: Vec<(SymbolId, Content, Span)>,
    by_bytes: HashMap<Vec<u8>, SymbolId>,
}

enum Content {
    Bytes(Vec<u8>),
    /// `=*`, or another expression whose value may differ from one use to the next.
    Site(SicEncoding, Formula),
}

impl SicAssembler<'_> {
    /// Enters the literal that `input` starts with in the pool, unless its bytes are there.
    pub(super) fn literal<'a>(&mut self, input: &'a str, line: &Line) -> Parsed<'a, SymbolId> {
        let (rest, content) = self.content(input[1..].trim_start(), line)?;
        let text = before(input, rest);
        let pool = &mut self.scope.pool;
        if let Content::Bytes(bytes) = &content
            && let Some(&id) = pool.by_bytes.get(bytes)
        {
            return Ok((rest, id));
        }
        let id = self.engine.new_literal(text);
        if let Content::Bytes(bytes) = &content {
            pool.by_bytes.insert(bytes.clone(), id);
        }
        pool.entries.push((id, content, line.span(text)));
        Ok((rest, id))
    }

    fn content<'a>(&mut self, input: &'a str, line: &Line) -> Parsed<'a, Content> {
        let (input, size) = if self.conventions.literals_have_sizes {
            sictools_size(input)?
        } else if let Ok((_, word @ ("BYTE" | "WORD" | "FLOT"))) = name(input)
            && !self.engine.is_defined(word)
        {
            let hint = "write =5, =X'05' or =F'1.5', or give `--dialect sictools`";
            return fail(
                word,
                Code::BadConstant.says(format!("`={word}` is a literal only to SicTools"), hint),
            );
        } else {
            (input, 0)
        };
        let constant = |input| lettered(input, self.conventions.float_format);
        let bare_float = |input| {
            if size == 6 {
                float(input, self.conventions.float_format)
            } else {
                no_match(input)
            }
        };
        if let (rest, Some(bytes)) = opt(alt((constant, bare_float))).parse(input)? {
            return Ok((rest, Content::Bytes(padded(bytes, size.max(1)))));
        }
        let (rest, written) = match opt(preceded(one_of("Ww"), quoted)).parse(input)? {
            (rest, Some(inner)) => match self.expression(inner, line)? {
                ("", written) => (rest, written),
                (stray, _) => return no_match(stray),
            },
            _ => self.expression(input, line)?,
        };
        Ok((
            rest,
            match written.as_number() {
                Some(number @ -0x80_0000..=0xFF_FFFF) if size != 1 => {
                    Content::Bytes(Endian::Big.bytes(number as u64, 3).to_vec())
                }
                Some(number @ -0x80..=0xFF) => Content::Bytes(vec![number as u8]),
                _ => Content::Site(
                    if size == 1 {
                        SicEncoding::Byte
                    } else {
                        SicEncoding::Word
                    },
                    self.engine.formula(&written, line),
                ),
            },
        ))
    }

    pub(super) fn place_literals(&mut self, pool_span: Span) {
        for (id, content, span) in std::mem::take(&mut self.scope.pool).entries {
            self.engine.place_literal(id, pool_span);
            match content {
                Content::Bytes(bytes) => self.engine.emit(&bytes, ItemKind::Data, span),
                Content::Site(form, formula) => self.engine.emit_symbolic(form, formula, span),
            }
        }
    }
}

/// SicTools lets a size come before a literal's value, and makes it a word otherwise.
fn sictools_size(input: &str) -> Parsed<'_, usize> {
    let size = alt((
        value(1, tag("BYTE")),
        value(3, tag("WORD")),
        value(6, tag("FLOT")),
        value(1, tag("B")),
        value(3, tag("W")),
    ));
    let value_start = alt((
        one_of("0123456789- "),
        preceded(one_of("CXF"), one_of("'\"")),
    ));
    let (rest, size) = opt(terminated(size, peek(value_start))).parse(input)?;
    Ok((rest.trim_start(), size.unwrap_or(3)))
}
