//! What dropped files are taken for. `web/tests` compares the grades with those of the command.

use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use crate::workbench::Workbench;

const COPY: &str = include_str!("../../../programs/fig2-18.asm");
const RIGHT: &str = include_str!("../../../objects/fig2-18.obj");

fn zip(names: &[&str]) -> Vec<u8> {
    let files = names
        .iter()
        .map(|name| (name.to_string(), RIGHT.to_owned()));
    super::zipped(&Vec::from_iter(files)).unwrap()
}

fn grade(class: &[(&str, &[u8])]) -> Value {
    let mut workbench = Workbench::with(&[], json!({}));
    workbench.attach("copy.asm".into(), COPY.into());
    let mut roles = vec!["reference"];
    for &(name, bytes) in class {
        workbench.attach(name.into(), bytes.into());
        roles.push("submission");
    }
    let choices = json!({
        "roles": roles, "site": "", "nameUntil": "", "each": null, "rosterColumns": "",
        "column": "", "decisions": [],
    });
    workbench.ask(json!({ "ask": "grade", "choices": choices }))
}

fn submissions(class: &[(&str, &[u8])]) -> Vec<Value> {
    let work = grade(class)["work"].take();
    work.as_array()
        .unwrap()
        .iter()
        .map(|it| it["submission"].clone())
        .collect()
}

#[test]
fn an_archive_is_a_class_only_if_it_is_alone_or_an_export() {
    let (own, plain) = (
        zip(&["copy.obj", "old/copy.obj"]),
        zip(&["ann.obj", "bob.obj"]),
    );
    let export = zip(&["roekim_101_9001_copy.obj", "doejo_102_9002_copy.obj"]);
    assert_eq!(submissions(&[("all.zip", &plain)]), ["ann.obj", "bob.obj"]);
    assert_eq!(
        submissions(&[("ann.zip", &own), ("bob.zip", &own)]),
        ["ann.zip", "bob.zip"]
    );
    assert_eq!(
        submissions(&[("export.zip", &export), ("late.zip", &own)]),
        ["late.zip", "doejo_102", "roekim_101"]
    );
    let more = zip(&[
        "foxbo_LATE_107_9101_copy.obj",
        "foxbo_LATE_107_9102_notes.txt",
    ]);
    assert_eq!(
        submissions(&[("export.zip", &export), ("more.zip", &more)]),
        ["doejo_102", "foxbo_107", "roekim_101"]
    );
    // One damaged archive affects only its own student.
    assert_eq!(
        submissions(&[("ann.zip", b"PK"), ("bob.zip", &own)]),
        ["ann.zip", "bob.zip"]
    );
}

#[test]
fn a_file_among_the_submissions_is_moved_only_if_it_is_no_students() {
    let class = zip(&["ann.obj", "bob.obj", "cy.obj"]);
    for (name, text, role) in [
        ("names.txt", "ann\nbob\ncy\ndi\n", json!("roster")),
        ("book.csv", "Username,HW 1\nann,\nbob,\n", json!("roster")),
        (
            "mine.csv",
            "submission,score\nann.obj,50\n",
            json!("overrides"),
        ),
        (
            "mine.csv",
            "submission,score\nann.obj,500\n",
            json!("overrides"),
        ),
        (
            "r.toml",
            "[[task]]\nreference = 'copy.asm'\n",
            json!("reference"),
        ),
        ("di.csv", "Name,Value\nFIRST,200F\n", Value::Null),
        ("di.txt", "ann\nhelped me\n", Value::Null),
    ] {
        let outcome = grade(&[("all.zip", &class), (name, text.as_bytes())]);
        assert_eq!(outcome["role"], role, "{text}");
    }
    let in_windows_1252 = b"submission,comment\nann.obj,tr\xE8s bien\n";
    let outcome = grade(&[("all.zip", &class), ("mine.csv", in_windows_1252)]);
    assert_eq!(outcome["role"], "overrides");
}

#[test]
fn the_fingerprint_changes_with_typed_text_and_with_the_order_of_versions() {
    let export = |name: &str, text: &str| super::zipped(&[(name.into(), text.into())]).unwrap();
    let fingerprint = |class: &[(&str, &[u8])]| {
        let fingerprint = grade(class)["work"][0]["fingerprint"].take();
        fingerprint.as_str().unwrap().to_owned()
    };
    let typed = "Kim Roe_71_assignsubmission_onlinetext/onlinetext.html";
    assert_ne!(
        fingerprint(&[("a.zip", &export(typed, "<p>See my link</p>"))]),
        fingerprint(&[("a.zip", &export(typed, RIGHT))])
    );
    let uploaded = "Kim Roe_71_assignsubmission_file/p.obj";
    let (first, second) = (export(uploaded, RIGHT), export(uploaded, &RIGHT[..60]));
    assert_ne!(
        fingerprint(&[("a.zip", &first), ("b.zip", &second)]),
        fingerprint(&[("b.zip", &second), ("a.zip", &first)])
    );
}
