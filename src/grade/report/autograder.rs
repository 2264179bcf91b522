//! Reports for the programs that run a grader: JUnit's XML, and Gradescope's `results.json`.

use std::io;

use serde_json::{Value, json};

use super::Class;
use super::note::{Answers, comments, skipped_files};
use crate::grade::Grade;
use crate::view::{JunitCase, JunitSuite, junit};

impl Class<'_> {
    pub fn junit(&self) -> io::Result<String> {
        let mut suites = Vec::new();
        for grade in &self.grades {
            let student = &grade.student;
            let mut suite = JunitSuite {
                name: student.submission.clone(),
                output: skipped_files(grade) + &comments(grade),
                ..JunitSuite::default()
            };
            let late = student.late.map(|is_late| is_late.to_string());
            let properties = [
                ("name", &student.name),
                ("id", &student.id),
                ("late", &late),
                ("review", &grade.review),
            ];
            for (key, value) in properties {
                suite
                    .properties
                    .extend(value.clone().map(|value| (key, value)));
            }
            for (index, task) in grade.tasks.iter().enumerate() {
                let score = grade.score_of(task);
                let review = task
                    .review
                    .as_ref()
                    .map(ToString::to_string)
                    .or(student.doubt.clone());
                let failure = match (score, review) {
                    (_, Some(reason)) if !grade.overridden => {
                        Some(format!("needs review: {reason}"))
                    }
                    (Some(100.0) | None, _) => None,
                    (Some(score), _) => Some(format!("score {score}")),
                };
                let mut details = String::new();
                if failure.is_some() || !task.passed_over.is_empty() || !task.notes.is_empty() {
                    details = self.about_task(index, task, Answers::Shown);
                }
                suite.cases.push(JunitCase {
                    name: task.task.clone(),
                    class: Some(student.submission.clone()),
                    failure,
                    details,
                });
            }
            suites.push(suite);
        }
        junit(self.title, &suites)
    }

    /// Gradescope needs a number for each task. A task that needs review gets 0, and the student is
    /// told what to send again.
    pub fn gradescope(&self, grade: &Grade) -> Value {
        // Rounding hides the noise of floating-point numbers, as in 7.499999999.
        let rounded = |points: f64| (points * 1e6).round() / 1e6;
        let answers = if self.rubric.shows_answers {
            Answers::Shown
        } else {
            Answers::Hidden
        };
        let (mut tests, mut total) = (Vec::new(), 0.0);
        for (index, task) in grade.tasks.iter().enumerate() {
            let score = grade.score_of(task);
            let earned = rounded(task.points * score.unwrap_or(0.0) / 100.0);
            let mut output = self.about_task(index, task, answers);
            match (score, &task.review, &grade.student.doubt) {
                (None, Some(review), _) => {
                    output += &format!("Until then it gets 0. {}\n", review.advice());
                }
                // The findings may be about another student's work.
                (None, None, Some(_)) => {
                    output = "It is not certain that these files are yours alone, so they get 0. \
                              Send only your own files, or ask your instructor.\n"
                        .into();
                }
                _ => {}
            }
            total += earned;
            tests.push(json!({
                "name": task.task,
                "name_format": "text",
                "score": earned,
                "max_score": task.points,
                "status": if score == Some(100.0) { "passed" } else { "failed" },
                "output": output,
                // Otherwise Gradescope would take a student's words as HTML.
                "output_format": "text",
            }));
        }
        json!({
            "score": rounded(total),
            "output": skipped_files(grade) + &comments(grade),
            "output_format": "text",
            "tests": tests,
        })
    }
}
