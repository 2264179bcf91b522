//! Names and ids that a site keeps in files of its own, and not in the names of the submissions.

use yaml_rust2::{Yaml, YamlLoader};

use super::Identity;

/// Reads `Name: Kim Roe (kroe)` in a Blackboard receipt.
pub fn from_receipt(receipt: &str, identity: &mut Identity) -> Option<()> {
    let line = receipt
        .lines()
        .find_map(|line| line.strip_prefix("Name:"))?;
    let (name, user) = line.trim().strip_suffix(')')?.rsplit_once('(')?;
    identity.name = Some(name.trim().to_owned());
    identity.id = Some(user.to_owned());
    Some(())
}

/// Gradescope's list of who handed in each folder.
pub struct GradescopeMetadata(Yaml);

impl GradescopeMetadata {
    pub fn read(text: &str) -> Option<Self> {
        YamlLoader::load_from_str(text)
            .ok()?
            .pop()
            .map(GradescopeMetadata)
    }

    /// A group's work has several submitters, and each of them gets a grade.
    pub fn submitters(&self, folder: &Identity) -> Vec<Identity> {
        let text = |value: &Yaml| match value {
            Yaml::String(text) | Yaml::Real(text) => Some(text.clone()),
            Yaml::Integer(number) => Some(number.to_string()),
            _ => None,
        };
        let identity = |submitter: &Yaml| Identity {
            name: text(&submitter[":name"]),
            id: text(&submitter[":sid"])
                .filter(|id| !id.is_empty())
                .or_else(|| text(&submitter[":email"])),
            ..folder.clone()
        };
        match self.0[&*folder.submission][":submitters"].as_vec() {
            Some(submitters) if !submitters.is_empty() => submitters.iter().map(identity).collect(),
            _ => vec![folder.clone()],
        }
    }
}
