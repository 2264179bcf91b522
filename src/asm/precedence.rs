//! Precedence climbing: the method that parses every kind of expression here.

use super::syntax::{Checked, Parsed};

/// A language of operands with operators between them.
pub trait Climb {
    /// What an expression gives: a tree, or a value that is computed at once.
    type Value<'a>;
    type Operator;

    fn operand<'a>(&mut self, input: &'a str) -> Parsed<'a, Self::Value<'a>>;

    /// The text after the operator that continues `left`, that operator, and its precedence. A
    /// higher number binds more tightly.
    fn operator<'a>(
        &self,
        left: &Self::Value<'a>,
        input: &'a str,
    ) -> Option<(&'a str, Self::Operator, u8)>;

    /// Joins two operands. `text` is where the left one starts.
    fn combine<'a>(
        &mut self,
        operator: Self::Operator,
        operands: [Self::Value<'a>; 2],
        text: &'a str,
    ) -> Checked<'a, Self::Value<'a>>;

    /// Parses for as long as the operators have a precedence above `weakest`. In `1+2*3-4`, the
    /// call for the right side of `+` takes `2*3`, and stops at `-`.
    fn climb<'a>(&mut self, input: &'a str, weakest: u8) -> Parsed<'a, Self::Value<'a>> {
        let (mut rest, mut left) = self.operand(input.trim_start())?;
        while let Some((after, operator, precedence)) = self.operator(&left, rest)
            && precedence > weakest
        {
            let (after, right) = self.climb(after, precedence)?;
            left = self.combine(operator, [left, right], input)?;
            rest = after;
        }
        Ok((rest, left))
    }
}
