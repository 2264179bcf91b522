//! Judges a student's own Fig. 2.19: memory and the symbol table in the middle of an assembly.
//!
//! The file may have the memory, the symbols, only the symbols that have fix-up lists, or several.

use std::collections::BTreeSet;

use super::finding::{Cause, Finding, Occurrence};
use super::read::cells::hex_digits;
use super::read::dump;
use crate::asm::{Assembler, Snapshot};
use crate::image::Image;
use crate::isa::{Endian, Target};
use crate::object::Layout;
use crate::source::Diagnostics;
use crate::view::symbol_rows;

/// A name, the words after it, and its line.
type SymbolRow = (String, Vec<String>, usize);

pub fn judge_after_line(
    assembler: Assembler,
    mut layout: Layout,
    line: usize,
    text: &str,
) -> Result<Vec<Finding>, Diagnostics> {
    let (target, mut memory) = (assembler.target, Image::default());
    let assembled = assembler
        .until_line(line)
        .load_and_go(&mut memory, &mut layout);
    let product = assembled.accepted()?.product;
    let Snapshot { symbols, open } = product.snapshot.unwrap_or_default();
    let names = BTreeSet::from_iter(
        symbols
            .iter()
            .map(|it| it.name.replace('=', "").to_uppercase()),
    );
    let (_, right) = split_off_symbols(&symbol_rows(&symbols, target), &names);
    let (dumped, mut given) = split_off_symbols(text, &names);
    // A table may have a row for the program's own name, and for the location counter.
    let source = assembler.source.text().to_uppercase();
    let words = Vec::from_iter(source.split_whitespace());
    let is_section = |name: &str| words.windows(2).any(|it| it == [name, "START"]);
    given.retain(|(name, ..)| names.contains(name) || name != "LOCCTR" && !is_section(name));
    let open = BTreeSet::from_iter(open.into_iter().flatten());
    let for_memory = judge_memory(&memory, &open, &dumped, target);
    if for_memory.is_none() && given.is_empty() {
        let explanation = Cause::Unreadable.says("the file has no rows of memory or of symbols");
        return Ok(vec![explanation.at(Occurrence::default())]);
    }
    let mut findings = for_memory.unwrap_or_default();
    findings.extend(judge_symbols(&right, &given));
    Ok(findings)
}

/// The rows of the symbols, and what is left of each line before its first symbol.
fn split_off_symbols(text: &str, names: &BTreeSet<String>) -> (String, Vec<SymbolRow>) {
    let (mut rest, mut rows) = (String::new(), Vec::<SymbolRow>::new());
    for (number, line) in (1..).zip(text.lines()) {
        let line = line
            .to_uppercase()
            .replace("UNDEFINED", "*")
            .replace("->", " ")
            .replace('*', " * ");
        let words = line.split(|c: char| c.is_whitespace() || ":|,;→[]()=".contains(c));
        let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
        let is_number = |word: &str| hex_digits(word).is_some();
        // The names that follow `&1`, or that are in a list, belong to their row.
        let has_value_at = |at: usize| {
            let next = words.get(at + 1).copied().unwrap_or_default();
            next == "*"
                || next == "EXTERNAL"
                || next.starts_with('&')
                || is_number(next)
                || next.starts_with(char::is_numeric)
        };
        let is_invented = match words[..] {
            [_, "*", ..] => true,
            [name, value, ..] => !is_number(name) && value.len() >= 4 && is_number(value),
            _ => false,
        };
        let mut row_count = 0;
        for (at, word) in words.iter().enumerate() {
            if names.contains(*word) && has_value_at(at) || at == 0 && is_invented {
                rows.push((word.to_string(), Vec::new(), number));
                row_count += 1;
            } else if let (1.., Some((_, after, _))) = (row_count, rows.last_mut()) {
                after.push(word.to_string());
            } else {
                rest += &format!("{word} ");
            }
        }
        rest.push('\n');
    }
    (rest, rows)
}

/// A row's value, and the entries of its list in any order. Leading zeros do not matter.
fn meaning(words: &[String]) -> Vec<&str> {
    let mut plain = Vec::new();
    for (at, word) in words.iter().enumerate() {
        let digits = hex_digits(word).unwrap_or(word).trim_start_matches('0');
        // The book ends each list with a 0.
        if at == 0 || !digits.is_empty() {
            plain.push(digits);
        }
    }
    plain.sort_unstable();
    plain
}

fn judge_symbols(right: &[SymbolRow], given: &[SymbolRow]) -> Vec<Finding> {
    let is_undefined = |words: &[String]| words.first().is_some_and(|word| word == "*");
    let is_right_name = |name: &String| right.iter().any(|(own, ..)| own == name);
    let has_only_lists = given
        .iter()
        .all(|(name, words, _)| is_undefined(words) || !is_right_name(name));
    let mut findings = Vec::new();
    for (name, words, line) in given {
        let place = Occurrence::on_line(Some(*line));
        // Two names may differ only in their case.
        let namesakes = right.iter().filter(|(own, ..)| own == name);
        let likeliest = namesakes.min_by_key(|(_, own, _)| meaning(own) != meaning(words));
        let Some((_, wanted, _)) = likeliest else {
            let message = format!("{name} is not in the table yet");
            findings.push(Cause::ExtraRecord.says(message).at(place));
            continue;
        };
        let message = match (is_undefined(wanted), is_undefined(words)) {
            _ if meaning(wanted) == meaning(words) => continue,
            (true, true) => format!("{name} has another fix-up list"),
            (true, false) => format!("{name} is not defined yet"),
            (false, true) => format!("{name} is defined by now"),
            (false, false) => format!("{name} has another value"),
        };
        let place = place.between_texts(wanted.join(" "), words.join(" "));
        findings.push(Cause::Definition.says(message).at(place));
    }
    for (name, wanted, _) in right {
        let is_due = !given.is_empty() && (!has_only_lists || is_undefined(wanted));
        if is_due && given.iter().all(|(own, ..)| own != name) {
            let place = Occurrence::default().between_texts(wanted.join(" "), "nothing");
            findings.push(
                Cause::MissingSymbol
                    .says(format!("{name} is not in the table"))
                    .at(place),
            );
        }
    }
    findings
}

/// It is `None` if the text shows no memory.
fn judge_memory(
    memory: &Image,
    open: &BTreeSet<u32>,
    text: &str,
    target: Target,
) -> Option<Vec<Finding>> {
    // A dump shows each word by its value.
    let shown_at = |at: u32| {
        if target.endian == Endian::Little {
            at ^ 3
        } else {
            at
        }
    };
    let dumped = dump::read(text, |_| true);
    let mut addresses = BTreeSet::from_iter(memory.bytes().map(|(address, _)| address));
    if dumped.is_empty() {
        return None;
    }
    addresses.extend(dumped.keys().map(|&at| shown_at(at)));
    // Each wrong byte: its address, what it should show, what it shows, and its line.
    let mut wrong = Vec::new();
    for address in addresses {
        let cell = dumped.get(&shown_at(address)).copied();
        let given = cell.and_then(|(byte, _)| byte);
        let shown = given.map_or("--".into(), |byte| format!("{byte:02X}"));
        let wanted = match memory.get(address) {
            Some(byte) if given == Some(byte) => continue,
            Some(byte) if !open.contains(&address) => format!("{byte:02X}"),
            _ if given.unwrap_or(0) == 0 => continue,
            Some(_) => "--".into(),
            None => "xx".into(),
        };
        wrong.push((address, wanted, shown, cell.map(|(_, line)| line)));
    }
    let mut findings = Vec::new();
    for run in wrong.chunk_by(|a, b| a.0 + 1 == b.0 && a.3.is_some() == b.3.is_some()) {
        let (address, first, _, line) = &run[0];
        let wanted = String::from_iter(run.iter().map(|it| &*it.1));
        let shown = String::from_iter(run.iter().map(|it| &*it.2));
        let explanation = match &**first {
            _ if line.is_none() => Cause::MissingBytes.says("these bytes are not shown"),
            "--" => Cause::ExtraBytes.says("these bytes still wait for a fix-up"),
            "xx" => Cause::ExtraBytes.says("these bytes have not been written"),
            _ => Cause::ChangedRecord.says("memory holds other bytes"),
        };
        let mut place = Occurrence::on_line(*line).between_texts(wanted, shown);
        place.address = Some(*address);
        findings.push(explanation.at(place));
    }
    Some(findings)
}
