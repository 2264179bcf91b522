//! The linker. The loaders, the `link` command, and load-and-go with several sources all use it.
//!
//! Read `absolute.rs` first, and then `passes.rs`. They are the book's absolute loader and its
//! linking loader. The `link` command has the same pass 1, but its pass 2 writes all the modules as
//! one (`merge.rs`), and does not load them.
//!
//! All that the linker knows about a machine's instructions is their kinds of field.

mod absolute;
mod estab;
mod event;
mod interpose;
mod library;
mod merge;
mod passes;
mod place;
mod relocate;
mod resolve;

use std::sync::Arc;

use foldhash::HashMap;

pub use event::{LinkEvent, precedence_rule};
pub use interpose::open_own_exports;
pub use library::{archive, contents};
pub use merge::Product;
pub use relocate::{Applied, AppliedTerm};

use crate::isa::{Location, PerSegment, Segment, Target};
use crate::object::{Layout, Module};
use crate::source::{Code, Diagnostic, Diagnostics};
use estab::Table;
use library::Library;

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

/// The choices for one link.
#[derive(Clone, Debug, Default)]
pub struct LinkOptions {
    /// Keeps the events, for a trace or for the arithmetic of each modified field.
    pub is_observed: bool,
    /// An address that does not fit its field is a warning, not an error.
    pub allows_field_overflow: bool,
    /// A use of the first name goes to the second, except in the module that defines the second.
    pub wraps: HashMap<Arc<str>, Arc<str>>,
}

#[derive(Clone, Debug)]
pub struct Linker {
    target: Target,
    options: LinkOptions,
    layout: Layout,
    placed: Vec<Placed>,
    commons: Vec<Common>,
    table: Table,
    library: Library,
    /// A shared object that `link` could not find may still define any undefined name.
    pub lacks_shared_object: bool,
    /// How many of the placed modules have been through pass 2.
    finished: usize,
    /// The errors and warnings since [`Self::take_diagnostics`] was last called.
    diagnostics: Diagnostics,
    events: Vec<LinkEvent>,
}

impl Linker {
    /// `layout` says where the first module goes.
    pub fn new(target: Target, layout: Layout, options: LinkOptions) -> Linker {
        Linker {
            target,
            options,
            layout,
            placed: Vec::new(),
            commons: Vec::new(),
            table: Table::default(),
            library: Library::default(),
            lacks_shared_object: false,
            finished: 0,
            diagnostics: Diagnostics::default(),
            events: Vec::new(),
        }
    }

    pub fn target(&self) -> Target {
        self.target
    }

    pub fn placed(&self) -> &[Placed] {
        &self.placed
    }

    pub fn wraps(&self) -> &HashMap<Arc<str>, Arc<str>> {
        &self.options.wraps
    }

    pub fn commons(&self) -> &[Common] {
        &self.commons
    }

    /// The address after all that has been placed in a segment.
    pub fn end(&self, segment: Segment) -> u32 {
        self.layout.end(segment)
    }

    /// The free addresses. Load-and-go takes the addresses for its sections from here, and then
    /// gives the sections to [`Self::enter_section`].
    pub fn layout_mut(&mut self) -> &mut Layout {
        &mut self.layout
    }

    pub fn take_diagnostics(&mut self) -> Diagnostics {
        std::mem::take(&mut self.diagnostics)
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
