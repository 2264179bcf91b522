//! Checking a student's own records or tables, and assembling by hand.

use serde_json::json;

use super::project::Project;
use super::{Answered, Refusal};
use crate::diff::{
    ExerciseId, ExpectedTable, Finding, Level, Reference, ShownFinding, TableError, TableKind,
    check_size, differences, exercises, judge_exercise, judge_if_listing,
};
use crate::isa::Named;
use crate::load::Input;
use crate::object::ObjectFile;
use crate::source::Source;

impl Project {
    fn reference(&self, file: &str) -> Answered<Reference> {
        Ok(Reference::new(Input::new(
            self.source(file)?,
            &self.options,
            &self.finder(),
        ))?)
    }

    /// `kind` names a kind of table. Any other name means records or a listing.
    pub fn check(&self, file: &str, text: &str, kind: &str) -> Answered {
        let (reference, actual) = (self.reference(file)?, Source::new("your text", text)?);
        let findings = match TableKind::named(kind) {
            Some(kind) => {
                match ExpectedTable::new(&reference, kind, &self.options, self.load_address()?) {
                    Ok(table) => table.judge(&reference, &actual).findings,
                    Err(TableError::CannotLoad(errors)) => return Err(errors.into()),
                    Err(error) => {
                        return Err(Refusal::saying(error.to_string(), "choose a source"));
                    }
                }
            }
            None => match judge_if_listing(&reference, &actual) {
                Some(judgement) => judgement.findings,
                None => {
                    check_size(&ObjectFile::read(&actual))?;
                    differences(&reference, &actual, Level::Program)
                }
            },
        };
        let show = |finding: &Finding| {
            let places = || finding.occurrences.iter();
            let statements = places().filter_map(|it| it.statement.as_ref());
            json!({
                "finding": ShownFinding::new(finding, reference.target(), Some(&actual)),
                "sourceLines": Vec::from_iter(statements.map(|it| it.line)),
                "ownLines": Vec::from_iter(places().filter_map(|it| it.line)),
            })
        };
        Ok(findings.iter().map(show).collect())
    }

    pub fn exercises(&self, file: &str) -> Answered {
        Ok(json!(exercises(&self.reference(file)?)))
    }

    pub fn judge_exercise(&self, file: &str, id: ExerciseId, typed: &str) -> Answered {
        const MOST_DIGITS: usize = 32;
        let joined = String::from_iter(typed.split_whitespace()).to_uppercase();
        let digits = joined.trim_start_matches("0X");
        if !(1..=MOST_DIGITS).contains(&digits.len())
            || !digits.bytes().all(|it| it.is_ascii_hexdigit())
        {
            return Err(Refusal::saying(
                "this is not object code",
                "type hex digits, such as 03201A",
            ));
        }
        let mut reference = self.reference(file)?;
        let findings = judge_exercise(&mut reference, id, digits);
        let findings =
            findings.ok_or_else(|| Refusal::saying("the source has changed", "start again"))?;
        Ok(json!(findings.first().map(|it| ShownFinding::new(
            it,
            reference.target(),
            None
        ))))
    }
}
