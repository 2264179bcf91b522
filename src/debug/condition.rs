//! The condition of a breakpoint, such as `$t0 == 10`.

use std::cmp::Ordering::{self, Equal, Greater, Less};
use std::fmt;

use super::{DebugError, Debugger};
use crate::vm::Host;

/// Each comparison, and the results for which it holds. The longer signs come first.
const COMPARISONS: [(&str, &[Ordering]); 7] = [
    ("==", &[Equal]),
    ("!=", &[Less, Greater]),
    ("<=", &[Less, Equal]),
    (">=", &[Greater, Equal]),
    ("<", &[Less]),
    (">", &[Greater]),
    ("=", &[Equal]),
];

/// Its operands are looked up each time, because the address of one such as `4($sp)` changes.
pub struct BreakCondition {
    left: String,
    comparison: (&'static str, &'static [Ordering]),
    right: String,
}

impl<H: Host> Debugger<H> {
    pub fn condition(&self, text: &str) -> Result<BreakCondition, DebugError> {
        let split =
            |comparison: (&'static str, _)| Some((comparison, text.split_once(comparison.0)?));
        let (comparison, (left, right)) = COMPARISONS
            .into_iter()
            .find_map(split)
            .ok_or(DebugError::NoComparison)?;
        let [left, right] = [left, right].map(|side| side.trim().to_owned());
        for (side, other) in [(&left, &right), (&right, &left)] {
            match self.evaluate(side, other) {
                // A pointer may have no memory yet.
                Ok(_) | Err(DebugError::NoMemory(_)) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(BreakCondition {
            left,
            comparison,
            right,
        })
    }

    pub(super) fn holds(&self, condition: &BreakCondition) -> bool {
        let (Ok(left), Ok(right)) = (
            self.evaluate(&condition.left, &condition.right),
            self.evaluate(&condition.right, &condition.left),
        ) else {
            return false;
        };
        left.partial_cmp(&right)
            .is_some_and(|order| condition.comparison.1.contains(&order))
    }
}

impl fmt::Display for BreakCondition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {}", self.left, self.comparison.0, self.right)
    }
}
