//! The reasons why a task gets no score until the instructor has looked at it.

use serde::{Serialize, Serializer};

#[derive(Clone, Debug, thiserror::Error)]
pub enum Review {
    #[error("{0}")]
    Unreadable(String),
    #[error("several files could be the answer: {0}")]
    SeveralAnswers(String),
    /// The file may be meant only for another task.
    #[error("{0}")]
    OtherTask(String),
    #[error("no answer is named {wanted}, but {name} may be one")]
    OtherName { name: String, wanted: String },
    #[error("the only answer is {0}, and it looks like a file that was handed out")]
    HandedOut(String),
    #[error(
        "the only answer is {0}, which was handed out, but the student may have written it anew"
    )]
    ChangedHandout(String),
    #[error("{name} may be the answer, but {reason}")]
    SetAside { name: String, reason: &'static str },
    #[error("the answer is for SIC/XE, and the task does not say that it must be for SIC")]
    OtherMachine,
    #[error("the work has changed since you decided on it; decide again, or remove that decision")]
    WorkChanged,
    /// The student's program cannot be built, started or given its input.
    #[error("{0}")]
    CannotRun(String),
}

impl Review {
    /// What a student who can submit again should do.
    pub fn advice(&self) -> String {
        match self {
            Review::Unreadable(_) => {
                "Send the answer as a plain text file, in the usual layout.".into()
            }
            Review::SeveralAnswers(_) | Review::HandedOut(_) => {
                "Send only the file that is your answer.".into()
            }
            Review::OtherTask(_) => "Send a file of its own for each task.".into(),
            Review::ChangedHandout(_) => "Send your answer under a name of its own.".into(),
            Review::OtherName { wanted, .. } => format!("Send it with a name like {wanted}."),
            Review::SetAside { .. } => {
                "Send all of your files together, with ordinary names.".into()
            }
            Review::OtherMachine => "Ask your instructor which machine the task is for.".into(),
            Review::WorkChanged => "Ask your instructor to look at the new work.".into(),
            Review::CannotRun(_) => "Send the program again, with every file that it needs.".into(),
        }
    }
}

impl Serialize for Review {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
