//! A rubric as it is used. `rubric_file.rs` reads one from TOML.

use super::file_names::matches_pattern;
use super::handin::Upload;
use super::tool_task::ToolTask;
use super::trial::Trial;
use crate::asm::Options;
use crate::diff::{Aspect, ExpectedTable, OwnModifications, Reference};
use crate::object::ObjectFile;
use crate::source::{Diagnostics, Finder, Source};

pub struct Rubric {
    pub title: String,
    pub tasks: Vec<Task>,
    /// An autograder's results may show the expected code and the lines of the reference.
    pub shows_answers: bool,
    /// The files and folders that every student was given, if the rubric says.
    pub handouts: Option<Vec<String>>,
    /// The rubric's own file, or the reference that stands for one.
    pub source: Source,
    /// Finds what the rubric's own files include.
    pub finder: Finder,
}

pub struct Task {
    pub name: String,
    pub points: f64,
    /// Which of a student's files answers it; `*` stands for anything.
    pub file: Option<String>,
    pub options: Options,
    pub expected: Expected,
    /// What SIC/XE would give, if neither the task nor its reference rules that machine out.
    pub expected_for_xe: Option<Expected>,
    /// Files that are linked with the submission to run it.
    pub with: Vec<Source>,
    /// The programs of the other tasks. A student may hand in their sources with their records.
    pub other_programs: Vec<ObjectFile>,
    pub weights: Weights,
    pub trials: Vec<Trial>,
}

/// What a student hands in for a task.
pub enum Expected {
    Records(Reference, RecordRules),
    /// A listing, a symbol table, an intermediate file, a load map or a memory dump.
    Table(Reference, Box<ExpectedTable>),
    /// A source, which is judged only by its runs.
    Program,
    /// An assembler, a loader or a macro processor of the student's own.
    Tool(ToolTask),
}

/// What a task asks of records, beyond that they hold the right program.
pub struct RecordRules {
    pub own_modifications: OwnModifications,
    pub longest_record: Option<usize>,
    /// The most that a submission with no fix-up records can score, if they are required.
    pub without_fixups: Option<f64>,
    pub insists_on_style: bool,
    pub judges_layout: bool,
    /// A student who hands in no records may hand in a listing.
    pub accepts_listing: bool,
}

#[derive(Clone, Copy)]
pub struct Weights(pub [(Aspect, f64); 7]);

impl Default for Weights {
    fn default() -> Self {
        Weights([
            (Aspect::Form, 10.0),
            (Aspect::Bytes, 60.0),
            (Aspect::Relocation, 15.0),
            (Aspect::Linkage, 10.0),
            (Aspect::Entry, 5.0),
            (Aspect::Layout, 0.0),
            (Aspect::Runs, 25.0),
        ])
    }
}

impl Weights {
    pub fn of(&self, aspect: Aspect) -> f64 {
        let entry = self.0.iter().find(|(other, _)| *other == aspect);
        entry.map_or(0.0, |&(_, weight)| weight)
    }
}

impl Task {
    pub(super) fn takes(&self, upload: &Upload) -> bool {
        match &self.file {
            Some(pattern) => upload.is_typed_answer || matches_pattern(upload, pattern),
            None => true,
        }
    }

    pub fn reference(&self) -> Option<&Reference> {
        match &self.expected {
            Expected::Records(reference, _) | Expected::Table(reference, _) => Some(reference),
            Expected::Program | Expected::Tool(_) => None,
        }
    }
}

impl Rubric {
    /// The tasks that run the students' own programs, in order.
    pub fn tool_tasks(&self) -> impl Iterator<Item = &ToolTask> {
        self.tasks.iter().filter_map(|task| match &task.expected {
            Expected::Tool(tool) => Some(tool),
            _ => None,
        })
    }

    /// Reads a rubric. A source or an object program makes one task, with the usual weights.
    pub fn new(source: &Source, options: &Options, finder: &Finder) -> Result<Rubric, Diagnostics> {
        let has_table = |line: &str| line.trim_start().starts_with('[') && line.contains("task");
        if source.text().lines().any(has_table) || source.name().ends_with(".toml") {
            return super::rubric_file::read(source, options, finder);
        }
        super::rubric_file::of_reference(source, options, finder)
    }
}
