//! The one linker, which serves the loaders, `link`, and several sources under load-and-go.
//!
//! It is the book's linking loader. Pass 1 ([`Linker::add`]) gives each module its addresses and
//! enters its names in the external symbol table. Pass 2 either puts the text in memory and
//! applies the modifications (`relocate`), or writes all the modules as one (`merge`). An absolute
//! loader is the case of one module with nothing to modify.
//!
//! It knows a machine only by its kinds of field.

mod library;
mod merge;
mod place;
mod relocate;
mod resolve;

use std::sync::Arc;

use foldhash::HashMap;

pub use library::{archive, contents};
pub use merge::Product;
pub use relocate::Applied;

use crate::image::Image;
use crate::isa::{Location, PerSegment, Target};
use crate::object::{Layout, Module};
use crate::source::{Code, Diagnostic, Diagnostics};
use library::Library;
use resolve::Table;

/// Where a module stands in the order in which names are looked up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    Preloaded(usize),
    Program,
    Shared(usize),
}

/// A module that has its addresses.
#[derive(Clone, Debug)]
pub struct Placed {
    pub module: Module,
    pub moves: PerSegment<u32>,
    pub scope: Scope,
    /// Why a library's member was linked.
    pub reason: Option<String>,
}

impl Placed {
    fn moved(&self, location: Location) -> Location {
        location.segment.at(self.moves.address(location))
    }
}

/// A common block that has its address.
#[derive(Clone, Debug)]
pub struct Common {
    pub name: Arc<str>,
    pub at: Location,
    pub size: u32,
}

#[derive(Clone, Debug)]
pub struct Linker {
    pub target: Target,
    pub layout: Layout,
    pub memory: Image,
    pub placed: Vec<Placed>,
    pub commons: Vec<Common>,
    pub diagnostics: Diagnostics,
    /// The arithmetic of each modified field, if it is asked for by setting this.
    pub explanation: Option<Vec<Applied>>,
    /// SPIM goes on after a jump that cannot reach its target.
    pub tolerates_overflow: bool,
    /// References to the first name go to the second, except from the module that defines that.
    pub wraps: HashMap<Arc<str>, Arc<str>>,
    table: Table,
    library: Library,
    /// How many of the placed modules have been through pass 2.
    finished: usize,
}

impl Linker {
    pub fn new(target: Target, layout: Layout) -> Linker {
        Linker {
            target,
            layout,
            memory: Image::default(),
            placed: Vec::new(),
            commons: Vec::new(),
            diagnostics: Diagnostics::default(),
            explanation: None,
            tolerates_overflow: false,
            wraps: HashMap::default(),
            table: Table::default(),
            library: Library::default(),
            finished: 0,
        }
    }

    /// Pass 1 for a module: gives it the next free addresses, or its own if it is absolute.
    pub fn add(&mut self, module: Module, scope: Scope) {
        let moves = self.layout.moves(module.start);
        self.layout
            .advance(self.target, module.start, &module.lengths);
        self.add_placed(module, moves, scope);
    }

    /// Pass 1 for a module that already has its addresses, or needs none.
    pub fn add_placed(&mut self, module: Module, moves: PerSegment<u32>, scope: Scope) {
        if let Some(first) = self
            .placed
            .first()
            .filter(|first| first.module.target.shared_with(module.target).is_none())
        {
            self.diagnostics.push(mixed(&first.module, &module));
        }
        self.placed.push(Placed {
            module,
            moves,
            scope,
            reason: None,
        });
        self.enter_names(self.placed.len() - 1);
    }
}

fn mixed(first: &Module, other: &Module) -> Diagnostic {
    let message = format!(
        "{} is for {}, but {} is for {}",
        other.title(),
        other.target,
        first.title(),
        first.target
    );
    let problem = Code::MixedMachines.says(
        message,
        "assemble every part with the same --machine, --big-endian and --delay-slots",
    );
    problem.at(other.place(other.span))
}
