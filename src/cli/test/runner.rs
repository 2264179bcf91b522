//! Runs a student's tool on the tests of a suite.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::sync::Arc;

use indicatif::ProgressBar;
use rayon::prelude::*;

use super::process::{self, Limits};
use super::workspace::Workspace;
use crate::source::{decode, read_limited};
use crate::suite::{Attempt, Feature, Launch, RunEnd, RunPlan, Suite, Test, TestResult, Tool};

/// If this many tests in a row reach the time limit at the start, the others are not tried.
const PATIENCE: usize = 4;
/// One run may add so much to its folder.
const MAX_WRITTEN_BYTES: u64 = 16 << 20;
const MOST_NEW_FILES: usize = 8;

#[derive(Clone, Copy)]
pub struct Runner<'a> {
    pub suite: &'a Suite,
    pub launch: &'a Launch,
    /// These words are put before the command.
    pub sandbox: &'a [String],
    pub workspace: &'a Workspace,
}

impl Runner<'_> {
    pub fn run_all(
        &self,
        tests: &[Arc<Test>],
        progress: &ProgressBar,
    ) -> io::Result<Vec<TestResult>> {
        let mut results = Vec::new();
        let is_hung = |result: &TestResult| result.attempt.end == RunEnd::TimedOut;
        while results.len() < tests.len().min(PATIENCE) && results.iter().all(is_hung) {
            results.push(self.result(&tests[results.len()], progress)?);
        }
        let rest = &tests[results.len()..];
        if results.iter().all(is_hung) {
            let mut attempt = results[0].attempt.clone();
            attempt.end = RunEnd::NotStarted("the first tests all reached the time limit".into());
            results.extend(
                rest.iter()
                    .map(|test| self.suite.judge(test, attempt.clone())),
            );
        } else {
            let others = rest.par_iter().map(|test| self.result(test, progress));
            results.extend(others.collect::<io::Result<Vec<_>>>()?);
        }
        Ok(self.suite.conclude(results))
    }

    pub fn run_until_failure(
        &self,
        tests: &[Arc<Test>],
        progress: &ProgressBar,
    ) -> io::Result<Vec<TestResult>> {
        let mut results = Vec::new();
        for test in tests {
            results.push(self.result(test, progress)?);
            self.suite.judge_refusals(&mut results);
            if !results.iter().all(TestResult::is_passed) {
                break;
            }
        }
        Ok(self.suite.conclude(results))
    }

    fn result(&self, test: &Arc<Test>, progress: &ProgressBar) -> io::Result<TestResult> {
        let may_complain = matches!(test.feature(), Feature::Errors | Feature::Basics);
        let attempt = if may_complain && self.suite.is_chosen(Feature::Errors) {
            let (mut attempt, files) = self.run_and_look(test)?;
            for (_, text) in files {
                attempt
                    .other_files
                    .extend(text.chars().take(process::LONGEST_KEPT).chain(['\n']));
            }
            attempt
        } else {
            self.run(test)?
        };
        let mut result = self.suite.judge(test, attempt);
        for plan in self.launch.other_plans(self.suite, test) {
            if result.is_passed() || result.attempt.end == RunEnd::TimedOut {
                break;
            }
            let attempt = self.run_plan(tempfile::tempdir()?.path(), plan)?;
            let other = self.suite.judge(test, attempt);
            if other.is_passed() {
                result = other;
            }
        }
        // A class's results must fit in memory.
        result.attempt.product = result
            .attempt
            .product
            .chars()
            .take(process::LONGEST_KEPT)
            .collect();
        progress.inc(1);
        Ok(result)
    }

    pub fn run(&self, test: &Test) -> io::Result<Attempt> {
        self.run_in(tempfile::tempdir()?.path(), test)
    }

    /// Also returns the name and the text of the files that the run has written.
    pub fn run_and_look(&self, test: &Test) -> io::Result<(Attempt, Vec<(String, String)>)> {
        let scratch = tempfile::tempdir()?;
        let attempt = self.run_in(scratch.path(), test)?;
        let after = Workspace::read(&scratch.path().join(process::FOLDER)).unwrap_or_default();
        let inputs = self.launch.plan(self.suite, test).files;
        let mut files = Vec::new();
        for (path, bytes) in after.changed_since(self.workspace) {
            let name = path.display().to_string();
            if files.len() < MOST_NEW_FILES && inputs.iter().all(|input| input.0 != name) {
                files.push((
                    name,
                    decode(&bytes[..bytes.len().min(self.longest_product())]).text,
                ));
            }
        }
        Ok((attempt, files))
    }

    fn run_in(&self, scratch: &Path, test: &Test) -> io::Result<Attempt> {
        self.run_plan(scratch, self.launch.plan(self.suite, test))
    }

    fn run_plan(&self, scratch: &Path, plan: RunPlan) -> io::Result<Attempt> {
        let folder = scratch.join(process::FOLDER);
        self.workspace.write(&folder)?;
        for (name, text) in &plan.files {
            replace(&folder.join(name), Some(text))?;
        }
        if let Some(name) = &plan.product {
            // The student's folder may hold an old answer, which must not be judged.
            replace(&folder.join(name), None)?;
        }
        let limits = Limits {
            time: self.launch.time_limit,
            written_bytes: MAX_WRITTEN_BYTES,
        };
        let mut attempt = process::run(self.sandbox, &plan.words, &plan.input, scratch, limits)?;
        attempt.product = match &plan.product {
            Some(name) => text_of(&folder.join(name), self.longest_product()),
            None => text_of(&scratch.join(process::OUTPUT), self.longest_product()),
        };
        Ok(attempt)
    }

    /// A loader may print all the memory of SIC/XE.
    fn longest_product(&self) -> usize {
        match self.suite.tool {
            Tool::Loader => 8 << 20,
            _ => 1 << 20,
        }
    }
}

/// Removes a file, makes its folder, and writes any new text there.
fn replace(path: &Path, text: Option<&str>) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    if path.exists() {
        fs::remove_file(path)?;
    }
    text.map_or(Ok(()), |text| fs::write(path, text))
}

/// The start of a file that a program has written. Anything but an ordinary file counts as empty.
pub fn text_of(path: &Path, longest: usize) -> String {
    if !fs::symlink_metadata(path).is_ok_and(|it| it.is_file()) {
        return String::new();
    }
    let bytes = File::open(path).and_then(|file| read_limited(file, longest));
    decode(&bytes.unwrap_or_default())
        .text
        .replace("\r\n", "\n")
}
