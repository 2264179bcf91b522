//! The names in Define and Refer records come back as they were written, whatever they look like.

use proptest::prelude::*;
use proptest::sample::select;

use super::{records, seeded, source};
use crate::asm::{Options, Passes};
use crate::isa::Named;
use crate::object::{ObjectFile, Relocation};

/// Names of every length. They start alike, and are made of what may also be a number.
fn names() -> impl Strategy<Value = Vec<String>> {
    let name = "[CDE][CD012]{0,5}|[CD]{3}|[CD]{6}";
    let names = prop::collection::btree_set(name, 2..9);
    names.prop_map(Vec::from_iter).prop_shuffle()
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn each_name_is_read_back_with_its_address(
        names in names(),
        used in any::<u8>(),
        (_, relocation) in select(Relocation::NAMES),
    ) {
        let (section, names) = (&names[0], &names[1..]);
        let list = names.join(",");
        let mut text = format!("{section} START 0\n EXTDEF {list}\n");
        for name in names {
            text += &format!("{name} RESB 13\n");
        }
        text += &format!("USER CSECT\n EXTREF {list}\n");
        for (index, name) in names.iter().enumerate() {
            if used >> index & 1 == 1 {
                text += &format!(" WORD {name}\n");
            }
        }
        text += " END\n";
        let options = Options { relocation: Some(relocation), ..Options::default() };
        let Some(written) = records(&text, &options, Passes::Two) else {
            prop_assert_eq!(relocation, Relocation::Bits, "{}", text);
            return Ok(());
        };
        let file = ObjectFile::read(&source(&written));
        let (first, user) = (&file.modules[0], &file.modules[1]);
        let defined = first.definitions.iter().map(|it| (it.name.to_string(), it.at.offset));
        let wanted = names.iter().cloned().zip((0..).step_by(13));
        prop_assert_eq!(&*first.name, section);
        prop_assert_eq!(Vec::from_iter(defined), Vec::from_iter(wanted), "{}", written);
        let referred = user.references.iter().map(|it| it.name.to_string());
        prop_assert_eq!(Vec::from_iter(referred), names, "{}", written);
    }
}

#[test]
fn a_negative_value_does_not_join_two_names() {
    let text = "P START 0\n EXTDEF MINUS1,N\nMINUS1 EQU -1\nN WORD 1\n END\n";
    let written = records(text, &Options::default(), Passes::Two).unwrap();
    let file = ObjectFile::read(&source(&written));
    let names = file.modules[0].definitions.iter().map(|it| &*it.name);
    assert_eq!(Vec::from_iter(names), ["MINUS1", "N"]);
}
