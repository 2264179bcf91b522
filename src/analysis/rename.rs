//! Renaming a label or a macro in all the open files. No program may change.

use std::collections::BTreeSet;

use super::{Analysis, OpenFiles, Position, TextEdit, TextRange, WordKind};
use crate::object::{Binding, Module};

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum RenameError {
    #[error("there is no label or macro here that an open file defines")]
    NoDefinition,
    #[error("`{0}` cannot be a name")]
    BadName(String),
    #[error("several open files define `{0}`, and another file uses one of them")]
    SeveralDefinitions(String),
    #[error("a file that is not open may define `{0}` too, and would then silently get its own")]
    MayBeShared(String),
    #[error("{1} uses `{0}` and does not define it, so other files that include it may break")]
    UsedInIncluded(String, String),
    #[error("`{0}` is in use in another open file")]
    InOtherFile(String),
    #[error("line {0} is not assembled, so it is not known which of several labels it means")]
    Unassembled(usize),
    #[error("the program would start at another place")]
    MovesEntry,
    #[error(
        "the program would change; `{0}` may be in use already or too long for a record, or a \
         macro may build the old name"
    )]
    ChangesProgram(String),
}

impl Analysis {
    /// Where a name is written as a label or in an operand.
    pub(super) fn written_mentions(&self, name: &str) -> Vec<TextRange> {
        let mut ranges = Vec::new();
        for source in self.sources() {
            for (line, text) in source
                .text()
                .lines()
                .enumerate()
                .filter(|it| it.1.contains(name))
            {
                for word in self.words(text) {
                    let is_name = matches!(word.kind, WordKind::Label | WordKind::Symbol);
                    if is_name && text[word.range.clone()] == *name {
                        ranges.push(TextRange::new(source, line, word.range));
                    }
                }
            }
        }
        ranges
    }

    /// Where a name stands in lines that give no code now, such as those of a macro that is not
    /// called, or of a branch that is not taken.
    fn unassembled_mentions(&self, name: &str) -> Result<Vec<TextRange>, RenameError> {
        let mut ranges = self.written_mentions(name);
        ranges.retain(|range| self.mentions().iter().all(|it| it.range != *range));
        let mut symbols = self.declared();
        symbols.retain(|it| **it.name == *name && !it.is_external);
        match ranges.first() {
            Some(first) if symbols.len() > 1 => Err(RenameError::Unassembled(first.line + 1)),
            _ => Ok(ranges),
        }
    }

    /// How many different names the linker sees.
    fn linker_names(&self) -> usize {
        let mut names = BTreeSet::new();
        for module in &self.modules {
            names.extend(module.definitions.iter().map(|it| &it.name));
            names.extend(module.references.iter().map(|it| &it.name));
            names.extend(module.is_called(&module.name).then_some(&module.name));
        }
        names.len()
    }

    /// Assembles the edited source. It must give the same program, and no new error.
    fn check_edits(&self, edits: &[TextEdit], name: &str) -> Result<(), RenameError> {
        let changes = || RenameError::ChangesProgram(name.into());
        let after = self.edited(edits).ok_or_else(changes)?;
        let (old, new) = (self.code().items.iter(), after.code().items.iter());
        // The name may stand in a macro that is not called, or be a symbol that is not defined yet.
        let is_declared = self.declared().iter().any(|it| **it.name == *name);
        let is_same = (is_declared || self.written_mentions(name).is_empty())
            && after.diagnostics.errors() <= self.diagnostics.errors()
            && after.declared().len() == self.declared().len()
            && after.linker_names() == self.linker_names()
            && old.map(|it| &it.bytes).eq(new.map(|it| &it.bytes));
        if !is_same {
            return Err(changes());
        }
        let entry = |analysis: &Analysis| analysis.modules.first().and_then(Module::own_entry);
        if entry(&after) != entry(self) {
            return Err(RenameError::MovesEntry);
        }
        Ok(())
    }
}

impl OpenFiles<'_> {
    /// The edits that rename what is at a position. They are refused if any program would change.
    pub fn rename(&self, position: &Position, new: &str) -> Result<Vec<TextEdit>, RenameError> {
        let holders = self.holding(position);
        let (Some(first), Some(old)) = (holders.first(), self.name_at(position)) else {
            return Err(RenameError::NoDefinition);
        };
        let offers = self.offers(position, old);
        let is_undefined = first.external_name_at(position).is_some() && offers.is_empty();
        // If any other name is renamed in only some files, the linker reports it.
        if matches!(first.offer(old), Some(Binding::Weak | Binding::Common)) {
            return Err(RenameError::MayBeShared(old.into()));
        }
        if self.definitions(position).is_empty() || is_undefined {
            return Err(RenameError::NoDefinition);
        }
        if !(first.lexicon().is_name)(new) {
            return Err(RenameError::BadName(new.into()));
        }
        let is_linked = !self.linked_uses(position).is_empty();
        let is_exported = first.offer(old).is_some_and(|it| it != Binding::Implicit);
        let has_partner = self.related(position).iter().any(|other| {
            !std::ptr::eq(*other, *first)
                && matches!(other.offer(old), Some(Binding::Weak | Binding::Common))
        });
        if offers.len() > 1 && is_linked || is_exported && has_partner {
            return Err(RenameError::SeveralDefinitions(old.into()));
        }
        let mut edits = Vec::new();
        for range in self.all_mentions(position, old)? {
            let text = new.to_owned();
            edits.push(TextEdit { range, text });
        }
        // Each file that includes such a macro may have a label of its own for it.
        let definitions = self.definitions(position);
        for included in first.sources().skip(1) {
            let is_there = |range: &TextRange| *range.file == *included.name();
            if edits.iter().any(|edit| is_there(&edit.range)) && !definitions.iter().any(is_there) {
                return Err(RenameError::UsedInIncluded(
                    old.into(),
                    included.name().into(),
                ));
            }
        }
        let entry_labels = first.target.architecture().entry_labels;
        let has_other_files = is_linked || first.modules.iter().any(|it| !it.references.is_empty());
        // Any two open files may be run together.
        if has_other_files && entry_labels.contains(&old)
            || (has_other_files || self.0.len() > 1) && entry_labels.contains(&new)
        {
            return Err(RenameError::MovesEntry);
        }
        for analysis in self.related(position) {
            let is_edited = |edit: &TextEdit| analysis.source_named(&edit.range.file).is_some();
            if edits.iter().any(is_edited) {
                analysis.check_edits(&edits, new)?;
                continue;
            }
            let clashes = match analysis.offer(new) {
                Some(Binding::Implicit) => is_linked && !is_exported,
                Some(_) => is_linked || is_exported,
                None => first.offer(old).is_some() && !analysis.external_mentions(new).is_empty(),
            };
            if clashes {
                return Err(RenameError::InOtherFile(new.into()));
            }
        }
        Ok(edits)
    }

    fn all_mentions(&self, position: &Position, name: &str) -> Result<Vec<TextRange>, RenameError> {
        let mut ranges = self.references(position);
        for analysis in self.related(position) {
            if ranges
                .iter()
                .any(|it| analysis.source_named(&it.file).is_some())
            {
                let mut unassembled = analysis.unassembled_mentions(name)?;
                unassembled.retain(|range| !ranges.contains(range));
                ranges.extend(unassembled);
            }
        }
        Ok(ranges)
    }
}
