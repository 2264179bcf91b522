//! The end of a section, when whatever still waits must be settled or reported.

use foldhash::HashMap;

use super::{Engine, Form, Section, wrong_case};
use crate::asm::event::Event;
use crate::asm::expr::{Token, Written};
use crate::asm::symbols::{Leaf, State, SymbolId, Symbols};
use crate::asm::value::{Anchor, Value};
use crate::isa::{Location, PerSegment, Segment};
use crate::object::Module;
use crate::source::{Code, Span, nearest};

impl<F: Form> Engine<'_, F> {
    pub fn close_section(&mut self) {
        if self.is_halted() {
            return;
        }
        let Section {
            ref name,
            start,
            span,
            ..
        } = self.section;
        let mut module = Module::new(name.clone(), self.target(), start, self.files.clone(), span);
        module.lengths = self.place_blocks();
        self.report_undefined();
        self.report_cycles();
        self.emit_queue();
        self.write_linkage(&mut module);
        module.modifications = self.job.sink.close(&module, &mut self.log);
        if self.log.is_on() {
            let tables = self.tables();
            self.log.note(|| Event::Close(tables));
        }
        self.section = Section {
            moves: self.section.moves,
            ..Section::new()
        };
        self.closed
            .push((module, std::mem::take(&mut self.symbols)));
    }

    /// The symbols that are used and have no definition, each with its first use.
    pub(super) fn undefined(&self) -> Vec<(SymbolId, Span)> {
        let undefined = self
            .symbols
            .iter()
            .filter(|(_, symbol)| matches!(symbol.state, State::Undefined));
        undefined
            .filter_map(|(id, symbol)| Some((id, symbol.first_use?)))
            .collect()
    }

    /// Lets an undefined name stand for the one defined name that differs from it only in case.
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
        let mut ends = PerSegment::<u32>::default();
        for index in 0..self.section.counters.len() {
            let counter = &self.section.counters[index];
            let (anchor, segment, origin) =
                (counter.anchor, counter.segment, ends[counter.segment]);
            ends[segment] = origin.saturating_add(counter.extent.end);
            if let Anchor::Block(id) = anchor {
                self.conclude(id, State::Known(segment.at(origin).into()));
            }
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
            if !self.diagnostics.is_full() {
                let name = self.symbols[id].name.clone();
                let elsewhere = self
                    .closed
                    .iter()
                    .rev()
                    .take(64)
                    .find(|(_, symbols)| lookup(symbols, &name).is_some());
                let hint = match elsewhere {
                    Some((module, _)) => format!(
                        "it belongs to section {}: name it in EXTDEF there and in EXTREF here",
                        module.name
                    ),
                    None => self.suggestion(&name).unwrap_or_else(|| {
                        "define it as a label or by EQU, or name it in EXTREF".into()
                    }),
                };
                self.report(
                    Code::UndefinedSymbol.says(format!("`{name}` is not defined"), hint),
                    span,
                );
            }
            self.conclude(id, State::Failed);
        }
    }

    /// Whatever is still pending is in a cycle or depends on one. Each cycle is reported once.
    fn report_cycles(&mut self) {
        let pending: Vec<_> = self
            .symbols
            .iter()
            .map(|(id, _)| id)
            .filter(|&id| self.waits_for(id).is_some())
            .collect();
        for first in pending {
            let (mut path, mut seen, mut next) = (
                Vec::new(),
                HashMap::default(),
                self.waits_for(first).map(|_| first),
            );
            while let Some(id) = next.filter(|id| !seen.contains_key(id)) {
                seen.insert(id, path.len());
                path.push(id);
                next = self.waits_for(id);
            }
            if let Some(start) = next {
                let cycle = path[seen[&start]..].iter().chain([&start]);
                let names: Vec<&str> = cycle.map(|&id| &*self.symbols[id].name).collect();
                let message = format!("circular definition: {}", names.join(" needs "));
                let problem = Code::CircularDefinition
                    .says(message, "define one of these without the others");
                self.report(problem, self.symbols[start].definition.unwrap_or_default());
            }
            path.into_iter()
                .for_each(|id| self.conclude(id, State::Failed));
        }
    }

    /// A pending symbol that this pending symbol waits for.
    fn waits_for(&self, id: SymbolId) -> Option<SymbolId> {
        let State::Pending(equation) = &self.symbols[id].state else {
            return None;
        };
        let mut found = None;
        equation.formula.each(&mut |leaf| match *leaf {
            Leaf::Symbol(other) if matches!(self.symbols[other].state, State::Pending(_)) => {
                _ = found.get_or_insert(other)
            }
            _ => {}
        });
        found
    }

    /// Sets the entry point in the first closed section that defines the expression's names.
    pub fn enter_at(&mut self, written: &Written, span: Span) {
        let names = written.names();
        let knows_all = |(_, symbols): &(Module, Symbols)| {
            names.iter().all(|name| lookup(symbols, name).is_some())
        };
        let Some(index) = self.closed.iter().position(knows_all) else {
            let known = || {
                self.closed
                    .iter()
                    .flat_map(|(_, symbols)| symbols.defined())
                    .map(|(_, symbol)| &*symbol.name)
            };
            let Some(name) = names
                .iter()
                .find(|name| !known().any(|known| known == **name))
                .or(names.first())
            else {
                return;
            };
            let hint = nearest(name, known()).map_or(
                "name the label of the first instruction to run".into(),
                |near| format!("did you mean `{near}`?"),
            );
            return self.report(
                Code::UndefinedSymbol.says(format!("`{name}` is not defined"), hint),
                span,
            );
        };
        let symbols = &self.closed[index].1;
        let mut miscased = None;
        let formula = written.map(&mut |token| match *token {
            Token::Name(name) => lookup(symbols, name).map_or(Leaf::Number(0), |id| {
                miscased = miscased
                    .take()
                    .or((*symbols[id].name != *name).then(|| wrong_case(name, &symbols[id].name)));
                Leaf::Symbol(id)
            }),
            Token::Number(number) => Leaf::Number(number),
            Token::Here => Leaf::Number(-1),
        });
        let value = symbols
            .evaluate(&formula, false)
            .and_then(|value| symbols.settle(value))
            .ok();
        miscased
            .into_iter()
            .for_each(|warning| self.report(warning, span));
        let module = &mut self.closed[index].0;
        let extent = module.extent(Segment::Text);
        module.entry = value
            .as_ref()
            .and_then(Value::location)
            .map(|at| Segment::Text.at(at.offset));
        let is_inside = module
            .entry
            .is_some_and(|entry| (extent.start..=extent.end).contains(&entry.offset));
        if !is_inside && (value.is_some() || !self.diagnostics.has_errors()) {
            let hint = "name the label of the first instruction to run";
            self.report(
                Code::BadOperand.says("the entry point is not an address in the program", hint),
                span,
            );
        }
    }

    /// Sets the entry point of the section that was closed last.
    pub fn enter_last_at(&mut self, entry: Option<Location>) {
        self.closed
            .last_mut()
            .into_iter()
            .for_each(|(module, _)| module.entry = entry);
    }

    /// The addresses of the first section.
    pub fn first_extent(&self) -> Option<std::ops::Range<u32>> {
        Some(self.closed.first()?.0.extent(Segment::Text))
    }
}

/// The symbol that a section itself defines under a name, or under that name in another case.
fn lookup(symbols: &Symbols, name: &str) -> Option<SymbolId> {
    let spellings = [name.to_owned(), name.to_uppercase(), name.to_lowercase()];
    let is_own = |id: &SymbolId| {
        symbols[*id].definition.is_some()
            && !symbols
                .settled_value(*id)
                .is_ok_and(|value| value.is_external())
    };
    spellings
        .iter()
        .filter_map(|spelling| symbols.find(spelling))
        .find(is_own)
}
