//! Compares each expected instruction and constant with the object code that stands for it.

use super::align::{has_same_operation, is_within};
use super::fixup::missing_fixup;
use super::header::is_in_decimal;
use super::pair::Pair;
use super::slip::{forgotten_block, misplaced_literal, surplus};
use super::tape::{bytes_of, digits_of};
use super::text::{Extra, Found};
use super::{mips, sic};
use crate::grade::finding::{Cause, Finding};
use crate::grade::section::{Item, Kind};
use crate::source::count;
use crate::view::object_code;

const MAX_BYTES_SHOWN: usize = 16;

fn in_reserved_space(bytes: usize) -> Finding {
    Cause::ExtraBytes
        .says(format!(
            "{} loaded where the program has none",
            count(bytes, "byte")
        ))
        .because("reserved space gets no object code; the next Text record starts after it")
}

impl Pair<'_> {
    /// How many bytes more than its size are written for an item and straight after it, unless none.
    pub(super) fn surplus(&self, index: usize) -> Option<i64> {
        let items = &self.expected.items;
        let own = self.text.found[index]
            .as_ref()
            .map_or(0, |found| found.digits.len());
        let extra = self
            .text
            .extras
            .binary_search_by_key(&index, |extra| extra.after)
            .ok()
            .filter(|_| items[index + 1].kind != Kind::Space)
            .map_or(0, |at| self.text.extras[at].found.digits.len());
        let digits = (own + extra) as i64 - 2 * items[index].bytes.len() as i64;
        (digits != 0 && digits % 2 == 0).then_some(digits / 2)
    }

    /// Faults of size come first, since they may account for operands.
    pub(super) fn compare_items(&mut self) {
        let items = self
            .expected
            .items
            .iter()
            .enumerate()
            .filter(|(_, item)| !item.bytes.is_empty());
        let (whole, resized): (Vec<_>, Vec<_>) = items.partition(|&(index, item)| {
            self.text.found[index]
                .as_ref()
                .is_some_and(|found| found.digits.len() == 2 * item.bytes.len())
        });
        let has_pool_fault = self.has_finding(Cause::LiteralPool) || self.has_stray_literal();
        for (index, item) in resized {
            let finding = self.diagnose_size(index, item, has_pool_fault);
            self.report_fault(finding, index);
            // A record that lost an item is the one before it or the one after.
            let beside = self.text.found[index - 1..=index + 1].iter().flatten();
            let spans = match &self.text.found[index] {
                Some(found) => vec![found.span],
                None => beside.map(|found| found.span).collect(),
            };
            self.slipped_records.extend(spans);
        }
        self.report_extras();

        for (index, item) in whole {
            let given = self.text.found[index]
                .as_ref()
                .map(Found::bytes)
                .unwrap_or_default();
            let Some(finding) = self.diagnose(item, &given) else {
                continue;
            };
            let is_knock_on = has_pool_fault && sic::uses_literal(self.expected, item);
            self.report_fault(
                if is_knock_on {
                    misplaced_literal()
                } else {
                    finding
                },
                index,
            );
        }
    }

    /// Whether a literal's bytes are written where nothing should be.
    fn has_stray_literal(&self) -> bool {
        let items = self.expected.items.iter().zip(&self.text.found);
        let grown = items
            .filter_map(|(item, found)| Some((2 * item.bytes.len(), &found.as_ref()?.digits)))
            .filter(|(own, digits)| digits.len() > *own);
        let added = grown.flat_map(|(own, digits)| [&digits[..digits.len() - own], &digits[own..]]);
        let extras = self.text.extras.iter().map(|extra| &extra.found.digits[..]);
        added
            .chain(extras)
            .any(|digits| self.expected.starts_with_literal(&bytes_of(digits)))
    }

    fn report_fault(&mut self, finding: Finding, index: usize) {
        let item = &self.expected.items[index];
        let given = self.text.found[index]
            .as_ref()
            .map_or("nothing".into(), |found| {
                self.show(item, &found.digits, self.drift.apply(item.at).offset)
            });
        let wanted = self.show(item, &digits_of(&item.bytes), item.at.offset);
        self.report_item(finding.between(wanted, given), index);
        self.faulty_items.insert(index);
    }

    fn diagnose_size(&self, index: usize, item: &Item, has_pool_fault: bool) -> Finding {
        let Some(found) = &self.text.found[index] else {
            if item.kind == Kind::Literal && has_pool_fault {
                return Finding {
                    message: "this literal is not in its pool".into(),
                    ..misplaced_literal()
                };
            }
            return Finding {
                share: self.item_share(),
                ..Cause::MissingBytes.says("no Text record loads this")
            };
        };
        let (own, digits) = (2 * item.bytes.len(), found.digits.len());
        let added = found
            .bytes()
            .get(item.bytes.len()..)
            .map(<[u8]>::to_vec)
            .unwrap_or_default();
        if self.expected.starts_with_literal(&added) || item.kind == Kind::Literal && has_pool_fault
        {
            return misplaced_literal();
        }
        let difference = count(own.abs_diff(digits), "digit");
        if self.is_counted[index] && digits % 2 == 0 {
            let gain = (digits as i64 - own as i64) / 2;
            let key = if item.is_instruction() {
                format!("{} {gain}", item.size)
            } else {
                "constant".into()
            };
            Cause::InstructionSize
                .says(format!(
                    "this takes {}, which shifts all that follows",
                    surplus(gain)
                ))
                .because(format!("it takes {}", count(item.bytes.len(), "byte")))
                .keyed(key)
        } else if found.bytes().starts_with(&item.bytes)
            && self.expected.items[index + 1].kind == Kind::Space
        {
            in_reserved_space(added.len())
        } else if digits < own {
            Cause::DroppedDigit
                .says(format!(
                    "this has lost {difference}, which shifts the rest of its record"
                ))
                .because("every byte is two digits, and every word keeps its leading zeros")
        } else {
            Cause::ExtraDigit
                .says(format!(
                    "this has {difference} too many, which shifts the rest of its record"
                ))
                .because("cut each field to its width, negative displacements too")
        }
    }

    fn report_extras(&mut self) {
        for extra in std::mem::take(&mut self.text.extras) {
            let bytes = extra.found.bytes();
            let next = &self.expected.items[extra.after + 1];
            let length = extra.found.digits.len().div_ceil(2);
            let finding = if self.expected.starts_with_literal(&bytes) {
                misplaced_literal()
            } else if next.kind == Kind::Space {
                in_reserved_space(length)
            } else if let Some(missing) = self.absent_twin(&extra) {
                missing.cause = Cause::TextAddress;
                missing.message = "this is out of order".into();
                missing.actual = None;
                continue;
            } else {
                let amount = count(length, "byte");
                Cause::ExtraBytes
                    .says(format!(
                        "before this is code that the program lacks, of {amount}"
                    ))
                    .keyed("inserted")
            };
            let like = if next.is_instruction() {
                next
            } else {
                &Item::default()
            };
            let shown = self.show(like, &extra.found.digits, extra.found.loaded.offset);
            self.report(finding.between("nothing", shown), next.at, extra.found.span);
            self.inserted
                .push(extra.found.loaded..extra.found.loaded.plus(length));
            self.slipped_records.insert(extra.found.span);
        }
    }

    /// The finding for a missing instruction close by that the extra code looks like.
    fn absent_twin(&mut self, extra: &Extra) -> Option<&mut Finding> {
        let target = self.target();
        let items = self.expected.items.iter().zip(&self.text.found);
        let mut near = items.skip(extra.after.saturating_sub(2)).take(5);
        let (twin, _) = near.find(|(item, found)| {
            found.is_none()
                && item.is_instruction()
                && has_same_operation(&digits_of(&item.bytes), &extra.found.digits, target)
        })?;
        let address = Some(target.address(twin.at.offset));
        self.findings
            .iter_mut()
            .rfind(|finding| finding.cause == Cause::MissingBytes && finding.address == address)
    }

    /// What is wrong with an item's bytes. Nothing, if they are right or follow from the drift.
    fn diagnose(&self, item: &Item, given: &[u8]) -> Option<Finding> {
        match (item.is_instruction(), self.target().is_mips()) {
            _ if given == item.bytes => None,
            (true, true) => mips::diagnose(self, item, given),
            (true, false) => sic::diagnose(self, item, given),
            (false, _) => self.diagnose_constant(item, given),
        }
    }

    fn diagnose_constant(&self, item: &Item, given: &[u8]) -> Option<Finding> {
        // Without a source, nothing says where one constant ends and the next begins.
        let key = item.statement.as_ref().map_or(0, |(line, _)| *line);
        let other = Cause::Constant
            .says("this constant has other bytes")
            .keyed(key);
        if given.len() > 4 {
            return Some(other);
        }
        let [wanted, held] =
            [&item.bytes[..], given].map(|bytes| self.target().endian.read(bytes) as u32);
        if !item.is_plain && self.follows_from_drift(i64::from(held) - i64::from(wanted)) {
            return None;
        }
        Some(if item.is_forward && held == 0 {
            missing_fixup()
        } else if item.is_address()
            && self
                .expected
                .lacks_block_origin(i64::from(held) - i64::from(wanted))
        {
            forgotten_block()
        } else if is_in_decimal(held, wanted) {
            Cause::Constant
                .says("a decimal number was copied as if it were hex")
                .because(format!("decimal {wanted} is hex {wanted:X}"))
                .keyed("decimal")
        } else {
            other
        })
    }

    /// How many items look like themselves. One alone may do so by chance, and does not count.
    pub(super) fn recognised(&self) -> usize {
        let is_alike = |item: &Item, found: &Found| {
            let wanted = digits_of(&item.bytes);
            if found.digits.len() != wanted.len() {
                return is_within(&wanted, &found.digits) || wanted.ends_with(&found.digits);
            }
            found.digits == wanted
                || item.is_instruction()
                    && has_same_operation(&wanted, &found.digits, self.target())
        };
        let items = self
            .expected
            .items
            .iter()
            .zip(&self.text.found)
            .filter(|(item, _)| !item.bytes.is_empty());
        let alike: Vec<bool> = items
            .map(|(item, found)| found.as_ref().is_some_and(|found| is_alike(item, found)))
            .collect();
        let least = if alike.len() > 8 { 3 } else { 1 };
        let runs = alike
            .chunk_by(|a, b| a == b)
            .filter(|run| run[0] && run.len() >= least);
        runs.map(<[bool]>::len).sum()
    }

    /// Object code, and what it decodes to if the item is an instruction.
    fn show(&self, item: &Item, digits: &[u8], address: u32) -> String {
        let (target, bytes) = (self.target(), bytes_of(digits));
        let shown = &digits[..digits.len().min(2 * MAX_BYTES_SHOWN)];
        let mut text: String = if target.is_mips()
            && digits.len().is_multiple_of(8)
            && (item.is_instruction() || digits.len() == 8)
        {
            let words = bytes[..shown.len() / 2]
                .chunks(4)
                .map(|word| object_code(word, target));
            words.collect::<Vec<_>>().join(" ")
        } else {
            shown.iter().map(|digit| format!("{digit:X}")).collect()
        };
        if shown.len() < digits.len() {
            text += "...";
        }
        match target.describe(&bytes, address) {
            _ if !item.is_instruction() => text,
            Some((instruction, length)) if 2 * length == digits.len() => {
                format!("{text:<8}  {instruction}")
            }
            None if bytes.len() == item.bytes.len() => format!("{text:<8}  not an instruction"),
            _ => text,
        }
    }
}
