//! One section of the reference, as the list of items that the stages work on.

use std::sync::Arc;

use super::machine::{FieldOrigin, MachineRules, rules_of};
use crate::image::Image;
use crate::isa::{Location, PerSegment, Segment, Target};
use crate::object::{Module, Referent};

pub struct ExpectedSection {
    pub module: Module,
    pub images: PerSegment<Image>,
    /// In order of address. Each segment has its own, from a `Start` to an `End`.
    pub items: Vec<Item>,
    /// Empty unless the reference is a source.
    pub symbols: Vec<ExpectedSymbol>,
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
    pub base: Option<Point>,
}

#[derive(Debug, Default, PartialEq)]
pub struct SourceStatement {
    pub line: usize,
    /// The whole line, with single blanks.
    pub text: String,
    pub label: Option<String>,
    /// In upper case, and without a `+`.
    pub operation: String,
    /// The operand and any comment.
    pub rest: String,
}

/// An address that is counted from an item, and so moves when that item does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Point {
    pub item: usize,
    pub offset: i64,
}

/// How a value depends on addresses: it is the address `to`, less any address `from`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Dependency {
    pub to: Option<Point>,
    pub from: Option<Point>,
    /// The EQU statement that gives the value its name.
    pub equate: Option<usize>,
}

pub struct ExpectedSymbol {
    pub name: Arc<str>,
    pub value: i64,
    pub meaning: Dependency,
    /// The item whose statement defines it.
    pub item: Option<usize>,
}

/// An item, with what only its source can tell about its operand.
#[derive(Default)]
pub struct DraftItem {
    pub item: Item,
    /// The symbols that its operand names.
    pub uses: Vec<Arc<str>>,
    pub base_address: Option<u32>,
}

impl Point {
    pub fn at(item: usize) -> Point {
        Point { item, offset: 0 }
    }
}

impl Item {
    pub fn is_loaded(&self) -> bool {
        !self.code.is_empty()
    }

    /// The operation of its statement, or nothing if there is no source.
    pub fn operation(&self) -> &str {
        self.statement.as_ref().map_or("", |it| &it.operation)
    }

    /// The operand field of its statement, or nothing if there is no source.
    pub fn operand_text(&self) -> &str {
        self.statement.as_ref().map_or("", |it| &it.rest)
    }
}

impl ExpectedSection {
    /// Puts items in order of address, and works out the size of each reserved space and the
    /// address that each operand means.
    pub fn new(
        module: &Module,
        mut drafts: Vec<DraftItem>,
    ) -> (ExpectedSection, Vec<Vec<Arc<str>>>) {
        for segment in Segment::ALL {
            let extent = module.extent(segment);
            for (role, offset) in [(ItemRole::Start, extent.start), (ItemRole::End, extent.end)] {
                let item = Item {
                    role,
                    at: segment.at(offset),
                    order: if role == ItemRole::End { usize::MAX } else { 0 },
                    ..Item::default()
                };
                drafts.push(DraftItem {
                    item,
                    ..DraftItem::default()
                });
            }
        }
        drafts.sort_by_key(|DraftItem { item, .. }| {
            // At one address, what takes no room comes before what does.
            let rank = match item.role {
                ItemRole::Start => 0,
                ItemRole::End => 3,
                _ => 1 + u8::from(item.size > 0),
            };
            (item.at, rank, item.order)
        });
        let bases: Vec<Option<u32>> = drafts.iter().map(|draft| draft.base_address).collect();
        let (items, uses) = drafts
            .into_iter()
            .map(|draft| (draft.item, draft.uses))
            .unzip();
        let mut section = ExpectedSection {
            module: module.clone(),
            images: module.images(),
            items,
            symbols: Vec::new(),
        };
        for (index, base) in bases.into_iter().enumerate() {
            section.items[index].base = base.map(|base| section.point_at(Segment::Text.at(base)));
        }
        section.find_targets();
        (section, uses)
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
        Point {
            item,
            offset: i64::from(at.offset) - i64::from(self.items[item].at.offset),
        }
    }

    /// The right address of a point.
    pub fn address(&self, point: Point) -> i64 {
        i64::from(self.items[point.item].at.offset) + point.offset
    }

    /// The first address of a segment, and the address after its last.
    pub fn ends_of(&self, segment: Segment) -> (Point, Point) {
        let start = self.items.partition_point(|item| item.at.segment < segment);
        let after = self
            .items
            .partition_point(|item| item.at.segment <= segment);
        (Point::at(start), Point::at(after - 1))
    }

    /// The indexes of the instructions and constants.
    pub fn loaded(&self) -> impl Iterator<Item = usize> {
        (0..self.items.len()).filter(|&index| self.items[index].is_loaded())
    }

    /// Decodes each item, to find the address in this section that it refers to.
    fn find_targets(&mut self) {
        let mut relocated = vec![None; self.items.len()];
        for modification in &self.module.modifications {
            let is_own = matches!(modification.referent, Referent::Segment(_))
                && !modification.field.has_addend();
            let entry = &mut relocated[self.point_at(modification.at).item];
            *entry = Some(is_own && entry.unwrap_or(true));
        }
        for (index, relocated) in relocated.into_iter().enumerate() {
            let item = &self.items[index];
            let Some(field) = self.rules().address_field(item, &item.code, self.target()) else {
                continue;
            };
            let is_absolute_address = self.module.is_absolute()
                && field.is_address
                && self
                    .module
                    .extent(Segment::Text)
                    .contains(&(field.value as u32));
            let origin = match field.origin {
                FieldOrigin::NextInstruction if relocated.is_none() => {
                    Some(i64::from(item.at.offset + item.size))
                }
                FieldOrigin::Base => item.base.map(|base| self.address(base)),
                FieldOrigin::Zero if relocated.unwrap_or(is_absolute_address) => Some(0),
                _ => None,
            };
            let target = origin.map(|origin| item.at.segment.at((origin + field.value) as u32));
            self.items[index].operand.to = target.map(|target| self.point_at(target));
        }
    }
}
