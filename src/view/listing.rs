//! The assembly listing, put together from the engine's events.

use std::sync::Arc;

use foldhash::HashMap;

use super::{columns, object_code, symbol_value};
use crate::asm::{
    BlockOffset, Event, ItemKind, SignedName, SymbolKind, SymbolStatus, SymbolUse, SymbolValue,
    Tables,
};
use crate::isa::{Location, Target};
use crate::source::Span;

pub struct Listing {
    pub target: Target,
    pub rows: Vec<Row>,
    /// By number, which is their order in the source.
    pub items: Vec<ListedItem>,
    pub sections: Vec<Tables>,
    /// By section and symbol, the values that the tables leave out.
    hidden_values: HashMap<(usize, u32), i64>,
    has_number_column: bool,
}

/// A line of the source, or a literal that the assembler placed.
#[derive(Default)]
pub struct Row {
    pub number: usize,
    is_own_number: bool,
    pub text: String,
    pub span: Span,
    pub is_literal: bool,
    /// How many bytes it reserves, if it is a statement such as RESW.
    pub reserved: Option<u32>,
    pub section: usize,
    pub position: Option<BlockOffset>,
    pub items: Vec<usize>,
    pub uses: Vec<SymbolUse>,
    /// The names in its last expression, if that only adds and subtracts them.
    pub terms: Option<Vec<SignedName>>,
    /// The symbol that a BASE statement declares.
    base: Option<u32>,
    /// The first symbol that the line gives a value or an expression.
    pub defines: Option<Arc<str>>,
}

/// An instruction or constant.
pub struct ListedItem {
    pub section: usize,
    position: BlockOffset,
    pub is_instruction: bool,
    pub bytes: Vec<u8>,
    /// If the item was patched, the line that did it, and the symbol that was defined there.
    pub patch: Option<(usize, Arc<str>)>,
}

/// A constant with more bytes than this continues on further rows.
const BYTES_PER_ROW: usize = 6;
const MAX_ROWS_PER_ITEM: usize = 64;

impl Listing {
    pub fn new(events: &[Event], target: Target) -> Listing {
        let mut listing = Listing {
            target,
            rows: Vec::new(),
            items: Vec::new(),
            sections: Vec::new(),
            hidden_values: HashMap::default(),
            has_number_column: Event::any_own_number(events),
        };
        for event in events.iter() {
            listing.take(event);
        }
        listing
    }

    fn take(&mut self, event: &Event) {
        let section = self.sections.len();
        if let Event::Line {
            number,
            is_own_number,
            text,
            span,
        } = event
        {
            self.rows.push(Row {
                number: *number,
                is_own_number: *is_own_number,
                text: text.clone(),
                span: *span,
                section,
                ..Row::default()
            });
        }
        if let Event::Locate(_) = event
            && let Some(line) = self.rows.iter().rposition(|row| !row.is_literal)
        {
            // CSECT places the literals of the previous section, so its row is moved below theirs.
            self.rows[line..].rotate_left(1);
        }
        let Some(row) = self.rows.last_mut() else {
            return;
        };
        match event {
            Event::Literal(name) => {
                let literal = Row {
                    number: row.number,
                    text: format!("*        {name}"),
                    span: row.span,
                    is_literal: true,
                    section,
                    ..Row::default()
                };
                self.rows.push(literal);
            }
            &Event::Locate(position) => {
                row.section = section;
                row.position.get_or_insert(position);
            }
            &Event::Reserve(position, size) => {
                row.section = section;
                row.position = Some(position);
                row.reserved = Some(size);
            }
            &Event::Item { position, kind } => {
                row.section = section;
                if row.items.is_empty() {
                    row.position = Some(position);
                }
                row.items.push(self.items.len());
                self.items.push(ListedItem {
                    section,
                    position,
                    is_instruction: kind == ItemKind::Instruction,
                    bytes: Vec::new(),
                    patch: None,
                });
            }
            Event::Code {
                item,
                bytes,
                patched_by,
            } => {
                let item = &mut self.items[*item as usize];
                item.bytes = bytes.clone();
                item.patch = patched_by.clone().map(|symbol| (row.number, symbol));
            }
            Event::Use(used) => {
                row.uses.push(used.clone());
                let (is_negative, name) = (false, Some(used.name.clone()));
                row.terms = Some(vec![SignedName { is_negative, name }]);
            }
            &Event::Base(symbol) => row.base = Some(symbol),
            Event::Define {
                symbol,
                status: SymbolStatus::Known(value),
                is_hidden: true,
                ..
            } => _ = self.hidden_values.insert((section, *symbol), value.number),
            Event::Terms(terms) => row.terms = terms.clone(),
            Event::Define {
                name,
                is_listed: true,
                ..
            } if row.defines.is_none() => row.defines = Some(name.clone()),
            Event::Close(tables) => self.sections.push(tables.clone()),
            _ => {}
        }
    }

    /// The value that a row declares register B to hold.
    pub fn base_of(&self, row: &Row) -> Option<i64> {
        match self.sections[row.section]
            .entry(row.base?)
            .map(|it| &it.status)
        {
            Some(SymbolStatus::Known(value)) => Some(value.number),
            _ => self.hidden_values.get(&(row.section, row.base?)).copied(),
        }
    }

    pub fn location(&self, section: usize, position: BlockOffset) -> Location {
        self.sections[section].blocks[position.block]
            .origin
            .plus(position.offset as usize)
    }

    pub fn location_of(&self, item: &ListedItem) -> Location {
        self.location(item.section, item.position)
    }

    /// The name of the row's program block. The default block has an empty name.
    fn block_name(&self, row: &Row) -> String {
        let block = row
            .position
            .map(|position| &self.sections[row.section].blocks[position.block]);
        block.map_or_else(String::new, |block| block.name.to_string())
    }

    fn line_column(&self, row: &Row) -> String {
        if row.is_literal {
            String::new()
        } else if row.span.is_generated() {
            format!("{:>4}+", row.number)
        } else if self.has_number_column && !row.is_own_number {
            String::new()
        } else {
            format!("{:>4}", row.number)
        }
    }

    /// Line, location, object code, any later patch, and statement.
    pub fn text(&self) -> String {
        let values = self.equates();
        let mut rows = Vec::new();
        for row in &self.rows {
            let value = || {
                values
                    .get(&(row.section, row.defines.as_deref()?))
                    .map(|value| symbol_value(value, self.target))
            };
            let address = row.position.map(|position| {
                self.target
                    .address(self.location(row.section, position).offset)
            });
            let mut lines = row
                .items
                .iter()
                .flat_map(|&item| self.code_rows(&self.items[item]));
            let [_, code, patch, _] = lines.next().unwrap_or_default();
            rows.push([
                self.line_column(row),
                address.or_else(value).unwrap_or_default(),
                self.block_name(row),
                code,
                patch,
                untabbed(&row.text),
            ]);
            rows.extend(lines.map(|[address, code, patch, real]| {
                [String::new(), address, String::new(), code, patch, real]
            }));
        }
        titled(
            ["Line", "Loc", "Block", "Code", "Patched at", "Statement"],
            rows,
        )
    }

    fn equates(&self) -> foldhash::HashMap<(usize, &str), &SymbolValue> {
        let symbols = self
            .sections
            .iter()
            .enumerate()
            .flat_map(|(section, tables)| tables.symbols.iter().map(move |entry| (section, entry)));
        let values = symbols.filter_map(|(section, entry)| match &entry.status {
            SymbolStatus::Known(value) if entry.kind != SymbolKind::External => {
                Some(((section, &*entry.name), value))
            }
            _ => None,
        });
        values.collect()
    }

    /// The rows that an item takes. Each has an address, code, the patch, and the text of the
    /// instruction if the item is an instruction.
    fn code_rows(&self, item: &ListedItem) -> Vec<[String; 4]> {
        let address = self.location_of(item).offset;
        let mut patch = item
            .patch
            .as_ref()
            .map(|(line, symbol)| format!("{line} {symbol}"));
        let real = match self.target.describe(&item.bytes, address) {
            Some((text, _)) if item.is_instruction => format!("        ({text})"),
            _ => String::new(),
        };
        let row = |(index, bytes): (usize, &[u8])| {
            let code = if index < MAX_ROWS_PER_ITEM {
                if item.bytes.len() > BYTES_PER_ROW {
                    hex::encode_upper(bytes)
                } else {
                    object_code(bytes, self.target)
                }
            } else {
                "...".into()
            };
            [
                self.target
                    .address(address + (index * BYTES_PER_ROW) as u32),
                code,
                patch.take().unwrap_or_default(),
                real.clone(),
            ]
        };
        item.bytes
            .chunks(BYTES_PER_ROW)
            .take(MAX_ROWS_PER_ITEM + 1)
            .enumerate()
            .map(row)
            .collect()
    }

    /// What pass 1 hands to pass 2: each statement with its location counter, within its block.
    pub fn intermediate(&self) -> String {
        let row = |row: &Row| {
            let counter = row
                .position
                .map(|position| self.target.address(position.offset));
            [
                self.line_column(row),
                counter.unwrap_or_default(),
                self.block_name(row),
                untabbed(&row.text),
            ]
        };
        titled(
            ["Line", "Loc", "Block", "Statement"],
            self.rows.iter().map(row).collect(),
        )
    }
}

/// Columns under their titles. A column with nothing in it is left out.
pub(super) fn titled<const N: usize>(titles: [&str; N], mut rows: Vec<[String; N]>) -> String {
    let is_used = |column: usize| rows.iter().any(|row| !row[column].is_empty());
    let titles = std::array::from_fn(|column| {
        if is_used(column) {
            titles[column].to_owned()
        } else {
            String::new()
        }
    });
    rows.insert(0, titles);
    columns(&rows)
}

/// Replaces tabs by blanks. In a listing the statement does not start in column 1, so tabs would
/// not line up.
pub(super) fn untabbed(text: &str) -> String {
    let mut out = String::new();
    let mut column = 0;
    for c in text.chars() {
        let (shown, width) = if c == '\t' {
            (' ', 8 - column % 8)
        } else {
            (c, 1)
        };
        out.extend(std::iter::repeat_n(shown, width));
        column += width;
    }
    out
}
