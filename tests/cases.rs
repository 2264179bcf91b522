//! Each file in `tests/cases` is a small program whose comments say what the result must be. A
//! source goes through all three strategies, and `diff` must accept its own listing and tables.
//!
//! | Comment | Meaning |
//! |---|---|
//! | `flags: ...` | For every command. |
//! | `expect: CODE` | This line gets that error or warning, and no other line gets any. |
//! | `expect: line N CODE` | The same for line N of a record file, which cannot hold a comment. |
//! | `expect: fault CODE` | Running it stops at this line. |
//! | `expect: check CODE` | `run --check` blames this line, and no other. |
//! | `expect: clean` | `run --check` blames no line. |
//! | `expect: memory ADDRESS HEX...` | What is loaded. |
//! | `expect: record RECORD...` | Records that follow one another in the object program. |
//! | `expect: prints TEXT` | All of its output. |
//! | `expect: says TEXT` | Part of a diagnostic. |

mod support;

use std::path::PathBuf;
use std::process::ExitCode;

use libtest_mimic::{Arguments, Trial};
use pretty_assertions::assert_eq;
use support::{Folder, cells, files_under, read, root};

/// The line and code of each diagnostic. The comments of a record file get `skipped-line` warnings,
/// which are left out.
fn diagnosed(report: &str) -> Vec<(usize, &str)> {
    let line_of = |text: &'_ str| -> Option<usize> {
        text.split_once("--> p:")?.1.split(':').next()?.parse().ok()
    };
    let each = report
        .split("\n\n")
        .filter_map(|text| Some((line_of(text)?, text.split(['[', ']']).nth(1)?)));
    each.filter(|(_, code)| *code != "skipped-line").collect()
}

fn check(folder: &Folder, name: &str, text: &str) {
    let flags = text
        .lines()
        .find_map(|line| Some(line.split_once("flags: ")?.1))
        .unwrap_or_default();
    let run = |command: &str| folder.run(&format!("{command} {flags}"));
    folder.write("p", text);
    let loaded = run("load p");
    let mut programs = vec!["p"];
    let is_source = !name.ends_with(".obj");
    let assemblies: &[_] = if is_source {
        &[("", "one"), ("--two-pass", "two")]
    } else {
        &[]
    };
    for &(passes, object) in assemblies {
        let mut assembled = run(&format!("asm p {passes} -o {object}"));
        let reminder = assembled.err.find("note: give --dialect");
        assembled
            .err
            .truncate(reminder.unwrap_or(assembled.err.len()));
        assert_eq!(
            (assembled.status, &assembled.err),
            (loaded.status, &loaded.err),
            "{name}"
        );
        programs.push(object);
    }
    if is_source && loaded.status == 0 && !flags.contains("--at") {
        run("asm p --two-pass -o two --listing listing --symbols symbols --intermediate first");
        for table in [
            "listing --as listing",
            "symbols --as symbols",
            "symbols --as literals",
            "first --as intermediate",
        ] {
            assert_eq!(run(&format!("diff p {table}")).out, "", "{name}: {table}");
        }
    }
    let expectations: Vec<(usize, &str)> = (1..)
        .zip(text.lines())
        .filter_map(|(number, line)| Some((number, line.split_once("expect: ")?.1)))
        .collect();
    let mut diagnostics = Vec::new();
    let mut mistakes: Option<Vec<(usize, &str)>> = None;
    for &(number, expectation) in &expectations {
        match expectation.split_once(' ').unwrap_or((expectation, "")) {
            ("line", rest) => diagnostics.extend(
                rest.split_once(' ')
                    .map(|(number, code)| (number.parse().unwrap(), code)),
            ),
            ("fault", code) => assert_eq!(diagnosed(&run("run p").err), [(number, code)], "{name}"),
            ("check", code) => mistakes.get_or_insert_default().push((number, code)),
            ("clean", _) => mistakes = Some(Vec::new()),
            ("says", words) => assert!(
                run("run p").err.contains(words),
                "{name}: {}",
                run("run p").err
            ),
            ("record", records) => {
                let squeezed = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
                assert!(
                    squeezed(&folder.read("one")).contains(&squeezed(records)),
                    "{name}: {}",
                    folder.read("one")
                );
            }
            ("prints", output) => {
                for program in programs.iter() {
                    assert_eq!(
                        run(&format!("run {program}")).ok(),
                        output.replace("\\n", "\n"),
                        "{name}"
                    );
                }
            }
            ("memory", rest) => {
                let (address, wanted) = rest.split_once(' ').unwrap();
                let address = u32::from_str_radix(address, 16).unwrap();
                let wanted = wanted.replace(' ', "");
                for program in &programs {
                    let cells = cells(&run(&format!("load {program}")).ok());
                    let found: String = (address..)
                        .take(wanted.len() / 2)
                        .map(|address| cells.get(&address).map_or("xx", String::as_str))
                        .collect();
                    assert_eq!(found, wanted, "{name}");
                }
            }
            (code, _) => diagnostics.push((number, code)),
        }
    }
    if let Some(mistakes) = mistakes {
        let [plain, checked] =
            ["", "--check"].map(|flag| run(&format!("run p --max-steps 9999 {flag}")));
        assert_eq!(
            (plain.status, &plain.out),
            (checked.status, &checked.out),
            "{name}"
        );
        let mut found = diagnosed(checked.err.strip_suffix(&plain.err).unwrap());
        found.sort();
        assert_eq!(found, mistakes, "{name}: {}", checked.err);
    }
    assert!(!expectations.is_empty(), "{name} expects nothing");
    assert_eq!(
        diagnosed(&loaded.err),
        diagnostics,
        "{name}: {}",
        loaded.err
    );
}

/// Makes each file a test, with a name such as `sic/addressing-modes.asm`.
fn main() -> ExitCode {
    let test = |path: PathBuf| {
        let name = path.strip_prefix(root().join("tests/cases")).unwrap();
        let name = name.to_string_lossy().replace('\\', "/");
        Trial::test(name.clone(), move || {
            check(&Folder::new(), &name, &read(&path));
            Ok(())
        })
    };
    let tests = files_under("tests/cases").into_iter().map(test).collect();
    libtest_mimic::run(&Arguments::from_args(), tests).exit_code()
}
