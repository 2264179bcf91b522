//! Judging object programs: alone, against a reference, against each other, and by the class.

mod check;
mod compare;
mod diff;
mod finding;
mod machine;
mod reference;
mod report;
mod rubric;
mod score;
mod section;
mod sic;
mod trial;

pub use compare::compare;
pub use report::Class;
pub use rubric::Rubric;
pub use score::Submitted;
