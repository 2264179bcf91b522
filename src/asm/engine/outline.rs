//! Collects the [`Outline`] of a program, if that is asked for.

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::{Encoding, Engine};
use crate::asm::symbols::{Formula, Role, SymbolId};
use crate::asm::value::{RelativeAddress, Value};
use crate::isa::Segment;
use crate::vm::{CellType, Outline, Variable};

/// Something that a statement puts at an address.
pub(super) enum Mark {
    /// A label, or a literal. Either ends the variable before it.
    Label(SymbolId),
    Instruction(u32),
    Data(u32, CellType),
    Reserved(u32, CellType),
    /// The operand of the item here.
    Operand(Vec<SymbolId>),
    Base(SymbolId),
}

/// A variable while its section is being gone through.
struct FoundVariable {
    label: SymbolId,
    variable: Variable,
    is_reserved: bool,
}

impl<E: Encoding> Engine<'_, E> {
    #[inline(always)]
    pub(super) fn mark(&mut self, at: RelativeAddress, mark: impl FnOnce(CellType) -> Mark) {
        if self.job.makes_outline {
            self.section.marks.push((at, mark(self.section.cell)));
        }
    }

    #[inline(always)]
    pub(super) fn mark_operand(&mut self, at: RelativeAddress, formula: &Formula) {
        self.mark(at, |_| Mark::Operand(formula.symbols()));
    }

    /// Says what the data or the reserved space from here on holds.
    pub fn declare_cells(&mut self, cell: CellType) {
        self.section.cell = cell;
    }

    /// Says that BASE names this symbol for the next instruction.
    pub fn declare_base(&mut self, base: SymbolId) {
        self.mark(self.here(), |_| Mark::Base(base));
    }

    /// Call this when the section's symbols all have their values.
    pub(super) fn add_section_to_outline(&mut self) {
        let marks = std::mem::take(&mut self.section.marks).into_iter();
        let mut marks = Vec::from_iter(
            marks.filter_map(|(at, mark)| Some((self.address_in_memory(at.into())?, mark))),
        );
        marks.sort_by_key(|(address, _)| *address);
        let mut outline = Outline::default();
        let mut operands = Vec::new();
        for (address, mark) in &marks {
            match *mark {
                Mark::Instruction(size) => {
                    extend(&mut outline.code, *address..address.saturating_add(size))
                }
                Mark::Reserved(size, _) => extend(
                    &mut outline.reserved,
                    *address..address.saturating_add(size),
                ),
                Mark::Operand(ref symbols) => {
                    operands.extend(self.only_label(symbols).map(|label| (*address, label)))
                }
                Mark::Base(symbol) => {
                    // With a plain number for BASE, a program means to use B as a pointer.
                    let value = self
                        .symbols
                        .settled_value(symbol)
                        .ok()
                        .filter(|it| !it.terms.is_empty());
                    outline
                        .bases
                        .extend(value.and_then(|it| Some((*address, self.address_in_memory(it)?))));
                }
                Mark::Label(_) | Mark::Data(..) => {}
            }
        }
        let used = HashSet::from_iter(operands.iter().map(|&(_, label)| label));
        let found = join_rows(self.variables(&marks), &used);
        let indices = HashMap::from_iter(
            found
                .iter()
                .enumerate()
                .map(|(index, it)| (it.label, index)),
        );
        outline.named.extend(
            operands
                .iter()
                .filter_map(|(at, label)| Some((*at, *indices.get(label)?))),
        );
        outline
            .variables
            .extend(found.into_iter().map(|it| it.variable));
        self.outline.append(outline);
    }

    /// Only the linker places bss, so it has no address yet.
    fn address_in_memory(&self, value: Value) -> Option<u32> {
        let location = self.symbols.settle(value).ok()?.location()?;
        (location.segment != Segment::Bss).then(|| self.section.moves.address(location))
    }

    /// `BUF+3` is an address in BUF, but `LAST-FIRST` is an address in nothing.
    fn only_label(&self, symbols: &[SymbolId]) -> Option<SymbolId> {
        let is_address = |id: &&SymbolId| {
            self.symbols
                .settled_value(**id)
                .is_ok_and(|it| !it.terms.is_empty())
        };
        match Vec::from_iter(symbols.iter().filter(is_address))[..] {
            [&only] => Some(only),
            _ => None,
        }
    }

    /// `marks` are in the order of their addresses.
    fn variables(&self, marks: &[(u32, Mark)]) -> Vec<FoundVariable> {
        let mut found: Vec<FoundVariable> = Vec::new();
        let (mut is_open, mut highest_end) = (false, 0);
        for &(address, ref mark) in marks {
            match (mark, found.last_mut()) {
                (&Mark::Label(label), last) => {
                    let overlaps = address < highest_end;
                    if let Some(last) = last {
                        last.variable.has_bounds &= !overlaps;
                    }
                    is_open = self.symbols[label].role == Role::Label;
                    let variable = Variable {
                        name: self.symbols[label].name.clone(),
                        addresses: address..address,
                        cell: CellType::Unknown,
                        has_bounds: !overlaps,
                    };
                    found.push(FoundVariable {
                        label,
                        variable,
                        is_reserved: false,
                    });
                }
                (&Mark::Data(size, cell) | &Mark::Reserved(size, cell), last) => {
                    highest_end = highest_end.max(address.saturating_add(size));
                    if let Some(last) = last
                        && is_open
                    {
                        last.is_reserved |= matches!(mark, Mark::Reserved(..));
                        last.variable
                            .take_in(address..address.saturating_add(size), cell);
                    }
                }
                (Mark::Instruction(_), _) => is_open = false,
                _ => {}
            }
        }
        found.retain(|it| !it.variable.addresses.is_empty());
        found
    }
}

impl Variable {
    fn take_in(&mut self, addresses: Range<u32>, cell: CellType) {
        const WIDEST_PADDING: u32 = 1 << 16;
        if self.addresses.is_empty() {
            self.cell = cell;
        }
        if addresses.start.saturating_sub(self.addresses.end) < WIDEST_PADDING {
            self.addresses.end = self.addresses.end.max(addresses.end);
        }
    }
}

/// The rows of a table often have labels that no operand names. Such a table is one variable.
fn join_rows(found: Vec<FoundVariable>, used: &HashSet<SymbolId>) -> Vec<FoundVariable> {
    let mut joined: Vec<FoundVariable> = Vec::new();
    let mut row_length = 0;
    for next in found {
        let length = next.variable.addresses.len();
        if let Some(table) = joined.last_mut()
            && used.contains(&table.label)
            && !used.contains(&next.label)
            && !table.is_reserved
            && !next.is_reserved
            // One number or a string is a variable of its own, and not a row.
            && next.variable.cell.size().is_some_and(|size| length > size as usize)
            && (table.variable.cell, row_length) == (next.variable.cell, length)
        {
            table
                .variable
                .take_in(next.variable.addresses.clone(), next.variable.cell);
            continue;
        }
        row_length = length;
        joined.push(next);
    }
    joined
}

/// Adds addresses to ranges that are in order.
fn extend(ranges: &mut Vec<Range<u32>>, addresses: Range<u32>) {
    match ranges.last_mut() {
        Some(last) if last.end >= addresses.start => last.end = last.end.max(addresses.end),
        _ => ranges.push(addresses),
    }
}
