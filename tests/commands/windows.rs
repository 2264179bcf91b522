//! What is different on Windows.

use crate::COPY;
use crate::support::{BINARY, Folder};

const TEST: &str = "test --machine sic --features indexing --dir hw";

#[test]
fn a_program_is_found_from_the_students_folder() {
    let folder = Folder::new();
    folder.write("hw/mine.exe", std::fs::read(BINARY).unwrap());
    for program in ["./mine", r".\mine.exe"] {
        folder
            .run(&format!("{TEST} -- {program} asm --machine sic -"))
            .ok();
    }
}

#[test]
fn output_can_be_thrown_away() {
    let folder = Folder::new();
    assert_eq!(folder.run(&format!("asm {COPY} -o NUL")).ok(), "");
    let output = folder.run("run programs/hello.asm --device 01=nul");
    assert_eq!(output.ok(), "");
}

#[test]
fn a_process_that_an_assembler_leaves_behind_is_ended() {
    let folder = Folder::new();
    let here = folder.path().display();
    folder.write("sleep.s", "main: li $a0, 1000\nli $v0, 32\nsyscall\n");
    let late = format!("cd /d \"{here}\"\r\n\"{BINARY}\" run sleep.s\r\necho yes> survived\r\n");
    folder.write("late.bat", late);
    let start = format!("@echo off\r\nstart /b cmd /c \"{here}\\late.bat\"\r\necho started\r\n");
    folder.write("hw/go.bat", start);
    let output = folder.run(&format!("{TEST} -- ./go.bat"));
    assert!(output.out.contains("started"), "{output:?}");
    std::thread::sleep(std::time::Duration::from_secs(4));
    assert!(!folder.path().join("survived").exists());
}
