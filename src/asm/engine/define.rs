//! Giving a symbol its value, by a label or by EQU.

use super::outline::Mark;
use super::{Encoding, Engine, RENAME_ONE};
use crate::asm::event::Event;
use crate::asm::expr::Expression;
use crate::asm::symbols::{
    Equation, Formula, Leaf, Role, SymbolId, SymbolState, Unresolved, WeakSymbols,
};
use crate::asm::syntax::Name;
use crate::source::{Code, Span};

impl<E: Encoding> Engine<'_, E> {
    pub fn define_label(&mut self, name: Name) {
        self.locate_line();
        if let Some(id) = self.declare(name, Role::Label) {
            self.mark(self.here(), |_| Mark::Label(id));
            self.define(id, SymbolState::Known(self.here().into()));
        }
    }

    /// Defines a label that may be defined many times. The earlier uses of `name` wait for this
    /// definition. From now on the label is called `new_name`, and `name` is a new symbol.
    pub fn define_and_rename(&mut self, name: Name, new_name: &str) {
        self.locate_line();
        if let Some(id) = self.declare(name, Role::Hidden) {
            self.define(id, SymbolState::Known(self.here().into()));
            self.symbols.rename(id, new_name);
        }
    }

    /// Makes the section's name a symbol for its first address. A label may still take the same
    /// name, if nothing has used the name yet or if the label has the same address.
    pub fn define_section_name(&mut self, name: Name) {
        if let Some(id) = self.declare(name, Role::SectionName) {
            self.define(id, SymbolState::Known(self.here().into()));
        }
    }

    /// A symbol for a literal, which gets its address when its pool is placed.
    pub fn new_literal(&mut self, text: &str) -> SymbolId {
        let id = self.symbols.anonymous(text, Role::Literal);
        self.log.note(|| Event::NewLiteral {
            symbol: id.0,
            name: text.into(),
        });
        id
    }

    /// Gives a literal the current address. `span` is the statement that places the pool.
    pub fn place_literal(&mut self, id: SymbolId, span: Span) {
        self.log
            .note(|| Event::Literal(self.symbols[id].name.clone()));
        self.symbols[id].definition = Some(span);
        self.mark(self.here(), |_| Mark::Label(id));
        self.define(id, SymbolState::Known(self.here().into()));
    }

    /// Defines a symbol by an expression, which may have to wait for other symbols.
    pub fn equate(&mut self, name: Name, expression: &Expression) {
        let formula = self.formula(expression);
        self.note_terms(&formula);
        if let Some(id) = self.declare(name, Role::Equate) {
            self.solve(id, formula, expression.text);
        }
    }

    /// A symbol that has the expression's value. Unless the expression is just a name, it is a
    /// hidden symbol, defined as if by EQU.
    pub fn symbol_for(&mut self, expression: &Expression) -> SymbolId {
        let formula = self.formula(expression);
        if let Formula::Atom(Leaf::Symbol(id)) = formula {
            return id;
        }
        let id = self
            .symbols
            .anonymous(&format!("({})", expression.text), Role::Hidden);
        self.symbols[id].definition = Some(expression.span);
        self.solve(id, formula, expression.text);
        id
    }

    /// Logs that the base register is declared to hold a symbol's value.
    pub fn note_base(&mut self, symbol: SymbolId) {
        self.log.note(|| Event::Base(symbol.0));
    }

    /// Marks a name as failed, because the line that should define it has an error. Uses of the
    /// name then cause no further errors.
    pub fn give_up_on(&mut self, name: Name) {
        if !self.is_defined(name.value)
            && let Some(id) = self.declare(name, Role::Equate)
        {
            self.define(id, SymbolState::Failed);
        }
    }

    /// Records where a name is defined. If the name has a definition already, this reports an error
    /// and returns `None`.
    pub(super) fn declare(&mut self, name: Name, role: Role) -> Option<SymbolId> {
        let Name { value: name, span } = name;
        let (id, here) = (self.symbols.intern(name), self.here().into());
        let symbol = &mut self.symbols[id];
        let has_same_address = role == Role::Label
            && matches!(&symbol.state, SymbolState::Known(value) if *value == here);
        let may_be_replaced =
            symbol.role == Role::SectionName && (symbol.first_use.is_none() || has_same_address);
        if !may_be_replaced && let Some(first) = symbol.definition {
            let hint = if span.is_generated() && first.is_generated() {
                E::HINTS.duplicate_in_macro
            } else {
                RENAME_ONE
            };
            let problem = Code::DuplicateSymbol.says(format!("`{name}` is defined twice"), hint);
            self.reporter
                .report_with_note(problem, span, "first defined here", first);
            return None;
        }
        symbol.role = role;
        symbol.definition = Some(span);
        symbol.state = SymbolState::Undefined;
        self.log
            .note(|| Event::Declare(self.symbols.use_of(id, span)));
        Some(id)
    }

    /// Gives a symbol the value of a formula, now or when the formula's own symbols are defined.
    pub(super) fn solve(&mut self, id: SymbolId, formula: Formula, text: &str) {
        self.try_equation(
            id,
            Box::new(Equation {
                formula,
                text: text.to_owned(),
                unknowns: 0,
            }),
        );
        self.resolve_fixups();
    }

    /// Gives a symbol its final state, and then deals with its fix-up list.
    pub(super) fn define(&mut self, id: SymbolId, state: SymbolState) {
        self.set_state(id, state);
        self.resolve_fixups();
    }

    fn set_state(&mut self, id: SymbolId, state: SymbolState) {
        if !matches!(state, SymbolState::Pending(_)) {
            self.section.fixups.symbol_defined(id);
        }
        self.symbols[id].state = state;
        self.note_status(id);
    }

    fn try_equation(&mut self, id: SymbolId, mut equation: Box<Equation>) {
        let state = match self
            .symbols
            .evaluate(&equation.formula, WeakSymbols::Evaluated)
        {
            Ok(value) => SymbolState::Known(value),
            Err(Unresolved::AlreadyReported) => SymbolState::Failed,
            Err(Unresolved::Error(problem)) => {
                self.report(*problem, self.symbols[id].definition.unwrap_or_default());
                SymbolState::Failed
            }
            Err(Unresolved::WaitsFor(unknowns)) => {
                equation.unknowns = unknowns.len();
                for unknown in unknowns {
                    self.section.fixups.add_equate(id, unknown);
                    let name = |id| self.symbols[id].name.clone();
                    self.log.note(|| Event::EquateWaits {
                        symbol: unknown.0,
                        name: name(unknown),
                        waiter: name(id),
                    });
                }
                SymbolState::Pending(equation)
            }
        };
        self.set_state(id, state);
    }

    /// One of the symbols that the EQU `id` waits for has been defined. If it was the last, the EQU
    /// is evaluated.
    pub(super) fn count_down(&mut self, id: SymbolId) {
        match std::mem::replace(&mut self.symbols[id].state, SymbolState::Undefined) {
            SymbolState::Pending(equation) if equation.unknowns == 1 => {
                self.try_equation(id, equation)
            }
            SymbolState::Pending(mut equation) => {
                equation.unknowns -= 1;
                self.set_state(id, SymbolState::Pending(equation));
            }
            settled => self.symbols[id].state = settled,
        }
    }
}
