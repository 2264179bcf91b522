//! Property tests that cross the layers. They are seeded, so each run tries the same cases. To
//! search further, set `LOADGO_SEARCH` and `PROPTEST_RNG_SEED`.

mod class_files;
pub mod classes;
mod execution;
mod external_names;
mod faulty;
mod garbled;
mod invariant;
mod layouts;
mod linking;
mod mips;
mod names;
mod narration;
mod records;
mod robustness;
mod scores;
mod screens;
mod sic;
mod spelling;
mod tables;

use proptest::test_runner::{Config, RngSeed};

use crate::asm::{Assembler, Options, Passes};
use crate::source::{NO_FILES, Source};

/// To be quick, a plain run tries only `cases`. `LOADGO_SEARCH=10` tries ten times as many.
pub fn seeded(cases: u32) -> Config {
    let times = match std::env::var("LOADGO_SEARCH") {
        Ok(times) => times.parse().expect("LOADGO_SEARCH is a number"),
        Err(_) => 1,
    };
    Config {
        cases: cases * times,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

fn source(text: &str) -> Source {
    Source::unlimited("p", text)
}

/// The records of a program, if it has no errors.
fn records(text: &str, options: &Options, passes: Passes) -> Option<String> {
    Some(
        Assembler::new(&source(text), options, &NO_FILES)
            .records(passes)
            .accepted()
            .ok()?
            .product
            .text,
    )
}
