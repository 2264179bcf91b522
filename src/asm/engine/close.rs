//! The end of a section. Each forward reference that still waits is patched now, or reported.

use foldhash::HashMap;

use super::lookup::wrong_case;
use super::{Encoding, Engine, OpenSection};
use crate::asm::Pass;
use crate::asm::symbols::{SymbolId, SymbolState, Symbols};
use crate::isa::{PerSegment, Segment};
use crate::object::Module;
use crate::source::{Code, Span};

impl<E: Encoding> Engine<'_, E> {
    pub fn close_section(&mut self) {
        if self.is_halted() {
            return;
        }
        let OpenSection {
            ref name,
            start,
            span,
            ..
        } = self.section;
        let mut module = Module::new(
            name.clone(),
            self.target(),
            start,
            self.reporter.files.clone(),
            span,
        );
        module.lengths = self.place_blocks();
        self.report_undefined();
        self.report_cycles();
        self.check_against_first_pass();
        self.emit_queue();
        if self.job.makes_outline {
            self.add_section_to_outline();
        }
        let linkage = std::mem::take(&mut self.section.linkage);
        for (problem, span) in linkage.write_into(&mut module, &self.symbols) {
            self.report(problem, span);
        }
        module.modifications = self.job.sink.close(&module, &mut self.log);
        self.note_tables();
        self.section = OpenSection {
            moves: self.section.moves,
            ..OpenSection::new(self.target())
        };
        self.closed
            .push((module, std::mem::take(&mut self.symbols)));
    }

    /// Pass 2 numbers the symbols again, and uses those numbers in the table of pass 1. That is
    /// right only if both passes found the same symbols with the same values.
    fn check_against_first_pass(&mut self) {
        let Pass::Second(tables) = &self.job.pass else {
            return;
        };
        let empty = Symbols::default();
        let first_pass = tables.get(self.closed.len()).unwrap_or(&empty);
        if let Some(name) = self.symbols.first_difference(first_pass) {
            let message = format!("pass 1 and pass 2 disagree about `{name}`");
            let hint =
                "this is a fault in loadgo; please report it, and assemble in one pass for now";
            self.report(Code::PhaseError.says(message, hint), self.section.span);
        }
    }

    /// The symbols that are used and have no definition, each with its first use.
    pub(super) fn undefined(&self) -> Vec<(SymbolId, Span)> {
        let undefined = self
            .symbols
            .iter()
            .filter(|(_, symbol)| matches!(symbol.state, SymbolState::Undefined));
        undefined
            .filter_map(|(id, symbol)| Some((id, symbol.first_use?)))
            .collect()
    }

    /// Lets an undefined name stand for a defined name that differs from it only in case, as `loop`
    /// does from `LOOP`. There must be exactly one such name.
    pub fn match_other_cases(&mut self) {
        let undefined = self.undefined();
        if undefined.is_empty() || self.is_halted() {
            return;
        }
        let mut by_upper_case: HashMap<String, Option<SymbolId>> = HashMap::default();
        for (id, symbol) in self.symbols.defined() {
            by_upper_case
                .entry(symbol.name.to_uppercase())
                .and_modify(|only| *only = None)
                .or_insert(Some(id));
        }
        for (id, span) in undefined {
            if let Some(&Some(meant)) = by_upper_case.get(&self.symbols[id].name.to_uppercase()) {
                let name = self.symbols[meant].name.clone();
                self.report(wrong_case(&self.symbols[id].name, &name), span);
                self.solve(id, meant.into(), &name);
            }
        }
    }

    /// Lays the blocks end to end, which defines their origins. Returns each segment's length.
    fn place_blocks(&mut self) -> PerSegment<u32> {
        let (origins, mut ends) = self.section.counters.lay_out();
        for (origin, address) in origins {
            self.define(origin, SymbolState::Known(address.into()));
        }
        match self
            .section
            .counters
            .end_with_blocks_apart(ends[Segment::Text])
        {
            Ok(end) => ends[Segment::Text] = end,
            Err(error) => self.report_counter_error(error, self.section.span),
        }
        if u64::from(ends[Segment::Text]) > self.target().capacity(Segment::Text) {
            self.report(self.too_large(Segment::Text), self.section.span);
        }
        ends[Segment::Text] -= self.section.start;
        ends[Segment::Fixed] = 0;
        ends
    }

    fn report_undefined(&mut self) {
        for (id, span) in self.undefined() {
            if !self.reporter.diagnostics.is_full() {
                let name = &self.symbols[id].name;
                let message = format!("`{name}` is not defined");
                self.report(
                    Code::UndefinedSymbol.says(message, self.where_to_find(name)),
                    span,
                );
            }
            self.define(id, SymbolState::Failed);
        }
    }

    /// The hint for an undefined name: another section that defines it, or a similar name.
    fn where_to_find(&self, name: &str) -> String {
        const SECTIONS_SEARCHED: usize = 64;
        let mut recent = self.closed.iter().rev().take(SECTIONS_SEARCHED);
        if let Some((module, _)) = recent.find(|(_, table)| table.find_own(name).is_some()) {
            return (E::HINTS.in_other_section)(&module.name);
        }
        self.suggestion(name)
            .unwrap_or_else(|| E::HINTS.undefined.into())
    }

    /// Reports each cycle of EQUs once, such as `A EQU B` with `B EQU A`. A symbol that is still
    /// pending here is in a cycle, or depends on a cycle.
    fn report_cycles(&mut self) {
        let pending: Vec<_> = self
            .symbols
            .iter()
            .map(|(id, _)| id)
            .filter(|&id| self.waits_for(id).is_some())
            .collect();
        for first in pending {
            let mut path = Vec::new();
            let mut seen = HashMap::default();
            let mut next = self.waits_for(first).is_some().then_some(first);
            while let Some(id) = next.filter(|id| !seen.contains_key(id)) {
                seen.insert(id, path.len());
                path.push(id);
                next = self.waits_for(id);
            }
            if let Some(start) = next {
                let cycle = path[seen[&start]..].iter().chain([&start]);
                let names: Vec<&str> = cycle.map(|&id| &*self.symbols[id].name).collect();
                let message = format!("circular definition: {}", names.join(" needs "));
                let problem = Code::CircularDefinition.says(
                    message,
                    "define one of these symbols so that it does not depend on the others",
                );
                self.report(problem, self.symbols[start].definition.unwrap_or_default());
            }
            for id in path {
                self.define(id, SymbolState::Failed);
            }
        }
    }

    /// If `id` is pending, returns another pending symbol that it waits for.
    fn waits_for(&self, id: SymbolId) -> Option<SymbolId> {
        let SymbolState::Pending(equation) = &self.symbols[id].state else {
            return None;
        };
        let is_pending =
            |other: &SymbolId| matches!(self.symbols[*other].state, SymbolState::Pending(_));
        equation.formula.symbols().into_iter().find(is_pending)
    }
}
