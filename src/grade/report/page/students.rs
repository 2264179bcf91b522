//! The list of students with their notes, and the controls that sort and filter it.
//!
//! The script reads the `data-` attributes of each row, and finds the controls by their ids.

use maud::{Markup, html};

use super::root_causes::{self, Fault};
use crate::diff::{Cause, ShownFinding};
use crate::grade::Grade;
use crate::grade::names::without_accents;
use crate::grade::report::{Class, choice};
use crate::source::{count, printable};

/// While the page loads, the browser lays out only the groups of rows that are in sight.
const ROWS_PER_GROUP: usize = 200;

impl Class<'_> {
    pub(super) fn students_section(&self, faults: &[Fault]) -> Markup {
        let mut grades = Vec::from_iter(&self.grades);
        grades.sort_by_cached_key(|grade| {
            (grade.score.is_some(), plain_letters(display_name(grade)))
        });
        html! {
            section #students tabindex="-1" aria-labelledby="students-heading" {
                h2 #students-heading { "Students" }
                (self.controls(faults))
                p #count role="status" { (count(grades.len(), "student")) }
                div #list {
                    @for group in grades.chunks(ROWS_PER_GROUP) {
                        div .group { @for grade in group { (self.student_row(grade)) } }
                    }
                }
                p #nobody hidden { "No student matches. Change or clear the filters." }
                button #more type="button" hidden { "Show more students" }
            }
        }
    }

    fn controls(&self, faults: &[Fault]) -> Markup {
        let knows_lateness = self.grades.iter().any(|grade| grade.student.late.is_some());
        html! {
            form #controls role="search" autocomplete="off" hidden {
                label .wide { "Search" input #search type="search" placeholder="Name or id"; }
                label .narrow {
                    "Score from"
                    input #from type="number" min="0" max="100" step="any" placeholder="0";
                }
                label .narrow {
                    "Score to"
                    input #to type="number" min="0" max="100" step="any" placeholder="100";
                }
                label {
                    "Fault"
                    select #fault {
                        option value="" { "Any or none" }
                        @for fault in faults { option { (fault.cause.name()) } }
                    }
                }
                label {
                    "Work"
                    select #work {
                        option value="" { "Everyone" }
                        option value="review" { "Needs review" }
                        option value="submitted" { "Submitted" }
                        option value="absent" { "Did not submit" }
                        @if knows_lateness { option value="late" { "Late" } }
                        option value="choice" { "Several answers" }
                    }
                }
                label {
                    "Sort by"
                    select #order {
                        option value="name" { "Name" }
                        option value="last-name" { "Last name" }
                        option value="lowest" { "Lowest score" }
                        option value="highest" { "Highest score" }
                    }
                }
                button #clear type="button" { "Clear filters" }
                p .explanation {
                    "Printing gives the bars, the faults and the note of every student who "
                    "matches the filters. To give a student their note alone, "
                    "open it and use its buttons."
                }
            }
        }
    }

    fn student_row(&self, grade: &Grade) -> Markup {
        let name = display_name(grade);
        let id = grade.student.id.as_deref().filter(|&id| id != name);
        let is_late = grade.student.late == Some(true);
        let choices = Vec::from_iter(grade.tasks.iter().filter_map(choice));
        let work = [
            Some(match grade.score {
                None => "review",
                Some(_) if grade.is_absent() => "absent",
                Some(_) => "submitted",
            }),
            is_late.then_some("late"),
            (!choices.is_empty()).then_some("choice"),
        ];
        let work = Vec::from_iter(work.into_iter().flatten());
        let findings = || root_causes::of(grade).map(|(_, finding)| finding);
        let causes = distinct(findings().map(|finding| finding.cause.name()));
        // "no file is named *.asm" tells more than "unreadable" does.
        let faults = distinct(findings().map(|finding| match finding.cause {
            Cause::Unreadable => &finding.message,
            cause => cause.name(),
        }));
        html! {
            details data-name=(printable(name)) data-id=[id.map(printable)]
                data-file=(grade.note_name()) data-score=[grade.score] data-work=(work.join(" "))
                data-faults=(causes.join(" ")) {
                summary {
                    b .score { @if let Some(score) = grade.score { (score) } @else { "?" } }
                    span {
                        bdi .name { (printable(name)) }
                        @if let Some(id) = id { " " small .id { (printable(id)) } }
                        @if is_late { " " span .tag { "late" } }
                    }
                    span .about {
                        @if grade.is_absent() { span .tag { "did not submit" } }
                        @if let Some(reason) = &grade.review {
                            span .tag { "needs review" } " " (printable(reason)) " "
                        }
                        (printable(&faults.join("; ")))
                        @for choice in &choices { small { (printable(choice)) } }
                        @if !grade.skipped.is_empty() {
                            small { (count(grade.skipped.len(), "file")) " skipped" }
                        }
                    }
                }
                @for finding in grade.tasks.iter().flat_map(|task| &task.findings) {
                    (screens(finding))
                }
                pre { (self.feedback(grade)) }
            }
        }
    }
}

/// The two pictures of a wrong screen, side by side.
fn screens(finding: &ShownFinding) -> Markup {
    html! {
        @if finding.screens.iter().any(|screen| screen.image.is_some()) {
            div .screens {
                @for screen in &finding.screens {
                    figure {
                        img src=[&screen.image] alt=(screen.title);
                        figcaption { (screen.title) }
                    }
                }
            }
        }
    }
}

fn display_name(grade: &Grade) -> &str {
    grade
        .student
        .name
        .as_deref()
        .unwrap_or(&grade.student.submission)
}

/// A name in lower case and without accents. This orders the list when scripts are off. The
/// script orders it again, by the rules of the reader's language.
fn plain_letters(name: &str) -> String {
    without_accents(&name.to_lowercase())
}

/// Each text once, in the order in which they first come.
fn distinct<'a>(texts: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut kept = Vec::new();
    for text in texts {
        if !kept.contains(&text) {
            kept.push(text);
        }
    }
    kept
}
