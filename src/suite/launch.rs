//! How a student's assembler is started, and where it finds its source and leaves its records.

use std::path::{Component, Path};
use std::time::Duration;

use super::Suite;
use super::machine::suite_of;

const SOURCE_MARK: &str = "{source}";
const OBJECT_MARK: &str = "{object}";

#[derive(Clone, Debug)]
pub struct Launch {
    pub command: Vec<String>,
    pub source_name: Option<String>,
    pub object_name: Option<String>,
    pub time_limit: Duration,
}

#[derive(Debug, thiserror::Error)]
pub enum LaunchError {
    #[error("there is no command to run")]
    NoCommand,
    #[error("`{0}` must be a path inside the assembler's folder")]
    Outside(String),
}

impl Launch {
    pub const USUAL_SECONDS: f64 = 10.0;

    /// `None` if the number of seconds makes no sense.
    pub fn time_limit(seconds: f64) -> Option<Duration> {
        Duration::try_from_secs_f64(seconds)
            .ok()
            .filter(|limit| !limit.is_zero())
    }

    pub fn check(&self) -> Result<(), LaunchError> {
        if self.command.is_empty() {
            return Err(LaunchError::NoCommand);
        }
        match [&self.source_name, &self.object_name]
            .into_iter()
            .flatten()
            .find(|name| !stays_inside(name))
        {
            Some(name) => Err(LaunchError::Outside(name.clone())),
            None => Ok(()),
        }
    }

    /// `None` if the source is the standard input.
    pub fn source_file(&self, suite: &Suite) -> Option<&str> {
        let usual = self.mentions(SOURCE_MARK).then_some(suite.source_name());
        self.source_name.as_deref().or(usual)
    }

    /// `None` if the records are the standard output.
    pub fn object_file(&self) -> Option<&str> {
        let usual = self.mentions(OBJECT_MARK).then_some("source.obj");
        self.object_name.as_deref().or(usual)
    }

    /// The command, with the files' names in place of their marks.
    pub fn words(&self, suite: &Suite) -> Vec<String> {
        let filled = |word: &String| {
            word.replace(SOURCE_MARK, self.source_file(suite).unwrap_or_default())
                .replace(OBJECT_MARK, self.object_file().unwrap_or_default())
        };
        self.command.iter().map(filled).collect()
    }

    fn mentions(&self, mark: &str) -> bool {
        self.command.iter().any(|word| word.contains(mark))
    }
}

impl Suite {
    /// What a source is called, unless the assembler insists on another name.
    pub fn source_name(&self) -> &'static str {
        suite_of(self.machine).source_name
    }
}

/// Whether a path names something inside the folder that it starts from.
pub fn stays_inside(path: &str) -> bool {
    let mut parts = Path::new(path)
        .components()
        .filter(|part| *part != Component::CurDir)
        .peekable();
    parts.peek().is_some() && parts.all(|part| matches!(part, Component::Normal(_)))
}
