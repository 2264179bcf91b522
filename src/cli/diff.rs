//! `loadgo diff`: compares one file with the right answer.

use std::path::PathBuf;

use serde::Serialize;

use super::flags::{Language, TextOrJson, address, named};
use super::{DONE, Failure, Outcome, WRONG, files, json, print};
use crate::asm::{Assembler, Options, Passes, is_named_as_source, is_object, is_source};
use crate::diff::{
    ExpectedTable, Judgement, Level, Reference, ShownFinding, TableError, TableKind, check_size,
    differences, has_records, judge_after_line, judge_if_listing, read_records,
};
use crate::load::Input;
use crate::object::{Layout, ObjectFile};
use crate::source::{Diagnostics, Finder, Source, count};

const MAX_SHOWN: usize = 50;

/// Compare an object program, a listing or a table with the right answer, and explain each mistake
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  loadgo diff copy.asm mine.obj
  loadgo diff copy.asm mine.lst
  loadgo diff copy.asm symtab.txt --as symbols
  loadgo diff --level records book.obj mine.obj --format json")]
pub struct DiffArgs {
    /// A source or an object program
    expected: PathBuf,
    /// The object program, listing or table to judge
    actual: PathBuf,
    /// What ACTUAL is, if it is not an object program. You may leave this out for a listing
    #[arg(long = "as", value_name = "KIND", value_parser = named::<TableKind>())]
    #[arg(conflicts_with = "level")]
    kind: Option<TableKind>,
    /// The address, in hex, at which the program in a load map or a memory dump was loaded
    #[arg(long, value_name = "ADDRESS", value_parser = address, requires = "kind")]
    at: Option<u32>,
    /// ACTUAL is memory, the symbols with their fix-up lists, or both, after line N of a one-pass
    /// assembly, as in Fig. 2.19
    #[arg(long, value_name = "N", conflicts_with_all = ["kind", "level"])]
    after_line: Option<usize>,
    /// How exactly the files must agree: `program` compares what is loaded, `records` compares the
    /// records but ignores separators such as ^, and `text` compares every character of each line
    #[arg(long, value_parser = named::<Level>(), default_value = "program")]
    level: Level,
    /// With --level records or text, assemble EXPECTED in one pass [default: one pass if ACTUAL has
    /// fix-up records, otherwise two passes]
    #[arg(long, conflicts_with = "two_pass")]
    one_pass: bool,
    /// With --level records or text, assemble EXPECTED in two passes
    #[arg(long)]
    two_pass: bool,
    /// The format of the output
    #[arg(long, value_enum, default_value = "text")]
    format: TextOrJson,
    #[command(flatten)]
    language: Language,
}

#[derive(Serialize)]
struct Report {
    equal: bool,
    findings: Vec<ShownFinding>,
}

impl DiffArgs {
    pub fn run(self) -> Outcome {
        let expected = files::read(&self.expected)?;
        let actual = files::read(&self.actual)?;
        let options = self.language.options();
        let finder = files::finder(&[]);
        let input = Input::new(&expected, &options, &finder);
        let mut reference = match self.one_pass || self.level == Level::Program {
            true => Reference::of_one_pass(input)?,
            false => Reference::new(input)?,
        };
        if self.two_pass {
            reference.one_pass = reference.two_pass.clone();
        }
        let by_hand = match self.after_line {
            Some(_) if is_object(&expected) => {
                return Err(Failure::Usage(
                    "--after-line needs a source as EXPECTED".into(),
                ));
            }
            Some(line) => {
                let assembler = Assembler::new(&expected, &options, &finder);
                let layout = Layout::new(assembler.target, options.conventions(), None);
                Some(judge_after_line(assembler, layout, line, actual.text())?)
            }
            None => self.judge_table(&reference, &actual)?.map(|it| it.findings),
        };
        let (judged, findings) = match by_hand {
            Some(findings) => (actual, findings),
            None => {
                let records = records_of(actual, &options, &finder)?;
                check_size(&ObjectFile::read(&records))?;
                let findings = differences(&reference, &records, self.level);
                (records, findings)
            }
        };
        let show = |finding| ShownFinding::new(finding, reference.target(), Some(&judged));
        let findings: Vec<ShownFinding> = findings.iter().map(show).collect();
        let equal = findings.is_empty();
        match self.format {
            TextOrJson::Json => print(json(&Report { equal, findings })?)?,
            TextOrJson::Text => print(text(&findings, judged.name(), expected.name()))?,
        }
        Ok(if equal { DONE } else { WRONG })
    }

    /// Judges the file as a table if `--as` names a kind, or if its content shows a listing.
    fn judge_table(
        &self,
        reference: &Reference,
        actual: &Source,
    ) -> Result<Option<Judgement>, Failure> {
        let Some(kind) = self.kind else {
            // A listing has statements too, but it must never be assembled as if it were a source.
            let file = read_records(actual);
            let is_alone = self.level == Level::Program && !has_records(&file);
            return Ok(is_alone
                .then(|| judge_if_listing(reference, &file))
                .flatten());
        };
        match ExpectedTable::new(reference, kind, &self.language.options(), self.at) {
            Ok(table) => Ok(Some(table.judge(reference, actual))),
            Err(TableError::CannotLoad(errors)) => Err(errors.into()),
            Err(error) => Err(Failure::Usage(error.to_string())),
        }
    }
}

/// A source stands for the records that it assembles to. A listing that has lost its locations
/// may assemble too, so the file's name must say that it is a source.
fn records_of(file: Source, options: &Options, finder: &Finder) -> Result<Source, Diagnostics> {
    if !is_named_as_source(&file) || !is_source(&file) {
        return Ok(file);
    }
    let assembled = Assembler::new(&file, options, finder)
        .records(Passes::One)
        .accepted()?;
    Ok(Source::unlimited(
        format!("the records of {}", file.name()),
        assembled.product.text,
    ))
}

fn text(findings: &[ShownFinding], file: &str, reference: &str) -> String {
    let shown = findings.iter().take(MAX_SHOWN);
    let mut paragraphs: Vec<String> = shown.map(|finding| finding.text(file, reference)).collect();
    if findings.len() > MAX_SHOWN {
        let hidden = count(findings.len() - MAX_SHOWN, "more finding");
        paragraphs.push(format!("... and {hidden}\n"));
    }
    paragraphs.join("\n")
}
