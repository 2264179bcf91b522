//! What the assembler knows about a program in memory: its code, its variables, and what each
//! operand names. The run-time checks and the debugger use this. An object file has none of it.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

#[derive(Clone, Debug, Default)]
pub struct Outline {
    pub variables: Vec<Variable>,
    /// The addresses that hold instructions, in order.
    pub code: Vec<Range<u32>>,
    /// The addresses that are reserved and get no value.
    pub reserved: Vec<Range<u32>>,
    /// For an instruction or a constant, the index of the variable whose address it holds.
    pub named: BTreeMap<u32, usize>,
    /// For an instruction, the address that BASE has promised for register B.
    pub bases: BTreeMap<u32, u32>,
}

/// A label with all the data that follows it, up to the next label.
#[derive(Clone, Debug)]
pub struct Variable {
    pub name: Arc<str>,
    pub addresses: Range<u32>,
    pub cell: CellType,
    /// False if it shares its addresses with other variables, as ORG can make it do.
    pub has_bounds: bool,
}

/// What a directive says about each of its items.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CellType {
    /// An integer of this many bytes.
    Integer(u32),
    /// A floating-point number of this many bytes.
    Float(u32),
    Character,
    /// Space that is reserved with no type.
    #[default]
    Unknown,
}

impl CellType {
    /// The size of a number. Characters and untyped space have none.
    pub fn size(self) -> Option<u32> {
        match self {
            CellType::Integer(size) | CellType::Float(size) => Some(size),
            CellType::Character | CellType::Unknown => None,
        }
    }
}

impl Outline {
    pub fn append(&mut self, other: Outline) {
        let before = self.variables.len();
        self.named.extend(
            other
                .named
                .into_iter()
                .map(|(at, index)| (at, before + index)),
        );
        self.variables.extend(other.variables);
        self.reserved.extend(other.reserved);
        self.bases.extend(other.bases);
        self.code.extend(other.code);
        self.code.sort_by_key(|addresses| addresses.start);
    }

    #[inline]
    pub fn is_code(&self, address: u32) -> bool {
        let index = self
            .code
            .partition_point(|addresses| addresses.end <= address);
        self.code
            .get(index)
            .is_some_and(|addresses| addresses.start <= address)
    }

    /// The smallest variable that holds an address.
    pub fn variable_at(&self, address: u32) -> Option<&Variable> {
        let holders = self
            .variables
            .iter()
            .filter(|it| it.addresses.contains(&address));
        holders.min_by_key(|it| it.addresses.len())
    }
}
