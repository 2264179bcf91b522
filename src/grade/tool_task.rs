//! A task whose answer is an assembler, a loader or a macro processor. The front end runs it, and
//! this prices the results.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::review::Review;
use super::rubric::Task;
use super::rubric_file::Word;
use super::score::{self, FULL};
use super::task_grade::TaskGrade;
use crate::diff::{Cause, ShownFinding};
use crate::source::count;
use crate::suite::{
    Attempt, Feature, FeatureTally, FieldLayout, Launch, ShownRun, Suite, Test, TestResult,
    ToolFault, faults, tallies,
};

/// The file in which a student may say how their program is built and run.
pub const OWN_SETTINGS: &str = "loadgo.toml";

#[derive(Clone)]
pub struct ToolTask {
    pub suite: Suite,
    pub tests: Arc<[Arc<Test>]>,
    pub launch: Launch,
    /// It is empty if there is nothing to build.
    pub build: Vec<String>,
    pub weights: BTreeMap<Feature, f64>,
}

pub enum ToolOutcome {
    /// With the suite as the student got it, and any hint about flags that help.
    Tested(Box<Suite>, Vec<TestResult>, Option<String>),
    NothingSubmitted,
    NotBuilt(Attempt),
    /// With a sentence that says why.
    NotTested(String),
}

/// The run in which a finding shows, or a build that has failed.
#[derive(Clone, Serialize)]
pub struct FailedRun {
    /// The test's input, with a number before each line.
    pub input: String,
    #[serde(flatten)]
    pub run: ShownRun,
    /// The input is one of the course's own, so a student who can submit again must not see it.
    #[serde(skip)]
    pub is_secret: bool,
}

/// A student may choose how their program is started, but not what it is tested on.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct OwnSettings {
    command: Vec<String>,
    build: Option<Vec<String>>,
    source_name: Option<String>,
    object_name: Option<String>,
    layout: Option<Word<FieldLayout>>,
}

impl ToolTask {
    /// The error is a sentence for the student.
    pub fn with_own_settings(&self, text: &str) -> Result<ToolTask, String> {
        let own: OwnSettings = toml::from_str(text).map_err(|error| error.message().to_owned())?;
        let launch = Launch {
            command: own.command,
            source_name: own.source_name,
            object_name: own.object_name,
            time_limit: self.launch.time_limit,
        };
        launch.check().map_err(|error| error.to_string())?;
        let mut task = ToolTask {
            launch,
            build: own.build.unwrap_or_default(),
            ..self.clone()
        };
        // A course that prescribes its columns leaves no choice.
        if let Some(Word(layout)) = own.layout.filter(|_| !self.suite.format.has_own_columns()) {
            task.suite.format.layout = layout;
        }
        Ok(task)
    }

    /// The features share the score by their weights, and the tests of a feature share it equally.
    /// A test that is not passed earns nothing, and its share goes to the faults that it shows.
    fn costs(
        &self,
        results: &[TestResult],
        tallies: &[FeatureTally],
        faults: &[ToolFault],
    ) -> Vec<f64> {
        let given = |feature| self.weights.get(&feature).copied();
        let others = tallies.iter().filter(|it| it.feature != Feature::Basics);
        let others: f64 = others.map(|it| given(it.feature).unwrap_or(1.0)).sum();
        // A mistake in the basics spoils nearly every output, so it costs a quarter of the score.
        let weight = |feature| match feature {
            Feature::Basics => given(feature).unwrap_or((others / 3.0).max(1.0)),
            _ => given(feature).unwrap_or(1.0),
        };
        let total: f64 = tallies.iter().map(|tally| weight(tally.feature)).sum();
        let mut costs = vec![0.0; faults.len()];
        for tally in tallies {
            let worth = 100.0 * weight(tally.feature) / (total * tally.tests as f64);
            for result in results
                .iter()
                .filter(|it| it.test.feature() == tally.feature)
            {
                let mut to_blame = Vec::from_iter(0..faults.len());
                to_blame.retain(|&index| {
                    faults[index]
                        .tests
                        .iter()
                        .any(|it| std::ptr::eq(*it, result))
                });
                // Such a program is right but for one number, which a loader may not even use.
                let is_slight = tally.feature == Feature::Basics
                    && result
                        .findings
                        .iter()
                        .all(|it| it.cause == Cause::HeaderLength);
                let cost = if is_slight { worth / 4.0 } else { worth };
                for &index in &to_blame {
                    costs[index] += cost / to_blame.len() as f64;
                }
            }
        }
        costs
    }
}

impl Task {
    pub(super) fn grade_tool(&self, task: &ToolTask, outcome: ToolOutcome) -> TaskGrade {
        let (suite, results, hint) = match outcome {
            ToolOutcome::Tested(suite, results, hint) => (suite, results, hint),
            ToolOutcome::NothingSubmitted => return self.no_answer("nothing was submitted"),
            ToolOutcome::NotTested(reason) => return self.for_review(Review::CannotRun(reason)),
            ToolOutcome::NotBuilt(attempt) => {
                let reason = format!("the build fails: {}", attempt.summary());
                let mut grade = self.for_review(Review::CannotRun(reason));
                grade.runs.push(FailedRun {
                    input: String::new(),
                    run: attempt.shown(),
                    is_secret: false,
                });
                return grade;
            }
        };
        let faults = faults(&results);
        let mut grade = self.graded(Vec::new(), None);
        grade.features = tallies(&results);
        let tenths = score::in_tenths(&task.costs(&results, &grade.features, &faults));
        grade.score = Some(f64::from(FULL - tenths.iter().sum::<u32>()) / 10.0);
        for (fault, tenths) in faults.iter().zip(tenths) {
            let (tests, TestResult { test, attempt, .. }) =
                (count(fault.tests.len(), "test"), fault.smallest);
            grade.findings.push(ShownFinding {
                message: format!(
                    "{} (in {tests}, such as {})",
                    fault.finding.message,
                    test.name()
                ),
                cost: Some(f64::from(tenths) / 10.0),
                ..fault.finding.clone()
            });
            grade.runs.push(FailedRun {
                input: suite.shown_input(test),
                run: attempt.shown(),
                is_secret: test.feature() == Feature::Own,
            });
        }
        // A program that gives no answer to the simplest test may only need another command.
        let first = &results[0];
        let is_never_read = results.iter().all(|it| !it.has_answer());
        let unjudged = results.iter().filter(|it| !it.is_judged()).count();
        let is_own_unread = |it: &TestResult| it.test.feature() == Feature::Own && !it.has_answer();
        let has_other_layout = suite.format.layout != task.suite.format.layout;
        match hint {
            Some(hint) => grade.needing(Review::CannotRun(format!(
                "it fails the simplest test ({}); {hint}",
                first.findings[0].message
            ))),
            None if is_never_read => grade.needing(Review::CannotRun(format!(
                "no test gives output that can be read: {}",
                first.findings[0].message
            ))),
            None if has_other_layout && results.iter().any(is_own_unread) => {
                let reason = "it fails on the course's own source, which is not in the layout that \
                              the student has chosen";
                grade.needing(Review::CannotRun(reason.into()))
            }
            None if 2 * unjudged > results.len()
                || unjudged > 0 && !results.iter().any(TestResult::has_right_answer) =>
            {
                grade.needing(Review::CannotRun(format!(
                    "one fault hides what most of the tests are about: {}",
                    faults[0].finding.message
                )))
            }
            None => grade,
        }
    }
}
