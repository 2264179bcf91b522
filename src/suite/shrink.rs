//! Cuts a failing generated program down to the lines that matter.

use std::ops::Range;

use super::faults::is_same_fault;
use super::program::fields;
use super::{Attempt, Feature, RunEnd, Suite, TestProgram, TestResult};

/// Each program that is cut down costs dozens of runs.
const MOST_CUT_DOWN: usize = 5;

impl Suite {
    /// Cuts down the first generated program that shows each fault. Returns their indexes.
    pub fn shrink_failures<E>(
        &self,
        results: &mut [TestResult],
        run: impl Fn(&TestProgram) -> Result<Attempt, E>,
    ) -> Result<Vec<usize>, E> {
        let mut shrunk: Vec<usize> = Vec::new();
        for index in 0..results.len() {
            let result = &results[index];
            let Some(finding) = result.findings.first() else {
                continue;
            };
            let is_new = shrunk.iter().all(|&earlier| {
                !results[earlier]
                    .findings
                    .iter()
                    .any(|it| is_same_fault(it, finding))
            });
            // Every try with an assembler that hangs would take the whole time limit.
            let is_quick = matches!(result.attempt.end, RunEnd::Succeeded | RunEnd::Failed(_));
            if result.program.feature() == Feature::Random
                && is_new
                && is_quick
                && shrunk.len() < MOST_CUT_DOWN
            {
                self.shrink(&mut results[index], &run)?;
                shrunk.push(index);
            }
        }
        Ok(shrunk)
    }

    /// Removes runs of lines, long ones first, until no single line can go.
    fn shrink<E>(
        &self,
        result: &mut TestResult,
        run: &impl Fn(&TestProgram) -> Result<Attempt, E>,
    ) -> Result<(), E> {
        let fault = result.findings[0].clone();
        let mut length = result.program.lines.len() / 2;
        while length > 0 {
            let mut has_shrunk = false;
            // The first line starts the program, so it stays.
            let mut start = 1;
            while start + length <= result.program.lines.len() {
                let smaller = without(&result.program, start..start + length);
                if self.is_plain_and_sound(&smaller, &result.program)
                    && let attempt = run(&smaller)?
                    && let tried = self.judge(smaller, attempt)
                    && tried
                        .findings
                        .iter()
                        .any(|finding| is_same_fault(finding, &fault))
                {
                    (*result, has_shrunk) = (tried, true);
                } else {
                    start += length;
                }
            }
            if length > 1 || !has_shrunk {
                length /= 2;
            }
        }
        Ok(())
    }

    /// A program with no END or no code might fail for a new reason that only looks the same.
    fn is_plain_and_sound(&self, smaller: &TestProgram, larger: &TestProgram) -> bool {
        let has_end =
            |program: &TestProgram| program.lines.iter().any(|line| fields(line)[1] == "END");
        has_end(smaller) == has_end(larger)
            && self
                .reference(smaller)
                .is_ok_and(|reference| reference.item_count() > 0)
    }
}

/// A program without some lines. What referred to their labels refers to another label instead.
fn without(program: &TestProgram, range: Range<usize>) -> TestProgram {
    let label = |line: &String| fields(line)[0].trim_end_matches(':').to_owned();
    let mut lines = program.lines.clone();
    let lost = Vec::from_iter(
        lines
            .drain(range)
            .map(|line| label(&line))
            .filter(|it| !it.is_empty()),
    );
    let substitute = lines[1..]
        .iter()
        .map(label)
        .find(|it| !it.is_empty())
        .unwrap_or_default();
    let is_boundary = |c: char| !c.is_alphanumeric();
    for line in &mut lines {
        let renamed = line.split_inclusive(is_boundary).map(|piece| {
            let word = piece.trim_end_matches(is_boundary);
            match lost.iter().any(|label| label == word) {
                true => piece.replacen(word, &substitute, 1),
                false => piece.to_owned(),
            }
        });
        *line = renamed.collect();
    }
    TestProgram {
        lines,
        ..program.clone()
    }
}
