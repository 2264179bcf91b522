//! Screens, keyboards and interrupts, with nobody watching.

use pretty_assertions::assert_eq;

use crate::support::{Folder, read};

const CATCH: &str = "programs/games/catch.asm";
const SNAKE: &str = "programs/games/snake.s";

/// The size of a PNG file, and the colour of one of its pixels.
fn pixel(folder: &Folder, name: &str, x: usize, y: usize) -> ((u32, u32), [u8; 3]) {
    let file = std::io::Cursor::new(std::fs::read(folder.path().join(name)).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut bytes).unwrap();
    (
        (frame.width, frame.height),
        bytes.as_chunks().0[y * frame.width as usize + x],
    )
}

#[test]
fn the_games_state_their_screens_and_obey_their_keys() {
    let folder = Folder::new();
    let caught = folder.run(&format!(
        "run {CATCH} --keys ddd --screenshot s.png --max-steps 50000"
    ));
    caught.assert_fails(3, "step-limit");
    assert_eq!(pixel(&folder, "s.png", 19, 23), ((24, 24), [240, 160, 0]));
    assert_eq!(pixel(&folder, "s.png", 13, 23).1, [0, 0, 40]);
    let eaten = folder.run(&format!(
        "run {SNAKE} --keys s --key-every 1 --screenshot s.png"
    ));
    assert_eq!(eaten.ok(), "Length: 1\n");
    assert_eq!(
        pixel(&folder, "s.png", 4, 14),
        ((32, 16), [0x3C, 0xC8, 0x64])
    );
}

#[test]
fn the_fast_loop_and_plain_steps_see_keys_and_frames_at_the_same_times() {
    let folder = Folder::new();
    for game in [
        format!("{CATCH} --keys aaq"),
        format!("{SNAKE} --keys swq --key-every 170"),
    ] {
        let count = |flags: &str| {
            let report = folder.run(&format!("run {game} --stats {flags}")).err;
            report
                .lines()
                .last()
                .unwrap()
                .split(' ')
                .next()
                .unwrap()
                .parse::<u64>()
                .unwrap()
        };
        assert_eq!(count(""), count("--trace"), "{game}");
    }
}

#[test]
fn a_text_screen_is_saved_as_text_and_is_missed_if_it_is_absent() {
    let folder = Folder::new();
    folder.write(
        "p.asm",
        "P START 0\n LDA #72\n +STCH 0xB851\n RSUB\n END P\n",
    );
    folder
        .run("run p.asm --screen text:80x2 --screenshot s")
        .ok();
    assert_eq!(folder.read("s"), "\n H\n");
    folder
        .run("run p.asm")
        .assert_fails(0, "--screen text:80x25@B800");
    folder
        .run("run p.asm --screen text --screenshot p.asm")
        .assert_fails(2, "an input");
    folder
        .run("run p.asm --screen text@FFF00")
        .assert_fails(1, "passes the end");
    folder
        .run("run p.asm --screen digits")
        .assert_fails(1, "no screen of digits");
    folder
        .run("run programs/hello.asm --screenshot s")
        .assert_fails(2, "add --screen");
    assert_eq!(folder.run("run programs/mips/queens.s").err, "");
}

#[test]
fn each_device_interrupts_with_its_dialects_bit() {
    let folder = Folder::new();
    for (dialect, enable, cause) in [
        ("mars", "li $t0, 2; sw $t0, 0($s7)", 0x100),
        ("mars", "li $t0, 2; sw $t0, 8($s7); sw $t0, 12($s7)", 0x200),
        ("mars", "li $t0, 1; sb $t0, 19($s7)", 0x400),
        ("mars", "li $t0, 0x80; sb $t0, 18($s7)", 0x800),
        ("spim", "li $t0, 2; sw $t0, 0($s7)", 0x800),
        ("spim", "li $t0, 2; sw $t0, 8($s7)", 0x400),
        ("spim", "li $t0, 50; mtc0 $t0, $11", 0x8000),
    ] {
        folder.write(
            "p.s",
            read("tests/programs/interrupts.s").replace("        ENABLE", enable),
        );
        let printed = folder
            .run(&format!(
                "run p.s --dialect {dialect} --keys 123 --max-steps 50000"
            ))
            .out;
        assert!(
            printed.matches(&format!("{cause:#010x}.")).count() >= 3,
            "{dialect} {enable}: {printed}"
        );
    }
}

#[test]
fn the_keypad_gives_the_row_and_the_column_of_its_key() {
    let folder = Folder::new();
    folder.write(
        "p.s",
        "main: lui $t0, 0xFFFF\n li $t1, 2\nscan: sb $t1, 18($t0)\n lbu $a0, 20($t0)\n \
         beqz $a0, scan\n sb $a0, 16($t0)\n li $v0, 34\n syscall\n",
    );
    assert_eq!(
        folder
            .run("run p.s --keys 6 --screen digits --screenshot s")
            .out,
        "0x00000042"
    );
    assert_eq!(folder.read("s"), "\n     _|\n\n");
}

#[test]
fn dialogs_give_the_status_codes_of_mars() {
    let folder = Folder::new();
    folder.write(
        "p.s",
        ".data\nq: .asciiz \"N?\"\n.text\nmain: la $a0, q\n li $v0, 51\n syscall\n \
         add $a1, $a1, $a0\n la $a0, q\n li $v0, 56\n syscall\n jr $ra\n",
    );
    for (input, sum) in [("7\r\n", 7), ("x\n", -1), ("", -2), ("\n", -3)] {
        assert_eq!(folder.feed("run p.s", input).ok(), format!("N? N?{sum}\n"));
    }
}

#[test]
fn stepping_back_restores_the_screen_and_the_keys() {
    let folder = Folder::new();
    folder.write(
        "p.s",
        "main: lui $t0, 0xFFFF\nkey: lw $t1, 4($t0)\n sb $t1, 0($gp)\n j key\n",
    );
    let commands = "step 3\nscreen\nstep 3\nscreen\nback 3\nscreen\nstep 3\nscreen\n";
    let flags = "--screen text:1x1@10008000 --keys abc --key-every 1";
    let dialogue = folder.feed(&format!("debug p.s {flags}"), commands).ok();
    let screens = dialogue
        .split("(loadgo) screen\n")
        .skip(1)
        .map(|after| &after[..1]);
    assert_eq!(String::from_iter(screens), "abab");
}

#[test]
fn a_rubric_judges_the_final_screen_and_shows_both() {
    let folder = Folder::new();
    let program = |offset| format!("main: li $t0, 0xFF\n sw $t0, {offset}($gp)\nidle: j idle\n");
    folder.write("ref.s", program(0));
    folder.write(
        "class/right.s",
        format!("main: nop\n{}", program(0).replace("main:", "")),
    );
    folder.write("class/wrong.s", program(4));
    folder.write("r.toml", read("tests/frozen/rubric-screen.toml"));
    let table = folder
        .run("grade r.toml class --format csv --feedback notes")
        .ok();
    assert!(
        table.contains("right.s,100") && table.contains("wrong.s,0,wrong-screen"),
        "{table}"
    );
    let note = folder.read("notes/wrong.s.feedback.txt");
    assert!(
        note.contains("expected screen:\n  | #..") && note.contains("your screen:\n  | .#."),
        "{note}"
    );
    let page = folder.run("grade r.toml class --format html").ok();
    assert_eq!(page.matches("<img src=\"data:image/png").count(), 2);

    folder.write(
        "ref.s",
        "main: addi $t0, $t0, 1\n sw $t0, 0($gp)\n j main\n",
    );
    folder
        .run("grade r.toml class")
        .assert_fails(1, "would depend on speed");
}
