//! The names that course sites give to the files that they export. `docs/classes.md` shows each.

use std::collections::BTreeSet;

use super::Identity;
use super::canvas::{self, FromCanvas};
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
    pub site: Site,
    /// The part that is the same for all of one student's files, and for nobody else's.
    pub submission: String,
    pub name: Option<&'a str>,
    pub id: Option<&'a str>,
    pub late: Option<bool>,
    /// The numbers of a date and a time. A later attempt has greater ones. There are none if the
    /// date is not given, or not in English.
    pub attempt: Vec<u32>,
    /// The date and the time as Brightspace writes them.
    pub time: &'a str,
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

impl SiteName<'_> {
    pub fn identity(&self) -> Identity {
        Identity {
            site: self.site,
            submission: self.submission.clone(),
            name: self.name.map(str::to_owned),
            id: self.id.map(str::to_owned),
            ..Identity::default()
        }
    }
}

impl Site {
    /// The submission that a file of this name belongs to, if the site can have made the name.
    pub fn submission_in(self, name: &str) -> Option<String> {
        Some(self.read_name(name)?.submission)
    }

    /// The site that these names come from. `None` means that they may be Canvas's, or plain.
    pub fn recognise(names: &BTreeSet<&str>) -> Option<Site> {
        // No ordinary name looks like one of these sites' names, so a single one is enough.
        for site in [Site::Moodle, Site::Blackboard, Site::Brightspace] {
            if names.iter().any(|name| site.read_name(name).is_some()) {
                return Some(site);
            }
        }
        if names.contains(GRADESCOPE_METADATA) {
            return Some(Site::Gradescope);
        }
        match canvas::recognise(names) {
            FromCanvas::Yes => Some(Site::Canvas),
            FromCanvas::No => Some(Site::Plain),
            FromCanvas::Perhaps => None,
        }
    }

    /// Whether at least half of the names are this site's.
    pub fn has_most_of(self, names: &BTreeSet<&str>) -> bool {
        let is_own = |name: &&&str| self.is_own_file(name) || self.read_name(name).is_some();
        2 * names.iter().filter(is_own).count() >= names.len()
    }

    pub fn read_name(self, name: &str) -> Option<SiteName<'_>> {
        let read = match self {
            Site::Plain => return None,
            Site::Canvas => canvas::read_name(name)?.0,
            Site::Moodle => moodle(name)?,
            Site::Blackboard => blackboard(name)?,
            Site::Brightspace => brightspace(name)?,
            Site::Gradescope if is_number(name.strip_prefix("submission_")?) => SiteName {
                submission: name.to_owned(),
                ..SiteName::default()
            },
            Site::Gradescope => return None,
        };
        Some(SiteName { site: self, ..read })
    }

    /// Whether the site itself puts a file of this name beside the submissions.
    pub fn is_own_file(self, name: &str) -> bool {
        matches!(
            (self, name),
            (Site::Brightspace, "index.html") | (Site::Gradescope, GRADESCOPE_METADATA)
        )
    }
}

#[rustfmt::skip]
const WORDS_FOR_ATTEMPT: [&str; 12] = [
    "attempt", "poging", "intento", "tentative", "tentativa", "tentativo", "versuch", "forsøk",
    "forsøg", "försök", "deneme", "próba",
];
pub const GRADESCOPE_METADATA: &str = "submission_metadata.yml";

pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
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
    let (start, attempt, rest) = whole.match_indices("_20").find_map(|(at, _)| {
        let (time, rest) = whole[at + 1..].split_at_checked("2026-03-02-10-00-00".len())?;
        let numbers: Vec<u32> = time
            .split('-')
            .map(|it| it.parse().ok())
            .collect::<Option<_>>()?;
        (numbers.len() == 6).then_some((&whole[..at], numbers, rest))
    })?;
    let (front, word) = start.rsplit_once('_')?;
    let (_, user) = front.split_once('_')?;
    if !WORDS_FOR_ATTEMPT.contains(&&*word.to_lowercase()) {
        return None;
    }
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
    // A name may have a dash in it too.
    for (at, _) in rest.match_indices("- ") {
        let (name, after) = (rest[..at].trim(), &rest[at + 2..]);
        let (time, file) = after.split_once(" - ").unwrap_or((after, ""));
        let numbers = Vec::from_iter(
            time.split(|c: char| !c.is_ascii_digit())
                .filter(|it| !it.is_empty()),
        );
        let has_year = numbers
            .iter()
            .any(|it| it.len() == 4 && it.starts_with("20"));
        if has_year && numbers.len() >= 3 {
            return Some(SiteName {
                submission: format!("{ids} - {name}"),
                name: Some(name),
                id: Some(id),
                attempt: brightspace_time(time).unwrap_or_default(),
                time,
                file,
                ..SiteName::default()
            });
        }
    }
    None
}

/// The year, month, day, hour (0 to 23) and minute of `Mar 29, 2018 1205 PM`.
fn brightspace_time(text: &str) -> Option<Vec<u32>> {
    const MONTHS: [&str; 12] = [
        "january",
        "february",
        "march",
        "april",
        "may",
        "june",
        "july",
        "august",
        "september",
        "october",
        "november",
        "december",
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
    let month = MONTHS
        .iter()
        .position(|name| month.len() > 2 && name.starts_with(month))?;
    let clock: u32 = clock.parse().ok()?;
    let clock = match half {
        ["am"] => clock % 1200,
        ["pm"] => clock % 1200 + 1200,
        [] => clock,
        _ => return None,
    };
    Some(vec![
        year.parse().ok()?,
        month as u32 + 1,
        day.parse().ok()?,
        clock / 100,
        clock % 100,
    ])
}

#[cfg(test)]
mod tests {
    use super::*;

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
        assert_eq!(brightspace_time(times[0]), Some(vec![2026, 3, 2, 0, 5]));
    }
}
