//! What an editor asks about a source. The workbench and the language server both use this.
//!
//! An [`Analysis`] is one assembly with its events kept. It works on a source with errors too. Only
//! the assembly is done at each keystroke. The indexes are built when a question needs them.
//!
//! | File | Answers |
//! |---|---|
//! | `notices` | What is wrong, and which edit mends it? |
//! | `code` | What are the location and the object code of a line? |
//! | `hover` | What does this word mean, and how is this line encoded? |
//! | `mentions`, `navigation` | Where is this name defined and used? |
//! | `open_files`, `rename` | Which other files use it, and can it be renamed? |
//! | `by_hand`, `decode` | How does a statement become hex, and what does some hex do? |
//! | `statements` | What are the location, the code and the working of every statement? |
//! | `completion` | What can be typed here? |
//! | `records` | What does each column of a record mean? |

mod by_hand;
mod code;
mod completion;
mod decode;
mod hover;
mod machine;
mod mentions;
mod mips;
mod navigation;
mod notices;
mod open_files;
mod position;
mod records;
mod rename;
mod sic;
mod statements;
#[cfg(test)]
mod tests;

use std::cell::OnceCell;
use std::ops::Range;

use foldhash::HashSet;
use serde::Serialize;

pub use crate::asm::WordKind;
pub use code::LineCode;
pub use completion::Completion;
pub use decode::explain_code;
pub use hover::Hover;
pub use navigation::{ContentsEntry, ContentsKind, TextEdit};
pub use notices::{Notice, QuickFix, Severity};
pub use open_files::OpenFiles;
pub use position::{Position, TextRange};
pub use records::{RecordColumn, explain_records};
pub use statements::{WorkedItem, WorkedStatement};

use crate::asm::{Assembled, Assembler, Event, Lexicon, LineWord, Options, Passes, lexicon};
use crate::image::Image;
use crate::isa::Target;
use crate::object::{Layout, Module};
use crate::source::{Diagnostics, Files, Finder, Source};

pub struct Analysis {
    options: Options,
    finder: Finder,
    pub target: Target,
    /// The source first, and then the files that it includes.
    files: Files,
    diagnostics: Diagnostics,
    pub events: Vec<Event>,
    pub modules: Vec<Module>,
    code: OnceCell<code::CodeIndex>,
    mentions: OnceCell<Vec<mentions::SymbolMention>>,
    macros: OnceCell<Vec<(String, TextRange)>>,
    macro_keys: OnceCell<HashSet<String>>,
}

/// A word with the kind that decides its colour.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Highlight {
    pub line: usize,
    pub start: usize,
    pub end: usize,
    pub kind: WordKind,
}

/// The source that an editor's text stands for. An empty text is no error while it is being typed.
pub fn edited_source(name: &str, text: &str) -> Result<Source, Diagnostics> {
    if text.trim().is_empty() {
        Ok(Source::unlimited(name, text.replace('\r', "")))
    } else {
        Source::new(name, text)
    }
}

impl Analysis {
    pub fn new(source: &Source, options: &Options, finder: &Finder) -> Analysis {
        let assembler = Assembler::new(source, options, finder)
            .observed()
            .without_advice();
        let target = assembler.target;
        // The book's listings count from the start of each control section. A program with
        // segments has no useful addresses until it is in memory.
        let Assembled {
            product: modules,
            diagnostics,
            events,
            files,
            ..
        } = if target.architecture().has_segments {
            let mut layout = Layout::new(target, options.conventions(), None);
            let assembled = assembler.load_and_go(&mut Image::default(), &mut layout);
            assembled.map(|it| it.sections.into_iter().map(|(module, _)| module).collect())
        } else {
            assembler.records(Passes::One).map(|it| it.modules)
        };
        Analysis {
            options: *options,
            finder: finder.clone(),
            target,
            files,
            diagnostics,
            events,
            modules,
            code: OnceCell::new(),
            mentions: OnceCell::new(),
            macros: OnceCell::new(),
            macro_keys: OnceCell::new(),
        }
    }

    pub fn source(&self) -> &Source {
        self.files.first()
    }

    /// The source, and each file that it includes.
    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        self.files.sources()
    }

    fn source_named(&self, file: &str) -> Option<&Source> {
        self.sources().find(|source| source.name() == file)
    }

    /// The text of a line, counted from 0. A line past the end is empty.
    fn line_text(&self, file: &str, line: usize) -> &str {
        let text = self
            .source_named(file)
            .and_then(|it| it.line(line.saturating_add(1)));
        text.unwrap_or_default()
    }

    fn lexicon(&self) -> &'static Lexicon {
        lexicon(self.target.machine)
    }

    /// The name of each macro, and where it is defined.
    fn macros(&self) -> &[(String, TextRange)] {
        self.macros.get_or_init(|| {
            let mut found = Vec::new();
            for source in self.sources() {
                for (line, text) in source
                    .text()
                    .lines()
                    .enumerate()
                    .filter(|(_, text)| may_define_macro(text))
                {
                    let words = (self.lexicon().words)(text, &|_| false).into_iter();
                    found.extend(
                        words
                            .filter(|word| word.kind == WordKind::MacroDefinition)
                            .map(|word| {
                                (
                                    text[word.range.clone()].to_owned(),
                                    TextRange::new(source, line, word.range),
                                )
                            }),
                    );
                }
            }
            found
        })
    }

    /// The same text for every way to write the name of a macro.
    fn macro_key(&self, name: &str) -> String {
        if self.lexicon().macros_ignore_case {
            name.to_ascii_uppercase()
        } else {
            name.to_owned()
        }
    }

    fn is_same_macro(&self, name: &str, other: &str) -> bool {
        self.macro_key(name) == self.macro_key(other)
    }

    fn words(&self, text: &str) -> Vec<LineWord> {
        let keys = self.macro_keys.get_or_init(|| {
            self.macros()
                .iter()
                .map(|(name, _)| self.macro_key(name))
                .collect()
        });
        let is_macro = |word: &str| !keys.is_empty() && keys.contains(&self.macro_key(word));
        (self.lexicon().words)(text, &is_macro)
    }

    /// The word that holds a position, or that ends there.
    fn word_at(&self, position: &Position) -> Option<(&str, WordKind, TextRange)> {
        let text = self.line_text(&position.file, position.line);
        let at = position.byte_in(text);
        let words = self.words(text).into_iter();
        let word = words
            .rev()
            .find(|word| word.range.start <= at && at <= word.range.end)?;
        let range = TextRange::new(
            self.source_named(&position.file)?,
            position.line,
            word.range.clone(),
        );
        Some((&text[word.range], word.kind, range))
    }

    /// The words of some lines, in order.
    pub fn highlights(&self, file: &str, lines: Range<usize>) -> Vec<Highlight> {
        let texts = self.source_named(file).into_iter().flat_map(|source| {
            lines
                .clone()
                .map_while(|line| Some((line, source.line(line + 1)?)))
        });
        let mut highlights = Vec::new();
        for (line, text) in texts.filter(|(_, text)| text.len() <= LONGEST_HIGHLIGHTED) {
            highlights.extend(self.words(text).into_iter().map(|word| {
                let Range { start, end } = position::utf16_columns(text, word.range);
                Highlight {
                    line,
                    start,
                    end,
                    kind: word.kind,
                }
            }));
        }
        highlights
    }

    /// A sentence about another dialect or machine, if the source has errors and that would end
    /// them.
    pub fn advice(&self) -> Option<String> {
        let assembler = Assembler::new(self.source(), &self.options, &self.finder);
        self.diagnostics.has_errors().then(|| assembler.advice())?
    }
}

/// Counting columns takes time in proportion to the square of a line's length.
const LONGEST_HIGHLIGHTED: usize = 4000;

/// A quick test that spares most lines from being split into words.
fn may_define_macro(line: &str) -> bool {
    ["ACRO", "acro", ".eqv"]
        .iter()
        .any(|part| line.contains(part))
}
