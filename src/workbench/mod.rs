//! The library's side of the workbench, the page in `web/`.
//!
//! The page asks questions in JSON, and gets answers in JSON. `questions` lists them, and the
//! page's types are made from it. Like `cli`, this is a front end: it only puts the library's
//! parts together.

mod cells;
mod changing;
mod checking;
mod console;
mod data;
mod editing;
mod explaining;
mod file_log;
mod files;
mod grading;
mod hints;
mod host;
mod inspecting;
mod practising;
mod programs;
mod project;
mod questions;
mod running;
mod stopping;
#[cfg(test)]
mod tests;
#[cfg(all(test, feature = "typescript"))]
mod typescript;
mod views;

use serde::Serialize;

use crate::analysis::{Analysis, Notice, Severity};
use crate::practice::problem_menu;
use crate::source::{Code, Diagnostics, Source};
use grading::GradingJob;
use project::Project;
use questions::{PageAnswer, Question};
use running::RunningProgram;

/// The files of one page, and its running program.
#[derive(Default)]
pub struct Workbench {
    project: Project,
    /// The analysis of the file that was last asked about.
    analysis: Option<Analysis>,
    program: Option<RunningProgram>,
    attached: Vec<(String, Vec<u8>)>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(untagged)]
enum PageReply {
    Answered(Box<PageAnswer>),
    Refused { refusal: Refusal },
}

/// Why a question has no answer.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct Refusal {
    notices: Vec<Notice>,
    advice: Option<String>,
}

type Answered<T> = Result<T, Refusal>;

impl Refusal {
    fn saying(message: impl Into<String>, hint: &str) -> Refusal {
        Diagnostics::from(Code::Usage.says(message, hint)).into()
    }
}

impl From<Diagnostics> for Refusal {
    fn from(diagnostics: Diagnostics) -> Self {
        let mut notices = hints::for_page(Notice::all(&diagnostics));
        notices.retain(|notice| notice.severity == Severity::Error);
        Refusal {
            notices,
            advice: diagnostics.advice.as_deref().map(hints::with_settings),
        }
    }
}

impl Workbench {
    /// Keeps a file's bytes for the next question.
    pub fn attach(&mut self, name: String, bytes: Vec<u8>) {
        self.attached.push((name, bytes));
    }

    /// Gives a reply in JSON, which has either the key `answer` or the key `refusal`.
    pub fn answer(&mut self, question: &str) -> String {
        let question = serde_json::from_str(question).map_err(|error| {
            Refusal::saying(
                format!("the page has asked a wrong question: {error}"),
                "reload the page",
            )
        });
        let answer = question.and_then(|question| self.dispatch(question));
        self.attached.clear();
        let reply = match answer {
            Ok(answer) => PageReply::Answered(Box::new(answer)),
            Err(refusal) => PageReply::Refused { refusal },
        };
        serde_json::to_string(&reply).expect("every key in a reply is a string")
    }

    fn dispatch(&mut self, question: Question) -> Answered<PageAnswer> {
        let project = &self.project;
        Ok(match question {
            Question::SetProject { files, settings } => {
                self.analysis = None;
                self.project = Project::new(files, settings)?;
                PageAnswer::SetProject(())
            }
            Question::SetText { file, text } => {
                self.analysis = None;
                self.project.set_file(&file, &text, None);
                PageAnswer::SetText(())
            }
            Question::Decode => {
                let (name, bytes) = self.attached.pop().unwrap_or_default();
                PageAnswer::Decode(Source::new(name, bytes)?.text().to_owned())
            }
            Question::Survey { file, from, to } => {
                PageAnswer::Survey(self.survey(&file, from..to)?)
            }
            Question::Advice { file } => PageAnswer::Advice(self.advice(&file)?),
            Question::Hover(at) => PageAnswer::Hover(self.analysis_of(&at.file)?.hover(&at)),
            Question::Complete(at) => {
                PageAnswer::Complete(self.analysis_of(&at.file)?.completions(&at))
            }
            Question::Definition(at) => PageAnswer::Definition(self.definition(&at)?),
            Question::QuickFix { file, notice } => {
                PageAnswer::QuickFix(self.quick_fix(&file, notice)?)
            }
            Question::Explain { file, line } => PageAnswer::Explain(self.explain(&file, line)?),
            Question::ExplainHex {
                code,
                values,
                machine,
            } => PageAnswer::ExplainHex(self.explain_hex(&code, &values, &machine)?),
            Question::Trace { file } => PageAnswer::Trace(Box::new(project.trace(&file)?)),
            Question::Listing { file } => PageAnswer::Listing(project.listing(&file)?),
            Question::Records { file } => PageAnswer::Records(project.records(&file)?),
            Question::Strategies { file } => {
                PageAnswer::Strategies(Box::new(project.strategies(&file)?))
            }
            Question::Linking { file } => PageAnswer::Linking(project.linking(&file)?),
            Question::Start { file } => {
                self.program = None;
                let (program, description) = RunningProgram::start(project, &file)?;
                self.program = Some(program);
                PageAnswer::Start(description)
            }
            Question::SetStops {
                breakpoints,
                watches,
            } => PageAnswer::SetStops(self.running()?.set_stops(&breakpoints, watches)),
            Question::Begin { movement } => PageAnswer::Begin(self.running()?.begin(movement)),
            Question::Advance { slice, now } => {
                PageAnswer::Advance(self.running()?.advance(slice, now))
            }
            Question::Pause => PageAnswer::Pause(self.running()?.pause()),
            Question::StepBack => PageAnswer::StepBack(self.running()?.step_back()),
            Question::GiveInput { text } => {
                let console = &mut self.running()?.host().console;
                console.give_input(text);
                PageAnswer::GiveInput(console.unread())
            }
            Question::PressKey { code } => {
                self.running()?.host().press_key(code);
                PageAnswer::PressKey(())
            }
            Question::Inspect {
                memory,
                watches,
                format,
            } => PageAnswer::Inspect(Box::new(self.running()?.inspect(&memory, &watches, format))),
            Question::Screen => PageAnswer::Screen(self.running()?.screen()),
            Question::ChangeCell {
                place,
                format,
                text,
            } => PageAnswer::ChangeCell(self.running()?.change(&place, format, &text)?),
            Question::WrittenFile { name } => {
                PageAnswer::WrittenFile(self.running()?.host().files.files().contents(&name))
            }
            Question::Check { file, text, kind } => {
                PageAnswer::Check(project.check(&file, &text, &kind)?)
            }
            Question::PracticeMenu => PageAnswer::PracticeMenu(problem_menu()),
            Question::Worksheet { problem } => PageAnswer::Worksheet(project.worksheet(problem)?),
            Question::Mark { problem, answers } => {
                PageAnswer::Mark(project.worksheet(problem)?.mark(&answers))
            }
            Question::Grade { choices } => {
                let files = std::mem::take(&mut self.attached);
                PageAnswer::Grade(GradingJob::new(files, choices, &project.options).grade()?)
            }
            Question::HandedFile {
                choices,
                submission,
                file,
            } => {
                let files = std::mem::take(&mut self.attached);
                let job = GradingJob::new(files, choices, &project.options);
                PageAnswer::HandedFile(job.handed_file(&submission, &file)?)
            }
            Question::ReadOverrides => {
                let (_, bytes) = self.attached.pop().unwrap_or_default();
                PageAnswer::ReadOverrides(grading::read_decisions(&bytes)?)
            }
        })
    }

    fn running(&mut self) -> Answered<&mut RunningProgram> {
        self.program
            .as_mut()
            .ok_or_else(|| Refusal::saying("no program is loaded", "press Run"))
    }
}
