//! Runs of a submission, with their expected output.

use super::rubric::Task;
use crate::asm::Options;
use crate::diff::{Cause, Finding, Occurrence};
use crate::load::{Ending, Execution, Loader};
use crate::source::{Diagnostic, Finder, NO_FILES, Source};
use crate::vm::Buffers;

const LEAST_WORK: u64 = 1_000_000;

/// A run with its expected output.
pub struct Trial {
    pub input: String,
    pub output: Vec<u8>,
    /// Ignores blanks at the ends of lines and of the output.
    pub trim: bool,
    pub max_steps: u64,
    pub max_output: usize,
}

impl Trial {
    fn accepts(&self, output: &[u8]) -> bool {
        let lines = |bytes: &[u8]| {
            bytes
                .trim_ascii_end()
                .split(|&byte| byte == b'\n')
                .map(|line| line.trim_ascii_end().to_vec())
                .collect::<Vec<_>>()
        };
        output == self.output || self.trim && lines(output) == lines(&self.output)
    }
}

/// Runs a program with nothing but the trial's input to read, and returns its output.
pub fn run_program(
    source: &Source,
    with: &[Source],
    options: &Options,
    finder: &Finder,
    trial: &Trial,
) -> Result<Vec<u8>, Finding> {
    let failure = |error: &Diagnostic| {
        let place = error
            .place
            .as_ref()
            .filter(|place| place.source.name() == source.name());
        let explanation = Cause::RunFailed.says(error.message()).because(error.hint());
        explanation.at(Occurrence::on_line(place.map(|place| place.line_number())))
    };
    let failed = |message: String| Cause::RunFailed.says(message).at(Occurrence::default());
    // The rubric's files come first, but they may be only subroutines for the submission.
    let loader = Loader {
        enters_first_file: false,
        ..Loader::new(options, finder)
    };
    let sources: Vec<Source> = with.iter().chain([source]).cloned().collect();
    let program = loader.load(&sources).map_err(|errors| {
        let first = errors.iter().find(|error| error.is_error());
        first.map_or_else(|| failed("it does not load".into()), failure)
    })?;
    let mut host = Buffers::with_input(trial.input.as_bytes(), trial.max_output);
    // A small step limit must not fail a program that fills one buffer.
    host.work_left = trial.max_steps.max(LEAST_WORK);
    let mut execution =
        Execution::start(program, &loader, &[], host).with_step_limit(trial.max_steps);
    match execution.run_unattended() {
        Ending::Finished(_) => Ok(execution.host.output),
        Ending::Fault(fault) => Err(failure(&fault)),
        Ending::Io(_) => Err(failed(format!(
            "the program writes more than {} bytes",
            trial.max_output
        ))),
    }
}

impl Task {
    /// One finding for each run that fails.
    pub(super) fn run_trials(&self, source: &Source) -> Vec<Finding> {
        let mut findings = Vec::new();
        for (number, trial) in (1..).zip(&self.trials) {
            match run_program(source, &self.with, &self.options, &NO_FILES, trial) {
                Ok(output) if trial.accepts(&output) => {}
                Ok(output) => {
                    let input = quoted(trial.input.as_bytes());
                    let message =
                        format!("run {number}, with the input {input}, prints something else");
                    let outputs =
                        Occurrence::default().between_texts(quoted(&trial.output), quoted(&output));
                    findings.push(Cause::WrongOutput.says(message).at(outputs));
                }
                Err(failure) => findings.push(failure),
            }
        }
        findings
    }
}

fn quoted(bytes: &[u8]) -> String {
    const LONGEST: usize = 200;
    match bytes.split_at_checked(LONGEST) {
        Some((start, [_, ..])) => format!("\"{}\"...", start.escape_ascii()),
        _ => format!("\"{}\"", bytes.escape_ascii()),
    }
}
