//! The symbol table of one section (the book's SYMTAB), and the evaluation of expressions with it.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use foldhash::HashMap;
use smallvec::{SmallVec, smallvec};

use super::event::SymbolUse;
use super::expr::{Expr, Operator};
use super::syntax::packed;
use super::value::{Anchor, RelativeAddress, Term, Value};
use crate::isa::{PerSegment, Segment};
use crate::source::{Code, Problem, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SymbolId(pub u32);

impl SymbolId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// An atom with its name looked up.
#[derive(Clone, Copy, Debug)]
pub enum Leaf {
    Number(i64),
    Symbol(SymbolId),
    Address(RelativeAddress),
}

/// An expression whose names have been looked up in the symbol table.
pub type Formula = Expr<Leaf>;

impl Formula {
    /// The symbols that it names, from left to right.
    pub fn symbols(&self) -> Vec<SymbolId> {
        let mut symbols = Vec::new();
        self.each(&mut |leaf| {
            if let Leaf::Symbol(id) = *leaf {
                symbols.push(id);
            }
        });
        symbols
    }
}

impl From<SymbolId> for Formula {
    fn from(id: SymbolId) -> Formula {
        Expr::Atom(Leaf::Symbol(id))
    }
}

#[derive(Debug)]
pub struct Symbol {
    pub name: Arc<str>,
    pub role: Role,
    pub state: SymbolState,

    pub first_use: Option<Span>,
    pub definition: Option<Span>,
    pub is_weak: bool,
}

impl Symbol {
    fn value(&self) -> Option<&Value> {
        match &self.state {
            SymbolState::Known(value) => Some(value),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Label,
    Equate,
    External,
    SectionName,
    Literal,
    /// A block's origin or a BASE expression.
    Hidden,
}

#[derive(Debug)]
pub enum SymbolState {
    Undefined,
    /// Defined in terms of symbols that have no value yet.
    Pending(Box<Equation>),
    Known(Value),
    /// Has no value because of an error that is already reported.
    Failed,
}

#[derive(Debug)]
pub struct Equation {
    pub formula: Formula,
    pub text: String,
    /// How many symbols it still waits for: the `&n` of Fig. 2.21.
    pub unknowns: usize,
}

/// What a weak symbol stands for. Another module's definition may replace it at link time.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum WeakSymbols {
    /// It stands for this section's own definition.
    Evaluated,
    /// It stays a name, so that the linker can choose the definition.
    LeftToLinker,
}

/// Why an expression has no value, or an item no bytes.
#[derive(Debug)]
pub enum Unresolved {
    /// These symbols have no value yet.
    WaitsFor(SmallVec<[SymbolId; 2]>),
    /// The definition of a symbol had an error, and that error is reported already.
    AlreadyReported,
    Error(Box<Problem>),
}

impl From<Problem> for Unresolved {
    fn from(problem: Problem) -> Unresolved {
        Unresolved::Error(Box::new(problem))
    }
}

#[derive(Debug, Default)]
pub struct Symbols {
    table: Vec<Symbol>,
    /// Nearly every name is short, and a number is quicker to look up than a string.
    short_ids: HashMap<u64, SymbolId>,
    long_ids: HashMap<Arc<str>, SymbolId>,
    /// Whether an address in the section may be multiplied and divided.
    pub addresses_are_numbers: bool,
}

impl Symbols {
    /// A mention of a symbol, for an event.
    pub fn use_of(&self, id: SymbolId, span: Span) -> SymbolUse {
        SymbolUse {
            symbol: id.0,
            name: self[id].name.clone(),
            span,
        }
    }

    #[inline(always)]
    pub fn find(&self, name: &str) -> Option<SymbolId> {
        match packed(name) {
            Some(key) => self.short_ids.get(&key).copied(),
            None => self.long_ids.get(name).copied(),
        }
    }

    /// The symbol that this section itself defines with this name. The name is also tried in upper
    /// case and in lower case.
    pub fn find_own(&self, name: &str) -> Option<SymbolId> {
        for spelling in [name, &name.to_uppercase(), &name.to_lowercase()] {
            let Some(id) = self.find(spelling) else {
                continue;
            };
            let is_external = matches!(self.settled_value(id), Ok(value) if value.is_external());
            if self[id].definition.is_some() && !is_external {
                return Some(id);
            }
        }
        None
    }

    #[inline(always)]
    pub fn intern(&mut self, name: &str) -> SymbolId {
        match self.find(name) {
            Some(id) => id,
            None => self.enter(name),
        }
    }

    fn enter(&mut self, name: &str) -> SymbolId {
        let id = self.anonymous(name, Role::Label);
        self.bind(name, id);
        id
    }

    fn bind(&mut self, name: &str, id: SymbolId) {
        match packed(name) {
            Some(key) => self.short_ids.insert(key, id),
            None => self.long_ids.insert(name.into(), id),
        };
    }

    /// Makes another name find this symbol, and frees its own name for a new symbol.
    pub fn rename(&mut self, id: SymbolId, name: &str) {
        let old = &self.table[id.index()].name;
        match packed(old) {
            Some(key) => self.short_ids.remove(&key),
            None => self.long_ids.remove(old),
        };
        self.bind(name, id);
    }

    /// Adds a symbol that the source cannot refer to. Its name is used only in traces and messages.
    pub fn anonymous(&mut self, name: &str, role: Role) -> SymbolId {
        self.table.push(Symbol {
            name: name.into(),
            role,
            state: SymbolState::Undefined,
            first_use: None,
            definition: None,
            is_weak: false,
        });
        SymbolId(self.table.len() as u32 - 1)
    }

    /// Every symbol, in order of first appearance.
    pub fn iter(&self) -> impl Iterator<Item = (SymbolId, &Symbol)> {
        (0..).map(SymbolId).zip(&self.table)
    }

    /// The first symbol that has another number, or another value, in the other table.
    pub fn first_difference<'a>(&'a self, other: &'a Symbols) -> Option<&'a str> {
        for index in 0..self.table.len().max(other.table.len()) {
            match (self.table.get(index), other.table.get(index)) {
                (Some(a), Some(b)) if a.name == b.name && a.value() == b.value() => {}
                (Some(symbol), _) | (None, Some(symbol)) => return Some(&symbol.name),
                (None, None) => {}
            }
        }
        None
    }

    /// The symbols that the source has given a definition.
    pub fn defined(&self) -> impl Iterator<Item = (SymbolId, &Symbol)> {
        self.iter().filter(|(_, symbol)| {
            symbol.definition.is_some() && !matches!(symbol.role, Role::Literal | Role::Hidden)
        })
    }

    /// The names of the symbols that are plain numbers.
    pub fn constants(&self) -> impl Iterator<Item = Arc<str>> {
        let is_number = |id| {
            self.settled_value(id)
                .is_ok_and(|it| it.as_number().is_some())
        };
        self.defined()
            .filter(move |&(id, _)| is_number(id))
            .map(|(_, symbol)| symbol.name.clone())
    }

    /// The address of each label and section name, after the segments have moved by `moves`.
    pub fn labels(&self, moves: &PerSegment<u32>) -> Vec<(Arc<str>, u32)> {
        let mut labels = Vec::new();
        for (id, symbol) in self.defined() {
            if let Ok(value) = self.settled_value(id)
                && value.anchor().is_some()
                && let Some(location) = value.location()
                && location.segment != Segment::Bss
            {
                labels.push((symbol.name.clone(), moves.address(location)));
            }
        }
        labels
    }

    /// The value of a formula, or every symbol that it must wait for.
    #[inline(always)]
    pub fn evaluate(&self, formula: &Formula, weak: WeakSymbols) -> Result<Value, Unresolved> {
        match *formula {
            Expr::Atom(leaf) => self.value_of_leaf(leaf, weak),
            Expr::Binary(..) => self.checked(self.compute(formula, weak)?),
        }
    }

    fn checked(&self, value: Value) -> Result<Value, Unresolved> {
        match value.clone().checked() {
            Err(_) if self.addresses_are_numbers && !value.is_external() => {
                self.absolute(value).map(Value::number)
            }
            checked => Ok(checked?),
        }
    }

    fn compute(&self, formula: &Formula, weak: WeakSymbols) -> Result<Value, Unresolved> {
        match *formula {
            Expr::Atom(leaf) => self.value_of_leaf(leaf, weak),
            Expr::Binary(operator, ref sides) => {
                let left = self.compute(&sides[0], weak);
                let right = self.compute(&sides[1], weak);
                self.combine(operator, [left, right])
            }
        }
    }

    #[inline(always)]
    fn value_of_leaf(&self, leaf: Leaf, weak: WeakSymbols) -> Result<Value, Unresolved> {
        let id = match leaf {
            Leaf::Number(number) => return Ok(Value::number(number)),
            Leaf::Address(address) => return Ok(address.into()),
            Leaf::Symbol(id) => id,
        };
        // A symbol that pass 1 did not find is reported as a phase error when the section ends.
        let Some(symbol) = self.table.get(id.index()) else {
            return Err(Unresolved::AlreadyReported);
        };
        match &symbol.state {
            SymbolState::Known(_) if symbol.is_weak && weak == WeakSymbols::LeftToLinker => {
                Ok(Value::anchored(Anchor::External(id), 0))
            }
            SymbolState::Known(value) => Ok(value.clone()),
            SymbolState::Undefined | SymbolState::Pending(_) => {
                Err(Unresolved::WaitsFor(smallvec![id]))
            }
            SymbolState::Failed => Err(Unresolved::AlreadyReported),
        }
    }

    /// Applies an operator to the results of its two sides. A failed symbol counts first, then a
    /// symbol with no value yet, and then any other error. With this order, all strategies report
    /// the same error, no matter when they try the formula.
    fn combine(
        &self,
        operator: Operator,
        sides: [Result<Value, Unresolved>; 2],
    ) -> Result<Value, Unresolved> {
        match sides {
            [Err(Unresolved::AlreadyReported), _] | [_, Err(Unresolved::AlreadyReported)] => {
                Err(Unresolved::AlreadyReported)
            }
            [
                Err(Unresolved::WaitsFor(mut unknowns)),
                Err(Unresolved::WaitsFor(mut more)),
            ] => {
                more.retain(|id| !unknowns.contains(id));
                unknowns.extend(more);
                Err(Unresolved::WaitsFor(unknowns))
            }
            [Err(reason @ Unresolved::WaitsFor(_)), _]
            | [_, Err(reason @ Unresolved::WaitsFor(_))]
            | [Err(reason), _]
            | [_, Err(reason)] => Err(reason),
            [Ok(left), Ok(right)] => match operator {
                Operator::Add | Operator::Subtract => sum(left, operator, &right),
                _ => Ok(Value::number(arithmetic(
                    operator,
                    self.absolute(left)?,
                    self.absolute(right)?,
                )?)),
            },
        }
    }

    /// The value with the origin of each program block replaced by that block's address in the
    /// section.
    #[inline(always)]
    pub fn settle(&self, value: Value) -> Result<Value, Unresolved> {
        if value
            .terms
            .iter()
            .any(|term| matches!(term.anchor, Anchor::Block(_)))
        {
            self.place_blocks(value)
        } else {
            Ok(value)
        }
    }

    fn place_blocks(&self, value: Value) -> Result<Value, Unresolved> {
        let mut settled = Value::number(value.constant);
        for term in value.terms.iter() {
            let part = match term.anchor {
                Anchor::Block(origin) => self.evaluate(&origin.into(), WeakSymbols::Evaluated)?,
                anchor => Value::anchored(anchor, 0),
            };
            let operator = if term.negative {
                Operator::Subtract
            } else {
                Operator::Add
            };
            settled = sum(settled, operator, &part)?;
        }
        Ok(settled)
    }

    pub fn settled_value(&self, id: SymbolId) -> Result<Value, Unresolved> {
        self.settle(self.evaluate(&id.into(), WeakSymbols::Evaluated)?)
    }

    fn absolute(&self, value: Value) -> Result<i64, Unresolved> {
        let value = self.settle(value)?;
        if value.terms.is_empty() || self.addresses_are_numbers && !value.is_external() {
            return Ok(value.constant);
        }
        let message = "an address can only be added to or subtracted from";
        let hint = "an address changes when the program is relocated; use the difference of \
            two addresses, such as BUFEND-BUFFER, which does not";
        Err(Code::BadExpression.says(message, hint).into())
    }
}

/// Adds or subtracts two values. `operator` is `Add` or `Subtract`.
fn sum(mut left: Value, operator: Operator, right: &Value) -> Result<Value, Unresolved> {
    let subtract = operator == Operator::Subtract;
    left.constant = arithmetic(operator, left.constant, right.constant)?;
    for &term in right.terms.iter() {
        left.push(Term {
            negative: term.negative != subtract,
            ..term
        });
    }
    Ok(left)
}

fn arithmetic(operator: Operator, left: i64, right: i64) -> Result<i64, Problem> {
    match (operator.apply(left, right), operator) {
        (Some(result), _) => Ok(result),
        (None, Operator::Divide | Operator::Remainder) if right == 0 => {
            let hint = "check the value of the divisor";
            Err(Code::BadExpression.says("this expression divides by zero", hint))
        }
        (None, _) => {
            let hint = "no field holds more than 32 bits";
            Err(Code::ValueRange.says("this expression overflows", hint))
        }
    }
}

impl Index<SymbolId> for Symbols {
    type Output = Symbol;

    fn index(&self, id: SymbolId) -> &Symbol {
        &self.table[id.index()]
    }
}

impl IndexMut<SymbolId> for Symbols {
    fn index_mut(&mut self, id: SymbolId) -> &mut Symbol {
        &mut self.table[id.index()]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn table(symbols: &[(&str, i64)]) -> Symbols {
        let mut table = Symbols::default();
        for &(name, value) in symbols {
            let id = table.intern(name);
            table[id].state = SymbolState::Known(Value::number(value));
        }
        table
    }

    #[test]
    fn two_passes_must_agree_on_the_order_and_the_values_of_symbols() {
        let first_pass = table(&[("A", 1), ("B", 2)]);
        let difference = |symbols| {
            table(symbols)
                .first_difference(&first_pass)
                .map(str::to_owned)
        };
        assert_eq!(difference(&[("A", 1), ("B", 2)]), None);
        assert_eq!(difference(&[("A", 1), ("B", 3)]).unwrap(), "B");
        assert_eq!(difference(&[("B", 2), ("A", 1)]).unwrap(), "B");
        assert_eq!(difference(&[("A", 1)]).unwrap(), "B");
        assert_eq!(difference(&[("A", 1), ("B", 2), ("C", 3)]).unwrap(), "C");
    }
}
