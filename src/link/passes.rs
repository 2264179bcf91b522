//! The linking loader (the book's Fig. 3.11).
//!
//! Pass 1 gives each control section its address, and enters its symbols in ESTAB. Pass 2 copies
//! the Text records into memory, and then applies the Modification records.
//!
//! | In the book | Here |
//! |---|---|
//! | A control section | A [`Module`] |
//! | PROGADDR | The address at which the [`Layout`](crate::object::Layout) starts |
//! | CSADDR | `moves`, which has an address for each segment. SIC has only one segment. |
//! | ESTAB | `Linker::table`, in `estab.rs` |
//! | EXECADDR | [`Linker::entry`] |

use super::{LinkEvent, Linker, Placed, Scope, mixed};
use crate::image::Image;
use crate::isa::PerSegment;
use crate::object::Module;

impl Linker {
    /// Pass 1, for the control sections of one file.
    pub fn pass_1(&mut self, modules: Vec<Module>, scope: Scope) {
        for module in modules {
            // The section goes to CSADDR. Adding its length gives CSADDR for the next section.
            self.layout.align_for(&module);
            let moves = self.layout.moves(module.start);
            self.layout
                .advance(self.target, module.start, &module.lengths);
            self.enter_section(module, moves, scope);
        }
    }

    /// Enters a section's name, and the symbols of its Define records, in ESTAB. Load-and-go calls
    /// this too, for the sections that it has put in memory itself.
    pub fn enter_section(&mut self, module: Module, moves: PerSegment<u32>, scope: Scope) {
        if let Some(first) = self.placed.first()
            && first.module.target.shared_with(module.target).is_none()
        {
            self.diagnostics.push(mixed(&first.module, &module));
        }
        let (index, own_name) = (self.placed.len(), self.section_name(&module));
        let definitions = module.definitions.clone();
        self.placed.push(Placed {
            module,
            moves,
            scope,
            reason: None,
        });
        self.note(|_| LinkEvent::Place { owner: index });
        for definition in definitions {
            self.enter_symbol(definition, index);
        }
        if let Some(definition) = own_name {
            self.enter_symbol(definition, index);
        }
    }

    /// What the book leaves for after pass 1: library search, and space that no section holds.
    fn finish_pass_1(&mut self) {
        self.pull_members();
        self.place_uninitialised_data();
        self.check_headers();
    }

    /// Pass 2, for every section that was entered since the last call. `memory` holds the bytes
    /// that load-and-go has put in place already.
    pub fn pass_2(&mut self, memory: &mut Image) {
        self.finish_pass_1();
        let can_be_loaded = !self.diagnostics.has_errors();
        let mut undefined = Vec::new();
        for owner in self.finished..self.placed.len() {
            self.note(|_| LinkEvent::Load { owner });
            // Each symbol of the Modification records is searched for in ESTAB only once.
            let addresses = self.look_up_symbols(owner, &mut undefined);
            if can_be_loaded {
                self.copy_text_records(owner, memory);
                self.modify_fields(owner, &addresses, memory);
            }
        }
        self.finished = self.placed.len();
        self.report_undefined(undefined);
    }
}
