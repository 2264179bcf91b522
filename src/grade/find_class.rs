//! The first step of grading a class, which the command and the page share: finding its students,
//! and reading its roster.

use std::io;

use super::handin::NewScratch;
use super::{ClassError, ClassFiles, GivenPath, Grouping, NamedColumn, Roster, Rubric, Site};

/// A roster that has not been read yet.
#[derive(Clone, Copy)]
pub struct GivenRoster<'a> {
    pub bytes: &'a [u8],
    pub named_columns: &'a [NamedColumn],
    /// The title of the assignment's column, if the instructor has given it.
    pub grade_column: Option<&'a str>,
}

#[derive(Debug, thiserror::Error)]
pub enum FindClassError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("there are no submissions to grade")]
    NoSubmissions,
    #[error(transparent)]
    Class(#[from] ClassError),
}

impl GivenRoster<'_> {
    fn read(self, is_for_moodle: bool) -> Result<Roster, ClassError> {
        let mut roster = Roster::read(self.bytes, self.named_columns, is_for_moodle)?;
        roster.grade_title = self.grade_column.map(str::to_owned);
        Ok(roster)
    }
}

impl Rubric {
    /// The roster may show which site the files come from, and the files how to read the roster.
    pub fn find_class(
        &self,
        given: Vec<GivenPath>,
        mut grouping: Grouping,
        roster: Option<GivenRoster>,
        new_scratch: NewScratch,
    ) -> Result<(ClassFiles, Option<Roster>), FindClassError> {
        if let Some(Ok(roster)) = roster.map(|roster| roster.read(false)) {
            grouping.site_of_roster = roster.site();
        }
        let mut found = ClassFiles::find(given, &grouping, new_scratch)?;
        if found.students.is_empty() {
            return Err(FindClassError::NoSubmissions);
        }
        found.doubt_split_students(self);
        let roster = roster.map(|roster| roster.read(found.is_from(Site::Moodle)));
        Ok((found, roster.transpose()?))
    }
}
