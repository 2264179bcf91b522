//! The words of a SIC or SIC/XE line, for an editor.

use super::line::{LineKind, StatementFields, field, is_done, split};
use super::macros::KEYWORDS;
use super::operation::{self, Need, Operation};
use super::parser::name;
use crate::asm::syntax::skip_blanks;
use crate::asm::words::{IsMacro, Lexicon, LineWord, WordKind};
use crate::isa::sic::{REGISTERS, SPECIAL_REGISTERS};

pub const LEXICON: Lexicon = Lexicon {
    words,
    operations: || {
        let known = operation::all().map(|(name, operation)| (name, kind_of(operation)));
        known
            .chain(KEYWORDS.map(|name| (name, WordKind::Directive)))
            .map(|(name, kind)| (name.to_owned(), kind))
            .collect()
    },
    registers: || REGISTERS.map(str::to_owned).into(),
    is_name: |text| matches!(name(text), Ok(("", _))),
    // `$LOOP` becomes `$AALOOP`.
    is_made_from: |made, written| {
        let ending = written.strip_prefix('$');
        made.starts_with('$')
            && ending.is_some_and(|it| made.ends_with(it) && made.len() == it.len() + 3)
    },
    macros_ignore_case: true,
};

fn kind_of(operation: Operation) -> WordKind {
    match operation {
        Operation::Instruction(_) => WordKind::Instruction,
        Operation::Directive(_) | Operation::Macro => WordKind::Directive,
        Operation::Call => WordKind::Macro,
    }
}

fn is_keyword(word: &str) -> bool {
    KEYWORDS.iter().any(|it| it.eq_ignore_ascii_case(word))
}

fn words(line: &str, is_macro: IsMacro) -> Vec<LineWord> {
    let fields = split(line, is_macro);
    let text = skip_blanks(fields.text);
    let mut parts = vec![(
        line[..line.len() - fields.text.len()].trim(),
        WordKind::Comment,
    )];
    let (first, after_first) = field(text);
    let (second, after_second) = field(after_first.trim_start_matches([':', ' ', '\t']));
    match fields.kind {
        LineKind::Comment | LineKind::PoolLine => parts.push((text, WordKind::Comment)),
        LineKind::Statement(statement) if !is_keyword(first) => {
            add_statement(&statement, &mut parts)
        }
        _ if is_keyword(first) => {
            parts.push((first, WordKind::Directive));
            add_operand(after_first, OperandStyle::Spaced, &mut parts);
        }
        LineKind::Unknown {
            is_indented: true, ..
        } if !is_keyword(second) => add_operand(after_first, OperandStyle::Plain, &mut parts),
        _ => {
            let is_variable = first.starts_with('&');
            parts.push((
                first,
                if is_variable {
                    WordKind::Parameter
                } else {
                    WordKind::Label
                },
            ));
            if is_keyword(second) {
                parts.push((second, WordKind::Directive));
            }
            add_operand(after_second, OperandStyle::Plain, &mut parts);
        }
    }
    let parts = parts.into_iter().filter(|(part, _)| !part.is_empty());
    parts
        .map(|(part, kind)| LineWord::new(line, part, kind))
        .collect()
}

fn add_statement<'a>(statement: &StatementFields<'a>, parts: &mut Vec<(&'a str, WordKind)>) {
    let operation = statement.operation;
    let label_kind = match operation {
        Operation::Macro => WordKind::MacroDefinition,
        _ => WordKind::Label,
    };
    parts.extend(statement.label.map(|label| (label, label_kind)));
    parts.push((statement.word, kind_of(operation)));
    match operation {
        _ if operation.need() == Need::Nothing => {
            parts.push((statement.operand, WordKind::Comment))
        }
        Operation::Instruction(op) if !op.shape().addresses_memory() => {
            add_operand(statement.operand, OperandStyle::Registers, parts)
        }
        _ => add_operand(statement.operand, OperandStyle::Plain, parts),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum OperandStyle {
    Plain,
    /// The operand of format 2.
    Registers,
    /// A macro's condition, in which a blank does not start the comment.
    Spaced,
}

/// An operand ends at a blank, unless a comma or an operator is next to that blank.
fn add_operand<'a>(mut rest: &'a str, style: OperandStyle, parts: &mut Vec<(&'a str, WordKind)>) {
    const JOINERS: [char; 9] = [',', '+', '-', '*', '/', '(', '#', '@', '='];
    let mut previous = ",";
    loop {
        let trimmed = rest.trim_start();
        let is_joined = previous.ends_with(JOINERS) && previous != "*"
            || trimmed.starts_with([',', '+', '-', ')']);
        let is_after_gap =
            trimmed.len() < rest.len() && !is_joined && style != OperandStyle::Spaced;
        let is_fraction = trimmed.len() == rest.len() && previous.ends_with(char::is_numeric);
        if is_after_gap || is_done(trimmed) && !is_fraction || trimmed.is_empty() {
            return parts.push((trimmed, WordKind::Comment));
        }
        let word;
        (word, rest) = trimmed.split_at(word_length(trimmed));
        let is_register = match style {
            OperandStyle::Registers => is_register(word),
            _ => {
                parts.last().is_some_and(|(_, kind)| !kind.is_operation())
                    && previous == ","
                    && word.eq_ignore_ascii_case("X")
            }
        };
        let kind = match word {
            _ if word.contains(['\'', '"']) => Some(WordKind::String),
            _ if word.starts_with(['&', '%']) => Some(WordKind::Parameter),
            _ if word.starts_with(char::is_numeric) => Some(WordKind::Number),
            _ if is_register => Some(WordKind::Register),
            _ => word.starts_with(is_in_name).then_some(WordKind::Symbol),
        };
        parts.extend(kind.map(|kind| (word, kind)));
        previous = word;
    }
}

fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

fn is_register(word: &str) -> bool {
    let mut names = REGISTERS
        .into_iter()
        .chain(SPECIAL_REGISTERS.map(|(name, _)| name));
    names.any(|name| name.eq_ignore_ascii_case(word))
}

/// The length of the name, the number, the quoted constant or the single character at the start.
fn word_length(text: &str) -> usize {
    let after_name = text
        .strip_prefix(['&', '%'])
        .unwrap_or(text)
        .trim_start_matches(is_in_name);
    let name_length = text.len() - after_name.len();
    match after_name.chars().next() {
        Some(quote @ ('\'' | '"')) if name_length <= 1 => after_name[1..]
            .find(quote)
            .map_or(text.len(), |end| name_length + end + 2),
        Some(other) if name_length == 0 => other.len_utf8(),
        _ => name_length,
    }
}
