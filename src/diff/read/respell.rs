//! Rewrites the records whose columns a loader cannot find, so that their code can still be judged.

use super::around::is_end;
use super::record_lines::one_record_a_line;
use super::record_style::{FirstDigits, NEGATIVE_WIDTH, RecordStyle, digit_count};
use super::records::is_separator;
use crate::diff::finding::{Cause, Explanation};
use crate::diff::reference::Reference;
use crate::isa::Segment;
use crate::object::ObjectFile;
use crate::source::Source;

/// A style is chosen from so many records.
const RECORDS_TRIED: usize = 50;
const RULE: &str = "a record has its own line, and its letter is followed by an address of 6 hex \
                    digits and a length of 2";

#[derive(Default)]
pub struct Respelling {
    text: String,
    /// For each line of the new text, the student's line that it comes from.
    pub origins: Vec<usize>,
    /// Each line of the new text that was changed, and what was wrong in it.
    pub faults: Vec<(usize, Explanation)>,
    /// The lines whose columns have no clear ends, so that the ends are guessed.
    pub guessed_lines: Vec<usize>,
}

/// `None` if no record has to be rewritten.
pub fn respell(reference: &Reference, file: &ObjectFile) -> Option<(ObjectFile, Respelling)> {
    let source = file.files.first();
    let with_letter = |letter| {
        source
            .text()
            .lines()
            .filter_map(move |it| it.trim().strip_prefix(letter))
    };
    let has_short_addresses = with_letter('M').next().is_some()
        && with_letter('M').all(|body| with_address_padded(body).is_some());
    if file.defects.iter().next().is_none() && !has_short_addresses {
        return None;
    }
    let mut first_digits = FirstDigits::default();
    for section in &reference.sections {
        for item in section.items.iter().filter(|item| item.is_loaded()) {
            first_digits
                .entry(item.at.offset)
                .or_insert(&item.code[..2]);
        }
    }
    let lines = one_record_a_line(source.text(), with_letter('T').next().is_some());
    let mut bodies = Vec::from_iter(lines.iter().filter_map(|it| it.text.strip_prefix('T')));
    bodies.truncate(RECORDS_TRIED);
    let extent = file
        .modules
        .first()
        .map_or(0..0, |it| it.extent(Segment::Text));
    let style = RecordStyle::best(&bodies, &first_digits, extent.clone());
    let mut respelling = Respelling::default();
    // A record with no address goes where the one before it ends.
    let mut reached = extent.start;
    for (number, mut line) in (1..).zip(lines) {
        let mut cause = Cause::MalformedRecord;
        if has_short_addresses
            && let Some(mended) = line.text.strip_prefix('M').and_then(with_address_padded)
        {
            (line.text, line.fault) = (
                mended,
                Some("the address of an M record has too few digits"),
            );
        } else if let Some(body) = line.text.strip_prefix('T')
            && let Some(columns) = style.read(body, &first_digits)
        {
            let address = u32::from_str_radix(columns.address, 16).unwrap_or(reached);
            let size = digit_count(columns.code) / 2;
            reached = address.saturating_add(size as u32);
            if (style.has_other_widths() || columns.address.len() > 6)
                && !body.trim().contains(is_separator)
            {
                respelling.guessed_lines.push(number);
            }
            if let Some(fault) = columns.fault(style) {
                if columns.length.len() == NEGATIVE_WIDTH {
                    cause = Cause::TextLength;
                }
                let text = format!("T^{address:06X}^{:02X}^{}", size.min(0xFF), columns.code);
                (line.text, line.fault) = (text, Some(fault));
            }
        }
        let rule = match is_end(&line.text) {
            true => "the End record is the last one, and has its own line",
            false => RULE,
        };
        let fault = line.fault.map(|it| (number, cause.says(it).because(rule)));
        respelling.faults.extend(fault);
        respelling.origins.push(line.origin);
        respelling.text += &(line.text + "\n");
    }
    respelling.faults.first()?;
    let text = std::mem::take(&mut respelling.text);
    Some((
        ObjectFile::read(&Source::unlimited(source.name(), text)),
        respelling,
    ))
}

/// `M0000705` has an address of five digits, and not the length 5 after the address 000070.
fn with_address_padded(body: &str) -> Option<String> {
    let (digits, name) = body.split_at(body.find(['+', '-']).unwrap_or(body.len()));
    let (address, length) = digits.split_at_checked(digits.len().checked_sub(2)?)?;
    let is_short = address.len() < 6 && u32::from_str_radix(address, 16).is_ok();
    (is_short && ["04", "05", "06"].contains(&length))
        .then(|| format!("M{address:0>6}{length}{name}"))
}
