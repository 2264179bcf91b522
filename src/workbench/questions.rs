//! The page's questions, and their answers. An answer has the same name as its question.
//!
//! Lines and columns are counted from 0, unless a comment says otherwise.

use serde::{Deserialize, Serialize};

use super::cells::{CellFormat, CellPlace};
use super::checking::MarkedFinding;
use super::data::MemoryWindow;
use super::editing::FileSurvey;
use super::grading::{GradingChoices, GradingOutcome};
use super::inspecting::{Inspection, ShownScreen};
use super::practising::ChosenProblem;
use super::project::{ProjectFile, ProjectSettings};
use super::running::{Movement, Progress, StartedProgram};
use super::stopping::Breakpoint;
use super::views::{ExplainedProgram, Linking, ShownListing, ShownTrace, Strategies};
use crate::analysis::{Completion, Hover, Position, QuickFix, TextRange};
use crate::grade::Override;
use crate::practice::{Marking, OfferedKind, Worksheet};

#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "ask", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Question {
    SetProject {
        files: Vec<ProjectFile>,
        settings: ProjectSettings,
    },
    SetText {
        file: String,
        text: String,
    },
    /// Turns the attached file into text.
    Decode,
    /// What an editor shows for some lines.
    Survey {
        file: String,
        from: usize,
        to: usize,
    },
    Advice {
        file: String,
    },
    Hover(Position),
    Complete(Position),
    Definition(Position),
    QuickFix {
        file: String,
        notice: usize,
    },
    /// The working of a whole file, or of the line with this number.
    Explain {
        file: String,
        line: Option<usize>,
    },
    ExplainHex {
        code: String,
        values: String,
        machine: String,
    },
    Trace {
        file: String,
    },
    Listing {
        file: String,
    },
    Records {
        file: String,
    },
    Strategies {
        file: String,
    },
    Linking {
        file: String,
    },
    Start {
        file: String,
    },
    /// The program also pauses when one of the `watches` changes.
    SetStops {
        breakpoints: Vec<Breakpoint>,
        watches: Vec<String>,
    },
    Begin {
        movement: Movement,
    },
    /// Goes on with the movement. `now` is in milliseconds since 1970.
    Advance {
        slice: u64,
        now: u64,
    },
    Pause,
    StepBack,
    /// `None` ends the input.
    GiveInput {
        text: Option<String>,
    },
    PressKey {
        code: u8,
    },
    /// With no `format`, each value is shown as the source declares it.
    Inspect {
        memory: MemoryWindow,
        watches: Vec<String>,
        format: Option<CellFormat>,
    },
    Screen,
    ChangeCell {
        place: CellPlace,
        format: CellFormat,
        text: String,
    },
    WrittenFile {
        name: String,
    },
    Check {
        file: String,
        text: String,
        kind: String,
    },
    PracticeMenu,
    Worksheet {
        problem: ChosenProblem,
    },
    Mark {
        problem: ChosenProblem,
        answers: Vec<String>,
    },
    /// Grades the attached files.
    Grade {
        choices: GradingChoices,
    },
    /// Takes one student's file from the attached files.
    HandedFile {
        choices: GradingChoices,
        submission: String,
        file: String,
    },
    /// Reads the attached file.
    ReadOverrides,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "ask", content = "answer", rename_all = "camelCase")]
pub enum PageAnswer {
    SetProject(()),
    SetText(()),
    Decode(String),
    Survey(FileSurvey),
    Advice(Option<String>),
    Hover(Option<Hover>),
    Complete(Option<(TextRange, Vec<Completion>)>),
    Definition(Option<TextRange>),
    QuickFix(Option<QuickFix>),
    Explain(String),
    ExplainHex(String),
    Trace(Box<ShownTrace>),
    Listing(ShownListing),
    Records(Vec<ExplainedProgram>),
    Strategies(Box<Strategies>),
    Linking(Linking),
    Start(StartedProgram),
    /// For each breakpoint, what is wrong with it.
    SetStops(Vec<Option<String>>),
    Begin(Progress),
    Advance(Progress),
    Pause(Progress),
    StepBack(Progress),
    /// The input that the program has not read yet.
    GiveInput(String),
    PressKey(()),
    Inspect(Box<Inspection>),
    Screen(Option<ShownScreen>),
    ChangeCell(Progress),
    /// The file's bytes in Base64.
    WrittenFile(Option<String>),
    Check(Vec<MarkedFinding>),
    PracticeMenu(Vec<OfferedKind>),
    Worksheet(Worksheet),
    Mark(Vec<Marking>),
    Grade(GradingOutcome),
    /// The file's bytes in Base64.
    HandedFile(String),
    ReadOverrides(Vec<Override>),
}
