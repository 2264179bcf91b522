//! Grading: a rubric, the students of a class, their scores and the reports.
//!
//! [`class`] works out who handed in which files, and [`handin`] reads them. [`choice`] chooses
//! a student's file for each task, [`task`] has it judged by `diff` and run, and [`score`] prices
//! what `diff` found. [`report`] writes the result.
//!
//! No step guesses. Where a score is not certain, the result is a [`review`], which the instructor
//! settles with [`overrides`].

mod choice;
mod class;
mod file_names;
mod find_class;
pub mod handin;
mod handouts;
mod includes;
mod names;
mod overrides;
mod record_rules;
mod record_task;
mod report;
mod review;
mod rubric;
mod rubric_file;
mod rubric_keys;
mod score;
mod submission;
mod task;
mod task_grade;
mod tool_task;
mod trial;
mod variables;
mod written_run;
mod written_tool;

#[cfg(test)]
pub use class::RosterError;
pub use class::{
    ClassFiles, GivenContent, GivenPath, Gradebook, Grouping, NamedColumn, Roster, Site, Student,
    is_named_as_archive, list_archive,
};
pub use file_names::is_named_as_program;
pub use find_class::{FindClassError, GivenRoster};
pub use overrides::{Override, Overrides, OverridesError};
pub use report::{Class, ClassError};
pub use review::Review;
pub use rubric::Rubric;
pub use submission::Grade;
pub use tool_task::{OWN_SETTINGS, ToolOutcome, ToolTask};
