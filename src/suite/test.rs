//! A program together with its right answer. It is made once, and serves a whole class.

use super::machine::{MACHINE_FOR_BITS, source_extension};
use super::program::NEXT_FILE;
use super::{Feature, Suite, TestProgram, Tool};
use crate::asm::{Assembler, Options, Passes, is_object};
use crate::diff::{ExpectedTable, Reference, TableError, TableKind};
use crate::load::Input;
use crate::object::Relocation;
use crate::source::{Diagnostics, NO_FILES, Source, printable};
use crate::view::{Listing, dump, map};

/// The book's examples are loaded here. At 0, the first section would not move at all.
pub const USUAL_LOAD_ADDRESS: u32 = 0x4000;

pub struct Test {
    pub(super) program: TestProgram,
    /// For a loader: the object files, with carets between their fields, and the load address.
    objects: Vec<String>,
    pub(super) load_address: u32,
    pub(super) answer: RightAnswer,
}

pub(super) enum RightAnswer {
    Records(Box<Reference>),
    Table(Box<(Reference, ExpectedTable)>),
    /// The source after macro expansion.
    Expansion(String),
    Refusal(Diagnostics),
}

/// A file that the student's tool is given, or should write.
pub struct TestFile {
    /// The end of its name, such as `.asm` or `-2.obj`.
    pub ending: String,
    pub text: String,
}

impl Test {
    pub(super) fn is_absolute(&self) -> bool {
        match &self.answer {
            RightAnswer::Table(table) => table.0.two_pass.modules[0].is_absolute(),
            _ => false,
        }
    }

    pub fn name(&self) -> &str {
        &self.program.name
    }

    pub fn feature(&self) -> Feature {
        self.program.feature()
    }
}

impl Suite {
    pub(super) fn prepare(&self, program: TestProgram) -> Result<Test, Diagnostics> {
        let mut test = Test {
            program,
            objects: Vec::new(),
            load_address: 0,
            answer: RightAnswer::Expansion(String::new()),
        };
        test.answer = match self.right_answer(&mut test) {
            Err(errors) if test.program.is_faulty() => RightAnswer::Refusal(errors),
            answer => answer?,
        };
        Ok(test)
    }

    /// For a loader, this also makes the test's object files.
    fn right_answer(&self, test: &mut Test) -> Result<RightAnswer, Diagnostics> {
        let program = &test.program;
        let name = program.given.as_ref().map_or(&*program.name, Source::name);
        let mut source = Source::unlimited(name, program.plain_text());
        if self.tool == Tool::MacroProcessor {
            let assembler = Assembler::new(&source, &self.options, &NO_FILES);
            return Ok(RightAnswer::Expansion(assembler.expand()?));
        }
        if self.tool == Tool::Loader && !is_object(&source) {
            test.objects = self.objects_of(program, &source)?;
            source = Source::unlimited(name, test.objects.concat());
        }
        // A test of errors needs an address too, although nothing can be loaded there.
        test.load_address = program.load_address.unwrap_or(USUAL_LOAD_ADDRESS);
        let reference = Reference::new(Input::new(&source, &self.options, &NO_FILES))?;
        let first = &reference.two_pass.modules[0];
        if first.is_absolute() {
            test.load_address = first.start;
        }
        let (kind, at) = match (self.tool, self.product) {
            (Tool::Loader, kind) => (kind.unwrap_or(TableKind::Memory), Some(test.load_address)),
            (_, Some(kind)) => (kind, None),
            (_, None) => return Ok(RightAnswer::Records(Box::new(reference))),
        };
        match ExpectedTable::new(&reference, kind, &self.options, at) {
            Ok(table) => Ok(RightAnswer::Table(Box::new((reference, table)))),
            Err(TableError::CannotLoad(errors)) => Err(errors),
            Err(TableError::NeedsSource) => Ok(RightAnswer::Records(Box::new(reference))),
        }
    }

    fn objects_of(&self, program: &TestProgram, all: &Source) -> Result<Vec<String>, Diagnostics> {
        let has = |feature| program.features.contains(&feature);
        let mut options = Options {
            carets: true,
            ..self.options
        };
        let is_linked = all.text().contains("EXTREF");
        if has(Feature::Bits) {
            options.machine = Some(MACHINE_FOR_BITS);
            options.relocation = Some(Relocation::Bits);
        } else if has(Feature::ReferenceNumbers) {
            options.relocation = Some(Relocation::Numbered);
        } else if options.relocation.is_none() || is_linked && has(Feature::Sections) {
            options.relocation = Some(Relocation::Named);
        }
        let has_fixups = has(Feature::OnePass) || has(Feature::Random) && self.requires_fixups;
        let passes = if has_fixups { Passes::One } else { Passes::Two };
        let mut objects = Vec::<String>::new();
        for text in all.text().split(&format!("\n{NEXT_FILE}\n")) {
            let source = Source::unlimited(all.name(), text);
            let assembled = Assembler::new(&source, &options, &NO_FILES).records(passes);
            // Many loaders take only one control section from a file.
            let mut starts_file = true;
            for record in assembled.accepted()?.product.text.split_inclusive('\n') {
                match objects.last_mut() {
                    Some(object) if !starts_file => *object += record,
                    _ => objects.push(record.to_owned()),
                }
                starts_file = record.starts_with('E') && !has(Feature::Files);
            }
        }
        Ok(objects)
    }

    /// What the student's tool reads.
    pub fn inputs(&self, test: &Test) -> Vec<TestFile> {
        let mut files = Vec::new();
        for (number, object) in (1..).zip(&test.objects) {
            files.push(TestFile {
                ending: match test.objects.len() {
                    1 => ".obj".into(),
                    _ => format!("-{number}.obj"),
                },
                text: self.format.records(object),
            });
        }
        if files.is_empty() {
            files.push(TestFile {
                ending: format!(".{}", self.input_extension()),
                text: test.program.text(&self.format),
            });
        }
        files
    }

    /// The input for a person to read, with a number before each line.
    pub fn shown_input(&self, test: &Test) -> String {
        const MOST_LINES: usize = 60;
        let mut text = String::new();
        for file in self.inputs(test) {
            for (number, line) in (1..=MOST_LINES).zip(file.text.lines()) {
                text += &format!("{number:>4}  {}\n", printable(line));
            }
            if file.text.lines().count() > MOST_LINES {
                text += "      ...\n";
            }
        }
        if self.tool == Tool::Loader {
            text += &format!("The load address is {:X}.\n", test.load_address);
        }
        text
    }

    pub fn input_extension(&self) -> &'static str {
        match self.tool {
            Tool::Loader => "obj",
            _ => source_extension(self.machine()),
        }
    }

    /// What this project's own tool writes. For a faulty input, that is its error message.
    pub fn answer(&self, test: &Test) -> TestFile {
        let records = |reference: &Reference| match self.requires_fixups {
            true => reference.one_pass.files.first().text().to_owned(),
            false => reference.two_pass.files.first().text().to_owned(),
        };
        let (ending, text) = match &test.answer {
            RightAnswer::Refusal(errors) => (".errors", errors.to_string()),
            RightAnswer::Expansion(text) => (".expanded", text.clone()),
            RightAnswer::Records(reference) => (".obj", records(reference)),
            RightAnswer::Table(table) => match (table.1.kind, &table.1.loaded) {
                (TableKind::Map, Some(loaded)) => (".map", map(&loaded.linker, |_| true, &[])),
                (_, Some(loaded)) => (".memory", dump(&loaded.memory, &[], loaded.target)),
                (kind, None) => self.table_text(&table.0.source, kind),
            },
        };
        let ending = ending.to_owned();
        TestFile { ending, text }
    }

    /// The ending and the text of a listing, an intermediate file or a table of names.
    fn table_text(&self, source: &Source, kind: TableKind) -> (&'static str, String) {
        let assembler = Assembler::new(source, &self.options, &NO_FILES).observed();
        let listing = |events| Listing::new(events, assembler.target);
        let (first_pass, assembled) = (assembler.first_pass(), assembler.records(Passes::Two));
        match kind {
            TableKind::Intermediate => (".int", listing(&first_pass.events).intermediate()),
            TableKind::Listing => (".lst", listing(&assembled.events).text()),
            _ => (".sym", listing(&assembled.events).tables(&assembled.files)),
        }
    }
}
