//! How a student's tool is started, and where it finds its input and leaves its answer.

use std::path::{Component, Path};
use std::time::Duration;

use super::{Suite, Test, Tool};

const SOURCE_MARK: &str = "{source}";
const OBJECT_MARK: &str = "{object}";
const OBJECTS_MARK: &str = "{objects}";
const ADDRESS_MARK: &str = "{address}";

#[derive(Clone, Debug)]
pub struct Launch {
    pub command: Vec<String>,
    pub source_name: Option<String>,
    pub object_name: Option<String>,
    pub time_limit: Duration,
}

/// All that is needed for one run.
#[derive(Default, PartialEq)]
pub struct RunPlan {
    pub words: Vec<String>,
    /// The standard input.
    pub input: String,
    /// The name and the text of each file to put in the folder.
    pub files: Vec<(String, String)>,
    /// The file that is judged. `None` stands for the standard output.
    pub product: Option<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum LaunchError {
    #[error("there is no command to run")]
    NoCommand,
    #[error("`{0}` must be a path inside the program's folder")]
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

    /// The command for one test, with the files that it needs.
    pub fn plan(&self, suite: &Suite, test: &Test) -> RunPlan {
        self.plan_at(suite, test, test.load_address)
    }

    /// The other ways in which a right loader may expect a test.
    pub fn other_plans(&self, suite: &Suite, test: &Test) -> Vec<RunPlan> {
        if suite.tool != Tool::Loader {
            return Vec::new();
        }
        // The book pads the last name of a record to its columns, and many files do not.
        let mut plans = vec![self.plan(suite, test).without_padding()];
        // The book's linking loader adds its load address to the addresses of any program.
        if test.is_absolute() {
            plans.push(self.plan_at(suite, test, 0));
        }
        let usual = self.plan(suite, test);
        plans.retain(|plan| *plan != usual);
        plans
    }

    fn plan_at(&self, suite: &Suite, test: &Test, address: u32) -> RunPlan {
        let (mut plan, mut names) = (RunPlan::default(), Vec::new());
        for input in suite.inputs(test) {
            plan.input += &input.text;
            if self.mentions(OBJECTS_MARK) {
                names.push(format!("program{}", input.ending));
                plan.files
                    .push((format!("program{}", input.ending), input.text));
            }
        }
        // One file, or the standard input, has all of a loader's object files.
        let source = self.source_name(suite);
        if self.source_name.is_some() || self.mentions(SOURCE_MARK) {
            plan.files.push((source.clone(), plan.input.clone()));
        }
        if !plan.files.is_empty() {
            plan.input.clear();
        }
        let object = self
            .object_name
            .as_deref()
            .unwrap_or(usual_object_name(&source));
        if self.object_name.is_some() || self.mentions(OBJECT_MARK) {
            plan.product = Some(object.into());
        }
        for word in &self.command {
            if word == OBJECTS_MARK {
                plan.words.extend(names.clone());
                continue;
            }
            let word = word.replace(OBJECTS_MARK, &names.join(" "));
            let word = word.replace(ADDRESS_MARK, &format!("{address:X}"));
            plan.words.push(
                word.replace(SOURCE_MARK, &source)
                    .replace(OBJECT_MARK, object),
            );
        }
        plan
    }

    /// What `{object}` stands for, if the command has it.
    pub fn object_argument(&self, suite: &Suite) -> Option<&str> {
        let usual = usual_object_name(&self.source_name(suite));
        let name = self.object_name.as_deref().unwrap_or(usual);
        self.mentions(OBJECT_MARK).then_some(name)
    }

    pub fn source_name(&self, suite: &Suite) -> String {
        let usual = format!("source.{}", suite.input_extension());
        self.source_name.clone().unwrap_or(usual)
    }

    /// Whether the command is told where its input is.
    pub fn names_input(&self) -> bool {
        self.source_name.is_some() || self.mentions(SOURCE_MARK) || self.mentions(OBJECTS_MARK)
    }

    pub fn names_address(&self) -> bool {
        self.mentions(ADDRESS_MARK)
    }

    fn mentions(&self, mark: &str) -> bool {
        self.command.iter().any(|word| word.contains(mark))
    }
}

fn usual_object_name(source: &str) -> &'static str {
    if source == "source.obj" {
        "source.out"
    } else {
        "source.obj"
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

impl RunPlan {
    /// The same run, with no blanks at the ends of its inputs' lines.
    fn without_padding(mut self) -> RunPlan {
        let texts = self.files.iter_mut().map(|(_, text)| text);
        for text in texts.chain([&mut self.input]) {
            *text = String::from_iter(text.lines().map(|line| format!("{}\n", line.trim_end())));
        }
        self
    }
}
