//! What a site keeps in files of its own: names, ids, and text that a student has typed.

use yaml_rust2::{Yaml, YamlLoader};

use super::Identity;
use super::sites::GRADESCOPE_METADATA;
use crate::grade::handin::{Stored, may_hold_code};
use crate::source::decode;

/// Gradescope's list of a large class is longer than any answer.
const MAX_METADATA_BYTES: usize = 32 << 20;
const MAX_TYPED_BYTES: usize = 1 << 20;

/// A receipt or a typed answer. It is empty if it cannot be read.
pub fn read_text(file: &Stored) -> String {
    decode(&file.read(MAX_TYPED_BYTES).unwrap_or_default()).text
}

/// A site's editor puts each line between tags of HTML.
pub fn without_tags(html: &str) -> String {
    let mut text = String::new();
    for part in html.split('<') {
        text += part.split_once('>').map_or(part, |(_, after)| after);
        text.push('\n');
    }
    text.replace("&nbsp;", " ")
}

/// Reads `Name: Kim Roe (kroe)` in a Blackboard receipt. Returns any text that the student typed.
pub fn read_receipt(text: &str, identity: &mut Identity) -> Option<String> {
    // The word "Name" may be translated.
    let (_, line) = text.lines().next()?.split_once(':')?;
    let (name, user) = line.trim().strip_suffix(')')?.rsplit_once('(')?;
    identity.name = Some(name.trim().to_owned());
    identity.id = Some(user.to_owned());
    let (_, rest) = text.split_once("Submission Field:")?;
    let fields = rest.split("\nFiles:").next()?;
    let (typed, comments) = fields.split_once("\nComments:").unwrap_or((fields, ""));
    let typed = typed.trim();
    if may_hold_code(&without_tags(comments)) || comments.contains("://") {
        return Some(comments.to_owned());
    }
    let is_empty = typed.is_empty() || typed.starts_with("There is no student submission");
    (!is_empty).then(|| typed.to_owned())
}

pub fn files_in_receipt(text: &str) -> usize {
    let lines = text
        .lines()
        .filter(|line| line.trim_start().starts_with("Filename:"));
    lines.count()
}

/// Gradescope's list of who handed in each folder.
pub struct GradescopeMetadata(Yaml);

impl GradescopeMetadata {
    pub fn read(file: &Stored) -> Option<Self> {
        let text = decode(&file.read(MAX_METADATA_BYTES).ok()?).text;
        let document = YamlLoader::load_from_str(&text).ok()?.pop()?;
        Some(GradescopeMetadata(document))
    }

    pub fn folders(&self) -> impl Iterator<Item = &str> {
        let entries = self.0.as_hash().into_iter().flatten();
        entries.filter_map(|(name, _)| name.as_str())
    }

    /// A group's work has several submitters, and each of them gets a grade.
    pub fn submitters(lists: &[Self], folder: &Identity) -> Vec<Identity> {
        let mut identities = Vec::new();
        let listed = lists
            .iter()
            .find_map(|list| list.0[&*folder.submission][":submitters"].as_vec());
        let submitters = listed.map_or(&[][..], Vec::as_slice);
        for submitter in submitters {
            let email = text(&submitter[":email"]);
            identities.push(Identity {
                name: text(&submitter[":name"]),
                id: text(&submitter[":sid"]).or(email.clone()),
                email,
                is_in_team: submitters.len() > 1,
                ..folder.clone()
            });
        }
        if identities.is_empty() {
            identities.push(Identity {
                doubt: Some(format!(
                    "{GRADESCOPE_METADATA} does not say whose work this is"
                )),
                ..folder.clone()
            });
        }
        identities
    }
}

fn text(value: &Yaml) -> Option<String> {
    match value {
        Yaml::String(text) | Yaml::Real(text) if !text.trim().is_empty() => Some(text.clone()),
        Yaml::Integer(number) => Some(number.to_string()),
        _ => None,
    }
}
