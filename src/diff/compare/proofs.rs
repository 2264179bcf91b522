//! Says why a field is wrong, but only with proof.
//!
//! A mistake is proven if making it in the whole reference gives the student's digits at every
//! place that it would touch. One right instruction that it would have spoilt refutes it.

use std::collections::{BTreeMap, BTreeSet};

use super::fields::WrittenItem;
use super::formulas::formulas;
use crate::diff::counter::decimal_digits;
use crate::diff::finding::{Cause, Explanation};
use crate::diff::items::{ExpectedSection, ItemRole};
use crate::diff::machine::FieldPair;

/// The mistakes that the whole section agrees with.
#[derive(Default)]
pub struct Proofs {
    is_for_other_machine: bool,
    has_fixups: bool,
    /// A field that holds its placeholder has lost a fix-up. This does not hold in a file that
    /// fills in other forward references without any fix-up record.
    relies_on_fixups: bool,
    /// The assembler drops leading zeros. So its `18200` means `180200`, and not `188200`.
    pub loses_zeros: bool,
    /// The items whose operation is wrong in the same way wherever it is used, and in how many
    /// of those uses the operand is right.
    wrong_opcodes: BTreeMap<usize, usize>,
    /// What every indexed instruction has added to its address, in place of the x bit.
    in_place_of_x: Option<u64>,
    /// By the index of an item: the formula that gives its field, and every other of its kind.
    formulas: BTreeMap<usize, (Option<Cause>, String)>,
}

impl Proofs {
    pub fn find(section: &ExpectedSection, all: &[WrittenItem], has_fixups: bool) -> Proofs {
        let (mut machines, mut is_any_filled_in) = (Vec::new(), false);
        for written in all {
            machines.extend(is_for_other_machine(section, written));
            // An empty field of a backward reference shows that fix-ups are not the trouble.
            let is_forward = written.item.placeholder.is_some();
            is_any_filled_in |= is_forward != is_placeholder(section, written);
        }
        // An assembler that skips statements has not seen their labels either.
        let last = all.iter().map(|it| it.item.order).max().unwrap_or(0);
        let skips_some = section
            .loaded()
            .filter(|&it| section.items[it].order <= last)
            .count()
            > all.len();
        // Among many wrong opcodes, a few may look like those of the other machine by chance.
        let is_in_format_3 =
            |it: &&WrittenItem| it.item.role == ItemRole::Instruction && it.actual.len() == 6;
        let in_format_3 = all.iter().filter(is_in_format_3).count();
        let is_unpadded = |it: &&WrittenItem| !it.fields.is_empty() && it.has_only_lost_zeros();
        Proofs {
            is_for_other_machine: machines.len() > 1
                && !machines.contains(&false)
                && 2 * machines.len() > in_format_3,
            has_fixups,
            relies_on_fixups: has_fixups || !is_any_filled_in && !skips_some,
            loses_zeros: all.iter().filter(is_unpadded).count() > 2,
            wrong_opcodes: wrong_opcodes(all),
            in_place_of_x: in_place_of_x(all),
            formulas: formulas(section, all),
        }
    }

    /// The explanation, if one mistake accounts for all that differs in an item.
    pub fn about_whole_item(
        &self,
        section: &ExpectedSection,
        wrong: &WrittenItem,
    ) -> Option<Explanation> {
        if self.is_for_other_machine && is_for_other_machine(section, wrong) == Some(true) {
            let why = match section.target().architecture().fixed_endian {
                Some(_) => {
                    "every operand after a right opcode is encoded for the other of SIC and SIC/XE"
                }
                None => "every word is written in the other byte order",
            };
            let explanation = Cause::WrongMachine.says("the code is for another machine");
            return Some(explanation.why(Some(why.into())));
        }
        // Its fields would be compared with those of the wrong machine.
        if self.is_for_other_machine
            && field(wrong, Cause::Opcode).is_some_and(|it| it.differs())
            && !section
                .rules()
                .is_same_operation(&wrong.expected, wrong.actual, section.target())
        {
            return Some(Cause::Opcode.says("an instruction has the wrong opcode"));
        }
        if has_address_minus_1(wrong) {
            return Some(Cause::Displacement.says("an instruction has -1 for its address").because(
                "the -1 borrows from the fields before it; a search for a symbol may have failed",
            ));
        }
        if has_sign_in_flags(wrong) {
            let message = "a negative displacement runs over into the x, b, p and e bits";
            return Some(
                Cause::Displacement
                    .says(message)
                    .because("it must be cut to 12 bits"),
            );
        }
        let is_forward =
            wrong.item.placeholder.is_some() && !wrong.item.operand_text().starts_with('=');
        // If the right displacement is 0 too, only the addressing bits are known to be wrong.
        let is_telling = self.has_fixups || wrong.fields.last().is_none_or(FieldPair::differs);
        let waits = is_forward && is_telling && !wrong.is_patched;
        let explanation = Cause::MissingFixup
            .says("a forward reference still holds its placeholder")
            .because("its field must be filled in when its symbol is defined");
        (self.relies_on_fixups && waits && is_placeholder(section, wrong)).then_some(explanation)
    }

    /// The explanation of a field that differs. There is none if another one accounts for it.
    pub fn about_field(&self, wrong: &WrittenItem, cause: Cause) -> Option<Explanation> {
        let uses = self.wrong_opcodes.get(&wrong.index);
        let mut bits = Vec::from_iter(
            wrong
                .fields
                .iter()
                .filter(|it| it.cause == cause && it.differs()),
        );
        let misplaced_x = self
            .in_place_of_x
            .filter(|_| field(wrong, Cause::IndexBit).is_some_and(|x| x.differs()));
        // With a wrong opcode in the table, the n and i bits may be all that differs.
        let is_opcode = uses.is_some() && bits.iter().all(|it| it.is_in_operation());
        bits.retain(|it| it.bits == 1);
        Some(match cause {
            _ if cause == Cause::Opcode || is_opcode && !bits.is_empty() => {
                let why = "each such operation is wrong in the same way wherever it is used, as if \
                           the opcode table had a wrong entry";
                let why = uses
                    .filter(|&&clean_uses| clean_uses > 1)
                    .map(|_| why.to_owned());
                Cause::Opcode
                    .says("an instruction has the wrong opcode")
                    .why(why)
            }
            Cause::IndexBit if has_decimal_in_x(wrong) => return None,
            Cause::IndexBit | Cause::AddressingMode => {
                let why = misplaced_x.map(|it| format!("{it:X} is added to the address instead"));
                let mut explanation = cause.says(about_bits(&bits)).why(why);
                if cause == Cause::IndexBit {
                    explanation = explanation.because("x is 1 exactly if the operand ends in `,X`");
                } else if bits.iter().all(|it| it.is_in_operation()) {
                    explanation =
                        explanation.because("n and i are 01 for `#`, 10 for `@`, and else 11");
                }
                explanation
            }
            Cause::Register => cause.says("a register or a count has the wrong number"),
            _ if misplaced_x.is_some() => return None,
            _ => {
                let message = match cause {
                    Cause::Constant => "a constant has the wrong value",
                    _ => "an address field has the wrong value",
                };
                match self.formulas.get(&wrong.index).cloned() {
                    Some((other, why)) => other.unwrap_or(cause).says(message).why(Some(why)),
                    None => cause.says(message),
                }
            }
        })
    }
}

/// Whether the code is what comes of adding -1 to the opcode and any x bit, as `47FFFF` for JSUB.
fn has_address_minus_1(wrong: &WrittenItem) -> bool {
    let Some(address) = wrong
        .fields
        .last()
        .filter(|it| it.cause == Cause::Displacement)
    else {
        return wrong.item.role == ItemRole::Instruction && wrong.actual == "-00001";
    };
    let number = |digits: &str| u64::from_str_radix(digits, 16).ok();
    let without_address = number(&wrong.expected).map(|code| code - address.expected);
    number(wrong.actual).map(|code| code + 1) == without_address
}

/// Whether the digits are like `3FFFEC` for `3F2FEC`.
fn has_sign_in_flags(wrong: &WrittenItem) -> bool {
    let [.., x, b, p, e, disp] = wrong.fields[..] else {
        return false;
    };
    let is_negative = p.name == "p" && p.expected == 1 && disp.expected >= 0x800;
    is_negative && !disp.differs() && [x, b, p, e].iter().all(|bit| bit.actual == 1)
}

/// Whether the x bit belongs to an address in decimal, such as 8249.
fn has_decimal_in_x(wrong: &WrittenItem) -> bool {
    let [_, x, address] = wrong.fields[..] else {
        return false;
    };
    x.expected == 0
        && decimal_digits(address.expected as i64) == Some(0x8000 + address.actual as i64)
}

fn about_bits(bits: &[&FieldPair]) -> String {
    match bits {
        [only] if only.is_in_operation() => "the n and i bits give another addressing mode".into(),
        [only] if only.actual == 0 => format!("the {} bit is not set", only.name),
        [only] => format!("the {} bit is set, and should not be", only.name),
        _ if bits.iter().all(|it| it.is_in_operation()) => about_bits(&bits[..1]),
        _ => "several of the n, i, b, p and e bits are wrong".into(),
    }
}

fn field(written: &WrittenItem, cause: Cause) -> Option<FieldPair> {
    written.fields.iter().find(|it| it.cause == cause).copied()
}

fn is_for_other_machine(section: &ExpectedSection, written: &WrittenItem) -> Option<bool> {
    let rules = section.rules();
    rules.is_for_other_machine(written.item, &written.expected, written.actual)
}

fn is_placeholder(section: &ExpectedSection, written: &WrittenItem) -> bool {
    let (item, placeholder) = (written.item, written.item.placeholder.as_deref());
    let model = placeholder.unwrap_or(&written.expected);
    // A field that is right to be 0 shows nothing.
    placeholder == Some(written.actual)
        || section.is_unfilled(item, model, written.actual)
            && !section.has_empty_field(item, &written.expected)
}

fn wrong_opcodes(all: &[WrittenItem]) -> BTreeMap<usize, usize> {
    // For each opcode: its items, the errors in them, and whether the opcode's own bits differ.
    let mut uses = BTreeMap::<u64, (Vec<(usize, bool)>, BTreeSet<u64>, bool)>::new();
    for written in all.iter().filter(|written| !written.fields.is_empty()) {
        let (mut opcode, mut expected, mut actual, mut differs) = (1, 0, 0, false);
        for field in written.fields.iter().filter(|it| it.is_in_operation()) {
            expected = expected << field.bits | field.expected;
            actual = actual << field.bits | field.actual;
            if field.cause == Cause::Opcode {
                opcode = opcode << field.bits | field.expected;
                differs |= field.differs();
            }
        }
        let (items, errors, is_wrong) = uses.entry(opcode).or_default();
        items.push((
            written.index,
            written
                .fields
                .iter()
                .all(|it| it.is_in_operation() || !it.differs()),
        ));
        errors.insert(actual.wrapping_sub(expected));
        *is_wrong |= differs;
    }
    let mut wrong = BTreeMap::new();
    for (items, errors, is_wrong) in uses.values() {
        if *is_wrong && errors.len() == 1 {
            // The same error in another operation is no slip in one entry of the opcode table.
            let is_alone = uses.values().filter(|it| it.1 == *errors).count() == 1;
            let clean_uses = items.iter().filter(|it| it.1 && is_alone).count();
            wrong.extend(items.iter().map(|&(index, _)| (index, clean_uses)));
        }
    }
    wrong
}

fn in_place_of_x(all: &[WrittenItem]) -> Option<u64> {
    let mut added = Vec::new();
    for written in all {
        if let (Some(x), Some(address)) = (
            field(written, Cause::IndexBit),
            field(written, Cause::Displacement),
        ) && x.expected == 1
        {
            let difference = address.actual.wrapping_sub(address.expected);
            added.push(if x.differs() { difference } else { 0 });
        }
    }
    let first = *added
        .first()
        .filter(|&&first| first > 0 && first < 0x8000)?;
    // The x bit is hex 8000, which may be typed as decimal.
    let is_believable =
        first.is_power_of_two() && first >= 0x80 || added.len() > 2 || first == 8000;
    (is_believable && added.iter().all(|&other| other == first)).then_some(first)
}
