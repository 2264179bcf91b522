//! The symbol table with cross-references, the literal table and the block table.

use foldhash::HashMap;

use super::listing::{Listing, Row, titled};
use super::symbol_value;
use crate::asm::{SymbolKind, SymbolStatus, Tables};
use crate::source::Files;

impl Listing {
    pub fn tables(&self, files: &Files) -> String {
        let mut out = String::new();
        for rows in self.rows.chunk_by(|a, b| a.section == b.section) {
            let Some(tables) = self.sections.get(rows[0].section) else {
                continue;
            };
            let title = if tables.name.is_empty() {
                String::new()
            } else {
                format!(" of {}", tables.name)
            };
            let parts = [
                ("Symbols", self.symbols(tables, rows, files)),
                ("Literals", self.literals(rows)),
                ("Blocks", self.blocks(tables)),
            ];
            for (name, table) in parts.iter().filter(|(_, table)| !table.trim().is_empty()) {
                out += &format!(
                    "{}{name}{title}\n{table}",
                    if out.is_empty() { "" } else { "\n" }
                );
            }
        }
        out
    }

    fn symbols(&self, tables: &Tables, rows: &[Row], files: &Files) -> String {
        // A row's number may come from the source's own column of numbers, and so differ from its
        // line in the file.
        let line_of = |span| files.place(span).outermost().line_number();
        let numbers: HashMap<usize, usize> = rows
            .iter()
            .map(|row| (line_of(row.span), row.number))
            .collect();
        let mut uses: HashMap<&str, Vec<String>> = HashMap::default();
        for used in rows.iter().flat_map(|row| &row.uses) {
            let number = numbers.get(&line_of(used.span));
            uses.entry(&used.name)
                .or_default()
                .extend(number.map(usize::to_string));
        }
        let mut entries: Vec<_> = tables
            .symbols
            .iter()
            .filter(|entry| !entry.name.starts_with('='))
            .collect();
        entries.sort_by_key(|entry| &entry.name);
        let rows = entries.into_iter().map(|entry| {
            let value = match &entry.status {
                SymbolStatus::Known(value) => symbol_value(value, self.target),
                _ => "-".into(),
            };
            let defined = entry
                .definition
                .and_then(|span| numbers.get(&line_of(span)))
                .map(usize::to_string);
            let used = uses.get(&*entry.name).map(|lines| lines.join(" "));
            [
                entry.name.to_string(),
                value,
                kind_name(entry.kind).into(),
                defined.unwrap_or_default(),
                used.unwrap_or_default(),
            ]
        });
        titled(["Name", "Value", "Type", "Defined", "Used"], rows.collect())
    }

    fn literals(&self, rows: &[Row]) -> String {
        let row = |row: &Row| {
            if !row.is_literal {
                return None;
            }
            let item = &self.items[*row.items.first()?];
            let name = row.text.trim_start_matches(['*', ' ']);
            let address = self.location_of(item).offset;
            Some([
                name.to_owned(),
                self.target.address(address),
                item.bytes.len().to_string(),
                hex::encode_upper(&item.bytes),
            ])
        };
        titled(
            ["Literal", "Address", "Length", "Value"],
            rows.iter().filter_map(row).collect(),
        )
    }

    fn blocks(&self, tables: &Tables) -> String {
        let rows = tables
            .blocks
            .iter()
            .enumerate()
            .filter(|(number, block)| *number == 0 || !block.extent.is_empty())
            .map(|(number, block)| {
                let name = if block.name.is_empty() {
                    "(default)"
                } else {
                    &block.name
                };
                let address = block.origin.offset + block.extent.start;
                let length = block.extent.len() as u32;
                [
                    name.to_owned(),
                    number.to_string(),
                    self.target.address(address),
                    self.target.address(length),
                ]
            });
        titled(["Block", "Number", "Address", "Length"], rows.collect())
    }
}

fn kind_name(kind: SymbolKind) -> &'static str {
    match kind {
        SymbolKind::Absolute => "absolute",
        SymbolKind::Relative => "relative",
        SymbolKind::External => "external",
    }
}
