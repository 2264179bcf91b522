//! `loadgo test`: runs a student's tool on the suite, and says what it gets wrong.

pub mod advice;
mod flags;
mod group;
pub mod process;
mod report;
pub mod runner;
pub mod workspace;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use indicatif::ProgressBar;

use super::{DONE, Failure, Outcome, WRONG, files, json, print, remark};
use crate::isa::Named;
use crate::suite::{Feature, Launch, Suite, SuiteError, Test, TestFile, TestResult};
use crate::view::columns;
use flags::SuiteFlags;
use report::TestReport;
use runner::Runner;
use workspace::Workspace;

/// Find the bugs in your own assembler, loader or macro processor, with many small tests
#[derive(clap::Args)]
#[command(after_help = "\
In COMMAND, {source} stands for the name of the input, and {object} for the name of the file that \
your program writes. Without them, it must read standard input and write to standard output. For \
a loader, {objects} stands for the names of its object files, and {address} for the load address \
in hex. The default machine is xe.

Examples:
  loadgo test --machine sic -- python3 asm.py {source} {object}
  loadgo test --source-name input.txt --object-name out.txt --skip macros,blocks -- ./asm
  loadgo test --tool loader -- ./loader {address} {objects}
  loadgo test --tool macros -- python3 macro.py {source}")]
pub struct TestArgs {
    /// The command that runs your program
    #[arg(last = true, required_unless_present_any = ["list", "export"])]
    command: Vec<String>,
    /// Run the command in a temporary copy of this folder
    #[arg(long, default_value = ".")]
    dir: PathBuf,
    /// The file that your program reads, if its name is fixed
    #[arg(long, value_name = "FILE")]
    source_name: Option<String>,
    /// The file that your program writes, if its name is fixed
    #[arg(long, value_name = "FILE")]
    object_name: Option<String>,
    /// Run only the test that has this name
    #[arg(long, value_name = "NAME")]
    only: Option<String>,
    /// List the tests, and run nothing
    #[arg(long)]
    list: bool,
    /// The time limit for each run
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "10")]
    timeout: Duration,
    /// Stop at the first failure
    #[arg(long)]
    fail_fast: bool,
    /// Save the inputs of the failed tests in this folder
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    /// Save the input and the right answer of every test in this folder
    #[arg(long, value_name = "DIR")]
    export: Option<PathBuf>,
    /// The format of the output
    #[arg(long, value_enum, default_value = "text")]
    format: TestFormat,
    #[command(flatten)]
    suite: SuiteFlags,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum TestFormat {
    Text,
    Json,
    Junit,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let limit = text.parse().ok().and_then(Launch::time_limit);
    limit.ok_or("a time limit is a number of seconds above 0")
}

impl TestArgs {
    pub fn run(self) -> Outcome {
        let suite = self.suite.suite()?;
        let mut tests = suite.tests().map_err(|error| match error {
            SuiteError::OwnSource(errors) => errors.into(),
            error => Failure::Usage(error.to_string()),
        })?;
        let mut chosen = tests.clone();
        chosen.retain(|test| suite.is_chosen(test.feature()));
        if let Some(name) = &self.only {
            chosen.retain(|test| test.name() == name);
            let missing = || Failure::Usage(format!("no test is called {name}; --list shows them"));
            // A test of errors needs a run with a right input to compare with.
            let needs_basics = chosen.first().ok_or_else(missing)?.feature() == Feature::Errors;
            tests.retain(|it| it.name() == name || needs_basics && it.feature() == Feature::Basics);
        }
        if let Some(folder) = &self.export {
            let mut exported = Vec::new();
            for test in &chosen {
                let mut test_files = suite.inputs(test);
                test_files.push(suite.answer(test));
                exported.push((test.name(), test_files));
            }
            save(&exported, folder)?;
        }
        if self.list {
            let row = |it: &Arc<Test>| [it.feature().name().to_owned(), it.name().to_owned()];
            print(columns(&Vec::from_iter(chosen.iter().map(row))))?;
        }
        if self.list || self.command.is_empty() {
            return Ok(DONE);
        }
        self.run_tests(&suite, &tests)
    }

    fn run_tests(&self, suite: &Suite, tests: &[Arc<Test>]) -> Outcome {
        let launch = Launch {
            command: self.command.clone(),
            source_name: self.source_name.clone(),
            object_name: self.object_name.clone(),
            time_limit: self.timeout,
        };
        launch
            .check()
            .map_err(|error| Failure::Usage(error.to_string()))?;
        let about_folder = files::about(format!(
            "cannot use the folder {} (--dir)",
            self.dir.display()
        ));
        let runner = Runner {
            suite,
            launch: &launch,
            sandbox: &[],
            workspace: &Workspace::read(&self.dir).map_err(about_folder)?,
        };
        super::interrupt::postpone();
        let progress = ProgressBar::new(tests.len() as u64);
        let mut results = match self.fail_fast {
            true => runner.run_until_failure(tests, &progress)?,
            false => runner.run_all(tests, &progress)?,
        };
        let shrunk = suite.shrink_failures(&mut results, |test| runner.run(test))?;
        let hint = advice::hint(&runner, &results)?;
        progress.finish_and_clear();
        let mut failed = Vec::new();
        for (index, result) in results.iter().enumerate().filter(|(_, it)| !it.is_passed()) {
            // The other generated programs show the same faults at greater length.
            let is_new = shrunk.is_empty() || shrunk.contains(&index);
            if result.test.feature() != Feature::Random || is_new {
                failed.push((result.test.name(), suite.inputs(&result.test)));
            }
        }
        let report = TestReport {
            suite,
            launch: &launch,
            results: &results,
            hint,
            flags: flags_as_given(),
        };
        print(match self.format {
            TestFormat::Text => report.text(),
            TestFormat::Json => json(&report.json())?,
            TestFormat::Junit => report.junit()?,
        })?;
        if let Some(folder) = self.save.as_ref().filter(|_| !failed.is_empty()) {
            save(&failed, folder)?;
        }
        let is_passed = results.iter().all(TestResult::is_passed);
        Ok(if is_passed { DONE } else { WRONG })
    }
}

/// Writes the files of all the tests, or of none. It replaces no file: if a name is taken by
/// another text, the test gets a number after its name.
fn save(tests: &[(&str, Vec<TestFile>)], folder: &Path) -> Result<(), Failure> {
    fs::create_dir_all(folder)
        .map_err(files::about(format!("cannot make {}", folder.display())))?;
    let mut new_files = Vec::new();
    for (name, test_files) in tests {
        let path_of = |stem: &str, file: &TestFile| folder.join(format!("{stem}{}", file.ending));
        let is_taken = |stem: &str, file: &TestFile| {
            let path = path_of(stem, file);
            path.exists() && fs::read(path).ok().as_deref() != Some(file.text.as_bytes())
        };
        let (mut stem, mut number) = (name.to_string(), 1);
        while test_files.iter().any(|file| is_taken(&stem, file)) {
            number += 1;
            stem = format!("{name}.{number}");
        }
        if number > 1 {
            remark(&format!(
                "note: another file is called {name}, so this test is saved as {stem}"
            ));
        }
        for file in test_files.iter().filter(|it| !path_of(&stem, it).exists()) {
            new_files.push((path_of(&stem, file), file.text.as_bytes()));
        }
    }
    let outputs = Vec::from_iter(new_files.iter().map(|(path, bytes)| (&**path, *bytes)));
    Ok(files::write_all(&outputs)?)
}

fn flags_as_given() -> Vec<String> {
    let given = std::env::args_os()
        .skip(1)
        .map(|word| word.to_string_lossy().into_owned());
    let mut words = Vec::from_iter(
        ["loadgo".to_owned()]
            .into_iter()
            .chain(given.take_while(|word| word != "--")),
    );
    if let Some(at) = words.iter().position(|word| word == "--only") {
        words.drain(at..at + 2);
    }
    words.retain(|word| !word.starts_with("--only="));
    words
}
