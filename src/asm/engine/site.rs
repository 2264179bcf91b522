//! Sites: instructions and constants whose bytes depend on an expression.
//!
//! One pure function, [`encode`], serves the first try and every retry. It gives the bytes, or
//! the symbols to wait for, or an error.

use std::ops::Range;

use smallvec::SmallVec;

use super::{Engine, Pass};
use crate::asm::event::Event;
use crate::asm::sink::Piece;
use crate::asm::symbols::{Formula, Role, SymbolId, Symbols, Unresolved, Waiter};
use crate::asm::value::{Anchor, RelativeAddress, Value};
use crate::isa::{Bytes, Field, Location};
use crate::object::{Modification, Referent};
use crate::source::{Problem, Span};

/// What a front end knows of a site from its syntax alone. That includes its size, which no
/// later definition can change.
pub trait Encoding: Copy {
    const HINTS: Hints;

    /// The bytes that stand in until the value is known.
    fn placeholder(self) -> Bytes;

    /// The bytes of the placeholder that a fix-up rewrites.
    fn window(self) -> Range<usize>;

    /// Whether a Modification record can name a symbol for this field.
    fn is_linkable(self) -> bool;

    fn is_instruction(self) -> bool;

    fn encode(self, value: &Value, at: Location, symbols: &Symbols) -> Result<Encoded, Unresolved>;
}

/// The hints that name a language's own directives.
pub struct Hints {
    /// For a symbol that nothing defines.
    pub undefined: &'static str,
    /// For a symbol that only the named section defines.
    pub in_other_section: fn(&str) -> String,
    /// For a label that two macro calls have both defined.
    pub duplicate_in_macro: &'static str,
}

pub const RENAME_ONE: &str = "rename one of the two";

pub struct Encoded {
    pub bytes: Bytes,
    /// The field that a loader must add the value's terms to, and its offset in the bytes.
    pub field: Option<(usize, Field)>,
    pub warning: Option<Box<Problem>>,
}

impl From<Bytes> for Encoded {
    fn from(bytes: Bytes) -> Encoded {
        Encoded {
            bytes,
            field: None,
            warning: None,
        }
    }
}

pub(super) struct SymbolicItem<F> {
    item: u32,
    pub form: F,
    formula: Formula,
    span: Span,
}

pub(super) struct Waiting<F> {
    pub site: SymbolicItem<F>,
    pub at: Location,
    /// How many lists it is on. Zero once it is patched.
    pub unknowns: u32,
}

pub(super) enum Queued<F> {
    Bytes {
        item: u32,
        spot: RelativeAddress,
        bytes: Vec<u8>,
        span: Span,
    },
    Site(RelativeAddress, SymbolicItem<F>),
}

fn encode<F: Encoding>(
    site: &SymbolicItem<F>,
    at: Location,
    symbols: &Symbols,
) -> Result<(Encoded, Value), Unresolved> {
    let value = symbols.settle(symbols.evaluate(&site.formula, site.form.is_linkable())?)?;
    Ok((site.form.encode(&value, at, symbols)?, value))
}

impl<F: Encoding> Engine<'_, F> {
    /// Emits bytes that depend on nothing.
    pub fn emit(&mut self, bytes: &[u8], is_instruction: bool, span: Span) {
        let Some((item, spot)) = self.new_item(bytes.len(), is_instruction, span) else {
            return;
        };
        match self.locate(spot) {
            Some(at) => self.write(&Piece::plain(item, at, bytes, span)),
            None => self.enqueue(Queued::Bytes {
                item,
                spot,
                bytes: bytes.to_vec(),
                span,
            }),
        }
    }

    /// Emits a site: finished if its symbols are known, and otherwise as a placeholder.
    pub fn emit_site(&mut self, form: F, formula: Formula, span: Span) {
        let Some((item, spot)) = self.new_item(form.window().end, form.is_instruction(), span)
        else {
            return;
        };
        let site = SymbolicItem {
            item,
            form,
            formula,
            span,
        };
        match self.locate(spot) {
            Some(at) => self.first_try(site, at),
            None => self.enqueue(Queued::Site(spot, site)),
        }
    }

    fn enqueue(&mut self, queued: Queued<F>) {
        let section = &mut self.section;
        self.log.note(|| Event::Queued {
            block: section.counters[section.block].name.clone(),
        });
        section.queue.push(queued);
    }

    /// Emits what the later blocks hold, now that they have addresses.
    pub(super) fn emit_queue(&mut self) {
        for queued in std::mem::take(&mut self.section.queue) {
            let (Queued::Bytes { spot, .. } | Queued::Site(spot, _)) = queued;
            let Some(at) = self.locate(spot) else {
                continue;
            };
            match queued {
                Queued::Site(_, site) => self.first_try(site, at),
                Queued::Bytes {
                    item, bytes, span, ..
                } => self.write(&Piece::plain(item, at, &bytes, span)),
            }
        }
    }

    /// Takes room for an item. Returns nothing if there is no more to do about it.
    fn new_item(
        &mut self,
        size: usize,
        is_instruction: bool,
        span: Span,
    ) -> Option<(u32, RelativeAddress)> {
        let (item, position) = (self.items, self.position());
        let spot = self.claim(size, span)?;
        self.items += 1;
        self.log.note(|| Event::Item {
            position,
            is_instruction,
        });
        (!matches!(self.job.pass, Pass::First)).then_some((item, spot))
    }

    /// The table to encode against: in a second pass, the one that the first completed.
    fn table(&self) -> &Symbols {
        match &self.job.pass {
            Pass::Second(tables) => tables.get(self.closed.len()).unwrap_or(&self.symbols),
            Pass::Only | Pass::First => &self.symbols,
        }
    }

    fn locate(&self, spot: RelativeAddress) -> Option<Location> {
        match spot.anchor {
            Anchor::Segment(segment) => Some(segment.at(spot.offset)),
            _ => self.table().settle(spot.into()).ok()?.location(),
        }
    }

    fn write(&mut self, piece: &Piece) {
        self.log.note(|| Event::Code {
            item: piece.item,
            bytes: piece.bytes.to_vec(),
            patched_by: None,
        });
        self.job.sink.emit(piece, &mut self.log);
    }

    fn first_try(&mut self, site: SymbolicItem<F>, at: Location) {
        let (item, span) = (site.item, site.span);
        match encode(&site, at, self.table()) {
            Ok((encoded, value)) => {
                let modifications = &self.accept(&encoded, &value, at, span);
                self.write(&Piece {
                    modifications,
                    ..Piece::plain(item, at, &encoded.bytes, span)
                });
            }
            Err(stall) => {
                let (placeholder, window) = (site.form.placeholder(), site.form.window());
                self.write(&Piece {
                    window,
                    ..Piece::plain(item, at, &placeholder, span)
                });
                let index = self.set_aside(site, at);
                self.stalled(index, stall);
            }
        }
    }

    /// Keeps a site until it is patched, in the place of one that has been. Returns that place.
    fn set_aside(&mut self, site: SymbolicItem<F>, at: Location) -> usize {
        let section = &mut self.section;
        let waiting = Waiting {
            site,
            at,
            unknowns: 0,
        };
        let Some(index) = section.vacant.pop() else {
            section.waiting.push(waiting);
            return section.waiting.len() - 1;
        };
        section.waiting[index] = waiting;
        index
    }

    /// Takes a site off the list of `cause`, and patches it if that was the last list it was on.
    pub(super) fn retry(&mut self, index: usize, cause: SymbolId) {
        let waiting = &mut self.section.waiting[index];
        waiting.unknowns -= 1;
        if waiting.unknowns > 0 {
            return;
        }
        let (site, at) = (&waiting.site, waiting.at);
        let (item, form, span) = (site.item, site.form, site.span);
        let (encoded, value) = match encode(site, at, &self.symbols) {
            Ok(ready) => ready,
            // A site may wait twice: for its operand, and then for BASE.
            Err(stall) => return self.stalled(index, stall),
        };
        self.section.vacant.push(index);

        let modifications = &self.accept(&encoded, &value, at, span);
        let bytes = &*encoded.bytes;
        // Falling back on the SIC format changes the first byte too.
        let keeps_head = bytes[0] == form.placeholder()[0];
        let window = if keeps_head {
            form.window()
        } else {
            0..bytes.len()
        };
        self.log.note(|| Event::Code {
            item,
            bytes: bytes.to_vec(),
            patched_by: Some(self.symbols[cause].name.clone()),
        });
        let piece = Piece {
            window,
            modifications,
            ..Piece::plain(item, at, bytes, span)
        };
        self.job.sink.patch(&piece, &mut self.log);
    }

    fn stalled(&mut self, index: usize, stall: Unresolved) {
        let address = self.open_addresses(&self.section.waiting[index]).start;
        let Waiting { site, unknowns, .. } = &mut self.section.waiting[index];
        match stall {
            Unresolved::Silent => {}
            Unresolved::Blocked(ids) => {
                *unknowns = ids.len() as u32;
                for id in ids {
                    self.symbols[id].waiting.push(Waiter::Site(index as u32));
                    let (name, item) = (&self.symbols[id].name, site.item);
                    self.log.note(|| Event::FieldWaits {
                        symbol: id.0,
                        name: name.clone(),
                        item,
                        address,
                    });
                }
            }
            Unresolved::Error(problem) => self.reject(index, *problem),
        }
    }

    /// Reports a site's error, with the definition of the symbol that it names.
    fn reject(&mut self, index: usize, problem: Problem) {
        let site = &self.section.waiting[index].site;
        let named = site.formula.symbols().first().map(|&id| &self.table()[id]);
        let mut diagnostic = problem.at(self.files.place(site.span));
        if let Some(symbol) = named
            && let Some(definition) = symbol.definition.filter(|span| self.files.holds(*span))
        {
            let verb = if symbol.role == Role::Literal {
                "placed"
            } else {
                "defined"
            };
            diagnostic = diagnostic.note(
                self.files.place(definition),
                format!("`{}` is {verb} here", symbol.name),
            );
        }
        self.diagnostics.push(diagnostic);
    }

    /// Reports an encoded site's warning, and gives the modifications that it needs.
    fn accept(
        &mut self,
        encoded: &Encoded,
        value: &Value,
        at: Location,
        span: Span,
    ) -> SmallVec<[Modification; 1]> {
        if let Some(warning) = &encoded.warning {
            self.report((**warning).clone(), span);
        }
        let Some((offset, field)) = encoded.field else {
            return SmallVec::new();
        };
        let mut addend = if field.has_addend() {
            value.constant as i32
        } else {
            0
        };
        let mut modifications = SmallVec::new();
        for term in value.terms.iter() {
            let referent = match term.anchor {
                Anchor::External(id) => Referent::Symbol(self.link_name(&self.table()[id].name)),
                Anchor::Segment(segment) if !self.is_absolute() => Referent::Segment(segment),
                Anchor::Segment(_) | Anchor::Block(_) => continue,
            };
            let addend = std::mem::take(&mut addend);
            let addend = if term.negative {
                addend.wrapping_neg()
            } else {
                addend
            };
            modifications.push(Modification {
                at: at.plus(offset),
                field,
                negative: term.negative,
                referent,
                addend,
                span,
            });
        }
        modifications
    }
}
