//! Grading a class.

use std::io::{Cursor, Write};

use pretty_assertions::assert_eq;

use crate::COPY;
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

#[test]
fn a_students_answer_is_found_among_many_files_and_named_if_there_are_two() {
    let (folder, right) = (Folder::new(), read("objects/fig2-18.obj"));
    for number in 0..70 {
        folder.write(format!("a/build/{number}.class"), [0]);
    }
    folder.write("a/out/copy.obj", &right);
    folder.write("b/copy.obj", right.replace("54900F", "54100F"));
    folder.write("b/handout.obj", &right);
    assert_eq!(
        folder
            .run(&format!("grade {COPY} a b --each --format csv"))
            .ok(),
        "submission,score,faults\na,100,\nb,100,\"handout.obj counts, not copy.obj\"\n"
    );
}

#[test]
fn short_records_that_go_back_for_a_block_are_no_fixups() {
    let folder = Folder::new();

    folder.write(
        "r.toml",
        "[[task]]\nreference = \"block-in-between.asm\"\nrequire_fixups = true\n",
    );
    let records = folder.read("block-in-between.obj");
    assert!(
        folder
            .run("grade r.toml block-in-between.obj --format csv")
            .ok()
            .ends_with(",0,not-one-pass\n")
    );
    folder
        .feed("check -", &format!("{records}E000003\n"))
        .assert_fails(1, "another entry point");
}

#[test]
fn a_zip_is_graded_whatever_is_in_it() {
    let folder = Folder::new();
    let right = read("objects/fig2-18.obj").into_bytes();
    let members: [(&str, &[u8]); 8] = [
        ("class/a/copy.obj", &right),
        (
            "class/b.zip",
            &zipped(&[("notes.txt", b"hello"), ("copy.obj", &right)]),
        ),
        ("class/c.obj", &vec![b'0'; 5 << 20]),
        ("class/d.obj", b""),
        ("class/e.obj", &read("objects/hanoi.obj").into_bytes()),
        ("class/=f\x1b[2J<b>.obj", b"\0"),
        ("class/.DS_Store", b"\0"),
        ("__MACOSX/class/._a", b"\0"),
    ];
    folder.write("class.zip", zipped(&members));
    folder.write("roster", "a\nabsent\n");
    let grade = |format: &str| {
        folder
            .run(&format!(
                "grade {COPY} class.zip --roster roster --feedback notes --format {format}"
            ))
            .ok()
    };
    let expected = "submission,score,faults\n'=f\u{FFFD}[2J<b>.obj,0,the file is not a text file\na,100,\nabsent,0,nothing was submitted\nb.zip,100,\n\
        c.obj,0,the file is larger than 4 MiB\nd.obj,0,the file is empty\ne.obj,0,different-program\n";
    assert_eq!(grade("csv"), expected);
    assert!(
        ["html", "junit", "text"]
            .map(grade)
            .iter()
            .all(|report| !report.contains('\x1b'))
    );
    assert!(
        ["html", "junit"]
            .map(grade)
            .iter()
            .all(|report| report.contains("&lt;b&gt;") && !report.contains("<b>.obj"))
    );
    assert_eq!(
        std::fs::read_dir(folder.path().join("notes"))
            .unwrap()
            .count(),
        7
    );
}

#[test]
fn a_mistake_in_a_rubric_names_its_line() {
    let folder = Folder::new();
    for (rubric, saying) in [
        ("[[task]]\nrefrence = \"x\"\n", "r.toml:2"),
        ("\n[[task]]\nreference = \"absent\"\n", "r.toml:2"),
        ("[[task]]\nmachine = \"z80\"\n", "sic, xe, mips"),
    ] {
        folder.write("r.toml", rubric);
        folder.run("grade r.toml objects").assert_fails(1, saying);
    }
}
