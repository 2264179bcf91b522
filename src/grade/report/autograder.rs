//! Reports for the programs that run a grader: JUnit's XML, and Gradescope's `results.json`.

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use serde_json::{Value, json};

use super::Class;
use super::note::skipped_files;
use crate::grade::Grade;
use crate::grade::task::TaskGrade;
use crate::source::printable;

impl Class<'_> {
    pub fn junit(&self) -> Result<String, quick_junit::SerializeError> {
        let mut report = Report::new(&*printable(self.title));
        for grade in &self.grades {
            let submission = printable(&grade.submission);
            let mut suite = TestSuite::new(&*submission);
            let late = grade.late.map(|is_late| is_late.to_string());
            for (key, value) in [("name", &grade.name), ("id", &grade.id), ("late", &late)] {
                suite.add_properties(
                    value
                        .as_ref()
                        .map(|value| (key.to_owned(), printable(value).into_owned())),
                );
            }
            if !grade.skipped.is_empty() {
                suite.set_system_out(skipped_files(grade));
            }
            for (index, task) in grade.tasks.iter().enumerate() {
                let mut case = self.test_case(index, task);
                case.set_classname(&*submission);
                suite.add_test_case(case);
            }
            report.add_test_suite(suite);
        }
        report.to_string()
    }

    fn test_case(&self, index: usize, task: &TaskGrade) -> TestCase {
        let (name, details) = (printable(&task.task), self.about_task(index, task));
        if task.score < 100.0 {
            let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
            status
                .set_message(format!("score {}", task.score))
                .set_description(details);
            return TestCase::new(&*name, status);
        }
        let mut case = TestCase::new(&*name, TestCaseStatus::success());
        if !task.passed_over.is_empty() || !task.notes.is_empty() {
            case.set_system_out(details);
        }
        case
    }

    pub fn gradescope(&self, grade: &Grade) -> Value {
        // Rounding hides the noise of floating-point numbers, as in 7.499999999.
        let rounded = |points: f64| (points * 1e6).round() / 1e6;
        let earned = |task: &TaskGrade| rounded(task.points * task.score / 100.0);
        let test = |(index, task): (usize, &TaskGrade)| {
            json!({
                "name": task.task,
                "name_format": "text",
                "score": earned(task),
                "max_score": task.points,
                "status": if task.score == 100.0 { "passed" } else { "failed" },
                "output": self.about_task(index, task),
                // Otherwise Gradescope would take a student's words as HTML.
                "output_format": "text",
            })
        };
        json!({
            "score": rounded(grade.tasks.iter().map(earned).sum()),
            "output": skipped_files(grade),
            "output_format": "text",
            "tests": Vec::from_iter(grade.tasks.iter().enumerate().map(test)),
        })
    }
}
