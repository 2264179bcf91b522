//! Random programs that use the whole language, and what each of their instructions means.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

#[derive(Clone, Debug)]
pub struct Generated {
    pub text: String,
    pub is_absolute: bool,
    /// Each memory instruction's label, its target, and the label that BASE names there.
    pub intents: Vec<(String, Meant, Option<String>)>,
}

#[derive(Clone, Debug)]
pub enum Meant {
    Label(String),
    Number(u32),
    Literal(u8),
}

#[derive(Clone, Debug)]
enum OperandChoice {
    Label(Index),
    /// A label that is reached through an EQU at the end of the section.
    Alias(Index),
    /// The first label of a section.
    External(Index),
    Number(u32),
    Literal(u8),
}

#[derive(Clone, Debug)]
enum GeneratedStatement {
    Memory {
        op: &'static str,
        extended: bool,
        addressing: (&'static str, &'static str),
        target: OperandChoice,
    },
    Fixed(&'static str),
    Word(Index, Option<Index>),
    Gap(u32),
    Base(Index),
    Use(&'static str),
}

/// Distances at the edges of PC-relative and base-relative reach.
pub fn edge() -> impl Strategy<Value = u32> {
    (select(&[2048_u32, 4096][..]), 0..10_u32).prop_map(|(edge, near)| edge + 2 - near)
}

/// Statements that name no label.
const FIXED_STATEMENTS: &[&str] = &[
    "RSUB",
    "BYTE C'EOF'",
    "BYTE X'F1'",
    "WORD -2",
    "RESW 1",
    "LTORG",
    "RESB 9\n ORG *-6\n WORD 7\n ORG",
];

fn statement() -> impl Strategy<Value = GeneratedStatement> {
    let index = any::<Index>;
    let target = prop_oneof![
        6 => index().prop_map(OperandChoice::Label),
        1 => index().prop_map(OperandChoice::Alias),
        1 => index().prop_map(OperandChoice::External),
        1 => (0..4096_u32).prop_map(OperandChoice::Number),
        2 => (0..4_u8).prop_map(OperandChoice::Literal),
    ];
    let addressing = select(&[("", ""), ("", ""), ("", ",X"), ("#", ""), ("@", "")][..]);
    let memory = (
        select(&["LDA", "COMP", "LDCH", "TIX"][..]),
        prop::bool::weighted(0.4),
        addressing,
        target,
    );
    let memory = memory.prop_map(
        |(op, extended, addressing, target)| GeneratedStatement::Memory {
            op,
            extended,
            addressing,
            target,
        },
    );
    let word = (index(), prop::option::of(index()))
        .prop_map(|(plus, minus)| GeneratedStatement::Word(plus, minus));
    prop_oneof![
        24 => memory,
        6 => select(FIXED_STATEMENTS).prop_map(GeneratedStatement::Fixed),
        4 => word,
        1 => edge().prop_map(GeneratedStatement::Gap),
        3 => index().prop_map(GeneratedStatement::Base),
        2 => select(&["", "DATA", "BIG"][..]).prop_map(GeneratedStatement::Use),
    ]
}

pub fn program() -> impl Strategy<Value = Generated> {
    let start = select(&[0, 0, 0, 0x1000][..]);
    (
        vec(vec(statement(), 1..20), 1..4),
        start,
        prop::bool::weighted(0.75),
    )
        .prop_map(|(sections, start, is_xe)| {
            let mut generated = Generated {
                text: String::new(),
                is_absolute: start != 0,
                intents: Vec::new(),
            };
            for (number, statements) in sections.iter().enumerate() {
                generated.text += &if number == 0 {
                    format!("S0 START {start:X}\n")
                } else {
                    format!("S{number} CSECT\n")
                };
                generated.text += if is_xe { " NOBASE\n" } else { "" };
                generated.add_section(number, sections.len(), statements, is_xe);
            }
            generated.text += " END L0_0\n";
            generated
        })
}

impl Generated {
    fn add_section(
        &mut self,
        section: usize,
        sections: usize,
        statements: &[GeneratedStatement],
        is_xe: bool,
    ) {
        let label = |index: &Index| format!("L{section}_{}", index.index(statements.len()));
        let mut base = None;
        let mut aliases = String::new();
        self.text += &format!(" EXTDEF L{section}_0\n");
        self.text.extend(
            (0..sections)
                .filter(|&other| other != section)
                .map(|other| format!(" EXTREF L{other}_0\n")),
        );
        for (number, statement) in statements.iter().enumerate() {
            let own = format!("L{section}_{number}");
            let rest = match statement {
                GeneratedStatement::Memory {
                    op,
                    extended,
                    addressing,
                    target,
                } => {
                    let (operand, meant) = match target {
                        OperandChoice::Label(index) => (label(index), Meant::Label(label(index))),
                        OperandChoice::Alias(index) => {
                            aliases += &format!(
                                "A{number} EQU B{number}-1\nB{number} EQU {}+1\n",
                                label(index)
                            );
                            (format!("A{number}"), Meant::Label(label(index)))
                        }
                        OperandChoice::External(index) => {
                            let name = format!("L{}_0", index.index(sections));
                            (name.clone(), Meant::Label(name))
                        }
                        OperandChoice::Number(number) => {
                            (number.to_string(), Meant::Number(*number))
                        }
                        OperandChoice::Literal(byte) => {
                            (format!("=X'{byte:02X}'"), Meant::Literal(*byte))
                        }
                    };
                    self.intents.push((own.clone(), meant, base.clone()));
                    let plus =
                        if is_xe && (*extended || matches!(target, OperandChoice::External(_))) {
                            "+"
                        } else {
                            ""
                        };
                    format!(
                        "{plus}{op} {}{operand}{}",
                        if is_xe { addressing.0 } else { "" },
                        addressing.1
                    )
                }
                GeneratedStatement::Fixed(text) => (*text).to_owned(),
                GeneratedStatement::Word(plus, minus) => format!(
                    "WORD {}{}",
                    label(plus),
                    minus
                        .iter()
                        .map(|minus| format!("-{}", label(minus)))
                        .collect::<String>()
                ),
                GeneratedStatement::Gap(size) => format!("RESB {size}"),
                GeneratedStatement::Base(index) if is_xe => {
                    format!("BASE {}", base.insert(label(index)))
                }
                GeneratedStatement::Base(_) => "RSUB".to_owned(),
                GeneratedStatement::Use(block) => format!("USE {block}"),
            };
            self.text += &format!("{own} {rest}\n");
        }
        self.text += &aliases;
    }
}
