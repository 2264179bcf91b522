//! The names that course sites give to the files that they export. `docs/classes.md` shows each.

use std::collections::{BTreeMap, BTreeSet};

use crate::isa::Named;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Site {
    /// A file or a folder for each student, under any name.
    #[default]
    Plain,
    Canvas,
    Moodle,
    Blackboard,
    Brightspace,
    Gradescope,
}

impl Named for Site {
    const NAMES: &[(&str, Self)] = &[
        ("plain", Self::Plain),
        ("canvas", Self::Canvas),
        ("moodle", Self::Moodle),
        ("blackboard", Self::Blackboard),
        ("brightspace", Self::Brightspace),
        ("gradescope", Self::Gradescope),
    ];
}

/// What a site says in the name of a file or a folder.
#[derive(Debug, Default, PartialEq)]
pub struct SiteName<'a> {
    /// The part that is the same for all of one student's files, and for nobody else's.
    pub submission: String,
    pub name: Option<&'a str>,
    pub id: Option<&'a str>,
    pub late: Option<bool>,
    /// The numbers of a date and a time. A later attempt has greater ones.
    pub attempt: Vec<u32>,
    /// The name that the student gave the file. For a folder it is empty.
    pub file: &'a str,
    pub role: FileRole,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum FileRole {
    #[default]
    Upload,
    /// Text that the student typed into the site's page.
    OnlineText,
    Receipt,
}

impl Site {
    /// The site whose layout most of these names follow.
    pub fn recognise(names: &BTreeSet<&str>) -> Site {
        let is_layout = |site: &Site| {
            let own = names.iter().filter(|name| site.read_name(name).is_some());
            let others = names.iter().filter(|name| !site.is_own_file(name));
            2 * own.count() > others.count()
                && match site {
                    Site::Canvas => can_be_from_canvas(names),
                    Site::Gradescope => names.contains(GRADESCOPE_METADATA),
                    _ => true,
                }
        };
        // Canvas has the loosest pattern, so it is tried last.
        let sites = [
            Site::Moodle,
            Site::Blackboard,
            Site::Brightspace,
            Site::Gradescope,
            Site::Canvas,
        ];
        sites.into_iter().find(is_layout).unwrap_or_default()
    }

    pub fn read_name(self, name: &str) -> Option<SiteName<'_>> {
        match self {
            Site::Plain => None,
            Site::Canvas => canvas(name).map(|(site_name, _)| site_name),
            Site::Moodle => moodle(name),
            Site::Blackboard => blackboard(name),
            Site::Brightspace => brightspace(name),
            Site::Gradescope => is_number(name.strip_prefix("submission_")?).then(|| SiteName {
                submission: name.to_owned(),
                ..SiteName::default()
            }),
        }
    }

    /// Whether the site itself puts a file of this name beside the submissions.
    pub fn is_own_file(self, name: &str) -> bool {
        matches!(
            (self, name),
            (Site::Brightspace, "index.html") | (Site::Gradescope, GRADESCOPE_METADATA)
        )
    }

    /// Canvas renames a second upload of `p.obj` to `p-1.obj`.
    pub fn name_before_renaming(self, name: &str) -> Option<String> {
        let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
        let (original, copy) = stem.rsplit_once('-')?;
        (self == Site::Canvas && is_number(copy)).then(|| format!("{original}{extension}"))
    }

    /// The columns of a gradebook that hold the same id as the site's export does.
    pub fn id_columns(self) -> &'static [&'static str] {
        match self {
            Site::Plain => ID_COLUMNS,
            Site::Canvas => &["id"],
            Site::Moodle => &["identifier"],
            Site::Blackboard => &["username", "user name"],
            Site::Brightspace => &[],
            Site::Gradescope => &[
                "sid",
                "student id",
                "sis user id",
                "id number",
                "orgdefinedid",
                "id",
                "email",
            ],
        }
    }
}

pub const GRADESCOPE_METADATA: &str = "submission_metadata.yml";

#[rustfmt::skip]
pub const ID_COLUMNS: &[&str] = &[
    "id", "identifier", "username", "user name", "user id", "login", "sid", "student id",
    "student number", "id number", "orgdefinedid", "sis user id", "sis login id", "email",
    "email address",
];

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// `roekim_LATE_101_9001_p.obj`, with the id of the file, or `roekim_101_text.html`.
fn canvas(whole: &str) -> Option<(SiteName<'_>, Option<&str>)> {
    whole.match_indices('_').find_map(|(at, _)| {
        let (id, rest) = whole[at + 1..].split_once('_')?;
        let (file_id, file, role) = match rest.split_once('_') {
            Some((file_id, file)) if is_number(file_id) => (Some(file_id), file, FileRole::Upload),
            _ if matches!(rest, "text.html" | "link.html") => (None, rest, FileRole::OnlineText),
            _ => return None,
        };
        // In `smith_2_103_9003_p.obj`, the 2 is part of the name.
        let has_third_number = file
            .split_once('_')
            .is_some_and(|(next, _)| is_number(next));
        if has_third_number && (id.len() == 1 || file_id.is_some_and(|id| id.len() < 4)) {
            return None;
        }
        let front = &whole[..at];
        let if_late = front.strip_suffix("_LATE").or(front.strip_prefix("LATE_"));
        let name = if_late.unwrap_or(front);
        let site_name = SiteName {
            submission: format!("{name}_{id}"),
            name: (name != "anon").then_some(name),
            id: Some(id),
            late: Some(if_late.is_some()),
            attempt: Vec::new(),
            file,
            role,
        };
        let is_anonymous_id = name == "anon" && !id.is_empty();
        (is_number(id) || is_anonymous_id).then_some((site_name, file_id))
    })
}

/// Ordinary names such as `hw_2_1_ada.obj` and `hw_2_2_bob.obj` fit Canvas's pattern too, and would
/// become one student. So the names must also keep the rules that Canvas keeps.
fn can_be_from_canvas(names: &BTreeSet<&str>) -> bool {
    let read: Vec<_> = names.iter().filter_map(|name| canvas(name)).collect();
    let (mut file_ids, mut files, mut students) =
        (BTreeSet::new(), BTreeSet::new(), BTreeMap::new());
    let keeps_the_rules = read.iter().all(|(site_name, file_id)| {
        let name_of_id = *students.entry(site_name.id).or_insert(site_name.name);
        name_of_id == site_name.name
            && files.insert((site_name.id, site_name.file))
            && file_id.is_none_or(|id| file_ids.insert(id))
    });
    // Several files of a single student are more likely a plain class with one prefix.
    if students.len() == 1 && read.len() > 1 {
        return false;
    }
    let different_names = BTreeSet::from_iter(students.values());
    // Canvas counts the files of all its users, so their ids are long.
    let has_long_ids = file_ids
        .iter()
        .all(|id| id.len() > 3 && !id.starts_with('0'));
    keeps_the_rules
        && (has_long_ids || different_names.len() > 1 && different_names.len() * 2 > students.len())
}

/// `Kim Roe_71_assignsubmission_file`, with the file's name after it in a flat export.
fn moodle(whole: &str) -> Option<SiteName<'_>> {
    let (front, rest) = whole.split_once("_assignsubmission_")?;
    let (name, id) = front.rsplit_once('_')?;
    let (plugin, file) = rest.split_once('_').unwrap_or((rest, ""));
    is_number(id).then(|| SiteName {
        submission: format!("{front}_assignsubmission_file"),
        name: Some(name),
        id: Some(id),
        file,
        role: match plugin {
            "onlinetext" | "comments" => FileRole::OnlineText,
            _ => FileRole::Upload,
        },
        ..SiteName::default()
    })
}

/// `HW 1_kroe_attempt_2026-03-02-10-00-00_p.obj`. The title and the user name may both hold `_`,
/// and then only the receipt gives the id.
fn blackboard(whole: &str) -> Option<SiteName<'_>> {
    let (front, rest) = whole.split_once("_attempt_")?;
    let (_, user) = front.split_once('_')?;
    let (time, rest) = rest.split_at_checked("2026-03-02-10-00-00".len())?;
    let attempt: Vec<u32> = time
        .split('-')
        .map(|number| number.parse().ok())
        .collect::<Option<_>>()?;
    let (file, role) = match rest {
        ".txt" => (whole, FileRole::Receipt),
        _ => (rest.strip_prefix('_')?, FileRole::Upload),
    };
    Some(SiteName {
        submission: front.to_owned(),
        id: (!user.contains('_')).then_some(user),
        attempt,
        file,
        role,
        ..SiteName::default()
    })
}

/// `11-7 - Kim Roe - Mar 2, 2026 905 AM - p.obj`, or a folder with no file's name at the end.
fn brightspace(whole: &str) -> Option<SiteName<'_>> {
    let (ids, rest) = whole.split_once(" - ")?;
    let (id, folder_id) = ids.split_once('-')?;
    if !is_number(id) || !is_number(folder_id) {
        return None;
    }
    rest.match_indices("- ").find_map(|(at, _)| {
        let (name, after) = (rest[..at].trim(), &rest[at + 2..]);
        let (time, file) = after.split_once(" - ").unwrap_or((after, ""));
        Some(SiteName {
            submission: format!("{ids} - {name}"),
            name: Some(name),
            id: Some(id),
            attempt: brightspace_time(time)?,
            file,
            ..SiteName::default()
        })
    })
}

/// The year, month, day, and time on a 24-hour clock of `Mar 29, 2018 1205 PM`.
fn brightspace_time(text: &str) -> Option<Vec<u32>> {
    const MONTHS: [&str; 12] = [
        "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec",
    ];
    let text = text.to_lowercase().replace([',', ':', '.'], "");
    let words: Vec<&str> = text.split_whitespace().collect();
    let [first, second, year, clock, ref half @ ..] = words[..] else {
        return None;
    };
    let (day, month) = if is_number(first) {
        (first, second)
    } else {
        (second, first)
    };
    let month = MONTHS.iter().position(|name| month.starts_with(name))?;
    let clock: u32 = clock.parse().ok()?;
    let clock = match half {
        ["am"] => clock % 1200,
        ["pm"] => clock % 1200 + 1200,
        [] => clock,
        _ => return None,
    };
    Some(vec![
        year.parse().ok()?,
        month as u32,
        day.parse().ok()?,
        clock,
    ])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn recognised(names: &str) -> Site {
        Site::recognise(&names.split('|').collect())
    }

    #[test]
    fn a_canvas_name_may_hold_underscores_and_a_file_may_start_with_digits() {
        let read = Site::Canvas
            .read_name("de_la_roe_LATE_101_9001_2_1_p.obj")
            .unwrap();
        assert_eq!(
            (read.name, read.id, read.late, read.file),
            (Some("de_la_roe"), Some("101"), Some(true), "2_1_p.obj")
        );
        let read = Site::Canvas
            .read_name("LATE_anon_x7Kq2_9001_p.obj")
            .unwrap();
        assert_eq!(
            (read.name, read.id, read.late),
            (None, Some("x7Kq2"), Some(true))
        );
    }

    #[test]
    fn ordinary_names_with_numbers_are_not_taken_for_canvas() {
        assert_eq!(
            recognised("a_101_9001_p.obj|a_101_9002_q.obj|b_7_text.html"),
            Site::Canvas
        );
        assert_eq!(
            recognised("hw_1_1001_ada.obj|hw_1_1002_bob.obj"),
            Site::Plain
        );
        assert_eq!(recognised("hw_2_1_ada.obj|hw_2_2_bob.obj"), Site::Plain);
        assert_eq!(
            recognised("lab_2026_1001_p.obj|lab_2026_1002_p.obj"),
            Site::Plain
        );
        assert_eq!(recognised("ada_2_1000_p.obj|bob_2_1000_p.obj"), Site::Plain);
    }

    #[test]
    fn brightspace_attempts_are_ordered_by_time_and_not_by_spelling() {
        let times = [
            "Mar 2, 2026 1205 AM",
            "Mar 2, 2026 905 AM",
            "Mar 2, 2026 1201 PM",
            "2 March, 2026 1305",
            "Mar 10, 2026 105 AM",
            "Apr 1, 2026 100 AM",
        ];
        assert!(
            times
                .map(|time| brightspace_time(time).unwrap())
                .is_sorted()
        );
    }
}
