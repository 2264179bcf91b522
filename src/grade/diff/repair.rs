//! Mends a Text record whose digits are not as many as it claims, so that the bytes after a lost
//! digit are not all reported as wrong.

use super::section::Pair;
use crate::grade::finding::Cause;
use crate::image::Image;
use crate::isa::Location;
use crate::object::TextRecord;
use crate::source::{Span, count};

/// A record that is out by more than this is not a slip of formatting.
const MOST_EDITS: usize = 12;
const MOST_DIGITS: usize = 600;

/// One guess at what a record was meant to hold.
struct Guess {
    digits: Vec<u8>,
    /// Where digits were first put in or taken out.
    edited_at: Option<usize>,
    mismatches: usize,
}

impl Pair<'_> {
    /// The bytes that a faulty record was most likely meant to hold. `covered` is what the sound
    /// records write.
    pub(super) fn repair(&mut self, record: &TextRecord, span: Span, covered: &Image) -> Vec<u8> {
        let (given, at) = (record.digits(), self.unshifted(record.at));
        let wanted = |length: usize| -> Vec<Option<u8>> {
            // What a later record overwrites is a placeholder in this one.
            let is_mended = |index: usize| covered.get(record.at.plus(index).offset).is_some();
            let image = |index| {
                if is_mended(index) {
                    &self.expected.unmended
                } else {
                    &self.expected.images
                }
            };
            let bytes =
                (0..length / 2).map(|index| image(index)[at.segment].get(at.plus(index).offset));
            bytes
                .flat_map(|byte| [byte.map(|byte| byte >> 4), byte.map(|byte| byte & 15)])
                .collect()
        };
        // A guess that leaves a gap before the next record explains less.
        let gap = |length: usize| {
            let is_missing = |&index: &usize| {
                self.expected.images[at.segment]
                    .get(at.plus(index).offset)
                    .is_some()
                    && covered.get(record.at.plus(index).offset).is_none()
            };
            2 * (length / 2..record.declared.max(given.len() / 2 + 1).min(MOST_DIGITS))
                .filter(is_missing)
                .count()
        };
        let lengths = [
            given.len(),
            2 * record.declared,
            given.len() + 1,
            given.len().saturating_sub(1),
        ];
        let lengths = lengths.into_iter().filter(|&length| {
            length % 2 == 0 && length.abs_diff(given.len()) <= MOST_EDITS && length <= MOST_DIGITS
        });
        let best = lengths
            .map(|length| stretch(&given, &wanted(length)))
            .min_by_key(|guess| guess.mismatches + gap(guess.digits.len()));
        let Some(Guess {
            digits,
            edited_at: Some(position),
            ..
        }) = best
        else {
            let finding = Cause::TextLength
                .says("the length column disagrees with the object code")
                .between(
                    format!("{:02X}", record.bytes.len()),
                    format!("{:02X}", record.declared),
                );
            self.report_on_line(
                finding.because(
                    "the length is the number of bytes, which is half the number of digits, in hex",
                ),
                at,
                span,
            );
            return record.bytes.clone();
        };
        let edits = count(digits.len().abs_diff(given.len()), "digit");
        let position = self.likeliest(at, position, &digits);
        let finding = if digits.len() > given.len() {
            Cause::DroppedDigit
                .says(format!(
                    "this record has lost {edits}, which shifts the rest of it"
                ))
                .because("every byte is two digits, and every word keeps its leading zeros")
        } else {
            Cause::ExtraDigit
                .says(format!(
                    "this record has {edits} too many, which shifts the rest of it"
                ))
                .because("cut each field to its width, negative displacements too")
        };
        let around = |digits: &[u8]| {
            digits
                .iter()
                .skip(position & !1)
                .take(12)
                .map(|digit| format!("{digit:X}"))
                .collect::<String>()
                + "..."
        };
        self.report_on_line(
            finding.between(around(&digits), around(&given)),
            at.plus(position / 2),
            span,
        );
        digits
            .chunks(2)
            .map(|pair| pair[0] << 4 | pair[1])
            .collect()
    }

    /// Within a run of equal digits any may be the lost one. The start of an item is likeliest.
    fn likeliest(&self, at: Location, position: usize, digits: &[u8]) -> usize {
        let mut run = (0..=position)
            .rev()
            .take_while(|&index| digits.get(index) == digits.get(position));
        let starts_item = |&index: &usize| {
            index % 2 == 0
                && self
                    .item_at(at.plus(index / 2))
                    .is_some_and(|item| item.at == at.plus(index / 2))
        };
        run.find(starts_item).unwrap_or(position)
    }
}

/// `given` brought to the length of `wanted` by putting in or taking out digits where that leaves
/// the fewest mismatches.
fn stretch(given: &[u8], wanted: &[Option<u8>]) -> Guess {
    let kept = given.len().min(wanted.len());
    let edits = given.len().abs_diff(wanted.len());
    let grows = wanted.len() > given.len();
    let pair = |index: usize, done: usize| {
        if grows {
            (given[index], wanted[index + done])
        } else {
            (given[index + done], wanted[index])
        }
    };
    // cost[index][done]: the fewest mismatches from the kept digit `index` on, with `done` edits made.
    let mut cost = vec![vec![0; edits + 1]; kept + 1];
    let keep = |cost: &[Vec<usize>], index: usize, done: usize| {
        cost[index + 1][done] + usize::from(Some(pair(index, done).0) != pair(index, done).1)
    };
    for index in (0..kept).rev() {
        for done in (0..=edits).rev() {
            cost[index][done] = keep(&cost, index, done)
                .min(cost[index].get(done + 1).copied().unwrap_or(usize::MAX));
        }
    }
    let mut guess = Guess {
        digits: Vec::new(),
        edited_at: None,
        mismatches: cost[0][0],
    };
    let mut index = 0;
    let mut done = 0;
    while index < kept || done < edits {
        if index < kept && keep(&cost, index, done) == cost[index][done] {
            guess.digits.push(pair(index, done).0);
            index += 1;
        } else {
            guess.edited_at.get_or_insert(guess.digits.len());
            guess
                .digits
                .extend(grows.then(|| wanted[index + done].unwrap_or(0)));
            done += 1;
        }
    }
    guess
}
