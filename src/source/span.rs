//! Positions in text: compact while working, self-contained when reported.

use std::fmt;
use std::ops::Range;

use nom::Offset;

use super::Source;

/// A stretch of one line, as offsets into a set of [`Files`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    start: u32,
    end: u32,
    /// For text that a macro generated: one more than the offset of the outermost call.
    call: u32,
}

impl Span {
    /// This line of a macro's body, as reached from the line `caller`.
    pub fn called_from(self, caller: Span) -> Span {
        let call = if caller.is_generated() {
            caller.call
        } else {
            caller.start + 1
        };
        Span { call, ..self }
    }

    pub fn is_generated(self) -> bool {
        self.call != 0
    }
}

/// A line on its way to a parser. Its text may differ from the file's, after substitution.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub text: &'a str,
    pub whole: Span,
    verbatim: bool,
}

impl<'a> Line<'a> {
    /// Text that stands for the line at `whole`.
    pub fn rewritten(text: &'a str, whole: Span) -> Self {
        Line {
            text,
            whole,
            verbatim: false,
        }
    }

    /// Where `part`, a slice of this line's text, stands in the file.
    pub fn span(&self, part: &str) -> Span {
        if !self.verbatim {
            return self.whole;
        }
        let start = self.whole.start + self.text.offset(part) as u32;
        Span {
            start,
            end: start + part.len() as u32,
            ..self.whole
        }
    }
}

/// A file and those that it includes, laid end to end so that one offset names any byte.
#[derive(Clone, Debug, Default)]
pub struct Files(Vec<(u32, Source)>);

impl Files {
    /// Adds a file and returns its lines.
    pub fn add<'a>(&mut self, source: &'a Source) -> impl Iterator<Item = Line<'a>> + use<'a> {
        let mut next = self.end();
        self.0.push((next, source.clone()));
        let (all, mut start) = (source.text(), 0);
        let last_end = (!all.ends_with('\n')).then_some(all.len());
        memchr::memchr_iter(b'\n', all.as_bytes())
            .chain(last_end)
            .map(move |end| {
                let text = &all[std::mem::replace(&mut start, end + 1)..end];
                let whole = Span {
                    start: next,
                    end: next + text.len() as u32,
                    call: 0,
                };
                next = whole.end + 1;
                Line {
                    text,
                    whole,
                    verbatim: true,
                }
            })
    }

    /// The file that was added first.
    pub fn first(&self) -> &Source {
        &self.0[0].1
    }

    fn end(&self) -> u32 {
        self.0
            .last()
            .map_or(0, |(base, last)| base + last.text().len() as u32 + 1)
    }

    /// False for a span that an earlier pass found in a file that this one has not reached.
    pub fn holds(&self, span: Span) -> bool {
        span.start < self.end()
    }

    pub fn place(&self, span: Span) -> Place {
        let call = span.call.checked_sub(1);
        Place {
            call: call.map(|start| Box::new(self.locate(start..start).whole_line())),
            ..self.locate(span.start..span.end)
        }
    }

    fn locate(&self, offsets: Range<u32>) -> Place {
        let index = self.0.partition_point(|(base, _)| *base <= offsets.start) - 1;
        let (base, source) = &self.0[index];
        Place {
            source: source.clone(),
            range: offsets.start - base..offsets.end - base,
            call: None,
        }
    }
}

/// A stretch of one line of one file.
#[derive(Clone, Debug)]
pub struct Place {
    pub source: Source,
    range: Range<u32>,
    /// The macro call that generated the text.
    pub call: Option<Box<Place>>,
}

impl Place {
    /// The bytes `range` of `source`.
    pub fn within(source: &Source, range: Range<usize>) -> Self {
        Place {
            source: source.clone(),
            range: range.start as u32..range.end as u32,
            call: None,
        }
    }

    pub fn line_number(&self) -> usize {
        self.source.locate(self.range.start).0
    }

    pub fn line_text(&self) -> &str {
        self.source.line(self.line_number()).unwrap_or_default()
    }

    /// The bytes of [`Self::line_text`] that are meant, without blanks at either end.
    pub fn columns(&self) -> Range<usize> {
        let text = self.line_text();
        let line_start = self.source.locate(self.range.start).1;
        let column = |offset: u32| ((offset - line_start) as usize).min(text.len());
        let start = column(self.range.start);
        let meant = text[start..column(self.range.end)].trim();
        let start = if meant.is_empty() {
            start
        } else {
            text.offset(meant)
        };
        start..start + meant.len()
    }

    /// The line that the user wrote: the macro call, for generated text.
    pub fn outermost(&self) -> &Place {
        self.call.as_deref().unwrap_or(self)
    }

    /// Sorts places as a reader meets them.
    pub fn order(&self) -> (u32, u32) {
        (self.outermost().range.start, self.range.start)
    }

    fn whole_line(mut self) -> Self {
        let start = self.source.locate(self.range.start).1;
        self.range = start..start + self.line_text().len() as u32;
        self
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.source.name(), self.line_number())
    }
}
