//! Runs of a submission, with their expected output.

use super::finding::{Cause, Finding, merge};
use super::rubric::Task;
use crate::asm::Options;
use crate::load::{Ending, Execution, Loader};
use crate::source::{Diagnostic, Finder, NO_FILES, Source};
use crate::vm::Buffers;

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
) -> Result<Vec<u8>, Box<Finding>> {
    let failure = |error: &Diagnostic| {
        let line = error
            .place
            .as_ref()
            .filter(|place| place.source.name() == source.name())
            .map(|place| place.line_number());
        Box::new(Finding {
            actual_line: line,
            ..Cause::RunFailed
                .says(error.message())
                .because(error.hint())
                .keyed(error.message())
        })
    };
    let loader = Loader::new(options, finder);
    let sources: Vec<Source> = with.iter().chain([source]).cloned().collect();
    let program = loader.load(&sources).map_err(|errors| {
        errors.iter().find(|error| error.is_error()).map_or_else(
            || Box::new(Cause::RunFailed.says("it does not load")),
            failure,
        )
    })?;
    let host = Buffers::with_input(trial.input.as_bytes(), trial.max_output);
    let mut execution =
        Execution::start(program, &loader, &[], host).with_step_limit(trial.max_steps);
    match execution.run_unattended() {
        Ending::Finished(_) => Ok(execution.host.output),
        Ending::Fault(fault) => Err(failure(&fault)),
        Ending::Io(_) => Err(Box::new(Cause::RunFailed.says(format!(
            "the program writes more than {} bytes",
            trial.max_output
        )))),
    }
}

impl Task {
    pub(super) fn run_trials(&self, source: &Source) -> Vec<Finding> {
        let mut findings = Vec::new();
        for (number, trial) in (1..).zip(&self.trials) {
            let shown = |bytes: &[u8]| {
                format!(
                    "\"{}\"{}",
                    bytes[..bytes.len().min(200)].escape_ascii(),
                    if bytes.len() > 200 { "..." } else { "" }
                )
            };
            let finding = match run_program(source, &self.with, &self.options, &NO_FILES, trial) {
                Ok(output) if trial.accepts(&output) => continue,
                Ok(output) => {
                    let message = format!(
                        "run {number}, with the input {}, prints something else",
                        shown(trial.input.as_bytes())
                    );
                    Cause::WrongOutput
                        .says(message)
                        .between(shown(&trial.output), shown(&output))
                        .keyed(number)
                }
                Err(failure) => *failure,
            };
            findings.push(Finding {
                share: 1.0 / self.trials.len() as f64,
                ..finding
            });
        }
        merge(findings)
    }
}
