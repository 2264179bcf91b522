//! One program of the suite, and the ways to lay out its fields.

use super::Feature;
use crate::isa::Named;

#[derive(Clone, Debug)]
pub struct TestProgram {
    pub name: String,
    /// The first is the one that it tests. It needs the others too.
    pub features: Vec<Feature>,
    /// Single blanks stand between the fields, and a line with no label starts with one.
    pub lines: Vec<String>,
}

/// Students' assemblers differ in how they expect the fields to be separated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldLayout {
    /// The operation starts in column 10, and the operand in column 18.
    Columns,
    Tabs,
    Blanks,
}

impl Named for FieldLayout {
    const NAMES: &[(&str, Self)] = &[
        ("columns", Self::Columns),
        ("tabs", Self::Tabs),
        ("blanks", Self::Blanks),
    ];
}

impl TestProgram {
    pub fn feature(&self) -> Feature {
        self.features[0]
    }

    /// Whether an assembler should reject it.
    pub fn is_faulty(&self) -> bool {
        self.feature() == Feature::Errors
    }

    pub fn text(&self, layout: FieldLayout) -> String {
        self.lines
            .iter()
            .map(|line| laid_out(line, layout) + "\n")
            .collect()
    }
}

/// The label, the operation and the rest of a line.
pub fn fields(line: &str) -> [&str; 3] {
    let mut fields = line.splitn(3, ' ');
    [(); 3].map(|()| fields.next().unwrap_or_default())
}

fn laid_out(line: &str, layout: FieldLayout) -> String {
    let [label, operation, operand] = fields(line);
    let text = match layout {
        // This is a comment, or a directive of MIPS.
        _ if line.starts_with('.') => line.to_owned(),
        FieldLayout::Blanks => line.to_owned(),
        FieldLayout::Columns => format!("{label:<8} {operation:<7} {operand}"),
        FieldLayout::Tabs => format!("{label}\t{operation}\t{operand}"),
    };
    text.trim_end().to_owned()
}
