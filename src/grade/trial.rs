//! Runs of a submission, with their expected output.

use std::sync::Arc;

use foldhash::HashSet;

use super::rubric::Task;
use super::variables::{RunValues, TableItems, set_values, wrong_value};
use crate::asm::Options;
use crate::debug::take_warnings;
use crate::diff::{Cause, Evidence, Finding, Occurrence};
use crate::isa::Segment;
use crate::link::Placed;
use crate::load::{Ending, Execution, LoadedProgram, Loader};
use crate::source::{Code, Diagnostic, Diagnostics, Finder, NO_FILES, Source, count};
use crate::vm::{Buffers, DeviceSettings, Picture};

const LEAST_WORK: u64 = 1_000_000;

/// A run with its expected output.
pub struct Trial {
    pub input: String,
    pub set: RunValues,
    pub expected_values: RunValues,
    pub expected: TrialResult,
    pub devices: DeviceSettings,
    /// Ignores blanks at the ends of lines and of the output.
    pub trim: bool,
    /// Turns the run-time checks on. Their warnings become notes, which cost nothing.
    pub is_checked: bool,
    pub max_steps: u64,
    pub max_output: usize,
}

/// What a run leaves behind.
#[derive(Default)]
pub struct TrialResult {
    /// An expected result may leave the output open.
    pub output: Option<Vec<u8>>,
    pub picture: Option<Arc<Picture>>,
    /// The program had not ended at its step limit.
    pub is_stopped: bool,
    pub wrong_value: Option<Finding>,
}

pub struct RunFailure {
    pub finding: Finding,
    /// The reason, if the fault may lie in how the program was handed in or set up, and not in it.
    pub doubt: Option<String>,
}

impl Trial {
    /// Whether no program can pass both.
    pub(super) fn contradicts(&self, other: &Trial) -> bool {
        let outputs = (&self.expected.output, &other.expected.output);
        self.input == other.input
            && self.set.is_empty()
            && other.set.is_empty()
            && matches!(outputs, (Some(own), Some(others)) if own != others)
    }
}

impl From<Finding> for RunFailure {
    fn from(finding: Finding) -> Self {
        RunFailure {
            finding,
            doubt: None,
        }
    }
}

/// A source may lack only a file that the instructor gave out, have its own `main` beside the
/// driver's, or be written for another tool or encoding. That tool may read an ambiguous line.
fn doubt_about(errors: &Diagnostics) -> Option<String> {
    let doubtful_error = errors.iter().find(|error| {
        matches!(
            error.problem.code,
            Code::Include
                | Code::MissingSharedObject
                | Code::DuplicateDefinition
                | Code::AmbiguousReference
                | Code::Encoding
                | Code::Ambiguous
        )
    });
    match doubtful_error {
        Some(error) => Some(error.message().to_owned()),
        None => errors.advice.clone(),
    }
}

impl Trial {
    fn uses_variables(&self) -> bool {
        !self.set.is_empty() || !self.expected_values.is_empty()
    }

    fn accepts(&self, expected: &[u8], output: &[u8]) -> bool {
        let lines = |bytes: &[u8]| {
            bytes
                .trim_ascii_end()
                .split(|&byte| byte == b'\n')
                .map(|line| line.trim_ascii_end().to_vec())
                .collect::<Vec<_>>()
        };
        output == expected || self.trim && lines(output) == lines(expected)
    }

    /// What is wrong with the result of run `number`, if anything is.
    fn judge(&self, number: usize, result: &TrialResult) -> Option<Finding> {
        if let Some(mut finding) = result.wrong_value.clone() {
            finding
                .explanation
                .message
                .insert_str(0, &format!("run {number} "));
            return Some(finding);
        }
        if let (Some(expected), Some(actual)) = (&self.expected.picture, result.picture.clone())
            && *expected != actual
        {
            let wrong = expected.differences(&actual);
            let (column, row) = wrong[0];
            let message = format!(
                "run {number} ends with another screen; it differs in {}, first at column {column} \
                 of row {row}, counted from 0",
                count(wrong.len(), "cell")
            );
            let pictures = Occurrence::default().between(
                Evidence::Picture(expected.clone()),
                Evidence::Picture(actual),
            );
            return Some(Cause::WrongScreen.says(message).at(pictures));
        }
        let (expected, output) = (self.expected.output.as_ref()?, result.output.as_ref()?);
        (!self.accepts(expected, output)).then(|| {
            let input = quoted(self.input.as_bytes());
            let message = format!("run {number}, with the input {input}, prints something else");
            let outputs = Occurrence::default().between_texts(quoted(expected), quoted(output));
            Cause::WrongOutput.says(message).at(outputs)
        })
    }
}

/// Runs a program with nothing but the trial's input to read, and returns what it leaves. The
/// warnings of the checks are added to `notes`.
pub fn run_program(
    source: &Source,
    with: &[Source],
    options: &Options,
    finder: &Finder,
    trial: &Trial,
    notes: &mut Vec<String>,
) -> Result<TrialResult, Box<RunFailure>> {
    let mut run = |tables| run_once(source, with, options, finder, (trial, tables), notes);
    let is_right = |result: &Result<TrialResult, _>| {
        result.as_ref().is_ok_and(|it| trial.judge(0, it).is_none())
    };
    let with_words = run(TableItems::Words);
    if !trial.uses_variables() || is_right(&with_words) {
        return with_words;
    }
    let with_bytes = run(TableItems::Bytes);
    if is_right(&with_bytes) {
        with_bytes
    } else {
        with_words
    }
}

fn run_once(
    source: &Source,
    with: &[Source],
    options: &Options,
    finder: &Finder,
    (trial, tables): (&Trial, TableItems),
    notes: &mut Vec<String>,
) -> Result<TrialResult, Box<RunFailure>> {
    let failure = |error: &Diagnostic| {
        let place = error
            .place
            .as_ref()
            .filter(|place| place.source.is_same_file(source));
        let explanation = Cause::RunFailed.says(error.message()).because(error.hint());
        explanation.at(Occurrence::on_line(place.map(|place| place.line_number())))
    };
    let failed = |message: String| Cause::RunFailed.says(message).at(Occurrence::default());
    // The rubric's files come first, but they may be only subroutines for the submission.
    let loader = Loader {
        enters_first_file: false,
        makes_outline: trial.is_checked || trial.uses_variables(),
        ..Loader::new(options, finder)
    };
    let sources: Vec<Source> = with.iter().chain([source]).cloned().collect();
    let mut program = loader.load(&sources).map_err(|errors| {
        let first = errors.iter().find(|error| error.is_error());
        RunFailure {
            finding: first.map_or_else(|| failed("it does not load".into()), failure),
            doubt: doubt_about(&errors),
        }
    })?;
    if bypasses_driver(&program, source, with) {
        let reason = "the program starts in the student's own file, so the driver would not run";
        return Err(Box::new(RunFailure {
            finding: failed(reason.into()),
            doubt: Some(reason.into()),
        }));
    }
    // The rubric decides the devices, so a comment in a submission cannot change them.
    program.devices = trial.devices.clone();
    let mut host = Buffers::with_input(trial.input.as_bytes(), trial.max_output);
    // A small step limit must not fail a program that fills one buffer, or prints all that it may.
    host.work_left = trial
        .max_steps
        .max(LEAST_WORK)
        .saturating_add(trial.max_output as u64);
    // A running program could otherwise open any of the rubric's files as a shared object.
    let loader = Loader {
        finder: &NO_FILES,
        ..loader
    };
    let mut execution =
        Execution::start(program, &loader, &[], host).with_step_limit(trial.max_steps);
    // The student may only have chosen another name, so the instructor should look.
    let lacks_variable = |reason: String| RunFailure {
        finding: failed(reason.clone()),
        doubt: Some(reason),
    };
    set_values(&mut execution, &trial.set, tables).map_err(lacks_variable)?;
    // The checks would take the values of `set` for values that were never set.
    if trial.is_checked && trial.set.is_empty() {
        execution.start_checks();
    }
    let ending = execution.run_unattended();
    for note in take_warnings(&mut execution).iter().map(as_note) {
        if !notes.contains(&note) {
            notes.push(note);
        }
    }
    let picture = execution.picture().map(Arc::new);
    // A game need not end. Its screen is judged as it is at the limit.
    let is_stopped = matches!(ending, Ending::Fault(_))
        && picture.is_some()
        && execution.cpu.steps() >= trial.max_steps;
    match ending {
        Ending::Fault(fault) if !is_stopped => {
            let mut finding = failure(&fault);
            if let (Some(hint), false) = (&mut finding.explanation.because, trial.input.is_empty())
            {
                *hint += &format!(" (the input was {})", quoted(trial.input.as_bytes()));
            }
            Err(Box::new(finding.into()))
        }
        Ending::Io(_) => {
            let message = format!("the program writes more than {} bytes", trial.max_output);
            Err(Box::new(failed(message).into()))
        }
        Ending::Finished(_) | Ending::Fault(_) => Ok(TrialResult {
            wrong_value: wrong_value(&execution, &trial.expected_values, tables)
                .map_err(lacks_variable)?,
            output: Some(execution.host.output),
            picture,
            is_stopped,
        }),
    }
}

/// Whether the program starts in the student's file, although a file of the rubric calls that
/// file and is not called by it. A student may have left a `main` in for their own tests.
fn bypasses_driver(program: &LoadedProgram, source: &Source, with: &[Source]) -> bool {
    let (mut own, mut given) = (Vec::new(), Vec::new());
    for placed in program.linker.placed() {
        match with
            .iter()
            .any(|it| it.is_same_file(&placed.module.source()))
        {
            true => given.push(placed),
            false if source.is_same_file(&placed.module.source()) => own.push(placed),
            false => {}
        }
    }
    let uses = |users: &[&Placed], owners: &[&Placed]| {
        let mut defined = owners.iter().flat_map(|it| &it.module.definitions);
        let needed = HashSet::from_iter(
            users
                .iter()
                .flat_map(|it| &it.module.references)
                .map(|it| &it.name),
        );
        defined.any(|it| needed.contains(&it.name))
    };
    let has_entry = |it: &&Placed| {
        it.addresses(Segment::Text)
            .contains(&u64::from(program.entry))
    };
    own.iter().any(has_entry) && uses(&given, &own) && !uses(&own, &given)
}

impl Task {
    /// One failure for each run that fails.
    pub(super) fn run_trials(
        &self,
        source: &Source,
        finder: &Finder,
        notes: &mut Vec<String>,
    ) -> Vec<RunFailure> {
        let mut failures = Vec::new();
        for (number, trial) in (1..).zip(&self.trials) {
            match run_program(source, &self.with, &self.options, finder, trial, notes) {
                Ok(result) => failures.extend(trial.judge(number, &result).map(RunFailure::from)),
                Err(failure) => failures.push(*failure),
            }
        }
        failures
    }
}

fn as_note(warning: &Diagnostic) -> String {
    let place = warning
        .place
        .as_ref()
        .map(|place| format!(" at {place}"))
        .unwrap_or_default();
    let others = warning
        .notes
        .iter()
        .map(|(place, text)| format!("; {place}: {text}"));
    format!(
        "A warning{place}, which costs nothing: {}{}.",
        warning.message(),
        String::from_iter(others)
    )
}

fn quoted(bytes: &[u8]) -> String {
    const LONGEST: usize = 200;
    match bytes.split_at_checked(LONGEST) {
        Some((start, [_, ..])) => format!("\"{}\"...", start.escape_ascii()),
        _ => format!("\"{}\"", bytes.escape_ascii()),
    }
}
