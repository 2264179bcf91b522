//! A rubric as an instructor writes it in TOML, and as it is used. `docs/grading.md` has the format.

use serde::Deserialize;
use serde::de::{Deserializer, Error};
use toml::Spanned;

use super::finding::Aspect;
use super::reference::Reference;
use super::trial::{Trial, run_program};
use crate::asm::Options;
use crate::isa::{Dialect, Machine, Named};
use crate::load::Input;
use crate::object::Relocation;
use crate::source::{Code, Diagnostics, Finder, Place, Source};

pub struct Rubric {
    pub title: String,
    pub tasks: Vec<Task>,
}

pub struct Task {
    pub name: String,
    pub points: f64,
    /// Which of a student's files answers it; `*` stands for anything.
    pub file: Option<String>,
    pub options: Options,
    /// The right records, unless the task is to write a program.
    pub reference: Option<Reference>,
    /// Files that are linked with the submission to run it.
    pub with: Vec<Source>,
    /// The most that a submission with no fix-up records can score, if they are required.
    pub without_fixups: Option<f64>,
    pub weights: Weights,
    pub trials: Vec<Trial>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RubricFile {
    title: Option<String>,
    task: Vec<Spanned<WrittenTask>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenTask {
    name: Option<String>,
    points: Option<Amount>,
    file: Option<String>,
    #[serde(default)]
    submit: Submit,
    reference: Option<String>,
    #[serde(default)]
    with: Vec<String>,
    machine: Option<Word<Machine>>,
    dialect: Option<Word<Dialect>>,
    relocation: Option<Word<Relocation>>,
    #[serde(default)]
    big_endian: bool,
    #[serde(default)]
    delay_slots: bool,
    #[serde(default)]
    require_fixups: bool,
    score_without_fixups: Option<Amount>,
    #[serde(default)]
    weights: Weights,
    #[serde(default)]
    run: Vec<WrittenRun>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Submit {
    #[default]
    Object,
    Source,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenRun {
    #[serde(default)]
    input: String,
    output: Option<String>,
    #[serde(default)]
    trim: bool,
    max_steps: Option<u64>,
    max_output: Option<usize>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Weights {
    form: Amount,
    bytes: Amount,
    relocation: Amount,
    linkage: Amount,
    entry: Amount,
    layout: Amount,
    runs: Amount,
}

impl Default for Weights {
    fn default() -> Self {
        let [form, bytes, relocation, linkage, entry, layout, runs] =
            [10.0, 60.0, 15.0, 10.0, 5.0, 0.0, 25.0].map(Amount);
        Weights {
            form,
            bytes,
            relocation,
            linkage,
            entry,
            layout,
            runs,
        }
    }
}

impl Weights {
    pub fn all(&self) -> [(Aspect, f64); 7] {
        use Aspect::*;
        let Weights {
            form,
            bytes,
            relocation,
            linkage,
            entry,
            layout,
            runs,
        } = *self;
        [
            (Form, form),
            (Bytes, bytes),
            (Relocation, relocation),
            (Linkage, linkage),
            (Entry, entry),
            (Layout, layout),
            (Runs, runs),
        ]
        .map(|(aspect, weight)| (aspect, weight.0))
    }
}

/// A number of points, or a weight.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "f64")]
struct Amount(f64);

impl TryFrom<f64> for Amount {
    type Error = &'static str;

    fn try_from(number: f64) -> Result<Self, Self::Error> {
        (0.0..=1e6)
            .contains(&number)
            .then_some(Amount(number))
            .ok_or("this must be from 0 to 1,000,000")
    }
}

/// One of the names that the command line takes.
struct Word<T>(T);

impl<'de, T: Named> Deserialize<'de> for Word<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let word = String::deserialize(deserializer)?;
        let names = || {
            T::NAMES
                .iter()
                .map(|(name, _)| *name)
                .collect::<Vec<_>>()
                .join(", ")
        };
        T::named(&word)
            .map(Word)
            .ok_or_else(|| D::Error::custom(format!("`{word}` is not one of {}", names())))
    }
}

const DEFAULT_STEPS: u64 = 10_000_000;
const DEFAULT_OUTPUT: usize = 1 << 16;

impl Rubric {
    /// From a rubric, or from a source or object file, which makes one task with the usual weights.
    pub fn new(source: &Source, options: &Options, finder: &Finder) -> Result<Rubric, Diagnostics> {
        let has_table = |line: &str| line.trim_start().starts_with('[') && line.contains("task");
        if !source.text().lines().any(has_table) && !source.name().ends_with(".toml") {
            let reference = Some(Reference::new(Input::new(source, options, finder))?);
            let name = source.file_name().to_owned();
            let weights = Weights::default();
            let task = Task {
                name,
                points: 1.0,
                file: None,
                options: *options,
                reference,
                with: Vec::new(),
                without_fixups: None,
                weights,
                trials: Vec::new(),
            };
            return Ok(Rubric {
                title: task.name.clone(),
                tasks: vec![task],
            });
        }
        let complain = |message: &str, at: std::ops::Range<usize>| {
            Diagnostics::from(
                Code::Rubric
                    .says(message, "docs/grading.md describes each key")
                    .at(Place::within(source, at)),
            )
        };
        let written: RubricFile = toml::from_str(source.text()).map_err(|error| {
            let message = match error.message() {
                "invalid type: map, expected a sequence" => {
                    "this needs double brackets, as in [[task]]"
                }
                message => message,
            };
            complain(message, error.span().unwrap_or_default())
        })?;
        let task = |(number, task): (usize, Spanned<WrittenTask>)| {
            let at = task.span();
            task.into_inner()
                .build(number, *options, source, finder, &|message| {
                    complain(message, at.clone())
                })
        };
        let tasks = (1..)
            .zip(written.task)
            .map(task)
            .collect::<Result<Vec<Task>, _>>()?;
        if tasks.iter().all(|task| task.points == 0.0) {
            return Err(complain("no task has any points", 0..0));
        }
        Ok(Rubric {
            title: written.title.unwrap_or_else(|| source.stem().to_owned()),
            tasks,
        })
    }
}

impl WrittenTask {
    fn build(
        self,
        number: usize,
        mut options: Options,
        rubric: &Source,
        finder: &Finder,
        complain: &dyn Fn(&str) -> Diagnostics,
    ) -> Result<Task, Diagnostics> {
        options.machine = self.machine.map(|word| word.0).or(options.machine);
        options.dialect = self.dialect.map(|word| word.0).or(options.dialect);
        options.relocation = self.relocation.map(|word| word.0).or(options.relocation);
        options.big_endian = options.big_endian || self.big_endian;
        options.delay_slots = options.delay_slots || self.delay_slots;
        let open = |name: &String| {
            finder
                .find(rubric, name)
                .map_err(|reason| complain(&format!("cannot read {name}: {reason}")))
        };
        let model = self.reference.as_ref().map(open).transpose()?;
        let with = self.with.iter().map(open).collect::<Result<Vec<_>, _>>()?;
        let reference = match (self.submit, &model) {
            (Submit::Object, Some(model)) => {
                Some(Reference::new(Input::new(model, &options, finder))?)
            }
            (Submit::Object, None) => {
                return Err(complain(
                    "this task needs a `reference`, or `submit = \"source\"`",
                ));
            }
            (Submit::Source, _) if self.run.is_empty() => {
                return Err(complain(
                    "a task that takes a source needs at least one [[task.run]]",
                ));
            }
            (Submit::Source, _) => None,
        };
        let has_fixups = reference.as_ref().is_some_and(|reference| {
            reference
                .sections
                .iter()
                .any(|section| section.items.iter().any(|item| item.is_forward))
        });
        if self.require_fixups && !has_fixups {
            return Err(complain(
                "fix-up records are required, but the reference has no forward reference that needs one",
            ));
        }
        let mut trials = Vec::new();
        for run in self.run {
            let max_steps = run.max_steps.unwrap_or(DEFAULT_STEPS);
            let max_output = run.max_output.unwrap_or(DEFAULT_OUTPUT);
            let mut trial = Trial {
                input: run.input,
                output: Vec::new(),
                trim: run.trim,
                max_steps,
                max_output,
            };
            trial.output = match (run.output, &model) {
                (Some(output), _) => output.into_bytes(),
                (None, Some(model)) => run_program(model, &with, &options, finder, &trial)
                    .map_err(|failure| {
                        complain(&format!("the reference fails a run: {}", failure.message))
                    })?,
                (None, None) => {
                    return Err(complain(
                        "a run needs an `output`, or the task a `reference` to get it from",
                    ));
                }
            };
            trials.push(trial);
        }
        let weights = if reference.is_some() {
            self.weights
        } else {
            Weights::default()
        };
        if weights.all().iter().all(|&(_, weight)| weight == 0.0) {
            return Err(complain("every weight is 0"));
        }
        Ok(Task {
            name: self.name.unwrap_or_else(|| format!("task {number}")),
            points: self.points.map_or(1.0, |points| points.0),
            without_fixups: self
                .require_fixups
                .then(|| self.score_without_fixups.map_or(0.0, |score| score.0)),
            file: self.file,
            options,
            reference,
            with,
            weights,
            trials,
        })
    }
}
