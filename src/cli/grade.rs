use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use indicatif::ProgressBar;
use rayon::prelude::*;

use super::flags::Language;
use super::submissions::Submissions;
use super::{DONE, Failure, Outcome, files, json};
use crate::grade::{Class, Rubric};

/// Score a class against a source, an object program or a rubric
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  loadgo grade copy.asm submissions/
  loadgo grade rubric.toml export.zip --format csv -o grades.csv --feedback notes")]
pub struct GradeArgs {
    /// A source, an object program or a TOML rubric
    reference: PathBuf,
    /// Files, or folders or zips that hold a file or a subfolder for each student
    #[arg(required = true)]
    submissions: Vec<PathBuf>,
    #[arg(long, value_enum, default_value = "text")]
    format: GradeFormat,
    /// Where the grades go
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    output: PathBuf,
    /// Write a note for each student in this folder
    #[arg(long, value_name = "DIR")]
    feedback: Option<PathBuf>,
    /// Take each folder or zip that is given as one student's, not as a class
    #[arg(long)]
    each: bool,
    /// Take a name up to this text as the student's, so that files such as ada_1.obj and ada_2.obj go together
    #[arg(long, value_name = "TEXT")]
    name_until: Option<String>,
    /// A file of names, one to a line. Those with no submission get 0
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    #[command(flatten)]
    language: Language,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum GradeFormat {
    Text,
    Csv,
    Json,
    Junit,
    Html,
}

impl GradeArgs {
    pub fn run(self) -> Outcome {
        let reference = files::read(&self.reference)?;
        let rubric = Rubric::new(&reference, &self.language.options(), &files::finder(&[]))?;
        let mut submissions =
            Submissions::gather(&self.submissions, self.each, self.name_until.as_deref())?;
        if let Some(roster) = &self.roster {
            submissions.expect(
                files::read(roster)?
                    .text()
                    .lines()
                    .map(str::trim)
                    .filter(|name| !name.is_empty()),
            );
        }
        let students = submissions.into_students();
        if students.is_empty() {
            return Err(Failure::Usage("there are no submissions to grade".into()));
        }
        let progress = ProgressBar::new(students.len() as u64);
        let grades = students
            .into_par_iter()
            .map(|student| {
                let name = student.name.clone();
                rubric.grade(&name, &student.read(|file| rubric.asks_for(file)))
            })
            .inspect(|_| progress.inc(1));
        let class = Class::new(&rubric, grades.collect());
        progress.finish_and_clear();
        if let Some(folder) = &self.feedback {
            write_feedback(&class, folder)?;
        }
        let text = match self.format {
            GradeFormat::Text => class.text().into_bytes(),
            GradeFormat::Csv => class.csv().map_err(io::Error::other)?,
            GradeFormat::Json => json(&class)?.into_bytes(),
            GradeFormat::Junit => class.junit().map_err(io::Error::other)?.into_bytes(),
            GradeFormat::Html => class.page().into_bytes(),
        };
        files::write_all(&[(&self.output, &text)], &[reference])?;
        Ok(DONE)
    }
}

/// A student chooses their file's name, so a note's name keeps only its harmless characters.
fn write_feedback(class: &Class, folder: &Path) -> Result<(), Failure> {
    fs::create_dir_all(folder)
        .map_err(files::about(format!("cannot make {}", folder.display())))?;
    let mut taken = HashSet::new();
    for grade in &class.grades {
        let harmless = |c: char| {
            if c.is_alphanumeric() || matches!(c, '-' | '.' | ' ') {
                c
            } else {
                '_'
            }
        };
        let stem: String = grade
            .submission
            .trim_start_matches(['.', '-'])
            .chars()
            .take(50)
            .map(harmless)
            .collect();
        let mut names = (1..).map(|copy| {
            if copy == 1 {
                format!("{stem}.feedback.txt")
            } else {
                format!("{stem}-{copy}.feedback.txt")
            }
        });
        let name = names
            .find(|name| taken.insert(name.to_lowercase()))
            .unwrap_or_default();
        files::write_all(
            &[(&folder.join(name), class.feedback(grade).as_bytes())],
            &[],
        )?;
    }
    Ok(())
}
