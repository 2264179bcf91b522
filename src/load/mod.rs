//! From files to a program in memory, and from that to a running program.
//!
//! A source is assembled straight into memory, and an object file goes through the linker's two
//! passes. They may be mixed, since both leave their external names to the same linker.

mod as_module;
mod devices;
mod entry;
mod execution;
mod input;
mod link;
pub mod sic;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

pub use devices::{DeviceRequest, Spectator};
pub use execution::{Ending, Execution, Finish, RunState};
pub use input::Input;
pub use link::{LinkedModule, link};

use crate::asm::{Assembler, LineMap, Options, Passes, is_object};
use crate::image::Image;
use crate::isa::{Conventions, Segment, Target};
use crate::link::{LinkOptions, Linker, Placed, Scope};
use crate::object::Layout;
use crate::source::{Code, Diagnostic, Diagnostics, Finder, Place, Source};
use crate::vm::{DeviceSettings, Outline, memory_areas};

/// How a program is to be loaded.
#[derive(Clone, Copy)]
pub struct Loader<'a> {
    pub options: &'a Options,
    pub finder: &'a Finder,
    /// The load address of a relocatable program.
    pub at: Option<u32>,
    /// A label or an address at which to start, in place of the program's own entry point.
    pub entry: Option<&'a str>,
    /// Whether the first file is entered even if only a later one names an entry point.
    pub enters_first_file: bool,
    pub preloads: &'a [Source],
    /// References to the first name go to the second.
    pub wraps: &'a [(String, String)],
    /// Keeps the linker's events.
    pub is_observed: bool,
    /// Keeps the outline of each source, for a debugger or the run-time checks.
    pub makes_outline: bool,
}

/// A program in memory.
#[derive(Clone, Debug)]
pub struct LoadedProgram {
    pub linker: Linker,
    pub memory: Image,
    pub diagnostics: Diagnostics,
    pub entry: u32,
    /// There are several files, and only their order has chosen the entry point.
    is_entry_by_order: bool,
    /// The machine that runs the program. It may be smaller than the machine that it was linked
    /// for.
    pub target: Target,
    pub devices: DeviceSettings,
    /// `None` if the loader was not asked for it.
    pub outline: Option<Outline>,
    lines: Vec<LineMap>,
    labels: Vec<(Arc<str>, u32)>,
    constants: Vec<Arc<str>>,
    /// The names of the shared objects, in the order of their scopes.
    shared: Vec<String>,
    main: Source,
}

impl<'a> Loader<'a> {
    pub fn new(options: &'a Options, finder: &'a Finder) -> Self {
        Loader {
            options,
            finder,
            at: None,
            entry: None,
            enters_first_file: options.conventions().enters_first_file,
            preloads: &[],
            wraps: &[],
            is_observed: false,
            makes_outline: false,
        }
    }

    /// The same files, with each source replaced by its records.
    pub fn as_records(&self, files: &[Source], passes: Passes) -> Result<Vec<Source>, Diagnostics> {
        let mut objects = files.to_vec();
        for file in objects.iter_mut().filter(|file| !is_object(file)) {
            let records = Assembler::new(file, self.options, self.finder).records(passes);
            *file = Source::unlimited(file.name(), records.accepted()?.product.text);
        }
        Ok(objects)
    }

    /// Loads and links. The program's diagnostics are its warnings.
    pub fn load(&self, sources: &[Source]) -> Result<LoadedProgram, Diagnostics> {
        let mut inputs = Vec::new();
        for source in sources {
            inputs.push(Input::new(source, self.options, self.finder));
        }
        let target = input::common_target(&inputs, self.options)?;
        // A standard SIC program may be placed anywhere in a SIC/XE machine.
        let linked_for = match self.options.machine {
            Some(_) => target,
            None => target.widest(),
        };
        if let Some(at) = self.at
            && at % target.alignment(Segment::Text) != 0
        {
            let message = format!("instructions cannot start at {at:X}");
            let hint = "give --at a multiple of 4";
            return Err(Code::BadOperand.says(message, hint).into());
        }
        let conventions = self.options.conventions();
        let link_options = LinkOptions {
            is_observed: self.is_observed,
            allows_field_overflow: conventions.allows_field_overflow,
            wraps: link::wrap_table(self.wraps),
        };
        let layout = Layout::new(target, conventions, self.at);
        let mut program = LoadedProgram {
            linker: Linker::new(linked_for, layout, link_options),
            memory: Image::default(),
            diagnostics: Diagnostics::default(),
            entry: 0,
            is_entry_by_order: false,
            target,
            devices: DeviceSettings::default(),
            outline: self.makes_outline.then(Outline::default),
            lines: Vec::new(),
            labels: Vec::new(),
            constants: Vec::new(),
            shared: Vec::new(),
            main: sources[0].clone(),
        };
        // Shared objects are placed after the program, so that they do not change its addresses.
        let (shared, own) = link::set_shared_apart(inputs, &mut program.linker);
        for input in own {
            program.add(input, Scope::Program);
        }
        for (index, source) in self.preloads.iter().enumerate() {
            program.add(
                Input::new(source, self.options, self.finder),
                Scope::Preloaded(index),
            );
        }
        for input in shared {
            let name = input.source().file_name().to_owned();
            program.add_shared(&name, input);
        }
        match self.entry {
            Some(name) if program.address_of(name).is_none() => program.linker.pull_entry(name),
            Some(_) => {}
            None => program.linker.pull_start_up_routine(),
        }
        program.finish(self, 0)?;
        program.linker.report_unused_wraps();
        self.check_movable(&program)?;
        program.entry = program.own_entry(self)?;
        if let Some(name) = self.entry {
            program.entry = program.named_entry(name)?;
        }
        if u64::from(program.linker.end(Segment::Text)) > target.memory_end() {
            program.target = linked_for;
        }
        program.check(self.options)?;
        Ok(program)
    }

    fn check_movable(&self, program: &LoadedProgram) -> Result<(), Diagnostics> {
        let (Some(at), Some(first)) = (self.at, program.linker.placed().first()) else {
            return Ok(());
        };
        let module = &first.module;
        if !module.is_absolute() || at == module.start {
            return Ok(());
        }
        let message = format!(
            "{} is absolute, and can be loaded only at {:04X}",
            module.title(),
            module.start
        );
        Err(Code::NotRelocatable
            .says(message, "leave out --at, or assemble it with START 0")
            .at(module.place(module.span))
            .into())
    }
}

impl LoadedProgram {
    fn add(&mut self, input: Input, scope: Scope) {
        let linker = &mut self.linker;
        match input {
            Input::Source(assembler) => self.assemble(assembler, scope),
            Input::Object(_, file) => {
                let is_library = file.is_library();
                self.diagnostics.append(file.defects);
                if is_library {
                    linker.add_library(file.modules)
                } else {
                    linker.pass_1(file.modules, scope)
                }
            }
        }
        self.diagnostics.append(self.linker.take_diagnostics());
    }

    fn assemble(&mut self, assembler: Assembler, scope: Scope) {
        let linker = &mut self.linker;
        let assembler = if self.outline.is_some() {
            assembler.with_outline()
        } else {
            assembler
        };
        match assembler
            .load_and_go(&mut self.memory, linker.layout_mut())
            .accepted()
        {
            Ok(assembled) => {
                self.diagnostics.append(assembled.diagnostics);
                for (module, moves) in assembled.product.sections {
                    linker.enter_section(module, moves, scope);
                }
                self.lines.push(assembled.product.lines);
                self.labels.extend(assembled.product.labels);
                self.constants.extend(assembled.product.constants);
                if let Some(outline) = &mut self.outline {
                    outline.append(assembled.product.outline);
                }
            }
            Err(errors) => self.diagnostics.append(errors),
        }
    }

    fn add_shared(&mut self, name: &str, input: Input) {
        self.shared.push(name.to_owned());
        self.add(input, Scope::Shared(self.shared.len() - 1));
    }

    /// Adds the shared objects that are needed by the modules from index `first` on. Then it links
    /// them all.
    fn finish(&mut self, loader: &Loader, first: usize) -> Result<(), Diagnostics> {
        let mut index = first;
        while let Some(Placed { module, .. }) = self.linker.placed().get(index) {
            let (place, title) = (module.place(module.span), module.title());
            for file in module.needs.clone() {
                if self.shared.contains(&file) {
                    continue;
                }
                match loader.finder.find(&place.source, &file) {
                    Ok(source) => {
                        self.add_shared(&file, Input::new(&source, loader.options, loader.finder))
                    }
                    Err(reason) => {
                        let problem = Code::MissingSharedObject.says(
                            format!("{title} needs {file}: {reason}"),
                            "put it in the same folder as the program, or name its folder with \
                             --search",
                        );
                        self.diagnostics.push(problem.at(place.clone()));
                    }
                }
            }
            index += 1;
        }
        // If a module is missing or unreadable, linking is skipped. It would only report every use
        // of that module's names as undefined.
        let stops_linking = |found: &Diagnostic| {
            found.is_error() && found.problem.code != Code::DuplicateDefinition
        };
        if !self.diagnostics.iter().any(stops_linking) {
            self.linker.pass_2(&mut self.memory);
        }
        self.check(loader.options)
    }

    fn check(&mut self, options: &Options) -> Result<(), Diagnostics> {
        self.diagnostics.append(self.linker.take_diagnostics());
        let found = std::mem::take(&mut self.diagnostics).strictly(options.strict);
        if found.has_errors() {
            return Err(found);
        }
        self.diagnostics = found;
        Ok(())
    }

    /// The addresses that a load map shows besides the sections, such as the stack and the entry
    /// point.
    pub fn landmarks(&self, conventions: &'static Conventions) -> Vec<(&'static str, u32)> {
        let data_end = self.linker.end(Segment::Data);
        let mut landmarks = memory_areas(self.target, conventions, data_end);
        landmarks.push(("entry", self.entry));
        landmarks
    }

    /// The addresses from the start of the first module's segment to the end of the last one's.
    pub fn extent(&self, segment: Segment) -> Range<u32> {
        let (mut start, mut end) = (u64::MAX, 0);
        for placed in self.linker.placed() {
            let addresses = placed.addresses(segment);
            if !addresses.is_empty() {
                start = start.min(addresses.start);
                end = end.max(addresses.end);
            }
        }
        start.min(end) as u32..end as u32
    }

    /// The source line of the instruction or constant at an address.
    pub fn place(&self, address: u32) -> Option<Place> {
        self.lines.iter().find_map(|lines| lines.place(address))
    }

    /// Every instruction and constant that came from a source, with its address.
    pub fn lines(&self) -> impl Iterator<Item = (u32, Place)> {
        self.lines.iter().flat_map(LineMap::iter)
    }

    /// Where the code of a line of a file starts, or else that of the next line that has any.
    /// A line of a macro has an address for each expansion.
    pub fn addresses_of_line(&self, file: &str, line: usize) -> Vec<u32> {
        // By the line, and by the calls that have led to it.
        let mut starts = BTreeMap::<(usize, Vec<usize>), u32>::new();
        for (address, place) in self.lines() {
            let mut chain =
                Vec::from_iter(std::iter::successors(Some(&place), |it| it.call.as_deref()));
            while let Some((written, calls)) = chain.split_first() {
                if written.source.name() == file && written.line_number() >= line {
                    let calls = Vec::from_iter(calls.iter().map(|call| call.line_number()));
                    let start = starts
                        .entry((written.line_number(), calls))
                        .or_insert(address);
                    *start = address.min(*start);
                }
                chain.remove(0);
            }
        }
        let first_line = starts.keys().next().map(|(line, _)| *line);
        starts.retain(|(line, _), _| Some(*line) == first_line);
        Vec::from_iter(starts.into_values())
    }

    /// The address of a label in a source, or of an external name.
    pub fn address_of(&self, name: &str) -> Option<u32> {
        match self.labels.iter().find(|(label, _)| **label == *name) {
            Some(&(_, address)) => Some(address),
            None => self.linker.address_of(name, None),
        }
    }

    /// Several files or control sections may each have a label of one name.
    pub fn addresses_of(&self, name: &str) -> Vec<u32> {
        let labels = self.labels.iter().filter(|(label, _)| **label == *name);
        Vec::from_iter(labels.map(|&(_, address)| address))
    }

    /// The address that a name has for the instruction at `pc`.
    pub fn address_seen_from(&self, name: &str, pc: u32) -> Option<u32> {
        let holds = |placed: &Placed, address: u32| {
            Segment::MOVABLE
                .iter()
                .any(|&it| placed.addresses(it).contains(&u64::from(address)))
        };
        let own = self.linker.placed().iter().find(|placed| holds(placed, pc));
        let mut addresses = self.addresses_of(name).into_iter();
        let local = addresses.find(|&address| own.is_some_and(|placed| holds(placed, address)));
        local.or(self.address_of(name))
    }

    pub fn is_constant(&self, name: &str) -> bool {
        self.address_of(name).is_none() && self.constants.iter().any(|it| **it == *name)
    }

    /// The label at an address, if there is one.
    pub fn label_at(&self, address: u32) -> Option<&str> {
        let (name, _) = self.labels.iter().rfind(|&&(_, at)| at == address)?;
        Some(name)
    }

    /// The label at an address, or else the address.
    pub fn name_of(&self, address: u32) -> String {
        match self.label_at(address) {
            Some(label) => label.into(),
            None => self.target.address(address),
        }
    }

    /// The labels of the sources, and then the external names.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let labels = self.labels.iter().map(|(name, _)| &**name);
        labels.chain(self.linker.defined_names())
    }
}
