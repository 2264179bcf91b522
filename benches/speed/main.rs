//! Times whole processes of loadgo, and of the other tools that are installed.
//! `docs/performance.md` has the method.
//!
//! `cargo bench -- WORD` runs only the tables whose titles contain WORD.

mod measure;
mod scaling;
mod sources;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use measure::{Cost, compare, heading, loadgo, peer, row, tool};

const TABLES: [(&str, fn()); 6] = [
    ("Running SIC/XE", run_sic),
    ("Running MIPS", run_mips),
    ("Run-time checks", checks),
    ("Assembling", assemble),
    ("Starting", start),
    ("Scaling", scaling::table),
];

fn main() {
    let wanted = env::args().skip(1).find(|word| !word.starts_with('-'));
    let folder = tempfile::tempdir().unwrap();
    env::set_current_dir(&folder).unwrap();
    for (title, table) in TABLES {
        if wanted.as_ref().is_none_or(|word| title.contains(word)) {
            println!("\n## {title}\n");
            table();
        }
    }
}

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn program(name: &str) -> String {
    fs::read_to_string(in_project("benches/speed/programs").join(name)).unwrap()
}

/// How many instructions a program runs.
fn instructions(file: &str) -> f64 {
    let output = loadgo(&format!("run --stats {file}")).output().unwrap();
    let words = String::from_utf8_lossy(&output.stderr).replace(',', "");
    let count = words.split_whitespace().find_map(|word| word.parse().ok());
    count.expect("--stats gives a count")
}

fn speed(file: &str, own: &Cost) -> String {
    format!("{:.0}", instructions(file) / own.seconds / 1e6)
}

/// A peer's time as a multiple of loadgo's.
fn times(peer: &Option<Cost>, own: &Cost) -> String {
    peer.as_ref().map_or("not installed".into(), |peer| {
        format!("{:.2}", peer.seconds / own.seconds)
    })
}

fn run_sic() {
    heading(&[
        "Program",
        "Time",
        "Million instructions a second",
        "SicTools ÷ loadgo",
        "sicvm ÷ loadgo",
    ]);
    for name in [
        "primes",
        "recursion",
        "insertion",
        "rewriting",
        "search",
        "floats",
    ] {
        let body = program(&format!("{name}.asm"));
        fs::write("p.asm", program("caller.asm") + &body + " END FIRST\n").unwrap();
        measure::once(&mut loadgo("asm --two-pass p.asm -o p.obj"));
        let sictools = env::var_os("SICTOOLS").map(|jar| {
            let mut java = Command::new("java");
            java.arg("-cp").arg(jar);
            java.args(["sic.VM", "-freq", "100000000", "p.obj"]);
            java
        });
        let (own, peers) = compare(loadgo("run p.obj"), [sictools, peer("SICVM", "p.obj")]);
        for peer in peers.iter().flatten() {
            assert!(
                peer.output.contains(&own.output),
                "{name}: {peer:?} and {own:?} differ"
            );
        }
        let [sictools, sicvm] = peers.map(|peer| times(&peer, &own));
        row(&[name, &own.time(), &speed("p.obj", &own), &sictools, &sicvm]);
    }
}

fn run_mips() {
    // Each program's answer ends up as an exit status, which all three tools can give.
    let caller = |exit| {
        format!(".globl main\nmain: jal work\nandi $a0, $v0, 127\nli $v0, {exit}\nsyscall\n")
    };
    heading(&[
        "Program",
        "Time",
        "Million instructions a second",
        "SPIM ÷ loadgo",
        "qemu-mipsel ÷ loadgo",
    ]);
    for name in ["recursion", "insertion", "collatz"] {
        let body = program(&format!("{name}.s"));
        fs::write("p.s", caller(17) + &body).unwrap();
        fs::write("linux.s", caller(4001) + &body).unwrap();
        let build = [
            tool("mipsel-linux-gnu-as", "-mips32 linux.s -o linux.o"),
            tool("mipsel-linux-gnu-ld", "-e main linux.o -o linux"),
        ];
        let built = build
            .into_iter()
            .flatten()
            .map(|mut step| measure::once(&mut step))
            .count();
        let qemu = if built == 2 {
            tool("qemu-mipsel", "linux")
        } else {
            None
        };
        let (own, peers) = compare(loadgo("run p.s"), [tool("spim", "-file p.s"), qemu]);
        for peer in peers.iter().flatten() {
            assert_eq!(peer.status, own.status, "{name}");
        }
        let [spim, qemu] = peers.map(|peer| times(&peer, &own));
        row(&[name, &own.time(), &speed("p.s", &own), &spim, &qemu]);
    }
}

fn checks() {
    heading(&["Program", "Time", "Times slower with `--check`"]);
    for name in [
        "primes.asm",
        "recursion.asm",
        "insertion.asm",
        "recursion.s",
        "insertion.s",
        "collatz.s",
    ] {
        let source = if name.ends_with(".s") {
            format!("main: jal work\nli $v0, 10\nsyscall\n{}", program(name))
        } else {
            format!("{}{} END FIRST\n", program("caller.asm"), program(name))
        };
        fs::write("p", source).unwrap();
        let (own, [checked]) = compare(loadgo("run p"), [Some(loadgo("run p --check"))]);
        row(&[name, &own.time(), &times(&checked, &own)]);
    }
}

fn assemble() {
    sources::sic("large.asm", 200_000);
    sources::mips("large.s", 200_000);
    heading(&[
        "200,000 lines",
        "Time",
        "Memory",
        "GNU as ÷ loadgo",
        "sicasm ÷ loadgo",
    ]);
    for (job, arguments) in [
        ("SIC/XE, one pass", "large.asm"),
        ("SIC/XE, two passes", "large.asm --two-pass"),
        ("MIPS, one pass", "large.s"),
        ("MIPS, two passes", "large.s --two-pass"),
    ] {
        let gnu = tool("mipsel-linux-gnu-as", "large.s -o gnu.o");
        let sicasm = peer("SICASM", "-o peer.obj large.asm");
        let (own, peers) = compare(
            loadgo(&format!("asm {arguments} -o own.obj")),
            [gnu, sicasm],
        );
        assert!(
            peers
                .iter()
                .flatten()
                .chain([&own])
                .all(|cost| cost.status == 0)
        );
        let [gnu, sicasm] = peers.map(|peer| times(&peer, &own));
        row(&[job, &own.time(), &own.memory(), &gnu, &sicasm]);
    }
}

fn start() {
    fs::copy(in_project("programs/hello.asm"), "hello.asm").unwrap();
    let (version, [hello]) = compare(loadgo("--version"), [Some(loadgo("run hello.asm"))]);
    heading(&["`--version`", "`run hello.asm` ÷ `--version`"]);
    row(&[&version.time(), &times(&hello, &version)]);
}
