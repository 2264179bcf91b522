//! Mismatches in the object code, and in the addresses that are stated for it.

use foldhash::HashMap;

use super::{Fact, Inferred, Mismatch, WRONG};
use crate::diff::align::common_digits;
use crate::diff::answer::StatedAddress;
use crate::diff::finding::{Evidence, Occurrence};
use crate::diff::items::{Item, ItemRole, Point};
use crate::diff::judgement::Aspect;
use crate::diff::machine::Addresses;
use crate::diff::read::records::WrittenText;

impl Inferred<'_> {
    /// The codes that are right for an item with the student's own addresses, the likeliest first.
    pub fn right_codes(&self, index: usize) -> Vec<String> {
        let (section, item) = (self.section, &self.section.items[index]);
        let addresses = self.counter.addresses_for(section, index);
        let encodings = |value| {
            section.rules().encodings(
                item,
                &Addresses {
                    operand: Some(value),
                    ..addresses
                },
                section.target(),
            )
        };
        let mut codes: Vec<String> = self
            .counter
            .values(item.operand)
            .flat_map(encodings)
            .collect();
        if item.operand.to.is_none() {
            codes.insert(0, item.code.clone());
        } else {
            codes.push(item.code.clone());
        }
        codes
    }

    /// One mismatch for each slip of the counter, however many addresses it changes.
    pub fn slips(&self) -> Vec<Mismatch> {
        let slips = self.counter.slips.iter().enumerate();
        // A slip that only follows faulty code is charged there.
        let own = slips.filter(|(_, slip)| !slip.is_seen_in_code());
        own.map(|(index, slip)| {
            self.at_item(Fact::Slip(index), slip.item, Aspect::Bytes.charge(WRONG))
        })
        .collect()
    }

    fn is_right_address(&self, point: Point, address: i64) -> bool {
        address == self.counter.address(point) || address == self.section.address(point)
    }
}

fn evidence(item: &Item, digits: &str, at: i64) -> Evidence {
    match item.role {
        ItemRole::Instruction => Evidence::Instruction(digits.to_owned(), at as u32),
        _ => Evidence::Digits(digits.to_owned()),
    }
}

/// Items that are wrong, missing or out of order, and digits that belong to no item.
pub fn in_code(inferred: &Inferred) -> Vec<Mismatch> {
    let Inferred {
        section,
        answer,
        counter,
    } = inferred;
    let mut mismatches = Vec::new();
    for index in section.loaded() {
        let item = &section.items[index];
        let Some(found) = &answer.found[index] else {
            let mut mismatch =
                inferred.at_item(Fact::MissingCode, index, Aspect::Bytes.charge(1.0));
            mismatch.occurrence.expected = Some(evidence(item, &item.code, item.at.offset.into()));
            mismatches.push(mismatch);
            continue;
        };
        if found.moved_after.is_some() {
            let mismatch = inferred.at_item(Fact::MovedCode, index, Aspect::Bytes.charge(WRONG));
            mismatches.push(mismatch.between_numbers(item.at.offset, found.loaded.offset));
            continue;
        }
        if found.digits == item.code {
            continue;
        }
        let right = inferred.right_codes(index);
        if right.contains(&found.digits) {
            continue;
        }
        let shared = common_digits(right[0].as_bytes(), found.digits.as_bytes());
        // Digits that have little to do with the item are no better than none.
        let amount = if 3 * shared >= right[0].len() {
            WRONG
        } else {
            1.0
        };
        let mut mismatch = inferred.at_item(Fact::WrongCode, index, Aspect::Bytes.charge(amount));
        let at = counter.address(Point::at(index));
        mismatch.occurrence = mismatch.occurrence.between(
            evidence(item, &right[0], at),
            evidence(item, &found.digits, at),
        );
        mismatches.push(mismatch.on_line(found.patched_on.unwrap_or(found.line)));
    }
    for (index, extra) in answer.extras.iter().enumerate() {
        let (digits, at) = (extra.found.digits.clone(), extra.found.loaded.offset);
        let actual = if extra.is_fixup {
            Evidence::Digits(digits)
        } else {
            Evidence::Instruction(digits, at)
        };
        let occurrence = Occurrence {
            address: Some(at),
            actual: Some(actual),
            ..Occurrence::on_line(Some(extra.found.line))
        };
        mismatches.push(Mismatch::new(
            Fact::ExtraCode(index),
            Aspect::Bytes,
            WRONG,
            occurrence,
        ));
    }
    mismatches
}

/// Wrong addresses of a listing's rows or, if there are `records`, of Text records.
pub fn in_stated_addresses(inferred: &Inferred, records: &[WrittenText]) -> Vec<Mismatch> {
    let Inferred {
        section,
        answer,
        counter,
    } = inferred;
    let in_order: Vec<&WrittenText> = records.iter().filter(|record| !record.is_fixup).collect();
    let previous_ends: HashMap<usize, i64> = in_order
        .windows(2)
        .map(|pair| {
            (
                pair[1].line,
                i64::from(pair[0].at.offset) + pair[0].declared as i64,
            )
        })
        .collect();
    let mut mismatches = Vec::new();
    for &StatedAddress {
        point,
        address,
        line,
    } in &answer.stated
    {
        // A record may have the address of an item that is missing from its start.
        let earlier = (0..point.item).rev().take_while(|&index| {
            answer.found[index].is_none() && section.items[index].role != ItemRole::Space
        });
        let missing = earlier
            .filter(|&index| !records.is_empty() && section.items[index].is_loaded())
            .map(Point::at);
        if missing
            .chain([point])
            .any(|point| inferred.is_right_address(point, address))
        {
            continue;
        }
        let fact = match records {
            [] => Fact::StatedAddress,
            _ => Fact::RecordAddress {
                continues_previous: previous_ends.get(&line) == Some(&address),
            },
        };
        let mismatch = inferred.at_item(fact, point.item, Aspect::Bytes.charge(WRONG));
        mismatches.push(
            mismatch
                .on_line(line)
                .between_numbers(counter.address(point), address),
        );
    }
    mismatches.extend(across_gaps(inferred));
    mismatches
}

/// Items that follow another in one Text record, although there is a gap between the two.
fn across_gaps(inferred: &Inferred) -> Vec<Mismatch> {
    let Inferred {
        section,
        answer,
        counter,
    } = inferred;
    let items = &section.items;
    let mut extra_bytes = vec![0; items.len()];
    for extra in answer.extras.iter().filter(|extra| !extra.is_fixup) {
        extra_bytes[extra.after] += extra.found.digits.len() as i64 / 2;
    }
    let mut mismatches = Vec::new();
    for &(first, second) in &answer.neighbours {
        let between = items.get(first + 1..second).unwrap_or_default();
        // On a machine that aligns its items, any other gap is only padding.
        let can_have_gap = second < first
            || between.iter().any(|item| item.role == ItemRole::Space)
            || items[first].block_origin != items[second].block_origin
            || section.target().alignment(items[first].at.segment) == 1;
        let (from, to, size) = (
            Point::at(first),
            Point::at(second),
            i64::from(items[first].size),
        );
        let missing_items = between.iter().filter(|item| item.is_loaded());
        let missing: i64 = missing_items.map(|item| i64::from(item.size)).sum();
        let gap = section.address(to) - section.address(from) - size - missing;
        // The student's counter may have no gap here, or the record may fill it.
        let counted_gap = counter.distance(to, Some(from)) - size;
        let filled = extra_bytes[first];
        let is_accounted_for = [0, filled].contains(&gap)
            || [filled, counter.size_errors[first], missing].contains(&counted_gap);
        if can_have_gap
            && !is_accounted_for
            && let Some(found) = &answer.found[second]
        {
            let mismatch = inferred.at_item(Fact::RunsOn, second, Aspect::Bytes.charge(WRONG));
            mismatches.push(mismatch.between_numbers(counter.address(to), found.loaded.offset));
        }
    }
    mismatches
}

/// Length columns that agree neither with their digits nor with the items that those stand for.
pub fn in_length_columns(inferred: &Inferred, records: &[WrittenText]) -> Vec<Mismatch> {
    let Inferred {
        section,
        answer,
        counter,
    } = inferred;
    // For each line, how many digits it would have with its items at their right lengths, with the
    // missing items after them too, and with the sizes that the student counted.
    let mut corrections: HashMap<usize, [i64; 3]> = HashMap::default();
    let mut line = 0;
    for index in section.loaded() {
        let length = section.items[index].code.len() as i64;
        let Some(found) = &answer.found[index] else {
            corrections.entry(line).or_default()[1] += length;
            continue;
        };
        line = found.line;
        let lost = length - found.digits.len() as i64;
        let correction = corrections
            .entry(found.patched_on.unwrap_or(line))
            .or_default();
        *correction = [
            correction[0] + lost,
            correction[1] + lost,
            correction[2] + lost + 2 * counter.size_errors[index],
        ];
    }
    let mismatch = |record: &WrittenText| {
        let (digits, declared) = (record.digits.len() as i64, 2 * record.declared as i64);
        let corrections = corrections.get(&record.line).copied().unwrap_or_default();
        let has_faulty_code = corrections != [0; 3];
        let is_explained = corrections.contains(&(declared - digits))
            || has_faulty_code && (declared - digits).abs() == 1;
        let occurrence = Occurrence {
            address: Some(record.at.offset),
            ..Occurrence::on_line(Some(record.line))
        };
        let [expected, actual] =
            [digits / 2, declared / 2].map(|length| Evidence::Digits(format!("{length:02X}")));
        (!record.is_whole() && !is_explained).then(|| {
            Mismatch::new(
                Fact::TextLength,
                Aspect::Form,
                0.5,
                occurrence.between(expected, actual),
            )
        })
    };
    records.iter().filter_map(mismatch).collect()
}
