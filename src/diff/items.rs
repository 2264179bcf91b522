//! One section of the reference, as the list of items that the stages work on.

use std::sync::Arc;

use super::align::common_digits;
use super::finding::Occurrence;
use super::machine::{FieldOrigin, MachineRules, rules_of};
use crate::image::Image;
use crate::isa::{Location, PerSegment, Segment, Target};
use crate::object::{Definition, Module, Referent};

/// So many right digits are no chance.
pub const TELLING_DIGITS: usize = 6;
const MOST_SYMBOLS_SEARCHED: usize = 1000;

pub struct ExpectedSection {
    pub module: Module,
    pub images: PerSegment<Image>,
    /// In order of address. Each segment has its own, from a `Start` to an `End`.
    pub items: Vec<Item>,
    /// The indexes of the items, block by block in the order of the source.
    pub counting_order: Vec<usize>,
    /// Empty unless the reference is a source.
    pub symbols: Vec<ExpectedSymbol>,
    /// The names of its program blocks.
    pub blocks: Vec<Arc<str>>,
    /// Its name in a finding. The only section of a program needs none.
    pub title: Option<Arc<str>>,
    /// Any addressing mode that reaches the right target is right.
    pub accepts_any_addressing: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ItemRole {
    Start,
    Instruction,
    Constant,
    Literal,
    Space,
    /// A statement that takes no room, such as EQU. A faulty assembler may give it some.
    #[default]
    Directive,
    End,
}

#[derive(Clone, Debug, Default)]
pub struct Item {
    pub role: ItemRole,
    pub at: Location,
    pub size: u32,
    /// The object code in upper-case hex. It is empty if nothing is loaded.
    pub code: String,
    /// For a forward reference, the code before its fix-up.
    pub placeholder: Option<String>,
    pub statement: Option<Arc<SourceStatement>>,
    /// Its place in the order of the source.
    pub order: usize,
    /// The first address of its program block, unless that is the default block.
    pub block_origin: u32,
    /// What its operand means, if that depends on addresses.
    pub operand: Dependency,
    /// What register B is declared to hold here.
    pub base: Option<u32>,
}

#[derive(Debug, Default, PartialEq)]
pub struct SourceStatement {
    pub line: usize,
    /// The whole line, with single blanks.
    pub text: String,
    pub label: Option<String>,
    /// In upper case, and without a `+`.
    pub operation: String,
    pub is_extended: bool,
    pub operand: String,
}

/// An address that is counted from an item, and so moves when that item does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Point {
    pub item: usize,
    pub offset: i64,
    /// The address comes from SYMTAB, which pass 1 fills, and not from the counter of pass 2.
    pub is_label: bool,
}

/// How a value depends on addresses: it is the address `to`, less any address `from`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Dependency {
    pub to: Option<Point>,
    pub from: Option<Point>,
    /// The EQU statement that gives the value its name.
    pub equate: Option<usize>,
}

#[derive(Clone)]
pub struct ExpectedSymbol {
    pub name: Arc<str>,
    pub value: i64,
    pub meaning: Dependency,
    /// The item whose statement defines it.
    pub item: usize,
}

impl Point {
    pub fn at(item: usize) -> Point {
        Point::inside(item, 0)
    }

    pub fn inside(item: usize, offset: i64) -> Point {
        let is_label = false;
        Point {
            item,
            offset,
            is_label,
        }
    }

    pub fn as_label(self) -> Point {
        Point {
            is_label: true,
            ..self
        }
    }
}

impl Item {
    pub fn is_loaded(&self) -> bool {
        !self.code.is_empty()
    }

    /// Its code, and any placeholder.
    pub fn forms(&self) -> impl Iterator<Item = &String> {
        std::iter::once(&self.code).chain(&self.placeholder)
    }

    pub fn equals_but_for_zeros(&self, digits: &str) -> bool {
        !digits.is_empty() && digits.replace('0', "") == self.code.replace('0', "")
    }

    /// Whether the digits are a constant's operand as it is typed, and not its value. So `000010`
    /// may stand for `WORD 10`, `EOF` for `BYTE C'EOF'`, and `4631` for `BYTE X'F1'`.
    pub fn is_copied_in(&self, digits: &str) -> bool {
        let operand = self.operand_text();
        if self.role != ItemRole::Constant || operand.is_empty() {
            return false;
        }
        let Some(in_quotes) = operand.split('\'').nth(1) else {
            return operand == digits.trim_start_matches('0');
        };
        digits.eq_ignore_ascii_case(operand)
            || digits.eq_ignore_ascii_case(in_quotes)
            || digits.len() == 2 * self.code.len() && digits == hex::encode_upper(in_quotes)
    }

    /// Whether it is written as characters or hex digits, so that an assembler must count them.
    pub fn is_quoted(&self) -> bool {
        self.role == ItemRole::Constant && self.operand_text().contains(['\'', '"'])
    }

    pub fn label(&self) -> Option<&str> {
        self.statement.as_ref()?.label.as_deref()
    }

    /// The operation of its statement, or nothing if there is no source.
    pub fn operation(&self) -> &str {
        self.statement.as_ref().map_or("", |it| &it.operation)
    }

    /// The operand of its statement, or nothing if there is no source.
    pub fn operand_text(&self) -> &str {
        self.statement.as_ref().map_or("", |it| &it.operand)
    }
}

impl ExpectedSection {
    pub fn has_empty_field(&self, item: &Item, digits: &str) -> bool {
        let field = self.rules().address_field(item, digits, self.target());
        field.is_some_and(|field| field.value == 0)
    }

    /// Whether digits are like a placeholder. Some assemblers set its addressing bits already, and
    /// others fill it with Fs.
    pub fn is_unfilled(&self, item: &Item, placeholder: &str, digits: &str) -> bool {
        digits.len() == placeholder.len()
            && digits.get(..2) == placeholder.get(..2)
            && (self.has_empty_field(item, digits)
                || digits.ends_with("FFFF")
                || digits.ends_with("000000"))
    }

    /// Puts items in order of address, and works out the address that each operand means.
    pub fn new(module: &Module, mut items: Vec<Item>) -> ExpectedSection {
        // A finding about the Header record points at the statement that opens the section, if
        // there is one. A finding about the End record points at the last statement.
        let opens_section = |item: &&Item| matches!(item.operation(), "START" | "CSECT");
        let first = items.first().filter(opens_section);
        let first = first.and_then(|item| item.statement.clone());
        let last = items.iter().rfind(|item| item.role != ItemRole::Literal);
        let last = last.and_then(|item| item.statement.clone());
        for segment in Segment::ALL {
            let extent = module.extent(segment);
            items.push(Item {
                role: ItemRole::Start,
                at: segment.at(extent.start),
                statement: first.clone(),
                ..Item::default()
            });
            items.push(Item {
                role: ItemRole::End,
                at: segment.at(extent.end),
                statement: last.clone(),
                order: usize::MAX,
                ..Item::default()
            });
        }
        items.sort_by_key(|item| {
            // At one address, what takes no room comes before what does.
            let rank = match item.role {
                ItemRole::Start => 0,
                ItemRole::End => 3,
                _ => 1 + u8::from(item.size > 0),
            };
            (item.at, rank, item.order)
        });
        let mut counting_order = Vec::from_iter(0..items.len());
        counting_order.sort_by_key(|&index| {
            let item = &items[index];
            (
                item.at.segment,
                item.role == ItemRole::End,
                item.block_origin,
                item.order,
            )
        });
        let mut section = ExpectedSection {
            counting_order,
            module: module.clone(),
            images: module.images(),
            items,
            symbols: Vec::new(),
            blocks: Vec::new(),
            title: None,
            accepts_any_addressing: false,
        };
        section.find_targets();
        section
    }

    pub fn target(&self) -> Target {
        self.module.target
    }

    pub fn rules(&self) -> &'static dyn MachineRules {
        rules_of(self.target())
    }

    /// An address, counted from the item that it lies in.
    pub fn point_at(&self, at: Location) -> Point {
        let after = self.items.partition_point(|item| item.at <= at);
        let in_segment = |&index: &usize| self.items[index].at.segment == at.segment;
        // An address below the start is counted from the start.
        let item = after.checked_sub(1).filter(in_segment).unwrap_or(after);
        let offset = i64::from(at.offset) - i64::from(self.items[item].at.offset);
        Point::inside(item, offset)
    }

    /// The address in a Define record. `LAST EQU *` does not move with the statement after it.
    pub fn point_of(&self, definition: &Definition) -> Point {
        let point = self.symbol(&definition.name).and_then(|it| it.meaning.to);
        point.unwrap_or_else(|| self.point_at(definition.at))
    }

    pub fn symbol(&self, name: &str) -> Option<&ExpectedSymbol> {
        let mut symbols = self.symbols.iter().take(MOST_SYMBOLS_SEARCHED);
        symbols.find(|symbol| *symbol.name == *name)
    }

    /// The right address of a point.
    pub fn address(&self, point: Point) -> i64 {
        i64::from(self.items[point.item].at.offset) + point.offset
    }

    pub fn base_of(&self, item: &Item) -> Option<Point> {
        Some(self.point_at(Segment::Text.at(item.base?)).as_label())
    }

    /// The first address of a segment, and the address after its last.
    pub fn ends_of(&self, segment: Segment) -> (Point, Point) {
        let start = self.items.partition_point(|it| it.at.segment < segment);
        let after = self.items.partition_point(|it| it.at.segment <= segment);
        (Point::at(start), Point::at(after - 1))
    }

    /// Whether some digits can be recognised as those of an item, although they may be wrong.
    pub fn resembles(&self, item: &Item, digits: &str) -> bool {
        let is_like = |code: &String| {
            let is_alike = code.replace('0', "") == digits.replace('0', "");
            let shared = common_digits(code.as_bytes(), digits.as_bytes());
            if item.role != ItemRole::Instruction {
                return is_alike || item.operand.to.is_some() || 2 * shared >= code.len().min(12);
            }
            let padded = self.rules().padded(code, digits);
            let is_same = |digits| self.rules().is_same_operation(code, digits, self.target());
            is_alike || 3 * shared >= 2 * code.len() || is_same(padded.as_deref().unwrap_or(digits))
        };
        item.forms().any(is_like)
    }

    /// Whether some digits show by themselves that they stand for an item. Most constants have
    /// zeros in front, so for them it is not enough to resemble it.
    pub fn recognises(&self, item: &Item, digits: &str) -> bool {
        match item.role {
            ItemRole::Instruction => self.resembles(item, digits),
            _ => {
                common_digits(item.code.as_bytes(), digits.as_bytes()) >= TELLING_DIGITS
                    || item.equals_but_for_zeros(digits)
                    || item.is_copied_in(digits)
            }
        }
    }

    /// The indexes of the instructions and constants.
    pub fn loaded(&self) -> impl Iterator<Item = usize> {
        (0..self.items.len()).filter(|&index| self.items[index].is_loaded())
    }

    /// The place of an item in the reference, and a line of the student's.
    pub fn occurrence(&self, index: usize, line: Option<usize>) -> Occurrence {
        Occurrence {
            address: Some(self.items[index].at.offset),
            section: self.title.clone(),
            statement: self.items[index].statement.clone(),
            ..Occurrence::on_line(line)
        }
    }

    /// Decodes each item, to find the address in this section that it refers to.
    fn find_targets(&mut self) {
        // For each item that has M records: whether they add only this section's address.
        let mut relocated = vec![None; self.items.len()];
        for modification in &self.module.modifications {
            let is_own = matches!(modification.referent, Referent::Segment(_))
                && !modification.field.has_addend();
            let entry = &mut relocated[self.point_at(modification.at).item];
            *entry = Some(is_own && entry.unwrap_or(true));
        }
        let extent = self.module.extent(Segment::Text);
        for (index, relocated) in relocated.into_iter().enumerate() {
            let item = &self.items[index];
            let Some(field) = self.rules().address_field(item, &item.code, self.target()) else {
                continue;
            };
            let is_absolute_address = self.module.is_absolute()
                && field.is_address
                && extent.contains(&(field.value as u32));
            let origin = match field.origin {
                FieldOrigin::NextInstruction if relocated.is_none() => item.at.offset + item.size,
                FieldOrigin::Base if let Some(base) = item.base => base,
                FieldOrigin::Zero if relocated.unwrap_or(is_absolute_address) => 0,
                _ => continue,
            };
            let target = item.at.segment.at((i64::from(origin) + field.value) as u32);
            self.items[index].operand.to = Some(self.point_at(target).as_label());
        }
    }
}
