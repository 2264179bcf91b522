//! Other flags to try, when a tool fails even the test of the basics.

use std::sync::Arc;

use super::machine::source_extension;
use super::{FieldColumns, FieldLayout, Launch, Suite, Test, Tool, catalogue};
use crate::diff::TableKind;
use crate::isa::{Machine, Named};

/// The columns that courses are known to prescribe, apart from the usual ones.
const OTHER_COLUMNS: [[usize; 3]; 5] = [
    [1, 12, 22],
    [1, 11, 21],
    [1, 9, 17],
    [1, 8, 15],
    [2, 11, 19],
];
const EMPTY_MARKS: [&str; 3] = ["**", "-", "*"];

/// One way to test a tool, and the flags that choose it.
#[derive(Clone)]
pub struct Variant {
    pub suite: Suite,
    pub launch: Launch,
    pub flags: Vec<String>,
}

impl Variant {
    fn with(&self, flag: String, change: impl Fn(&mut Variant)) -> Variant {
        let mut variant = self.clone();
        change(&mut variant);
        variant.flags.push(flag);
        variant
    }

    pub fn reading(&self, name: &str) -> Variant {
        let flag = format!("--source-name {name}");
        self.with(flag, |it| it.launch.source_name = Some(name.into()))
    }

    pub fn writing(&self, name: &str) -> Variant {
        let mut flag = format!("--object-name {name}");
        // The flag changes `{object}` too, and the tool would then derive yet another name.
        if let Some(old) = self.launch.object_argument(&self.suite) {
            flag += &format!(" (with {old} in place of {{object}})");
        }
        self.with(flag, |it| it.launch.object_name = Some(name.into()))
    }

    pub fn basic_test(&self) -> Option<Arc<Test>> {
        let program = catalogue::basic_program(self.suite.tool, self.suite.machine())?;
        self.suite.prepare(program).ok().map(Arc::new)
    }

    /// The test of the basics has no empty operand, and a tool may take a wrong mark for a label.
    /// This test shows whether it knows the mark, if there is one.
    pub fn test_of_empty_mark(&self) -> Option<Arc<Test>> {
        self.suite.format.empty.as_ref()?;
        let mut programs = catalogue::programs(self.suite.tool, self.suite.machine()).into_iter();
        let program = programs.find(|it| it.name == "instruction-rsub")?;
        self.suite.prepare(program).ok().map(Arc::new)
    }

    /// This variant, and one for each other format of the input. Each needs a run of its own.
    pub fn in_other_formats(&self) -> Vec<Variant> {
        let (mut variants, is_loader) = (vec![self.clone()], self.suite.tool == Tool::Loader);
        let own = &self.suite.format;
        let instead = if own.has_own_columns() {
            " (in place of your columns)"
        } else {
            ""
        };
        for &(name, layout) in FieldLayout::NAMES {
            if (is_loader || layout != FieldLayout::Carets)
                && (layout != own.layout || own.has_own_columns())
            {
                variants.push(self.with(format!("--layout {name}{instead}"), |it| {
                    let format = &mut it.suite.format;
                    (format.layout, format.columns, format.has_sign_columns) =
                        (layout, None, false);
                }));
            }
        }
        if is_loader {
            return variants;
        }
        let mut layouts = variants.clone();
        let may_have_columns = own.layout == FieldLayout::Columns;
        for columns in OTHER_COLUMNS.into_iter().filter(|_| may_have_columns) {
            let flag = format!("--columns {}", columns.map(|it| it.to_string()).join(","));
            let variant = self.with(flag, |it| {
                it.suite.format.columns = Some(FieldColumns(columns))
            });
            // A tool that wants every line indented may need a mark for an empty label too.
            layouts.extend((columns[0] > 1).then(|| variant.clone()));
            variants.push(variant);
        }
        if may_have_columns {
            variants.push(self.with("--columns 1,11,19 --sign-columns".into(), |it| {
                it.suite.format.columns = Some(FieldColumns([1, 11, 19]));
                it.suite.format.has_sign_columns = true;
            }));
        }
        for variant in &layouts {
            for mark in EMPTY_MARKS {
                let flag = format!("--empty '{mark}'");
                variants.push(variant.with(flag, |it| it.suite.format.empty = Some(mark.into())));
            }
            let flag = "--line-numbers".to_owned();
            variants.push(variant.with(flag, |it| it.suite.format.has_line_numbers = true));
        }
        variants
    }

    /// This variant, and one for each machine that needs another source.
    pub fn for_other_machines(&self) -> Vec<Variant> {
        let mut variants = self.on_machines(false);
        variants.insert(0, self.clone());
        variants
    }

    /// This variant, and each other way to judge the same run.
    pub fn for_same_input(&self) -> Vec<Variant> {
        let kinds: &[TableKind] = match self.suite.tool {
            Tool::Assembler => &[TableKind::Listing],
            Tool::Loader => &[TableKind::Memory, TableKind::Map],
            Tool::MacroProcessor => &[],
        };
        let mut variants = vec![self.clone()];
        variants.extend(self.on_machines(true));
        for variant in variants.clone() {
            for &kind in kinds {
                let flag = format!("--as {}", kind.name());
                variants.push(variant.with(flag, |it| it.suite.product = Some(kind)));
            }
        }
        variants
    }

    fn on_machines(&self, has_same_source: bool) -> Vec<Variant> {
        let (mut variants, own) = (Vec::new(), self.suite.machine());
        for &(name, machine) in Machine::NAMES {
            let is_alike = source_extension(machine) == source_extension(own);
            if machine != own && is_alike == has_same_source && self.suite.tool == Tool::Assembler {
                let flag = format!("--machine {name}");
                variants.push(self.with(flag, |it| it.suite.options.machine = Some(machine)));
            }
        }
        variants
    }
}
