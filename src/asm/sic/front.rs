//! Takes the lines that come out of the macro processor, and keeps track of the section.

use foldhash::HashMap;

use super::base::Neighbour;
use super::doubts::OpenDoubts;
use super::encoding::SicEncoding;
use super::external::{ExternalNames, Mention};
use super::line::{Fields, LineKind, StatementFields};
use super::literal::Pool;
use super::macros::{Consumer, MacroProcessor};
use super::misspelt::DoubtfulLabel;
use super::operation::{Directive, Operation};
use super::parser::{StatementParser, name};
use super::tree::Body;
use crate::asm::Options;
use crate::asm::engine::{Engine, Job, PassResult};
use crate::asm::expansion::StoredLine;
use crate::asm::symbols::SymbolId;
use crate::asm::syntax::{Name, StatementResult, reject};
use crate::asm::value::RelativeAddress;

use crate::isa::{Conventions, Machine};
use crate::object::sic::short_name;
use crate::source::{Code, Line, Problem, Source, Span};

pub struct SicAssembler<'a> {
    pub(super) engine: Engine<'a, SicEncoding>,
    pub(super) conventions: &'static Conventions,
    pub(super) is_strict: bool,
    pub(super) stage: Stage,
    pub(super) section: SectionState,
    pub(super) externals: ExternalNames,
    pub(super) doubts: OpenDoubts,
    /// SicTools assembles what follows END, so END's operand waits for the end of the file.
    pub(super) postponed_end: Option<StoredLine>,
    /// In SicTools, a label on a line of its own waits for the next statement.
    pub(super) label_above: Option<(String, Span)>,
    /// The doubtful labels of the closed sections that nothing has used. END may still use one.
    pub(super) unused_labels: Vec<DoubtfulLabel>,
    /// The line that is being assembled.
    pub(super) line_span: Span,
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

/// The state that starts afresh in each control section.
#[derive(Default)]
pub(super) struct SectionState {
    pub base: Option<SymbolId>,
    pub last_base: Option<Neighbour>,
    pub last_base_load: Option<Neighbour>,
    pub pool: Pool,
    pub blocks: HashMap<String, usize>,
    /// The address that an ORG with no operand goes back to.
    pub before_org: Option<RelativeAddress>,
    pub is_org_refused: bool,
    /// The block that an ORG has left, and that an ORG with no operand goes back to.
    pub block_left: Option<usize>,
    /// The labels that may have been meant as operations.
    pub doubtful_labels: Vec<DoubtfulLabel>,
}

pub fn assemble(source: &Source, options: &Options, job: Job) -> PassResult {
    let mut front = SicAssembler {
        engine: Engine::new(job),
        conventions: options.conventions(),
        is_strict: options.strict,
        stage: Stage::BeforeStart,
        section: SectionState::default(),
        externals: ExternalNames::default(),
        doubts: OpenDoubts::default(),
        postponed_end: None,
        label_above: None,
        unused_labels: Vec::new(),
        line_span: Span::default(),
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
        if !self.begin(line, fields) {
            return;
        }
        if !matches!(self.stage, Stage::AfterEnd { .. }) {
            self.note_label_mark(line, fields);
        }
        if matches!(fields.kind, LineKind::Comment) {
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
        if fields.number.is_some() {
            self.check_number_column(line, fields);
        }
        if self.conventions.first_column_is_label && self.take_label_above(line, fields) {
            return;
        }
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
            LineKind::LoneLabel {
                label,
                is_indented,
                is_certain,
            } => {
                self.check_comment_after_label(label, line);
                if !is_certain {
                    self.watch_label(label, !is_indented, line);
                }
                self.beyond_book("a label on a line of its own", line.span(label));
                self.label(Some(Name::on(line, label)));
            }
            LineKind::Unknown {
                first,
                second,
                is_indented,
            } => self.unknown(first, second, is_indented, line),
            LineKind::Statement(statement) => {
                self.doubts.is_unindented |=
                    matches!(statement.operation, Operation::Instruction(_))
                        && (line.text.as_ptr() == statement.word.as_ptr()
                            || fields.number.is_some());
                self.check_optional_operand(line, &statement);
                self.note_equate(&statement);
                self.statement(&statement, line)
            }
        }
    }

    fn macro_line(&mut self, line: &Line, fields: &Fields) {
        self.begin(line, fields);
        if let LineKind::Statement(statement) = &fields.kind {
            self.check_optional_operand(line, statement);
        }
    }

    fn defined(&mut self, name: &str, parameters: &[(String, String)]) {
        self.doubts.macros.insert(name.to_owned(), parameters.len());
    }

    fn compared_with_number(&mut self, word: String, span: Span) {
        self.doubts.compared_words.entry(word).or_insert(span);
    }

    fn report(&mut self, problem: Problem, span: Span) {
        self.engine.report(problem, span);
    }

    fn abandon(&mut self, problem: Problem, span: Span) {
        self.engine.abandon(problem, span);
    }

    fn is_done(&self) -> bool {
        self.engine.is_halted()
    }
}

impl SicAssembler<'_> {
    #[inline(always)]
    fn begin(&mut self, line: &Line, fields: &Fields) -> bool {
        self.line_span = line.whole;
        let is_written = !line.whole.is_generated();
        self.physical_line += usize::from(is_written);
        if fields.number.is_some() && !matches!(self.stage, Stage::AfterEnd { .. }) {
            self.note_line_number(line, fields);
        }
        if is_written && (self.doubts.block_comment.is_some() || line.text.contains('/')) {
            self.check_block_comment(line, fields);
        }
        self.own_number = fields.number.or(self.own_number);
        let number = match self.own_number {
            Some(number) if fields.number.is_some() || !is_written => Some(number),
            None if is_written && !matches!(fields.kind, LineKind::Comment) => {
                Some(self.physical_line)
            }
            _ => None,
        };
        self.engine.begin_line(line, fields.text, number)
    }

    pub(super) fn statement(&mut self, fields: &StatementFields, line: &Line) {
        let mut statement = StatementParser::new(line, self.conventions).parse(fields);
        if !statement.doubts.is_empty() {
            self.doubts.operands.append(&mut statement.doubts);
        }
        if self.conventions.assembles_after_end
            && fields.operation == Operation::Directive(Directive::End)
        {
            let operand = if statement.body.is_ok() {
                fields.operand
            } else {
                ""
            };
            self.postponed_end = Some(StoredLine::new(operand, line));
        }
        let mut outcome = self.check_machine(fields, statement.word.span);
        if outcome.is_ok() {
            outcome = self.assemble(&statement);
        }
        if let Err(error) = outcome {
            self.engine.report(error.value, error.span);
            if let Some(label) = statement.label {
                self.engine.give_up_on(label);
            }
            return;
        }
        for warning in statement.warnings {
            self.engine.report(warning.value, warning.span);
        }
        self.check_style(fields, line);
    }

    fn check_machine(&self, fields: &StatementFields, word: Span) -> StatementResult {
        let has_format_4 = match fields.operation {
            Operation::Instruction(op) => op.shape().addresses_memory(),
            _ => false,
        };
        if fields.is_extended() && !has_format_4 {
            let message = format!("`{}` has no extended form", &fields.word[1..]);
            let hint = "only an instruction with a memory operand has a format 4; remove the `+`";
            return reject(Code::BadOperand.says(message, hint), word);
        }
        if !self.is_xe() && fields.needs_xe() {
            let hint = "leave out `--machine sic`, or use `--machine xe`";
            return reject(
                Code::NeedsXe.says("this statement needs SIC/XE", hint),
                word,
            );
        }
        Ok(())
    }

    /// Gives a statement's label the current address.
    pub(super) fn label(&mut self, label: Option<Name>) {
        self.require_section();
        if let Some(label) = label
            && self.is_valid_label(label)
        {
            self.engine.define_label(label);
        }
    }

    pub(super) fn is_valid_label(&mut self, label: Name) -> bool {
        let Name { value: label, span } = label;
        let is_valid = matches!(name(label), Ok(("", _)));
        if !is_valid {
            let hint = if u32::from_str_radix(label, 16).is_ok() {
                "if this is a column of locations, delete it; a label does not start with a digit"
            } else {
                "a label is letters, digits, `_` and `$`, and does not start with a digit"
            };
            self.engine.report(
                Code::Syntax.says(format!("`{label}` cannot be a label"), hint),
                span,
            );
        }
        is_valid
    }

    pub(super) fn require_section(&mut self) {
        if self.stage == Stage::BeforeStart {
            let problem = Code::MissingStart.says(
                "no START comes before this, so the program starts at 0",
                "begin with `NAME START 0`",
            );
            self.engine.report(problem, self.line_span);
            self.open_section(None, 0);
        }
    }

    pub(super) fn open_section(&mut self, label: Option<Name>, start: u32) {
        let name = match label {
            Some(label) if self.is_valid_label(label) => Some(label),
            _ => None,
        };
        let header_name = name.map_or("", |name| short_name(name.value));
        self.engine.open_section(header_name, start, self.line_span);
        self.engine.locate_line();
        if let Some(name) = name {
            self.externals.note(name, Mention::Section);
            self.engine.define_section_name(name);
        }
        self.stage = Stage::InSection;
    }

    pub(super) fn close_section(&mut self, span: Span) {
        self.place_literals(span);
        self.engine.match_other_cases();
        self.settle_operands();
        for label in std::mem::take(&mut self.section).doubtful_labels {
            let has_operand = label
                .operand
                .as_ref()
                .is_none_or(|it| self.engine.is_defined(it));
            if has_operand && !self.engine.is_used(&label.name) {
                self.unused_labels.push(label);
            }
        }
        self.engine.close_section();
    }

    fn end_of_file(&mut self) {
        self.define_label_above();
        if let Some(StoredLine { text, span }) = self.postponed_end.take() {
            let fields = StatementFields {
                label: None,
                word: "END",
                operation: Operation::Directive(Directive::End),
                operand: &text,
            };
            let line = Line::rewritten(&text, span);
            let statement = StatementParser::new(&line, self.conventions).parse(&fields);
            if let Ok(Body::End(address)) = statement.body {
                self.end(span, address.as_ref());
            }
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
        self.settle_marked_lines();
        self.settle_lone_number();
        self.settle_compared_words();
    }

    pub(super) fn is_xe(&self) -> bool {
        self.engine.target().machine == Machine::Xe
    }
}
