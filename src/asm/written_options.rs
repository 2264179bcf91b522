//! Options as JSON spells them, in an editor's settings and in the workbench.

use serde::Deserialize;

use super::Options;
use crate::isa::Named;

/// A name that is absent, empty or `auto` makes no choice.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct WrittenOptions {
    machine: Option<String>,
    dialect: Option<String>,
    relocation: Option<String>,
    big_endian: Option<bool>,
    delay_slots: Option<bool>,
    strict: Option<bool>,
}

fn choice<T: Named>(what: &str, name: Option<&str>) -> Result<Option<T>, String> {
    let name = name.unwrap_or_default();
    if name.is_empty() || name == "auto" {
        return Ok(None);
    }
    if let Some(value) = T::named(name) {
        return Ok(Some(value));
    }
    let names = T::all_names();
    Err(format!("the {what} `{name}` is not one of {names}"))
}

impl WrittenOptions {
    /// These choices, with those of `others` where there is none. An error is a sentence.
    pub fn over(&self, others: Options) -> Result<Options, String> {
        Ok(Options {
            machine: choice("machine", self.machine.as_deref())?.or(others.machine),
            dialect: choice("dialect", self.dialect.as_deref())?.or(others.dialect),
            relocation: choice("relocation", self.relocation.as_deref())?.or(others.relocation),
            big_endian: self.big_endian.unwrap_or(others.big_endian),
            delay_slots: self.delay_slots.unwrap_or(others.delay_slots),
            strict: self.strict.unwrap_or(others.strict),
            ..others
        })
    }
}
