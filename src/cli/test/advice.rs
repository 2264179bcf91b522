//! When a tool fails even the test of the basics, this looks for flags that help, by trying them.

use std::io;
use std::time::Duration;

use rayon::prelude::*;

use super::runner::Runner;
use crate::diff::{Cause, ShownFinding, TableKind};
use crate::suite::{Feature, RunEnd, TestResult, Tool, Variant, has_records};

/// A tool may hang on every format but its own.
const LONGEST_TRY: Duration = Duration::from_secs(2);
const MOST_NAMES_TRIED: usize = 3;
const CHECK_THE_PATH: &str =
    "the command runs in a copy of your folder, so check its paths from there";

/// How well a try went. A smaller one is better, and the fields count in their order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    trouble: Trouble,
    /// A listing or a map shows less than records or memory do.
    shows_less: bool,
    findings: usize,
    flags: usize,
    findings_of_empty_operand: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Trouble {
    None,
    CannotBeLoaded,
    NoAnswer,
}

pub fn hint(runner: &Runner, results: &[TestResult]) -> io::Result<Option<String>> {
    let is_failed_basics =
        |it: &&TestResult| it.test.feature() == Feature::Basics && !it.is_passed();
    let Some(basics) = results.first().filter(is_failed_basics) else {
        return Ok(None);
    };
    let attempt = &basics.attempt;
    if let RunEnd::NotStarted(_) = attempt.end {
        return Ok(Some(
            attempt.about_line_ends().unwrap_or(CHECK_THE_PATH.into()),
        ));
    }
    if attempt.windows_script.is_some() && !basics.has_answer() {
        return Ok(attempt.about_line_ends());
    }
    if let Some((rank, flags)) = best_flags(runner, basics)? {
        let result = if rank.findings == 0 {
            "passes"
        } else {
            "gets further in"
        };
        return Ok(Some(format!(
            "it {result} the first test if you give {}",
            flags.join(" ")
        )));
    }
    let (launch, output) = (runner.launch, attempt.output.to_lowercase());
    let asks_for_a_name = ["enter", "name", "?"]
        .iter()
        .any(|word| output.contains(word));
    Ok(Some(String::from(match runner.suite.tool {
        _ if basics.has_answer() => return Ok(None),
        Tool::Assembler if has_records(&attempt.output) && attempt.product.is_empty() => {
            "the records are printed, so leave out {object} and --object-name"
        }
        Tool::Loader if !launch.names_address() => {
            "put {objects} and {address} where the command takes its files and its load address"
        }
        _ if !launch.names_input() => {
            "put {source} where the command takes a file's name, or give --source-name if the \
             name is fixed"
        }
        _ if attempt.errors.contains("No such file") => CHECK_THE_PATH,
        _ if asks_for_a_name && !attempt.command.contains('|') => {
            "if it asks for names, answer in the command, as in: sh -c 'echo {source} | ./asm'"
        }
        _ => "no other machine or usual format helps",
    })))
}

fn best_flags(runner: &Runner, basics: &TestResult) -> io::Result<Option<(Rank, Vec<String>)>> {
    let mut given = Variant {
        suite: runner.suite.clone(),
        launch: runner.launch.clone(),
        flags: Vec::new(),
    };
    given.launch.time_limit = given.launch.time_limit.min(LONGEST_TRY);
    // A program with a fixed name for its input usually comes with an example of that name.
    let mut launches = vec![given.clone()];
    if !given.launch.names_input() {
        let names = runner.workspace.inputs_for(runner.suite.tool);
        launches.extend(
            names
                .iter()
                .take(MOST_NAMES_TRIED)
                .map(|name| given.reading(name)),
        );
    }
    let mut best = None;
    for launch in launches {
        let mut variants = launch.for_other_machines();
        variants.extend(launch.in_other_formats().into_iter().skip(1));
        let tries = variants
            .par_iter()
            .map(|variant| try_variant(runner, variant, basics));
        let found = tries.collect::<io::Result<Vec<_>>>()?.into_iter().flatten();
        best = best.into_iter().chain(found).min_by_key(|it| it.0);
        if best.as_ref().is_some_and(|(rank, _)| rank.findings == 0) {
            break;
        }
    }
    let is_progress = |rank: &Rank| {
        let is_worth_it = rank.trouble == Trouble::None || !rank.shows_less;
        rank.findings == 0 || rank.trouble < trouble(basics) && is_worth_it
    };
    Ok(best.filter(|(rank, flags)| is_progress(rank) && !flags.is_empty()))
}

/// Runs the tool once, and judges each file that it writes in each way that is possible.
fn try_variant(
    runner: &Runner,
    variant: &Variant,
    basics: &TestResult,
) -> io::Result<Vec<(Rank, Vec<String>)>> {
    let Some(test) = variant.basic_test() else {
        return Ok(Vec::new());
    };
    let runner = Runner {
        suite: &variant.suite,
        launch: &variant.launch,
        ..*runner
    };
    let (attempt, new_files) = runner.run_and_look(&test)?;
    if matches!(attempt.end, RunEnd::TimedOut | RunEnd::WroteTooMuch) {
        return Ok(Vec::new());
    }
    let mut products = vec![(variant.clone(), attempt.product.clone())];
    for (name, text) in new_files {
        products.push((variant.writing(&name), text));
    }
    let mut ranked = Vec::new();
    for (writer, text) in products {
        for reading in writer.for_same_input() {
            // A right listing does not make up for wrong records.
            let is_other_product = reading.suite.product != variant.suite.product;
            let is_allowed = |_: &_| !is_other_product || !basics.has_answer();
            let Some(test) = reading.basic_test().filter(is_allowed) else {
                continue;
            };
            let mut attempt = attempt.clone();
            attempt.product = text.clone();
            let result = reading.suite.judge(&test, attempt);
            if result
                .findings
                .iter()
                .any(|it| it.cause == Cause::WrongMachine)
            {
                continue;
            }
            let mut of_empty_operand = 0;
            if result.has_answer()
                && let Some(test) = reading.test_of_empty_mark()
            {
                let (suite, launch) = (&reading.suite, &reading.launch);
                let (attempt, _) = Runner {
                    suite,
                    launch,
                    ..runner
                }
                .run_and_look(&test)?;
                of_empty_operand = suite.judge(&test, attempt).findings.len();
            }
            let rank = Rank {
                trouble: trouble(&result),
                shows_less: is_other_product && reading.suite.product != Some(TableKind::Memory),
                findings: result.findings.len(),
                flags: reading.flags.len(),
                findings_of_empty_operand: of_empty_operand,
            };
            ranked.push((rank, reading.flags));
        }
    }
    Ok(ranked)
}

fn trouble(result: &TestResult) -> Trouble {
    let is_garbage =
        |it: &ShownFinding| matches!(it.cause, Cause::MalformedRecord | Cause::WrongMachine);
    match result.has_answer() {
        false => Trouble::NoAnswer,
        true if result.findings.iter().any(is_garbage) => Trouble::CannotBeLoaded,
        true => Trouble::None,
    }
}
