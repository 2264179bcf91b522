//! The value of an expression: a constant, plus or minus addresses that only a loader can know.

use std::ops::Deref;
use std::sync::Arc;

use smallvec::SmallVec;

use super::symbols::SymbolId;
use crate::isa::{Location, Segment};
use crate::source::{Code, Problem};

/// An address that is not a number yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    /// The start of one of this section's segments.
    Segment(Segment),
    /// The start of a program block: a hidden symbol, defined when the section ends.
    Block(SymbolId),
    External(SymbolId),
}

/// A value of the location counter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RelativeAddress {
    pub anchor: Anchor,
    pub offset: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Term {
    pub anchor: Anchor,
    pub negative: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Value {
    pub constant: i64,
    /// In the order written, which is the order of their M records.
    pub terms: Terms,
}

/// Nearly every value has one term or none, and is then copied as cheaply as a number.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Terms {
    None,
    One(Term),
    Many(Arc<Vec<Term>>),
}

impl Deref for Terms {
    type Target = [Term];

    #[inline]
    fn deref(&self) -> &[Term] {
        match self {
            Terms::None => &[],
            Terms::One(term) => std::slice::from_ref(term),
            Terms::Many(terms) => terms,
        }
    }
}

/// Limits the terms of a value. In a chain of EQUs such as `B EQU A+A`, each step could double
/// them.
const MAX_TERMS: usize = 32;

impl Value {
    pub fn number(constant: i64) -> Value {
        Value {
            constant,
            terms: Terms::None,
        }
    }

    pub fn anchored(anchor: Anchor, offset: u32) -> Value {
        Value {
            constant: offset.into(),
            terms: Terms::One(Term {
                anchor,
                negative: false,
            }),
        }
    }

    /// The number, if this is an absolute value.
    pub fn as_number(&self) -> Option<i64> {
        match self.terms {
            Terms::None => Some(self.constant),
            _ => None,
        }
    }

    /// The anchor, if this is one address plus a constant.
    pub fn anchor(&self) -> Option<Anchor> {
        match self.terms {
            Terms::One(Term {
                anchor,
                negative: false,
            }) => Some(anchor),
            _ => None,
        }
    }

    /// Where this lies, if it is an address in this section or a plain number.
    pub fn location(&self) -> Option<Location> {
        match self.anchor() {
            Some(Anchor::Segment(segment)) => Some(segment.at(self.constant as u32)),
            _ => Some(Segment::Fixed.at(self.as_number()? as u32)),
        }
    }

    /// The distance from `origin`, if it is the same wherever the section is loaded.
    pub fn distance_from(&self, origin: &Value) -> Option<i64> {
        if self.terms != origin.terms {
            return None;
        }
        Some(self.constant.saturating_sub(origin.constant))
    }

    pub fn is_external(&self) -> bool {
        self.terms
            .iter()
            .any(|term| matches!(term.anchor, Anchor::External(_)))
    }

    /// Adds a term, or cancels its opposite.
    pub fn push(&mut self, term: Term) {
        let opposite = Term {
            negative: !term.negative,
            ..term
        };
        let mut terms: SmallVec<[Term; 2]> = SmallVec::from_slice(&self.terms);
        match terms.iter().rposition(|other| *other == opposite) {
            Some(index) => _ = terms.remove(index),
            None => terms.push(term),
        }
        self.terms = match terms[..] {
            [] => Terms::None,
            [only] => Terms::One(only),
            _ => Terms::Many(Arc::new(terms.into_vec())),
        };
    }

    /// Checks the book's rule for relative terms: they must form pairs with opposite signs, as in
    /// `BUFEND-BUFFER`, and at most one positive term may be left over. If there are external
    /// terms, one negative term may be left over instead, because it may pair with one of them.
    pub fn checked(self) -> Result<Value, Problem> {
        let mut net = 0;
        for term in self.terms.iter() {
            if !matches!(term.anchor, Anchor::External(_)) {
                net += if term.negative { -1 } else { 1 };
            }
        }
        if self.terms.len() > MAX_TERMS {
            let message = format!("this expression has more than {MAX_TERMS} relocatable terms");
            Err(Code::Limit.says(message, "compute it when the program runs"))
        } else if net > 1 || net < -i32::from(self.is_external()) {
            let hint = "an expression is absolute if its addresses form pairs such as \
                BUFEND-BUFFER, and relative if one more address is added; to compute with the \
                contents of variables, use instructions such as ADD";
            Err(Code::BadExpression.says("this expression is neither absolute nor relative", hint))
        } else {
            Ok(self)
        }
    }
}

impl From<RelativeAddress> for Value {
    fn from(address: RelativeAddress) -> Value {
        Value::anchored(address.anchor, address.offset)
    }
}

impl From<Location> for Value {
    fn from(location: Location) -> Value {
        Value::anchored(Anchor::Segment(location.segment), location.offset)
    }
}
