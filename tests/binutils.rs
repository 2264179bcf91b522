//! MIPS encodings and relocations against GNU as and ld (Debian: binutils-mipsel-linux-gnu).
//! Run with `cargo test --test binutils -- --ignored`.

mod support;

use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;

use pretty_assertions::assert_eq;
use support::{Folder, cells};

fn gnu(folder: &Folder, tool: &str, arguments: &str) {
    folder
        .spawn(
            Command::new(format!("mipsel-linux-gnu-{tool}")).args(arguments.split_whitespace()),
            "",
        )
        .ok();
}

/// The words of a section as GNU's tools link it.
fn gnu_words(folder: &Folder, names: &[&str], section: &str) -> Vec<String> {
    for name in names.iter() {
        gnu(
            folder,
            "as",
            &format!(
                "-mips32r2 -mfp32 -mno-fix-loongson3-llsc -no-pad-sections -G0 -W {name}.s -o \
                 {name}.o"
            ),
        );
    }
    let script = "SECTIONS { .text 0x400000 : SUBALIGN(4) { *(.text) } \
                  .data 0x10010000 : SUBALIGN(8) { *(.data) } /DISCARD/ : { *(*) } }";
    folder.write("script", script);
    gnu(
        folder,
        "ld",
        &format!("-T script {}.o -o linked", names.join(".o ")),
    );
    gnu(
        folder,
        "objcopy",
        &format!("-O binary -j {section} linked bytes"),
    );
    let bytes = std::fs::read(folder.path().join("bytes")).unwrap();
    bytes
        .chunks(4)
        .map(|word| format!("{:08X}", u32::from_le_bytes(word.try_into().unwrap())))
        .collect()
}

fn own_words(folder: &Folder, files: &str, start: u32, count: usize) -> Vec<String> {
    let cells = cells(&folder.run(&format!("load {files}")).ok());
    let word = |index: usize| {
        (0..4)
            .map(|byte| {
                cells
                    .get(&(start + 4 * index as u32 + byte))
                    .map_or("00", String::as_str)
            })
            .collect()
    };
    (0..count).map(word).collect()
}

/// Words that together cover every opcode, function and format, with varied values in the other
/// fields.
fn candidates() -> Vec<u32> {
    let heads = (0..64).map(|opcode| opcode << 26).chain(
        [16, 17]
            .into_iter()
            .flat_map(|opcode| (0..32).map(move |format| opcode << 26 | format << 21)),
    );
    let fields = [
        (21, 5),
        (16, 2),
        (16, 1),
        (16, 28),
        (11, 12),
        (6, 2),
        (6, 24),
        (8, 4),
    ];
    let others = (0..1 << fields.len()).map(|chosen: u32| {
        fields
            .iter()
            .enumerate()
            .fold(0, |word, (bit, (low, value))| {
                word | ((chosen >> bit & 1) * (value << low))
            })
    });
    let others: Vec<u32> = others
        .chain((0..32).map(|code| code << 16 | 5 << 21))
        .chain((0..32).map(|code| code << 6 | 2 << 16))
        .chain([
            31 << 16 | 5 << 21,
            1 << 10 | 5 << 21,
            1 << 21,
            1 << 6,
            3 << 6,
            31 << 11,
        ])
        .collect();
    let functions = |head: u32| {
        if matches!(head >> 26, 0 | 16 | 17 | 19 | 28 | 31) {
            0..64
        } else {
            4..5
        }
    };
    heads
        .flat_map(|head| functions(head).map(move |function| head | function))
        .flat_map(|word| others.iter().map(move |other| word | other))
        .collect()
}

#[test]
#[ignore = "needs binutils-mipsel-linux-gnu"]
fn every_real_instruction_is_encoded_as_gnu_as_encodes_it() {
    let folder = Folder::new();
    let mut samples = BTreeMap::<(String, usize), Vec<String>>::new();
    // The disassembler knows every real instruction, so it supplies the text of each.
    for words in candidates().chunks(200_000) {
        let records: String = words
            .iter()
            .enumerate()
            .map(|(index, word)| format!("T^text^{:X}^04^{word:08X}\n", 4 * index))
            .collect();
        folder.write(
            "words.obj",
            format!("H^w^MIPSEB^{:X}^0^0\n{records}E\n", 4 * words.len()),
        );
        for line in folder
            .run("disasm words.obj")
            .out
            .lines()
            .filter(|line| line.starts_with(' '))
        {
            let line = line.split("text_").next().unwrap().trim();
            let (name, operands) = line.split_once(' ').unwrap_or((line, ""));
            samples
                .entry((name.to_owned(), operands.matches(',').count()))
                .or_default()
                .push(operands.trim().to_owned());
        }
    }
    // GNU as takes these only for MIPS I, and wants the condition flag of a move spelled out.
    let lacks_flag =
        |name: &str, commas| (name.starts_with("movf") || name.starts_with("movt")) && commas == 1;
    samples.retain(|(name, commas), _| {
        !lacks_flag(name, *commas)
            && !name.starts_with('.')
            && !["rfe", "cfc0", "ctc0"].contains(&&**name)
    });
    let mut own = String::from(".text\n");
    let mut theirs = String::from(".set noreorder\n.set noat\n.set nomacro\n");
    for (number, ((name, _), operands)) in samples.iter().enumerate() {
        let variety = |operands: &&String| {
            operands
                .split([',', '(', ')', ' '])
                .filter(|part| !["", "$zero", "$f0", "0"].contains(part))
                .collect::<BTreeSet<_>>()
                .len()
        };
        let operands = operands.iter().max_by_key(variety).unwrap();
        let has_target = name.starts_with('b') && name != "break" || name == "j" || name == "jal";
        let kept = operands
            .rsplit_once(',')
            .map_or(String::new(), |(kept, _)| format!("{kept}, "));
        let operands = if has_target {
            format!("{kept}l{}", number / 2)
        } else {
            operands.clone()
        };
        own += &format!("l{number}: {name} {operands}\n");
        // GNU as writes a condition flag as `$fcc1`, and the real `div` with `$zero` as its first
        // operand.
        let operands = match operands.split(", ").map(|operand| {
            operand
                .parse::<u8>()
                .map_or(operand.to_owned(), |flag| format!("$fcc{flag}"))
        }) {
            flagged
                if ["c.", "bc1", "movf", "movt"]
                    .iter()
                    .any(|prefix| name.starts_with(prefix)) =>
            {
                flagged.collect::<Vec<_>>().join(", ")
            }
            _ if name == "div" || name == "divu" => format!("$zero, {operands}"),
            _ => operands.clone(),
        };
        theirs += &format!("l{number}: {name} {operands}\n");
    }
    folder.write("own.s", &own);
    folder.write("theirs.s", theirs);
    let beside = |words: Vec<String>| own.lines().skip(1).zip(words).collect::<Vec<_>>();
    assert_eq!(
        beside(own_words(&folder, "own.s", 0x40_0000, samples.len())),
        beside(gnu_words(&folder, &["theirs"], ".text"))
    );
    let names: BTreeSet<_> = samples.keys().map(|(name, _)| name).collect();
    assert_eq!(
        names.len(),
        218,
        "every instruction of the table but three: {names:?}"
    );
}

#[test]
#[ignore = "needs binutils-mipsel-linux-gnu"]
fn relocated_words_are_those_of_gnu_ld() {
    let folder = Folder::new();
    let head = ".set noreorder\n.set noat\n";
    let uses = "lui $t0, %hi(far+4)\nlw $t1, %lo(far+4)($t0)\n\
                lui $t0, %hi(near-8)\naddiu $t0, $t0, %lo(near-8)\n\
                jal there\nj main\nbeq $t0, $t1, there\nnop\n";
    let one = format!(
        "{head}.globl main\n.weak absent\nmain: {uses}\
         .data\nnear: .word far+3, there, absent, near\n"
    );
    let two = format!(
        "{head}.globl far, there\nnop\nthere: bgezal $zero, main\nnop\n\
         .data\n.space 32748\nfar: .word main, far\n"
    );
    folder.write("one.s", one);
    folder.write("two.s", two);
    folder.run("link --delay-slots one.s two.s -o both").ok();
    for (section, start) in [(".text", 0x40_0000), (".data", 0x1001_0000)] {
        let theirs = gnu_words(&folder, &["one", "two"], section);
        for files in ["--delay-slots one.s two.s", "both"].iter() {
            assert_eq!(own_words(&folder, files, start, theirs.len()), theirs);
        }
    }
}

#[test]
#[ignore = "needs binutils-mipsel-linux-gnu"]
fn the_definitions_and_alignments_are_those_of_gnu_ld() {
    let folder = Folder::new();
    // The first words hold addresses, so they show every choice that the linker makes.
    let main = ".data\n.word limit, wide, spare, __start\n.byte 1\n.comm limit, 4\n\
                .weak spare\nspare: .byte 2\n.text\nnop\n";
    let other = ".data\n.p2align 6\n.globl wide\nwide: .word 5\n.balign 16\n.word 6\n";
    let members = [
        ("limit", ".data\n.globl limit\n.p2align 5\nlimit: .word 7\n"),
        ("spare", ".data\n.globl spare\nspare: .word 8\n"),
        ("start", ".text\n.globl __start\n.p2align 4\n__start: nop\n"),
    ];
    for (name, text) in [("main", main), ("other", other)].iter().chain(&members) {
        folder.write(format!("{name}.s"), text);
        gnu(
            &folder,
            "as",
            &format!("-no-pad-sections -G0 {name}.s -o {name}.o"),
        );
    }
    gnu(&folder, "ar", "rcs theirs.a limit.o spare.o start.o");
    let script = "ENTRY(__start) SECTIONS { .text 0x400000 : { *(.text) } \
                  .data 0x10010000 : { *(.data) } /DISCARD/ : { *(*) } }";
    folder.write("script", script);
    gnu(&folder, "ld", "-T script main.o other.o theirs.a -o linked");
    gnu(&folder, "objcopy", "-O binary -j .data linked bytes");
    let mut theirs = Vec::new();
    for word in std::fs::read(folder.path().join("bytes"))
        .unwrap()
        .as_chunks()
        .0
    {
        theirs.push(format!("{:08X}", u32::from_le_bytes(*word)));
    }
    folder.run("archive limit.s spare.s start.s -o own.a").ok();
    folder.run("link main.s other.s own.a -o both").ok();
    for files in ["main.s other.s own.a", "both"] {
        assert_eq!(own_words(&folder, files, 0x1001_0000, theirs.len()), theirs);
    }
}
