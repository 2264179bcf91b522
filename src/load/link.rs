//! `link`: input files become one module.

use std::sync::Arc;

use super::input::{Input, common_target};
use crate::asm::Options;
use crate::isa::PerSegment;
use crate::link::{Linker, Product, Scope};
use crate::object::{Layout, Module};
use crate::source::Diagnostics;

/// Returns the linker too, for its map and its warnings.
pub fn link(
    inputs: Vec<Input>,
    options: &Options,
    product: Product,
    wraps: &[(String, String)],
) -> Result<(Module, Linker), Diagnostics> {
    let target = common_target(&inputs, options)?.widest();
    let mut linker = Linker::new(target, Layout::default());
    linker.wraps = wraps
        .iter()
        .map(|(name, wrapper)| (Arc::from(&**name), Arc::from(&**wrapper)))
        .collect();
    let mut diagnostics = Diagnostics::default();
    for (index, input) in inputs.into_iter().enumerate() {
        let (is_library, is_shared) = (input.is_library(), input.is_shared());
        let modules = input.into_modules(&mut diagnostics);
        if is_library {
            linker.add_library(modules);
            continue;
        }
        for module in modules {
            if is_shared {
                linker.add_placed(module, PerSegment::default(), Scope::Shared(index));
            } else {
                linker.add(module, Scope::Program);
            }
        }
    }
    if diagnostics.has_errors() {
        return Err(diagnostics);
    }
    let merged = linker.merge(product)?;
    linker.report_unused_wraps();
    diagnostics.append(std::mem::take(&mut linker.diagnostics));
    let (merged, warnings) = diagnostics.strictly(options.strict).unless_errors(merged)?;
    linker.diagnostics = warnings;
    Ok((merged, linker))
}
