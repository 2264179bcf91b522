//! Files that the instructor may have handed out earn nothing.

use pretty_assertions::assert_eq;

use crate::COPY;
use crate::reviews::{right, scores, wrong};
use crate::support::{Folder, read};

#[test]
fn a_starter_file_or_text_around_an_answer_gives_no_certain_score() {
    let folder = Folder::new();
    folder.write("c/ann/tests/sample_output.obj", right());
    folder.write("c/ann/README.md", "Write an assembler.");
    folder.write("c/bob/example/format.obj", wrong());
    folder.write(
        "c/cy/p.obj",
        format!("{}Press any key to continue", right().trim_end()),
    );
    assert_eq!(
        scores(&folder, &format!("{COPY} c")),
        ["ann ", "bob ", "cy "]
    );
    folder.write("sample.asm", read(COPY));
    assert_eq!(scores(&folder, "sample.asm c")[0], "ann ");
    folder.write("own/ann/sample.obj", right());
    folder.write("own/bob/expected/p.obj", right());
    folder.write("own/bob/p.obj", right());
    assert_eq!(scores(&folder, "sample.asm own"), ["ann 100", "bob 100"]);

    let start = "bb/HW_co_attempt_2026-03-02-10-00-00";
    let receipt = format!(
        "Name: Co (co)\nSubmission Field:\n\nComments:\n{}\nFiles:",
        right()
    );
    folder.write(format!("{start}.txt"), receipt);
    folder.write(format!("{start}_p.obj"), wrong());
    assert_eq!(scores(&folder, &format!("{COPY} bb")), ["HW_co "]);
}

#[test]
fn a_file_that_was_handed_out_earns_nothing_and_is_no_rival() {
    let folder = Folder::new();
    for (student, own) in [("idle", String::new()), ("tried", wrong())] {
        folder.write(format!("c/{student}/answers/a/p.obj"), right());
        folder.write(format!("c/{student}/mine.txt"), own);
    }
    folder.write("c/changed/answers/a/p.obj", wrong());
    folder.write("c/zipped/solution/p.obj", right());
    assert_eq!(
        scores(&folder, &format!("{COPY} c")),
        ["idle ", "tried ", "changed 79.2", "zipped 100"]
    );
    for pattern in ["answers", "./answers/", "**/answers/*", "a\\p.obj"] {
        let rubric = format!("handouts = ['{pattern}']\n[[task]]\nreference = '{COPY}'\n");
        folder.write("r.toml", rubric);
        assert_eq!(
            scores(&folder, "r.toml c"),
            ["changed ", "idle 0", "tried 79.2", "zipped 100"]
        );
    }
}

#[test]
fn a_name_suggests_a_handout_only_if_nothing_else_explains_it() {
    let folder = Folder::new();
    folder.write("c/Sam Sample_7_assignsubmission_file/sample.obj", right());
    folder.write("c/Jo Doe_8_assignsubmission_file/sample.obj", right());
    let rows = scores(&folder, &format!("{COPY} c"));
    assert!(rows[0].starts_with("Jo Doe") && rows[0].ends_with(' ') && rows[1].ends_with(" 100"));
    folder.write(
        "r.toml",
        format!("handouts = []\n[[task]]\nreference = '{COPY}'\n"),
    );
    assert!(scores(&folder, "r.toml c")[0].ends_with(" 100"));
}

#[test]
fn no_doubt_about_a_handout_gives_a_certain_score() {
    let folder = Folder::new();
    folder.write("c/key/answer_key.obj", right());
    folder.write("c/quoted/README.md", format!("Print this:\n{}", right()));
    folder.write("c/rewritten/given.txt", right());
    folder.write("c/second/docs/p.obj", right());
    folder.write("c/second/out.txt", wrong());
    folder.write("c/untouched/starter/p.obj", right());
    folder.write("c/untouched/README.md", "Write an assembler.");
    let task = format!("[[task]]\nreference = '{COPY}'\nfile = '*.obj'\n");
    folder.write(
        "r.toml",
        format!("handouts = ['starter', 'given.txt', 'oops']\n{task}"),
    );
    let rows = ["key ", "quoted ", "rewritten ", "second ", "untouched 0"];
    assert_eq!(scores(&folder, "r.toml c"), rows);
    let notes = folder.run("grade r.toml c").err;
    assert!(
        notes.contains("`oops`") && !notes.contains("`starter`"),
        "{notes}"
    );
}

#[test]
fn a_program_that_quotes_the_answer_needs_review() {
    let folder = Folder::new();
    folder.write("c/ann/asm.c", format!("/* Expected:\n{}*/\n", right()));
    folder.write("c/bob/p.obj", right());
    assert_eq!(scores(&folder, &format!("{COPY} c")), ["ann ", "bob 100"]);
}

#[test]
fn a_text_that_sets_the_task_and_a_lone_backup_need_review() {
    let folder = Folder::new();
    folder.write(
        "c/ann/a1.txt",
        format!("Your program must print:\n{}", right()),
    );
    folder.write("c/bob/p.obj~", right());
    folder.write("c/cy/a1.txt", format!("The object program:\n{}", right()));
    let rows = scores(&folder, &format!("{COPY} c"));
    assert_eq!(rows, ["ann ", "bob ", "cy 100"]);
}

#[test]
fn a_changed_handout_is_a_rival_and_an_untouched_one_is_not() {
    let folder = Folder::new();
    let rubric = format!("handouts = ['out.obj']\n[[task]]\nreference = '{COPY}'\n");
    folder.write("r.toml", rubric);
    let original = wrong().replace("E00", "E01");
    folder.write("out.obj", &original);
    for (student, handout) in [("ann", right()), ("bob", original.replace('\n', "\r\n"))] {
        folder.write(format!("c/{student}/out.obj"), handout);
        folder.write(format!("c/{student}/try.obj"), wrong());
    }
    folder.write("c/cy/out.obj", original);
    assert_eq!(scores(&folder, "r.toml c"), ["ann ", "bob 79.2", "cy 0"]);
}

#[test]
fn an_attempt_beside_a_folder_is_seen_whatever_its_name_starts_with() {
    for name in ["mine.obj", "output.obj"] {
        let folder = Folder::new();
        folder.write("c/ann/out/p.obj", right());
        folder.write(format!("c/ann/{name}"), wrong());
        let rubric = format!("[[task]]\nreference = '{COPY}'\nfile = 'p.obj'\n");
        folder.write("r.toml", rubric);
        assert_eq!(scores(&folder, "r.toml c"), ["ann "], "{name}");
    }
}
