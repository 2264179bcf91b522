//! Pass 1 of the linking loader: the address of each section, and ESTAB as it grows.

use super::Narrator;
use crate::isa::{Named, Segment};
use crate::link::{LinkEvent, Scope, precedence_rule};
use crate::object::{Binding, Definition};
use crate::source::count;
use crate::view::EstabRow;

const STAGE: &str = "Pass 1";

impl Narrator<'_> {
    pub(super) fn pass_1(&mut self) {
        let linker = self.linker;
        let start = linker.placed()[0].addresses(Segment::Text).start as u32;
        let sentence = format!(
            "PROGADDR = {}, and CSADDR starts there",
            self.address(start)
        );
        self.step(STAGE, None).says.push(sentence);
        for event in linker.events() {
            match event {
                LinkEvent::Place { owner } => self.place(*owner),
                // The section's own name has its row already.
                LinkEvent::Enter {
                    owner, definition, ..
                } if definition.span == linker.placed()[*owner].module.span => {}
                LinkEvent::Enter {
                    owner,
                    definition,
                    rival,
                    wins,
                } => {
                    self.enter(*owner, definition);
                    if let Some((other, rival)) = rival {
                        self.contest([(*owner, definition), (*other, rival)], *wins);
                    }
                }
                _ => {}
            }
        }
        for common in linker.commons() {
            let (address, size) = (self.address(common.at.offset), common.size);
            let row = EstabRow {
                section: format!("{} (common)", common.name),
                symbol: String::new(),
                address: address.clone(),
                length: self.address(size),
                note: String::new(),
            };
            let (name, size) = (&common.name, count(size as usize, "byte"));
            let step = self.step(STAGE, None);
            step.says
                .push(format!("the common block {name} gets {size} at {address}"));
            step.estab.push(row);
        }
    }

    fn place(&mut self, owner: usize) {
        let placed = &self.linker.placed()[owner];
        let (title, file) = (self.title(owner), placed.module.source());
        let mut says = Vec::from_iter(match (&placed.reason, placed.scope) {
            (Some(reason), _) => Some(format!("this library member is taken {reason}")),
            (_, Scope::Preloaded(_)) => Some(format!("{} is preloaded", file.name())),
            (_, Scope::Shared(_)) => Some(format!("{} is a shared object", file.name())),
            (None, Scope::Program) => None,
        });
        let has_segments = self.linker.target().architecture().has_segments;
        let mut rows = Vec::new();
        for segment in Segment::MOVABLE {
            let (addresses, name) = (placed.addresses(segment), segment.name());
            if addresses.is_empty() && segment != Segment::Text {
                continue;
            }
            let start = self.address(addresses.start as u32);
            let end = self.address(addresses.end as u32);
            let length = self.address((addresses.end - addresses.start) as u32);
            says.push(if has_segments {
                format!("its own {name} starts at 0, and joins the {name} segment at {start}")
            } else if placed.module.is_absolute() {
                format!("{title} is absolute, so it stays at {start}")
            } else {
                format!("{title} goes to CSADDR = {start}; the next is {start} + {length} = {end}")
            });
            rows.push(EstabRow {
                section: placed.module.segment_title(segment),
                symbol: String::new(),
                address: start,
                length,
                note: String::new(),
            });
        }
        let step = self.step(STAGE, self.records.first(owner, 'H'));
        step.says.extend(says);
        step.estab.extend(rows);
    }

    fn row(&self, owner: usize, definition: &Definition) -> EstabRow {
        let address = self.linker.placed()[owner].moves.address(definition.at);
        let (address, length) = match definition.binding {
            Binding::Common => (String::new(), self.address(definition.at.offset)),
            _ => (self.address(address), String::new()),
        };
        let note = match definition.binding {
            Binding::Strong => "",
            Binding::Implicit => "not exported",
            other => other.name(),
        };
        EstabRow {
            section: self.title(owner),
            symbol: definition.name.to_string(),
            address,
            length,
            note: note.into(),
        }
    }

    fn enter(&mut self, owner: usize, definition: &Definition) {
        let (row, Definition { name, at, .. }) = (self.row(owner, definition), definition);
        let moved = self.linker.placed()[owner].moves[at.segment];
        let sentence = match definition.binding {
            Binding::Common => {
                let size = count(at.offset as usize, "byte");
                format!("{name} is a common block of {size}")
            }
            _ => {
                let (moved, offset) = (self.address(moved), self.address(at.offset));
                format!("{name} = {moved} + {offset} = {} enters ESTAB", row.address)
            }
        };
        let step = self.step(STAGE, self.records.at(owner, definition.span));
        step.says.push(sentence);
        step.estab.push(row);
    }

    /// `pair` is the new definition and its rival, each with its section.
    fn contest(&mut self, mut pair: [(usize, &Definition); 2], is_new_better: bool) {
        let record = self.records.at(pair[0].0, pair[0].1.span);
        if !is_new_better {
            pair.reverse();
        }
        let [(winner, best), (loser, beaten)] = pair;
        // Two files may each have a plain label `loop`.
        if best.binding == Binding::Implicit {
            return;
        }
        let placed = self.linker.placed();
        let is_same_scope = placed[winner].scope == placed[loser].scope;
        let rule = precedence_rule(best.binding, beaten.binding, is_same_scope);
        let (winner_title, loser_title) = (self.title(winner), self.title(loser));
        let mut row = self.row(loser, beaten);
        row.note = format!("loses to {winner_title}");
        let name = &best.name;
        let step = self.step(STAGE, record);
        step.says.push(format!(
            "{name} of {winner_title} wins over {name} of {loser_title}: {rule}"
        ));
        step.estab.push(row);
    }
}
