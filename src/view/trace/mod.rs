//! A one-pass assembly, line by line, as text, as JSON or as a page.
//!
//! `lines` gives the events of each line. This file makes the text and the JSON from them, and
//! `replay` makes the data of the page.

mod lines;
mod page;
mod replay;

use serde::Serialize;

pub use replay::Replay;

use super::listing::untabbed;
use super::{dump, hex_bytes, symbol_rows, symbol_value};
use crate::asm::{Assembler, Event, SymbolStatus};
use crate::image::Image;
use crate::isa::{Endian, Target};
use crate::object::Layout;
use crate::source::{Diagnostics, printable};
use lines::{BothAssemblies, TracedLine};

#[derive(Serialize)]
pub struct Trace {
    source: String,
    machine: String,
    little_endian: bool,
    steps: Vec<Step>,
    /// The finished object program, whose first and last records are known only at the end.
    records: Vec<String>,
    #[serde(skip)]
    target: Target,
}

#[derive(Serialize)]
struct Step {
    /// `None` for a line that has no number, in a source whose other lines have numbers.
    line: Option<usize>,
    text: String,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    generated: bool,
    events: Vec<Change>,
}

/// `id` tells apart symbols that have the same name, such as one literal in two pools.
#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Change {
    /// `bytes` are in order of address, with `--` for each that awaits a fix-up.
    Emit {
        address: String,
        bytes: String,
    },
    Wait {
        symbol: String,
        id: u32,
        field: String,
    },
    Depend {
        symbol: String,
        id: u32,
        equate: String,
    },
    Postpone {
        symbol: String,
        id: u32,
        unknowns: usize,
        expression: String,
    },
    Define {
        symbol: String,
        id: u32,
        value: String,
    },
    Patch {
        address: String,
        bytes: String,
        symbol: String,
    },
    Record {
        text: String,
        fixup: bool,
    },
    Queue {
        block: String,
    },
    /// A section ends. `records` are its records other than Text records, which are known only now.
    Close {
        section: String,
        records: Vec<String>,
    },
}

/// Memory and the symbol table after one line of a load-and-go assembly, as Fig. 2.19 shows them.
/// The assembly's warnings come with it.
pub fn state_after_line(
    assembler: Assembler,
    mut layout: Layout,
    line: usize,
) -> Result<(String, Diagnostics), Diagnostics> {
    let (target, mut memory) = (assembler.target, Image::default());
    let assembled = assembler
        .until_line(line)
        .load_and_go(&mut memory, &mut layout)
        .accepted()?;
    let state = assembled.product.snapshot.map(|state| {
        let memory = dump(&memory, &state.open, target);
        let symbols = symbol_rows(&state.symbols, target);
        format!("Memory\n{memory}\nSymbols\n{symbols}")
    });
    Ok((state.unwrap_or_default(), assembled.diagnostics))
}

impl Trace {
    /// The trace, and the assembly's warnings.
    pub fn new(assembler: Assembler, layout: Layout) -> Result<(Trace, Diagnostics), Diagnostics> {
        let target = assembler.target;
        let both = BothAssemblies::new(assembler, layout);
        if both.diagnostics.has_errors() {
            return Err(both.diagnostics);
        }
        let mut trace = Trace {
            source: assembler.source.name().to_owned(),
            machine: target.to_string(),
            little_endian: target.endian == Endian::Little,
            steps: both.lines().map(|line| Step::new(&line, target)).collect(),
            records: both.records,
            target,
        };
        trace.add_closing_records();
        Ok((trace, both.diagnostics))
    }

    /// Gives each `Close` the records of its section, apart from the Text records.
    fn add_closing_records(&mut self) {
        let mut sections = self
            .records
            .split_inclusive(|record| record.starts_with('E'));
        for change in self.steps.iter_mut().flat_map(|step| &mut step.events) {
            if let Change::Close { records, .. } = change
                && let Some(section) = sections.next()
            {
                records.extend(
                    section
                        .iter()
                        .filter(|record| !record.starts_with('T'))
                        .cloned(),
                );
            }
        }
    }

    pub fn text(&self) -> String {
        let mut out = String::new();
        for step in &self.steps {
            let line = format!(
                "{:>4}{} {}",
                step.line.map(|line| line.to_string()).unwrap_or_default(),
                if step.generated { '+' } else { ' ' },
                untabbed(&step.text)
            );
            out += &format!("{}\n", printable(line.trim_end()));
            for change in &step.events {
                for line in change.describe(self.target).lines() {
                    out += &format!("        | {}\n", printable(line));
                }
            }
        }
        out
    }
}

impl Step {
    fn new(line: &TracedLine, target: Target) -> Step {
        let mut events = Vec::new();
        let mut cause = String::new();
        for event in line.events() {
            events.push(match event.clone() {
                Event::Code {
                    patched_by: Some(symbol),
                    ..
                } => {
                    cause = symbol.to_string();
                    continue;
                }
                Event::Store {
                    address,
                    bytes,
                    open,
                    is_patch,
                    ..
                } => {
                    let address = target.address(address);
                    let bytes = hex_bytes(&bytes, open);
                    if is_patch {
                        Change::Patch {
                            address,
                            bytes,
                            symbol: cause.clone(),
                        }
                    } else {
                        Change::Emit { address, bytes }
                    }
                }
                Event::FieldWaits {
                    symbol: id,
                    name,
                    address,
                    ..
                } => Change::Wait {
                    symbol: name.to_string(),
                    id,
                    field: target.address(address),
                },
                Event::EquateWaits {
                    symbol: id,
                    name,
                    waiter,
                } => Change::Depend {
                    symbol: name.to_string(),
                    id,
                    equate: waiter.to_string(),
                },
                Event::Define {
                    symbol: id,
                    name,
                    status,
                    is_listed,
                    ..
                } => match status {
                    SymbolStatus::Known(value) if is_listed => Change::Define {
                        symbol: name.to_string(),
                        id,
                        value: symbol_value(&value, target),
                    },
                    SymbolStatus::External => Change::Define {
                        symbol: name.to_string(),
                        id,
                        value: "external".into(),
                    },
                    SymbolStatus::Pending {
                        unknowns,
                        expression,
                    } => Change::Postpone {
                        symbol: name.to_string(),
                        id,
                        unknowns,
                        expression,
                    },
                    _ => continue,
                },
                Event::Record { text, is_fixup } => Change::Record {
                    text,
                    fixup: is_fixup,
                },
                Event::Queued { block } => Change::Queue {
                    block: block.to_string(),
                },
                Event::Close(tables) => Change::Close {
                    section: tables.name.to_string(),
                    records: Vec::new(),
                },
                _ => continue,
            });
        }
        Step {
            line: line.number,
            text: line.text.to_owned(),
            generated: line.is_generated,
            events,
        }
    }
}

impl Change {
    fn describe(&self, target: Target) -> String {
        const LONGEST: usize = 64;
        let shown = |bytes: &str| match bytes.len() {
            8 if target.endian == Endian::Little => {
                [6, 4, 2, 0].map(|at| &bytes[at..at + 2]).concat()
            }
            ..=LONGEST => bytes.to_owned(),
            _ => format!("{}...", &bytes[..LONGEST]),
        };
        match self {
            Change::Emit { address, bytes } => format!("emit    {address}: {}", shown(bytes)),
            Change::Wait { symbol, field, .. } => {
                format!("wait    {field} joins the list of {symbol}")
            }
            Change::Depend { symbol, equate, .. } => {
                format!("wait    {equate} joins the list of {symbol}")
            }
            Change::Postpone {
                symbol,
                unknowns,
                expression,
                ..
            } => format!("hold    {symbol} = &{unknowns} {expression}"),
            Change::Define { symbol, value, .. } => format!("define  {symbol} = {value}"),
            Change::Patch {
                address,
                bytes,
                symbol,
            } => format!("patch   {address}: {}, for {symbol}", shown(bytes)),
            Change::Record { text, fixup } => {
                format!("write   {text}{}", if *fixup { " (fix-up)" } else { "" })
            }
            Change::Queue { block } => format!("queue   until block {block} has its address"),
            Change::Close { section, records } => {
                let written: String = records
                    .iter()
                    .map(|record| format!("\nwrite   {record}"))
                    .collect();
                format!("close   {section}{written}")
            }
        }
    }
}
