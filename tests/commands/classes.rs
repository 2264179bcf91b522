//! Finding a class's files: archives, rosters, gradebooks and autograders.

use std::io::{Cursor, Write};

use pretty_assertions::assert_eq;

use crate::COPY;
use crate::reviews::scores;
use crate::support::{Folder, read};

fn zipped(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        zip.start_file(*name, zip::write::SimpleFileOptions::default())
            .unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn tarred(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for (name, bytes) in members {
        let mut header = tar::Header::new_ustar();
        header.set_size(bytes.len() as u64);
        builder.append_data(&mut header, name, *bytes).unwrap();
    }
    builder.into_inner().unwrap()
}

fn compressed(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn right() -> Vec<u8> {
    read("objects/fig2-18.obj").into_bytes()
}

fn wrong() -> Vec<u8> {
    read("objects/fig2-18.obj")
        .replace("54900F", "54100F")
        .into_bytes()
}

/// The rows of the CSV report, without its header.
fn rows(folder: &Folder, arguments: &str) -> Vec<String> {
    let report = folder
        .run(&format!("grade {COPY} {arguments} --format csv"))
        .ok();
    let rows = report.lines().skip(1);
    rows.map(|row| row.trim_end_matches(',').to_owned())
        .collect()
}

#[test]
fn students_own_archives_find_their_owners_as_they_do_in_a_folder() {
    let folder = Folder::new();
    folder.write("own/kroe.zip", zipped(&[("p.obj", &right())]));
    folder.write(
        "own/jdoe.tar.gz",
        compressed(&tarred(&[("p.obj", &wrong())])),
    );
    folder.write("list.txt", "kroe\njdoe\n");
    let each = rows(
        &folder,
        "own/jdoe.tar.gz own/kroe.zip --each --roster list.txt",
    );
    assert!(
        each[0].contains(",79.2") && each[1].contains(",100"),
        "{each:?}"
    );
    assert_eq!(each, rows(&folder, "own --roster list.txt"));
}

#[test]
fn a_students_answer_is_found_among_many_files_and_named_if_there_are_two() {
    let folder = Folder::new();
    for number in 0..7 {
        folder.write(format!("a/build/{number}.class"), [0]);
    }
    for number in 0..300 {
        folder.write(format!("c/a/{number}.java"), "class A {}");
    }
    folder.write("a/out/copy.obj", right());
    folder.write("b/copy.obj", wrong());
    folder.write("b/handout.obj", right());
    folder.write("c/z.obj", right());
    let rows = rows(&folder, "a b c --each");
    assert!(rows[0].ends_with("copy.obj scores 79.2, handout.obj scores 100\""));
    assert!(rows[1].starts_with("a,100,,,,,\"build/0.class, "));
    assert!(rows[1].ends_with("and 2 more (the file is not a text file)\""));
    assert!(
        rows[2].starts_with("c,100,") && rows[2].contains("too many files"),
        "{rows:?}"
    );
}

#[test]
fn a_zip_is_graded_whatever_is_in_it() {
    let folder = Folder::new();
    let members: [(&str, &[u8]); 9] = [
        ("class/a/copy.obj", &right()),
        ("class\\a\\empty\\", b""),
        (
            "class/b.zip",
            &zipped(&[("notes.txt", b"hello"), ("copy.obj", &right())]),
        ),
        ("class/c.obj", &vec![b'0'; 5 << 20]),
        ("class/d.obj", b""),
        ("class/e.obj", &read("objects/hanoi.obj").into_bytes()),
        ("class/=f\x1b[2J<b>.obj", b"\0"),
        ("class/.DS_Store", b"\0"),
        ("__MACOSX/class/._a", b"\0"),
    ];
    folder.write("class.zip", zipped(&members));
    folder.write("roster", "a\nabsent\nb\nc\nd\ne\n");
    let arguments = "class.zip --roster roster --feedback notes";
    assert_eq!(
        rows(&folder, arguments),
        [
            "'=f\u{FFFD}[2J<b>.obj,,,,,,,it is not known whose work this is; \
             the file is not a text file",
            "absent,,,,,,,\"no work was found, \
             but =f\u{FFFD}[2J<b>.obj may be this student's or their team's\"",
            "c.obj,,,,,,,the file is larger than 4 MiB",
            "a,100",
            "b.zip,100,,,,,b.zip/notes.txt (the file holds no object program that can be read)",
            "d.obj,0,the file is empty",
            "e.obj,0,different-program",
        ]
    );
    for format in ["html", "junit", "text"] {
        let report = folder
            .run(&format!("grade {COPY} {arguments} --format {format}"))
            .ok();
        assert!(!report.contains('\x1b'));
        assert_eq!(report.contains("<b>.obj"), format == "text");
    }
    assert_eq!(
        std::fs::read_dir(folder.path().join("notes"))
            .unwrap()
            .count(),
        7
    );
}

#[test]
fn archives_may_lie_three_deep_and_no_deeper() {
    let folder = Folder::new();
    let three = zipped(&[(
        "b.tgz",
        &compressed(&tarred(&[("c.zip", &zipped(&[("p.obj", &right())]))])),
    )]);
    folder.write(
        "class.tar",
        tarred(&[("a.zip", &three), ("b.zip", &zipped(&[("a.zip", &three)]))]),
    );
    assert_eq!(
        rows(&folder, "class.tar"),
        [
            "b.zip,,,,,,,the archive cannot be read: it lies inside 3 other archives",
            "a.zip,100",
        ]
    );
}

#[test]
fn a_damaged_class_archive_is_refused_and_a_damaged_students_is_not() {
    let folder = Folder::new();
    let members: [(&str, &[u8]); 2] = [("a/p.obj", &right()), ("b/p.obj", &right())];
    let (zip, tar) = (zipped(&members), tarred(&members));
    let mut flipped = zip.clone();
    flipped[60] ^= 1;
    let whole = compressed(&tar);
    for (name, bytes) in [
        ("cut.zip", &zip[..zip.len() - 30]),
        ("empty.zip", &[]),
        // This one ends exactly after its first member.
        ("cut.tar", &tar[..1024]),
        ("cut.tgz", &whole[..whole.len() - 5]),
    ] {
        folder.write(name, bytes);
        folder
            .run(&format!("grade {COPY} {name}"))
            .assert_fails(2, name);
    }
    folder.write("flipped.zip", flipped);
    let expected = ["a,,,,,,,corrupt deflate stream", "b,100"];
    assert_eq!(rows(&folder, "flipped.zip"), expected);
    assert!(rows(&folder, "cut.zip --each")[0].contains("the archive cannot be read"));
}

#[cfg(unix)]
#[test]
fn names_that_are_not_utf8_stay_apart_and_a_students_link_is_not_followed() {
    use std::os::unix::ffi::OsStrExt;
    let folder = Folder::new();
    folder.write(std::ffi::OsStr::from_bytes(b"c/Ren\xE9/p.obj"), right());
    folder.write(std::ffi::OsStr::from_bytes(b"c/Ren\xE8/p.obj"), "");
    folder.write("c/link/.hidden", "");
    let reference = folder.path().join("objects/fig2-18.obj");
    std::os::unix::fs::symlink(reference, folder.path().join("c/link/p.obj")).unwrap();
    let rows = rows(&folder, "c");
    assert_eq!(rows[1..], ["Ren%E8,0,the file is empty", "Ren%E9,100"]);
    assert!(rows[0].starts_with("link,,") && rows[0].contains("this is a link"));
}

fn canvas_export() -> Folder {
    let folder = Folder::new();
    folder.write(
        "c.zip",
        zipped(&[
            ("roekim_101_9001_p.obj", &right()),
            ("roekim_LATE_202_9002_p.obj", &wrong()),
        ]),
    );
    folder
}

#[test]
fn a_sites_export_gives_names_and_ids_unless_it_is_called_plain() {
    let folder = canvas_export();
    let expected = [
        "roekim_101,100,,roekim,101,no",
        "roekim_202,79.2,index-bit,roekim,202,yes",
    ];
    assert_eq!(rows(&folder, "c.zip"), expected);
    folder.write(
        "outer.zip",
        zipped(&[(
            "c.zip",
            &std::fs::read(folder.path().join("c.zip")).unwrap(),
        )]),
    );
    assert_eq!(rows(&folder, "outer.zip"), expected);
    assert_eq!(
        rows(&folder, "c.zip --site plain")[0],
        "roekim_101_9001_p.obj,100"
    );
}

#[test]
fn a_gradebook_comes_back_with_only_one_column_changed() {
    let folder = canvas_export();
    let book = |first: &str, second: &str| {
        format!(
            "\u{FEFF}Student,ID,Section,HW (5),Quiz (6)\r\n    Points Possible,,,20,9\r\n\
             \"Roe, Kim\",202,B,{first},=1\r\n\"Doé, Jo\",7,A,{second},2\r\n"
        )
    };
    let utf16 = book("", "3")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect::<Vec<u8>>();
    folder.write("book.csv", utf16);
    let grade = |column: &str| {
        folder.run(&format!(
            "grade {COPY} c.zip --roster book.csv --format gradebook --column {column}"
        ))
    };
    let output = grade("HW");
    assert!(output.err.contains("roekim_101"), "{}", output.err);
    assert_eq!(output.ok(), book("15.84", "3"));
    grade("Homework").assert_fails(2, "`HW (5)`");
    folder.write("book.csv", b"Student,ID\nDo\xE9,7\n");
    grade("HW").assert_fails(2, "CSV UTF-8");
}

#[test]
fn fail_under_sets_the_status() {
    let folder = canvas_export();
    folder
        .run(&format!("grade {COPY} c.zip --fail-under 79.2"))
        .ok();
    folder
        .run(&format!("grade {COPY} c.zip --fail-under 79.3"))
        .assert_fails(1, "");
}

#[cfg(unix)]
#[test]
fn the_example_autograder_writes_gradescopes_results() {
    let folder = Folder::new();
    let root = folder.path().join("autograder");
    folder.write(
        "autograder/source/rubric.toml",
        read("programs/class/rubric.toml").replace("../", ""),
    );
    folder.write("autograder/source/fig2-18.asm", read(COPY));
    folder.write("autograder/submission/copy.obj", right());
    folder.write("autograder/results/results.json", "");
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_loadgo"), root.join("source/loadgo")).unwrap();
    for script in ["setup.sh", "run_autograder"] {
        let mut bash = std::process::Command::new("bash");
        bash.arg(format!("programs/class/gradescope/{script}"))
            .env("AUTOGRADER", &root);
        folder.spawn(&mut bash, "").ok();
    }
    let results: serde_json::Value =
        serde_json::from_str(&folder.read("autograder/results/results.json")).unwrap();
    let [records, program] = [&results["tests"][0], &results["tests"][1]];
    assert_eq!(
        [&results["score"], &records["score"], &program["max_score"]],
        [3.0, 3.0, 1.0]
    );
    assert_eq!(
        [
            &records["status"],
            &program["status"],
            &program["output_format"]
        ],
        ["passed", "failed", "text"]
    );
}

#[test]
fn attempts_with_dates_in_another_language_are_one_students_and_have_no_order() {
    for date in [
        "28 févr. 2026 2105",
        "28 de febrero de 2026 2105",
        "3 marraskuuta 2025 905",
    ] {
        let folder = Folder::new();
        folder.write(format!("c/15-7 - Cy Ng - {date} - p.obj"), wrong());
        folder.write("c/15-7 - Cy Ng - Mar 2, 2026 905 AM - p.obj", right());
        folder.write(format!("c/16-7 - Jo Doe - {date} - p.obj"), right());
        let rows = scores(&folder, &format!("{COPY} c"));
        assert_eq!(rows, ["15-7 - Cy Ng ", "16-7 - Jo Doe 100"]);
    }
}

#[test]
fn blackboard_is_read_in_another_language_and_a_wrong_site_is_refused() {
    let folder = Folder::new();
    folder.write("c/HW 1_kroe_poging_2026-03-01-10-00-00_p.obj", wrong());
    folder.write("c/HW 1_kroe_poging_2026-03-02-10-00-00_p.obj", right());
    assert_eq!(scores(&folder, &format!("{COPY} c")), ["HW 1_kroe 100"]);
    let output = folder.run(&format!("grade {COPY} c --site moodle"));
    assert!(output.err.contains("no file is named as"), "{}", output.err);
}

#[test]
fn a_link_in_a_readme_may_be_the_answer_to_another_task() {
    let folder = Folder::new();
    folder.write("copy.asm", read(COPY));
    let task =
        |name| format!("[[task]]\nreference = 'copy.asm'\nname = '{name}'\nfile = '{name}.obj'\n");
    folder.write("r.toml", task("a") + &task("b"));
    for (student, link) in [
        ("ann", "example.org/b"),
        ("bob", "classroom.github.com/a/x"),
    ] {
        folder.write(format!("c/{student}/a.obj"), right());
        folder.write(
            format!("c/{student}/README.md"),
            format!("See https://{link}"),
        );
    }
    assert_eq!(scores(&folder, "r.toml c"), ["ann ", "bob 50"]);
}
