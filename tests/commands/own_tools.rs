//! `loadgo test`, and grading a class of tools. A shell script plays the student's assembler.

use crate::support::{BINARY, Folder};

fn assembler(after: &str) -> String {
    format!("'{BINARY}' asm --two-pass --machine sic {after}\n")
}

const FLAGS: &str = "test --machine sic --features indexing --dir hw";

#[test]
fn fixed_names_are_suggested_and_the_students_files_are_not_changed() {
    let folder = Folder::new();
    folder.write("hw/go", assembler("in.txt -o out.txt"));
    folder.write("hw/in.txt", "mine");
    let output = folder.run(&format!("{FLAGS} --source-name in.txt -- sh go"));
    assert!(
        output.out.contains("give --object-name out.txt"),
        "{}",
        output.out
    );
    folder
        .run(&format!(
            "{FLAGS} --source-name in.txt --object-name out.txt -- sh go"
        ))
        .ok();
    assert_eq!(folder.read("hw/in.txt"), "mine");
    assert!(!folder.path().join("hw/out.txt").exists());
    folder
        .run(&format!("{FLAGS} --source-name ../in.txt -- sh go"))
        .assert_fails(2, "inside");
}

#[test]
fn an_assembler_that_hangs_or_floods_is_stopped() {
    let folder = Folder::new();
    for (script, limit, words) in [
        ("sleep 1000 & wait", 0.1, "time limit"),
        ("yes", 100.0, "its limit"),
    ] {
        folder.write("hw/go", script);
        let report = folder
            .run(&format!("{FLAGS} --timeout {limit} --fail-fast -- sh go"))
            .out;
        assert!(report.contains(words), "{report}");
    }
}

#[test]
fn a_class_is_built_and_tested_only_when_that_is_allowed() {
    let folder = Folder::new();
    let rubric = "[[task]]\nsubmit = 'assembler'\nmachine = 'sic'\n\
                  features = ['indexing', 'records']\n\
                  build = ['cp', 'code', 'go']\ncommand = ['sh', 'go', '{source}']\n";
    folder.write("r.toml", rubric);
    folder.write("c/a/code", assembler("$1"));
    folder.write("c/b/code", format!("sed s/,X// $1 | {}", assembler("-")));
    folder.write("c/c/nothing", "");
    folder.write("c/d/.own", assembler("-"));
    folder.write("c/d/loadgo.toml", "command = ['sh', '.own']\n");
    folder
        .run("grade r.toml c")
        .assert_fails(2, "--run-submissions");
    folder
        .run("grade r.toml c --run-submissions --sandbox false")
        .assert_fails(2, "sandbox");
    let report = folder
        .run("grade r.toml c --run-submissions --sandbox env --format csv")
        .ok();
    for row in [
        "\na,100,",
        "\nb,50,index-bit",
        "\nc,,,,,,,the build fails",
        "\nd,100,",
    ] {
        assert!(report.contains(row), "{report}");
    }
}

#[test]
fn the_flags_of_a_courses_format_are_found_by_trying_them() {
    let folder = Folder::new();
    folder.write("hw/go", format!("grep -q '^-' $1 && {}", assembler("$1")));
    let report = folder.run("test --dir hw -- sh go {source}").out;
    assert!(
        report.contains("give --empty '-' --machine sic"),
        "{report}"
    );
    // This one takes any mark for a label, but knows only one as an operand.
    let script = "grep -q '^[-*]' $1 && sed 's/^[-*]*//; s/RSUB *[*].*/RSUB\\n RSUB/' $1 |";
    folder.write("hw/go", format!("{script} {}", assembler("-")));
    let report = folder.run(&format!("{FLAGS} -- sh go {{source}}")).out;
    assert!(report.contains("give --empty '-'"), "{report}");
    folder.write("hw/go", format!("grep -q '  ' $1 || {}", assembler("$1")));
    let flags = "--machine sic --features basics --columns 1,9,17 --dir hw";
    let report = folder.run(&format!("test {flags} -- sh go {{source}}")).out;
    assert!(report.contains("(in place of your columns)"), "{report}");
}

#[test]
fn a_crash_is_shown_and_is_not_taken_for_a_wrong_header() {
    let folder = Folder::new();
    folder.write(
        "hw/go",
        "echo HTEST__001000000000; echo 'KeyError: 7' >&2; exit 3",
    );
    let report = folder.run(&format!("{FLAGS} -- sh go")).out;
    assert!(
        report.contains("`sh go` ends with exit status 3"),
        "{report}"
    );
    assert!(report.contains("| KeyError: 7") && !report.contains("header-length"));
}

#[test]
fn a_test_of_errors_needs_another_behaviour_than_a_right_source_gets() {
    let folder = Folder::new();
    let accepts = assembler("$1 2>&- || echo T00100003000000");
    folder.write("hw/go", format!("{accepts}exit 1"));
    let arguments = "test --machine sic --features errors --dir hw -- sh go {source}";
    assert!(folder.run(arguments).out.contains("0 of 6 tests passed"));
    folder.write("hw/go", assembler("$1 || exit 2") + "exit 1");
    folder.run(arguments).ok();
}

#[cfg(target_os = "linux")]
#[test]
fn a_side_file_is_limited_and_a_process_in_another_session_is_ended() {
    let folder = Folder::new();
    let number = folder.path().join("number");
    let escape = format!(
        "setsid sh -c 'echo $$ >{}; cd /; exec sleep 99' &",
        number.display()
    );
    let wait = format!("until test -s {}; do sleep 0.01; done", number.display());
    folder.write("hw/go", format!("{escape}\n{wait}\nyes >side.txt"));
    let report = folder.run(&format!("{FLAGS} --only indexed -- sh go")).out;
    assert!(report.contains("its limit"), "{report}");
    let command = std::fs::read(format!("/proc/{}/cmdline", folder.read("number").trim()));
    assert!(command.unwrap_or_default().is_empty());
}

#[test]
fn loaders_and_macro_processors_are_graded_with_weights_and_own_sources() {
    let folder = Folder::new();
    let source = "; The course's own.\nPUT MACRO\n STA SECRET\n MEND\nP START 0\n PUT\n END\n";
    folder.write("own.asm", source);
    let rubric = "[[task]]\nsubmit = 'loader'\nfeatures = ['sections']\n\
                  command = ['sh', 'load', '{address}', '{objects}']\n\
                  [[task]]\nsubmit = 'macro-processor'\nfeatures = ['arguments']\n\
                  sources = ['own.asm']\ncomment_sign = ';'\nweights = { own = 3 }\n\
                  command = ['sh', 'expand']\n";
    folder.write("r.toml", rubric);
    folder.write(
        "ann/load",
        format!("at=$1; shift; '{BINARY}' load --at $at \"$@\""),
    );
    folder.write(
        "ann/expand",
        format!("sed '/^;/d; s/STA SECRET/STX SECRET/' | '{BINARY}' expand -"),
    );
    let arguments = "grade r.toml --each ann --run-submissions";
    let report = folder
        .run(&format!("{arguments} --format csv --feedback n"))
        .ok();
    assert!(report.contains("\nann,62.5,100,25,"), "{report}");
    assert!(
        folder
            .read("n/ann.feedback.txt")
            .contains("`sh expand` ends with exit status 0")
    );
    assert!(
        !folder
            .run(&format!("{arguments} --format gradescope"))
            .ok()
            .contains("SECRET")
    );
    folder.write("r.toml", format!("{rubric}reference = 'own.asm'\n"));
    folder
        .run(arguments)
        .assert_fails(1, "does not use `reference`");
}

#[test]
fn a_loader_may_expect_names_with_padding_or_without() {
    let load = format!("'{BINARY}' load --at \"$@\"\n");
    for refused in ["' $'", "'^M.*+[A-Z]\\{1,5\\}$'"] {
        let folder = Folder::new();
        let script = format!("cat *.obj | grep -q {refused} && exit 1\n{load}");
        folder.write("hw/go", script);
        let flags = "--tool loader --features sections --dir hw";
        folder
            .run(&format!("test {flags} -- sh go {{address}} {{objects}}"))
            .ok();
    }
}

#[test]
fn a_mistake_that_spoils_every_output_costs_a_quarter() {
    let folder = Folder::new();
    let task = "submit = 'assembler'\nmachine = 'sic'\ncommand = ['sh', 'go', '{source}']\n";
    folder.write("r.toml", format!("[[task]]\n{task}"));
    folder.write("c/a/go", assembler("$1 | grep -v ^H"));
    let report = folder
        .run("grade r.toml c --run-submissions --format csv")
        .ok();
    let score = report.lines().nth(1).and_then(|row| row.split(',').nth(1));
    let score: f64 = score.unwrap().parse().unwrap();
    assert!((50.0..=75.0).contains(&score), "{report}");
}

#[test]
fn a_hint_about_the_name_of_the_output_works_when_it_is_followed() {
    let folder = Folder::new();
    folder.write("hw/go", assembler("$1 -o $2.obj"));
    let hint = folder
        .run(&format!("{FLAGS} -- sh go {{source}} {{object}}"))
        .out;
    let flag = "--object-name source.obj.obj";
    assert!(
        hint.contains(&format!("{flag} (with source.obj in place of")),
        "{hint}"
    );
    folder
        .run(&format!("{FLAGS} {flag} -- sh go {{source}} source.obj"))
        .ok();
}

#[test]
fn a_loader_may_add_its_address_to_an_absolute_program_as_the_books_does() {
    let folder = Folder::new();
    folder.write("hw/go", format!("test $1 = 0 && '{BINARY}' load $2\n"));
    let report =
        folder.run("test --tool loader --features absolute --dir hw -- sh go {address} {objects}");
    assert!(report.out.contains("6 of 6"), "{}", report.out);
}

#[test]
fn a_wrong_length_in_every_header_costs_less_than_wrong_code() {
    let folder = Folder::new();
    let task = "submit = 'assembler'\nmachine = 'sic'\ncommand = ['sh', 'go', '{source}']\n";
    folder.write("r.toml", format!("[[task]]\n{task}"));
    folder.write("c/a/go", assembler("$1 | sed '/^H/s/.....$/0FFFF/'"));
    let report = folder
        .run("grade r.toml c --run-submissions --format csv")
        .ok();
    assert!(report.contains("\na,93.7,header-length"), "{report}");
}

#[test]
fn a_silent_crash_is_no_report_of_an_error() {
    let folder = Folder::new();
    folder.write("hw/go", assembler("$1 2>&- || kill -SEGV $$"));
    let arguments = "test --machine sic --features errors --dir hw -- sh go {source}";
    let report = folder.run(arguments).out;
    assert!(report.contains("crashes on a faulty input"), "{report}");
    assert!(report.contains("0 of 6 tests passed"), "{report}");
}

#[test]
fn a_dump_of_half_bytes_may_end_with_a_short_row() {
    let folder = Folder::new();
    folder.write("p.asm", "P START 4000\n WORD 1\n BYTE X'FA'\n END\n");
    folder.write("dump", "0x4000 0 0 0 0 0 1\n0x4003 F A\n");
    folder.run("diff --as memory p.asm dump").ok();
}

#[test]
fn a_crash_at_one_operation_blocks_no_test_that_lacks_it() {
    let folder = Folder::new();
    let refusal = "grep -q 'MUL\\|^BACK' $1 && exit 1\n";
    folder.write("hw/go", format!("{refusal}{}", assembler("$1")));
    let flags = "--machine sic --features instructions,labels --dir hw";
    let report = folder.run(&format!("test {flags} -- sh go {{source}}")).out;
    assert!(report.contains("== label-with-no-operand"), "{report}");
    assert!(!report.contains("BLOCKED"), "{report}");
}

#[test]
fn an_exported_table_is_right_for_its_source() {
    for (kind, ending) in [
        ("listing", "lst"),
        ("intermediate", "int"),
        ("symbols", "sym"),
    ] {
        let folder = Folder::new();
        folder
            .run(&format!(
                "test --machine sic --as {kind} --features indexing --export e"
            ))
            .ok();
        let mut files = std::fs::read_dir(folder.path().join("e")).unwrap();
        let source = files.next().unwrap().unwrap().path().with_extension("asm");
        let [source, table] =
            [&source, &source.with_extension(ending)].map(|it| it.display().to_string());
        folder
            .run(&format!("diff {source} {table} --as {kind} --machine sic"))
            .ok();
    }
}
