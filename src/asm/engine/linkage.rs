//! The names that a section shares with others, which become its D and R records.

use std::sync::Arc;

use foldhash::HashSet;

use super::{Encoding, Engine};
use crate::asm::symbols::{Role, SymbolId, SymbolState};
use crate::asm::value::{Anchor, Value};
use crate::isa::Segment;
use crate::object::{Binding, Definition, ExternalReference, Module, Spelling};
use crate::source::{Code, Span};

#[derive(Default)]
pub(super) struct Linkage {
    exports: Vec<(SymbolId, Binding, Span)>,
    exported: HashSet<SymbolId>,
    imports: Vec<(SymbolId, ExternalReference)>,
    commons: Vec<Definition>,
    weak: Vec<(SymbolId, Span)>,
}

impl<E: Encoding> Engine<'_, E> {
    /// A name as the target's records have it.
    pub(super) fn link_name(&self, name: &Arc<str>) -> Arc<str> {
        Spelling::plain(self.target()).external_name(name)
    }

    pub fn export(&mut self, name: &str, span: Span) {
        let id = self.mention(name, span);
        self.export_as(id, Binding::Strong, span);
    }

    /// Lets other files use every label, where nothing else has its name.
    pub fn export_plain_labels(&mut self) {
        let labels = self
            .symbols
            .defined()
            .filter(|(_, symbol)| symbol.role == Role::Label && !symbol.is_weak);
        let labels: Vec<_> = labels
            .map(|(id, symbol)| (id, symbol.definition.unwrap_or_default()))
            .collect();
        for (id, span) in labels {
            self.export_as(id, Binding::Implicit, span);
        }
    }

    fn export_as(&mut self, id: SymbolId, binding: Binding, span: Span) {
        if self.section.linkage.exported.insert(id) {
            self.section.linkage.exports.push((id, binding, span));
        }
    }

    /// Declares an external reference. With `next`, it stands for the definition of that other
    /// name which this module's own would hide.
    pub fn import(&mut self, name: &str, next: Option<&str>, span: Span) {
        let is_repeat = self
            .symbols
            .find(name)
            .is_some_and(|id| self.symbols[id].role == Role::External);
        if !is_repeat && let Some(id) = self.define_external(name, span) {
            let reference = ExternalReference {
                next: next.map(|next| self.link_name(&next.into())),
                ..ExternalReference::new(self.link_name(&self.symbols[id].name), span)
            };
            self.section.linkage.imports.push((id, reference));
        }
    }

    /// Takes every name that is used and not defined to be another file's.
    pub fn import_undefined(&mut self) {
        for (id, span) in self.undefined() {
            self.import(&self.symbols[id].name.clone(), None, span);
        }
    }

    /// Asks the linker for a block of `size` bytes, shared with all who ask for the same name.
    pub fn common(&mut self, name: &str, size: u64, span: Span) {
        if size > self.target().capacity(Segment::Bss) {
            self.report(self.too_large(Segment::Bss), span);
        }
        if self.define_external(name, span).is_some() {
            let at = Segment::Bss.at(size as u32);
            let name = self.link_name(&name.into());
            self.section.linkage.commons.push(Definition {
                name,
                at,
                binding: Binding::Common,
                span,
            });
        }
    }

    pub fn weaken(&mut self, name: &str, span: Span) {
        let id = self.mention(name, span);
        let symbol = &mut self.symbols[id];
        if symbol.definition.is_some() && matches!(symbol.role, Role::Label | Role::Equate) {
            let hint = "declare it weak first, so that its uses can be left to the linker";
            return self.report(
                Code::Misplaced.says(format!("`{name}` is made weak after its definition"), hint),
                span,
            );
        }
        symbol.is_weak = true;
        self.section.linkage.weak.push((id, span));
    }

    fn define_external(&mut self, name: &str, span: Span) -> Option<SymbolId> {
        let id = self.declare(name, Role::External, span)?;
        self.define(
            id,
            SymbolState::Known(Value::anchored(Anchor::External(id), 0)),
        );
        Some(id)
    }

    pub(super) fn write_linkage(&mut self, module: &mut Module) {
        for (id, span) in std::mem::take(&mut self.section.linkage.weak) {
            if self.symbols[id].role != Role::External {
                self.export_as(id, Binding::Weak, span);
            }
        }
        let Linkage {
            exports,
            imports,
            commons,
            ..
        } = std::mem::take(&mut self.section.linkage);
        for (id, binding, span) in exports {
            let (Ok(value), symbol) = (self.symbols.settled_value(id), &self.symbols[id]) else {
                continue;
            };
            let name = self.link_name(&symbol.name);
            let binding = if symbol.is_weak {
                Binding::Weak
            } else {
                binding
            };
            match value.location() {
                Some(at) => module.definitions.push(Definition {
                    name,
                    at,
                    binding,
                    span: symbol.definition.unwrap_or(span),
                }),
                // Naming an external as global only declares it.
                None if symbol.role == Role::External => {}
                None => {
                    let hint = "export an address in this section, or a number";
                    self.report(
                        Code::BadExternal
                            .says(format!("`{name}` depends on another section"), hint),
                        span,
                    );
                }
            }
        }
        module.definitions.extend(commons);
        let reference = |(id, reference)| ExternalReference {
            weak: self.symbols[id].is_weak,
            ..reference
        };
        module.references = imports.into_iter().map(reference).collect();
    }
}
