//! What the animated trace replays: for each line, its changes to memory, to the symbol table and
//! to the records. `web/src/trace/replay.ts` has the same types.

use std::sync::Arc;

use foldhash::HashMap;
use serde::Serialize;

use super::lines::{BothAssemblies, TracedLine};
use crate::asm::{Assembler, Event, SymbolStatus};
use crate::isa::{Endian, Target};
use crate::object::Layout;
use crate::source::Diagnostics;
use crate::view::dump::{hex_bytes, status_text};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Replay {
    pub(super) source: String,
    pub(super) machine: String,
    is_little_endian: bool,
    address_digits: usize,
    sections: Vec<Arc<str>>,
    steps: Vec<ReplayStep>,
    /// The finished object program. A source with errors has none.
    records: Vec<String>,
    errors: Vec<String>,
}

#[derive(Serialize)]
struct ReplayStep {
    line: Option<usize>,
    text: String,
    #[serde(rename = "isGenerated", skip_serializing_if = "std::ops::Not::not")]
    is_generated: bool,
    changes: Vec<ReplayChange>,
}

/// An `id` is the number of a symbol in the section that is open.
#[derive(Serialize)]
#[serde(
    tag = "kind",
    rename_all = "camelCase",
    rename_all_fields = "camelCase"
)]
enum ReplayChange {
    /// `bytes` are in order of address, with `--` for each that awaits a fix-up.
    Store {
        address: u32,
        bytes: String,
        is_patch: bool,
        is_for_loader: bool,
    },
    /// A symbol enters the table, or gets another value. One that is not listed is shown only while
    /// it has a fix-up list.
    Symbol {
        id: u32,
        name: Arc<str>,
        value: String,
        is_listed: bool,
    },
    /// The address of a field, or the name of an EQU, joins a symbol's fix-up list.
    Join {
        id: u32,
        entry: String,
    },
    /// The symbol's list is emptied. There is a fate for each entry.
    Release {
        id: u32,
        fates: Vec<Fate>,
    },
    Record {
        text: String,
        is_fixup: bool,
    },
    Queue {
        block: Arc<str>,
    },
    Close,
}

/// What becomes of an entry when it leaves a fix-up list.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
enum Fate {
    Patched,
    /// It is on another list too.
    Waits,
    /// Only the linking loader can finish it.
    ForLoader,
    /// It has an error, or its symbol is never defined.
    Never,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Waiting {
    Item(u32),
    Equate(Arc<str>),
}

/// Follows the symbol table and the fix-up lists of the open section.
struct Follower {
    target: Target,
    values: HashMap<u32, String>,
    lists: HashMap<u32, Vec<Waiting>>,
    /// How many lists each entry is on.
    memberships: HashMap<Waiting, usize>,
    sections: Vec<Arc<str>>,
    changes: Vec<ReplayChange>,
}

impl Replay {
    /// A source with errors has a replay too. Its diagnostics come with it.
    pub fn new(assembler: Assembler, layout: Layout) -> (Replay, Diagnostics) {
        let target = assembler.target;
        let both = BothAssemblies::new(assembler, layout);
        let mut follower = Follower {
            target,
            values: HashMap::default(),
            lists: HashMap::default(),
            memberships: HashMap::default(),
            sections: Vec::new(),
            changes: Vec::new(),
        };
        let steps = both.lines().map(|line| follower.step(&line)).collect();
        let errors = both.diagnostics.iter().filter(|it| it.is_error());
        let errors = Vec::from_iter(errors.map(|error| match &error.place {
            Some(place) => format!("{}: {}", place.outermost(), error.message()),
            None => error.message().into(),
        }));
        let replay = Replay {
            source: assembler.source.name().into(),
            machine: target.to_string(),
            is_little_endian: target.endian == Endian::Little,
            address_digits: target.architecture().address_digits,
            sections: follower.sections,
            steps,
            records: if errors.is_empty() {
                both.records
            } else {
                Vec::new()
            },
            errors,
        };
        (replay, both.diagnostics)
    }
}

impl Follower {
    fn step(&mut self, line: &TracedLine) -> ReplayStep {
        // An entry's fate is known only after all that its line does.
        let mut released = Vec::new();
        let mut fates: HashMap<Waiting, Fate> = HashMap::default();
        let mut latest_item = 0;
        for event in line.events() {
            match event {
                Event::Code { item, .. } => latest_item = *item,
                Event::Store {
                    is_patch: true,
                    is_left_for_loader,
                    ..
                } => {
                    let fate = if *is_left_for_loader {
                        Fate::ForLoader
                    } else {
                        Fate::Patched
                    };
                    fates.insert(Waiting::Item(latest_item), fate);
                }
                Event::Define {
                    name,
                    status: SymbolStatus::Known(_),
                    ..
                } => {
                    fates.insert(Waiting::Equate(name.clone()), Fate::Patched);
                }
                _ => {}
            }
            self.take(event);
            if let Event::Define { symbol, status, .. } = event
                && !matches!(status, SymbolStatus::Pending { .. })
                && let Some(list) = self.lists.remove(symbol)
            {
                for entry in &list {
                    *self.memberships.entry(entry.clone()).or_default() -= 1;
                }
                released.push((self.changes.len(), list, *status == SymbolStatus::Undefined));
                self.changes.push(ReplayChange::Release {
                    id: *symbol,
                    fates: Vec::new(),
                });
            }
        }
        for (index, list, has_failed) in released {
            let fate = |entry: &Waiting| match fates.get(entry) {
                _ if has_failed => Fate::Never,
                Some(&fate) => fate,
                None if self.memberships[entry] > 0 => Fate::Waits,
                None => Fate::Never,
            };
            if let ReplayChange::Release { fates, .. } = &mut self.changes[index] {
                fates.extend(list.iter().map(fate));
            }
        }
        ReplayStep {
            line: line.number,
            text: line.text.into(),
            is_generated: line.is_generated,
            changes: std::mem::take(&mut self.changes),
        }
    }

    fn take(&mut self, event: &Event) {
        match event {
            Event::Store {
                address,
                bytes,
                open,
                is_patch,
                is_left_for_loader,
            } => self.changes.push(ReplayChange::Store {
                address: *address,
                bytes: hex_bytes(bytes, open.clone()),
                is_patch: *is_patch,
                is_for_loader: *is_left_for_loader,
            }),
            Event::Use(used) => self.enter(used.symbol, &used.name, Listed::Always),
            Event::NewLiteral { symbol, name } => self.enter(*symbol, name, Listed::Always),
            Event::FieldWaits {
                symbol,
                name,
                item,
                address,
            } => self.join(
                *symbol,
                name,
                Waiting::Item(*item),
                self.target.address(*address),
            ),
            Event::EquateWaits {
                symbol,
                name,
                waiter,
            } => self.join(
                *symbol,
                name,
                Waiting::Equate(waiter.clone()),
                waiter.to_string(),
            ),
            Event::Define {
                symbol,
                name,
                status,
                is_listed,
                is_hidden,
            } => {
                let listed = if *is_listed && !is_hidden {
                    Listed::Always
                } else {
                    Listed::WhileAwaited
                };
                self.set(*symbol, name, status, listed);
            }
            Event::Record { text, is_fixup } => self.changes.push(ReplayChange::Record {
                text: text.clone(),
                is_fixup: *is_fixup,
            }),
            Event::Queued { block } => self.changes.push(ReplayChange::Queue {
                block: block.clone(),
            }),
            Event::Close(tables) => {
                // The symbols of the later program blocks have their addresses now.
                for entry in &tables.symbols {
                    if self.values.get(&entry.symbol)
                        != Some(&status_text(&entry.status, self.target))
                    {
                        self.set(entry.symbol, &entry.name, &entry.status, Listed::Always);
                    }
                }
                self.values.clear();
                self.lists.clear();
                self.sections.push(tables.name.clone());
                self.changes.push(ReplayChange::Close);
            }
            _ => {}
        }
    }

    /// Puts an undefined symbol in the table, unless it is there.
    fn enter(&mut self, id: u32, name: &Arc<str>, listed: Listed) {
        if !self.values.contains_key(&id) {
            self.set(id, name, &SymbolStatus::Undefined, listed);
        }
    }

    fn set(&mut self, id: u32, name: &Arc<str>, status: &SymbolStatus, listed: Listed) {
        let value = status_text(status, self.target);
        self.values.insert(id, value.clone());
        self.changes.push(ReplayChange::Symbol {
            id,
            name: name.clone(),
            value,
            is_listed: listed == Listed::Always,
        });
    }

    fn join(&mut self, id: u32, name: &Arc<str>, waiting: Waiting, entry: String) {
        self.enter(id, name, Listed::WhileAwaited);
        *self.memberships.entry(waiting.clone()).or_default() += 1;
        self.lists.entry(id).or_default().push(waiting);
        self.changes.push(ReplayChange::Join { id, entry });
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Listed {
    Always,
    WhileAwaited,
}
