//! Reads the built-in programs.

use super::machine::suite_of;
use super::{Feature, TestProgram};
use crate::isa::{Machine, Named};

pub fn programs(machine: Machine) -> Vec<TestProgram> {
    let suite = suite_of(machine);
    let mut programs = (suite.from_tables)();
    for file in suite.files {
        programs.extend(file.split("\n== ").skip(1).map(read));
    }
    for program in &mut programs {
        program.lines = (suite.complete)(std::mem::take(&mut program.lines));
    }
    programs
}

/// Reads `name: features` and the lines after it.
fn read(text: &str) -> TestProgram {
    let mut lines = text.lines();
    let heading = lines.next().and_then(|line| line.split_once(": "));
    let (name, features) = heading.expect("every built-in program has a heading");
    let feature = |name| Feature::named(name).expect("a heading names only known features");
    TestProgram {
        name: name.to_owned(),
        features: features.split(' ').map(feature).collect(),
        lines: lines.map(str::to_owned).collect(),
    }
}
