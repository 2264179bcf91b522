//! Takes a listing or an intermediate file through stages 3 and 4.

use foldhash::HashMap;

use super::answer::{Answer, Found, StatedAddress};
use super::compare::SectionPair;
use super::counter::{clues_in_code, decimal_digits, recover};
use super::finding::{Cause, Finding};
use super::items::{ExpectedSection, ItemRole};
use super::judgement::{Aspect, HALF, Judgement, Totals};
use super::read::listing::ReadListing;
use super::reference::Reference;
use crate::asm::Options;

pub fn judge_listing(reference: &Reference, mut listing: ReadListing) -> Judgement {
    let mut judgement = Judgement::new(Totals::of_items(reference.item_count()));
    if let ([section], [answer]) = (&reference.sections[..], &mut listing.answers[..]) {
        answer.loaded_codes = loaded_codes(reference, section, answer).unwrap_or_default();
    }
    for (position, (section, answer)) in reference
        .sections
        .iter()
        .zip(&mut listing.answers)
        .enumerate()
    {
        listing.faults.extend(undo_early_advance(section, answer));
        mark_reordered_literals(section, answer);
        let least_clues = if answer.stated.is_empty() { 2 } else { 1 };
        let counter = recover(
            section,
            answer,
            &clues_in_code(section, answer),
            least_clues,
        );
        for stated in answer.stated.iter_mut().filter(|_| answer.is_within_blocks) {
            stated.address += counter.block_shift(section, stated.point);
        }
        let mut comparison = SectionPair::new(section, answer, &counter, &mut judgement, None);
        if listing.stops_in.is_some_and(|last| last <= position) {
            let finding = comparison.stop_early();
            comparison
                .judgement
                .charges
                .push((Aspect::Bytes.charge(HALF), finding));
        }
        comparison.compare_counter();
        comparison.compare_presence();
        comparison.compare_fields();
        comparison.compare_addresses(&[]);
    }
    for finding in &mut judgement.findings {
        if finding.explanation.cause == Cause::MissingFixup {
            let rule =
                "a listing from one pass is right only with its fix-up records in the same file";
            finding.explanation.because = Some(rule.into());
        }
    }
    judgement.add_faults(listing.faults);
    judgement.finished()
}

/// One pass prints each line before its forward references are known. The fix-up records beside
/// such a listing show whether they are filled in rightly.
pub fn accept_placeholders(reference: &Reference, listing: &mut ReadListing) {
    for (section, answer) in reference.sections.iter().zip(&mut listing.answers) {
        for (item, found) in section.items.iter().zip(&mut answer.found) {
            if let (Some(placeholder), Some(found)) = (&item.placeholder, found)
                && section.is_unfilled(item, placeholder, &found.digits)
            {
                (found.digits, found.is_assumed) = (item.code.clone(), true);
            }
        }
    }
}

/// A MIPS listing may show whole addresses, as MARS does, where a record leaves them to the loader.
fn loaded_codes(
    reference: &Reference,
    section: &ExpectedSection,
    answer: &Answer,
) -> Option<HashMap<usize, String>> {
    if !section.target().architecture().has_segments {
        return None;
    }
    let program = reference.load(&Options::default(), None).ok()?;
    let moves = &program.linker.placed().first()?.moves;
    let (mut codes, mut votes) = (HashMap::default(), 0);
    for modification in &section.module.modifications {
        let index = section.point_at(modification.at).item;
        let (item, given) = (&section.items[index], answer.found[index].as_ref());
        let start = moves.address(item.at);
        let code = hex::encode_upper(program.memory.read(start..start + item.size));
        if let Some(Found { digits, .. }) = given {
            votes += i32::from(*digits == code) - i32::from(*digits == item.code);
        }
        codes.insert(index, code);
    }
    (votes > 0).then_some(codes)
}

/// An assembler may print its counter after it has advanced it. That is one mistake, so the
/// locations are put back before the sizes are solved for.
fn undo_early_advance(section: &ExpectedSection, answer: &mut Answer) -> Option<Finding> {
    let size = |stated: &StatedAddress| i64::from(section.items[stated.point.item].size);
    let (mut fitting, mut refuting) = (0, 0);
    for pair in answer.stated.windows(2) {
        // Only where two neighbours have different sizes can their distance tell.
        let distance = pair[1].address - pair[0].address;
        let is_right = distance == section.address(pair[1].point) - section.address(pair[0].point);
        let is_next_size = distance == size(&pair[1]);
        fitting += usize::from(is_next_size && !is_right);
        refuting += usize::from(is_right && !is_next_size && distance == size(&pair[0]));
    }
    let first = *answer.stated.first()?;
    // START's operand may have been ignored too, or read as decimal.
    let shift = first.address - size(&first) - section.address(first.point);
    let start = i64::from(section.module.start);
    let starts_late = shift == 0 || shift == -start || decimal_digits(start + shift) == Some(start);
    if !starts_late || fitting < 2 || refuting > 0 {
        return None;
    }
    // A statement starts where the one before it ends, even if that one has a wrong size.
    let mut ends = HashMap::default();
    for stated in &mut answer.stated {
        let start = section.address(stated.point);
        let own_start = ends.get(&start).copied();
        ends.insert(start + size(stated), stated.address);
        stated.address = own_start.unwrap_or(stated.address - size(stated));
    }
    let is_proven = answer
        .stated
        .iter()
        .all(|it| it.address == section.address(it.point) + shift);
    let why = "each row shows the location counter after its statement, and not before";
    let explanation = Cause::TextAddress.says("the rows have the wrong locations");
    let place = section.occurrence(first.point.item, Some(first.line));
    let place = place.between_numbers(first.address - size(&first), first.address);
    Some(explanation.why(is_proven.then(|| why.into())).at(place))
}

/// Literals that have changed places within a pool say nothing about the sizes of statements.
fn mark_reordered_literals(section: &ExpectedSection, answer: &mut Answer) {
    let is_literal = |it: &StatedAddress| section.items[it.point.item].role == ItemRole::Literal;
    let mut kept = Vec::new();
    for rows in answer
        .stated
        .chunk_by(|a, b| is_literal(a) && is_literal(b))
    {
        if rows.is_sorted_by_key(|stated| stated.address) {
            kept.extend(rows);
            continue;
        }
        for &StatedAddress { point, address, .. } in rows.iter().filter(|it| it.point.offset == 0) {
            if let Some(found) = &mut answer.found[point.item] {
                (found.moved_after, found.loaded.offset) = (Some(point.item), address as u32);
            }
        }
    }
    answer.stated = kept;
}
