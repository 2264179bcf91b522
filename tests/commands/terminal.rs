//! The commands on a pseudo-terminal.

use std::process::Command;

use rexpect::session::{PtySession, spawn_command};

use crate::support::{BINARY, Folder};

const PATIENCE_IN_MILLISECONDS: u64 = 20_000;

/// Runs a shell script, in which `$L` is loadgo.
fn on_terminal(folder: &Folder, script: &str) -> PtySession {
    let mut command = Command::new("sh");
    command
        .args(["-c", &format!("stty rows 30 cols 100; {script}")])
        .current_dir(folder.path())
        .env("L", BINARY)
        .env("TERM", "xterm");
    spawn_command(command, Some(PATIENCE_IN_MILLISECONDS)).unwrap()
}

/// Waits for some text, and then types.
#[track_caller]
fn answer(terminal: &mut PtySession, expected: &str, keys: &str) {
    terminal.exp_string(expected).unwrap();
    terminal.send(keys).unwrap();
    terminal.flush().unwrap();
}

#[test]
fn ctrl_c_interrupts_the_debugger_and_does_not_end_it() {
    let folder = Folder::new();
    folder.write(
        "p.asm",
        "P START 0\n LDA #33\n WD #1\nL ADD #1\n J L\n END P\n",
    );
    let mut terminal = on_terminal(&folder, "exec $L debug p.asm");
    answer(&mut terminal, "(loadgo)", "continue\r");
    answer(&mut terminal, "!", "\x03");
    terminal.exp_string("Interrupted").unwrap();
    answer(&mut terminal, "(loadgo)", "print X\r");
    terminal.exp_string("X 000000").unwrap();
}

#[test]
fn the_debugger_outlives_a_read_and_a_resized_window() {
    let folder = Folder::new();
    folder.write("p.s", "main: li $v0, 5\n syscall\n nop\n");
    let mut terminal = on_terminal(&folder, "echo $$ > pid; exec $L debug p.s");
    answer(&mut terminal, "(loadgo)", "step 2\r");
    answer(&mut terminal, "input>", "5\r");
    terminal.exp_string("(loadgo)").unwrap();
    folder
        .spawn(
            Command::new("sh").args(["-c", "kill -WINCH $(cat pid)"]),
            "",
        )
        .ok();
    answer(&mut terminal, "", "print $v0\r");
    terminal.exp_string("= 5").unwrap();
}

#[test]
fn a_game_is_live_and_the_terminal_is_restored_however_it_ends() {
    let folder = Folder::new();
    folder.write(
        "fault.asm",
        "P START 0\nW +LDCH 0xC000\n COMP #0\n JEQ W\n DIV #0\n END P\n",
    );
    for (program, key, last_words) in [
        ("programs/games/catch.asm", "q", "Drops caught"),
        ("programs/games/catch.asm", "\x03", "status 130"),
        (
            "fault.asm --screen pixels --keyboard",
            "x",
            "division by zero",
        ),
    ] {
        let script = format!("trap : INT; $L run {program}; echo status $?; stty -a");
        let mut terminal = on_terminal(&folder, &script);
        answer(&mut terminal, "Ctrl-C", key);
        for expected in ["\x1B[?1049l", last_words, " icanon"] {
            terminal.exp_string(expected).unwrap();
        }
    }
}
