//! The class on one page: the spread of scores, who has which fault, and each student's note.

use std::collections::BTreeMap;

use crate::diff::Cause;
use maud::{Markup, html};

use super::{Class, faults};
use crate::source::{count, printable};
use crate::view::page;

impl Class<'_> {
    pub fn page(&self) -> String {
        let body = html! {
            h1 { (self.title) " " small { (self.summary()) } }
            section { h2 { "Scores" } (self.histogram()) }
            section { h2 { "By fault" } (self.fault_groups()) }
            section { h2 { "By submission" } (self.submissions()) }
        };
        page(
            &format!("{}: grades", self.title),
            include_str!("page.css"),
            body,
        )
    }

    /// The students with each fault, the commonest first.
    fn by_fault(&self) -> Vec<(Cause, Vec<usize>)> {
        let mut groups = BTreeMap::<Cause, Vec<usize>>::new();
        for (index, grade) in self.grades.iter().enumerate() {
            for finding in grade.tasks.iter().flat_map(|task| &task.findings) {
                let students = groups.entry(finding.cause).or_default();
                students.extend((students.last() != Some(&index)).then_some(index));
            }
        }
        let mut groups = Vec::from_iter(groups);
        groups.sort_by_key(|(_, students)| std::cmp::Reverse(students.len()));
        groups
    }

    fn histogram(&self) -> Markup {
        let mut bins = [0; 11];
        for grade in &self.grades {
            bins[grade.score as usize / 10] += 1;
        }
        let tallest = bins.into_iter().max().unwrap_or(0).max(1);
        html! {
            div .histogram {
                @for (index, students) in bins.into_iter().enumerate() {
                    div {
                        (students)
                        div .bar style={ "height:" (8 * 16 * students / tallest) "px" } {}
                        small { @if index < 10 { (10 * index) "+" } @else { "100" } }
                    }
                }
            }
        }
    }

    fn fault_groups(&self) -> Markup {
        html! {
            @for (cause, students) in self.by_fault() {
                details open[students.len() <= 30] {
                    summary { code { (cause.name()) } " " small { (count(students.len(), "submission")) } " " (cause.meaning()) }
                    p { @for index in students { a href={ "#s" (index) } { (printable(&self.grades[index].submission)) } " " } }
                }
            }
        }
    }

    fn submissions(&self) -> Markup {
        html! {
            @for (index, grade) in self.grades.iter().enumerate() {
                details {
                    summary { b .score { (grade.score) } " " (printable(&grade.submission)) " " small { (printable(&faults(grade))) } }
                    pre id={ "s" (index) } { (self.feedback(grade)) }
                }
            }
        }
    }
}
