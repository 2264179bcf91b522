//! Finds the people whom a submission only mentions. That never shows whose work it is, but it
//! keeps them from a certain grade.

use super::Identity;
use super::matching::{Key, Matcher, Owners, name_key};
use super::roster::Person;
use super::sites::is_number;
use crate::grade::Grade;
use crate::grade::names::{folded, letters, word_ranges, words};

const MOST_WORDS_IN_NAME: usize = 6;

impl Matcher<'_> {
    /// Everybody whose id, name or team is a part of one of these paths, as in `ann_bob.obj`,
    /// `late/kroe2.obj` or `blue (1).zip`. If the work has no other owner, one word of a person's
    /// name is enough.
    fn people_mentioned(&self, paths: &[&str], is_unowned: bool) -> Vec<usize> {
        let mut keys = Vec::new();
        for name in paths.iter().flat_map(|path| path.split('/')) {
            let words = word_ranges(name);
            for (index, first) in words.iter().enumerate() {
                for last in words[index..].iter().take(MOST_WORDS_IN_NAME) {
                    let part = &name[first.start..last.end];
                    // The 2 of `hw_2.obj` is nobody's id.
                    if part.len() <= 3 && is_number(part) {
                        continue;
                    }
                    let run_together = Key::RunTogether(letters(part));
                    keys.extend([Key::AnyId(folded(part)), name_key(part), run_together]);
                    if is_unowned {
                        keys.extend([Key::Word(letters(part)), Key::Group(letters(part))]);
                    }
                }
            }
        }
        self.people_with(&keys)
    }
}

/// The people whose work a submission may be, besides its owners. One that has no owner may be
/// anybody's second attempt, or a folder of late work, so the names of its files count too.
pub fn people_mentioned(grade: &Grade, owners: &Owners, matcher: &Matcher) -> Vec<usize> {
    let student = &grade.student;
    if !matcher.is_found_by_a_part(student) {
        return Vec::new();
    }
    let mut paths = Vec::new();
    for path in student.uncut_names.iter().chain([&student.submission]) {
        paths.extend(path.rsplit('/').next());
    }
    let is_unowned = matches!(owners, Owners::Possible(_));
    if is_unowned {
        paths.extend(grade.file_names.iter().map(String::as_str));
    }
    matcher.people_mentioned(&paths, is_unowned || student.is_stray)
}

/// `jo_smith.obj` starts with the user name of Jo Kim, but `smith` may be a stranger's last name.
pub fn last_name_of_another(student: &Identity, person: &Person) -> Option<String> {
    let own = words(person.name.as_deref()?);
    let stem = student.submission.rsplit('/').next()?.split('.').next()?;
    let [first, last] = <[String; 2]>::try_from(words(stem)).ok()?;
    let is_other = !own.contains(&last) && last.chars().all(char::is_alphabetic);
    (own.len() > 1 && own[0] == first && is_other).then_some(last)
}
