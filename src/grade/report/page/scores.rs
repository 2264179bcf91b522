//! The scores of a class, as a sentence and as bars.
//!
//! Students who did not submit are counted apart, because their 0 says nothing about the work.

use maud::{Markup, html};

use crate::grade::{Class, Grade};
use crate::source::count;

/// The height of the tallest bar, in pixels.
const FULL_HEIGHT: usize = 120;

impl Class<'_> {
    pub(super) fn page_summary(&self) -> String {
        let scores = self.scores();
        let absent = self.grades.iter().filter(|grade| grade.is_absent()).count();
        let mut text = self.summary("student") + ".";
        if absent > 0 && scores.len() > absent {
            let mean = scores.iter().sum::<f64>() / (scores.len() - absent) as f64;
            text += &format!(" Without the {absent} who did not submit, the mean is {mean:.1}.");
        }
        text
    }
}

pub fn histogram(grades: &[Grade]) -> Markup {
    // There is a bar for each ten points, and one more for exactly 100.
    let mut bins = [0; 11];
    let mut absent = 0;
    for grade in grades {
        match grade.score {
            _ if grade.is_absent() => absent += 1,
            Some(score) => bins[score as usize / 10] += 1,
            None => {}
        }
    }
    let tallest = bins.into_iter().fold(absent, usize::max).max(1);
    let bar = |students: usize, label: &str| {
        // A bar is a thick border, since browsers leave backgrounds out when they print.
        let height = (FULL_HEIGHT * students).div_ceil(tallest);
        html! {
            span .students { (students) }
            span .bar style={ "border-top-width:" (height) "px" } {}
            small { (label) }
        }
    };
    html! {
        div #histogram {
            @if absent > 0 {
                button .shortcut .absent type="button" disabled data-work="absent"
                    aria-label={ "Did not submit: " (count(absent, "student")) }
                    title="Did not submit" { (bar(absent, "none")) }
            }
            @for (index, students) in bins.into_iter().enumerate() {
                @let from = 10 * index;
                @let (to, range, label) = match from {
                    100 => ("100".into(), "100".into(), "100".into()),
                    _ => {
                        let to = format!("{}.9", from + 9);
                        (to.clone(), format!("{from} to {to}"), format!("{from}+"))
                    }
                };
                button .shortcut type="button" disabled
                    data-work="submitted" data-from=(from) data-to=(to) title=(range)
                    aria-label={ "Score " (range) ": " (count(students, "student")) }
                    { (bar(students, &label)) }
            }
        }
        @if absent > 0 { p .explanation { "The bar “none” is for those who did not submit." } }
    }
}
