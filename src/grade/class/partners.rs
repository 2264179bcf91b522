//! One of a pair may hand in for both, and only write the other's name somewhere. This looks for
//! the people with no submission in such texts, so that they get no certain 0.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::matching::{folded, without_accents, words};
use super::mentions::word_ranges;
use super::roster::Person;
use super::sites::is_number;
use crate::asm::is_statement;
use crate::grade::handin::{Content, HandIn};
use crate::object::looks_like_records;

/// In a line with one of these, a first or a last name alone is enough.
const WORDS_OF_TEAMWORK: [&str; 4] = ["partner", "team", "member", "together"];
const LINES_AT_TOP: usize = 12;
const LINES_SEARCHED: usize = 200;
const LONGEST_LINE: usize = 400;
const MOST_LINES_KEPT: usize = 60;

/// The lines of a hand-in that may name its authors.
pub fn lines_about_authors(hand_in: &HandIn) -> Vec<String> {
    let mut texts = Vec::from_iter(hand_in.typed.iter().map(|text| (&**text, LINES_SEARCHED)));
    for file in &hand_in.files {
        if let Content::Text(source) = &file.content {
            texts.push((source.text(), LINES_AT_TOP));
        }
    }
    let mut lines = Vec::new();
    for (text, lines_at_top) in texts {
        for (index, line) in text.lines().take(LINES_SEARCHED).enumerate() {
            if lines.len() == MOST_LINES_KEPT || line.is_empty() || looks_like_records(line) {
                continue;
            }
            let line = String::from_iter(line.chars().take(LONGEST_LINE));
            if index < lines_at_top && !is_statement(&line) || is_about_teamwork(&line) {
                lines.push(line);
            }
        }
    }
    lines
}

fn is_about_teamwork(line: &str) -> bool {
    let line = line.to_ascii_lowercase();
    line.contains("author") || WORDS_OF_TEAMWORK.iter().any(|word| line.contains(word))
}

/// What, besides one word, shows that a text means a person.
enum Proof {
    Nothing,
    OtherWord(String),
    Teamwork,
}

#[derive(Default)]
pub struct PartnerSearch {
    people_by_word: HashMap<String, Vec<(usize, Proof)>>,
}

impl PartnerSearch {
    pub fn look_for(&mut self, index: usize, person: &Person) {
        let mut add = |word: &str, proof| {
            let people = self.people_by_word.entry(word.to_owned()).or_default();
            people.push((index, proof));
        };
        for (_, id) in &person.ids {
            let user = id.split('@').next().unwrap_or_default();
            match &whole_words(user)[..] {
                // The 2 of `hw_2.obj` is nobody's id.
                [short] if short.len() <= 3 && is_number(short) => {}
                [word] => add(word, Proof::Nothing),
                [first, .., last] => add(last, Proof::OtherWord(first.clone())),
                [] => {}
            }
        }
        let name = words(person.name.as_deref().unwrap_or_default());
        match &whole_words(&name.join(" "))[..] {
            [word] => add(word, Proof::Nothing),
            [first, others @ ..] => {
                for word in others {
                    add(word, Proof::OtherWord(first.clone()));
                    add(&format!("{first}{word}"), Proof::Nothing);
                    add(&format!("{word}{first}"), Proof::Nothing);
                    add(word, Proof::Teamwork);
                }
                add(first, Proof::Teamwork);
            }
            [] => {}
        }
    }

    pub fn people_in(&self, text: &str) -> Vec<usize> {
        let mut words = BTreeSet::from_iter(whole_words(text));
        for range in word_ranges(text) {
            words.extend(whole_words(&text[range]));
        }
        let starts_a_word = |start: &&str| words.iter().any(|word| word.starts_with(start));
        let mut people = Vec::new();
        for word in &words {
            for (person, proof) in self.people_by_word.get(word).into_iter().flatten() {
                let is_meant = match proof {
                    Proof::Nothing => true,
                    Proof::OtherWord(other) => words.contains(other),
                    Proof::Teamwork => WORDS_OF_TEAMWORK.iter().any(starts_a_word),
                };
                people.extend(is_meant.then_some(*person));
            }
        }
        people
    }
}

/// The runs of letters and digits, in lower case and with no accents.
fn whole_words(text: &str) -> Vec<String> {
    let text = without_accents(&folded(text)).replace(['\'', '\u{2019}'], "");
    let mut words = Vec::from_iter(
        text.split(|c: char| !c.is_alphanumeric())
            .map(str::to_owned),
    );
    words.retain(|word| !word.is_empty());
    words
}
