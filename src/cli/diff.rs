use std::path::PathBuf;

use serde::Serialize;

use super::flags::{Language, TextOrJson, named};
use super::{DONE, Outcome, WRONG, files, json, print};
use crate::asm::{Assembler, Passes, is_source};
use crate::grade::{Finding, Level, Reference, diff};
use crate::load::Input;
use crate::source::{Source, count};

const MAX_SHOWN: usize = 50;

/// Compare a record file with the right answer, and name the cause of each difference
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  loadgo diff copy.asm mine.obj
  loadgo diff --level records book.obj mine.obj --format json")]
pub struct DiffArgs {
    /// A source or an object program
    expected: PathBuf,
    /// The object program to judge
    actual: PathBuf,
    /// What must be the same: what is loaded, the records however they are spelled, or every character
    #[arg(long, value_parser = named::<Level>(), default_value = "program")]
    level: Level,
    /// At the level of records or text, expect a source's one-pass records [default: as ACTUAL was made]
    #[arg(long, conflicts_with = "two_pass")]
    one_pass: bool,
    /// Likewise, expect its two-pass records
    #[arg(long)]
    two_pass: bool,
    #[arg(long, value_enum, default_value = "text")]
    format: TextOrJson,
    #[command(flatten)]
    language: Language,
}

#[derive(Serialize)]
struct Report<'a> {
    equal: bool,
    findings: &'a [Finding],
}

impl DiffArgs {
    pub fn run(self) -> Outcome {
        let expected = files::read(&self.expected)?;
        let mut actual = files::read(&self.actual)?;
        let options = self.language.options();
        let finder = files::finder(&[]);
        let mut reference = Reference::new(Input::new(&expected, &options, &finder))?;
        if self.one_pass || self.two_pass {
            reference.insist_on(if self.one_pass {
                Passes::One
            } else {
                Passes::Two
            });
        }
        if is_source(&actual) {
            let records = Assembler::new(&actual, &options, &finder)
                .records(Passes::One)
                .accepted()?
                .product
                .text;
            actual = Source::unlimited(format!("the records of {}", actual.name()), records);
        }
        let findings = diff(&reference, &actual, self.level);
        if self.format == TextOrJson::Json {
            print(json(&Report {
                equal: findings.is_empty(),
                findings: &findings,
            })?)?;
        } else {
            let shown = findings
                .iter()
                .take(MAX_SHOWN)
                .map(|finding| finding.text(actual.name(), expected.name()));
            let hidden = (findings.len() > MAX_SHOWN).then(|| {
                format!(
                    "... and {}\n",
                    count(findings.len() - MAX_SHOWN, "more finding")
                )
            });
            print(shown.chain(hidden).collect::<Vec<_>>().join("\n"))?;
        }
        Ok(if findings.is_empty() { DONE } else { WRONG })
    }
}
