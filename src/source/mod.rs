//! Text, places in it, and diagnostics about those places.
//!
//! Every input is a [`Source`]. Tools pass compact [`Span`]s around, and turn one into a
//! self-contained [`Place`] only when there is something to say about it.

mod code;
mod diagnostic;
mod finder;
mod reading;
mod render;
mod span;
mod wording;

use std::fmt;
use std::sync::{Arc, OnceLock};

use memchr::{memchr, memchr_iter};

pub use code::Code;
pub use diagnostic::{Diagnostic, Diagnostics, Fix, Problem};
pub use finder::{FindError, Finder, NO_FILES};
pub use reading::{about, decode, has_lost_bytes, read_limited};
pub use span::{Files, Line, Place, Span};
pub use wording::{count, nearest, printable};

/// The largest file that any command reads.
pub const MAX_FILE_BYTES: usize = 32 << 20;

const MAX_LINES: usize = 1_100_000;

/// How documents start. They hold text, but it is mixed with their own commands.
const DOCUMENTS: [(&str, &str); 4] = [
    ("{\\rtf", "an RTF document"),
    ("%PDF-", "a PDF document"),
    ("<!doctype html", "a web page"),
    ("<html", "a web page"),
];

/// A named text: assembly source or object records. Cloning one is cheap.
#[derive(Clone)]
pub struct Source(Arc<Contents>);

struct Contents {
    name: String,
    text: String,
    line_starts: OnceLock<Vec<u32>>,
}

impl Source {
    /// Decodes a file's bytes: UTF-8, or UTF-16 with a byte-order mark, with any line ends.
    ///
    /// # Errors
    /// If the bytes are not text, are blank, or exceed 32 MiB or 1,100,000 lines.
    pub fn new(name: impl Into<String>, bytes: impl AsRef<[u8]>) -> Result<Self, Diagnostics> {
        let name = name.into();
        Self::decoded(&name, bytes.as_ref()).map_err(|mut problem| {
            problem.message = format!("{name} {}", problem.message);
            problem.into()
        })
    }

    /// The message of an error leaves out the file's name, as in "is empty".
    pub(crate) fn decoded(name: &str, bytes: &[u8]) -> Result<Self, Problem> {
        let refuse = |code: Code, what: &str, hint: &str| Err(code.says(what, hint));
        if bytes.len() > MAX_FILE_BYTES {
            let what = format!("is larger than {} MiB", MAX_FILE_BYTES >> 20);
            return refuse(Code::Limit, &what, "check that this is the file you meant");
        }
        let reading::Decoding {
            mut text, is_exact, ..
        } = decode(bytes);
        // A program in C may write the NUL that ends its string. MS-DOS ended a file with Ctrl-Z.
        let content =
            text.trim_end_matches(|c: char| matches!(c, '\0' | '\u{1A}') || c.is_whitespace());
        if !content.is_empty()
            && let Some(mark) = text[content.len()..].find(['\0', '\u{1A}'])
        {
            text.truncate(content.len() + mark);
        }
        for (start, kind) in DOCUMENTS {
            let first = text.trim_start().get(..start.len());
            if first.is_some_and(|first| first.eq_ignore_ascii_case(start)) {
                let what = format!("is {kind}, and not plain text");
                return refuse(Code::NotText, &what, "save it as plain text");
            }
        }
        // Such a program may print a stray NUL too. The line that has it then gets its own message.
        if is_exact && (1..text.len() / 50).contains(&memchr_iter(0, text.as_bytes()).count()) {
            text = text.replace('\0', "\u{FFFD}");
        }
        if let Some(at) = memchr(0, text.as_bytes()) {
            let line = 1 + text[..at].matches('\n').count();
            let hint = format!(
                "line {line} has a zero byte; if the text is in another encoding, such as \
                 UTF-32 or UTF-16 with no byte-order mark, save it as UTF-8"
            );
            return refuse(Code::NotText, "is not a text file", &hint);
        }
        if text.trim().is_empty() {
            return refuse(Code::EmptyFile, "is empty", "check that the file was saved");
        }
        if memchr(b'\r', text.as_bytes()).is_some() {
            text = text.replace("\r\n", "\n").replace('\r', "\n");
        }
        if memchr::memchr_iter(b'\n', text.as_bytes()).count() > MAX_LINES {
            let what = format!("has more than {MAX_LINES} lines");
            return refuse(Code::Limit, &what, "check that this is the file you meant");
        }
        Ok(Self::unlimited(name, text))
    }

    /// Text that this crate wrote itself, which needs no checks.
    pub(crate) fn unlimited(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self(Arc::new(Contents {
            name: name.into(),
            text: text.into(),
            line_starts: OnceLock::new(),
        }))
    }

    /// The name that diagnostics show.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The text, with every line end as `\n`.
    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// Whether the two are clones. Two files can have the same name and the same text.
    pub(crate) fn is_same_file(&self, other: &Source) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// The name without its folder.
    pub(crate) fn file_name(&self) -> &str {
        self.name().rsplit(['/', '\\']).next().unwrap_or_default()
    }

    /// The name without its folder and extension.
    pub(crate) fn stem(&self) -> &str {
        match self.file_name().rsplit_once('.') {
            Some((stem, _)) => stem,
            None => self.file_name(),
        }
    }

    /// The text of a line, counted from 1.
    pub(crate) fn line(&self, number: usize) -> Option<&str> {
        let start = *self.line_starts().get(number.checked_sub(1)?)?;
        self.text()[start as usize..].lines().next()
    }

    /// The number of the line that holds a byte offset, and the offset at which it starts.
    fn locate(&self, offset: u32) -> (usize, u32) {
        let starts = self.line_starts();
        let number = starts.partition_point(|&start| start <= offset);
        (number, starts[number - 1])
    }

    fn line_starts(&self) -> &[u32] {
        self.0.line_starts.get_or_init(|| {
            let mut starts = vec![0];
            for (line_end, _) in self.text().match_indices('\n') {
                starts.push(line_end as u32 + 1);
            }
            starts
        })
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Source").field(&self.name()).finish()
    }
}
