//! Reads a rubric from TOML. `docs/grading.md` describes each key.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::Deserialize;
use serde::de::{Deserializer, Error};
use toml::Spanned;

use super::rubric::{Expected, RecordRules, Rubric, Task, Weights};
use super::rubric_keys::{keys_of_tasks, unused_key};
use super::trial::Trial;
use super::written_run::WrittenRun;
use crate::asm::{Options, options_for_larger_machine};
use crate::diff::{
    Aspect, ExpectedTable, OwnModifications, Reference, ShownFinding, TableError, TableKind,
    fixup_count,
};
use crate::isa::{Dialect, Machine, Named, hex_address};
use crate::load::Input;
use crate::object::Relocation;
use crate::source::{Code, Diagnostics, Finder, Place, Source};
use crate::suite::{Feature, FieldLayout, Tool};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RubricFile {
    title: Option<String>,
    #[serde(default)]
    show_answers: bool,
    handouts: Option<Vec<String>>,
    task: Vec<Spanned<WrittenTask>>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct WrittenTask {
    name: Option<String>,
    points: Option<Amount>,
    file: Option<String>,
    submit: Option<Word<Submit>>,
    at: Option<Spanned<toml::Value>>,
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
    #[serde(default)]
    check: bool,
    #[serde(default)]
    require_modifications: bool,
    #[serde(default)]
    any_addressing: bool,
    longest_record: Option<usize>,
    score_without_fixups: Option<Amount>,
    /// By aspect, or for a tool by feature.
    #[serde(default)]
    pub weights: BTreeMap<String, Amount>,
    #[serde(default)]
    run: Vec<WrittenRun>,
    // The other keys are for a student's own tool, and are named after the flags of `loadgo test`.
    pub command: Option<Vec<String>>,
    pub build: Option<Vec<String>>,
    pub source_name: Option<String>,
    pub object_name: Option<String>,
    #[serde(rename = "as")]
    pub product: Option<Word<TableKind>>,
    #[serde(default)]
    pub one_pass: bool,
    #[serde(default)]
    pub features: Vec<Word<Feature>>,
    #[serde(default)]
    pub skip: Vec<Word<Feature>>,
    #[serde(default)]
    pub sources: Vec<String>,
    pub layout: Option<Word<FieldLayout>>,
    pub columns: Option<toml::Value>,
    #[serde(default)]
    pub sign_columns: bool,
    pub empty: Option<String>,
    pub comment_sign: Option<String>,
    #[serde(default)]
    pub line_numbers: bool,
    #[serde(default)]
    pub errors: bool,
    #[serde(default)]
    pub random: u16,
    pub seed: Option<u64>,
    pub timeout: Option<f64>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Submit {
    Object,
    Source,
    Tool(Tool),
    Table(TableKind),
}

impl Named for Submit {
    const NAMES: &[(&str, Self)] = &[
        ("object", Self::Object),
        ("source", Self::Source),
        ("assembler", Self::Tool(Tool::Assembler)),
        ("loader", Self::Tool(Tool::Loader)),
        ("macro-processor", Self::Tool(Tool::MacroProcessor)),
        ("listing", Self::Table(TableKind::Listing)),
        ("symbols", Self::Table(TableKind::Symbols)),
        ("literals", Self::Table(TableKind::Literals)),
        ("intermediate", Self::Table(TableKind::Intermediate)),
        ("map", Self::Table(TableKind::Map)),
        ("memory", Self::Table(TableKind::Memory)),
    ];
}

/// A number of points, or a weight.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "f64")]
pub(super) struct Amount(pub f64);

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
pub(super) struct Word<T>(pub T);

impl<'de, T: Named> Deserialize<'de> for Word<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let word = String::deserialize(deserializer)?;
        T::named(&word)
            .map(Word)
            .ok_or_else(|| D::Error::custom(format!("`{word}` is not one of {}", T::all_names())))
    }
}

pub fn read(source: &Source, options: &Options, finder: &Finder) -> Result<Rubric, Diagnostics> {
    let reader = |span| TaskReader {
        rubric: source,
        finder,
        span,
    };
    let written: RubricFile = toml::from_str(source.text()).map_err(|error| {
        let message = match error.message() {
            "invalid type: map, expected a sequence" => {
                "this needs double brackets, as in [[task]]"
            }
            message => message,
        };
        reader(error.span().unwrap_or_default()).error(message)
    })?;
    let mut tasks = Vec::new();
    for ((number, task), keys) in (1..).zip(written.task).zip(keys_of_tasks(source)) {
        let (reader, task) = (reader(task.span()), task.into_inner());
        if let Some(message) = unused_key(&keys, task.submit()) {
            return Err(reader.error(&message));
        }
        let model = task.reference.as_deref().map(|name| reader.open(name));
        tasks.push(reader.task(task, model.transpose()?, format!("task {number}"), *options)?);
    }
    let mut references = Vec::new();
    for reference in tasks.iter().filter_map(Task::reference) {
        references.push(reference.two_pass.clone());
    }
    for task in tasks.iter_mut().filter(|task| task.reference().is_none()) {
        task.other_programs = references.clone();
    }
    if tasks.iter().all(|task| task.points == 0.0) {
        return Err(reader(0..0).error("no task has any points"));
    }
    Ok(Rubric {
        title: written.title.unwrap_or_else(|| source.stem().to_owned()),
        tasks,
        shows_answers: written.show_answers,
        handouts: written.handouts,
        source: source.clone(),
        finder: finder.clone(),
    })
}

/// The rubric whose one task has this reference, and no other keys.
pub fn of_reference(
    source: &Source,
    options: &Options,
    finder: &Finder,
) -> Result<Rubric, Diagnostics> {
    let reader = TaskReader {
        rubric: source,
        finder,
        span: 0..0,
    };
    let name = source.file_name().to_owned();
    Ok(Rubric {
        title: name.clone(),
        tasks: vec![reader.task(WrittenTask::default(), Some(source.clone()), name, *options)?],
        shows_answers: false,
        handouts: None,
        source: source.clone(),
        finder: finder.clone(),
    })
}

/// Makes a task from the part of a rubric that lies at `span`.
pub(super) struct TaskReader<'a> {
    rubric: &'a Source,
    pub finder: &'a Finder,
    span: Range<usize>,
}

impl TaskReader<'_> {
    pub fn error(&self, message: &str) -> Diagnostics {
        let problem = Code::Rubric.says(message, "docs/grading.md describes each key");
        problem
            .at(Place::within(self.rubric, self.span.clone()))
            .into()
    }

    pub fn open(&self, name: &str) -> Result<Source, Diagnostics> {
        let found = self.finder.find(self.rubric, name);
        found.map_err(|reason| self.error(&format!("cannot read {name}: {reason}")))
    }

    fn task(
        &self,
        written: WrittenTask,
        model: Option<Source>,
        usual_name: String,
        defaults: Options,
    ) -> Result<Task, Diagnostics> {
        let options = written.options(defaults);
        let with = written
            .with
            .iter()
            .map(|name| self.open(name))
            .collect::<Result<Vec<_>, _>>()?;
        let weights = match written.submit() {
            Submit::Object => self.weights(&written)?,
            _ => Weights::default(),
        };
        let expected = self.expected(&written, model.as_ref(), &options)?;
        let mut expected_for_xe = None;
        if let Some(model) = &model
            && let Some(options) = options_for_larger_machine(model, &options)
            && !matches!(expected, Expected::Program | Expected::Tool(_))
        {
            expected_for_xe = self.expected(&written, Some(model), &options).ok();
        }
        if weights.0.iter().all(|&(_, weight)| weight == 0.0) {
            return Err(self.error("every weight is 0"));
        }
        let trial = |run| {
            let trial = self.trial(run, model.as_ref(), &with, &options)?;
            Ok::<_, Diagnostics>(Trial {
                is_checked: trial.is_checked || written.check,
                ..trial
            })
        };
        let task = Task {
            name: written.name.unwrap_or(usual_name),
            points: written.points.map_or(1.0, |points| points.0),
            file: written.file,
            trials: written
                .run
                .into_iter()
                .map(trial)
                .collect::<Result<_, _>>()?,
            options,
            expected,
            expected_for_xe,
            with,
            other_programs: Vec::new(),
            weights,
        };
        if let Some(model) = &model {
            self.check_runs(&task, model)?;
        }
        Ok(task)
    }

    /// A run that the reference fails would take points from every right answer.
    fn check_runs(&self, task: &Task, model: &Source) -> Result<(), Diagnostics> {
        let answer = match task.reference() {
            Some(reference) => reference.two_pass.files.first(),
            None => model,
        };
        let Some(failure) = task
            .run_trials(answer, self.finder, &mut Vec::new())
            .into_iter()
            .next()
        else {
            return Ok(());
        };
        let shown = ShownFinding::new(&failure.finding, Default::default(), None);
        let mut message = format!("the reference fails a run: {}", shown.message);
        if let (Some(expected), Some(actual)) = (shown.first.expected, shown.first.actual) {
            message += &format!(": {actual}, and not {expected}");
        }
        Err(self.error(&message))
    }

    fn expected(
        &self,
        written: &WrittenTask,
        model: Option<&Source>,
        options: &Options,
    ) -> Result<Expected, Diagnostics> {
        let submit = written.submit();
        let reference = || {
            let needed = || self.error("this task needs a `reference`, or `submit = \"source\"`");
            let input = Input::new(model.ok_or_else(needed)?, options, self.finder);
            let mut reference = Reference::new(input)?;
            if written.any_addressing {
                reference.accept_any_addressing();
            }
            Ok::<_, Diagnostics>(reference)
        };
        match submit {
            Submit::Source if written.run.is_empty() => {
                Err(self.error("a task that takes a source needs at least one [[task.run]]"))
            }
            Submit::Source => Ok(Expected::Program),
            Submit::Tool(tool) => Ok(Expected::Tool(self.tool_task(tool, written, options)?)),
            Submit::Table(kind) => {
                let reference = reference()?;
                let at = written.at.as_ref().map(|at| self.address(at)).transpose()?;
                match ExpectedTable::new(&reference, kind, options, at) {
                    Ok(table) => Ok(Expected::Table(reference, Box::new(table))),
                    Err(TableError::CannotLoad(errors)) => Err(errors),
                    Err(error) => Err(self.error(&error.to_string())),
                }
            }
            Submit::Object => {
                let reference = reference()?;
                if written.require_fixups && fixup_count(&reference.one_pass) == 0 {
                    return Err(self.error(
                        "fix-up records are required, but the reference has no forward reference \
                         that needs one",
                    ));
                }
                Ok(Expected::Records(
                    reference,
                    written.record_rules(options, self.weights(written)?),
                ))
            }
        }
    }

    fn weights(&self, written: &WrittenTask) -> Result<Weights, Diagnostics> {
        let mut weights = Weights::default();
        for (name, amount) in &written.weights {
            let aspect = Aspect::deserialize(toml::Value::from(name.as_str()));
            let aspect = aspect.map_err(|error| self.error(error.message()))?;
            for entry in weights.0.iter_mut().filter(|entry| entry.0 == aspect) {
                entry.1 = amount.0;
            }
        }
        Ok(weights)
    }

    /// An address is hexadecimal, as on the command line. TOML would read a bare `4000` as decimal,
    /// so the characters are read here: `4000`, `0x4000` and `"4000"` all mean the same.
    fn address(&self, at: &Spanned<toml::Value>) -> Result<u32, Diagnostics> {
        let written = self.rubric.text()[at.span()].trim_matches(['"', '\'']);
        hex_address(written)
            .ok_or_else(|| self.error("`at` must be a hexadecimal address, such as \"4000\""))
    }
}

impl WrittenTask {
    fn options(&self, defaults: Options) -> Options {
        Options {
            machine: self
                .machine
                .as_ref()
                .map(|word| word.0)
                .or(defaults.machine),
            dialect: self
                .dialect
                .as_ref()
                .map(|word| word.0)
                .or(defaults.dialect),
            relocation: self
                .relocation
                .as_ref()
                .map(|word| word.0)
                .or(defaults.relocation),
            big_endian: self.big_endian || defaults.big_endian,
            delay_slots: self.delay_slots || defaults.delay_slots,
            ..defaults
        }
    }

    fn submit(&self) -> Submit {
        self.submit.as_ref().map_or(Submit::Object, |word| word.0)
    }

    fn has_record_rules(&self) -> bool {
        self.require_fixups || self.require_modifications || self.longest_record.is_some()
    }

    fn record_rules(&self, options: &Options, weights: Weights) -> RecordRules {
        let cap = self.score_without_fixups.map_or(0.0, |score| score.0);
        let says_more = self.submit.is_some()
            || self.has_record_rules()
            || !self.run.is_empty()
            || !self.weights.is_empty()
            || options.relocation.is_some();
        RecordRules {
            own_modifications: match self.require_modifications {
                true => OwnModifications::Required,
                false => OwnModifications::IgnoredIfAbsolute,
            },
            longest_record: self.longest_record,
            without_fixups: self.require_fixups.then_some(cap),
            insists_on_style: options.relocation.is_some(),
            judges_layout: weights.of(Aspect::Layout) > 0.0,
            accepts_listing: !says_more,
        }
    }
}
