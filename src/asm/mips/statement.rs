//! Assembles one statement from its syntax tree.

use super::front::MipsAssembler;
use super::section::SectionKind;
use super::tree::{AlignmentKind, Allocation, AllocationKind, MipsStatement};
use crate::asm::syntax::{Spanned, StatementResult};
use crate::isa::Segment;
use crate::source::{Code, Line, Problem, Source};
use crate::vm::CellType;

impl MipsAssembler<'_> {
    #[inline]
    pub(super) fn assemble(&mut self, statement: &MipsStatement, line: &Line) -> StatementResult {
        self.line_span = line.whole;
        match statement {
            MipsStatement::Label(name) => self.label(*name),
            MipsStatement::Instruction(instruction) => self.instruction(instruction)?,
            MipsStatement::Constant(name, Ok(value)) => self.engine.equate(*name, value),
            MipsStatement::Constant(name, Err(error)) => {
                self.engine.give_up_on(*name);
                return Err(error.clone());
            }
            MipsStatement::Data(datum, items) => self.data(*datum, items)?,
            MipsStatement::Section(kind, address) => self.section(*kind, address.as_ref())?,
            MipsStatement::Space(size) => {
                let bytes = self.engine.count_now(size).unwrap_or(0);
                self.align(1, line.whole);
                self.engine.declare_cells(CellType::Unknown);
                self.engine.reserve(bytes, size.span);
            }
            MipsStatement::Align(kind, amount) => self.alignment(*kind, amount)?,
            MipsStatement::Local(names) => {
                for name in names {
                    self.local_names.insert(name.value.to_owned());
                }
            }
            MipsStatement::Global(names) => {
                for &name in names {
                    self.engine.export(name);
                }
            }
            MipsStatement::Weak(names) => {
                for &name in names {
                    self.engine.weaken(name);
                }
            }
            MipsStatement::Allocate(allocation) => self.allocate(allocation)?,
            MipsStatement::Next { alias, hidden } => self.engine.import(*alias, Some(hidden.value)),
            MipsStatement::Alias {
                name,
                replacement,
                number,
            } => self.alias(*name, replacement, number.as_deref())?,
            MipsStatement::MacroStart {
                word,
                name,
                parameters,
            } => {
                self.comment_out(word, line);
                self.macros.begin(name, parameters, line.whole);
            }
            MipsStatement::MacroCall { name, arguments } => self.call(*name, arguments, line)?,
            MipsStatement::Include { word, file } => {
                self.comment_out(word, line);
                self.include(file, line);
            }
            MipsStatement::Ignored => {}
            MipsStatement::Reorder { fills_slots } => self.slots.are_filled = Some(*fills_slots),
            MipsStatement::Skipped(warning) => {
                self.engine.report(warning.value.clone(), warning.span)
            }
            MipsStatement::Previous => self.section(self.sections.previous, None)?,
        }
        Ok(())
    }

    fn allocate(&mut self, allocation: &Allocation) -> StatementResult {
        let name = allocation.name;
        let size = self.engine.count_now(&allocation.size).unwrap_or(0);
        let mut alignment = size.clamp(1, 8).next_power_of_two() as u32;
        if let Some(written) = &allocation.alignment {
            alignment = alignment.max(self.alignment_in_bytes(AlignmentKind::Bytes, written)?);
        }
        self.engine.require_alignment(Some(Segment::Bss), alignment);
        match allocation.kind {
            AllocationKind::Extern => {
                self.sized_externs
                    .push((name.value.to_owned(), size, name.span))
            }
            AllocationKind::Common if !self.local_names.contains(name.value) => {
                self.engine.common(name, size)
            }
            AllocationKind::Common | AllocationKind::LocalCommon => {
                let kind = self.sections.current;
                self.enter(SectionKind::Bss, None, name.span);
                self.align(alignment, name.span);
                self.engine.define_label(name);
                self.engine.reserve(size, name.span);
                self.enter(kind, None, name.span);
            }
        }
        Ok(())
    }

    fn include(&mut self, file: &Spanned<String>, line: &Line) {
        let source = match self
            .finder
            .find(&self.engine.file_of(line.whole), &file.value)
        {
            Ok(source) => source,
            Err(reason) => {
                let message = format!("cannot include {}: {reason}", file.value);
                let hint = "the path is relative to the folder of the file that has this .include";
                return self
                    .engine
                    .abandon(Code::Include.says(message, hint), file.span);
            }
        };
        if let Err(problem) = self.feed_file(&source) {
            self.engine.abandon(problem, line.whole);
        }
        self.budget.ascend();
    }

    fn feed_file(&mut self, source: &Source) -> Result<(), Problem> {
        self.budget.descend()?;
        // Finding and reading a file takes about as long as assembling this many lines.
        const LINES_PER_FILE: usize = 100;
        self.budget
            .spend_many(LINES_PER_FILE, source.text().len())?;
        for line in self.engine.add_file(source) {
            if !self.feed(&line, None) {
                break;
            }
        }
        Ok(())
    }
}
