//! What `loadgo explain` says: the working of a source, of an object program, or of some hex.

use super::project::FileKind;
use super::{Answered, Refusal, Workbench};
use crate::analysis::explain_code;
use crate::isa::{Machine, Named};
use crate::object::ObjectFile;
use crate::view::object_tables;

impl Workbench {
    /// `line` is counted from 1, or is one of the source's own line numbers.
    pub(super) fn explain(&mut self, file: &str, line: Option<usize>) -> Answered<String> {
        if self.project.kind_of(file) != FileKind::Records {
            return Ok(self.analysis_of(file)?.by_hand(line)?);
        }
        let object = ObjectFile::read_forgiving(self.project.source(file)?)?;
        Ok(object_tables(&object.modules))
    }

    /// `values` has words such as `B=6000` and `6390=00C303`.
    pub(super) fn explain_hex(&self, code: &str, values: &str, machine: &str) -> Answered<String> {
        let hint = "write hex such as 03C300, and values such as B=6000 X=90 6390=00C303";
        let mut pairs = Vec::new();
        for word in values.replace(',', " ").split_whitespace() {
            let Some((name, value)) = word.split_once('=') else {
                return Err(Refusal::saying(format!("`{word}` has no `=`"), hint));
            };
            pairs.push((name.to_owned(), value.to_owned()));
        }
        let machine = Machine::named(machine).ok_or_else(|| {
            Refusal::saying("this machine is unknown", "choose one from the list")
        })?;
        let text = explain_code(code, &pairs, self.project.options.target_for(machine));
        text.map_err(|error| Refusal::saying(error.to_string(), hint))
    }
}
