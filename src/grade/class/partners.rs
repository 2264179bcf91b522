//! One of a pair may hand in for both, and only write the other's name somewhere. This looks for
//! the people with no submission in such texts, so that they get no certain 0.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::roster::Person;
use super::sites::is_number;
use crate::asm::is_statement;
use crate::grade::handin::{Content, HandIn};
use crate::grade::names::{folded, without_accents, word_ranges, words};
use crate::grade::rubric::{Rubric, Task};
use crate::object::looks_like_records;

/// In a line with one of these, a first or a last name alone is enough.
const WORDS_OF_TEAMWORK: [&str; 4] = ["partner", "team", "member", "together"];
/// These are in the names of everybody's files, even if one is somebody's user name.
const USUAL_WORDS: [&str; 8] = ["asm", "hw", "lab", "main", "obj", "test", "txt", "zip"];
const LINES_AT_TOP: usize = 12;
/// A list of names may follow a heading such as `Authors`.
const LINES_OF_LIST: usize = 8;
const LINES_SEARCHED: usize = 2000;
const LONGEST_LINE: usize = 400;
const MOST_LINES_KEPT: usize = 200;

/// The lines of a hand-in that may name its authors.
pub fn lines_about_authors(hand_in: &HandIn, rubric: &Rubric) -> Vec<String> {
    let mut texts = Vec::from_iter(hand_in.typed.iter().map(|text| (&**text, LINES_SEARCHED)));
    for file in &hand_in.files {
        if let Content::Text(source) = &file.content {
            texts.push((source.text(), LINES_AT_TOP));
        }
    }
    let mut lines = Vec::new();
    // In `hw1_Lee_Ray.obj`, a last name alone is enough.
    for file in hand_in.files.iter().take(MOST_LINES_KEPT / 2) {
        lines.push(format!(
            "{} {}",
            WORDS_OF_TEAMWORK[0],
            file.upload.file_name()
        ));
    }
    for (text, mut kept_until) in texts {
        for (index, line) in text.lines().take(LINES_SEARCHED).enumerate() {
            if lines.len() == MOST_LINES_KEPT || line.is_empty() || looks_like_records(line) {
                continue;
            }
            let line = String::from_iter(line.chars().take(LONGEST_LINE));
            let is_about_authors = is_about_authors(&line);
            if is_about_authors {
                kept_until = kept_until.max(index + LINES_OF_LIST);
            }
            if is_about_authors
                || may_have_name(&line)
                || index < kept_until && !is_statement(&line) && !is_row_of_symbol(&line, rubric)
            {
                lines.push(line);
            }
        }
    }
    lines
}

fn is_about_authors(line: &str) -> bool {
    let line = line.to_ascii_lowercase();
    let mut words = WORDS_OF_TEAMWORK
        .iter()
        .chain(&["author", "contributor", "written by"]);
    words.any(|word| line.contains(word))
}

/// The address in `RETADR 1009` is nobody's id.
fn is_row_of_symbol(line: &str, rubric: &Rubric) -> bool {
    let [name, _value] = Vec::from_iter(line.split_whitespace())[..] else {
        return false;
    };
    let mut references = rubric.tasks.iter().filter_map(Task::reference);
    references.any(|reference| reference.defines(name))
}

/// Whether a line has two words in a row that are written as names are.
fn may_have_name(line: &str) -> bool {
    let mut follows_name = false;
    for word in line.split(' ') {
        let mut letters = word.chars().skip_while(|c| c.is_ascii_punctuation());
        let is_name = letters.next().is_some_and(char::is_uppercase)
            && letters.next().is_some_and(char::is_lowercase);
        if is_name && follows_name {
            return true;
        }
        follows_name = is_name;
    }
    false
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
    /// How many people of the class have each word in their name.
    bearers: HashMap<String, usize>,
    /// In Chinese and Japanese, no blank shows where a name ends.
    unspaced_names: Vec<(usize, String)>,
}

impl PartnerSearch {
    pub fn among(people: &[Person]) -> Self {
        let mut search = PartnerSearch::default();
        for name in people.iter().filter_map(|person| person.name.as_ref()) {
            for word in whole_words(name) {
                *search.bearers.entry(word).or_default() += 1;
            }
        }
        search
    }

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
                [usual] if usual.len() == 1 || USUAL_WORDS.contains(&usual.as_str()) => {}
                [word] => add(word, Proof::Nothing),
                [first, .., last] => add(last, Proof::OtherWord(first.clone())),
                [] => {}
            }
        }
        let name = words(person.name.as_deref().unwrap_or_default());
        if name.concat().chars().all(|c| c >= '\u{3040}') && !name.is_empty() {
            self.unspaced_names.push((index, name.concat()));
        }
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
                // A first name may be shortened, so a last name is enough if nobody else has it.
                if let Some(last) = others
                    .last()
                    .filter(|it| it.len() > 2 && self.bearers.get(*it) == Some(&1))
                {
                    add(last, Proof::Nothing);
                }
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
        for (person, name) in self.unspaced_names.iter().filter(|_| !text.is_ascii()) {
            people.extend(text.contains(name).then_some(*person));
        }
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
