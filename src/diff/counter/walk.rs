//! The addresses that an assembler gives the items, if it counts some of them wrongly.

use super::{Slip, SlipKind};
use crate::diff::items::{ExpectedSection, Item, ItemRole};
use crate::isa::Segment;

/// `size_errors` says for each item how many bytes too many are counted.
pub fn with_slips(section: &ExpectedSection, slips: &[Slip], size_errors: &[i64]) -> Vec<i64> {
    let items = &section.items;
    let mut addresses = with_sizes(section, size_errors);
    let text = 0..section.ends_of(Segment::Text).1.item + 1;
    let has = |kind| slips.iter().any(|slip| slip.kind == kind);
    if has(SlipKind::BlocksInSourceOrder) || has(SlipKind::WithoutOrg) {
        ignore_use_and_org(section, size_errors, &mut addresses[text.clone()]);
    } else if has(SlipKind::LiteralsLast) {
        ignore_ltorg(section, size_errors, &mut addresses[text.clone()]);
    }
    for slip in slips {
        for index in text.clone() {
            addresses[index] += match slip.kind {
                SlipKind::BlocksFromZero => -i64::from(items[index].block_origin),
                SlipKind::BlocksReordered(ref shifts) => shifts[index],
                SlipKind::Start { start, .. } => start - i64::from(section.module.start),
                _ => break,
            };
        }
    }
    for slip in slips {
        if let SlipKind::FollowsCode(moved) = &slip.kind {
            for &(item, address) in moved {
                addresses[item] = address;
            }
        }
    }
    addresses
}

/// Pass 2 takes the address of each program block from pass 1.
pub fn put_blocks_at_labels(section: &ExpectedSection, labels: &[i64], addresses: &mut [i64]) {
    let (mut origin, mut shift) = (0, 0);
    for (index, item) in section.items.iter().enumerate() {
        if item.block_origin != origin {
            (origin, shift) = (item.block_origin, labels[index] - addresses[index]);
        }
        addresses[index] += shift;
    }
}

fn with_sizes(section: &ExpectedSection, size_errors: &[i64]) -> Vec<i64> {
    let items = &section.items;
    let mut shifts = vec![0; items.len()];
    let (mut shift, mut shift_before_org, mut end) = (0, 0, 0);
    let (mut highest, mut shift_of_highest) = (0, 0);
    for &index in &section.counting_order {
        let item = &items[index];
        match item.role {
            ItemRole::Start => (shift, highest, shift_of_highest) = (0, 0, 0),
            // After an ORG that goes back, the program still ends at its highest address.
            ItemRole::End => shift = shift_of_highest,
            _ => {}
        }
        if shift != 0 && item.size > 0 {
            shift = shift_after_padding(section, item, end, shift);
        }
        if item.size > 0 {
            end = item.at.offset + item.size;
        }
        shifts[index] = shift;
        // After `ORG TABLE`, the counter is as wrong as TABLE is. A bare ORG goes back.
        if item.operation() == "ORG" && item.operand_text().is_empty() {
            shift = shift_before_org;
        } else if item.operation() == "ORG" {
            shift_before_org = shift;
            shift = item.operand.to.map_or(0, |to| shifts[to.item]);
        }
        shift += size_errors[index];
        if item.size > 0 && end >= highest {
            (highest, shift_of_highest) = (end, shift);
        } else if item.at.offset >= highest {
            shift_of_highest += size_errors[index];
        }
    }
    for (address, item) in shifts.iter_mut().zip(items) {
        *address += i64::from(item.at.offset);
    }
    shifts
}

/// An item that is aligned gets other padding when the code before it, up to `end`, has shifted.
fn shift_after_padding(section: &ExpectedSection, item: &Item, end: u32, shift: i64) -> i64 {
    let alignment = section.rules().alignment(item);
    match u64::try_from(i64::from(end) + shift) {
        Ok(shifted) if end.next_multiple_of(alignment) == item.at.offset => {
            shifted.next_multiple_of(alignment.into()) as i64 - i64::from(item.at.offset)
        }
        _ => shift,
    }
}

/// Puts each item straight after the one before it in the source.
fn ignore_use_and_org(section: &ExpectedSection, size_errors: &[i64], addresses: &mut [i64]) {
    let mut indexes = Vec::from_iter(0..addresses.len());
    indexes.sort_by_key(|&index| section.items[index].order);
    let mut next = i64::from(section.module.start);
    for index in indexes {
        addresses[index] = next;
        next += i64::from(section.items[index].size) + size_errors[index];
    }
}

/// Puts all the literals after the last statement.
fn ignore_ltorg(section: &ExpectedSection, size_errors: &[i64], addresses: &mut [i64]) {
    let items = &section.items;
    let size = |index: usize| i64::from(items[index].size) + size_errors[index];
    let (mut literals, mut their_size, mut last) = (Vec::new(), 0, 0);
    for (index, address) in addresses.iter_mut().enumerate() {
        *address -= their_size;
        if items[index].role == ItemRole::Literal {
            literals.push(index);
            their_size += size(index);
        } else if items[index].role != ItemRole::End && items[index].order > items[last].order {
            last = index;
        }
    }
    for address in &mut addresses[last + 1..] {
        *address += their_size;
    }
    let mut next = addresses[last] + size(last);
    for index in literals {
        addresses[index] = next;
        next += size(index);
    }
}
