//! The names in Canvas's exports, and how to tell them from ordinary names that look the same.

use std::collections::{BTreeMap, BTreeSet};

use super::Site;
use super::sites::{FileRole, SiteName, is_number};

/// No plain class has so many different prefixes, each with a number of its own.
const ENOUGH_NAMES: usize = 5;

/// Reads `roekim_LATE_101_9001_p.obj` or `roekim_101_text.html`. It also gives the id of the file.
pub fn read_name(whole: &str) -> Option<(SiteName<'_>, Option<&str>)> {
    for (at, _) in whole.match_indices('_') {
        let (id, rest) = whole[at + 1..].split_once('_')?;
        // The answer to a question of a quiz has `question_103_` before the file's id.
        let in_quiz = rest
            .strip_prefix("question_")
            .and_then(|it| it.split_once('_'));
        let rest = in_quiz.map_or(rest, |(_, after_question)| after_question);
        let (file_id, file, role) = match rest.split_once('_') {
            Some((file_id, file)) if is_number(file_id) => (Some(file_id), file, FileRole::Upload),
            _ if matches!(rest, "text.html" | "link.html") => (None, rest, FileRole::OnlineText),
            _ => continue,
        };
        // In `team_2_103_9003_p.obj`, the 2 is part of the name.
        let third_number = file.split_once('_').filter(|(next, _)| is_number(next));
        let is_short = id.len() < 3 || file_id.is_some_and(|id| id.len() < 4);
        if third_number.is_some_and(|(next, _)| is_short && next.len() >= 4) {
            continue;
        }
        let front = &whole[..at];
        let if_late = front.strip_suffix("_LATE").or(front.strip_prefix("LATE_"));
        let name = if_late.unwrap_or(front);
        if is_number(id) && !name.ends_with("_question") || name == "anon" && !id.is_empty() {
            let site_name = SiteName {
                site: Site::Canvas,
                submission: format!("{name}_{id}"),
                name: (name != "anon").then_some(name),
                id: Some(id),
                late: Some(if_late.is_some()),
                attempt: Vec::new(),
                time: "",
                file,
                role,
            };
            return Some((site_name, file_id));
        }
    }
    None
}

/// Canvas renames a second upload of `p.obj.txt` to `p-1.obj.txt`. From the ninth on, it uses a
/// UUID in place of the number.
pub fn name_before_renaming(name: &str) -> Option<String> {
    const UUID_LENGTH: usize = 36;
    let is_uuid = |text: &str| text.split('-').map(str::len).eq([8, 4, 4, 4, 12]);
    let ends = name.match_indices('.').map(|(at, _)| at);
    for end in ends.chain([name.len()]) {
        let (stem, extensions) = name.split_at(end);
        if let Some((start, uuid)) = stem.split_at_checked(stem.len().saturating_sub(UUID_LENGTH))
            && let Some(original) = start.strip_suffix('-')
            && is_uuid(uuid)
        {
            return Some(format!("{original}{extensions}"));
        }
        if let Some((original, copy)) = stem.rsplit_once('-')
            && is_number(copy)
        {
            return Some(format!("{original}{extensions}"));
        }
    }
    None
}

/// Whether some names come from Canvas. `hw_1_1001_ada.obj` and `hw_1_1002_bob.obj` fit its pattern
/// too, and would become one student.
#[derive(Clone, Copy, PartialEq)]
pub enum FromCanvas {
    Yes,
    No,
    Perhaps,
}

pub fn recognise(names: &BTreeSet<&str>) -> FromCanvas {
    let read = Vec::from_iter(names.iter().filter_map(|name| read_name(name)));
    // Canvas adds these words itself.
    let has_own_words = read.iter().any(|(name, _)| {
        name.late == Some(true) || name.name.is_none() || name.role != FileRole::Upload
    });
    if read.is_empty() || !has_own_words && 2 * read.len() < names.len() {
        return FromCanvas::No;
    }
    let mut name_of_id = BTreeMap::new();
    let (mut file_ids, mut uploads) = (BTreeSet::new(), BTreeSet::new());
    let mut ids_of_file = BTreeMap::<String, BTreeSet<_>>::new();
    let (mut extensions, mut has_alike_files) = (BTreeSet::new(), false);
    let (mut irregular, mut has_repeats) = (0, false);
    for (name, file_id) in &read {
        let has_one_name = *name_of_id.entry(name.id).or_insert(name.name) == name.name;
        let is_new_file = file_id.is_none_or(|id| !id.starts_with('0') && file_ids.insert(id));
        irregular += usize::from(!has_one_name || !is_new_file);
        // Canvas renames a second upload, but two downloads of a class may have been put together.
        has_repeats |= !uploads.insert((name.id, name.file));
        let original = name_before_renaming(name.file).unwrap_or(name.file.to_owned());
        ids_of_file.entry(original).or_default().insert(name.id);
        has_alike_files |= !extensions.insert((name.id, name.file.rsplit('.').next()));
    }
    let different_names = BTreeSet::from_iter(name_of_id.values()).len();
    // Canvas counts the users and the files of a whole school, so its ids are long.
    let has_long_file_ids = file_ids.iter().all(|id| id.len() > 3);
    let has_long_user_ids = name_of_id.keys().flatten().all(|id| id.len() > 2);
    // The students of a class give their files the same names. A plain file is named after its
    // student.
    let shares_a_file_name = ids_of_file.values().any(|ids| ids.len() > 1);
    if ENOUGH_NAMES * irregular > read.len() {
        FromCanvas::No
    } else if has_own_words || different_names >= ENOUGH_NAMES {
        FromCanvas::Yes
    } else if different_names == 1 && (has_repeats || !has_long_file_ids) {
        FromCanvas::No
    } else if has_repeats {
        FromCanvas::Perhaps
    } else if different_names > 1 && (shares_a_file_name || !has_alike_files)
        || has_long_user_ids && (shares_a_file_name || read.len() == 1)
    {
        FromCanvas::Yes
    } else {
        FromCanvas::Perhaps
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_may_hold_underscores_and_a_file_may_start_with_digits() {
        let (read, _) = read_name("de_la_roe_LATE_101_9001_2_1_p.obj").unwrap();
        assert_eq!(
            (read.name, read.id, read.late, read.file),
            (Some("de_la_roe"), Some("101"), Some(true), "2_1_p.obj")
        );
        let (read, _) = read_name("LATE_anon_x7Kq2_9001_p.obj").unwrap();
        assert_eq!(
            (read.name, read.id, read.late),
            (None, Some("x7Kq2"), Some(true))
        );
        let (read, _) = read_name("team_12_10345_9003_p.obj").unwrap();
        assert_eq!((read.name, read.id), (Some("team_12"), Some("10345")));
        let (read, _) = read_name("doejo_102_question_103_9002_p.obj").unwrap();
        assert_eq!((read.id, read.file), (Some("102"), "p.obj"));
    }

    #[test]
    fn ordinary_names_with_numbers_are_not_taken_for_canvas() {
        let is_canvas = |names: &str| recognise(&names.split('|').collect()) == FromCanvas::Yes;
        assert!(is_canvas("a_101_9001_p.obj|a_101_9002_q.obj|b_7_text.html"));
        for names in [
            "hw_1_1001_ada.obj|hw_1_1002_bob.obj|hw_2_1003_ada.obj",
            "hw_2_1_ada.obj|hw_2_2_bob.obj",
            "lab_2026_1001_p.obj|lab_2026_1002_p.obj",
            "ada_2_1000_p.obj|bob_2_1000_p.obj",
            "cs_101_1001_ada.obj|cs_101_1002_bob.obj|ee_102_1003_cy.obj",
        ] {
            assert!(!is_canvas(names), "{names}");
        }
    }

    #[test]
    fn a_renaming_is_undone_before_all_the_extensions() {
        for name in [
            "p-1.obj.txt",
            "p-3f2b8c1e-7a4d-4e6b-9c0f-5d1e2a3b4c5d.obj.txt",
        ] {
            assert_eq!(name_before_renaming(name).as_deref(), Some("p.obj.txt"));
        }
        assert_eq!(name_before_renaming("my-p.obj"), None);
    }
}
