//! Where a loaded program starts.

use std::collections::HashSet;

use super::{LoadedProgram, Loader};
use crate::isa::{Segment, hex_address};
use crate::link::{Placed, Scope};
use crate::object::Binding;
use crate::source::{Code, Problem, nearest};

impl LoadedProgram {
    pub(super) fn own_entry(&mut self, loader: &Loader) -> Result<u32, Problem> {
        let named = self.linker.entry();
        let Some(first) = self.linker.placed().first() else {
            let hint = "a library only supplies what a program needs; give the program too";
            return Err(Code::NothingToRun.says("there is no program to load", hint));
        };
        let start = first.addresses(Segment::Text).start as u32;
        let file = first.module.source();
        let names_entry = |placed: &Placed| {
            placed.module.entry.is_some() && placed.module.source().name() == file.name()
        };
        self.is_entry_by_order = loader.entry.is_none() && self.has_rival_entries();
        if loader.enters_first_file && !self.linker.placed().iter().any(names_entry) {
            return Ok(start);
        }
        let entry = named.map_or(start, |entry| entry.offset);
        if loader.entry.is_none()
            && named.is_some_and(|it| matches!(it.segment, Segment::Data | Segment::Bss))
        {
            let message = "the label at which the program would start is in the data segment";
            return Err(Code::NothingToRun.says(message, "put it below `.text`, or rename it"));
        }
        if !loader.options.conventions().runs_code_before_main
            || loader.entry.is_some()
            || entry == start
            || self.address_of("main") != Some(entry)
        {
            return Ok(entry);
        }
        let is_in_first_file = first.addresses(Segment::Text).contains(&u64::from(entry));
        match self.is_set_up(start, entry) {
            Some(true) => Ok(start),
            // Another file's own `main` may be only for testing that file.
            None if is_in_first_file || !self.exports("main") => {
                let message =
                    "the program may start at its first instruction, as in MARS, or at `main`";
                let hint = "put the label `__start` where it should start, or give --entry";
                Err(Code::Ambiguous.says(message, hint))
            }
            _ => Ok(self.set_up_in_file_of(entry).unwrap_or(entry)),
        }
    }

    fn exports(&self, name: &str) -> bool {
        let modules = self.linker.placed().iter().map(|placed| &placed.module);
        let mut definitions = modules.flat_map(|module| &module.definitions);
        definitions.any(|it| *it.name == *name && it.binding != Binding::Implicit)
    }

    /// Whether the code at `start` is set-up code for `main`. `None` means that it may be.
    fn is_set_up(&self, start: u32, main: u32) -> Option<bool> {
        let is_set_up = (self.target.architecture().is_set_up)(&|at| self.word_at(at), start, main);
        // Code with no label cannot be a subroutine. Only a source shows all of its labels.
        let has_label = |address| self.labels.iter().any(|it| it.1 == address);
        is_set_up.filter(|&is_set_up| is_set_up || has_label(start) || !has_label(main))
    }

    /// The start of the file that has `main`, if set-up code is there. The order of the files must
    /// not decide whether it runs.
    fn set_up_in_file_of(&self, main: u32) -> Option<u32> {
        let mut texts = self
            .linker
            .placed()
            .iter()
            .map(|it| it.addresses(Segment::Text));
        let start = texts.find(|it| it.contains(&u64::from(main)))?.start as u32;
        (start != main && self.is_set_up(start, main)?).then_some(start)
    }

    /// Whether it starts in the set-up code of a file that is not the first with code.
    pub(super) fn starts_in_later_set_up(&self) -> bool {
        let first = self
            .linker
            .placed()
            .first()
            .map(|it| it.addresses(Segment::Text).start);
        let set_up = self
            .address_of("main")
            .and_then(|main| self.set_up_in_file_of(main));
        set_up == Some(self.entry) && first != Some(u64::from(self.entry))
    }

    /// Whether there are several files, and nothing marks one of them as the main one.
    fn has_rival_entries(&self) -> bool {
        let (mut files, mut files_with_entry) = (HashSet::new(), HashSet::new());
        for placed in self.linker.placed() {
            if placed.scope == Scope::Program && placed.reason.is_none() {
                let name = placed.module.source().name().to_owned();
                files_with_entry.extend(placed.module.entry.map(|_| name.clone()));
                files.insert(name);
            }
        }
        let mut labels = self.target.architecture().entry_labels.iter();
        files.len() > 1
            && files_with_entry.len() != 1
            && labels.all(|it| self.address_of(it).is_none())
    }

    fn word_at(&self, address: u32) -> Option<u32> {
        self.memory.get(address)?;
        let bytes = self
            .memory
            .read(address..address.checked_add(self.target.word_size())?);
        Some(self.target.endian.read(&bytes) as u32)
    }

    /// The address of a label, or else an address in hex.
    pub(super) fn named_entry(&self, name: &str) -> Result<u32, Problem> {
        if let Some(address) = self.address_of(name).or(hex_address(name))
            && self.memory.get(address).is_some()
        {
            return Ok(address);
        }
        let hint = match nearest(name, self.names().filter(|other| *other != name)) {
            Some(near) => format!("did you mean `{near}`?"),
            None => "give --entry a label, an exported name or an address in hex".into(),
        };
        Err(Code::NothingToRun.says(format!("the program has no code at `{name}`"), hint))
    }
}
