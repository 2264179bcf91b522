//! `loadgo grade`: finds a class's files, has them graded, and writes the report.

mod feedback;
mod origins;
mod tool;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use indicatif::ProgressBar;
use rayon::prelude::*;

use super::flags::{Language, named};
use super::{DONE, Failure, Outcome, WRONG, files, json, remark};
use crate::grade::{
    Class, ClassError, ClassFiles, FindClassError, GivenRoster, Grade, Grouping, NamedColumn,
    Overrides, Roster, Rubric, Site, Student,
};
use origins::new_scratch;

/// Judging this much text takes much memory, so only one such student is judged at a time.
const LARGE_HAND_IN: usize = 512 << 10;

/// Grade the submissions of a class against a source, an object program or a rubric
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  loadgo grade copy.asm submissions/
  loadgo grade rubric.toml export.zip --format csv -o grades.csv --feedback notes
  loadgo grade rubric.toml export.zip --roster book.csv --format gradebook --column 'HW 1'")]
pub struct GradeArgs {
    /// A source, an object program or a TOML rubric
    reference: PathBuf,
    /// The students' files, or folders or archives that hold a whole class, such as a zip file from
    /// a course site
    #[arg(required = true)]
    submissions: Vec<PathBuf>,
    /// The format of the output
    #[arg(long, value_enum, default_value = "text")]
    #[arg(requires_ifs = [("gradebook", "roster"), ("gradebook", "column")])]
    format: GradeFormat,
    /// Write the grades to this file
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    output: PathBuf,
    /// Write a note for each student in this folder
    #[arg(long, value_name = "DIR")]
    feedback: Option<PathBuf>,
    /// The course site that the files come from [default: detected from the files' names]
    #[arg(long, value_name = "NAME", value_parser = named::<Site>())]
    site: Option<Site>,
    /// Treat each folder or archive on the command line as the work of one student, not of a class
    #[arg(long)]
    each: bool,
    /// End the student's name at this text in a file's name. With `_`, ada_1.obj and ada_2.obj both
    /// belong to ada
    #[arg(long, value_name = "TEXT")]
    name_until: Option<String>,
    /// The students of the class, as a list of names or a CSV file such as a course site's
    /// gradebook. A student with no submission gets 0
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// Say what a column of the roster holds, if its heading is not known, as in 'name=Nom complet'
    #[arg(long, value_name = "KIND=HEADING", requires = "roster")]
    roster_column: Vec<NamedColumn>,
    /// Your own decisions, as a CSV file with the column `submission` and any of `task`, `file`,
    /// `score`, `comment`, `student` and `work`
    #[arg(long, value_name = "FILE")]
    overrides: Option<PathBuf>,
    /// The assignment's column in the roster, which `--format gradebook` fills
    #[arg(long, value_name = "TITLE")]
    column: Option<String>,
    /// End with exit status 1 if any score is lower than this, or any student needs review
    #[arg(long, value_name = "SCORE", value_parser = score)]
    fail_under: Option<f64>,
    /// Allow a rubric to run the students' own programs. They can then do anything that your user
    /// account can
    #[arg(long)]
    run_submissions: bool,
    /// Run each of the students' commands inside this command, such as 'bwrap ...'
    #[arg(long, value_name = "COMMAND", requires = "run_submissions")]
    sandbox: Option<String>,
    #[command(flatten)]
    language: Language,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum GradeFormat {
    Text,
    Csv,
    Json,
    Junit,
    Html,
    /// The roster, with the grades in the column that --column names
    Gradebook,
    /// The results.json of a Gradescope autograder, for one student
    Gradescope,
}

fn score(text: &str) -> Result<f64, &'static str> {
    let score = text.parse().ok().filter(|it| (0.0..=100.0).contains(it));
    score.ok_or("a score is a number from 0 to 100")
}

impl GradeArgs {
    pub fn run(self) -> Outcome {
        if self.column.is_some() && self.roster.is_none() {
            return Err(Failure::Usage(
                "--column names a column of the roster, so give --roster too".into(),
            ));
        }
        let reference = files::read(&self.reference)?;
        let rubric = Rubric::new(&reference, &self.language.options(), &files::finder(&[]))?;
        let sandbox = self.prepare_to_run(&rubric)?;
        let overrides = self.read_overrides(&rubric)?;
        let (mut found, roster) = self.find_class(&rubric)?;
        let students = std::mem::take(&mut found.students);
        let grades = grade_all(students, &rubric, &sandbox, &overrides)?;
        let class = Class::new(&rubric, found, grades, roster.as_ref(), &overrides);
        let class = class.map_err(|error| self.failure(error))?;
        let report = match (self.format, &roster) {
            (GradeFormat::Gradebook, Some(roster)) => self.gradebook(&class, roster)?,
            _ => self.report(&class)?,
        };
        // The report goes first. If it is refused, no notes are left behind.
        files::write_all(&[(&self.output, &report)])?;
        if let Some(folder) = &self.feedback {
            feedback::write_notes(&class, folder)?;
        }

        let falls_short = |least| class.grades.iter().any(|grade| grade.score < Some(least));
        let has_failed = self.fail_under.is_some_and(falls_short);
        Ok(if has_failed { WRONG } else { DONE })
    }

    /// Checks that the students' programs may be run, if the rubric needs that. Returns the words
    /// of the sandbox.
    fn prepare_to_run(&self, rubric: &Rubric) -> Result<Vec<String>, Failure> {
        if rubric.tool_tasks().next().is_none() {
            return Ok(Vec::new());
        }
        if !self.run_submissions {
            return Err(Failure::Usage(
                "this rubric runs the students' programs with your rights; allow that with \
                 --run-submissions, and consider --sandbox"
                    .into(),
            ));
        }
        let sandbox = shlex::split(self.sandbox.as_deref().unwrap_or_default());
        let sandbox =
            sandbox.ok_or_else(|| Failure::Usage("--sandbox has an open quote".into()))?;
        super::interrupt::postpone();
        if !sandbox.is_empty() {
            tool::check_sandbox(&sandbox)?;
        }
        Ok(sandbox)
    }

    fn find_class(&self, rubric: &Rubric) -> Result<(ClassFiles, Option<Roster>), Failure> {
        let roster_file = self.roster.as_deref().map(files::read_bytes).transpose()?;
        let roster = roster_file.as_ref().map(|(_, bytes)| GivenRoster {
            bytes,
            named_columns: &self.roster_column,
            grade_column: self.column.as_deref(),
        });
        let grouping = Grouping {
            site: self.site,
            is_each_a_student: self.each,
            name_until: self.name_until.as_deref(),
            ..Grouping::default()
        };
        let given = self
            .submissions
            .par_iter()
            .map(|path| origins::list(path, self.each));
        let given = given.collect::<io::Result<_>>()?;
        let found = rubric.find_class(given, grouping, roster, new_scratch);
        found.map_err(|error| match error {
            FindClassError::Io(error) => error.into(),
            FindClassError::NoSubmissions => Failure::Usage(error.to_string()),
            FindClassError::Class(error) => self.failure(error),
        })
    }

    fn read_overrides(&self, rubric: &Rubric) -> Result<Overrides, Failure> {
        let Some(path) = &self.overrides else {
            return Ok(Overrides::default());
        };
        let (_, bytes) = files::read_bytes(path)?;
        Overrides::read(&bytes, rubric).map_err(|error| self.failure(error))
    }

    fn failure(&self, error: impl Into<ClassError>) -> Failure {
        let error = error.into();
        let (what, path) = match error {
            ClassError::Roster(_) => ("roster", &self.roster),
            ClassError::Overrides(_) => ("overrides", &self.overrides),
        };
        let path = path.as_deref().unwrap_or(Path::new("")).display();
        Failure::Usage(format!("cannot use the {what} {path}: {error}"))
    }

    fn gradebook(&self, class: &Class, roster: &Roster) -> Result<Vec<u8>, Failure> {
        let title = self.column.as_deref().unwrap_or_default();
        let gradebook = roster.gradebook(title, &class.grades);
        let gradebook = gradebook.map_err(|error| self.failure(error))?;
        // A gradebook has no room for these, and the instructor must still see them.
        note_all(&class.remarks);
        note_all(&class.choices_and_skipped_files());
        note_all(&gradebook.remarks);
        note_all(&class.review_lines());
        Ok(gradebook.text.into_bytes())
    }

    fn report(&self, class: &Class) -> Result<Vec<u8>, Failure> {
        note_all(&class.remarks);
        Ok(match (self.format, &class.grades[..]) {
            (GradeFormat::Text | GradeFormat::Gradebook, _) => class.text().into_bytes(),
            (GradeFormat::Csv, _) => {
                // These files belong to no row.
                note_all(&class.skipped_lines());
                class.csv().map_err(io::Error::other)?
            }
            (GradeFormat::Json, _) => json(class)?.into_bytes(),
            (GradeFormat::Junit, _) => class.junit()?.into_bytes(),
            (GradeFormat::Html, _) => class.page().into_bytes(),
            (GradeFormat::Gradescope, [grade]) => json(&class.gradescope(grade))?.into_bytes(),
            (GradeFormat::Gradescope, grades) => {
                return Err(Failure::Usage(format!(
                    "--format gradescope is for one student, and there are {}; \
                     if the folder is one student's, give --each",
                    grades.len()
                )));
            }
        })
    }
}

fn note_all(lines: &[String]) {
    for line in lines {
        remark(&format!("note: {line}"));
    }
}

fn grade_all(
    students: Vec<Student>,
    rubric: &Rubric,
    sandbox: &[String],
    overrides: &Overrides,
) -> io::Result<Vec<Grade>> {
    let progress = ProgressBar::new(students.len() as u64);
    let turn_of_large = Mutex::new(());
    let grade = |student: Student| {
        let hand_in = rubric.read_hand_in(&student, new_scratch);
        let mut outcomes = Vec::new();
        for task in rubric.tool_tasks() {
            outcomes.push(tool::test(task, &hand_in, sandbox)?);
        }
        let _turn = (hand_in.text_bytes > LARGE_HAND_IN).then(|| turn_of_large.lock());
        let grade = rubric.grade(student.identity, &hand_in, outcomes, overrides);
        progress.inc(1);
        Ok(grade)
    };
    let grades = students.into_par_iter().map(grade).collect();
    progress.finish_and_clear();
    grades
}
