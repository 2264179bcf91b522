//! Takes the lines that the macro processor lets through, and keeps track of the section.

use foldhash::HashMap;

use super::encoding::SicEncoding;
use super::external::{ExternalNames, Mention};
use super::line::{Fields, LineKind, Statement};
use super::literal::Pool;
use super::macros::{Consumer, MacroProcessor};
use super::operand::name;
use super::operation::Operation;
use crate::asm::Options;
use crate::asm::engine::{Engine, Job, PassResult};
use crate::asm::expansion::StoredLine;
use crate::asm::symbols::SymbolId;
use crate::asm::syntax::{Checked, explain, fail};
use crate::asm::value::RelativeAddress;

use crate::isa::{Conventions, Machine};
use crate::object::sic::short_name;
use crate::source::{Code, Line, Problem, Source, Span};

pub struct SicAssembler<'a> {
    pub(super) engine: Engine<'a, SicEncoding>,
    pub(super) conventions: &'static Conventions,
    pub(super) is_strict: bool,
    pub(super) stage: Stage,
    pub(super) scope: SectionState,
    pub(super) externals: ExternalNames,
    /// SicTools assembles what follows END, so END's operand waits for the end of the file.
    pub(super) postponed_end: Option<StoredLine>,
    /// Those of the closed sections that nothing has used, though END still may.
    pub(super) unused_labels: Vec<(String, Span)>,
    physical_line: usize,
    /// The latest number in the source's number column, if it has one.
    own_number: Option<usize>,
    last_statement: Option<Span>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    BeforeStart,
    InSection,
    AfterEnd { has_warned: bool },
}

/// What lasts for one control section.
#[derive(Default)]
pub(super) struct SectionState {
    pub base: Option<SymbolId>,
    pub pool: Pool,
    pub blocks: HashMap<String, usize>,
    /// Where a bare ORG goes back to.
    pub before_org: Option<RelativeAddress>,
    /// The labels that may have been meant as operations.
    pub indented_labels: Vec<(String, Span)>,
}

pub fn assemble(source: &Source, options: &Options, job: Job) -> PassResult {
    let mut front = SicAssembler {
        engine: Engine::new(job),
        conventions: options.conventions(),
        is_strict: options.strict,
        stage: Stage::BeforeStart,
        scope: SectionState::default(),
        externals: ExternalNames::default(),
        postponed_end: None,
        unused_labels: Vec::new(),
        physical_line: 0,
        own_number: None,
        last_statement: None,
    };
    let lines = front.engine.add_file(source);
    MacroProcessor::process(lines, &mut front);
    front.end_of_file();
    front.engine.finish()
}

impl Consumer for SicAssembler<'_> {
    fn line(&mut self, line: &Line, fields: &Fields) {
        if !self.begin(line, fields) || matches!(fields.kind, LineKind::Comment) {
            return;
        }
        let span = line.span(fields.text);
        if let Stage::AfterEnd { has_warned } = self.stage
            && !matches!(fields.kind, LineKind::PoolLine)
        {
            if !has_warned {
                let hint = "END must be the last statement; move it down";
                self.engine.report(
                    Code::AfterEnd.says(
                        "this line and those after it follow END, and are ignored",
                        hint,
                    ),
                    span,
                );
            }
            self.stage = Stage::AfterEnd { has_warned: true };
            return;
        }
        self.last_statement = Some(span);
        match fields.kind {
            LineKind::Comment => {}
            LineKind::PoolLine => {
                let hint =
                    "the assembler places literals itself, at LTORG or END; delete this line";
                self.engine.report(
                    Code::Pasted.says("this line from a listing is ignored", hint),
                    span,
                );
            }
            LineKind::LoneLabel { label, is_indented } => self.lone_label(label, is_indented, line),
            LineKind::Unknown {
                first,
                second,
                is_indented,
            } => self.unknown(first, second, is_indented, line),
            LineKind::Statement(statement) => self.statement(&statement, line),
        }
    }

    fn macro_line(&mut self, line: &Line, fields: &Fields) {
        self.begin(line, fields);
    }

    fn report(&mut self, problem: Problem, span: Span, is_fatal: bool) {
        if is_fatal {
            self.engine.abandon(problem, span)
        } else {
            self.engine.report(problem, span)
        }
    }

    fn is_done(&self) -> bool {
        self.engine.is_halted()
    }
}

impl SicAssembler<'_> {
    fn begin(&mut self, line: &Line, fields: &Fields) -> bool {
        let is_written = !line.whole.is_generated();
        self.physical_line += usize::from(is_written);
        self.own_number = fields.number.or(self.own_number);
        let number = match self.own_number {
            Some(number) => (fields.number.is_some() || !is_written).then_some(number),
            None => (is_written && !matches!(fields.kind, LineKind::Comment))
                .then_some(self.physical_line),
        };
        self.engine.begin_line(line, fields.text, number)
    }

    fn statement(&mut self, statement: &Statement, line: &Line) {
        let result = self
            .check_machine(statement)
            .and_then(|()| match statement.operation {
                Operation::Instruction(op) => self.instruction(op, statement, line),
                Operation::Directive(directive) => self.directive(directive, statement, line),
                Operation::Macro | Operation::Call => Ok(()),
            });
        let Err(error) = result else {
            return self.check_style(statement, line);
        };
        let usage = || {
            format!(
                "{} takes an operand such as {}",
                statement.word,
                statement.operation.example().trim_matches(['[', ']'])
            )
        };
        let (at, problem) = explain(error, line.text, usage);
        self.engine.report(
            problem,
            line.span(if at.is_empty() { statement.word } else { at }),
        );
        if let Some(label) = statement.label {
            self.engine.give_up_on(label, line.span(label));
        }
    }

    fn check_machine<'a>(&self, statement: &Statement<'a>) -> Checked<'a> {
        let takes_format_4 = matches!(statement.operation, Operation::Instruction(op) if op.shape().addresses_memory());
        if statement.is_extended() && !takes_format_4 {
            let hint = "only an instruction with a memory operand has a format 4; remove the `+`";
            return fail(
                statement.word,
                Code::BadOperand.says(
                    format!("`{}` has no extended form", &statement.word[1..]),
                    hint,
                ),
            );
        }
        if !self.is_xe() && statement.needs_xe() {
            return fail(
                statement.word,
                Code::NeedsXe.says(
                    "this statement needs SIC/XE",
                    "leave out `--machine sic`, or use `--machine xe`",
                ),
            );
        }
        Ok(())
    }

    /// Gives a statement's label the current address.
    pub(super) fn label(&mut self, label: Option<&str>, line: &Line) {
        self.require_section(line);
        if let Some(label) = label.filter(|label| self.is_valid_label(label, line)) {
            self.engine.define_label(label, line.span(label));
        }
    }

    pub(super) fn is_valid_label(&mut self, label: &str, line: &Line) -> bool {
        let is_valid = matches!(name(label), Ok(("", _)));
        if !is_valid {
            let hint = "a label is letters, digits, `_` and `$`, and does not start with a digit";
            self.engine.report(
                Code::Syntax.says(format!("`{label}` cannot be a label"), hint),
                line.span(label),
            );
        }
        is_valid
    }

    pub(super) fn require_section(&mut self, line: &Line) {
        if self.stage == Stage::BeforeStart {
            let problem = Code::MissingStart.says(
                "no START comes before this, so the program starts at 0",
                "begin with `NAME START 0`",
            );
            self.engine.report(problem, line.whole);
            self.open_section(None, 0, line);
        }
    }

    pub(super) fn open_section(&mut self, label: Option<&str>, start: u32, line: &Line) {
        let full_name = label
            .filter(|label| self.is_valid_label(label, line))
            .unwrap_or_default();
        self.engine
            .open_section(short_name(full_name), start, line.whole);
        self.engine.locate_line();
        if !full_name.is_empty() {
            self.externals
                .note(full_name, Mention::Section, line.span(full_name));
            self.engine
                .define_section_name(full_name, line.span(full_name));
        }
        self.stage = Stage::InSection;
    }

    pub(super) fn close_section(&mut self, span: Span) {
        self.place_literals(span);
        self.engine.match_other_cases();
        let labels = std::mem::take(&mut self.scope).indented_labels.into_iter();
        self.unused_labels
            .extend(labels.filter(|(label, _)| !self.engine.is_used(label)));
        self.engine.close_section();
    }

    fn end_of_file(&mut self) {
        if let Some(StoredLine { text, span }) = self.postponed_end.take()
            && let Err(error) = self.end(span, &text, &Line::rewritten(&text, span))
        {
            self.engine
                .report(explain(error, &text, || "END takes a label".into()).1, span);
        }
        if !self.engine.is_halted() {
            for (problem, span) in self.externals.problems() {
                self.engine.report(problem, span);
            }
        }
        match (self.stage, self.last_statement) {
            (Stage::AfterEnd { .. }, _) => {}
            _ if self.engine.is_halted() => {}
            (_, Some(span)) => {
                self.engine.report(
                    Code::MissingEnd.says(
                        "no END follows this line",
                        "finish with END and the label of the first instruction",
                    ),
                    span,
                );
                self.close_section(span);
            }
            (_, None) => self.engine.report(
                Code::EmptyFile.says(
                    "the file has no statements",
                    "every line is a comment or a macro definition",
                ),
                Span::default(),
            ),
        }
        self.report_unused_labels();
    }

    pub(super) fn is_xe(&self) -> bool {
        self.engine.target().machine == Machine::Xe
    }
}
